"""Which arcs of a tree cross others."""

from collections.abc import Sequence

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.errors import TreerewriteError
from treerewrite.trees.tree import GONE, Tree


def non_projective(heads: Sequence[int]) -> list[int]:
    """The words, numbered from 1, whose arc passes over a word that is not in their head's phrase."""
    return list(crossing_arcs(tree_of(heads)))


def tree_of(heads: Sequence[int]) -> Tree:
    """The tree that a HEAD column describes."""
    size = len(heads)
    column = vec[i64]([GONE] * (size + 1))
    for word, head in enumerate(heads, 1):
        column[word] = head
        if not 0 <= column[word] <= size:
            raise TreerewriteError(f"the head {head} is out of range: there are {size} words")
    tree = Tree(column, size)
    if len(tree.walk()) != size:
        raise TreerewriteError("the heads form a cycle")
    return tree


def crossing_arcs(tree: Tree) -> vec[i64]:
    """The words whose arc is not projective, in reading order."""
    firsts, lasts = unbroken_stretches(tree)
    crossing = vec[i64]()
    word = tree.following[0]
    while word:
        head = tree.heads[word]
        if head and not tree.ranks[firsts[head]] <= tree.ranks[word] <= tree.ranks[lasts[head]]:
            crossing = append(crossing, word)
        word = tree.following[word]
    return crossing


def unbroken_stretches(tree: Tree) -> tuple[vec[i64], vec[i64]]:
    """For each word, the first and last word of the stretch around it that is all in its phrase.

    An arc is projective just if its dependent lies in its head's stretch.
    """
    count, walk = len(tree.heads), tree.walk()
    # In preorder, a phrase is one interval.
    sizes, starts, taken = vec[i64]([1] * count), vec[i64]([0] * count), vec[i64]([1] * count)
    for at in range(len(walk) - 1, -1, -1):
        sizes[tree.heads[walk[at]]] += sizes[walk[at]]
    for word in walk:
        head = tree.heads[word]
        starts[word] = starts[head] + taken[head]
        taken[head] += sizes[word]
    firsts, lasts = vec[i64]([0] * count), vec[i64]([0] * count)
    for at in range(len(walk) - 1, -1, -1):
        word = first = last = walk[at]
        start, end = starts[word], starts[word] + sizes[word]
        # A neighbour in the phrase is lower down, so its own stretch is known, and is in the phrase too.
        while start < starts[tree.preceding[first]] < end:
            first = firsts[tree.preceding[first]]
        while start < starts[tree.following[last]] < end:
            last = lasts[tree.following[last]]
        firsts[word], lasts[word] = first, last
    return firsts, lasts
