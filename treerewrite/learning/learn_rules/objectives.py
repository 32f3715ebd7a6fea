"""What the learner lowers: the head-aware distance to the translations, or the crossings of alignments."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Protocol

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from treerewrite.measures.alignments import Links, crossings, follow
from treerewrite.measures.edit_distance.forest import (
    Forest,
    distances,
    mappings,
    normalised,
    prepare,
)
from treerewrite.measures.edit_distance.postorder import MARK
from treerewrite.measures.shapes import HEAD_AWARE
from treerewrite.measures.significance import unrelated
from treerewrite.trees.sentence import Sentence

DRAWS = 3
"""How many unrelated targets each sentence is compared with."""
Array = NDArray[Any]
type Numbers = array[int]


def numbers(values: Iterable[int] = ()) -> Numbers:
    return array("q", values)


_column = vec[i64]


Sketch = tuple[int, Numbers, Numbers, Numbers]
"""Enough of a tree to measure it: its place among the pairs, heads and labels by word number, and order."""


class Gauge(Protocol):
    """Figures are arrays with a row for each of `names`, and a column for each sentence. Lower is better."""

    names: tuple[str, ...]
    codes: dict[str, int]
    """The number that sketches have for each relation."""

    def measure(self, sentences: Sequence[Sentence], places: Sequence[int]) -> Array: ...
    def estimate(self, sketches: Sequence[Sketch]) -> Array: ...


class Distances:
    names: tuple[str, ...] = ("distance", "normalised")

    def __init__(self, targets: Sequence[Sentence], seed: int) -> None:
        self.targets = targets
        self.codes: dict[str, int] = defaultdict(count(MARK + 1).__next__)
        self._forest = prepare(targets, HEAD_AWARE)
        self._others = [unrelated(self._forest.sizes, seed + draw) for draw in range(DRAWS)]

    def measure(self, sentences: Sequence[Sentence], places: Sequence[int]) -> Array:
        return self._figures(prepare(sentences, HEAD_AWARE), places)

    def control(self, sentences: Sequence[Sentence], places: Sequence[int]) -> Array:
        """The same figures against other targets of like length."""
        forest = prepare(sentences, HEAD_AWARE)
        mean: Array = np.mean(
            [self._figures(forest, others[list(places)]) for others in self._others], axis=0
        )
        return mean

    def estimate(self, sketches: Sequence[Sketch]) -> Array:
        forest = prepare([], HEAD_AWARE)
        forest.trees.codes.update(self.codes)
        for _, heads, labels, order in sketches:
            forest.trees.add(_column(heads), _column(labels), _column(order))
        return self._figures(forest, [place for place, _, _, _ in sketches])

    def images(self, sentences: Sequence[Sentence], places: Sequence[int]) -> list[dict[int, int]]:
        """The edit mapping of each sentence to its translation."""
        return mappings(prepare(sentences, HEAD_AWARE), self._forest, None, places)

    def _figures(self, forest: Forest, places: Sequence[int] | Array) -> Array:
        raw = distances(forest, self._forest, None, places)
        return np.array([raw, normalised(raw, forest, self._forest, None, places)])


class Crossings:
    names: tuple[str, ...] = ("crossings",)

    def __init__(self, alignments: Sequence[Links]) -> None:
        self.alignments = alignments
        self.codes: dict[str, int] = defaultdict(count(MARK + 1).__next__)

    def measure(self, sentences: Sequence[Sentence], places: Sequence[int]) -> Array:
        return self._figures(zip(places, (s.order for s in sentences), strict=True))

    def estimate(self, sketches: Sequence[Sketch]) -> Array:
        return self._figures((place, order) for place, _, _, order in sketches)

    def _figures(self, orders: Iterable[tuple[int, Sequence[int]]]) -> Array:
        return np.array(
            [[crossings(follow(self.alignments[place], order)) for place, order in orders]], float
        )
