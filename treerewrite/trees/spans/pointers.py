"""MISC values that name a node by its ID, as `CopyOf=4` and `CxnElt=4:Ditransitive.Theme` do."""

import re
from typing import Final

from treerewrite.trees.layout import ID
from treerewrite.trees.spans.draft import Draft

KEYS: Final = ("CopyOf", "CopiedFrom", "CxnElt")
_POINTER: Final = re.compile(r"([0-9]+(?:\.[0-9]+)?)(:.*)?")


def repair(draft: Draft, key: str) -> None:
    """Renumber them. A pointer to a deleted node goes."""
    node_of = {draft.cells.given(node, ID): node for node in draft.nodes.given}
    values = draft.misc[key].copy()
    for holder, listed in values.items():
        kept = []
        for entry in listed.split(","):
            pointer = _POINTER.fullmatch(entry)
            if not pointer or pointer[1] not in node_of:
                kept.append(entry)
            elif node_of[pointer[1]] in draft.nodes.place:
                kept.append(draft.numbering.id_of(node_of[pointer[1]]) + (pointer[2] or ""))
        values[holder] = ",".join(kept)
    draft.set_items(key, values)
