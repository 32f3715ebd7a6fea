"""Compiled rule sets: the heart of the Python API."""

from treerewrite.ruleset.rewriting import Report
from treerewrite.ruleset.rules import RuleSet, compile, load

__all__ = ["Report", "RuleSet", "compile", "load"]
