"""Hypothesis strategies and invariants, for testing rules, or any code on trees, from Python.

>>> import treerewrite
>>> from hypothesis import given
>>> from treerewrite import testing
>>> rules = treerewrite.compile("rule drop { head n; dep d [upos=DET]; DELETE d }")
>>> @given(testing.trees_matching(rules, "drop"))
... def test_drop(tree):
...     assert testing.keeps_content_words(tree, testing.rewritten(rules, tree)) is None
>>> test_drop()
"""

from hypothesis import strategies

from treerewrite.authoring.probes import without_chance
from treerewrite.authoring.testing import invariants
from treerewrite.authoring.testing.examples import as_example, run_examples
from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.invariants import (
    at_most_one_object,
    at_most_one_subject,
    keeps_content_words,
    keeps_order,
    keeps_projectivity,
    one_valid_tree,
)
from treerewrite.authoring.testing.shrinker import shrink, smallest
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.authoring.testing.violations import Judge
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.language.syntax import RuleFile
from treerewrite.ruleset import RuleSet
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

__all__ = [
    "as_conllu",
    "as_example",
    "assert_invariants",
    "at_most_one_object",
    "at_most_one_subject",
    "idempotent",
    "keeps_content_words",
    "keeps_order",
    "keeps_projectivity",
    "one_valid_tree",
    "rewritten",
    "run_examples",
    "run_suite",
    "shrink",
    "trees",
    "trees_matching",
]


def trees(*, context: int = 8, projective: bool = False) -> strategies.SearchStrategy[Sentence]:
    """Any trees with UD tags and relations. `context` is about the most words that one has."""
    return _strategy(Grower(RuleFile("<trees>"), []), context, projective)


def trees_matching(
    rules: RuleSet, name: str | None = None, *, context: int = 8, projective: bool = False
) -> strategies.SearchStrategy[Sentence]:
    """Trees that the rule or template of this name matches or, with no name, that some rule does.

    They have the pattern's words and about `context` others at most. With `projective`, no arcs cross.
    """
    file = rules.file
    known = file.templates | {str(rule.name): rule for rule in file.rules}
    if name is not None and name not in known:
        raise TreerewriteError(f"{file.name} has no rule or template '{name}'.{did_you_mean(name, known)}")
    return _strategy(Grower(file, file.rules if name is None else [known[name]]), context, projective)


def _strategy(grower: Grower, context: int, projective: bool) -> strategies.SearchStrategy[Sentence]:
    if context < 0:
        raise TreerewriteError(f"context is a number of words, so it cannot be {context}")

    @strategies.composite
    def tree(draw: strategies.DrawFn) -> Sentence:
        return grower.tree(draw(strategies.randoms()), context, projective)

    return tree().filter(grower.fits)


def rewritten(rules: RuleSet, tree: Sentence) -> Sentence:
    """A copy of the tree after the rules, as the invariants take it. `chance` always holds."""
    after = tree.copy()
    without_chance(rules).run(after)
    return after


def idempotent(rules: RuleSet, after: Sentence) -> str | None:
    """What is wrong, if running the rules on their own result changes it."""
    return invariants.idempotent(without_chance(rules), after)


def as_conllu(tree: Sentence) -> str:
    """The tree as CoNLL-U, with the blank line after it. Rules may have split or deleted it."""
    is_declared = tree.layout.plain or tree.comment("global.columns")
    columns = "" if is_declared else f"# global.columns = {' '.join(tree.layout.names)}\n"
    text = "".join(write_sentence(part).decode() + "\n\n" for part in results(tree))
    return text and columns + text


def assert_invariants(rules: RuleSet, tree: Sentence) -> None:
    """Check one tree as `treerewrite test` does. The AssertionError has the tree, shrunk, as an example."""
    judge = Judge(without_chance(rules))
    if violation := judge.judge(tree, explain=False).violation:
        violation = smallest(judge, violation)
        raise AssertionError(f"{violation.at}: {violation.message}\n{as_example(violation.before)}")
