"""Compiled rules, and the order in which they work on a sentence. A program pickles."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import ActionError, EditError, Position
from treerewrite.matcher.actions import Action
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import HEAD_SLOT, Match, check_match_count
from treerewrite.matcher.steps import Step
from treerewrite.matcher.watchers import Names, Watcher
from treerewrite.matcher.word_index import Group, Need, WordIndex
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE
from treerewrite.trees.writer import write_sentence

MAX_ROUNDS: Final = 100
_ROUNDS_ON_TRUST: Final = 2
"""Most `repeat`s end this soon, so only later rounds are compared with one another."""


class Stage(Part):
    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        """Rewrite the sentence, and add each rule's matches to `fired`."""
        raise NotImplementedError


@final
class Pattern(Part):
    """A rule's pattern, in the three parts that run at different times."""

    def __init__(
        self,
        steps: list[Step],
        needs: Need | None,
        search: Step,
        listed_slots: Iterable[int],
        at_turn: Condition,
        labels: list[tuple[str, int, bool]],
        reads_graph: bool,
    ) -> None:
        self.reads_graph: Final = reads_graph
        self.steps: Final = steps
        """Each comes after the step that it leads to, so that a long chain pickles without recursion."""
        self.needs: Final = needs
        """What a sentence, and then a word, must have to be worth searching."""
        self.search: Final = search
        """At each word: lists the matches, as the words in `listed_slots`."""
        self.listed_slots: Final = vec[i64](listed_slots)
        self.at_turn: Final = at_turn
        """At each match's turn: checks it again, and binds `maybe`, `every` and named groups."""
        self.labels: Final = labels
        """Each name for a watcher, its slot, and whether it is from `every`."""

    def names(self, m: Match) -> Names:
        names: Names = {}
        for label, slot, is_group in self.labels:
            names[label] = m.groups[slot] if is_group else m.words[slot]
        return names


@final
class Rule(Stage):
    def __init__(self, number: int, name: str, pattern: Pattern, actions: list[Action], at: Position) -> None:
        self.number: Final = number
        self.name: Final = name
        self.pattern: Final = pattern
        self.actions: Final = actions
        self.at: Final = at

    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        edits = m.sentence.edits
        try:
            needs = self.pattern.needs
            applied = self._walk(m, watcher) if needs is None or needs.is_met(m.index) else 0
        except EditError as problem:
            raise _failure(m.sentence, self.name, problem.at or self.at, str(problem)) from problem
        if m.sentence.edits != edits:
            # The graph follows each rule by itself, as it would if the rules ran one after another.
            m.sentence.graph()
        if applied:
            fired[self.number] = fired.get(self.number, 0) + applied

    def _walk(self, m: Match, watcher: Watcher | None) -> i64:
        needs = self.pattern.needs
        applied: i64 = 0
        m.tried = 0
        walk = m.tree.walk()
        at: i64 = 0
        while True:
            if needs is not None:
                at = needs.next_head(m.index, walk, at)
            if at == len(walk) or m.sentence.is_deleted():
                return applied
            if m.tree.heads[walk[at]] != GONE:
                applied = self._visit(m, walk[at], applied, watcher)
                m.index.catch_up()
            at += 1

    def _visit(self, m: Match, head: i64, applied: i64, watcher: Watcher | None) -> i64:
        """List the matches at a word, and apply each that holds at its turn. Give the count so far."""
        pattern = self.pattern
        m.count_step(0)
        m.words[HEAD_SLOT] = head
        m.listed_count = m.listed_end = 0
        pattern.search.run(m)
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
                if pattern.reads_graph:
                    m.sentence.graph()  # So that what the next match sees does not hang on when it looks.
                if m.sentence.is_deleted():
                    break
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
        self.stages: Final = stages
        self.names: Final = names
        self.at: Final = at

    def run(self, m: Match, watcher: Watcher | None, fired: dict[int, int]) -> None:
        sentence = m.sentence
        trees: set[int] = set()
        for rounds_done in range(MAX_ROUNDS):
            edits = sentence.edits
            for stage in self.stages:
                stage.run(m, watcher, fired)
            if sentence.edits == edits or sentence.is_deleted():
                return
            if rounds_done >= _ROUNDS_ON_TRUST:
                tree = hash(
                    (write_sentence(sentence), len(sentence.regrouped().parts) if sentence.regrouping else 0)
                )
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
class Program(Part):
    def __init__(
        self, names: tuple[str, ...], stages: list[Stage], slots: i64, indexed: list[Group], regroups: str
    ) -> None:
        self.names: Final = names
        self.stages: Final = stages
        self.slots: Final = slots
        """The most that any rule has."""
        self.indexed: Final = indexed
        self.regroups: Final = regroups
        """The name of a rule that can delete, split or join sentences, or ""."""

    def run(self, sentence: Sentence, watcher: Watcher | None = None) -> dict[int, int]:
        """Rewrite a sentence in place. For each rule that matched, by index, give how often it did.

        After an ActionError the sentence is half rewritten. A watcher sees no sentence that is split off.
        """
        fired: dict[int, int] = {}
        self._run_from(0, sentence, watcher, fired, 0)
        return fired

    def _run_from(
        self, first: i64, sentence: Sentence, watcher: Watcher | None, fired: dict[int, int], depth: i64
    ) -> None:
        m = Match(sentence, self.slots, WordIndex(sentence, self.indexed))
        parts_done = 0 if sentence.regrouping is None else len(sentence.regrouping.parts)
        for nth in range(first, len(self.stages)):
            stage = self.stages[nth]
            stage.run(m, watcher, fired)
            if sentence.regrouping is not None:
                for _, _, part in sentence.regrouping.parts[parts_done:]:
                    if depth == MAX_ROUNDS:
                        raise sentence.failure(f"its parts are still being split after {MAX_ROUNDS} rounds")
                    self._run_from(
                        nth if isinstance(stage, Repeat) else nth + 1, part, None, fired, depth + 1
                    )
                parts_done = len(sentence.regrouping.parts)
