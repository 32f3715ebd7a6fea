"""Delexicalised parser transfer: sections 4 and 5 of Ponti et al. (2018), and two questions beyond them."""

from treerewrite.experiments.transfer.options import Settings
from treerewrite.experiments.transfer.parts import run
from treerewrite.experiments.transfer.report import plots, tables

__all__ = ["Settings", "plots", "run", "tables"]
