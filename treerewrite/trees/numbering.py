"""The IDs that a sentence's nodes get when it is written."""

from typing import final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.trees.nodes import EmptyNode
from treerewrite.trees.scanning import DOT, write_number
from treerewrite.trees.tree import Tree


@final
class Numbering:
    def __init__(self, tree: Tree, size: i64, empty_nodes: list[EmptyNode]) -> None:
        self.nodes = tree.order()
        """The words and empty nodes, in the order of their lines."""
        self.numbers = tree.numbers()
        """A word's ID, or what stands before the dot in an empty node's."""
        self.reshaped = tree.length != size
        """Whether a node has another ID than in the input, or is gone."""
        self._decimals: dict[int, int] = {}
        self._renumbered_empty_nodes: set[int] = set()
        for word in self.nodes:
            if self.numbers[word] != word or word > size:
                self.reshaped = True
        if empty_nodes:
            self._place(empty_nodes)

    def _place(self, empty_nodes: list[EmptyNode]) -> None:
        following: dict[int, list[int]] = {}
        for empty in empty_nodes:
            following.setdefault(empty.after, []).append(empty.node)
            number, decimal = self.numbers[empty.after], len(following[empty.after])
            self.numbers[empty.node], self._decimals[empty.node] = number, decimal
            if number != empty.given_id[0] or decimal != empty.given_id[1]:
                self._renumbered_empty_nodes.add(empty.node)
                self.reshaped = True
        nodes = vec[i64](following.get(0, []))
        for word in self.nodes:
            nodes = append(nodes, word)
            for node in following.get(word, []):
                nodes = append(nodes, node)
        self.nodes = nodes

    def places(self) -> vec[i64]:
        """For each word and empty node, its place among them, from 1."""
        places = vec[i64]([0] * len(self.numbers))
        for at in range(len(self.nodes)):
            places[self.nodes[at]] = at + 1
        return places

    def decimal(self, node: i64) -> i64:
        """What stands after the dot in an empty node's ID. A word has 0."""
        return self._decimals.get(node, 0) if self._decimals else 0

    def is_renumbered(self, node: i64) -> bool:
        if self.decimal(node):
            return node in self._renumbered_empty_nodes
        return self.numbers[node] != node

    def write(self, out: BytesWriter, node: i64) -> None:
        write_number(out, self.numbers[node])
        decimal = self.decimal(node)
        if decimal:
            out.append(DOT)
            write_number(out, decimal)

    def id_of(self, node: i64) -> str:
        out = BytesWriter()
        self.write(out, node)
        return out.getvalue().decode()
