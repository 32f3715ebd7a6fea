"""Running the examples and counterexamples of a rule file. This needs no Hypothesis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from treerewrite.authoring.explaining.near_misses import Miss, nearest_misses
from treerewrite.authoring.probes import alone, matches, queries, without_chance
from treerewrite.authoring.testing.expectations import difference_from
from treerewrite.authoring.testing.violations import Judge
from treerewrite.errors import Position, RuleError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.checker import check_rule
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import LEMMA, XPOS
from treerewrite.language.examples import DEPS, TOKEN, extra_columns, from_sentence, needs_graph, to_sentence
from treerewrite.language.spelling import Spelling
from treerewrite.language.subjects import is_about_sentence
from treerewrite.ruleset import RuleSet
from treerewrite.trees import fields
from treerewrite.trees.comments import comment_keys
from treerewrite.trees.sentence import Sentence

Outcome = Literal["passed", "missed", "fired wrongly", "wrong output", "action failed", "broken promise"]


@dataclass(frozen=True)
class ExampleResult:
    """`rule` is None for an example of the whole file. `cause` is the line to blame, if one is."""

    rule: str | None
    example: ast.Example
    outcome: Outcome
    message: str
    before: Sentence
    after: Sentence | None
    cause: Position | None = None
    miss: Miss | None = None

    @property
    def at(self) -> Position:
        return self.example.at

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def expected(self) -> Sentence | None:
        becomes = self.example.becomes
        return to_sentence(becomes) if isinstance(becomes, tuple) else None


def run_examples(rules: RuleSet) -> list[ExampleResult]:
    """Those of each rule, then of the templates, then of the whole file."""
    rules = without_chance(rules)
    file = rules.file
    owners = [rule for rule in [*file.rules, *templates_with_examples(file)] if rule.examples]
    found = [result for rule in owners for result in examples_of(Judge(alone(file, rule)), rule)]
    return found + (examples_of(Judge(rules), None) if file.examples else [])


def templates_with_examples(file: ast.RuleFile) -> Iterator[ast.Rule]:
    """Leaves out an imported template that needs word lists which this file does not supply."""
    spelling = Spelling(file)
    for template in file.templates.values():
        if template.examples:
            remarks = Remarks()
            check_rule(template, file, spelling, remarks)
            try:
                remarks.finish()
            except RuleError:
                continue
            yield template


def examples_of(judge: Judge, rule: ast.Rule | None) -> list[ExampleResult]:
    """Run a rule's examples, or the file's, with a judge for just that."""
    return [_run(example, judge, rule) for example in (rule or judge.rules.file).examples]


def as_example(sentence: Sentence) -> str:
    """The sentence as an example to paste into a rule, with every field spelt out."""
    keys = [
        ast.Field(kind, item.partition("=")[0])  # type: ignore[arg-type]
        for word in sentence.words()
        for kind, cell in (("feature", word.feats), ("misc", word.misc))
        for item in fields.items(cell)
    ]
    keys += [ast.Field("extra", name) for name in sentence.layout.extras]
    keys += [ast.Field("comment", key) for key in comment_keys(sentence.comments)]
    keys += [ast.Field("document", key) for key in comment_keys(sentence.document.decode())]
    nodes = from_sentence(sentence, [*keys, LEMMA, XPOS, DEPS, TOKEN])
    return printing.example(ast.Example(tuple(map(_without_blank_columns, nodes))))


def _without_blank_columns(node: ast.ExampleWord) -> ast.ExampleWord:
    kept = (s for s in node.settings if s.field.kind != "extra" or s.value != ast.Literal("_"))
    return replace(node, settings=tuple(kept))


def _run(example: ast.Example, judge: Judge, rule: ast.Rule | None) -> ExampleResult:
    file, before = (
        judge.rules.file,
        to_sentence(
            example.words, extra_columns(judge.rules.file.rules), needs_graph(judge.rules.file.rules)
        ),
    )
    fired, after, violation = judge.judge(before)
    result = partial(ExampleResult, str(rule.name) if rule else None, example, before=before, after=after)
    if example.counter:
        if not fired and not violation:
            return result("passed", "")
        if rule and is_about_sentence(rule):
            return result("fired wrongly", "the counterexample matches")
        if rule:
            names = next(iter(matches(queries(file, [rule.pattern]), before, 1)), {})
            words = [f"{n} = {before.quote(w)}" for n, w in names.items() if w and isinstance(w, int)]
            return result("fired wrongly", f"the counterexample matches, with {', '.join(words)}")
        culprits = ", ".join(judge.rules.names[index] for index in fired) or "a rule"
        return result("fired wrongly", f"the counterexample is matched by {culprits}")
    if violation:
        outcome: Outcome = "action failed" if violation.invariant == "action" else "broken promise"
        return result(outcome, violation.message, cause=violation.at)
    assert after
    difference = difference_from(example, after)
    if not fired and rule:
        miss = next(iter(nearest_misses(file, rule.pattern, [before], 1)), None)
        message = "the example does not match" + (f": {miss}" if miss else "")
        return result("missed", message, cause=miss.obstacles[0].at if miss else None, miss=miss)
    if not fired and (difference or example.becomes is None):
        return result("missed", "no rule matches the example")
    return result("wrong output", difference) if difference else result("passed", "")
