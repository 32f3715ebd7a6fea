"""How good a UDPipe model is on trees that it was not trained on."""

from collections.abc import Iterable
from itertools import chain
from operator import eq
from statistics import fmean

from treerewrite.formats.columns import column, running_text
from treerewrite.formats.parsing import Parser
from treerewrite.measures import attachment_scores
from treerewrite.measures.scoring.attachment import TextError
from treerewrite.trees.any_sentence import AnySentence, as_sentence


def accuracy(parser: Parser, gold: Iterable[AnySentence]) -> dict[str, float | None]:
    """Scores from 0 to 1: given the gold words, and (`raw_`, as F1) given each sentence's text alone.

    A score is None if the model lacks the part that it needs.
    """
    trees = [as_sentence(sentence) for sentence in gold]
    parsed = list(map(parser.reparse, trees))
    scores: dict[str, float | None] = dict.fromkeys(["upos", "feats", "lemma"])
    for name in scores if parser.tags else ():
        ours, theirs = (chain.from_iterable(column(s, name) for s in side) for side in (parsed, trees))
        scores[name] = fmean(map(eq, ours, theirs, strict=True))
    given = attachment_scores(trees, parsed)
    scores.update(uas=given.uas.f1, las=given.las.f1, raw_words=None, raw_uas=None, raw_las=None)
    if parser.tokenises and parser.tags:
        try:
            raw = attachment_scores(trees, parser.parse("\n".join(map(running_text, trees))))
        except TextError:  # The treebank has characters that `parse` normalises.
            return scores
        scores.update(raw_words=raw.words.f1, raw_uas=raw.uas.f1, raw_las=raw.las.f1)
    return scores
