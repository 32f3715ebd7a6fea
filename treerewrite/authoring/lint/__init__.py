"""`treerewrite check`: rules that compile, but cannot be what their author meant."""

from collections.abc import Iterable

from treerewrite.authoring.lint.coverage import check_coverage, check_reach
from treerewrite.authoring.lint.graphs import check_graph_is_there
from treerewrite.authoring.lint.labels import check_labels
from treerewrite.authoring.lint.logic import check_logic
from treerewrite.authoring.lint.survey import Survey, survey
from treerewrite.authoring.lint.usage import check_usage
from treerewrite.corpus.chunks import Chunk
from treerewrite.errors import Diagnostic, RuleError
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.syntax import EDGE
from treerewrite.ruleset import RuleSet

__all__ = ["Survey", "check", "lint", "survey"]


def lint(rules: RuleSet) -> list[Diagnostic]:
    """What can be seen without running a rule, with the compiler's warnings. It takes milliseconds."""
    return _finish(_static(rules, None)[0])


def check(rules: RuleSet, corpus: Iterable[Chunk] | Survey | None = None) -> list[Diagnostic]:
    """`lint`, and the rules that never fire: on the corpus or, without one, on trees made for them."""
    seen = corpus if corpus is None or isinstance(corpus, Survey) else survey(rules, corpus)
    remarks, hopeless = _static(rules, seen)
    if seen:
        check_coverage(rules, seen, hopeless, remarks)
    else:
        check_reach(rules, hopeless, remarks)
    return _finish(remarks)


def _static(rules: RuleSet, seen: Survey | None) -> tuple[Remarks, set[str]]:
    """The remarks, and the names of the rules that are already known never to match."""
    file = rules.file
    remarks = Remarks(file.texts)
    check_labels(file, seen.values if seen else None, remarks)
    judged = {found.at for found in _finish(remarks)}
    for warning in rules.warnings:
        if warning.at not in judged:
            remarks.warning(warning.at, warning.message)
    check_usage(file, remarks)
    hopeless = check_logic(file, remarks)
    if seen and not seen.values.get(EDGE):
        hopeless |= check_graph_is_there(file, remarks)
    return remarks, hopeless


def _finish(remarks: Remarks) -> list[Diagnostic]:
    try:
        return remarks.finish()
    except RuleError as error:
        return error.diagnostics
