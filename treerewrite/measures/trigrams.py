"""KLcpos3 (Rosa and Žabokrtský 2015): how ill a source's UPOS trigrams predict a target's."""

from collections import Counter
from math import fsum, log
from typing import TYPE_CHECKING

from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.trees.layout import UPOS
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

Trigrams = Counter[tuple[str, str, str]]
_EDGE = ""


def klcpos3(target: Source, source: Source) -> float:
    """The divergence of two treebanks: lower is nearer. It is not symmetric. `rank` takes rules."""
    return divergence(trigrams(target), trigrams(source))


def divergence(target: Trigrams, source: Trigrams) -> float:
    """KL(target || source) in nats. A trigram of the target that the source lacks counts once there."""
    target_total, source_total = target.total(), source.total() + len(target.keys() - source.keys())
    terms = (n * log(n * source_total / (target_total * (source[gram] or 1))) for gram, n in target.items())
    return fsum(terms) / target_total


def trigrams(source: Source) -> Trigrams:
    """Each word's tag with those of its neighbours. Beyond the sentence, the tag is empty."""
    return trigram_counts(treebank(source), None)[0]


def trigram_counts(source: Treebank, rules: RuleSet | None) -> list[Trigrams]:
    """The trigrams and, with rules, the trigrams after them."""
    totals: list[Trigrams] = []
    for stage in source.survey(_count, rules, whole_trees=False):
        totals.append(Counter())
        for counts in stage:
            totals[-1].update(counts)
    if all(tag == "_" for _, tag, _ in totals[0]):
        raise TreerewriteError(f"{source.name} has no UPOS tags, which KLcpos3 needs")
    return totals


def _count(sentences: list[Sentence]) -> Trigrams:
    tags = [_EDGE]
    for sentence in sentences:
        tags += sentence.in_order(UPOS)
        tags.append(_EDGE)
    counts = Counter(zip(tags, tags[1:], tags[2:], strict=False))
    return Counter({gram: count for gram, count in counts.items() if gram[1] != _EDGE})
