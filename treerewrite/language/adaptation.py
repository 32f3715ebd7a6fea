"""Changing imported rules without copying them: `skip`, `replace rule`, and `rule … before` or `after`."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from treerewrite.errors import did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks

Steps = tuple[ast.Step, ...]
Adaptation = ast.Skip | ast.Replacement | ast.Rule
"""The rule is one that has a `turn`."""
_ITSELF = ast.Rule("", ())
"""Among the steps that take a rule's place, that rule."""


def adapted(steps: Steps, adaptations: Sequence[Adaptation], remarks: Remarks) -> Steps:
    """Each adaptation sees what those before it have made. A rule that is skipped still marks its place."""
    skipped: set[str] = set()
    last_placed_after: dict[str, str] = {}
    for adaptation in adaptations:
        names = [rule.name for rule in ast.rules_of(steps)]
        if isinstance(adaptation, ast.Skip):
            for pattern in adaptation.patterns:
                # `verb_*` is about what is imported, and spares the author's own `verb_last`.
                own = [rule.name for rule in ast.rules_of(steps) if rule.at.file == adaptation.at.file]
                among = [name for name in names if name == pattern or name not in own] or names
                skipped.update(_named(pattern, among, adaptation, remarks))
            continue
        rule = adaptation.statement if isinstance(adaptation, ast.Replacement) else adaptation
        assert isinstance(rule, ast.Rule)
        if isinstance(adaptation, ast.Replacement) and _named(rule.name, names, rule, remarks):
            skipped.discard(rule.name)
            steps = _with_rule_as(steps, rule.name, () if rule.turn else (rule,))
        if rule.turn and _named(rule.turn.word, [name for name in names if name != rule.name], rule, remarks):
            steps = _placed(steps, rule, rule.turn, last_placed_after)
    for name in skipped:
        steps = _with_rule_as(steps, name, ())
    return steps


def _placed(steps: Steps, rule: ast.Rule, turn: ast.Place, last_placed_after: dict[str, str]) -> Steps:
    """Several rules after the same one run in the order in which they are written."""
    if not turn.after:
        return _with_rule_as(steps, turn.word, (rule, _ITSELF))
    beside = last_placed_after.get(turn.word, turn.word)
    last_placed_after[turn.word] = rule.name
    return _with_rule_as(steps, turn.word if beside == rule.name else beside, (_ITSELF, rule))


def _named(pattern: str, names: list[str], node: ast.Node, remarks: Remarks) -> list[str]:
    found = [name for name in names if fnmatchcase(name, pattern)]
    if not found:
        hint = did_you_mean(pattern, names) or " It must be in this file or in one that it imports"
        remarks.undefined(pattern, ast.position(pattern, node), f"there is no rule '{pattern}'.{hint}")
    return found


def _with_rule_as(steps: Steps, name: str, instead: Steps) -> Steps:
    changed: list[ast.Step] = []
    for step in steps:
        if isinstance(step, ast.Repeat):
            changed.append(replace(step, steps=_with_rule_as(step.steps, name, instead)))
        elif isinstance(step, ast.Rule) and step.name == name:
            changed += [step if each is _ITSELF else each for each in instead]
        else:
            changed.append(step)
    return tuple(changed)
