"""The head-word-chain metric (Liu and Gildea 2005): BLEU's n-grams, taken down the tree."""

from collections import Counter
from collections.abc import Sequence

from treerewrite.measures.scoring.attachment import Stretch, Tally
from treerewrite.measures.scoring.parses import Parse

LONGEST = 4


def chain_tallies(parts: Sequence[Stretch], longest: int = LONGEST) -> list[Tally]:
    """For each length that occurs, from 1: the system's chains that its gold sentence has too, clipped."""
    totals: list[list[int]] = []
    for gold, system in parts:
        (labels, links), (other_labels, other_links) = _words(gold), _words(system)
        chains, others = labels, other_labels
        for length in range(longest):
            if length:
                chains, others = _longer(chains, links), _longer(others, other_links)
            ours, theirs = list(filter(None, chains)), list(filter(None, others))
            if not ours and not theirs:
                break
            if length == len(totals):
                totals.append([0, 0, 0])
            total = totals[length]
            total[0] += _clipped(ours, theirs)
            total[1] += len(ours)
            total[2] += len(theirs)
    return [Tally(*total) for total in totals]


def _words(parses: Sequence[Parse]) -> tuple[list[str], list[tuple[int, str]]]:
    """Each word's chain of length 1, after an empty one for word 0; and each word's head and label."""
    labels: list[str] = [""]
    heads: list[int] = [0]
    for parse in parses:
        start = len(heads) - 1
        heads += [head and head + start for head in parse.heads] if start else parse.heads
        labels += parse.labels.replace("\t", "\n\t").split("\t")
        labels[-1] += "\n"
    return labels, list(zip(heads, labels, strict=True))


def _longer(chains: list[str], links: list[tuple[int, str]]) -> list[str]:
    """Each word's chain with one more head, or an empty one where the word is not that deep."""
    return [chains[head] and chains[head] + label for head, label in links]


def _clipped(gold: list[str], system: list[str]) -> int:
    if gold == system:
        return len(gold)
    distinct = set(system)
    if len(distinct) == len(system):
        return len(distinct.intersection(gold))
    return (Counter(gold) & Counter(system)).total()
