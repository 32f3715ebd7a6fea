"""A dry run: what rules would do to a corpus."""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from treerewrite.authoring.diffing.changes import Changes, compare
from treerewrite.compiler.program import Program
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import ActionError, DataError, TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.ruleset import Report, RuleSet
from treerewrite.trees.layout import Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

Match = dict[str, int | list[int]]
MAX_FAILURES = 20
"""So many failed sentences are kept. All are counted."""


class Difference(NamedTuple):
    """One sentence before and after. `matches` has the words of each match, added ones too."""

    before: Sentence
    after: Sentence
    matches: list[Match]
    counts: dict[str, int]
    """The matches of each rule that had any."""
    error: ActionError | None = None

    @property
    def changes(self) -> Changes:
        return compare(self.before, self.after)


class _Recorder:
    def __init__(self, rules: list[ast.Rule], focus: int | None) -> None:
        self.rules = rules
        self.focus = focus
        self.matches: list[Match] = []
        self.counts: Counter[str] = Counter()
        self.before: Sentence | None = None
        self.after: Sentence | None = None

    def matched(self, rule: int, sentence: Sentence, words: Match) -> None:
        if self.focus in (None, rule):
            self.before, self.after = self.before or sentence.copy(), None
            self.matches.append(dict(words))
            self.counts[str(self.rules[rule].name)] += 1
        elif self.before:
            self.after = self.after or sentence.copy()

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        added = self.rules[rule].actions[action]
        if self.focus in (None, rule) and isinstance(added, ast.Add) and added.word:
            self.matches[-1][str(added.word)] = words[0]


def difference(rules: RuleSet, sentence: Sentence, rule: str | None = None) -> Difference:
    """What the rules do to a sentence, which is left as it is.

    With `rule`, the others run too, but only its part is told: from before its first match to after its last.
    """
    recorder = _Recorder(rules.file.rules, None if rule is None else rule_number(rules, rule))
    work, error = sentence.copy(), None
    try:
        rules.run(work, recorder)
    except ActionError as failure:
        error = failure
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
        changes = self.difference.changes
        words = [
            {
                "form": after.form[word],
                "id": word if word <= before.size else None,
                "kind": kind,
                "moved": word in changes.moved,
                "new_head": after.form[after.head[word]] or "0" if word in changes.reattached else None,
                "fields": {field: [old, new] for field, old, new in changes.edits.get(word, ())},
            }
            for word in range(1, len(after.head))
            if (kind := changes.kind(word))
        ]
        texts = {"before": write_sentence(before).decode(), "after": write_sentence(after).decode()}
        place = {"sent_id": before.sent_id, "file": self.file, "line": self.line}
        return {**place, "rules": counts, "words": words, **texts}


class _Pick(NamedTuple):
    view: int | None
    file: str
    line: int
    block: bytes
    layout: Layout


@dataclass(frozen=True)
class _Counter:
    """Runs on each chunk. A view is a rule's number, or None for all rules."""

    program: Program
    views: frozenset[int | None]
    limit: float

    def __call__(self, chunk: Chunk) -> tuple[Report, list[_Pick], list[ActionError]]:
        names = self.program.names
        report = Report(names)
        picks, failures = [], []
        taken: Counter[int | None] = Counter()
        for block, line in zip(chunk.blocks(), chunk.lines(), strict=True):
            try:
                sentence = parse_sentence(block, chunk.layout)
                report.sentences += bool(sentence.size)
                report.words += sentence.size
                fired = self.program.run(sentence)
                changed = bool(fired) and write_sentence(sentence) != sentence.block
            except (DataError, ActionError) as error:
                chunk.locate(error, line)
                if isinstance(error, DataError):
                    raise
                failures.append(error.with_traceback(None))
                continue
            report.changed += changed
            for rule, count in fired.items():
                report.matches[names[rule]] += count
                report.sentences_matched[names[rule]] += 1
            for view in (None, *fired) if changed else fired:
                if view in self.views and taken[view] < self.limit:
                    taken[view] += 1
                    picks.append(_Pick(view, chunk.file, line, block, chunk.layout))
        report.kept = len(failures)
        return report, picks, failures[:MAX_FAILURES]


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
                for view, file, line, block, layout in picks:
                    if taken[view] < self._counter.limit:
                        taken[view] += 1
                        rule = None if view is None else self.rules.names[view]
                        yield Change(
                            rule, file, line, difference(self.rules, parse_sentence(block, layout), rule)
                        )
