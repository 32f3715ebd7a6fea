"""A sentence as plain lists in reading order, which is what every model input is made from."""

from treerewrite.corpus.treebank import in_order
from treerewrite.trees.fields import value
from treerewrite.trees.layout import FORM, MISC
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence, Word
from treerewrite.trees.writer import write_sentence

EMPTY_LINE = Word("_", upos="X", deprel="root", misc="EmptyLine=Yes")
"""CoNLL-U has no tree without words, so this one word stands for an empty line of text."""


def is_empty_line(sentence: Sentence) -> bool:
    return sentence.size == 1 and EMPTY_LINE.misc in sentence.original(MISC)[1]


def column(sentence: Sentence, name: str) -> list[str]:
    """A field, such as "form" or "deprel", of each word that is left."""
    return in_order(sentence, getattr(sentence, name))


def origins(sentence: Sentence) -> list[int]:
    """Where each word was in the input, from 0. A word that a rule added has -1."""
    size = sentence.size
    return [word - 1 if word <= size else -1 for word in sentence.order] if sentence.edits else [*range(size)]


def running_text(sentence: Sentence) -> str:
    """The words as they are written: multiword tokens whole, and no space where MISC says so."""
    if sentence.edits:
        sentence = parse_sentence(write_sentence(sentence), sentence.layout)
    tokens = [_spaced(*cells) for cells in zip(sentence.form, sentence.misc, strict=True)]
    for first, last, cells in sentence.ranges:
        tokens[first : last + 1] = [_spaced(cells[FORM], cells[MISC])] + [""] * (last - first)
    return "".join(tokens[1:]).rstrip()


def _spaced(form: str, misc: str) -> str:
    return form if value(misc, "SpaceAfter") == "No" else form + " "
