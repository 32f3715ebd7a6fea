"""Matching and editing the enhanced graph. A slot holds a whole edge: both its ends and its relation."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.matcher.actions import Change, Edit, Place
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.state import Match
from treerewrite.matcher.steps import Attempt, Step
from treerewrite.matcher.text_tests import CellTest
from treerewrite.matcher.values import Value
from treerewrite.trees import graph_edits
from treerewrite.trees.layout import DEPS, FORM, LEMMA
from treerewrite.trees.tree import GONE

ANY_NODE: Final = -1
"""In place of the slot that edges are followed from: all edges."""
_BITS: Final = 21
_MASK: Final = (1 << _BITS) - 1


def packed(m: Match, head: i64, node: i64, relation: str) -> i64:
    return (m.cells.symbols.table(DEPS).of_text(relation) << _BITS | head) << _BITS | node


def head_of(edge: i64) -> i64:
    return edge >> _BITS & _MASK


def dependent_of(edge: i64) -> i64:
    return edge & _MASK


def relation_of(m: Match, edge: i64) -> str:
    return m.cells.symbols.table(DEPS).texts[edge >> 2 * _BITS]


@final
class EachEdge(Step):
    """Tries the far end of each edge, in reading order. If the word `is_known`, only edges that end at it."""

    def __init__(self, base: i64, downwards: bool, edge: i64, is_known: bool, attempt: Attempt) -> None:
        self.base: Final = base
        self.downwards: Final = downwards
        self.edge: Final = edge
        self.is_known: Final = is_known
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        known = m.words[self.attempt.slot]
        for edge in self._edges(m, known):
            end = self._far_end(edge)
            if not self.is_known or end == known:
                m.words[self.edge] = edge
                if self.attempt.on(m, end):
                    return True
        return False

    def _far_end(self, edge: i64) -> i64:
        return dependent_of(edge) if self.downwards else head_of(edge)

    def _edges(self, m: Match, known: i64) -> vec[i64]:
        graph, found = m.sentence.graph(), vec[i64]()
        if not graph.exists:
            return found
        base = ANY_NODE if self.base == ANY_NODE else m.words[self.base]
        if base != ANY_NODE and (self.is_known or not self.downwards):
            nodes = vec[i64]([known if self.downwards else base])
        else:
            nodes = graph.nodes()
            m.count_step(len(nodes) >> 3)
        for node in nodes:
            if m.tree.is_deleted(node):
                continue
            for edge in graph.edges(node):
                if (
                    edge.head
                    and edge.relation
                    and (edge.head == base or base == ANY_NODE or not self.downwards)
                ):
                    found = append(found, packed(m, edge.head, node, edge.relation))
        return found if len(found) < 2 else self._in_order(m, found)

    def _in_order(self, m: Match, edges: vec[i64]) -> vec[i64]:
        ranks = m.tree.ranks
        if m.sentence.empty_nodes:
            ranks = m.sentence.numbering().places()
        keyed = {(int(ranks[self._far_end(edge)]), relation_of(m, edge), int(edge)) for edge in edges}
        return vec[i64]([edge for _, _, edge in sorted(keyed)])


@final
class IsEdge(Condition):
    """The edge in a slot is in the graph, and leads from the node in `head` to that in `dependent`."""

    def __init__(self, edge: i64, head: i64, dependent: i64) -> None:
        self.edge: Final = edge
        self.head: Final = head
        self.dependent: Final = dependent

    def holds(self, m: Match) -> bool:
        edge, head, node = m.words[self.edge], m.words[self.head], m.words[self.dependent]
        if head_of(edge) != head or dependent_of(edge) != node or m.tree.is_deleted(node):
            return False
        return m.sentence.graph().has_edge(node, head, relation_of(m, edge))


@final
class EdgePasses(Condition):
    def __init__(self, edge: i64, test: CellTest) -> None:
        self.edge: Final = edge
        self.test: Final = test

    def holds(self, m: Match) -> bool:
        return self.test.passes_symbol(m.cells, m.words[self.edge] >> 2 * _BITS)


@final
class IsEmptyNode(Condition):
    def __init__(self, slot: i64) -> None:
        self.slot: Final = slot

    def holds(self, m: Match) -> bool:
        return graph_edits.is_empty_node(m.sentence, m.words[self.slot])


@final
class RelationOfEdge(Value):
    def __init__(self, edge: i64) -> None:
        self.edge: Final = edge

    def read(self, m: Match) -> str | None:
        return relation_of(m, m.words[self.edge]) if m.words[self.edge] else None


def _found_edges(m: Match, slot: i64, is_group: bool) -> list[int]:
    return m.groups[slot] if is_group else [m.words[slot]] if m.words[slot] else []


@final
class Link(Edit):
    def __init__(self, head: i64, relation: Value) -> None:
        self.head: Final = head
        self.relation: Final = relation

    def run(self, m: Match, words: vec[i64]) -> None:
        relation = self.relation.read(m)
        if relation is not None:
            for word in words:
                m.count_step(0)
                graph_edits.link(m.sentence, word, m.words[self.head], relation)


@final
class Unlink(Edit):
    """Removes all edges from the node in `head`."""

    def __init__(self, head: i64) -> None:
        self.head: Final = head

    def run(self, m: Match, words: vec[i64]) -> None:
        for word in words:
            graph_edits.unlink(m.sentence, word, m.words[self.head], None)


@final
class UnlinkFound(Edit):
    def __init__(self, edge: i64, is_group: bool) -> None:
        self.edge: Final = edge
        self.is_group: Final = is_group

    def run(self, m: Match, words: vec[i64]) -> None:
        for edge in _found_edges(m, self.edge, self.is_group):
            graph_edits.unlink(m.sentence, dependent_of(edge), head_of(edge), relation_of(m, edge))


@final
class Relabel(Edit):
    """A CHANGE that sets `edge`. `change` has the rest of its bracket."""

    def __init__(self, edge: i64, is_group: bool, relation: Value, change: Change) -> None:
        self.edge: Final = edge
        self.is_group: Final = is_group
        self.relation: Final = relation
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        new, values = self.relation.read(m), self.change.read(m)
        if new is not None:
            relabelled: list[int] = []
            for edge in _found_edges(m, self.edge, self.is_group):
                graph_edits.relabel(m.sentence, dependent_of(edge), head_of(edge), relation_of(m, edge), new)
                relabelled.append(packed(m, head_of(edge), dependent_of(edge), new))
            if self.is_group:
                m.groups[self.edge] = relabelled
            elif relabelled:
                m.words[self.edge] = relabelled[0]
        for word in words:
            self.change.write(m, word, values)


@final
class AddEmptyNode(Edit):
    def __init__(self, slot: i64, head: i64, place: Place, relation: Value, change: Change) -> None:
        self.slot: Final = slot
        self.head: Final = head
        self.place: Final = place
        self.relation: Final = relation
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        relation, values, place = self.relation.read(m), self.change.read(m), self.place
        if relation is None:
            raise EditError("the empty node would have no edge, as the value for it is absent")
        beside = m.words[place.slot]
        if place.phrase and m.tree.heads[beside] != GONE:
            beside = m.tree.edge(beside, place.after)
        node = m.words[self.slot] = graph_edits.add_empty_node(m.sentence, beside, place.after)
        graph_edits.link(m.sentence, node, m.words[self.head], relation)
        self.change.write(m, node, values)
        if not self.change.sets_lemma(values):
            m.cells.set(node, LEMMA, m.cells.text(node, FORM))


@final
class StartGraph(Edit):
    def run(self, m: Match, words: vec[i64]) -> None:
        graph_edits.start_graph(m.sentence)


@final
class RemoveGraph(Edit):
    def run(self, m: Match, words: vec[i64]) -> None:
        graph_edits.remove_graph(m.sentence)
