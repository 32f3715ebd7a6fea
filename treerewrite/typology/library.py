"""What the bundled rule files say of themselves: the features, the word lists and the constructions."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cache
from itertools import product, takewhile
from pathlib import Path
from typing import NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.resources import RULES
from treerewrite.ruleset import load

ANY = "Any"
LANGUAGE = "language"
"""The feature whose value is a language's WALS code."""


def read(name: str) -> ast.RuleFile:
    """A rule file, by its path or its bundled name."""
    return load(name).file


@cache
def bundled(name: str) -> ast.RuleFile:
    """A bundled file, whatever the current folder holds."""
    return read(str(RULES / name))


def bundled_name(path: str) -> str:
    """A bundled file's name. Any other file keeps its path."""
    full = Path(os.path.normpath(path))
    return (full.relative_to(RULES) if full.is_relative_to(RULES) else full).as_posix()


def is_profile(file: ast.RuleFile) -> bool:
    """Whether the file says which language it is of. A construction's line has a side before the code."""
    own = (line for line in file.wals if line.at.file == file.name)
    return any(line.feature == LANGUAGE and " " not in line.strategy for line in own)


def summary(text: str) -> str:
    """The first sentence of the comment that opens a file."""
    lines = takewhile(lambda line: line.startswith("# "), text.split("\n"))
    return re.split(r"(?<=[^A-Z]\.) (?=[A-Z])", " ".join(line[2:] for line in lines), maxsplit=1)[0]


class Feature(NamedTuple):
    name: str
    title: str
    strategies: dict[str, str]
    """The library's name for each value, by its number."""
    in_paper: bool

    @property
    def in_wals(self) -> bool:
        return self.name[0].isdigit()

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys(self.strategies.values()))


@cache
def features() -> dict[str, Feature]:
    file = bundled("constructions/features.rules")
    codes = [(*code.rsplit("-", 1), strategy) for code, strategy in file.tables["STRATEGIES"].items()]
    return {
        name: Feature(
            name,
            title,
            {n: strategy for of, n, strategy in codes if of == name},
            name in file.lists["PAPER_FEATURES"],
        )
        for name, title in file.tables["FEATURES"].items()
    }


@cache
def word_lists() -> dict[str, str]:
    """The lists that a profile may supply, each with the comment that explains it."""
    file = bundled("constructions/words.rules")
    return {name: about for about, name in re.findall(r"# (.*)\nwords (\w+)", file.texts[file.name])}


class Condition(NamedTuple):
    """One `wals` line at the top of a construction file. A side that it does not name is None."""

    feature: str
    source: frozenset[str] | None
    target: frozenset[str] | None

    @classmethod
    def of(cls, line: ast.Wals) -> Condition:
        if line.target:
            return cls(line.feature, frozenset(line.strategy.split("|")), frozenset(line.target.split("|")))
        side, strategies = line.strategy.split()
        wanted = frozenset(strategies.split("|"))
        return cls(line.feature, *((wanted, None) if side == "source" else (None, wanted)))

    @property
    def is_change(self) -> bool:
        return bool(self.source and self.target)

    def holds(self, source: Mapping[str, str], target: Mapping[str, str]) -> bool:
        """Nothing holds of a strategy that is not known, and no change holds between equal ones."""
        old, new = source.get(self.feature), target.get(self.feature)
        return not (self.is_change and old == new) and all(
            wanted is None or (found is not None and (ANY in wanted or found in wanted))
            for wanted, found in ((self.source, old), (self.target, new))
        )


@dataclass(frozen=True)
class Construction:
    """A file of rules from one strategy to another."""

    path: str
    """Its name among the bundled files."""
    conditions: tuple[Condition, ...]
    rules: dict[str, list[frozenset[str]]]
    """For each rule, groups of word lists. It cannot match without one list from each group."""
    reads: frozenset[str]
    """All the word lists that its rules test, for or against a match."""

    @property
    def in_paper(self) -> bool:
        return any(c.feature != LANGUAGE and features()[c.feature].in_paper for c in self.conditions)

    def fits(self, source: Mapping[str, str], target: Mapping[str, str]) -> bool:
        changes = [c.holds(source, target) for c in self.conditions if c.is_change]
        others = [c.holds(source, target) for c in self.conditions if not c.is_change]
        return all(others) and (any(changes) or not changes)

    def could_fit(self, source: Mapping[str, str], target: Mapping[str, str]) -> bool:
        """Whether it fits for some values of the strategies that are not known."""

        def guesses(known: Mapping[str, str]) -> list[dict[str, str]]:
            gaps = sorted({c.feature for c in self.conditions} - known.keys())
            choices = product(*(features()[name].choices for name in gaps))
            return [{**known, **dict(zip(gaps, each, strict=True))} for each in choices]

        return any(self.fits(*pair) for pair in product(guesses(source), guesses(target)))

    def usable(self, lists: Set[str]) -> list[str]:
        """The rules that can match, with these word lists."""
        return [name for name, groups in self.rules.items() if all(group & lists for group in groups)]

    def lacks(self, lists: Set[str]) -> list[str]:
        """The word lists that its other rules wait for."""
        return sorted({name for groups in self.rules.values() for g in groups if not g & lists for name in g})


@cache
def constructions() -> list[Construction]:
    """All of them, in the order in which they must run."""
    index = bundled("constructions/index.rules")
    empty = {name for name, words in index.lists.items() if not words}
    return [
        Construction(
            bundled_name(file),
            tuple(Condition.of(line) for line in index.wals if line.at.file == file),
            {str(rule.name): _needs(rule, empty) for rule in index.rules if rule.at.file == file},
            frozenset(_tested(rule for rule in index.rules if rule.at.file == file) & empty),
        )
        for file in dict.fromkeys(rule.at.file for rule in index.rules)
    ]


def _tested(rules: Iterable[ast.Rule]) -> set[str]:
    tests = (test for rule in rules for line in ast.all_lines(rule.pattern) for test in line.tests())
    return {operand.name for test in tests for operand in test.operands if isinstance(operand, ast.ListName)}


def _needs(rule: ast.Rule, slots: Set[str]) -> list[frozenset[str]]:
    """For each required line that tests a word list in every one of its brackets, those lists."""
    groups = []
    for line in rule.pattern:
        if isinstance(line, ast.Line) and not line.prefix and line.brackets:
            each = [
                {o.name for t in bracket if not t.negated for o in t.operands if isinstance(o, ast.ListName)}
                & slots
                for bracket in line.brackets
            ]
            if all(each):
                groups.append(frozenset().union(*each))
    return groups
