"""Prepared trees, and their distances and edit mappings in batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treerewrite.errors import TreerewriteError
from treerewrite.measures.edit_distance import kernel
from treerewrite.measures.edit_distance.kernel import Array
from treerewrite.measures.shapes import PLAIN, Flat, Shape, flatten
from treerewrite.trees.sentence import Sentence

MAX_CELLS = 1 << 28
"""The most that the sizes of two trees may multiply to. Their table then takes 1 GiB."""


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees ready for the kernel. It pickles, and can be compared with any other of the same shape."""

    shape: Shape
    starts: Array
    """Where each tree's nodes start, and where the last ends."""
    sizes: Array
    """The nodes of each tree, counting the marks of a head-aware one."""
    words: Array
    """The word number of each node in postorder, or 0 for a mark."""
    label: Array
    left: Array
    width: Array
    codes: dict[str, int]

    def __len__(self) -> int:
        return len(self.sizes)


def prepare(sentences: Iterable[Sentence], shape: Shape = PLAIN) -> Forest:
    """The trees of these sentences as they now are, edits included. Prepare many at once, if you can."""
    return assemble([flatten(sentences, shape)], shape)


def assemble(parts: Sequence[Flat], shape: Shape) -> Forest:
    """One forest from batches that were flattened with this shape, perhaps in other processes."""
    codes: dict[str, int] = {}
    renamed = []
    for part in parts:
        numbers = [codes.setdefault(name, len(codes) + 1) for name in part.names]
        renamed.append(np.array([*numbers, -1], np.int32)[np.asarray(part.labels)])
    slots, heads = _joined(part.slots for part in parts), _joined(part.heads for part in parts)
    listed, orders = _joined(part.listed for part in parts), _joined(part.orders for part in parts)
    growth = 1 + shape.head_aware
    room = len(heads) * growth
    starts, width = np.zeros(len(slots) + 1, np.int64), np.zeros((2, len(slots)), np.int64)
    label, left = np.zeros((2, room), np.int32), np.zeros((2, room), np.int32)
    words = np.zeros(room, np.int32)
    work = np.empty((8, int(slots.max(initial=1)) * growth), np.int64)
    kernel.build(
        slots, heads, _joined(renamed), listed, orders, bool(shape.head_aware),
        starts, label, left, words, width, work,
    )  # fmt: skip
    return Forest(shape, starts, starts[1:] - starts[:-1], words, label, left, width, codes)


def distances(
    a: Forest, b: Forest, trees_a: ArrayLike | None = None, trees_b: ArrayLike | None = None
) -> Array:
    """The distance of each tree of `a` to its fellow in `b`, or of `a[trees_a[i]]` to `b[trees_b[i]]`."""
    batch = _Batch(a, b, trees_a, trees_b)
    cells = a.width[:, batch.trees_a] * b.width[:, batch.trees_b]
    sides = (cells[1] < cells[0]).astype(np.int64)
    found = np.empty(len(sides), np.int64)
    # A signal is only handled between calls, so none should last long.
    step = max(1, (1 << 30) // int(cells.min(axis=0).max(initial=1)))
    for start in range(0, len(found), step):
        batch.compare(slice(start, start + step), sides, found)
    return found


def normalised(
    raw: Array, a: Forest, b: Forest, trees_a: ArrayLike | None = None, trees_b: ArrayLike | None = None
) -> Array:
    """Each distance over the sum of both sizes."""
    sizes = a.sizes[_chosen(a, trees_a)] + b.sizes[_chosen(b, trees_b)]
    shares: Array = raw / np.maximum(sizes, 1)
    return shares


def mappings(
    a: Forest, b: Forest, trees_a: ArrayLike | None = None, trees_b: ArrayLike | None = None
) -> list[dict[int, int]]:
    """For each pair, a cheapest edit mapping: {word of a: word of b}, by their word numbers.

    A word of `a` that is missing is deleted, and one of `b` inserted. Mapped words may differ in label.
    Marks are left out, and so is a word that maps to one.
    """
    batch = _Batch(a, b, trees_a, trees_b)
    sides, found = np.zeros(len(batch.trees_a), np.int64), np.empty(len(batch.trees_a), np.int64)
    table, pending = np.empty_like(batch.gain), np.empty((batch.work.shape[1], 4), np.int64)
    result = []
    for pair, (tree_a, tree_b) in enumerate(zip(batch.trees_a.tolist(), batch.trees_b.tolist(), strict=True)):
        nodes_a, nodes_b = slice(*a.starts[tree_a : tree_a + 2]), slice(*b.starts[tree_b : tree_b + 2])
        words_a, words_b = a.words[nodes_a].tolist(), [*b.words[nodes_b].tolist(), 0]
        image = np.full(len(words_a), -1, np.int64)
        batch.compare(slice(pair, pair + 1), sides, found)
        kernel.trace(a.left[0, nodes_a], b.left[0, nodes_b], batch.gain, table, pending, image)
        pairs = zip(words_a, map(words_b.__getitem__, image.tolist()), strict=True)
        result.append({word: other for word, other in sorted(pairs) if word and other})
    return result


def tree_distance(a: Sentence, b: Sentence, shape: Shape = PLAIN) -> int:
    """The distance of two sentences. For many, `prepare` and `distances` are far quicker."""
    both = prepare([a, b], shape)
    return int(distances(both, both, [0], [1])[0])


def tree_mapping(a: Sentence, b: Sentence, shape: Shape = PLAIN) -> dict[int, int]:
    """A cheapest edit mapping of two sentences, as `mappings` gives it."""
    both = prepare([a, b], shape)
    return mappings(both, both, [0], [1])[0]


def _joined(parts: Iterable[Any]) -> Array:
    return np.concatenate([np.empty(0, np.int32), *parts], dtype=np.int32)


def _chosen(forest: Forest, trees: ArrayLike | None) -> Array:
    """The indexes, checked here because the kernel checks none."""
    every = np.arange(len(forest))
    return every if trees is None else every[np.asarray(trees, np.int64).ravel()]


class _Batch:
    """Pairs of trees, and buffers that are large enough for each."""

    def __init__(self, a: Forest, b: Forest, trees_a: ArrayLike | None, trees_b: ArrayLike | None) -> None:
        if a.shape != b.shape:
            raise TreerewriteError(f"trees of different shapes cannot be compared: {a.shape} and {b.shape}")
        self.a, self.b = a, b
        self.trees_a, self.trees_b = _chosen(a, trees_a), _chosen(b, trees_b)
        if len(self.trees_a) != len(self.trees_b):
            raise TreerewriteError(f"{len(self.trees_a)} trees cannot be paired with {len(self.trees_b)}")
        n, m = a.sizes[self.trees_a] + 1, b.sizes[self.trees_b] + 1
        width = b.width[:, self.trees_b].max(axis=0)
        cells, stack = n * m, n * width
        too_large = (cells > MAX_CELLS) | (stack > 4 * MAX_CELLS)
        if too_large.any():
            pair = int(too_large.argmax())
            raise TreerewriteError(
                f"sentence {self.trees_a[pair] + 1:,} and its fellow have {n[pair] - 1:,} and "
                f"{m[pair] - 1:,} nodes, too many to compare in memory. Is the text split into sentences?"
            )
        self.rename = np.array([kernel.MARK, *(a.codes.get(name, -1) for name in b.codes)], np.int32)
        self.gain = np.empty(cells.max(initial=1), np.int32)
        self.rows = np.empty(stack.max(initial=1), np.int32)
        self.columns = np.empty((2, width.max(initial=1)), np.uint32)
        self.work = np.empty((5, max(n.max(initial=1), m.max(initial=1))), np.int32)

    def compare(self, pairs: slice, sides: Array, found: Array) -> None:
        a, b = self.a, self.b
        kernel.compare(
            a.starts, a.label, a.left, b.starts, b.label, b.left,
            self.rename, self.trees_a[pairs], self.trees_b[pairs], sides[pairs],
            self.gain, self.rows, self.columns, self.work, found[pairs],
        )  # fmt: skip
