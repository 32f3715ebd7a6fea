"""What a rule is worth, in edits: its gain, less what chance and its own intricacy could account for."""

from collections.abc import Sequence

import numpy as np

from treerewrite.learning.conditions import Condition
from treerewrite.learning.learn_rules.objectives import Array

MIN_SUPPORT = 5
"""The fewest sentences that a rule changes."""
LEAST = 0.5
"""The lowest merit of a rule worth keeping."""
PRICE = 1.0
"""What a plain condition must gain."""
DOUBT = 0.4
"""How many standard errors are taken off a gain."""
PRIOR = 8
"""A rule's own sites are weighed against so many imagined ones, at which its edit does as it usually does."""
CAP = 3
"""The most that one site counts for, so that a few long phrases do not choose a rule's conditions."""
_BLIND = -0.5
"""What an edit made blindly gains."""
_NORMALISED = 0.8
"""The weight of the normalised distance against the raw one."""


class Scale:
    """Turns gains in each figure into one number. Equal shares of the figures' first values count alike."""

    def __init__(self, figures: Array) -> None:
        totals = figures.sum(axis=1)
        self._units = totals[0] / np.maximum(totals, 1e-9)
        self._weights = np.array([1 - _NORMALISED, _NORMALISED] if len(totals) > 1 else [1.0])

    def edits(self, gains: Array) -> Array:
        edits: Array = (self._units * self._weights) @ gains
        return edits

    def evenly(self, gains: Array) -> Array:
        """The same with equal weights."""
        edits: Array = self._units @ gains / len(gains)
        return edits

    def is_fair(self, gains: Array) -> bool:
        """Deleting flatters the raw distance and adding the normalised, so a rule may lose in one figure at
        most half of what it gains in the other."""
        totals = self._units * gains.sum(axis=1)
        return bool(totals.min() + totals.max() / 2 > 0)


def usual_gain(gains: Array) -> float:
    """What to expect at a new site of an edit with these gains. Never a gain: that is for a rule to show."""
    return min(0.0, float(gains.sum() + PRIOR * _BLIND) / (len(gains) + PRIOR))


def merit(total: Array | float, squares: Array | float, count: Array | int, usual: float) -> Array:
    """From the sum of some gains, the sum of their squares and their number."""
    return np.asarray((total - DOUBT * np.sqrt(squares) + PRIOR * usual) * count / (count + PRIOR))


def is_sure(gains: Array) -> bool:
    """Whether the gains' sum is well beyond its standard error."""
    return bool(gains.sum() > 1.5 * np.sqrt(gains @ gains))


def is_refuted(gains: Array, aside: Array) -> bool:
    """Whether the sentences that had no part in proposing a rule lose by it, and by more than a trifle."""
    return bool(gains[aside].sum() < -max(1.0, gains.sum() / 20))


def price(conditions: Sequence[Condition]) -> float:
    """The list of words in a deleting rule is there for safety, and is free."""
    return PRICE * sum(c.cost for c in conditions if not c.facts or c.facts[0][0] != "form~")
