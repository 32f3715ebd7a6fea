"""Prepared trees, and their distances and edit mappings in batches.

numpy takes longer to load than a small job takes to run, so only what gives an array imports it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from treerewrite.errors import TreerewriteError
from treerewrite.measures.edit_distance.kernel import Comparison
from treerewrite.measures.edit_distance.postorder import Postorder
from treerewrite.measures.shapes import PLAIN, Shape
from treerewrite.trees.any_sentence import AnySentence, as_sentence

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]
type Indexes = ArrayLike | None


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees ready for the kernel. It pickles, and can be compared with any other of the same shape."""

    shape: Shape
    trees: Postorder

    def __len__(self) -> int:
        return self.trees.count()

    @property
    def sizes(self) -> Array:
        """The nodes of each tree, counting the marks of a head-aware one."""
        import numpy as np

        return np.diff(np.array(memoryview(self.trees.starts)))


def prepare(sentences: Iterable[AnySentence], shape: Shape = PLAIN) -> Forest:
    """The trees of these sentences as they now are, edits included. Prepare many at once, if you can."""
    trees, label = Postorder(bool(shape.head_aware)), shape.label_source
    listed = [as_sentence(sentence) for sentence in sentences]
    trees.add_sentences(listed, label.column, label.with_tag, label.tidy, bool(shape.punctuation))
    return Forest(shape, trees)


def joined(forests: Iterable[Forest], shape: Shape) -> Forest:
    """One forest from several of this shape, which may have been prepared in other processes."""
    whole = prepare([], shape)
    for forest in forests:
        whole.trees.take_in(forest.trees)
    return whole


def distances(a: Forest, b: Forest, trees_a: Indexes = None, trees_b: Indexes = None) -> Array:
    """The distance of each tree of `a` to its fellow in `b`, or of `a[trees_a[i]]` to `b[trees_b[i]]`."""
    import numpy as np

    return np.array(comparison(a, b, _listed(a, trees_a), _listed(b, trees_b)).distances(), np.int64)


def normalised(raw: Array, a: Forest, b: Forest, trees_a: Indexes = None, trees_b: Indexes = None) -> Array:
    """Each distance over the sum of both sizes."""
    sizes = a.sizes[_listed(a, trees_a)] + b.sizes[_listed(b, trees_b)]
    shares: Array = raw / sizes.clip(min=1)
    return shares


def mappings(a: Forest, b: Forest, trees_a: Indexes = None, trees_b: Indexes = None) -> list[dict[int, int]]:
    """For each pair, a cheapest edit mapping: {word of a: word of b}, by their word numbers.

    A word of `a` that is missing is deleted, and one of `b` inserted. Mapped words may differ in label.
    Marks are left out, and so is a word that maps to one.
    """
    return comparison(a, b, _listed(a, trees_a), _listed(b, trees_b)).mappings()


def tree_distance(a: AnySentence, b: AnySentence, shape: Shape = PLAIN) -> int:
    """The distance of two sentences. For many, `prepare` and `distances` are quicker."""
    both = prepare([a, b], shape)
    return comparison(both, both, [0], [1]).distances()[0]


def tree_mapping(a: AnySentence, b: AnySentence, shape: Shape = PLAIN) -> dict[int, int]:
    """A cheapest edit mapping of two sentences, as `mappings` gives it."""
    both = prepare([a, b], shape)
    return comparison(both, both, [0], [1]).mappings()[0]


def comparison(a: Forest, b: Forest, trees_a: list[int], trees_b: list[int]) -> Comparison:
    if a.shape != b.shape:
        raise TreerewriteError(f"trees of different shapes cannot be compared: {a.shape} and {b.shape}")
    if len(trees_a) != len(trees_b):
        raise TreerewriteError(f"{len(trees_a)} trees cannot be paired with {len(trees_b)}")
    return Comparison(a.trees, b.trees, trees_a, trees_b)


def _listed(forest: Forest, trees: Indexes) -> list[int]:
    if trees is None:
        return list(range(len(forest)))
    import numpy as np

    indexes: list[int] = np.arange(len(forest))[np.asarray(trees, np.int64).ravel()].tolist()
    return indexes
