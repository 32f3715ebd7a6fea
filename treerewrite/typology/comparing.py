"""Two languages side by side, with the rules that bridge their differences."""

from typing import Any, Literal, NamedTuple

from treerewrite.typology import library
from treerewrite.typology.library import Construction, Feature
from treerewrite.typology.profiles import Profile

Status = Literal["same", "unknown", "bridged", "needs words", "no rule"]


class Row(NamedTuple):
    feature: Feature
    source: str | None
    target: str | None
    status: Status
    rules: list[str]
    lacks: list[str]
    """The word lists that further rules wait for."""

    def as_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "feature": self.feature.name, "title": self.feature.title}


def fitting(source: Profile, target: Profile) -> list[Construction]:
    return [c for c in library.constructions() if c.fits(source.strategies, target.strategies)]


def compare(source: Profile, target: Profile) -> list[Row]:
    """A row for each of the library's features."""
    chosen = fitting(source, target)
    rows = []
    for name, feature in library.features().items():
        old, new = source.strategies.get(name), target.strategies.get(name)
        bridges = [
            construction
            for construction in chosen
            if old != new
            and any(
                c.feature == name and c.holds(source.strategies, target.strategies)
                for c in construction.conditions
            )
        ]
        rules = [rule for bridge in bridges for rule in bridge.usable(source.lists)]
        lacks = sorted({name for bridge in bridges for name in bridge.lacks(source.lists)})
        status: Status = "bridged" if rules else "needs words" if lacks else "no rule"
        if not (old and new):
            status = "unknown"
        elif old == new:
            status = "same"
        rows.append(Row(feature, old, new, status, rules, lacks))
    return rows
