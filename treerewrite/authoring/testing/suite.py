"""All of `treerewrite test`: examples and property tests for each rule and the file, and then a corpus."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from treerewrite.authoring.explaining.near_misses import Miss, nearest_misses
from treerewrite.authoring.probes import alone, without_chance
from treerewrite.authoring.testing.corpus_check import CorpusTrial, try_corpus
from treerewrite.authoring.testing.examples import ExampleResult, examples_of, templates_with_examples
from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.generator.domains import Domains
from treerewrite.authoring.testing.properties import Trial, property_test
from treerewrite.authoring.testing.violations import Judge
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import Position
from treerewrite.ruleset import RuleSet

TREES = 200
"""How many trees are generated for each rule, unless asked otherwise."""


@dataclass
class RuleResult:
    """The tests of one rule or template or, where `name` is None, of the whole file.

    `silent` says that nothing made the rule fire, so that it was not tested at all; `miss` then says why.
    """

    name: str | None
    at: Position
    examples: list[ExampleResult]
    trial: Trial
    silent: bool = False
    miss: Miss | None = None

    @property
    def passed(self) -> bool:
        return not self.silent and not self.trial.violations and all(e.passed for e in self.examples)


@dataclass
class SuiteResult:
    seed: int
    results: list[RuleResult] = field(default_factory=list)
    corpus: CorpusTrial | None = None

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results) and not (self.corpus and self.corpus.failures)


class _Runner:
    """Tests one rule or template by its index, or the whole file for None."""

    def __init__(self, rules: RuleSet, trees: int, seed: int) -> None:
        self.rules = rules
        self.trees = trees
        self.seed = seed
        self.owners = [*rules.file.rules, *templates_with_examples(rules.file)]

    @cached_property
    def domains(self) -> Domains:
        return Domains(self.rules.file)

    def __call__(self, index: int | None) -> RuleResult:
        file = self.rules.file
        rule = None if index is None else self.owners[index]
        judge = Judge(alone(file, rule) if rule else self.rules)
        name, at = (str(rule.name), rule.at) if rule else (None, Position(file.name))
        result = RuleResult(name, at, examples_of(judge, rule), Trial())
        count = len(self.rules.names)
        if not self.trees or (index or 0) >= count:
            return result
        grower = Grower(file, [rule] if rule else file.rules, self.domains)
        # The file's trees are shared among its rules.
        trees = self.trees if rule else self.trees * min(count, 5)
        result.trial = property_test(judge, grower, trees, self.seed)
        fired = result.trial.fired or any(
            e.outcome != "missed" for e in result.examples if not e.example.counter
        )
        if rule and not fired:
            random = Random(self.seed)
            tried = [grower.tree(random, context=0) for _ in range(5)]
            result.silent, result.miss = True, next(iter(nearest_misses(file, rule.pattern, tried, 1)), None)
        return result


def run_suite(
    rules: RuleSet,
    *,
    trees: int = TREES,
    seed: int = 0,
    corpus: Iterable[Chunk] | None = None,
    whole_file: bool = True,
    jobs: int | None = 1,
    progress: Callable[[int], None] | None = None,
) -> SuiteResult:
    """With `trees=0`, only the examples run. Pass `whole_file=False` if `rules` are only some of a file's."""
    rules = without_chance(rules)
    if not whole_file:
        rules = RuleSet(replace(rules.file, examples=(), promises=()))
    file = rules.file
    runner = _Runner(rules, trees, seed)
    indexes: list[int | None] = list(range(len(runner.owners if whole_file else file.rules)))
    if whole_file and (
        file.examples or (file.rules and trees and (file.promises or file.steps != (file.rules[0],)))
    ):
        indexes.insert(0, None)  # It takes longest, so it starts first.
    suite = SuiteResult(seed, corpus=None if corpus is None else try_corpus(rules, corpus, jobs))
    with closing(map_in_order(runner, indexes, jobs if trees else 1)) as results:
        for result in results:
            if suite.corpus and suite.corpus.fired.get(result.name or ""):
                result.silent = False
            suite.results.append(result)
            if progress:
                progress(1)
    suite.results.sort(key=lambda result: result.name is None)
    return suite
