"""Keeping parallel inputs parallel when a job goes on past bad sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from treerewrite.corpus import reading_options
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.treebank import Treebank
from treerewrite.measures.pairing import PairingError, pair_translations
from treerewrite.trees.comments import comment_value
from treerewrite.trees.sentence import Sentence


class InStep(NamedTuple):
    treebanks: list[Treebank]
    left_out: set[int]
    """The places, from 0, of the first treebank's sentences that are gone."""

    def lines[Line](self, lines: Sequence[Line]) -> list[Line]:
        """Of a line for each of the first treebank's sentences, those that still have theirs."""
        return [line for place, line in enumerate(lines) if place not in self.left_out]


class _Side:
    """All of a treebank's sentences, the bad ones too."""

    def __init__(self, source: Treebank, whole_trees: bool) -> None:
        self.source = source
        self.sentences: list[Sentence] = []
        for part in source.parts(whole_trees):
            found = iter(part.reader().read, None) if isinstance(part, Chunk) else part
            self.sentences += [sentence for sentence in found if sentence.size or sentence.fault]
        texts = [s.comments if s.size else s.block.decode(errors="replace") for s in self.sentences]
        self.ids = [comment_value(text, "sent_id") for text in texts]
        self.parallel_ids = [comment_value(text, "parallel_id") for text in texts]
        self.left_out = {place for place, sentence in enumerate(self.sentences) if sentence.fault}

    def fellows(self, other: _Side, by_position: bool) -> dict[int, int]:
        try:
            ids, parallel_ids = (self.ids, other.ids), (self.parallel_ids, other.parallel_ids)
            return dict(enumerate(pair_translations(ids, parallel_ids, "", "", by_position).fellows))
        except PairingError:  # The job may allow that. If not, it says so itself.
            places = {sent_id: place for place, sent_id in enumerate(other.ids) if sent_id}
            return {place: places[sent_id] for place, sent_id in enumerate(self.ids) if sent_id in places}

    def rest(self) -> Treebank:
        kept = [sentence for place, sentence in enumerate(self.sentences) if place not in self.left_out]
        return Treebank(kept, name=self.source.name, encoding=self.source.encoding)


def in_step(treebanks: Sequence[Treebank], by_position: bool = False, whole_trees: bool = True) -> InStep:
    """The treebanks without their bad sentences, and without those sentences' fellows in the others."""
    if not reading_options.current().keeps_going:
        return InStep(list(treebanks), set())
    first, *others = sides = [_Side(source, whole_trees) for source in treebanks]
    pairings = [(other, first.fellows(other, by_position)) for other in others]
    for other, fellows in pairings:
        first.left_out |= {place for place, fellow in fellows.items() if fellow in other.left_out}
    for other, fellows in pairings:
        other.left_out |= {fellow for place, fellow in fellows.items() if place in first.left_out}
    return InStep([side.rest() for side in sides], first.left_out)
