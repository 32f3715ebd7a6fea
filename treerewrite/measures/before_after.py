"""A figure before rules, after them, and its change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

SAMPLES = 2000
"""How many resamples a bootstrap draws."""


class Change(NamedTuple):
    """A mean before and after, with the 95% interval of the difference."""

    before: float
    after: float
    change: float
    low: float
    high: float
    p: float
    """Two-sided: twice the share of resamples on the rarer side of zero."""

    @property
    def relative(self) -> float | None:
        return self.change / self.before if self.before else None

    def as_dict(self) -> dict[str, float | None]:
        return {**self._asdict(), "relative": self.relative}


def difference(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def with_change(after: dict[str, Any], before: dict[str, Any] | None, keys: Sequence[str]) -> dict[str, Any]:
    """A report for JSON. With rules, it also has these figures before, after, and their change."""
    if before is None:
        return after
    change = {key: difference(before[key], after[key]) for key in keys}
    return {**after, "before": before, "after": after, "change": change}
