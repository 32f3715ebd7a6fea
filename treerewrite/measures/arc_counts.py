"""Counting arcs by relation: how many, on which side, and how many cross others."""

from typing import final

from mypy_extensions import i64

from treerewrite.trees.layout import DEPREL
from treerewrite.trees.projectivity import crossing_arcs
from treerewrite.trees.sentence import Sentence


@final
class _Count:
    def __init__(self) -> None:
        self.arcs: i64 = 0
        self.dependent_first: i64 = 0
        self.non_projective: i64 = 0


def count_arcs(sentences: list[Sentence]) -> tuple[dict[str, tuple[int, int, int]], int]:
    """The three counts for each DEPREL, and the number of sentences that have a non-projective arc."""
    counts: dict[str, _Count] = {}
    tangled = 0
    for sentence in sentences:
        cells, tree = sentence.cells, sentence.tree
        for word in tree.walk():
            head = tree.heads[word]
            if not head:
                continue
            deprel = cells.text(word, DEPREL)
            count = counts.get(deprel)
            if count is None:
                count = counts[deprel] = _Count()
            count.arcs += 1
            if tree.ranks[word] < tree.ranks[head]:
                count.dependent_first += 1
        crossing = crossing_arcs(tree)
        if len(crossing):
            tangled += 1
        for word in crossing:
            counts[cells.text(word, DEPREL)].non_projective += 1
    listed: dict[str, tuple[int, int, int]] = {
        deprel: (count.arcs, count.dependent_first, count.non_projective) for deprel, count in counts.items()
    }
    return listed, tangled
