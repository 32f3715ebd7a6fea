"""Rules' own edits of the enhanced graph and its empty nodes."""

from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.trees.enhanced import Edge, Graph
from treerewrite.trees.layout import DEPS, LACKING
from treerewrite.trees.nodes import EmptyNode
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE


def start_graph(s: Sentence) -> Graph:
    """Give each word that has no edge a copy of its basic one."""
    if s.layout.positions[DEPS] == LACKING:
        raise EditError("the rules write to DEPS, but global.columns gives this file no such column")
    graph = s.graph_under_edit()
    if graph.start(len(s.revised), len(s.promotions)):
        s.count_edit()
    return graph


def remove_graph(s: Sentence) -> None:
    for empty in s.empty_nodes:
        s.remove_row(empty.node, 0)
    s.empty_nodes = []
    if s.graph_under_edit().clear():
        s.count_edit()


def _existing_graph(s: Sentence) -> Graph:
    """A graph in just the sentences that a rule happens to match would make the file invalid."""
    graph = s.graph_under_edit()
    if not graph.has_relations():
        raise EditError(
            "the sentence has no enhanced graph to add to. "
            "Give every sentence one first: rule start { LINK sentence }"
        )
    return graph


def link(s: Sentence, node: i64, head: i64, relation: str) -> None:
    """An edge from a node to itself is no edge, and is passed over."""
    graph = _existing_graph(s)
    if node != head and not graph.has_edge(node, head, relation):
        graph.set_edges(node, [*graph.edges(node), Edge(head, relation)])
        s.count_edit()


def unlink(s: Sentence, node: i64, head: i64, relation: str | None) -> None:
    """Remove one edge or, with no relation, all between the two nodes."""
    graph = s.graph_under_edit()
    edges = graph.edges(node)
    kept = [
        edge for edge in edges if edge.head != head or (relation is not None and edge.relation != relation)
    ]
    if len(kept) < len(edges):
        graph.set_edges(node, kept)
        graph.may_be_cut = True
        s.count_edit()


def relabel(s: Sentence, node: i64, head: i64, old: str, new: str) -> None:
    graph = s.graph_under_edit()
    if old != new and graph.has_edge(node, head, old):
        kept = [e for e in graph.edges(node) if e.head != head or e.relation not in (old, new)]
        graph.set_edges(node, [*kept, Edge(head, new)])
        s.count_edit()


def is_empty_node(s: Sentence, node: i64) -> bool:
    return s.tree.heads[node] == GONE and any(empty.node == node for empty in s.empty_nodes)


def add_empty_node(s: Sentence, beside: i64, after: bool) -> i64:
    """A node with no fields and no edge yet."""
    _existing_graph(s)
    node = s.add_row()
    _place(s, node, (0, 0), beside, after)
    return node


def move_empty_node(s: Sentence, node: i64, beside: i64, after: bool) -> None:
    if node == beside:
        return
    before = list(s.numbering().nodes)
    given_id = next(empty.given_id for empty in s.empty_nodes if empty.node == node)
    s.empty_nodes = [empty for empty in s.empty_nodes if empty.node != node]
    _place(s, node, given_id, beside, after)
    if list(s.numbering().nodes) != before:
        s.count_edit()


def _place(s: Sentence, node: i64, given_id: tuple[int, int], beside: i64, after: bool) -> None:
    """Those that follow one word do so in the order of the list."""
    nodes = s.empty_nodes.copy()
    if s.tree.heads[beside] == GONE:
        at = [empty.node for empty in nodes].index(beside)
        nodes.insert(at + int(after), EmptyNode(node, nodes[at].after, given_id))
    elif after:
        nodes.insert(0, EmptyNode(node, beside, given_id))
    else:
        nodes.append(EmptyNode(node, s.tree.preceding[beside], given_id))
    s.empty_nodes = nodes


def delete_empty_node(s: Sentence, node: i64) -> None:
    """Its edges pass to its own first head."""
    edges, numbering = s.graph_under_edit().edges(node), s.numbering()
    heads = [(int(numbering.numbers[e.head]), int(numbering.decimal(e.head)), int(e.head)) for e in edges]
    s.empty_nodes = [empty for empty in s.empty_nodes if empty.node != node]
    s.remove_row(node, min(heads)[2] if heads else 0)


def word_before(s: Sentence, node: i64) -> i64:
    """The word that an empty node follows, or 0."""
    return next(empty.after for empty in s.empty_nodes if empty.node == node)
