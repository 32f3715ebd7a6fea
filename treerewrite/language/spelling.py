"""Values that look like slips of UD's, and files whose labels are plainly those of another scheme."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, UPOS
from treerewrite.trees import inventory, vocabulary
from treerewrite.trees.fields import nfc, universal

_KNOWN_RELATIONS = inventory.RELATIONS | inventory.V1_RELATIONS | inventory.SUD_RELATIONS | {"ROOT"}
_PLAINLY = 3
"""So many labels that UD lacks, two or more of them unlike any of UD's, are no accident."""


class _Objection(NamedTuple):
    message: str
    is_error: bool


def _objection(field: ast.Field, text: str) -> _Objection | None:
    if text == "_":
        return None
    meant = ""
    if field == UPOS and not _is_ud(field, text):
        meant = did_you_mean(text, inventory.TAGS, 0.7)
        if not meant:
            message = f"'{text}' is not a UD tag. If your data has it, put it in quotes to say so."
            return _Objection(message + did_you_mean(text, inventory.TAGS, 0.5), False)
    elif field == DEPREL and universal(text) not in _KNOWN_RELATIONS:
        stem = universal(text)
        if stem.lower() in inventory.RELATIONS:
            meant = f" Did you mean '{text.lower()}'?"
        elif stem == stem.lower() and (near := did_you_mean(stem, inventory.RELATIONS, 0.75)):
            return _Objection(f"UD has no relation '{stem}'.{near} If you mean it, put it in quotes", False)
    elif field.kind == "feature" and text.isascii() and text[:1].islower():
        meant = f" Did you mean '{text[0].upper()}{text[1:]}'?"
    message = f"UD has no {field} '{text}'.{meant} If your data has it, put it in quotes"
    return _Objection(message, True) if meant else None


def _is_ud(field: ast.Field, text: str) -> bool:
    if field == UPOS:
        return text in inventory.TAGS | inventory.V1_TAGS
    return universal(text) in inventory.RELATIONS | inventory.V1_RELATIONS


def literal_for(field: ast.Field, text: str) -> ast.Literal:
    """A value from data as a rule would spell it: in quotes if it would look like a slip without them."""
    literal = ast.Literal(nfc(text))
    return replace(literal, quoted=_objection(field, literal.text) is not None)


def check_value_after_comma(
    field: ast.Field, value: str, name: str, is_joined: bool, at: Position, remarks: Remarks
) -> bool:
    """In `field=value, name`, say whether `name` is surely a second value, and not a test of its own."""
    if name in (*ast.COLUMN_FIELDS, *vocabulary.FEATURES, *vocabulary.OTHER_FEATURES):
        return False
    advice = f"For either value, write {field}={value}|{name}"
    if field.kind == "feature":
        advice += f'. For both at once, write {field}="{value},{name}"'
    if field in (UPOS, DEPREL):
        is_value = _is_ud(field, name)
    else:
        is_value = field.kind == "feature" and name in vocabulary.values_of(field.name.partition("[")[0])
    if is_value or (is_joined and not name[0].isupper()):
        remarks.error(at, f"a comma starts a new test, but '{name}' is no field. {advice}")
        return True
    if is_joined or (name.isupper() and value.isupper()):
        remarks.warning(
            at, f"a comma starts a new test, so this asks for a feature called '{name}'. {advice}"
        )
    return False


def example_labels(word: ast.ExampleWord) -> list[tuple[ast.Field, ast.Literal]]:
    return [
        (field, ast.Literal(text, quoted=field.name in word.quoted, at=word.at))
        for field, text in ((UPOS, word.upos), (DEPREL, word.deprel))
    ]


class Spelling:
    """Judges the values of a loaded file. Each file that it was read from has its own scheme."""

    def __init__(self, file: ast.RuleFile) -> None:
        self._labels: dict[tuple[str, ast.Field], set[str]] = defaultdict(set)
        for field, value in _values(file):
            if field in (UPOS, DEPREL) and isinstance(value, ast.Literal) and value.text != "_":
                self._labels[value.at.file, field].add(value.text)
        self._other_schemes = {
            key for key, labels in self._labels.items() if _is_other_scheme(key[1], labels)
        }

    def is_meant(self, field: ast.Field, literal: ast.Literal) -> bool:
        """Whether the author has said that this is no slip: by quotes, or by the file's other labels."""
        key = literal.at.file, field
        if literal.quoted or key not in self._other_schemes:
            return literal.quoted
        # A file that converts to or from UD can still misspell the UD labels that it uses.
        own = {universal(label) for label in self._labels[key] if _is_ud(field, label)}
        stem = universal(literal.text)
        if stem in inventory.SUD_RELATIONS or stem.lower() in map(str.lower, own):
            return not _is_ud(field, stem)
        return not did_you_mean(stem, own, 0.8)

    def check(self, field: ast.Field, literal: ast.Literal, remarks: Remarks) -> bool:
        """Report a value that the field is unlikely to have, and say whether it can stand."""
        objection = _objection(field, literal.text)
        if objection is None or self.is_meant(field, literal):
            return True
        (remarks.error if objection.is_error else remarks.warning)(literal.at, objection.message)
        return not objection.is_error


def _is_other_scheme(field: ast.Field, labels: set[str]) -> bool:
    foreign = [label for label in labels if not _is_ud(field, label)]
    if field == DEPREL and sum(universal(label) in inventory.SUD_RELATIONS for label in foreign) > 1:
        return True
    usual = inventory.TAGS if field == UPOS else inventory.RELATIONS
    unlike = [label for label in foreign if not did_you_mean(universal(label), usual, 0.75)]
    return len(foreign) >= _PLAINLY and len(unlike) > 1


def _values(file: ast.RuleFile) -> Iterator[tuple[ast.Field, ast.Operand | None]]:
    examples = list(file.examples)
    for rule in [*file.rules, *file.templates.values()]:
        examples += rule.examples
        for line in ast.all_lines(rule.pattern):
            yield from ((test.field, operand) for test in line.tests() for operand in test.operands)
        for action in rule.actions:
            yield from ((setting.field, setting.value) for setting in ast.settings_of(action))
    for example in examples:
        for word in example.words + (example.becomes if isinstance(example.becomes, tuple) else ()):
            yield from example_labels(word)
