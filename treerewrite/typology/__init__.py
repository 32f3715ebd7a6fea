"""Languages' strategies, and the rule sets that follow from their differences."""

from treerewrite.typology.comparing import Row, compare
from treerewrite.typology.composing import compose, compose_file
from treerewrite.typology.profiles import Profile, profile

__all__ = ["Profile", "Row", "compare", "compose", "compose_file", "profile"]
