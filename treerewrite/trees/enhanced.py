"""The enhanced graph (DEPS), kept in step with the basic tree."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64, u8

from treerewrite.trees.case_suffixes import relabelled
from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import universal
from treerewrite.trees.layout import DEPREL, DEPS, HEAD, ID
from treerewrite.trees.markers import Snapshot, SuffixChanges, may_alter_suffixes
from treerewrite.trees.nodes import EmptyNode
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.pickling import state_without
from treerewrite.trees.scanning import BAR, COLON, NOT_A_NUMBER, UNDERSCORE, find, read_number
from treerewrite.trees.tree import GONE, Tree

_NO_NODE: Final = -1


@final
class Edge:
    """An edge from `head`. In CoNLL-X the column holds a bare head, which is an edge with no relation."""

    def __init__(self, head: i64, relation: str) -> None:
        self.head = head
        self.relation = relation

    def __reduce__(self) -> tuple[object, ...]:
        return Edge, (self.head, self.relation)


@final
class Graph:
    """Each node's edges. A cell is parsed when its node is first asked about.

    A node whose cell is "_", is malformed or points at nothing has no edges, and its cell is left alone.
    """

    def __init__(self, cells: Cells, tree: Tree, size: i64, empty_nodes: list[EmptyNode]) -> None:
        self._cells: Final = cells
        self._tree: Final = tree
        self._size = size
        self.empty_nodes = empty_nodes
        """As they are now. The sentence keeps them up."""
        self._given_empty_nodes = empty_nodes
        self._empty_node_ids = {cells.given(empty.node, ID): empty.node for empty in empty_nodes}
        self._edges: list[list[Edge] | None] = [None] * cells.given_rows
        self._altered = vec[u8]([0] * cells.given_rows)
        self._mirrored: dict[int, Edge] = {}
        """The basic edge that a word had when the graph last caught up, if it is not the input's."""
        self._snapshot: Snapshot | None = None
        """The words as they were then, if not as in the input."""
        self._revisions_seen: i64 = 0
        self._promotions_seen: i64 = 0
        self._deletions_seen: i64 = 0
        self.may_be_cut = False
        """Whether there may be a node that the root does not reach, until `connect` has run."""
        self._is_by_rules = False
        """Whether a rule has started or removed the graph."""
        self.exists = False
        """Whether any word has DEPS."""
        for word in range(1, size + 1):
            if cells.is_given(word, DEPS):
                self.exists = True
                break

    def copy(self, cells: Cells, tree: Tree) -> Graph:
        """The same graph, for a copy of its sentence. Lists of edges are replaced and never altered."""
        twin = Graph(cells, tree, self._size, self._given_empty_nodes)
        twin._edges, twin._altered = self._edges.copy(), self._altered[:]
        twin._mirrored, twin._snapshot = self._mirrored.copy(), self._snapshot
        twin._promotions_seen, twin.may_be_cut = self._promotions_seen, self.may_be_cut
        twin._is_by_rules, twin.exists = self._is_by_rules, self.exists
        twin._revisions_seen, twin._deletions_seen = self._revisions_seen, self._deletions_seen
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        state = state_without(self, "_cells", "_tree")
        return Graph, (self._cells, self._tree, self._size, self._given_empty_nodes), state

    def edges(self, node: i64) -> list[Edge]:
        edges = self._edges[node]
        if edges is None:
            edges = self._edges[node] = self._parse(node)
        return edges

    def has_edge(self, node: i64, head: i64, relation: str) -> bool:
        return any(edge.head == head and edge.relation == relation for edge in self.edges(node))

    def has_relations(self) -> bool:
        """False if there is no graph, and in CoNLL-X, whose column holds bare heads."""
        if self._is_by_rules or not self.exists:
            return self.exists
        return any(":" in self._cells.given(node, DEPS) for node in range(1, self._cells.given_rows))

    def nodes(self) -> vec[i64]:
        """The words top-down, and then the empty nodes."""
        nodes = self._tree.walk()
        if self.empty_nodes:
            nodes = nodes[:]
            for empty in self.empty_nodes:
                nodes = append(nodes, empty.node)
        return nodes

    # Rules' own edits

    def set_edges(self, node: i64, edges: list[Edge]) -> None:
        self._edges[node] = edges
        self._altered[node] = 1

    def start(self, revisions: i64, promotions: i64) -> bool:
        """Give each word without an edge its basic one, and say whether any had none.

        The sentence's logs have these lengths, and what is in them so far needs no following.
        """
        tree, started = self._tree, False
        for word in tree.walk():
            edges = self.edges(word)
            if not (edges and edges[0].relation) and not tree.is_unattached(word):
                basic = Edge(tree.heads[word], self._cells.text(word, DEPREL))
                self.set_edges(word, [basic])
                if revisions:
                    self._mirrored[word] = basic
                started = True
        if revisions or tree.heirs:
            self._snapshot = Snapshot(self._cells.copy(), tree.heads[:])
        self._revisions_seen, self._promotions_seen = revisions, promotions
        self._deletions_seen = len(tree.heirs)
        self.exists = self._is_by_rules = True
        return started

    def clear(self) -> bool:
        """Say whether there was a graph."""
        existed = self.exists
        if existed:
            for word in self._tree.walk():
                self.set_edges(word, [])
            self.exists, self.may_be_cut, self._is_by_rules = False, False, True
        return existed

    # Reading

    def _parse(self, node: i64) -> list[Edge]:
        cells = self._cells
        edges: list[Edge] = []
        if not cells.is_given(node, DEPS):
            return edges
        block, labels = cells.block, cells.symbols.table(DEPS)
        start, end = cells.start(node, DEPS), cells.end(node, DEPS)
        at = start
        while at <= end:
            item_end = find(block, BAR, at, end)
            colon = find(block, COLON, at, item_end)
            head = self._node_at(at, colon)
            is_whole_cell = at == start and colon == end
            if head == _NO_NODE or (colon + 1 >= item_end and not is_whole_cell):
                return []
            relation = "" if is_whole_cell else labels.texts[labels.of_bytes(block, colon + 1, item_end)]
            edges.append(Edge(head, relation))
            at = item_end + 1
        return edges

    def _node_at(self, start: i64, end: i64) -> i64:
        number = read_number(self._cells.block, start, end)
        if number == NOT_A_NUMBER:
            return self._empty_node_ids.get(self._cells.block[start:end].decode(), _NO_NODE)
        return number if number <= self._size else _NO_NODE

    # Following the basic tree

    def catch_up(self, revised: vec[i64], promotions: vec[i64]) -> None:
        """Follow the edits since the last call, which are in the sentence's two logs."""
        tree = self._tree
        has_deletions = len(tree.heirs) != self._deletions_seen
        while len(self._edges) < len(tree.heads):
            self._edges.append([])
            self._altered = append(self._altered, 0)
        if not self.exists or (len(revised) == self._revisions_seen and not has_deletions):
            return
        words, promoted = revised[self._revisions_seen :], promotions[self._promotions_seen :]
        deleted = vec[i64](list(tree.heirs)[self._deletions_seen :])
        self._revisions_seen, self._promotions_seen = len(revised), len(promotions)
        self._deletions_seen = len(tree.heirs)

        old = self._snapshot or Snapshot(self._cells, vec[i64]())
        self._snapshot = Snapshot(self._cells.copy(), tree.heads[:])
        suffixes: SuffixChanges | None = None
        if may_alter_suffixes(words, old, self._cells) or may_alter_suffixes(deleted, old, self._cells):
            successors: dict[int, int] = {promoted[at + 1]: promoted[at] for at in range(0, len(promoted), 2)}
            suffixes = SuffixChanges(old, self._snapshot, successors)
            self._mend_suffixes(suffixes)
        for at in range(0, len(promoted), 2):
            self._hand_over(promoted[at + 1], promoted[at])
        rewired = len(promoted) > 0
        for word in words:
            if tree.heads[word] != GONE and self._follow(word):
                rewired = True
        if suffixes is not None:
            self._carry_suffixes(suffixes)
        if has_deletions:
            for node in self.nodes():
                if self._pass_to_heirs(node):
                    rewired = True
        self.may_be_cut = self.may_be_cut or rewired

    def _relabel(self, node: i64, edge: Edge, relation: str) -> None:
        if relation != edge.relation:
            self.set_edges(node, [Edge(e.head, relation) if e is edge else e for e in self.edges(node)])

    def _mend_suffixes(self, suffixes: SuffixChanges) -> None:
        for node in range(1, len(self._edges)):
            for edge in self.edges(node):
                if ":" in edge.relation:
                    self._relabel(node, edge, suffixes.mended(node, edge.head, edge.relation))

    def _carry_suffixes(self, suffixes: SuffixChanges) -> None:
        for host in suffixes.carried:
            for edge in self.edges(host):
                self._relabel(host, edge, suffixes.marked(host, edge.relation))

    def _basic_edge(self, word: i64) -> Edge | None:
        """The basic edge that a word's edges reflect; None if it is new, or had no head."""
        edge = self._mirrored.get(word)
        if edge is None and word < self._cells.given_rows and self._cells.is_given(word, HEAD):
            return Edge(self._cells.given_head(word), self._cells.given(word, DEPREL))
        return edge

    def _hand_over(self, old_head: i64, word: i64) -> None:
        """A promoted word takes its old head's place in the graph too: as a shared subject, say."""
        place, own = self._basic_edge(old_head), self._basic_edge(word)
        edges = self.edges(old_head)
        if place is None or not edges or not edges[0].relation:
            return
        mirror = None if own is None else _mirror(self.edges(word), own)
        others = [edge for edge in self.edges(word) if edge is not mirror]
        self.set_edges(word, [edge for edge in edges if edge.head != word] + others)
        demoted = Edge(word, "dep")
        self.set_edges(old_head, [demoted] + [edge for edge in edges if edge.head == word])
        self._mirrored[word], self._mirrored[old_head] = place, demoted

    def _follow(self, word: i64) -> bool:
        """Let the edge that mirrors a word's basic edge follow it. Say whether an edge got another head."""
        if self._tree.is_unattached(word):
            return False
        new = Edge(self._tree.heads[word], self._cells.text(word, DEPREL))
        old, edges = self._basic_edge(word), self.edges(word)
        if old is None:
            self._mirrored[word] = new
            if not edges and self.has_relations():
                self.set_edges(word, [new])
            return False
        if old.head == new.head and old.relation == new.relation:
            return False
        self._mirrored[word] = new
        if not edges or not edges[0].relation:
            return False
        mirror = _mirror(edges, old)
        if mirror is None:
            if not new.head:
                self.set_edges(word, [*edges, new])
            return not new.head
        followed = Edge(new.head, relabelled(mirror.relation, old.relation, new.relation))
        if followed.head != mirror.head or followed.relation != mirror.relation:
            self.set_edges(word, [followed if edge is mirror else edge for edge in edges])
        return followed.head != mirror.head

    def _pass_to_heirs(self, node: i64) -> bool:
        """Edges from a deleted word pass to the word that took its dependents. Say whether any did."""
        edges, heirs = self.edges(node), self._tree.heirs
        if not any(self._tree.heads[edge.head] == GONE and edge.head in heirs for edge in edges):
            return False
        kept = []
        for edge in edges:
            heir = self._tree.heir(edge.head)
            if not edge.relation or (heir != node and (heir or not edge.head)):
                kept.append(Edge(heir, edge.relation))
        self.set_edges(node, kept)
        return edges[0].relation != ""

    def connect(self) -> None:
        """Give each node that the root does not reach its basic edge; an empty node goes under the root."""
        self.may_be_cut = False
        nodes = self.nodes()
        below = _Dependents(len(self._edges))
        for node in nodes:
            for edge in self.edges(node):
                below.add(edge.head, node)
        below.reach(0)
        for node in nodes:
            if below.reached[node]:
                continue
            edges = self.edges(node)
            if (edges or self._altered[node]) and not self._tree.is_unattached(node):
                head = self._tree.heads[node]
                if head == GONE:
                    self.set_edges(node, [*edges, Edge(self._tree.first_kids[0], "dep")])
                else:
                    self.set_edges(node, [*edges, Edge(head, self._cells.text(node, DEPREL))])
            below.reach(node)

    # Writing

    def is_stale(self, node: i64, numbering: Numbering) -> bool:
        """Whether the input's cell no longer says what the node's edges are."""
        if self._altered[node]:
            return True
        return (
            self.exists
            and numbering.reshaped
            and any(numbering.is_renumbered(edge.head) for edge in self.edges(node))
        )

    def write(self, out: BytesWriter, node: i64, numbering: Numbering) -> None:
        """Write a node's edges as the validator wants them: sorted, and none twice."""
        edges = self.edges(node)
        if not edges:
            out.append(UNDERSCORE)
        elif len(edges) > 1:
            unique = {(numbering.numbers[e.head], numbering.decimal(e.head), e.relation): e for e in edges}
            edges = [unique[key] for key in sorted(unique)]
        for edge in edges:
            if edge is not edges[0]:
                out.append(BAR)
            numbering.write(out, edge.head)
            if edge.relation:
                out.append(COLON)
                out.write(edge.relation.encode())


def _mirror(edges: list[Edge], basic: Edge) -> Edge | None:
    """The edge that stands for a basic one: from the same head, with the most alike relation."""
    best: Edge | None = None
    for edge in edges:
        if edge.head != basic.head:
            continue
        if edge.relation == basic.relation:
            return edge
        if universal(edge.relation) == universal(basic.relation):
            extended = basic.relation + ":"
            if best is None or (not edge.relation.startswith(extended), edge.relation) < (
                not best.relation.startswith(extended),
                best.relation,
            ):
                best = edge
    return best


@final
class _Dependents:
    """The edges turned round, as linked lists, and the nodes that have been reached along them."""

    def __init__(self, count: i64) -> None:
        self.reached = vec[u8]([0] * count)
        self._first_links = vec[i64]([0] * count)
        self._nodes = vec[i64]([0], capacity=2 * count)
        self._next_links = vec[i64]([0], capacity=2 * count)

    def add(self, head: i64, node: i64) -> None:
        self._nodes = append(self._nodes, node)
        self._next_links = append(self._next_links, self._first_links[head])
        self._first_links[head] = len(self._nodes) - 1

    def reach(self, start: i64) -> None:
        self.reached[start] = 1
        found = vec[i64]([start])
        done: i64 = 0
        while done < len(found):
            link = self._first_links[found[done]]
            done += 1
            while link:
                if not self.reached[self._nodes[link]]:
                    self.reached[self._nodes[link]] = 1
                    found = append(found, self._nodes[link])
                link = self._next_links[link]
