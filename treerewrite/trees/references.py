"""MISC values that point at words: `CopyOf`, `CxnElt` and the coreference brackets."""

import re

from treerewrite.trees import entities
from treerewrite.trees.fields import value, with_item
from treerewrite.trees.layout import ID
from treerewrite.trees.sentence import Sentence

_KEYS = ("CopyOf", "CxnElt")
_REFERENCE = re.compile(r"([0-9]+(?:\.[0-9]+)?)(:.*)?")


def repair(s: Sentence, misc: list[str], ids: list[str], nodes: list[int], stale: set[int]) -> None:
    """Mend `misc` for the nodes that are left and their new `ids`. A pointer to a deleted word goes."""
    everything = "|".join(misc)
    if "Entity=" not in everything and "CopyOf=" not in everything and "CxnElt=" not in everything:
        return
    before = misc.copy()
    if "Entity=" in everything:
        entities.repair(s, misc, nodes)
    for key in _KEYS:
        if key not in everything:
            continue
        new_ids = {old: None if w in s.heirs else ids[w] for w, old in enumerate(s.original(ID))}
        new_ids.update((empty.cells[ID], ids[n]) for n, empty in enumerate(s.empty_nodes, len(s.head)))
        for node in nodes:
            if key in misc[node] and (listed := value(misc[node], key)):
                kept = filter(None, (_renumbered(entry, new_ids) for entry in listed.split(",")))
                if (new := ",".join(kept)) != listed:
                    misc[node] = with_item(misc[node], key, new or None)
    stale.update(node for node in nodes if misc[node] != before[node])


def _renumbered(entry: str, new_ids: dict[str, str | None]) -> str | None:
    reference = _REFERENCE.fullmatch(entry)
    if not reference or reference[1] not in new_ids:
        return entry
    new = new_ids[reference[1]]
    return new and new + (reference[2] or "")
