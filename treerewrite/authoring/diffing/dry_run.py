"""A dry run: what rules would do to a corpus."""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from treerewrite.authoring.diffing.changes import Changes, compare
from treerewrite.authoring.diffing.json_report import changes_as_json
from treerewrite.corpus.chunks import Chunk, chunk_of
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import ActionError, SentenceError, TreerewriteError, did_you_mean
from treerewrite.matcher.program import Program
from treerewrite.matcher.watchers import Names, Recorder
from treerewrite.ruleset import Report, RuleSet
from treerewrite.ruleset.chunk_loop import Visitor, run_chunk
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

MAX_FAILURES = 20
"""So many failed sentences are kept. All are counted."""


class Difference(NamedTuple):
    """One sentence before and after. `matches` has the words of each match, added ones too."""

    before: Sentence
    after: Sentence
    matches: list[Names]
    counts: dict[str, int]
    """The matches of each rule that had any."""
    error: ActionError | None = None

    @property
    def changes(self) -> Changes:
        return compare(self.before, self.after)


class _Stages(Recorder):
    """Records the matches of one rule or of all, and the sentence before the first and after the last."""

    def __init__(self, names: tuple[str, ...], focus: int | None) -> None:
        super().__init__()
        self.names = names
        self.focus = focus
        self.counts: Counter[str] = Counter()
        self.before: Sentence | None = None
        self.after: Sentence | None = None

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        if self.focus in (None, rule):
            super().matched(rule, sentence, words)
            self.before, self.after = self.before or sentence.copy(), None
            self.counts[self.names[rule]] += 1
        elif self.before:
            self.after = self.after or sentence.copy()


def difference(rules: RuleSet, sentence: Sentence, rule: str | None = None) -> Difference:
    """What the rules do to a sentence, which is left as it is.

    With `rule`, the others run too, but only its part is told: from before its first match to after its last.
    No watcher sees a sentence that is split off. So if the rule matches in one, all that happened is told.
    """
    recorder = _Stages(rules.names, None if rule is None else rule_number(rules, rule))
    work, error = sentence.copy(), None
    try:
        fired = rules.run(work, recorder)
    except ActionError as failure:
        error = failure
    else:
        counts = {rules.names[n]: count for n, count in fired.items() if recorder.focus in (None, n)}
        if counts != recorder.counts:
            return Difference(sentence.copy(), work, recorder.matches, counts)
    after = recorder.after or work
    return Difference(recorder.before or after, after, recorder.matches, dict(recorder.counts), error)


def rule_number(rules: RuleSet, name: str) -> int:
    if name not in rules.names:
        raise TreerewriteError(f"there is no rule '{name}'.{did_you_mean(name, rules.names)}")
    return rules.names.index(name)


class Change(NamedTuple):
    """A changed sentence. `rule` is the one whose part this is, or None for all."""

    rule: str | None
    file: str
    line: int
    difference: Difference

    @property
    def name(self) -> str:
        return self.difference.before.sent_id or f"{self.file}:{self.line}"

    def as_json(self) -> dict[str, object]:
        before, after, _, counts, _ = self.difference
        place = {"sent_id": before.sent_id, "file": self.file, "line": self.line}
        return {**place, "rules": counts, **changes_as_json(before, after)}


_Pick = tuple[int | None, Chunk]
"""A view, and a sentence for it. A view is a rule's number, or None for all rules."""


class _Picker(Visitor):
    def __init__(self, views: frozenset[int | None], limit: float) -> None:
        super().__init__()
        self.room = dict.fromkeys(views, limit)
        self.picks: list[_Pick] = []
        self.failures: list[ActionError] = []

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        changed = sentence.regrouping is not None or write_sentence(sentence) != sentence.block
        for view in (None, *fired) if changed else fired:
            if self.room.get(view, 0) > 0:
                self.room[view] -= 1
                self.picks.append((view, chunk_of(sentence)))
        return changed

    def failed(self, error: SentenceError, block: bytes) -> None:
        if not isinstance(error, ActionError):
            raise error
        self.failures.append(error)


@dataclass(frozen=True)
class _Counter:
    """Runs on each chunk."""

    program: Program
    views: frozenset[int | None]
    limit: float

    def __call__(self, chunk: Chunk) -> tuple[Report, list[_Pick], list[ActionError]]:
        picker = _Picker(self.views, self.limit)
        report = run_chunk(chunk.reader(), self.program, picker)
        return report, picker.picks, picker.failures[:MAX_FAILURES]


class DryRun:
    """Counts all of a corpus, and gives the first `limit` sentences of each view, in bounded memory.

    A view is the name of a rule, for the sentences that it matches, or None, for all that change.
    `report` and `failures` are whole once `changes` has run out. A failed action does not stop the run.
    """

    def __init__(
        self, rules: RuleSet, views: Sequence[str | None] = (None,), limit: int | None = None
    ) -> None:
        self.rules = rules
        self.views = views
        self.report = Report(rules.names)
        self.failures: list[ActionError] = []
        numbers = frozenset(None if view is None else rule_number(rules, view) for view in views)
        self._counter = _Counter(rules.program, numbers, float("inf") if limit is None else limit)

    def changes(self, chunks: Iterable[Chunk], jobs: int | None = None) -> Generator[Change]:
        taken: Counter[int | None] = Counter()
        with closing(map_in_order(self._counter, chunks, jobs)) as results:
            for report, picks, failures in results:
                self.report.add(report)
                self.failures += failures[: MAX_FAILURES - len(self.failures)]
                for view, chunk in picks:
                    if taken[view] < self._counter.limit:
                        taken[view] += 1
                        rule = None if view is None else self.rules.names[view]
                        (sentence,) = chunk.sentences()
                        yield Change(rule, chunk.file, chunk.line, difference(self.rules, sentence, rule))
