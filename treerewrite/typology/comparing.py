"""Two languages side by side, with the rules that bridge their differences."""

from typing import Any, Literal, NamedTuple

from treerewrite.typology import library
from treerewrite.typology.library import Construction, Feature
from treerewrite.typology.profiles import Profile

Status = Literal["same", "unknown", "bridged", "needs words", "held back", "no rule"]


class Row(NamedTuple):
    feature: Feature
    source: str | None
    target: str | None
    status: Status
    rules: list[str]
    lacks: list[str]
    """The word lists that further rules wait for."""
    only_if: list[str]
    """For each file of rules for this very difference that is held back, what else it asks of the pair."""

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
        only_if = _held_back(name, source, target)
        status: Status = (
            "bridged" if rules else "needs words" if lacks else "held back" if only_if else "no rule"
        )
        if not (old and new):
            status = "unknown"
        elif old == new:
            status = "same"
        rows.append(Row(feature, old, new, status, rules, lacks, only_if))
    return rows


def _held_back(feature: str, source: Profile, target: Profile) -> list[str]:
    pair = source.strategies, target.strategies
    wishes = (
        " and ".join(
            f"{c.feature} is {' or '.join(sorted(wanted))} in {language.name}"
            for c in construction.conditions
            if not c.is_change and not c.holds(*pair)
            for wanted, language in ((c.source, source), (c.target, target))
            if wanted
        )
        for construction in library.constructions()
        if any(c.feature == feature and c.is_change and c.holds(*pair) for c in construction.conditions)
    )
    return list(dict.fromkeys(filter(None, wishes)))
