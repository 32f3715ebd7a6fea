"""MISC values that point at words: `CopyOf`, `CxnElt` and the coreference brackets."""

import re
from typing import Final

from treerewrite.trees import entities
from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import item_value, with_item
from treerewrite.trees.layout import ID, MISC
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.sentence import Sentence

_POINTERS: Final = ("CopyOf", "CxnElt")
_MARKS: Final = (b"Entity=", b"CopyOf=", b"CxnElt=")
_REFERENCE: Final = re.compile(r"([0-9]+(?:\.[0-9]+)?)(:.*)?")


def has_any(s: Sentence) -> bool:
    """Whether `repair` may have work to do. Most sentences end here."""
    for mark in _MARKS:
        if mark in s.cells.block:
            return True
    for word in s.revised:
        if s.cells.is_set(word, MISC) and any(mark.decode() in s.cells.text(word, MISC) for mark in _MARKS):
            return True
    return False


def repair(s: Sentence, cells: Cells, numbering: Numbering) -> None:
    """Mend MISC in `cells` for the new numbering. A pointer to a deleted word goes."""
    nodes = list(numbering.nodes)
    before = [cells.peek(node, MISC) for node in range(len(s.tree.heads))]
    misc = before.copy()
    entities.repair(s, misc, nodes)
    new_ids: dict[str, str | None] = {str(word): None for word in range(1, s.size + 1)}
    for node in nodes:
        if node < cells.given_rows:
            new_ids[cells.given(node, ID)] = numbering.id_of(node)
    for node in nodes:
        for key in _POINTERS:
            if key in misc[node]:
                misc[node] = _renumbered(misc[node], key, new_ids)
        if misc[node] != before[node]:
            cells.set(node, MISC, misc[node])


def _renumbered(misc: str, key: str, new_ids: dict[str, str | None]) -> str:
    listed = item_value(misc, key)
    if listed is None:
        return misc
    kept = []
    for entry in listed.split(","):
        reference = _REFERENCE.fullmatch(entry)
        if reference and reference[1] in new_ids:
            new = new_ids[reference[1]]
            entry = "" if new is None else new + (reference[2] or "")
        if entry:
            kept.append(entry)
    return misc if ",".join(kept) == listed else with_item(misc, key, ",".join(kept) or None)
