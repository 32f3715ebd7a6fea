"""Work that can be proved to make no difference, and the order in which tests fail soonest."""

from treerewrite.language import syntax as ast
from treerewrite.language.effects import effects_of

Need = tuple[ast.Test, ...]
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
_COMMON = 0.1
"""Nearly every sentence has a word that passes a test with this share."""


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
    found: list[Need] = []
    for line in pattern:
        if isinstance(line, ast.Either):
            found += _any_of([needs(alternative) for alternative in line.alternatives])
        elif isinstance(line, ast.Line) and not line.prefix:
            found += _any_of([_needs_of_bracket(bracket) for bracket in line.brackets])
    return sorted(dict.fromkeys(found), key=_cost_of_need)


def is_telling(need: Need) -> bool:
    """Whether enough sentences lack it for it to be worth looking for."""
    return sum(map(share, need)) < _COMMON


def _needs_of_bracket(bracket: tuple[ast.Test, ...]) -> list[Need]:
    return [(test,) for test in bracket if test.is_fixed() and not test.negated]


def _any_of(ways: list[list[Need]]) -> list[Need]:
    if len(ways) == 1:
        return ways[0]
    if not ways or not all(ways):
        return []
    return [tuple(dict.fromkeys(test for way in ways for test in min(way, key=_cost_of_need)))]


def _cost_of_need(need: Need) -> tuple[bool, bool, float]:
    return not is_telling(need), max(cost(test)[1] for test in need), sum(map(share, need))


def can_undo_its_matches(rule: ast.Rule) -> bool:
    """Whether applying one match can spoil another that was listed with it."""
    tested: set[ast.Field] = set()
    for line in ast.all_lines(rule.pattern):
        for test in line.tests():
            tested.add(test.field)
            tested.update(copy.field for copy in test.copies())
    for effects in map(effects_of, rule.actions):
        if effects.reshapes or effects.reorders or any(write.field in tested for write in effects.writes):
            return not rule.once
    return False
