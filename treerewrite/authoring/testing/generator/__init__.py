"""Random trees that are built from a pattern, so that it matches."""

from treerewrite.authoring.testing.generator.grower import Grower

__all__ = ["Grower"]
