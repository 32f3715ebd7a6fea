"""A figure before rules, after them, and its change."""

from collections.abc import Sequence
from typing import Any


def difference(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def with_change(after: dict[str, Any], before: dict[str, Any] | None, keys: Sequence[str]) -> dict[str, Any]:
    """A report for JSON. With rules, it also has these figures before, after, and their change."""
    if before is None:
        return after
    change = {key: difference(before[key], after[key]) for key in keys}
    return {**after, "before": before, "after": after, "change": change}
