"""Answers about phrases that take no walk through them. Only a long sentence is worth the making."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64


@final
class PhraseIndex:
    """In preorder, a phrase is one interval. Segment trees give an interval's first and last word."""

    def __init__(self, preorder: vec[i64], heads: vec[i64], ranks: vec[i64]) -> None:
        size = len(preorder)
        self._size = size
        self._ranks = ranks
        self._starts = vec[i64]([-1] * len(heads))
        self._ends = vec[i64]([-1] * len(heads))
        self._firsts = vec[i64]([0] * (2 * size))
        self._lasts = vec[i64]([0] * (2 * size))
        for at in range(size - 1, -1, -1):
            word = preorder[at]
            self._starts[word] = at
            self._ends[word] = max(self._ends[word], at + 1)
            self._ends[heads[word]] = max(self._ends[heads[word]], self._ends[word])
            self._firsts[size + at] = self._lasts[size + at] = word
        for node in range(size - 1, 0, -1):
            self._firsts[node] = outermost(ranks, self._firsts[2 * node], self._firsts[2 * node + 1], False)
            self._lasts[node] = outermost(ranks, self._lasts[2 * node], self._lasts[2 * node + 1], True)

    def is_below(self, word: i64, top: i64) -> bool:
        return self._starts[top] < self._starts[word] < self._ends[top]

    def edge(self, top: i64, last: bool, without: i64) -> i64:
        if not without:
            return self._edge_of(self._starts[top], self._ends[top], last)
        before = self._edge_of(self._starts[top], self._starts[without], last)
        after = self._edge_of(self._ends[without], self._ends[top], last)
        return outermost(self._ranks, before, after, last)

    def _edge_of(self, start: i64, end: i64, last: bool) -> i64:
        nodes = self._lasts if last else self._firsts
        low, high = start + self._size, end + self._size
        found: i64 = 0
        while low < high:
            if low % 2:
                found = outermost(self._ranks, found, nodes[low], last)
                low += 1
            if high % 2:
                high -= 1
                found = outermost(self._ranks, found, nodes[high], last)
            low, high = low // 2, high // 2
        return found


def outermost(ranks: vec[i64], one: i64, other: i64, last: bool) -> i64:
    """The first of two words, or the last. 0 is no word."""
    if not one or not other:
        return one or other
    return other if (ranks[other] > ranks[one]) == last else one
