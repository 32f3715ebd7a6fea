"""Where words stand: near one another, at the end of a phrase, or under a crossing arc."""

from typing import Final, final

from mypy_extensions import i64

from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.state import Match
from treerewrite.matcher.steps import Attempt, Step
from treerewrite.trees.graph_edits import is_empty_node, word_before
from treerewrite.trees.projectivity import crossing_arcs
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

WHOLE_SENTENCE: Final = -1
"""In place of the slot of a phrase's top word."""


def stands(s: Sentence, node: i64, other: i64, after: bool, phrase: bool, reach: i64) -> bool:
    """As `Tree.stands`, but either may be an empty node. Only words count towards the reach."""
    tree = s.tree
    if tree.heads[node] != GONE and tree.heads[other] != GONE:
        return tree.stands(node, other, after, phrase, reach)
    if tree.is_deleted(node) or tree.is_deleted(other):
        return False
    if phrase and tree.heads[other] != GONE:
        other = tree.edge(other, after)
    numbering = s.numbering()
    places = numbering.places()
    first, second = (other, node) if after else (node, other)
    between = numbering.numbers[second] - numbering.numbers[first] - (0 if numbering.decimal(second) else 1)
    return places[first] < places[second] and (not reach or between < reach)


@final
class Stands(Condition):
    """`before y`, `right after phrase y`, `within 3 before y` and so on."""

    def __init__(self, slot: i64, other: i64, after: bool, phrase: bool, reach: i64) -> None:
        self.slot: Final = slot
        self.other: Final = other
        self.after: Final = after
        self.phrase: Final = phrase
        self.reach: Final = reach

    def holds(self, m: Match) -> bool:
        return stands(
            m.sentence, m.words[self.slot], m.words[self.other], self.after, self.phrase, self.reach
        )


def _extreme(m: Match, top: i64, last: bool) -> i64:
    if top == WHOLE_SENTENCE:
        return m.tree.neighbour(0, not last)
    return 0 if m.tree.heads[m.words[top]] == GONE else m.tree.edge(m.words[top], last)


@final
class IsExtreme(Condition):
    """`first in phrase y`, `last in sentence` and so on."""

    def __init__(self, slot: i64, top: i64, last: bool) -> None:
        self.slot: Final = slot
        self.top: Final = top
        self.last: Final = last

    def holds(self, m: Match) -> bool:
        return m.words[self.slot] == _extreme(m, self.top, self.last)


@final
class TheExtreme(Step):
    def __init__(self, top: i64, last: bool, attempt: Attempt) -> None:
        self.top: Final = top
        self.last: Final = last
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        word = _extreme(m, self.top, self.last)
        return word != 0 and self.attempt.on(m, word)


@final
class TheNeighbour(Step):
    def __init__(self, beside: i64, after: bool, attempt: Attempt) -> None:
        self.beside: Final = beside
        self.after: Final = after
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        neighbour = _neighbour(m, m.words[self.beside], self.after)
        return neighbour != 0 and self.attempt.on(m, neighbour)


def _neighbour(m: Match, node: i64, after: bool) -> i64:
    if m.tree.heads[node] != GONE:
        return m.tree.neighbour(node, after)
    if not is_empty_node(m.sentence, node):
        return 0
    word = word_before(m.sentence, node)
    return m.tree.following[word] if after else word


@final
class TheNearest(Step):
    """Goes on with the closest word that fits: the lowest above the anchor, or else by word order.

    `fits` ends in `Stop`. `sides` is -1 to look only to the left, 1 only to the right, and 0 for both.
    """

    def __init__(self, anchor: i64, upwards: bool, sides: i64, fits: Attempt, then: Step) -> None:
        self.anchor: Final = anchor
        self.upwards: Final = upwards
        self.sides: Final = sides
        self.fits: Final = fits
        self.then: Final = then

    def run(self, m: Match) -> bool:
        return self.find(m) and self.then.run(m)

    def find(self, m: Match) -> bool:
        anchor = m.words[self.anchor]
        if self.upwards:
            word = m.tree.heads[anchor]
            while word > 0 and not self.fits.on(m, word):
                word = m.tree.heads[word]
            return word > 0
        left = _neighbour(m, anchor, False) if self.sides <= 0 else 0
        right = _neighbour(m, anchor, True) if self.sides >= 0 else 0
        while left or right:
            if (left and self.fits.on(m, left)) or (right and self.fits.on(m, right)):
                return True
            left = m.tree.preceding[left] if left else 0
            right = m.tree.following[right] if right else 0
        return False


@final
class IsNearest(Condition):
    def __init__(self, search: TheNearest) -> None:
        self.search: Final = search

    def holds(self, m: Match) -> bool:
        slot = self.search.fits.slot
        chosen = m.words[slot]
        is_nearest = self.search.find(m) and m.words[slot] == chosen
        m.words[slot] = chosen
        return is_nearest


@final
class IsNonProjective(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot: Final = slot

    def holds(self, m: Match) -> bool:
        if m.crossing is None or m.edits_when_crossing != m.sentence.edits:
            m.count_step(m.tree.length)
            m.crossing, m.edits_when_crossing = set(crossing_arcs(m.tree)), m.sentence.edits
        return m.words[self.slot] in m.crossing
