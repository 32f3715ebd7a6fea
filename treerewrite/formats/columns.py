"""A sentence as plain lists in reading order, which is what every model input is made from."""

from treerewrite.trees.fields import COLUMN_OF
from treerewrite.trees.layout import MISC
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spacing import Spacing
from treerewrite.trees.word import Word

EMPTY_LINE = Word("_", upos="X", deprel="root", misc="EmptyLine=Yes")
"""CoNLL-U has no tree without words, so this one word stands for an empty line of text."""


def is_empty_line(sentence: Sentence) -> bool:
    return sentence.size == 1 and EMPTY_LINE.misc in sentence.cells.given(1, MISC)


def column(sentence: Sentence, name: str) -> list[str]:
    """A field, such as "form" or "deprel", of each word that is left."""
    return sentence.in_order(COLUMN_OF[name])


def origins(sentence: Sentence) -> list[int]:
    """Where each word was in the input, from 0. A word that a rule added has -1."""
    size = sentence.size
    return [word - 1 if word <= size else -1 for word in sentence.order] if sentence.edits else [*range(size)]


def running_text(sentence: Sentence) -> str:
    """The words as they are written: multiword tokens whole, and no space where MISC says so."""
    return Spacing(sentence).text()
