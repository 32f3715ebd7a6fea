"""Conditions on the words that are in a match's slots."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import Match
from treerewrite.matcher.text_tests import Accepted, CellTest, Text
from treerewrite.matcher.values import Value, comment_of
from treerewrite.trees.fields import fold
from treerewrite.trees.tree import GONE


class Condition(Part):
    def holds(self, m: Match) -> bool:
        raise NotImplementedError


@final
class Always(Condition):
    def holds(self, m: Match) -> bool:
        return True


@final
class And(Condition):
    def __init__(self, first: Condition, second: Condition) -> None:
        self.first: Final = first
        self.second: Final = second

    def holds(self, m: Match) -> bool:
        return self.first.holds(m) and self.second.holds(m)


@final
class Or(Condition):
    def __init__(self, first: Condition, second: Condition) -> None:
        self.first: Final = first
        self.second: Final = second

    def holds(self, m: Match) -> bool:
        return self.first.holds(m) or self.second.holds(m)


@final
class Not(Condition):
    def __init__(self, condition: Condition) -> None:
        self.condition: Final = condition

    def holds(self, m: Match) -> bool:
        return not self.condition.holds(m)


# Fields


@final
class Passes(Condition):
    def __init__(self, slot: i64, test: CellTest) -> None:
        self.slot: Final = slot
        self.test: Final = test

    def holds(self, m: Match) -> bool:
        return self.test.passes(m.cells, m.words[self.slot])


@final
class HasComment(Condition):
    """The sentence or its document has a comment with an accepted value or, if that is None, with any."""

    def __init__(self, key: str, of_document: bool, accepted: Accepted | None) -> None:
        self.key: Final = key
        self.of_document: Final = of_document
        self.accepted: Final = accepted

    def holds(self, m: Match) -> bool:
        value = comment_of(m, self.key, self.of_document)
        return value is not None and (self.accepted is None or self.accepted.includes(Text(value), False))


@final
class HasValue(Condition):
    """For a field whose column differs from file to file, so that no answer can be remembered."""

    def __init__(self, value: Value, accepted: Accepted | None) -> None:
        self.value: Final = value
        self.accepted: Final = accepted

    def holds(self, m: Match) -> bool:
        text = self.value.read(m)
        return text is not None if self.accepted is None else self.accepted.includes(Text(text or "_"), False)


@final
class Same(Condition):
    """Two values are both there, and equal."""

    def __init__(self, one: Value, other: Value, loose: bool) -> None:
        self.one: Final = one
        self.other: Final = other
        self.loose: Final = loose

    def holds(self, m: Match) -> bool:
        one, other = self.one.read(m), self.other.read(m)
        if one is None or other is None:
            return False
        return fold(one) == fold(other) if self.loose else one == other


# The tree


@final
class IsAlive(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot: Final = slot

    def holds(self, m: Match) -> bool:
        return m.tree.heads[m.words[self.slot]] != GONE


@final
class DependsOn(Condition):
    def __init__(self, slot: i64, head: i64) -> None:
        self.slot: Final = slot
        self.head: Final = head

    def holds(self, m: Match) -> bool:
        return m.tree.heads[m.words[self.slot]] == m.words[self.head]


@final
class IsBelow(Condition):
    def __init__(self, slot: i64, top: i64) -> None:
        self.slot: Final = slot
        self.top: Final = top

    def holds(self, m: Match) -> bool:
        return m.tree.is_below(m.words[self.slot], m.words[self.top])


# The match itself


@final
class IsBound(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot: Final = slot

    def holds(self, m: Match) -> bool:
        return m.words[self.slot] != 0


@final
class DiffersFrom(Condition):
    """A word is in none of some other slots."""

    def __init__(self, slot: i64, others: Iterable[int]) -> None:
        self.slot: Final = slot
        self.others: Final = vec[i64](others)

    def holds(self, m: Match) -> bool:
        word = m.words[self.slot]
        return all(m.words[other] != word for other in self.others)


@final
class IsOutsideGroup(Condition):
    def __init__(self, slot: i64, group: i64) -> None:
        self.slot: Final = slot
        self.group: Final = group

    def holds(self, m: Match) -> bool:
        return m.words[self.slot] not in m.groups[self.group]


@final
class InTakenAlternative(Condition):
    """Of a condition for each alternative of an `either`, the one for the alternative that matched."""

    def __init__(self, taken: i64, conditions: list[Condition]) -> None:
        self.taken: Final = taken
        self.conditions: Final = conditions

    def holds(self, m: Match) -> bool:
        return self.conditions[m.words[self.taken] - 1].holds(m)


@final
class StillHolds(Condition):
    """A condition that held when the match was listed. Only an edit since then can have undone it."""

    def __init__(self, condition: Condition) -> None:
        self.condition: Final = condition

    def holds(self, m: Match) -> bool:
        return m.sentence.edits == m.edits_when_listed or self.condition.holds(m)
