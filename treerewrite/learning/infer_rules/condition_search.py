"""The cheapest conditions that hold where a rule should fire, and not where it should not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log2

from treerewrite.learning.conditions import Condition

Instance = frozenset[Condition]
"""All the plain conditions that hold at one place."""
_Option = tuple[float, Condition, int, int]
"""A condition's cost, itself, and as bits the wanted and the unwanted places at which it holds."""

MAX_VALUES = 12
"""The most values that one test lists."""
_STARTS = 12


def separate(wanted: Sequence[Instance], unwanted: Sequence[Instance]) -> list[Condition] | None:
    """Conditions for no unwanted place and for all the wanted, or else for as many as come cheaply."""
    if not unwanted:
        return []
    options = _options(wanted, unwanted)
    everyone, others = (1 << len(wanted)) - 1, (1 << len(unwanted)) - 1
    chosen = _for_all([option for option in options if option[2] == everyone], others)
    if chosen is None or _cost(chosen) > 4 + 1.5 * log2(len(wanted)):
        some = _for_some(options, everyone, others)
        if some and (chosen is None or _cost(some) + 3 < _cost(chosen) * _share(some, everyone)):
            chosen = some
    return None if chosen is None else [condition for _, condition, _, _ in chosen]


def common(instances: Sequence[Instance]) -> list[Condition]:
    """What holds at all of these places, cheapest first."""
    return sorted(frozenset.intersection(*instances), key=lambda c: (c.cost, c)) if instances else []


def _cost(options: Iterable[_Option]) -> float:
    return sum(option[0] for option in options)


def _share(options: Iterable[_Option], everyone: int) -> float:
    covered = everyone
    for option in options:
        covered &= option[2]
    return covered.bit_count() / everyone.bit_count()


def _bits(instances: Sequence[Instance]) -> dict[Condition, int]:
    bits: dict[Condition, int] = defaultdict(int)
    for nth, instance in enumerate(instances):
        bit = 1 << nth
        for condition in instance:
            bits[condition] |= bit
    return bits


def _options(wanted: Sequence[Instance], unwanted: Sequence[Instance]) -> list[_Option]:
    """Plain conditions, their opposites and lists of values, cheapest first, and none twice in effect."""
    good, bad = _bits(wanted), _bits(unwanted)
    everyone, others = (1 << len(wanted)) - 1, (1 << len(unwanted)) - 1
    found = [(condition, bits, bad.get(condition, 0)) for condition, bits in good.items()]
    found += [
        (condition.opposite(), everyone & ~good.get(condition, 0), others & ~bits)
        for condition, bits in bad.items()
        if condition.scope not in ("before", "after")
    ]
    by_field = defaultdict(list)
    for condition in good:
        if condition.scope == "is" and condition.facts[0][1] and not condition.facts[0][1].endswith(":*"):
            by_field[condition.role, condition.facts[0][0]].append(condition)
    for (role, _), values in by_field.items():
        # A list says something only if its values recur.
        for listed in (values, [value for value in values if value not in bad]):
            hits = misses = 0
            for value in listed:
                hits, misses = hits | good[value], misses | bad.get(value, 0)
            if 1 < len(listed) <= min(MAX_VALUES, hits.bit_count() // 2 + 1):
                found.append((Condition(role, "is", tuple(sorted(v.facts[0] for v in listed))), hits, misses))
    options: dict[tuple[int, int], _Option] = {}
    # The word acted on is a likelier cause than its head.
    priced = ((c.cost + 0.15 * (c.role == 0), c, hits, misses) for c, hits, misses in found)
    for option in sorted(option for option in priced if option[2] and option[3] != others):
        options.setdefault(option[2:], option)
    return list(options.values())


def _for_all(options: list[_Option], others: int) -> list[_Option] | None:
    """A greedy cover of the unwanted places, from each of several first choices."""

    def worth(option: _Option, left: int) -> float:
        return (left & ~option[3]).bit_count() / option[0]

    best: list[_Option] | None = None
    for first in sorted(options, key=lambda option: -worth(option, others))[:_STARTS]:
        chosen, left = [first], first[3]
        while left and len(chosen) < 12:
            chosen.append(max(options, key=lambda option: worth(option, left)))
            if left & chosen[-1][3] == left:
                return best
            left &= chosen[-1][3]
        chosen = _pruned(chosen, others)
        if not left and (best is None or _cost(chosen) < _cost(best)):
            best = chosen
    return best


def _for_some(options: list[_Option], hits: int, others: int) -> list[_Option] | None:
    """Add the condition with most information for its cost (Quinlan's FOIL), until nothing is unwanted."""
    chosen, left = [], others
    while left:
        purity = log2(hits.bit_count() / (hits.bit_count() + left.bit_count()))
        best, most = None, 0.0
        options = [option for option in options if option[2] & hits and option[3] & left != left]
        for option in options:
            good, bad = (option[2] & hits).bit_count(), (option[3] & left).bit_count()
            gain = good * (log2(good / (good + bad)) - purity) / (2 + option[0])
            if gain > most:
                best, most = option, gain
        if best is None:
            return None
        chosen.append(best)
        hits, left = hits & best[2], left & best[3]
    return _pruned(chosen, others)


def _pruned(chosen: list[_Option], others: int) -> list[_Option]:
    for option in sorted(chosen, reverse=True):
        rest, left = [other for other in chosen if other is not option], others
        for other in rest:
            left &= other[3]
        if not left:
            chosen = rest
    return chosen
