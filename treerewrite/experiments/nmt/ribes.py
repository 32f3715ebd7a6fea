"""RIBES (Isozaki et al. 2010): how well a translation keeps the reference's word order."""

from collections.abc import Sequence
from itertools import combinations
from math import exp

_PRECISION_WEIGHT, _BREVITY_WEIGHT = 0.25, 0.10


def ribes(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """From 0 to 1: the share of aligned word pairs in order, less for unaligned words or too few."""
    places = [place for at in range(len(hypothesis)) if (place := _align(hypothesis, reference, at)) >= 0]
    if len(places) < 2 and not len(places) == len(reference) == 1:
        return 0.0
    orders = [first < second for first, second in combinations(places, 2)] or [True]
    precision = len(places) / len(hypothesis)
    brevity = min(1.0, exp(1 - len(reference) / len(hypothesis)))
    return float(sum(orders) / len(orders) * precision**_PRECISION_WEIGHT * brevity**_BREVITY_WEIGHT)


def _align(hypothesis: Sequence[str], reference: Sequence[str], at: int) -> int:
    """A word's place in the reference, or -1: by the least context, left or right, that is once in each."""
    texts = (hypothesis, reference)
    same = [[place for place, word in enumerate(words) if word == hypothesis[at]] for words in texts]
    sides = {-1: same, 1: same}
    for reach in range(len(hypothesis)):
        for direction, (mine, theirs) in list(sides.items()):
            step = direction * reach
            if not theirs or not 0 <= at + step < len(hypothesis):
                del sides[direction]
                continue
            mine, theirs = sides[direction] = [
                [p for p in places if 0 <= p + step < len(words) and words[p + step] == hypothesis[at + step]]
                for words, places in zip(texts, (mine, theirs), strict=True)
            ]
            if len(mine) == len(theirs) == 1:
                return theirs[0]
    return -1
