"""Whether a change in a mean is more than chance, and more than any rewriting would give."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treerewrite.errors import TreerewriteError
from treerewrite.measures.before_after import SAMPLES, Change


def paired_bootstrap(before: ArrayLike, after: ArrayLike, *, samples: int = SAMPLES, seed: int = 0) -> Change:
    """Resample the sentences, each with both of its figures, and take percentiles of the mean difference."""
    old, new = np.asarray(before, float), np.asarray(after, float)
    if old.ndim != 1 or old.shape != new.shape or not len(old):
        raise TreerewriteError(
            "the bootstrap needs one figure before and one after for each of some sentences"
        )
    if samples < 1:
        raise TreerewriteError(f"samples must be 1 or more, not {samples}")
    # Differences repeat, so it is far quicker to draw how often each is picked than to pick sentences.
    values, counts = np.unique(new - old, return_counts=True)
    random = np.random.default_rng(seed)
    step = max(1, (1 << 20) // len(values))
    draws = (
        random.multinomial(len(old), counts / len(old), min(step, samples - done))
        for done in range(0, samples, step)
    )
    means = np.concatenate([(picked * values).sum(axis=1) for picked in draws]) / len(old)
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    rarer = int(min((means <= 0).sum(), (means >= 0).sum()))
    p = min(1.0, 2 * (rarer + 1) / (samples + 1))
    return Change(float(old.mean()), float(new.mean()), float((new - old).mean()), low, high, p)


def unrelated(lengths: ArrayLike, seed: int = 0) -> NDArray[np.int64]:
    """For each target sentence, the index of another of like length. Each is used once.

    A rule set that gains as much against these as against the translations has only learnt what target
    trees look like in general. Pass `Forest.sizes`, and give the result to `distances` as `trees_b`.
    """
    sizes = np.asarray(lengths)
    if len(sizes) < 2:
        raise TreerewriteError("unrelated targets need two sentences or more")
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), sizes))
    neighbours = np.arange(len(sizes)) ^ 1
    if len(sizes) % 2:
        neighbours[-3:] = len(sizes) - np.array([2, 1, 3])
    others = np.empty(len(sizes), np.int64)
    others[order] = order[neighbours]
    return others
