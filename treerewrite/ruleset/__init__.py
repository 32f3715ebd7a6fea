"""Compiled rule sets: the heart of the Python API."""

from treerewrite.ruleset.report import Report
from treerewrite.ruleset.rules import Rules, RuleSet, compile, load, rule_set

__all__ = ["Report", "RuleSet", "Rules", "compile", "load", "rule_set"]
