"""The IDs that a sentence's nodes get when it is written."""

from typing import final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.trees.nodes import EmptyNode
from treerewrite.trees.scanning import DOT, write_number
from treerewrite.trees.tree import GONE, Tree


@final
class Numbering:
    def __init__(self, tree: Tree, size: i64, empty_nodes: list[EmptyNode]) -> None:
        self.nodes = tree.order()
        """The words and empty nodes, in the order of their lines."""
        self.numbers = tree.numbers()
        """A word's ID, or what stands before the dot in an empty node's."""
        self.reshaped = tree.length != size
        """Whether a word has another ID than in the input, or is gone."""
        self._decimals: dict[int, int] = {}
        self._renumbered_empty_nodes: set[int] = set()
        for word in self.nodes:
            if self.numbers[word] != word or word > size:
                self.reshaped = True
        if empty_nodes:
            self._place(empty_nodes, tree)

    def _place(self, empty_nodes: list[EmptyNode], tree: Tree) -> None:
        """Each stays after the word that it followed, or the nearest one left before that."""
        following: dict[int, list[int]] = {}
        for empty in empty_nodes:
            word = empty.after
            while word and tree.heads[word] == GONE:
                word -= 1
            following.setdefault(word, []).append(empty.node)
            self.numbers[empty.node] = self.numbers[word]
            self._decimals[empty.node] = len(following[word])
            if word != empty.after or self.numbers[word] != word:
                self._renumbered_empty_nodes.add(empty.node)
        nodes = vec[i64](following.get(0, []))
        for word in self.nodes:
            nodes = append(nodes, word)
            for node in following.get(word, []):
                nodes = append(nodes, node)
        self.nodes = nodes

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
