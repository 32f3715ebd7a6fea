"""The sentences that a learner works on."""

from treerewrite.corpus.treebank import Treebank
from treerewrite.errors import TreerewriteError
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence


def trees(source: Treebank) -> list[Sentence]:
    """Copies, whose word numbers are their places."""
    found = [build_sentence(s.words(), s.comments) if s.edits else s for s in source.sentences()]
    if not found:
        raise TreerewriteError(f"{source.name} has no sentences")
    return found


def label(sentence: Sentence, place: int) -> str:
    """How a report names a sentence: by its id, or else by its place from 1."""
    return sentence.sent_id or str(place + 1)
