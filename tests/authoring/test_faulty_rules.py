import pytest
from faulty_rules import FAULTS

import treerewrite
from treerewrite.authoring.lint import check
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.corpus.chunks import read_chunks
from treerewrite.resources import EXAMPLES


def complaints(command, text):
    """The line and message of all that a command finds."""
    try:
        rules = treerewrite.compile(text)
    except treerewrite.RuleError as error:
        return [(found.at.line, found.message) for found in error.diagnostics]
    if command != "test":
        corpus = read_chunks(EXAMPLES / "tutorial" / "sentences.conllu") if command == "corpus" else None
        return [(found.at.line, found.message) for found in check(rules, corpus)]
    results = run_suite(rules).results
    failed = [((e.cause or e.at).line, e.message) for r in results for e in r.examples if not e.passed]
    return failed + [(v.at.line, v.message) for result in results for v in result.trial.violations]


@pytest.mark.parametrize("name", FAULTS)
def test_the_mistake_is_caught_at_its_line(name):
    command, message, text = FAULTS[name]
    (line,) = [n for n, row in enumerate(text.split("\n"), 1) if row.endswith("# <--")]
    found = complaints(command, text)
    assert any(at == line and message in said for at, said in found), found


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["deletes a root with two dependents", "cycle in rare trees"])
def test_a_fault_is_found_without_data_and_shrunk(name, seed):
    _, message, text = FAULTS[name]
    (result,) = run_suite(treerewrite.compile(text), seed=seed).results
    (violation,) = [each for each in result.trial.violations if message in each.message]
    assert violation.before.size <= 5
