"""What scoring keeps of a sentence."""

import re
from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from treerewrite.measures.shapes import Shape
from treerewrite.trees.fields import nfc, universal
from treerewrite.trees.layout import FORM
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs.


class Parse(NamedTuple):
    sent_id: str | None
    text: str
    """The characters of its tokens, without spaces."""
    tokens: list[tuple[int, int, str]]
    """The first word, last word and form of each multiword token."""
    forms: str
    """With tabs between, which takes a tenth of the memory of a list."""
    heads: list[int]
    relations: list[str]
    labels: str
    """What head-word chains are made of, with tabs between."""


class Span(NamedTuple):
    """A word's characters in the text. The words of a multiword token are `fused`, and share its span."""

    start: int
    end: int
    fused: bool
    form: str


def parses(shape: Shape, sentences: list[Sentence]) -> list[Parse]:
    found = []
    for sentence in sentences:
        if sentence.edits:  # Writing decides which multiword tokens are left.
            sentence = parse_sentence(write_sentence(sentence), sentence.layout)
        tokens = [(token.first, token.last, token.cells[FORM]) for token in sentence.ranges]
        surface = sentence.form[1:]
        forms = "\t".join(surface)
        for first, last, form in reversed(tokens):
            surface[first - 1 : last] = [form]
        text = _SPACES.sub("", "".join(surface))
        relations = list(map(intern, map(universal, sentence.deprel[1:])))
        labels = nfc(forms) if shape.label == "form" else "\t".join(shape.labels(sentence)[1:])
        found.append(Parse(sentence.sent_id, text, tokens, forms, sentence.head[1:], relations, labels))
    return found


def spans(sentences: Sequence[Parse]) -> list[Span]:
    """Where each word of these sentences is in their text."""
    found = []
    start = end = 0
    for parse in sentences:
        tokens = {first: (last, form) for first, last, form in parse.tokens}
        fused_to = 0
        for word, form in enumerate(parse.forms.split("\t"), 1):
            if word in tokens:
                fused_to, surface = tokens[word]
                start, end = end, end + len(_SPACES.sub("", surface))
            elif word > fused_to:
                form = _SPACES.sub("", form)
                start, end = end, end + len(form)
            found.append(Span(start, end, word <= fused_to, form))
    return found
