"""Turning one language's word vectors onto another's, from a seed dictionary (Artetxe et al. 2017)."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Pairs = NDArray[np.int64]
"""Rows of a source word's number and its translation's."""

_BLOCK = 1024
_LEAST_GAIN = 1e-5


def normalised(vectors: Matrix) -> Matrix:
    """Of unit length and centred, so that the zero vector stands for no word in particular."""
    vectors = _unit(vectors)
    return _unit(vectors - vectors.mean(0))


def rotation(source: Matrix, target: Matrix, seed: Pairs, iterations: int) -> Matrix:
    """The orthogonal matrix that `source` is multiplied by.

    Each round solves the Procrustes problem. The next round's dictionary is the seed, and the words that are
    now each other's nearest neighbours. It ends when neighbours come no nearer.
    """
    turn, closeness = _solve(source, target, seed), -1.0
    for _ in range(iterations - 1):
        turned = source @ turn
        there, back = nearest(turned, target), nearest(target, turned)
        before, closeness = closeness, float((turned * target[there]).sum(1).mean())
        if closeness - before < _LEAST_GAIN:
            break
        mutual = np.flatnonzero(back[there] == np.arange(len(source)))
        turn = _solve(source, target, np.vstack([seed, np.column_stack([mutual, there[mutual]])]))
    return turn


def nearest(queries: Matrix, vectors: Matrix) -> NDArray[np.int64]:
    blocks = (queries[at : at + _BLOCK] @ vectors.T for at in range(0, len(queries), _BLOCK))
    return np.concatenate([block.argmax(1) for block in blocks])


def precision(source: Matrix, target: Matrix, pairs: Pairs) -> float:
    """The percentage of source words whose nearest target word is one of their translations."""
    words = np.unique(pairs[:, 0])
    found = zip(words.tolist(), nearest(source[words], target).tolist(), strict=True)
    return 100 * len({*found} & {*map(tuple, pairs.tolist())}) / len(words)


def _solve(source: Matrix, target: Matrix, pairs: Pairs) -> Matrix:
    left, _, right = np.linalg.svd(source[pairs[:, 0]].T @ target[pairs[:, 1]], full_matrices=False)
    return np.asarray(left @ right, np.float32)


def _unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9), np.float32)
