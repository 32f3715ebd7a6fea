"""What every view says about a word or a sentence that changed, and which edges it draws."""

import re
from collections.abc import Sequence

from treerewrite.authoring.diffing.changes import Changes, Names, Part, labels
from treerewrite.authoring.diffing.edge_changes import Arc, basic_arc, graph_of
from treerewrite.text_width import printable
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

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
    if word in changes.dissolved and after:
        notes.append(f"token {changes.dissolved[word]} dissolved")
    return notes


def sentence_notes(changes: Changes, after: bool) -> list[tuple[str, str]]:
    """What happened to the sentence as a whole, as one side tells it, each with its kind of change."""
    if after and changes.sentence_deleted:
        return [("the sentence is deleted", "deleted")]
    notes = []
    for key, old, new in changes.comments:
        kind = "added" if old is None else "deleted" if new is None else "changed"
        value = new if after else old
        if value is not None:
            notes.append((f"# {key}" + f" = {value}" * bool(value), kind))
        elif after:
            notes.append((f"# {key} is removed", kind))
    if after and changes.graph:
        notes.append((f"the graph is {changes.graph}", "added" if changes.graph == "started" else "deleted"))
    if after and changes.joins_as:
        notes.append((f"the next sentence is joined on, as {changes.joins_as}", "changed"))
    return notes


def part_changes(part: Part) -> Changes:
    """For drawing a sentence that was split off: none of its words is marked, and few edges are drawn."""
    return Changes(parts=[part])


def part_title(part: Part) -> str:
    return "split off" + (f" as {part.sentence.sent_id}" if part.sentence.sent_id else "")


def edges_to_draw(s: Sentence, matches: Sequence[Names], changes: Changes) -> list[Arc]:
    """The edges of the graph that differ from the basic tree, and any that changed.

    Beside changes there are fewer: those to a node whose edges changed, those of empty nodes, and those that
    a match may have followed where the tree does not lead.
    """
    changed = changes.linked | changes.unlinked
    relinked = {edge.node for edge in changed}
    draws_all = not changes or changes.graph is not None
    matched = [labels(match) for match in matches]

    def is_drawn(edge: Arc) -> bool:
        if edge == basic_arc(s, edge.node):
            return edge in changed
        if draws_all or edge.node in relinked or GONE in (s.tree.heads[edge.head], s.tree.heads[edge.node]):
            return True
        leaves_tree = edge.head != s.tree.heads[edge.node]
        return leaves_tree and any(edge.head in bound and edge.node in bound for bound in matched)

    return [edge for edges in graph_of(s).values() for edge in sorted(edges) if is_drawn(edge)]
