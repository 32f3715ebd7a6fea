"""A random word order that keeps a sketch's positions."""

from collections import defaultdict
from random import Random

from treerewrite.authoring.testing.generator.sketch import Sketch, Slot

Pairs = list[tuple[Slot, Slot]]


def projective_order(sketch: Sketch, root: Slot) -> list[Slot] | None:
    """An order in which no arcs cross. Each word is ordered among the phrases of its dependents."""
    units = {slot: [slot] for slot in sketch.slots}
    for slot in sketch.slots:
        if slot.parent:
            units[slot.parent].append(slot)
    before: dict[Slot, Pairs] = defaultdict(list)
    adjacent: dict[Slot, Pairs] = defaultdict(list)

    def at_edge(unit: Slot, within: Slot, last: bool) -> None:
        before[within] += [(u, unit) if last else (unit, u) for u in units[within] if u is not unit]

    def at_edge_of(unit: Slot, top: Slot, last: bool) -> None:
        while unit is not top and unit.parent:
            at_edge(unit, unit.parent, last)
            unit = unit.parent

    for word, last, top in sketch.extremes:
        at_edge(word, word, last)
        at_edge_of(word, top or root, last)
    for word, place, other in sketch.places:
        if word is other:
            return None
        above = list(other.upwards())
        common = next(slot for slot in word.upwards() if slot in above)
        if place.phrase and common is other:
            at_edge_of(word, other, place.after)
            if place.adjacent:
                at_edge(word, word, not place.after)
            continue
        pair = (other, word) if place.after else (word, other)
        first, second = (next(s for s in end.upwards() if common in (s, s.parent)) for end in pair)
        before[common].append((first, second))
        if place.adjacent:
            adjacent[common].append((first, second))
            for end, unit, last in ((pair[0], first, True), (pair[1], second, False)):
                at_edge_of(end, unit, last)
                if end is not common and not (place.phrase and end is other):
                    at_edge(end, end, last)

    arranged = {}
    for slot, each in units.items():
        if len(each) > 1:
            order = _arrange(each, before[slot], adjacent[slot], sketch.random)
            if not order:
                return None
            arranged[slot] = order

    def spell(top: Slot) -> list[Slot]:
        return [w for unit in arranged.get(top, [top]) for w in ([top] if unit is top else spell(unit))]

    return spell(root)


def free_order(sketch: Sketch) -> list[Slot] | None:
    """An order that pays no heed to phrases."""
    before: Pairs = []
    adjacent: Pairs = []
    for word, place, other in sketch.places:
        others = [other]
        if place.phrase:
            own = sketch.phrase(word) if other in word.upwards() else []
            others = [slot for slot in sketch.phrase(other) if slot not in own] or others
        pairs = [(word, slot) for slot in others]
        if place.adjacent:
            nearest = sketch.random.choice(others)
            pairs += [(nearest, slot) for slot in others if slot is not nearest]
            adjacent.append((nearest, word) if place.after else (word, nearest))
        before += [(b, a) for a, b in pairs] if place.after else pairs
    for word, last, top in sketch.extremes:
        others = [slot for slot in (sketch.phrase(top) if top else sketch.slots) if slot is not word]
        before += [(slot, word) if last else (word, slot) for slot in others]
    return _arrange(sketch.slots, before, adjacent, sketch.random)


def _arrange(units: list[Slot], before: Pairs, adjacent: Pairs, random: Random) -> list[Slot] | None:
    """Shuffle the units, keeping these pairs in order and those side by side; None if that cannot be."""
    following = dict(adjacent)
    seconds = set(following.values())
    if not len(set(adjacent)) == len(following) == len(seconds):
        return None
    runs = [[unit] for unit in units if unit not in seconds]
    for run in runs:
        while run[-1] in following:
            run.append(following[run[-1]])
    order: list[Slot] = []
    while runs:
        ready = runs
        if before:
            waiting = [(a, b) for a, b in before if a not in order]
            ready = [r for r in runs if all(a in r[: r.index(b)] for a, b in waiting if b in r)]
        if not ready:
            return None
        run = random.choice(ready) if len(ready) > 1 else ready[0]
        runs.remove(run)
        order += run
    return order if len(order) == len(units) else None
