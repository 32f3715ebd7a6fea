"""The results of `treerewrite test`, for a terminal and as JSON."""

from collections.abc import Iterator

from rich.text import Text

from treerewrite.authoring.testing.examples import ExampleResult, as_example
from treerewrite.authoring.testing.suite import RuleResult, SuiteResult
from treerewrite.authoring.testing.violations import Violation
from treerewrite.errors import Position
from treerewrite.language.syntax import RuleFile
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.views import terminal
from treerewrite.views.diagnostics import counted, indented, place_json, remark
from treerewrite.views.marks import visible
from treerewrite.views.tables import aligned

_WHOLE = "(whole file)"


def suite_text(suite: SuiteResult, file: RuleFile) -> Text:
    """A line for each rule, then each failure in full, then the totals."""
    shown: set[object] = set()
    failures = [text for result in suite.results for text in _failures(result, file, shown)]
    for failure in suite.corpus.failures if suite.corpus else ():
        first = f"sentence {failure.sent_id} of " * bool(failure.sent_id) + failure.file
        title = f"in {counted(failure.sentences, 'sentence')} of the corpus, first in {first}"
        failures.append(_violation(failure.violation, title, file))
    examples = [example for result in suite.results for example in result.examples]
    done = [counted(len(examples), "example")]
    if trees := sum(result.trial.trees for result in suite.results):
        done.append(f"{counted(trees, 'generated tree')} (seed {suite.seed})")
    if suite.corpus:
        done.append(counted(suite.corpus.sentences, "corpus sentence"))
    verdict = (counted(len(failures), "failure"), "bold red") if failures else ("All passed", "bold green")
    table = [_table(suite)] if suite.results else []
    return Text("\n\n").join([*table, *failures, Text.assemble(verdict, f": {', '.join(done)}.")])


def _table(suite: SuiteResult) -> Text:
    rows = [["", "rule", "examples", "fired in", "corpus" * bool(suite.corpus)]]
    for result in suite.results:
        passed, trial = sum(example.passed for example in result.examples), result.trial
        sentences = suite.corpus.fired.get(result.name or "") if suite.corpus else None
        rows.append(
            [
                "ok" if result.passed else "FAIL",
                visible(result.name or _WHOLE),
                f"{passed} of {len(result.examples)}" if result.examples else "none",
                f"{trial.fired:,} of {counted(trial.trees, 'tree')}" if trial.trees else "",
                "" if sentences is None else counted(sentences, "sentence"),
            ]
        )
    if not any(row[3] for row in rows[1:]):
        rows[0][3] = ""
    lines = []
    for row, line in zip(rows, aligned(rows, left=range(len(rows[0]))).split("\n"), strict=True):
        lines.append(Text(line, "" if row[0] else "dim"))
        lines[-1].stylize("green" if row[0] == "ok" else "bold red", 0, len(row[0]))
    return Text("\n").join(lines)


def _failures(result: RuleResult, file: RuleFile, shown: set[object]) -> Iterator[Text]:
    """Leaves out the kinds of violation in `shown`: the whole file has those of its rules again."""
    owner = f"rule '{result.name}'" if result.name else "the whole file"
    for example in result.examples:
        if not example.passed:
            yield _example(example, owner, file)
    for violation in result.trial.violations:
        if result.name or violation.kind not in shown:
            shown.add(violation.kind)
            yield _violation(violation, owner, file)
    if result.silent:
        at, message = _silence(result)
        yield remark(file, at, "never fired", f"{owner}: {message}")


def _silence(result: RuleResult) -> tuple[Position, str]:
    message = (
        "no tree could be made that it matches, so it was not tested. If one exists, add it as an example"
    )
    if result.miss:
        return result.miss.obstacles[0].at, f"{message}. In the nearest tree, {result.miss}"
    return result.at, message


def _example(result: ExampleResult, owner: str, file: RuleFile) -> Text:
    parts = [remark(file, result.at, result.outcome, f"{owner}: {result.message}", quote=False)]
    if result.cause:
        parts.append(remark(file, result.cause, "here", ""))
    expected, after = result.expected, result.after
    if result.outcome == "wrong output" and expected and after:
        spelt = any(getattr(word, "settings", ()) for word in result.example.becomes or ())
        both = terminal.tree(expected, features=spelt), terminal.tree(after, features=spelt)
        trees = terminal.side_by_side(*both, ("expected", "got"))
    elif result.miss:
        trees = terminal.tree(result.before, result.miss.names)
    else:
        trees = _trees(result.before, after)
    return Text("\n").join([*parts, indented(trees)])


def _trees(before: Sentence, after: Sentence | None) -> Text:
    if after and (sentences := results(after)) != [after]:
        parts = Text("\n\n").join(map(terminal.tree, sentences)) or Text("no sentence")
        return terminal.side_by_side(terminal.tree(before), parts)
    return terminal.before_and_after(before, after) if after and after.edits else terminal.tree(before)


def _violation(violation: Violation, owner: str, file: RuleFile) -> Text:
    label = "action failed" if violation.invariant == "action" else "broken promise"
    pasted = as_example(violation.before)
    return Text("\n").join(
        [
            remark(file, violation.at, label, f"{owner}: {violation.message}"),
            indented(_trees(violation.before, violation.after)),
            Text("  The smallest tree found, ready to paste:", "dim"),
            indented(Text("\n".join(map(visible, pasted.split("\n"))))),
        ]
    )


def suite_json(suite: SuiteResult) -> dict[str, object]:
    corpus = suite.corpus
    return {
        "passed": suite.passed,
        "seed": suite.seed,
        "rules": [_result_json(result) for result in suite.results],
        "corpus": corpus
        and {
            "sentences": corpus.sentences,
            "fired": corpus.fired,
            "failures": [
                {"input": f.file, "sent_id": f.sent_id, "sentences": f.sentences}
                | _violation_json(f.violation)
                for f in corpus.failures
            ],
        },
    }


def _result_json(result: RuleResult) -> dict[str, object]:
    at, why = _silence(result)
    return {
        "name": result.name,
        "passed": result.passed,
        "examples": [
            place_json(e.at)
            | {"outcome": e.outcome, "message": e.message, "cause": e.cause and place_json(e.cause)}
            for e in result.examples
        ],
        "trees": result.trial.trees,
        "fired": result.trial.fired,
        "never_fired": place_json(at) | {"message": why} if result.silent else None,
        "failures": list(map(_violation_json, result.trial.violations)),
    }


def _violation_json(violation: Violation) -> dict[str, object]:
    return place_json(violation.at) | {
        "invariant": violation.invariant,
        "message": violation.message,
        "example": as_example(violation.before),
    }
