"""What every view says about a word that changed."""

import re

from treerewrite.authoring.changes import Changes

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """The text with control characters spelt out, so that it cannot steer a terminal or break a file."""
    return text if text.isprintable() else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def hidden_edits(changes: Changes, word: int, after: bool) -> list[str]:
    """The changed fields that a tree does not show, as they stand on one side: `Case=Acc`, `!Voice`."""
    notes = []
    for field, old, new in changes.edits.get(word, ()):
        value = new if after else old
        if field not in ("form", "upos", "deprel") and (after or value is not None):
            notes.append(f"!{field}" if value is None else f"{field}={value}")
    return notes
