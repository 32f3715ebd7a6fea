"""Reading the smallest pieces of a rule: names, fields and strings."""

import re

from treerewrite.errors import Position, did_you_mean
from treerewrite.language.diagnostics import Remarks, is_bare, stray
from treerewrite.language.syntax import COLUMN_FIELDS, Copy, Field, Group, Literal, Name, Text
from treerewrite.trees.fields import nfc

_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
_PIECE = re.compile(r"\\.|\{\{|\}\}|\{[^{}]*\}|[{}]|[^\\{}]+")
_OTHER_NAMES = {
    "pos": "upos", "tag": "upos", "upostag": "upos", "cpos": "upos", "xpostag": "xpos", "word": "form",
    "text": "form", "rel": "deprel", "relation": "deprel", "dep": "deprel", "label": "deprel",
    "func": "deprel",
}  # fmt: skip


def name_at(text: str, at: Position, remarks: Remarks) -> Name:
    """A bare name or value, in NFC."""
    if not text.isalnum():
        for nth, character in enumerate(text):
            if not is_bare(character):
                remarks.error(at._replace(column=at.column + nth), stray(character))
                break
    name = Name(nfc(text))
    name.at = at
    return name


def word_field(path: str, at: Position, remarks: Remarks) -> Field:
    """The field of a word that `lemma`, `Case` or `misc.Gloss` names."""
    first, dot, rest = path.partition(".")
    if path in COLUMN_FIELDS:
        return Field("column", path, at=at)
    if first == "misc" and re.fullmatch(r"[^\s=|\x00-\x1f]+", rest):
        return Field("misc", rest, at=at)
    lower = path.lower()
    if lower in ("spaceafter", "spacesafter"):
        remarks.error(at, f"spacing is in MISC, not among the features. Did you mean 'misc.{path}'?")
        return Field("misc", path, at=at)
    if _FEATURE.fullmatch(path) and (path == "Form" or lower not in (*COLUMN_FIELDS, "pos")):
        return Field("feature", path, at=at)
    if first.lower() == "misc":
        advice = "A MISC key is written misc.Gloss"
    elif lower in COLUMN_FIELDS:
        advice = f"Field names are lower case. Did you mean '{lower}'?"
    elif lower in _OTHER_NAMES:
        advice = f"Did you mean '{_OTHER_NAMES[lower]}'?"
    elif lower == "head":
        advice = "To test a word's head, write a 'parent' line. To set it, write head=NAME in an action"
    elif first.lower() in ("feats", "feat"):
        advice = "A feature is named by itself, as in Case=Nom"
    elif dot:
        advice = "The field comes first, and is of this line's word, as in Number=verb.Number"
    else:
        advice = did_you_mean(path, COLUMN_FIELDS, 0.65).strip() or (
            f"Did you mean '{path[0].upper()}{path[1:]}'? Features start with a capital; "
            f"the other fields are {', '.join(COLUMN_FIELDS)} and misc.KEY"
            if _FEATURE.fullmatch(path[:1].upper() + path[1:])
            else f"The fields are {', '.join(COLUMN_FIELDS)}, misc.KEY and features such as Case"
        )
    remarks.error(at, f"there is no field '{path}'. {advice}")
    return Field("misc", "unknown", at=at)


def is_field(field: Field) -> bool:
    """Whether a rule can name it. Data may have any key."""
    remarks = Remarks()
    return word_field(str(field), Position(), remarks) == field and remarks.is_empty()


def string(token: str, at: Position, remarks: Remarks, *, parts: bool) -> Literal | Text:
    """What a quoted string means. Without `parts`, braces are only text."""
    pieces: list[Literal | Copy | Group] = []
    text = ""
    for piece in _PIECE.finditer(token, 1, len(token) - 1):
        found, here = piece[0], at._replace(column=at.column + piece.start())
        if found in ('\\"', "\\\\", "{{", "}}"):
            text += found[1]
        elif found[0] == "\\":
            remarks.error(here, f"'{found}' means nothing in a string. A backslash is written \\\\")
        elif not parts or found[0] not in "{}" or len(token) == 3:
            text += found
        elif "(" in found:
            text += "?"
            remarks.error(
                here,
                'braces hold only a field or a group. A function or table takes the whole string: lower("…")',
            )
        elif len(found) < 3:
            remarks.error(
                here, "braces in a string hold a value, as in {verb.lemma}. A brace is written {{ or }}"
            )
        else:
            word, dot, path = found[1:-1].strip().partition(".")
            here = here._replace(column=here.column + 1)
            name = name_at(word, here, remarks)
            pieces += [Literal(nfc(text), at=at)] * bool(text)
            pieces.append(
                Copy(name, word_field(path, here, remarks), at=here) if dot else Group(name, at=here)
            )
            text = ""
    last = Literal(nfc(text), quoted=True, at=at)
    return Text((*pieces, *[last] * bool(text)), at=at) if pieces else last
