"""Rules that never fire, and what stops them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from random import Random

from treerewrite.authoring.explaining.near_misses import Miss, nearest_misses
from treerewrite.authoring.explaining.traces import WhyNot, why_not
from treerewrite.authoring.lint.survey import Survey
from treerewrite.authoring.probes import without_chance
from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.generator.domains import Domains
from treerewrite.authoring.testing.violations import reason_of
from treerewrite.errors import ActionError, did_you_mean
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import written_by
from treerewrite.language.examples import to_sentence
from treerewrite.ruleset import RuleSet
from treerewrite.trees.fields import address
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence

_TREES = 60
_BARE = 12
"""The first trees have no context. If a rule fires on one of them, or on an example, it is not starved."""
_FEW = 12
"""A rule that fires on fewer of its trees does so by some accident of their context."""
_OF_WORDS = ("head", "dep", "parent", "descendant", "ancestor", "word")
"""The survey has the values of words, but not of the empty nodes and tokens that other lines find."""


def check_reach(rules: RuleSet, hopeless: set[str], remarks: Remarks) -> None:
    """Without a corpus: run the whole file on trees that are made for each rule, until it fires."""
    rules = without_chance(rules)
    file = rules.file
    domains = Domains(file)
    for index, rule in enumerate(file.rules):
        if rule.name not in hopeless:
            _reach(rules, index, Grower(file, [rule], domains), remarks)


def _reach(rules: RuleSet, index: int, grower: Grower, remarks: Remarks) -> None:
    rule, random = rules.file.rules[index], Random(0)
    examples = (example for example in rule.examples if not example.counter)
    given = [to_sentence(example.words, grower.layout.extras, grower.needs_graph) for example in examples]
    made = (grower.tree(random, context=0 if nth < _BARE else 4) for nth in range(_TREES))
    lost, fired = [], 0
    for nth, tree in enumerate(chain(given, made)):
        if not grower.fits(tree):
            continue
        if not _fires(rules, index, tree):
            lost.append(tree)
        elif (fired := fired + 1) == _FEW or nth < len(given) + _BARE:
            return
    if lost:
        why = why_not(rules, rule.name, min(lost, key=lambda tree: tree.size))
        # The earlier rule's own exceptions may be just what this rule is there for.
        if why.culprit and _exceptions(why.culprit.rule) <= _exceptions(rule):
            what = f"fires on only {fired} of {fired + len(lost)} trees made for it"
            _starved(why, what if fired else "never fires", remarks)
    elif not fired:
        tried = [grower.tree(random, context=0) for _ in range(5)]
        misses = nearest_misses(rules.file, rule.pattern, tried, 1)
        _missed(rule, "matches no tree that could be made for it", misses, remarks)


def _exceptions(rule: ast.Rule) -> set[ast.Test]:
    """The tests by which a pattern rules things out."""
    blocks = [line for line in rule.pattern if isinstance(line, ast.No)]
    forbidden = ast.all_lines(tuple(no for no in blocks if not isinstance(no, ast.Count) or no.allows(0)))
    negated = {test for line in ast.all_lines(rule.pattern) for test in line.tests() if test.negated}
    return negated | {test for line in forbidden for test in line.tests()}


def _fires(rules: RuleSet, index: int, tree: Sentence) -> bool:
    try:
        return index in rules.run(tree.copy())
    except ActionError:
        return True  # That is for `test` to report.


def check_coverage(rules: RuleSet, seen: Survey, hopeless: set[str], remarks: Remarks) -> None:
    file = rules.file
    for at, (error, count) in seen.failures.items():
        first = f", first in {error.sent_id}" * bool(error.sent_id)
        remarks.error(at, f"this fails in {_sentences(count)}{first}: {reason_of(error)}")
    failing = {error.rule for error, _ in seen.failures.values()}
    silent = {
        index: rule
        for index, rule in enumerate(file.rules)
        if not seen.fired[index] and rule.name not in hopeless | failing
    }
    domains = Domains(file)
    never = f"never fires in {_sentences(seen.sentences)}"
    for index, sample in _at_their_turns(rules, sorted(silent), seen.sample):
        rule = silent[index]
        if witness := seen.matched.get(index):
            _starved(
                why_not(rules, rule.name, witness.first),
                f"matches {_sentences(witness.sentences)}, but never fires",
                remarks,
            )
        elif witness := seen.widened.get(index):
            misses = nearest_misses(file, rule.pattern, [witness.first], 1)
            _missed(
                rule, f"{never}, but with ':*' and '~' it would match {witness.sentences:,}", misses, remarks
            )
        else:
            misses = nearest_misses(file, rule.pattern, sample, 1)
            fixable = misses and misses[0].obstacles[0].fix
            if fixable or not _unattested(rule, file.rules[:index], seen, domains, never, remarks):
                _missed(rule, never, misses, remarks)


def _at_their_turns(
    rules: RuleSet, indexes: list[int], sample: list[Sentence]
) -> Iterator[tuple[int, list[Sentence]]]:
    """Each of these rules, with the sample as the rules before it leave it."""
    file, done = rules.file, 0
    step_of = [nth for nth, step in enumerate(file.steps) for _ in ast.rules_of([step])]
    sample = [sentence.copy() for sentence in sample] if indexes else []
    for index in indexes:
        earlier = RuleSet(replace(file, steps=file.steps[done : step_of[index]]))
        done = step_of[index]
        for sentence in sample:
            with suppress(ActionError):
                earlier.run(sentence)
        if earlier.program.regroups:
            sample = [part for sentence in sample for part in results(sentence)]
            for part in sample:
                part.regrouping = None
        yield index, sample


def _unattested(
    rule: ast.Rule, earlier: list[ast.Rule], seen: Survey, domains: Domains, never: str, remarks: Remarks
) -> bool:
    """Report a test that the rule needs and that no word of the corpus passes, if there is one."""
    written = written_by(action for each in earlier for action in each.actions)
    for line in rule.pattern:
        if (
            not isinstance(line, ast.Line)
            or line.prefix
            or line.relation not in _OF_WORDS
            or len(line.brackets) != 1
        ):
            continue
        for test in (test for test in line.brackets[0] if not test.negated and test.is_local()):
            values = [s.value for s in written if s.field == test.field and s.value]
            if any(_overlaps(setting, test.field) for setting in written):
                continue
            known = seen.values.get(test.field, set())
            made = [value.text for value in values if isinstance(value, ast.Literal)]
            if any(domains.passes(test.field, value, [test]) for value in (*made, *known)):
                continue
            if len(made) == len(values):
                first = next((o.text for o in test.operands if isinstance(o, ast.Literal)), "")
                hint = did_you_mean(first, known, 0.75) if first else ""
                remarks.warning(
                    test.at, f"rule '{rule.name}' {never}: no word has {printing.test(test)}.{hint}"
                )
                return True
    return False


def _overlaps(setting: ast.Setting, field: ast.Field) -> bool:
    """Whether it can give the field a value that it does not spell out, as `feats=…` can to `Case`."""
    (column, key), (written, written_key) = address(str(field)), address(str(setting.field))
    if setting.field == field:
        return setting.operator != "="
    return setting.field.is_in_cell and column == written and not (key and written_key)


def _starved(why: WhyNot, what: str, remarks: Remarks) -> None:
    rule = why.rule
    if why.reason in ("taken", "not reached") and why.culprit:
        culprit = why.culprit.rule
        where = f"line {culprit.at.line}" if culprit.at.file == rule.at.file else culprit.at
        deed = "takes its matches away" if why.reason == "taken" else "deletes those sentences"
        taken = f"the earlier rule '{culprit.name}' ({where}) {deed}"
        remarks.warning(ast.position(rule.name, rule), f"rule '{rule.name}' {what}: {taken}")


def _missed(rule: ast.Rule, what: str, misses: list[Miss], remarks: Remarks) -> None:
    if not misses:
        remarks.warning(ast.position(rule.name, rule), f"rule '{rule.name}' {what}")
        return
    miss = misses[0]
    where = f", in sentence {miss.sentence.sent_id}" * bool(miss.sentence.sent_id)
    remarks.warning(miss.obstacles[0].at, f"rule '{rule.name}' {what}. The nearest miss{where}: {miss}")


def _sentences(count: int) -> str:
    return f"{count:,} sentence{'s' * (count != 1)}"
