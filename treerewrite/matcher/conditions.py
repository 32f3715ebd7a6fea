"""Conditions on the words that are in a match's slots."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treerewrite.matcher.state import Match
from treerewrite.matcher.text_tests import Accepted, CellTest
from treerewrite.matcher.values import Value
from treerewrite.trees import fields
from treerewrite.trees.tree import GONE


@mypyc_attr(serializable=True)
class Condition:
    def holds(self, m: Match) -> bool:
        raise NotImplementedError


@final
class AllOf(Condition):
    def __init__(self, conditions: list[Condition]) -> None:
        self.conditions = conditions

    def holds(self, m: Match) -> bool:
        return all(condition.holds(m) for condition in self.conditions)


@final
class AnyOf(Condition):
    def __init__(self, conditions: list[Condition]) -> None:
        self.conditions = conditions

    def holds(self, m: Match) -> bool:
        return any(condition.holds(m) for condition in self.conditions)


@final
class Not(Condition):
    def __init__(self, condition: Condition) -> None:
        self.condition = condition

    def holds(self, m: Match) -> bool:
        return not self.condition.holds(m)


# Fields


@final
class Passes(Condition):
    def __init__(self, slot: i64, test: CellTest) -> None:
        self.slot = slot
        self.test = test

    def holds(self, m: Match) -> bool:
        return self.test.passes(m.cells, m.words[self.slot])


@final
class HasComment(Condition):
    """The sentence has a comment with an accepted value or, with `accepted` None, with any."""

    def __init__(self, key: str, accepted: Accepted | None) -> None:
        self.key = key
        self.accepted = accepted

    def holds(self, m: Match) -> bool:
        value = m.sentence.comment(self.key)
        return value is not None and (self.accepted is None or self.accepted.includes(value, False))


@final
class Same(Condition):
    """Two values are both there, and equal."""

    def __init__(self, one: Value, other: Value, loose: bool) -> None:
        self.one = one
        self.other = other
        self.loose = loose

    def holds(self, m: Match) -> bool:
        one, other = self.one.read(m), self.other.read(m)
        if one is None or other is None:
            return False
        return fields.fold(one) == fields.fold(other) if self.loose else one == other


# The tree


@final
class IsAlive(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot = slot

    def holds(self, m: Match) -> bool:
        return m.tree.heads[m.words[self.slot]] != GONE


@final
class DependsOn(Condition):
    def __init__(self, slot: i64, head: i64) -> None:
        self.slot = slot
        self.head = head

    def holds(self, m: Match) -> bool:
        return m.tree.heads[m.words[self.slot]] == m.words[self.head]


@final
class IsBelow(Condition):
    def __init__(self, slot: i64, top: i64) -> None:
        self.slot = slot
        self.top = top

    def holds(self, m: Match) -> bool:
        return m.tree.is_below(m.words[self.slot], m.words[self.top])


@final
class Stands(Condition):
    """`before y`, `right after phrase y` and so on."""

    def __init__(self, slot: i64, other: i64, after: bool, phrase: bool, adjacent: bool) -> None:
        self.slot = slot
        self.other = other
        self.after = after
        self.phrase = phrase
        self.adjacent = adjacent

    def holds(self, m: Match) -> bool:
        return m.tree.stands(m.words[self.slot], m.words[self.other], self.after, self.phrase, self.adjacent)


# The match itself


@final
class IsBound(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot = slot

    def holds(self, m: Match) -> bool:
        return m.words[self.slot] != 0


@final
class DiffersFrom(Condition):
    """A word is in none of some other slots."""

    def __init__(self, slot: i64, others: list[int]) -> None:
        self.slot = slot
        self.others = vec[i64](others)

    def holds(self, m: Match) -> bool:
        word = m.words[self.slot]
        return all(m.words[other] != word for other in self.others)


@final
class IsOutsideGroup(Condition):
    def __init__(self, slot: i64, group: i64) -> None:
        self.slot = slot
        self.group = group

    def holds(self, m: Match) -> bool:
        return m.words[self.slot] not in m.groups[self.group]


@final
class InTakenAlternative(Condition):
    """Of a condition for each alternative of an `either`, the one for the alternative that matched."""

    def __init__(self, taken: i64, conditions: list[Condition]) -> None:
        self.taken = taken
        self.conditions = conditions

    def holds(self, m: Match) -> bool:
        return self.conditions[m.words[self.taken] - 1].holds(m)


@final
class StillHolds(Condition):
    """A condition that held when the match was listed. Only an edit since then can have undone it."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition

    def holds(self, m: Match) -> bool:
        return m.sentence.edits == m.edits_when_listed or self.condition.holds(m)
