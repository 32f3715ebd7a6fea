"""Trees as the kernel reads them: arrays in postorder, end to end."""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from treerewrite.trees.fields import universal
from treerewrite.trees.layout import DEPREL, UPOS
from treerewrite.trees.sentence import Sentence

MARK: Final = 0
"""The label of the leaf that marks a head's place among its dependents."""
LEFT_OUT: Final = -1
"""In place of a label: the word is not a node, and its dependents go to its head."""


@final
class Side:
    """The trees in one direction: as they are, or their mirror images."""

    def __init__(self) -> None:
        self.labels = vec[i32]()
        self.lefts = vec[i32]()
        """The first node of each node's subtree, counted within its tree."""
        self.widths = vec[i64]()
        """For each tree, how many columns the tables of the keyroots below its root take."""

    def __reduce__(self) -> tuple[object, ...]:
        return Side, (), self.__getstate__()

    def add(self, labels: vec[i32], lefts: vec[i32]) -> None:
        self.labels = extend(self.labels, labels)
        self.lefts = extend(self.lefts, lefts)
        tops = vec[i64]([0] * (len(lefts) + 1))
        find_tops(lefts, 0, len(lefts) - 1, tops)
        width: i64 = 0
        for first in range(len(lefts) - 1):
            if tops[first] > first:
                width += tops[first] - first + 1
        self.widths = append(self.widths, width)


def find_tops(lefts: vec[i32], start: i64, size: i64, tops: vec[i64]) -> None:
    """For each leaf, the highest node whose subtree starts with it: its keyroot. Others get themselves."""
    for node in range(size):
        tops[node] = node
        tops[i64(lefts[start + node])] = node


@final
class Postorder:
    def __init__(self, head_aware: bool) -> None:
        self.head_aware = head_aware
        self.starts = vec[i64]([0])
        """Where each tree's nodes start, and where the last ends."""
        self.words = vec[i32]()
        """The word number of each node, or 0 for a mark."""
        self.plain = Side()
        self.mirrored = Side()
        self.codes: dict[str, int] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Postorder, (self.head_aware,), self.__getstate__()

    def count(self) -> i64:
        return len(self.starts) - 1

    def size(self, tree: i64) -> i64:
        return self.starts[tree + 1] - self.starts[tree]

    def sizes(self) -> list[int]:
        return [self.size(tree) for tree in range(self.count())]

    def code(self, label: str) -> i64:
        return self.codes.setdefault(label, len(self.codes) + 1)

    def add_sentences(
        self, sentences: list[Sentence], column: i64, with_tag: bool, tidy: Callable[[str], str], punct: bool
    ) -> None:
        """A node's label is what `tidy` makes of a cell, which has the word's tag before it if asked."""
        known: dict[str, int] = {}
        for sentence in sentences:
            cells, order = sentence.cells, sentence.tree.order()
            labels = vec[i64]([LEFT_OUT] * len(sentence.tree.heads))
            for word in order:
                if punct or universal(cells.text(word, DEPREL)) != "punct":
                    cell = cells.text(word, column)
                    if with_tag:
                        cell = cells.text(word, UPOS) + "\t" + cell
                    if cell not in known:
                        known[cell] = self.code(tidy(cell))
                    labels[word] = known[cell]
            self.add(sentence.tree.heads, labels, order)

    def add(self, heads: vec[i64], labels: vec[i64], order: vec[i64]) -> None:
        """Add a tree, given heads and label codes by word number, and the words in reading order."""
        # A word's mark is the node `count + word`.
        count = len(heads)
        parents = _kept_heads(heads, labels, order)
        is_marked = vec[i64]([0] * count)
        if self.head_aware:
            for word in order:
                if labels[word] != LEFT_OUT:
                    is_marked[parents[word]] = 1
        first_kids, next_siblings = vec[i64]([0] * (2 * count)), vec[i64]([0] * (2 * count))
        size: i64 = 0
        for at in range(len(order) - 1, -1, -1):
            word = order[at]
            if labels[word] == LEFT_OUT:
                continue
            next_siblings[word], first_kids[parents[word]] = first_kids[parents[word]], word
            size += 1
            if is_marked[word]:
                next_siblings[count + word], first_kids[word] = first_kids[word], count + word
                size += 1
        self._add_in_postorder(first_kids, next_siblings, labels, size)

    def _add_in_postorder(
        self, first_kids: vec[i64], next_siblings: vec[i64], codes: vec[i64], size: i64
    ) -> None:
        """The mirror image's postorder is the tree's preorder, backwards."""
        labels, lefts, words = vec[i32]([0] * size), vec[i32]([0] * size), vec[i32]([0] * size)
        mirrored_labels, mirrored_lefts = vec[i32]([0] * size), vec[i32]([0] * size)
        open_nodes, open_lefts = vec[i64]([0] * size), vec[i64]([0] * size)
        depth: i64 = 0
        done: i64 = 0
        node = first_kids[0]
        while done < size:
            while node:
                open_nodes[depth], open_lefts[depth] = node, done
                depth += 1
                node = first_kids[node]
            depth -= 1
            node, left = open_nodes[depth], open_lefts[depth]
            is_word = node < len(codes)
            mirrored = size - 1 - (left + depth)
            labels[done] = mirrored_labels[mirrored] = i32(codes[node] if is_word else MARK)
            lefts[done], mirrored_lefts[mirrored] = i32(left), i32(mirrored - (done - left))
            words[done] = i32(node if is_word else 0)
            done += 1
            node = next_siblings[node]
        self.plain.add(labels, lefts)
        self.mirrored.add(mirrored_labels, mirrored_lefts)
        self.words = extend(self.words, words)
        self.starts = append(self.starts, len(self.words))

    def take_in(self, other: Postorder) -> None:
        """Add all the trees of another."""
        renamed = vec[i32]([MARK] * (len(other.codes) + 1))
        for label, code in other.codes.items():
            renamed[code] = i32(self.code(label))
        for ours, theirs in ((self.plain, other.plain), (self.mirrored, other.mirrored)):
            labels = theirs.labels[:]
            for node in range(len(labels)):
                labels[node] = renamed[i64(labels[node])]
            ours.labels = extend(ours.labels, labels)
            ours.lefts = extend(ours.lefts, theirs.lefts)
            ours.widths = extend(ours.widths, theirs.widths)
        for start in other.starts[1:]:
            self.starts = append(self.starts, len(self.words) + start)
        self.words = extend(self.words, other.words)


def _kept_heads(heads: vec[i64], labels: vec[i64], order: vec[i64]) -> vec[i64]:
    """For each word, the nearest word above it that is not left out."""
    kept = heads[:]
    for word in order:
        top = kept[word]
        while top and labels[top] == LEFT_OUT:
            top = kept[top]
        while kept[word] != top:  # Path compression.
            passed = kept[word]
            kept[word] = top
            word = passed
    return kept
