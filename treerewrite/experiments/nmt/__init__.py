"""Translation from words, from factors and from rewritten trees: Table 3 of Ponti et al. (2018)."""

from treerewrite.experiments.nmt.options import Settings
from treerewrite.experiments.nmt.report import plots, tables
from treerewrite.experiments.nmt.running import run

__all__ = ["Settings", "plots", "run", "tables"]
