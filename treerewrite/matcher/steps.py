"""Backtracking search. Each step fills a slot or checks something, and then runs the step after it."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from treerewrite.matcher.candidates import Candidates
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import Match, check_match_count

_MANY_DEPENDENTS: Final = 16


class Step(Part):
    def run(self, m: Match) -> bool:
        """Try each way to go on from here. True stops the search, with the slots as they are."""
        raise NotImplementedError


@final
class Require(Step):
    def __init__(self, condition: Condition, then: Step) -> None:
        self.condition: Final = condition
        self.then: Final = then

    def run(self, m: Match) -> bool:
        return self.condition.holds(m) and self.then.run(m)


# Steps that fill a slot


@final
class Attempt(Part):
    """What is done with each word that a line comes upon. `cost` is what that counts towards the limit."""

    def __init__(self, slot: i64, condition: Condition, then: Step, cost: i64) -> None:
        self.slot: Final = slot
        self.condition: Final = condition
        self.then: Final = then
        self.cost: Final = cost

    def on(self, m: Match, word: i64) -> bool:
        m.words[self.slot] = word
        m.count_step(self.cost)
        return self.condition.holds(m) and self.then.run(m)


@final
class EachDependent(Step):
    def __init__(self, head: i64, candidates: Candidates | None, attempt: Attempt) -> None:
        self.head: Final = head
        self.candidates: Final = candidates
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        head, candidates = m.words[self.head], self.candidates
        if (
            candidates is not None
            and m.tree.has_more_kids_than(head, _MANY_DEPENDENTS)
            and m.tree.has_more_kids_than(head, candidates.rough_count(m))
        ):
            return any(m.tree.heads[w] == head and self.attempt.on(m, w) for w in candidates.words(m))
        kid = m.tree.first_kids[head]
        while kid:
            if self.attempt.on(m, kid):
                return True
            kid = m.tree.next_siblings[kid]
        return False


@final
class EachDescendant(Step):
    """Goes through the phrase or through the candidates, whichever has fewer words."""

    def __init__(self, top: i64, candidates: Candidates | None, attempt: Attempt) -> None:
        self.top: Final = top
        self.candidates: Final = candidates
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        top, candidates, tree = m.words[self.top], self.candidates, m.tree
        most = tree.length + 1 if candidates is None else candidates.rough_count(m) + 2
        phrase = tree.phrase(top, most)
        if candidates is not None and len(phrase) == most:
            return any(tree.is_below(w, top) and self.attempt.on(m, w) for w in candidates.words(m))
        return any(self.attempt.on(m, word) for word in tree.in_reading_order(phrase[1:]))


@final
class EachWord(Step):
    def __init__(self, candidates: Candidates | None, attempt: Attempt) -> None:
        self.candidates: Final = candidates
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        if self.candidates is not None:
            return any(self.attempt.on(m, word) for word in self.candidates.words(m))
        word = m.tree.following[0]
        while word:
            if self.attempt.on(m, word):
                return True
            word = m.tree.following[word]
        return False


@final
class TheParent(Step):
    def __init__(self, dependent: i64, attempt: Attempt) -> None:
        self.dependent: Final = dependent
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        parent = m.tree.heads[m.words[self.dependent]]
        return parent > 0 and self.attempt.on(m, parent)


@final
class EachAncestor(Step):
    def __init__(self, below: i64, attempt: Attempt) -> None:
        self.below: Final = below
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        ancestors, word = vec[i64](), m.tree.heads[m.words[self.below]]
        while word > 0:
            ancestors, word = append(ancestors, word), m.tree.heads[word]
        return any(self.attempt.on(m, word) for word in m.tree.in_reading_order(ancestors))


# `either`


@final
class FirstAlternative(Step):
    """Runs alternatives until one has matched. Each ends in a `Matched`, which goes on with the pattern."""

    def __init__(self, taken: i64, matched: i64, slots: Iterable[int], alternatives: list[Step]) -> None:
        self.taken: Final = taken
        self.matched: Final = matched
        self.slots: Final = vec[i64](slots)
        self.alternatives: Final = alternatives

    def run(self, m: Match) -> bool:
        for nth, alternative in enumerate(self.alternatives):
            for slot in self.slots:
                m.words[slot] = 0
            m.words[self.matched], m.words[self.taken] = 0, nth + 1
            if alternative.run(m):
                return True
            if m.words[self.matched]:
                break
        return False


@final
class Matched(Step):
    def __init__(self, matched: i64, then: Step) -> None:
        self.matched: Final = matched
        self.then: Final = then

    def run(self, m: Match) -> bool:
        m.words[self.matched] = 1
        return self.then.run(m)


# Last steps


@final
class Stop(Step):
    def run(self, m: Match) -> bool:
        return True


@final
class ListMatch(Step):
    """Adds the words in these slots to the matches of the current head."""

    def __init__(self, slots: Iterable[int], only_first: bool) -> None:
        self.slots: Final = vec[i64](slots)
        self.only_first: Final = only_first

    def run(self, m: Match) -> bool:
        for slot in self.slots:
            if m.listed_end == len(m.listed):
                m.listed = extend(m.listed, m.listed[:])
            m.listed[m.listed_end] = m.words[slot]
            m.listed_end += 1
        m.listed_count += 1
        check_match_count(m.listed_count)
        return self.only_first


@final
class JoinGroup(Step):
    """`edge` is the slot of the edge by which the word was found, or 0. Two edges may lead to one word."""

    def __init__(self, slot: i64, edge: i64) -> None:
        self.slot: Final = slot
        self.edge: Final = edge

    def run(self, m: Match) -> bool:
        group = m.groups[self.slot]
        if self.edge:
            m.groups[self.edge].append(m.words[self.edge])
        if not (self.edge and group and group[-1] == m.words[self.slot]):
            group.append(m.words[self.slot])
        return False


@final
class AddOne(Step):
    def __init__(self, slot: i64) -> None:
        self.slot: Final = slot

    def run(self, m: Match) -> bool:
        m.words[self.slot] += 1
        return False


# Searches that stand among conditions. Those that bind a name always hold.


@final
class FindsNothing(Condition):
    """`no`."""

    def __init__(self, search: Step) -> None:
        self.search: Final = search

    def holds(self, m: Match) -> bool:
        return not self.search.run(m)


@final
class CountIs(Condition):
    """`count`, whose search ends in `AddOne`. It holds `inside` a range of counts, or outside it."""

    def __init__(self, slot: i64, search: Step, least: i64, most: i64, inside: bool) -> None:
        self.slot: Final = slot
        self.search: Final = search
        self.least: Final = least
        self.most: Final = most
        self.inside: Final = inside

    def holds(self, m: Match) -> bool:
        m.words[self.slot] = 0
        self.search.run(m)
        return (self.least <= m.words[self.slot] <= self.most) == self.inside


@final
class Bind(Condition):
    """`maybe`, whose search ends in `Stop`, or `every`, whose search ends in `JoinGroup`."""

    def __init__(self, slots: Iterable[int], search: Step) -> None:
        self.slots: Final = vec[i64](slots)
        self.search: Final = search

    def holds(self, m: Match) -> bool:
        if not self.search.run(m):
            for slot in self.slots:
                m.words[slot] = 0
        return True


@final
class Unbind(Condition):
    def __init__(self, slots: Iterable[int], groups: list[int]) -> None:
        self.slots: Final = vec[i64](slots)
        self.groups: Final = groups

    def holds(self, m: Match) -> bool:
        for slot in self.slots:
            m.words[slot] = 0
        for group in self.groups:
            m.groups[group] = []
        return True


@final
class BindWhicheverIsBound(Condition):
    """For a name that is required in one alternative and optional in another, and so has a slot for each."""

    def __init__(self, slot: i64, sources: Iterable[int]) -> None:
        self.slot: Final = slot
        self.sources: Final = vec[i64](sources)

    def holds(self, m: Match) -> bool:
        for source in self.sources:
            if m.words[source]:
                m.words[self.slot] = m.words[source]
        return True
