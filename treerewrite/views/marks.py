"""What every view says about a word that changed."""

import re

from treerewrite.authoring.diffing.changes import Changes
from treerewrite.text_width import printable

_STEERING = re.compile("[\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def visible(text: str) -> str:
    """The text with control characters spelt out, also those that turn a line round or that XML forbids."""
    return text if text.isprintable() else _STEERING.sub(lambda found: ascii(found[0])[1:-1], printable(text))


def hidden_edits(changes: Changes, word: int, after: bool) -> list[str]:
    """The changed fields that a tree does not show, as they stand on one side: `Case=Acc`, `!Voice`."""
    notes = []
    for field, old, new in changes.edits.get(word, ()):
        value = new if after else old
        if field not in ("form", "upos", "deprel") and (after or value is not None):
            notes.append(f"!{field}" if value is None else f"{field}={value}")
    if word in changes.dissolved and (after or word in changes.deleted):
        notes.append(f"token {changes.dissolved[word]} dissolved")
    return notes
