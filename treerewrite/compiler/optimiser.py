"""Work that can be proved to make no difference, and the order in which tests fail soonest."""

from typing import NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FEATS, effects_of
from treerewrite.matcher.word_index import A_DEPENDENT, ANY_WORD, ITSELF


class Witness(NamedTuple):
    """A test that a word of a match passes."""

    test: ast.Test
    whose: int
    """ITSELF, A_DEPENDENT or ANY_WORD: how that word stands to the head."""


Need = tuple[Witness, ...]
"""Some word of the sentence must pass one of these."""

# Roughly the share of words that have a value.
_SHARES = {
    "NOUN": 0.22, "PUNCT": 0.12, "ADP": 0.12, "VERB": 0.1, "DET": 0.08, "ADJ": 0.08, "PROPN": 0.07,
    "PRON": 0.05, "punct": 0.12, "case": 0.12, "det": 0.08, "nmod": 0.08, "nsubj": 0.07, "obl": 0.06,
    "amod": 0.06, "root": 0.05, "obj": 0.04, "advmod": 0.04, "conj": 0.03, "mark": 0.03, "cc": 0.03,
    "INTJ": 0.001,
}  # fmt: skip
_USUAL_SHARES = {"form": 0.002, "lemma": 0.002, "upos": 0.015, "xpos": 0.015, "deprel": 0.01}
_UNKNOWN_SHARE = 0.05
_FEW_VALUES = ("upos", "xpos", "deprel")
_WHOSE = {"head": ITSELF, "dep": A_DEPENDENT}
_NOT_ABOUT_WORDS = ("edep", "eparent", "token", "document")
_WORDS = 20
"""In a usual sentence. A word that could be anywhere has all of them visited."""
_LONG_VALUE = 0.2
"""What it costs to index any other column, as a share of visiting every word."""


def share(test: ast.Test) -> float:
    """A guess at the share of words that pass a test."""
    usual = _USUAL_SHARES.get(str(test.field), _UNKNOWN_SHARE)
    passing = 0.0 if test.operands else 0.5
    for operand in test.operands:
        passing += _SHARES.get(operand.text, usual) if isinstance(operand, ast.Literal) else 5 * usual
    return 1 - min(passing, 0.9) if test.negated else min(passing, 0.9)


def cost(test: ast.Test) -> tuple[bool, bool, float]:
    """Lower for a test that should run sooner: tags and relations are short, and their answers are known."""
    return not test.is_fixed(), str(test.field) not in _FEW_VALUES, share(test)


def needs(pattern: ast.Pattern) -> list[Need]:
    """What a sentence must hold for the pattern to match, the cheapest to rule out first."""
    heads = {line.name for line in ast.all_lines(pattern) if line.relation == "head"}
    return sorted(dict.fromkeys(_needs(pattern, heads | {None})), key=_cost_of_need)


def _needs(pattern: ast.Pattern, heads: set[str | None]) -> list[Need]:
    found: list[Need] = []
    for line in pattern:
        if isinstance(line, ast.Either):
            found += _any_of([_needs(alternative, heads) for alternative in line.alternatives])
        elif isinstance(line, ast.Line) and not line.prefix and line.relation not in _NOT_ABOUT_WORDS:
            whose = _WHOSE.get(line.relation, ANY_WORD) if line.of in heads else ANY_WORD
            found += _any_of([_needs_of_bracket(bracket, whose) for bracket in line.brackets])
    return found


def _needs_of_bracket(bracket: tuple[ast.Test, ...], whose: int) -> list[Need]:
    tests = (test for test in bracket if test.field.is_in_cell or test.field.kind == "comment")
    return [(Witness(test, whose),) for test in tests if test.is_fixed() and not test.negated]


def _any_of(ways: list[list[Need]]) -> list[Need]:
    if len(ways) == 1:
        return ways[0]
    if not ways or not all(ways):
        return []
    return [tuple(dict.fromkeys(witness for way in ways for witness in min(way, key=_cost_of_need)))]


def _cost_of_need(need: Need) -> float:
    """About what a rule costs for each word, if it starts from the words that meet this need."""
    indexing = sum(_LONG_VALUE for test, _ in need if str(test.field) not in _FEW_VALUES)
    return indexing + sum(share(test) * (_WORDS if whose == ANY_WORD else 1) for test, whose in need)


def can_undo_its_matches(rule: ast.Rule) -> bool:
    """Whether applying one match can spoil another that was listed with it."""
    if rule.once or not rule.actions:
        return False
    lines = list(ast.all_lines(rule.pattern))
    if any(line.relation in _NOT_ABOUT_WORDS for line in lines):
        return True
    tested = {field for line in lines for test in line.tests() for field in _fields_read(test)}
    for effects in map(effects_of, rule.actions):
        if effects.reshapes or effects.reorders or effects.beyond_the_tree:
            return True
        if any(_overlap(write.field, field) for write in effects.writes for field in tested):
            return True
    return False


def _fields_read(test: ast.Test) -> list[ast.Field]:
    return [test.field, *(copy.field for copy in test.copies())]


def _overlap(one: ast.Field, other: ast.Field) -> bool:
    """Whether setting one field can alter another."""
    pair = {one, other}
    has_feature = FEATS in pair and "feature" in (one.kind, other.kind)
    return one == other or has_feature or pair == {DEPREL, ast.UDEPREL}
