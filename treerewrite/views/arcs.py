"""Where the words and arcs of a diagram go. No font is at hand, so the widths of texts are estimated."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from unicodedata import bidirectional, category, east_asian_width

from treerewrite.authoring.diffing.edge_changes import Arc, basic_arc
from treerewrite.trees.layout import FORM
from treerewrite.trees.sentence import Sentence

_CROWDED = 200
"""Among so many legs of arcs there is no room for a label."""
_STRONG = {"L": "L", "R": "R", "AL": "R"}
_EMS = {
    **dict.fromkeys("iljI.,:;'!|`", 0.3),
    **dict.fromkeys('frt ()[]-/\\"', 0.41),
    **dict.fromkeys("mwMW@%—…шщжюмфШЩЖЮМФسشصضطظ", 0.94),
}


@lru_cache(1 << 14)
def ems(text: str) -> float:
    """About how wide a text is in a sans-serif font of size 1, rather too wide than too narrow."""
    return sum(_EMS.get(character) or _em(character) for character in text)


def _em(character: str) -> float:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    if east_asian_width(character) in "WF":
        return 1.05
    return 0.8 if "\u0900" <= character < "\u1e00" else 0.7 if character.isupper() else 0.6


@lru_cache(1 << 14)
def direction(form: str) -> str:
    """The direction of its first letter, "L" or "R"; empty if it has none."""
    return next(filter(None, map(_STRONG.get, map(bidirectional, form))), "")


def is_right_to_left(sentence: Sentence) -> bool:
    """Whether a third or more of the words that it came with are in a script such as Arabic or Hebrew."""
    directions = Counter(direction(sentence.cells.given(word, FORM)) for word in range(1, sentence.size + 1))
    return directions["R"] > 0 and directions["R"] >= directions["L"] / 2


def basic_arcs(s: Sentence) -> list[Arc]:
    return [arc for word in s.order if (arc := basic_arc(s, word))]


def levels(arcs: Sequence[Arc], nodes: Sequence[int]) -> dict[Arc, int]:
    """The height of each arc between two nodes, from 1: above every shorter one that it overlaps."""
    place = {node: n for n, node in enumerate(nodes)}
    spans = {arc: sorted((place[arc.node], place[arc.head])) for arc in arcs if arc.head}
    skyline = [0] * len(place)
    found = {}
    for arc, (first, last) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        found[arc] = level = max(skyline[first:last], default=0) + 1
        skyline[first:last] = [level] * (last - first)
    return found


class Storey:
    """The arcs on one side of the words: how high each is, and where its two legs and its label stand."""

    def __init__(self, arcs: Sequence[Arc], nodes: Sequence[int], widths: Mapping[int, float]) -> None:
        heights = levels(arcs, nodes)
        self.height = max(heights.values(), default=0)
        self.levels = {arc: heights.get(arc, self.height + 1) for arc in arcs}
        self.arcs = sorted(arcs, key=lambda arc: -self.levels[arc])
        """The highest first. An arc from 0 is a straight line, and higher than all others."""
        self.feet: dict[tuple[Arc, bool], float] = defaultdict(float)
        """How far a leg is from the middle of its node, by its arc and whether it has the arrow."""
        self._set_feet({node: n for n, node in enumerate(nodes)}, widths)
        self._ends: dict[Arc, tuple[float, float]] = {}
        self._legs: list[tuple[float, int]] = []

    def _set_feet(self, place: Mapping[int, int], widths: Mapping[int, float]) -> None:
        """A node's highest arrow has its middle. Of the other legs, higher ones stand nearer to that."""
        sides: dict[tuple[int, int], list[tuple[Arc, bool]]] = defaultdict(list)
        has_arrow = set()
        for arc in self.arcs:
            way = 1 if place[arc.node] > place.get(arc.head, -1) else -1
            if arc.node in has_arrow:
                sides[arc.node, -way].append((arc, True))
            has_arrow.add(arc.node)
            if arc.head:
                sides[arc.head, way].append((arc, False))
        for (node, side), legs in sides.items():
            first, step = (8, 8) if any(is_arrow for _, is_arrow in legs) else (6, 4)
            room = (widths[node] / 2 - 3) / (len(legs) + 1)
            for nth, leg in enumerate(legs):
                self.feet[leg] = side * (first + nth * min(step, room))

    def settle(self, x: Mapping[int, float], mirrored: bool) -> None:
        """The middles of the nodes are known now."""
        way = -1 if mirrored else 1
        for arc in self.arcs:
            end = x[arc.node] + way * self.feet[arc, True]
            self._ends[arc] = x[arc.head] + way * self.feet[arc, False] if arc.head else end, end
        self._legs = sorted((leg, self.levels[arc]) for arc, ends in self._ends.items() for leg in ends)

    def ends(self, arc: Arc) -> tuple[float, float]:
        """Where an arc leaves its head, and where its arrow is."""
        return self._ends[arc]

    def label(self, arc: Arc, half: float) -> float:
        """The middle of a label that is twice `half` wide: near the arrow, and clear of arcs that cross."""
        start, x = self._ends[arc]
        usual = x - min(abs(x - start) / 2, half + 60) * (1 if x > start else -1)
        first, last = (bisect(self._legs, (usual + side * 2 * (half + 60),)) for side in (-1, 1))
        if last - first > _CROWDED:
            return usual
        legs = [leg for leg, level in self._legs[first:last] if level > self.levels[arc]]
        clear = [
            spot
            for spot in (usual, *(leg + side * (half + 5) for leg in legs for side in (-1, 1)))
            if min(x, start) + half <= spot <= max(x, start) - half
            and all(abs(spot - leg) > half + 3 for leg in legs)
        ]
        return min(clear, key=lambda spot: abs(spot - usual), default=usual)
