"""The invariants of `treerewrite test`, checked on every sentence of a corpus."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property

from treerewrite.authoring.probes import alone, queries
from treerewrite.authoring.testing.shrinker import smallest
from treerewrite.authoring.testing.violations import Judge, Violation
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import ActionError, Position
from treerewrite.language import syntax as ast
from treerewrite.ruleset import RuleSet


@dataclass
class CorpusFailure:
    """One way of failing: in how many sentences, and the first of them, shrunk."""

    violation: Violation
    file: str
    sent_id: str | None
    sentences: int = 1


@dataclass
class CorpusTrial:
    """`fired` counts the sentences in which each rule matched."""

    sentences: int = 0
    fired: dict[str, int] = field(default_factory=dict)
    failures: list[CorpusFailure] = field(default_factory=list)


_Failures = dict[tuple[Position, str], tuple[int | None, CorpusFailure]]
"""By kind, with the index of the rule that was run alone, if one was."""


class _Trier:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules

    @cached_property
    def judges(self) -> dict[int | None, Judge]:
        """For the file, and for each rule that makes promises of its own."""
        file = self.rules.file
        own = {n: Judge(alone(file, rule)) for n, rule in enumerate(file.rules) if rule.promises}
        return {None: Judge(self.rules)} | own

    @cached_property
    def promising(self) -> tuple[list[int], RuleSet]:
        rules: list[ast.Rule] = self.rules.file.rules
        indexes = [index for index in self.judges if index is not None]
        return indexes, queries(self.rules.file, (rules[index].pattern for index in indexes))

    def __call__(self, chunk: Chunk) -> tuple[int, list[int], _Failures]:
        count, fired = 0, [0] * len(self.rules.names)
        failures: _Failures = {}
        indexes, query = self.promising
        for sentence in chunk.sentences():
            count += 1
            try:
                matching = [indexes[nth] for nth in query.run(sentence)]
            except ActionError:
                matching = indexes
            seen = set()
            for index in [None, *matching]:
                verdict = self.judges[index].judge(sentence, explain=False)
                for rule in verdict.fired if index is None else ():
                    fired[rule] += 1
                if (found := verdict.violation) and (key := found.kind) not in seen:
                    seen.add(key)
                    first = index, CorpusFailure(found, chunk.file, sentence.sent_id, 0)
                    failures.setdefault(key, first)[1].sentences += 1
        return count, fired, failures


def try_corpus(rules: RuleSet, chunks: Iterable[Chunk], jobs: int | None = None) -> CorpusTrial:
    """Run the whole file on each sentence. A rule's own promises are checked with that rule alone."""
    trial = CorpusTrial(fired=dict.fromkeys(rules.names, 0))
    failures: _Failures = {}
    with closing(map_in_order(_Trier(rules), chunks, jobs)) as results:
        for count, fired, found in results:
            trial.sentences += count
            for name, times in zip(rules.names, fired, strict=True):
                trial.fired[name] += times
            for key, (index, failure) in found.items():
                if key in failures:
                    failures[key][1].sentences += failure.sentences
                else:
                    failures[key] = index, failure
    trier = _Trier(rules)
    for index, failure in failures.values():
        failure.violation = smallest(trier.judges[index], failure.violation)
        trial.failures.append(failure)
    return trial
