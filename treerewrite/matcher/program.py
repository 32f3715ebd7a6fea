"""Compiled rules, and the order in which they work on a sentence. A program pickles."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treerewrite.errors import ActionError, EditError, Position
from treerewrite.matcher.actions import Action
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.state import HEAD_SLOT, Match, check_match_count
from treerewrite.matcher.steps import Step
from treerewrite.matcher.text_tests import CellTest
from treerewrite.matcher.watchers import Names, Watcher
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

MAX_ROUNDS: Final = 100
_ROUNDS_ON_TRUST: Final = 2
"""Most `repeat`s end this soon, so only later rounds are compared with one another."""


@mypyc_attr(serializable=True)
class Stage:
    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        """Rewrite the sentence, and add each rule's matches to `fired`."""
        raise NotImplementedError


@final
@mypyc_attr(serializable=True)
class Pattern:
    """A rule's pattern, in the three parts that run at different times."""

    def __init__(
        self,
        needs: list[list[CellTest]],
        search: Step,
        listed_slots: list[int],
        at_turn: Condition,
        labels: list[tuple[str, int, bool]],
    ) -> None:
        self.needs = needs
        """Once for each sentence: some word must pass one test of each list."""
        self.search = search
        """At each word: lists the matches, as the words in `listed_slots`."""
        self.listed_slots = vec[i64](listed_slots)
        self.at_turn = at_turn
        """At each match's turn: checks it again, and binds `maybe`, `every` and named groups."""
        self.labels = labels
        """Each name for a watcher, its slot, and whether it is from `every`."""

    def can_match(self, m: Match) -> bool:
        return all(_is_met(need, m) for need in self.needs)

    def names(self, m: Match) -> Names:
        names: Names = {}
        for label, slot, is_group in self.labels:
            names[label] = m.groups[slot] if is_group else m.words[slot]
        return names


def _is_met(need: list[CellTest], m: Match) -> bool:
    cells, tree = m.cells, m.tree
    for test in need:
        word = tree.following[0]
        while word:
            if test.passes(cells, word):
                return True
            word = tree.following[word]
    return False


@final
class Rule(Stage):
    def __init__(self, number: int, name: str, pattern: Pattern, actions: list[Action], at: Position) -> None:
        self.number = number
        self.name = name
        self.pattern = pattern
        self.actions = actions
        self.at = at

    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        try:
            applied = self._walk(m, watcher) if self.pattern.can_match(m) else 0
        except EditError as problem:
            raise _failure(m.sentence, self.name, problem.at or self.at, str(problem)) from problem
        if applied:
            fired[self.number] = fired.get(self.number, 0) + applied

    def _walk(self, m: Match, watcher: Watcher | None) -> i64:
        pattern, search = self.pattern, self.pattern.search
        applied: i64 = 0
        m.tried = 0
        for head in m.tree.walk():
            if m.tree.heads[head] == GONE:
                continue
            m.count_step(0)
            m.words[HEAD_SLOT] = head
            m.listed_count = m.listed_end = 0
            search.run(m)
            m.edits_when_listed = m.sentence.edits
            at: i64 = 0
            for _match in range(m.listed_count):
                for slot in pattern.listed_slots:
                    m.words[slot] = m.listed[at]
                    at += 1
                if m.captured:
                    m.captured.clear()
                if pattern.at_turn.holds(m):
                    applied += 1
                    self._apply(m, watcher)
                    check_match_count(applied)
        return applied

    def _apply(self, m: Match, watcher: Watcher | None) -> None:
        if watcher is None:
            for action in self.actions:
                action.run(m)
            return
        names = self.pattern.names(m)
        watcher.matched(self.number, m.sentence, names)
        for nth, action in enumerate(self.actions):
            if action.run(m):
                if action.adds:
                    names[action.adds] = m.words[action.slot]
                watcher.acted(self.number, nth, m.sentence, list(action.words(m)))


@final
class Repeat(Stage):
    """Runs its stages until a round alters nothing, and refuses to go on if none ever would."""

    def __init__(self, stages: list[Stage], names: list[str], at: Position) -> None:
        self.stages = stages
        self.names = names
        self.at = at

    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        sentence = m.sentence
        trees: set[int] = set()
        for rounds_done in range(MAX_ROUNDS):
            edits = sentence.edits
            for stage in self.stages:
                stage.run(m, watcher, fired)
            if sentence.edits == edits:
                return
            if rounds_done >= _ROUNDS_ON_TRUST:
                tree = hash(tuple(sentence.words()))
                if tree in trees:
                    cause = (
                        f"the tree keeps coming back, so the 'repeat' of {', '.join(self.names)} cannot end"
                    )
                    raise _failure(sentence, "", self.at, cause)
                trees.add(tree)
        cause = f"the 'repeat' of {', '.join(self.names)} still changes the tree after {MAX_ROUNDS} rounds"
        raise _failure(sentence, "", self.at, cause)


def _failure(sentence: Sentence, rule: str, at: Position, cause: str) -> ActionError:
    where = f"{at.file}:{at.line}"
    error = sentence.failure(f"rule '{rule}' ({where}): {cause}" if rule else f"{where}: {cause}")
    error.rule, error.at = rule, at
    return error


@final
@mypyc_attr(serializable=True)
class Program:
    def __init__(self, names: tuple[str, ...], stages: list[Stage], slots: i64) -> None:
        self.names = names
        self.stages = stages
        self.slots = slots
        """The most that any rule has."""

    def run(self, sentence: Sentence, watcher: Watcher | None = None) -> dict[int, int]:
        """Rewrite a sentence in place. For each rule that matched, by index, give how often it did.

        After an ActionError the sentence is half rewritten.
        """
        m = Match(sentence, self.slots)
        fired: dict[int, int] = {}
        for stage in self.stages:
            stage.run(m, watcher, fired)
        return fired
