"""Names that nothing uses, values that look like names, and actions that stop short."""

import re
from collections.abc import Iterator

from treerewrite.authoring.lint.labels import own_templates
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, FORM, LEMMA
from treerewrite.language.parser import parse
from treerewrite.typology import library


def check_usage(file: ast.RuleFile, remarks: Remarks) -> None:
    for rule in file.rules + own_templates(file):
        _lookalikes(rule, file, remarks)
    for rule in file.rules:
        _unused_words(rule, file, remarks)
        _unlabelled(rule, remarks)
        _idle(rule, remarks)
    # A file without rules of its own is there to be imported.
    if any(rule.at.file == file.name for rule in file.rules):
        _unused_definitions(file, remarks)


def _tested(rule: ast.Rule) -> Iterator[tuple[ast.Field, ast.Operand]]:
    tests = (test for line in ast.all_lines(rule.pattern) for test in line.tests())
    return ((test.field, operand) for test in tests for operand in test.operands)


def _parts(rule: ast.Rule) -> Iterator[ast.Operand]:
    written = [setting.value for action in rule.actions for setting in ast.settings_of(action)]
    return (
        part
        for value in [*(operand for _, operand in _tested(rule)), *written]
        for part in ast.parts_of(value)
    )


def _groups(rule: ast.Rule) -> dict[str, ast.Regex]:
    regexes = [part for part in _parts(rule) if isinstance(part, ast.Regex)]
    return {name: regex for regex in regexes for name in regex.groups}


def _lookalikes(rule: ast.Rule, file: ast.RuleFile, remarks: Remarks) -> None:
    """Plain text that was meant as a word list, a word's field or a group."""
    names = {line.name for line in ast.all_lines(rule.pattern)}
    tested = list(_tested(rule))
    for _, operand in tested:
        if isinstance(operand, ast.Literal) and not operand.quoted and operand.text in file.lists:
            message = (
                f"this tests for the text '{operand.text}'. Did you mean the word list, @{operand.text}?"
            )
            (remarks.error if operand.text.isupper() else remarks.warning)(operand.at, message)
    for action in rule.actions:
        for setting in ast.settings_of(action):
            value = setting.value
            if not isinstance(value, ast.Literal):
                continue
            word, _, path = value.text.partition(".")
            meant = None
            if value.quoted and word in names and path in ast.COLUMN_FIELDS:
                meant = f"{value.text}, without quotes"
            elif not value.quoted and value.text in _groups(rule):
                meant = f'the group, "{{{value.text}}}"'
            elif not value.quoted and value.text in names - {action.word} and setting.field in (FORM, LEMMA):
                is_that_word = any(getattr(operand, "text", None) == value.text for _, operand in tested)
                meant = None if is_that_word else f"{value.text}.{setting.field}"
            if meant:
                remarks.warning(value.at, f"this writes the text '{value.text}'. Did you mean {meant}?")


def _unused_words(rule: ast.Rule, file: ast.RuleFile, remarks: Remarks) -> None:
    if not rule.actions:
        return
    lines = list(ast.all_lines(rule.pattern))
    promised = [line for name in rule.yields for line in ast.all_lines(file.templates[name].pattern)]
    used = {name for line in lines for name in line.mentions()} | {line.name for line in promised}
    used |= {name for action in rule.actions for name in (action.word, *ast.mentions(action))}
    optional = [line for line in lines if line.prefix]
    for nth, line in enumerate(optional):
        # It may be there to keep its word from a later `every`.
        shields = any(later.relation == line.relation for later in optional[nth + 1 :])
        repeated = sum(other.name == line.name for other in lines) > 1
        if line.name and line.name not in used and not (shields or repeated) and rule.at < line.at < rule.end:
            message = f"nothing uses '{line.name}', so this '{line.prefix}' line has no effect"
            remarks.warning(ast.position(line.name, line), message)
    read = {part.name for part in _parts(rule) if isinstance(part, ast.Group)}
    for name, regex in _groups(rule).items():
        if name not in read and f"(?P={name})" not in regex.pattern and rule.at < regex.at < rule.end:
            remarks.warning(
                regex.at, f"no action uses the group '{name}'. An action reads it as \"{{{name}}}\""
            )


def _unlabelled(rule: ast.Rule, remarks: Remarks) -> None:
    """Words that are left with the stopgap relation `dep`."""
    lines = [line for line in rule.pattern if isinstance(line, ast.Line)]
    head = next((line.name for line in lines if line.relation == "head"), None)
    above = {line.name: line.of or head for line in lines if line.relation == "dep"}
    above |= {line.of or head: line.name for line in lines if line.relation == "parent"}
    pending: dict[str | None, ast.Action] = {}
    for action in rule.actions:
        if isinstance(action, ast.SentenceAction) or (isinstance(action, ast.Add) and action.empty):
            continue
        labelled = any(setting.field in (DEPREL, ast.UDEPREL) for setting in ast.settings_of(action))
        for other in action.others if isinstance(action, ast.Join) else ():
            pending.pop(other, None)
        if isinstance(action, ast.Add) and action.above:
            pending[action.above], above[action.above] = action, action.word
        elif isinstance(action, ast.Add) and not labelled:
            pending[action.word], above[action.word] = action, action.head
        elif labelled or isinstance(action, ast.Delete | ast.Promote | ast.SplitOff):
            pending.pop(action.word, None)
        if isinstance(action, ast.Promote) and (old := above.get(action.word)):
            pending[old], above[action.word], above[old] = action, above.get(old), action.word
        elif isinstance(action, ast.Add | ast.Change) and action.head:
            above[action.word] = action.head
    for name, action in pending.items():
        word, fix = (f"'{name}'", f"CHANGE {name} [deprel=…]") if name else ("the new word", "")
        fix = "deprel=… in the bracket" if isinstance(action, ast.Add) and not action.above else fix
        remarks.warning(action.at, f"this leaves {word} with the relation 'dep'. Give it one with {fix}")


def _idle(rule: ast.Rule, remarks: Remarks) -> None:
    """A first action that sets only what the pattern has asked for."""
    action = next(iter(rule.actions), None)
    if not isinstance(action, ast.Change) or action.head:
        return
    if any(setting.operator != "=" for setting in action.settings):
        return
    lines = [line for line in rule.pattern if isinstance(line, ast.Line) and line.name == action.word]
    known = {test for line in lines if len(line.brackets) == 1 for test in line.brackets[0]}
    wanted = {
        ast.Test(s.field, (s.value,)) if s.value else ast.Test(s.field, negated=True) for s in action.settings
    }
    if wanted <= known:
        remarks.warning(
            action.at,
            f"this changes nothing: the pattern matches only where '{action.word}' has these values",
        )


def _unused_definitions(file: ast.RuleFile, remarks: Remarks) -> None:
    matched = {line.at for rule in file.rules for line in ast.all_lines(rule.pattern)}
    promised = {name for rule in file.rules for name in rule.yields}
    for template in own_templates(file):
        is_used = template.name in promised or any(x.at in matched for x in ast.all_lines(template.pattern))
        if not is_used and not template.wals:
            remarks.warning(
                ast.position(template.name, template), f"no rule uses the template '{template.name}'"
            )
    parts = (part for rule in [*file.rules, *file.templates.values()] for part in _parts(rule))
    unused = file.lists.keys() - {part.name for part in parts if isinstance(part, ast.ListName | ast.Call)}
    if library.is_profile(file):
        unused -= library.word_lists().keys()
    if not unused:
        return
    statements = parse(file.texts[file.name], file.name, Remarks())
    nodes = [node.statement if isinstance(node, ast.Replacement) else node for node in statements]
    definitions = [node for node in nodes if isinstance(node, ast.WordList | ast.Table)]
    unused -= {e.name for node in definitions for e in node.entries if isinstance(e, ast.ListName)}
    imported = [text for name, text in file.texts.items() if name != file.name]
    for node in definitions:
        # An imported word list may take it in, or an imported rule that is skipped may have used it.
        is_named = re.compile(rf"@{re.escape(node.name)}(?![\w-])").search
        if node.name in unused and not node.amendment and not any(map(is_named, imported)):
            what = "table" if isinstance(node, ast.Table) else "word list"
            remarks.warning(ast.position(node.name, node), f"no rule uses the {what} '{node.name}'")
