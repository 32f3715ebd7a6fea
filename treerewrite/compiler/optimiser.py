"""Work that can be proved to make no difference: sentences that a rule cannot match, and words likewise."""

from collections.abc import Callable
from typing import NamedTuple

from treerewrite.compiler.code import all_of, any_of
from treerewrite.compiler.expressions import JOINED, Choice, Expressions, is_local
from treerewrite.compiler.names import HEAD, Branch, Find, Scope, Step, finds, head_lines
from treerewrite.language import syntax as ast
from treerewrite.trees.fields import facts, fold, nfc, universal, writable

_VIEWS: dict[str, Callable[[str], str]] = {"": str, "nfc": nfc, "fold": fold, "universal": universal}


def line_choices(line: ast.Line, expressions: Expressions) -> list[Choice]:
    """Simple tests that the line's word must pass, whichever bracket holds."""
    brackets = [[c for t in b if not t.negated and (c := expressions.choice(t))] for b in line.brackets]
    common = brackets[0] if brackets else []
    for bracket in brackets[1:]:
        pairs = ((one, other) for one in common for other in bracket if one[:2] == other[:2])
        common = list(
            {one[:2]: one._replace(values=one.values | other.values) for one, other in pairs}.values()
        )
    return common


class Anchor(NamedTuple):
    """The line to scan the sentence for: the head's own or a dependent's, with its rarest simple test."""

    find: Find
    choice: Choice | None


def choose_anchor(steps: list[Step], expressions: Expressions) -> Anchor:
    lines = [step for step in steps if isinstance(step, Find)]
    heads = head_lines(steps)
    dependents = [
        find for find in lines if find.required and find.line.relation == "dep" and find.base == HEAD
    ]
    anchors = [
        Anchor(find, choice) for find in heads + dependents for choice in line_choices(find.line, expressions)
    ]

    def cost(anchor: Anchor) -> float:
        assert anchor.choice
        return anchor.choice.share() + 0.1 * bool(anchor.choice.view)

    return min(anchors, key=cost, default=Anchor(heads[0], None))


def can_feed_itself(
    rule: ast.Rule, steps: list[Step], scope: Scope, anchor: Find, expressions: Expressions
) -> bool:
    """Whether the rule's actions might turn a word that the scan passed over into a head worth visiting.

    The scan applies the local tests of the anchor and of the head. The word that the walk is at and added
    words need no thought: the walk does not come to them.
    """
    tests = [test for find in [anchor, *head_lines(steps)] for test in find.line.tests() if is_local(test)]
    via_dependent = anchor.word != HEAD
    others = {find.word for find in finds(steps) if find.line.relation != "dep" or find.base != HEAD}
    dependents = {find.word for find in finds(steps) if find.new} - others
    added = {action.word for action in rule.actions if isinstance(action, ast.Add)}
    reshaped = False
    for action in rule.actions:
        word = scope.words.get(action.word or "")
        settings = list(ast.settings_of(action))
        if isinstance(action, ast.Promote) or (isinstance(action, ast.Add) and action.above):
            return True
        if isinstance(action, ast.Delete) and not action.phrase and (reshaped or word not in dependents):
            return True
        if isinstance(action, ast.Add | ast.Change) and action.head:
            if via_dependent and scope.words.get(action.head) != HEAD and action.head not in added:
                return True
            reshaped |= isinstance(action, ast.Change)
        harmless = action.word in added or word is None or (word == HEAD and not via_dependent)
        if not harmless and any(_may_satisfy(s, test, expressions) for s in settings for test in tests):
            return True
    return False


def can_alter_heads(rule: ast.Rule, steps: list[Step], scope: Scope) -> bool:
    """Whether the rule sets, on a word that the walk may yet come to, a field that the head is tested for."""
    tested = {test.field for find in head_lines(steps) for test in find.line.tests()}
    changes = [a for a in rule.actions if isinstance(a, ast.Change) and scope.words.get(a.word, HEAD) != HEAD]
    return any(setting.field in tested for change in changes for setting in change.settings)


def _may_satisfy(setting: ast.Setting, test: ast.Test, expressions: Expressions) -> bool:
    if setting.field != test.field:
        return False
    if not isinstance(setting.value, ast.Literal):
        return setting.value is not None or test.negated or test.field.kind == "column"
    if choice := expressions.choice(test):
        return (_VIEWS[choice.view](setting.value.text) in choice.values) != test.negated
    simple = all(isinstance(operand, ast.Literal) and not operand.subtypes for operand in test.operands)
    if test.field.kind == "feature" and test.operands and simple and not test.loose:
        known = facts(f"F={writable('feature', setting.value.text)}")
        return any(f"F={text}" in known for text in expressions.texts(test)) != test.negated
    return True


def new_values(rule: ast.Rule, column: str, view: str) -> frozenset[str] | None:
    """The values, as a view sees them, that the rule may bring into a column; None if they could be any."""
    if view == JOINED:
        settings = (setting for action in rule.actions for setting in ast.settings_of(action))
        return None if any(s.field.kind == "feature" and s.value for s in settings) else frozenset()
    values: list[ast.Value | None] = []
    for action in rule.actions:
        given = {str(setting.field): setting.value for setting in ast.settings_of(action)}
        if column in given:
            values.append(given[column])
        if isinstance(action, ast.Add):
            default = {"form": "DUMMY", "lemma": "DUMMY", "upos": "X", "xpos": "_", "deprel": "dep"}[column]
            values.append(ast.Literal(default))
            if column == "lemma" and "form" in given and not isinstance(given.get("lemma"), ast.Literal):
                values.append(given["form"])
        elif isinstance(action, ast.Promote) and column == "deprel":
            values.append(ast.Literal("dep"))
    if not all(value is None or isinstance(value, ast.Literal) for value in values):
        return None
    return frozenset(_VIEWS[view](value.text if isinstance(value, ast.Literal) else "_") for value in values)


Needs = list["Choice | list[Needs]"]
"""What a sentence must hold for a pattern to match: every item, where a list needs one of its own."""


def needs(steps: list[Step], expressions: Expressions) -> Needs:
    choices = [
        choice
        for step in steps
        if isinstance(step, Find) and not step.line.prefix
        for choice in line_choices(step.line, expressions)
    ]
    for step in steps:
        if isinstance(step, Find) and not step.line.prefix and len(step.line.brackets) == 1:
            choices += filter(None, map(expressions.feature_hint, step.line.brackets[0]))
    branches = [
        [needs(each, expressions) for each in step.alternatives] for step in steps if isinstance(step, Branch)
    ]
    return [
        *sorted(set(choices), key=lambda c: (c.share(), c.column, sorted(c.values))),
        *filter(all, branches),
    ]


def choices_in(wanted: Needs) -> list[Choice]:
    return [c for need in wanted for c in ([need] if isinstance(need, Choice) else choices_in(sum(need, [])))]  # noqa: RUF017


def gate(wanted: Needs, known: dict[tuple[str, str], str], expressions: Expressions) -> list[str]:
    """Conditions that rule a sentence out, using the sets of values named in `known`."""
    conditions = []
    for need in wanted:
        if not isinstance(need, Choice):
            conditions.append(any_of([all_of(gate(each, known, expressions)) for each in need]))
        elif present := known.get(need[:2]):
            constant = expressions.code.constant
            if need.view == JOINED:
                conditions.append(
                    any_of([f"{constant(value)} in {present}" for value in sorted(need.values)])
                )
                continue
            one = len(need.values) == 1
            conditions.append(
                f"{constant(min(need.values))} in {present}"
                if one
                else f"not {present}.isdisjoint({constant(need.values)})"
            )
    return conditions
