"""A language's strategies and word lists: bundled, in a user's file, or from WALS alone."""

import os
from dataclasses import dataclass
from functools import cache

from treerewrite.corpus.sources import PathLike
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.resources import RULES
from treerewrite.typology import atlas, library
from treerewrite.typology.library import LANGUAGE

CREDIT = "World Atlas of Language Structures (Dryer and Haspelmath 2013, CC BY 4.0)"


@dataclass(frozen=True)
class Profile:
    name: str
    strategies: dict[str, str]
    """By feature. Under "language" is the WALS code."""
    notes: dict[str, str]
    """Where each strategy is known from."""
    lists: frozenset[str] = frozenset()
    """The word lists that have words."""
    path: str | None = None
    """None if it was read from WALS."""

    @property
    def code(self) -> str:
        return self.strategies[LANGUAGE]


def profile(language: str, wals: PathLike | None = None) -> Profile:
    """The profile in a `.rules` file, or the bundled one, or else what the WALS folder has."""
    if language.lower().endswith(".rules"):
        return read_profile(library.read(language))
    for stem, known in bundled_profiles().items():
        if language.casefold() in (stem, known.name.casefold(), atlas.EXACT + known.code):
            return known
    if wals is None:
        raise TreerewriteError(
            f"there is no profile for '{language}'. The bundled ones are {', '.join(bundled_profiles())}. "
            "For another language, give --wals the folder that `treerewrite fetch wals` prints"
        )
    found = atlas.find_language(wals, language)
    for known in bundled_profiles().values():
        if known.code == found.code:
            return known
    strategies = atlas.strategies(wals, found)
    return Profile(found.name, {LANGUAGE: found.code, **strategies}, dict.fromkeys(strategies, "WALS"))


@cache
def bundled_profiles() -> dict[str, Profile]:
    files = {
        path.stem: library.bundled(f"languages/{path.name}")
        for path in sorted(RULES.glob("languages/*.rules"))
    }
    return {stem: read_profile(file) for stem, file in files.items() if file.wals}


def read_profile(file: ast.RuleFile) -> Profile:
    remarks = Remarks(file.texts)
    features = library.features()
    lines: dict[str, ast.Wals] = {}
    for line in (line for line in file.wals if line.at.file == file.name):
        feature = features.get(line.feature)
        if lines.setdefault(line.feature, line) is not line:
            remarks.error(line.at, f"{line.feature} is already given on line {lines[line.feature].at.line}")
        elif not feature and line.feature != LANGUAGE:
            remarks.error(
                line.at, f"the library has no feature {line.feature}.{did_you_mean(line.feature, features)}"
            )
        elif feature and (line.target or line.strategy not in feature.choices):
            remarks.error(line.at, f"the strategy for {line.feature} is one of: {', '.join(feature.choices)}")
    remarks.finish()
    for name in sorted(file.lists.keys() - library.word_lists().keys()):
        # A profile may have lists of its own. One that is nearly a known name is a slip.
        if hint := did_you_mean(name, library.word_lists(), 0.9):
            raise TreerewriteError(f"{file.name}: no construction asks for a word list {name}.{hint}")
    if LANGUAGE not in lines:
        raise TreerewriteError(
            f'{file.name} is not a profile: it has no line such as: wals language tur "Turkish"'
        )
    return Profile(
        lines[LANGUAGE].note or lines[LANGUAGE].strategy,
        {feature: line.strategy for feature, line in lines.items()},
        {feature: line.note or "" for feature, line in lines.items()},
        frozenset(name for name, words in file.lists.items() if words),
        os.path.abspath(file.name),
    )


def one_line(text: str) -> str:
    """Text from a file, made fit for a comment."""
    return " ".join(text.split())
