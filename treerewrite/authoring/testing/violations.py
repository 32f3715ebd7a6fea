"""Running rules on one tree, and finding the first thing that is wrong with what they did."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from treerewrite.authoring.explaining.near_misses import nearest_misses
from treerewrite.authoring.probes import matches, put, queries
from treerewrite.authoring.testing import invariants
from treerewrite.errors import ActionError, Position
from treerewrite.language import syntax as ast
from treerewrite.matcher.watchers import Names
from treerewrite.ruleset import RuleSet
from treerewrite.trees.sentence import Sentence


@dataclass(frozen=True)
class Violation:
    """`invariant` is "action", "valid tree", "yields" or a promise. `after` is None if an action failed."""

    invariant: str
    at: Position
    message: str
    before: Sentence
    after: Sentence | None

    @property
    def kind(self) -> tuple[Position, str]:
        """What it has in common with the same fault in another tree."""
        if self.invariant != "action":
            return self.at, self.invariant
        return self.at, re.sub(r"""['"].*['"]( \(word \d+\)| \(an added word\))?|\d""", "", self.message)


class Verdict(NamedTuple):
    """`fired` counts the matches of each rule, by index."""

    fired: dict[int, int]
    after: Sentence | None
    violation: Violation | None


def reason_of(error: ActionError) -> str:
    """What went wrong, without the rule and the place."""
    return error.cause.partition(f"{error.at.file}:{error.at.line}")[2].lstrip("): ") or error.cause


class _BrokenYield(Exception):
    def __init__(self, name: str, at: Position, pattern: ast.Pattern, pinned: Sentence) -> None:
        self.name, self.at, self.pattern, self.pinned = name, at, pattern, pinned


class _Yields:
    """A watcher that checks `yields` when each match's actions are over.

    To ask for the same words under the same names, it marks them in a copy, and tests for the marks.
    """

    def __init__(self, file: ast.RuleFile) -> None:
        self.file = file
        self.rules = file.rules
        self.queries: dict[tuple[str, frozenset[str]], tuple[ast.Pattern, RuleSet]] = {}
        self.pending: ast.Rule | None = None
        self.names: Names = {}

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        self.settle(sentence)
        if self.rules[rule].yields:
            self.pending, self.names = self.rules[rule], words

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        pass

    def settle(self, sentence: Sentence) -> None:
        rule, self.pending = self.pending, None
        if not rule:
            return
        bound = {name: word for name, word in self.names.items() if word and isinstance(word, int)}
        pinned = sentence.copy()
        for name, word in bound.items():
            put(pinned, word, _mark(name), "Yes")
        for template in rule.yields:
            key = template, frozenset(bound)
            if key not in self.queries:
                pattern = _pin(self.file.templates[template].pattern, key[1])
                self.queries[key] = pattern, queries(self.file, [pattern])
            pattern, query = self.queries[key]
            if not matches(query, pinned, 1):
                raise _BrokenYield(template, ast.position(template, rule), pattern, pinned)


_MARK = "Named-"


def _mark(name: str) -> ast.Field:
    return ast.Field("misc", _MARK + name)


def _pin(pattern: ast.Pattern, names: frozenset[str]) -> ast.Pattern:
    def pinned(
        line: ast.Line | ast.No | ast.Either | ast.Match,
    ) -> ast.Line | ast.No | ast.Either | ast.Match:
        if isinstance(line, ast.Either):
            return replace(line, alternatives=tuple(_pin(each, names) for each in line.alternatives))
        if isinstance(line, ast.Line) and line.name in names and not line.prefix:
            test = ast.Test(_mark(line.name), at=line.at)
            return replace(line, brackets=tuple((test, *bracket) for bracket in line.brackets or [()]))
        return line

    return tuple(map(pinned, pattern))


class Judge:
    """Checks what is always checked, and the promises of the file or, if it has only one, of that rule."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        file = rules.file
        only = file.steps[0] if len(file.steps) == 1 else None
        self.promises = file.promises + (only.promises if isinstance(only, ast.Rule) else ())
        self._at = only.at if only else Position(file.name)
        self._yields = _Yields(file) if any(rule.yields for rule in file.rules) else None

    def judge(self, before: Sentence, explain: bool = True) -> Verdict:
        """Run the rules on a copy. Without `explain`, a broken `yields` comes sooner, but with no reason."""
        after, yields = before.copy(), self._yields
        try:
            if yields:
                yields.pending = None
            fired = self.rules.run(after, yields)
            if yields:
                yields.settle(after)
        except ActionError as error:
            return Verdict({}, None, Violation("action", error.at, reason_of(error), before, None))
        except _BrokenYield as broken:
            message = f"the result does not match '{broken.name}'" + (self._reason(broken) if explain else "")
            return Verdict({}, after, Violation("yields", broken.at, message, before, after))
        if not after.edits:
            return Verdict(fired, after, None)
        if problem := invariants.one_valid_tree(before, after):
            return Verdict(fired, after, Violation("valid tree", self._at, problem, before, after))
        for promise in self.promises:
            check = invariants.PROMISED.get(promise.text)
            if problem := check(before, after) if check else invariants.idempotent(self.rules, after):
                message = f"the promise '{promise.text}' is broken: {problem}"
                return Verdict(fired, after, Violation(promise.text, promise.at, message, before, after))
        return Verdict(fired, after, None)

    def _reason(self, broken: _BrokenYield) -> str:
        for miss in nearest_misses(self.rules.file, broken.pattern, [broken.pinned], 20):
            if _MARK not in str(miss):
                at = miss.obstacles[0].at
                return f": at {f'line {at.line}' if at.file == broken.at.file else at}, {miss}"
        return " with the same words under the same names"
