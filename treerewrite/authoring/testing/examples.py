"""Running the examples and counterexamples of a rule file. This needs no Hypothesis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from treerewrite.authoring.explaining.near_misses import Miss, nearest_misses
from treerewrite.authoring.probes import alone, matches, queries, read
from treerewrite.authoring.testing.violations import Judge
from treerewrite.errors import Position, RuleError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.checker import check_rule
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.examples import from_sentence, to_sentence
from treerewrite.language.spelling import Spelling
from treerewrite.ruleset import RuleSet
from treerewrite.trees import fields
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
    columns = [ast.Field("column", "lemma"), ast.Field("column", "xpos")]
    return printing.example(ast.Example(from_sentence(sentence, keys + columns)))


def _run(example: ast.Example, judge: Judge, rule: ast.Rule | None) -> ExampleResult:
    file, before = judge.rules.file, to_sentence(example.words)
    fired, after, violation = judge.judge(before)
    result = partial(ExampleResult, str(rule.name) if rule else None, example, before=before, after=after)
    if example.counter:
        if not fired and not violation:
            return result("passed", "")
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
    difference = _difference(example, after, file)
    if not fired and rule:
        miss = next(iter(nearest_misses(file, rule.pattern, [before], 1)), None)
        message = "the example does not match" + (f": {miss}" if miss else "")
        return result("missed", message, cause=miss.obstacles[0].at if miss else None, miss=miss)
    if not fired and (difference or example.becomes is None):
        return result("missed", "no rule matches the example")
    return result("wrong output", difference) if difference else result("passed", "")


def _difference(example: ast.Example, after: Sentence, file: ast.RuleFile) -> str | None:
    """The first way in which the result is not what `becomes` says."""
    wanted, words = example.becomes, after.words()
    if wanted is None:
        return None
    forms = [fields.nfc(word.form) for word in words]
    expected = wanted.split() if isinstance(wanted, str) else [word.form for word in wanted]
    if (" ".join(forms).split() if isinstance(wanted, str) else forms) != expected:
        return f'the result is "{" ".join(forms)}", not "{" ".join(expected)}"'
    if isinstance(wanted, str):
        return None
    model = to_sentence(wanted)
    for nth, (want, word) in enumerate(zip(wanted, words, strict=True), 1):
        place = f"'{word.form}' (word {nth} of the result)"
        if word.head != want.head:
            has, other = ("_" if head is None else str(head) for head in (word.head, want.head))
            return f"{place} has the head {has}, not {other}"
        compared = [ast.Field("column", "deprel"), ast.Field("column", "upos")]
        for field in compared + [setting.field for setting in want.settings]:
            got, due = read(after, after.order[nth - 1], field), read(model, nth, field)
            if got != due:
                has = f"{field}={printing.word(got)}" if got else f"no {field}"
                return f"{place} has {has}, " + (
                    f"not {printing.word(due)}" if due else "but should have none"
                )
    return None
