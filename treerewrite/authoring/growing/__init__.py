"""Random trees that are built from a pattern, so that it matches."""

from treerewrite.authoring.growing.grower import Grower

__all__ = ["Grower"]
