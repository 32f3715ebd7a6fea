"""Which arcs of a tree cross others."""

from collections.abc import Sequence


def non_projective(heads: Sequence[int]) -> list[int]:
    """The words, numbered from 1, whose arc passes over a word that is not in their head's phrase."""
    if _is_projective(heads):
        return []
    kids: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        kids[head].append(word)
    downwards = kids[0].copy()
    for word in downwards:
        downwards += kids[word]
    phrase = [1 << word for word in range(len(kids))]  # Sets of words, as bits.
    for word in reversed(downwards):
        phrase[heads[word - 1]] |= phrase[word]
    return [w for w, head in enumerate(heads, 1) if abs((1 << w) - (1 << head)) & ~phrase[head]]


def _is_projective(heads: Sequence[int]) -> bool:
    """Whether no two arcs cross, counting one from word 0 to the root. Most sentences end here."""
    ends = [len(heads) + 1]
    for start, end in sorted([(h, -w) if h < w else (w, -h) for w, h in enumerate(heads, 1)]):
        while ends[-1] <= start:
            ends.pop()
        if -end > ends[-1]:
            return False
        ends.append(-end)
    return True
