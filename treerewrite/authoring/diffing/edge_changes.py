"""The edges of the enhanced graph as plain values, and those of them that rules changed."""

from typing import NamedTuple

from treerewrite.trees.fields import universal
from treerewrite.trees.layout import DEPREL
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE


class Arc(NamedTuple):
    """An edge of the basic tree or of the graph. The root's has the head 0."""

    head: int
    node: int
    relation: str


def basic_arc(s: Sentence, node: int) -> Arc | None:
    """None for all but a word that is in the sentence and has its head."""
    if node >= len(s.tree.heads) or s.tree.heads[node] == GONE or s.tree.is_unattached(node):
        return None
    return Arc(s.tree.heads[node], node, s.cells.text(node, DEPREL))


def graph_of(s: Sentence) -> dict[int, set[Arc]]:
    """The edges to each word and empty node. A sentence without a graph has no entries."""
    graph = s.graph()
    if not graph.has_relations():
        return {}
    return {
        node: {Arc(edge.head, node, edge.relation) for edge in graph.edges(node) if edge.relation}
        for node in s.numbering().nodes
    }


def changed_edges(before: Sentence, after: Sentence) -> tuple[frozenset[Arc], frozenset[Arc]]:
    """The edges that came and those that went, apart from those that merely follow the basic tree."""
    old, new = graph_of(before), graph_of(after)
    linked: set[Arc] = set()
    unlinked: set[Arc] = set()
    for node, edges in new.items():
        was, now = basic_arc(before, node), basic_arc(after, node)
        # A new word, and each word of a new graph, starts with its basic edge.
        had = old[node] if node in old else {now} if now else set()
        came, went = edges - had, had - edges
        if was and now and was != now:
            pairs = ((a, b) for a in sorted(went) for b in sorted(came) if _follows(a, was, b, now))
            if followed := next(pairs, None):
                went.remove(followed[0])
                came.remove(followed[1])
        linked |= came
        unlinked |= went
    return frozenset(linked), frozenset(unlinked)


def _follows(old: Arc, old_basic: Arc, new: Arc, new_basic: Arc) -> bool:
    """Whether an edge changed as the basic one did. It may keep its suffix or lose it, but gains none."""
    old_suffix, new_suffix = _suffix(old, old_basic), _suffix(new, new_basic)
    return old_suffix is not None and new_suffix in (old_suffix, "")


def _suffix(edge: Arc, basic: Arc) -> str | None:
    """The `:on` of `obl:on`, or None if the edge does not stand for the basic one."""
    if edge.head != basic.head or universal(edge.relation) != universal(basic.relation):
        return None
    has_subtype = f"{edge.relation}:".startswith(f"{basic.relation}:")
    return edge.relation.removeprefix(basic.relation if has_subtype else universal(basic.relation))
