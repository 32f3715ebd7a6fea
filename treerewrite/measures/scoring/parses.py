"""What scoring keeps of a sentence."""

import re
from collections.abc import Sequence
from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.measures.shapes import Shape
from treerewrite.trees.comments import comment_value
from treerewrite.trees.layout import DEPREL, DEPS, FORM, LEMMA, MISC
from treerewrite.trees.scanning import NEWLINE, TAB, copy, find, stands_at
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import token_form, whole_tokens

ANNOTATED: Final = 7
"""How many cells a word has in `Parse.annotation`."""

_SPACES: Final = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs.


def without_spaces(text: str) -> str:
    return _SPACES.sub("", text)


@final
class Parse:
    """Its bytes have a tab after each item, which takes a tenth of the memory of a list."""

    def __init__(
        self,
        comments: bytes,
        tokens: list[tuple[int, int, str]],
        forms: bytes,
        heads: vec[i64],
        annotation: bytes,
        labels: bytes,
    ) -> None:
        self.comments = comments
        """Those up to its id, which is seldom asked for."""
        self.tokens = tokens
        """The first word, last word and form of each multiword token."""
        self.forms = forms
        self.heads = heads
        self.annotation = annotation
        """Each word's cells from LEMMA to DEPS. HEAD is only there to make that one piece of the input."""
        self.labels = labels
        """What head-word chains are made of."""

    def __reduce__(self) -> tuple[object, ...]:
        return Parse, (self.comments, self.tokens, self.forms, self.heads, self.annotation, self.labels)

    @property
    def sent_id(self) -> str | None:
        return comment_value(self.comments.decode(), "sent_id")

    def with_arcs(self, heads: Sequence[int], relations: Sequence[str]) -> Parse:
        cells = self.annotation.split(b"\t")
        for nth, relation in enumerate(relations):
            cells[nth * ANNOTATED + DEPREL - LEMMA] = relation.encode()
        return Parse(self.comments, self.tokens, self.forms, vec[i64](heads), b"\t".join(cells), self.labels)

    def listed_forms(self) -> list[str]:
        return self.forms.decode().split("\t")[:-1]

    def token_forms(self) -> list[str]:
        """The characters of each token, without spaces."""
        surface = self.listed_forms()
        for first, last, form in reversed(self.tokens):
            surface[first - 1 : last] = [form]
        return without_spaces("\t".join(surface)).split("\t")

    def token_count(self) -> int:
        count = len(self.heads)
        for first, last, _ in self.tokens:
            count -= last - first
        return count

    def text(self) -> str:
        return "".join(self.token_forms())

    def has_heads_of(self, other: Parse) -> bool:
        heads, others = self.heads, other.heads
        if len(heads) != len(others):
            return False
        at: i64 = 0
        while at < len(heads) and heads[at] == others[at]:
            at += 1
        return at == len(heads)

    def has_words_of(self, other: Parse) -> bool:
        return self.forms == other.forms and (
            self.tokens == other.tokens if self.tokens else not other.tokens
        )


def parses(shape: Shape, sentences: list[Sentence]) -> list[Parse]:
    by_form = shape.label == "form"
    found = []
    for sentence in sentences:
        parse = _as_edited(sentence) if sentence.edits or not sentence.layout.plain else _as_given(sentence)
        if not by_form:
            parse.labels = "\t".join([*shape.labels(sentence), ""]).encode()
        found.append(parse)
    return found


def _as_given(sentence: Sentence) -> Parse:
    """The quick way, for plain CoNLL-U that no rule has changed: copy pieces of the input."""
    cells, forms, annotation = sentence.cells, BytesWriter(), BytesWriter()
    block = cells.block
    for word in range(1, sentence.size + 1):
        lemma = cells.start(word, LEMMA)
        copy(forms, block, cells.start(word, FORM), lemma)
        copy(annotation, block, lemma, cells.start(word, MISC))
    tokens: list[tuple[int, int, str]] = [
        (token.first, token.last, cells.given(token.node, FORM)) for token in sentence.tokens
    ]
    heads, spelt = sentence.tree.heads[1 : sentence.size + 1], forms.getvalue()
    return Parse(_up_to_id(sentence), tokens, spelt, heads, annotation.getvalue(), spelt)


def _as_edited(sentence: Sentence) -> Parse:
    cells, forms, annotation = sentence.cells, BytesWriter(), BytesWriter()
    graph, numbering = sentence.graph(), sentence.numbering()
    numbers = numbering.numbers
    heads = vec[i64]([0] * sentence.tree.length)
    for word in sentence.tree.order():
        heads[numbers[word] - 1] = numbers[sentence.tree.heads[word]]
        cells.write(forms, word, FORM)
        forms.append(TAB)
        for column in range(LEMMA, DEPS):
            cells.write(annotation, word, column)
            annotation.append(TAB)
        if graph.is_stale(word, numbering):
            graph.write(annotation, word, numbering)
        else:
            cells.write_given(annotation, word, DEPS)
        annotation.append(TAB)
    tokens: list[tuple[int, int, str]] = [
        (numbers[token.first], numbers[token.last], token_form(sentence, token))
        for token in whole_tokens(sentence)
    ]
    spelt = forms.getvalue()
    return Parse(_up_to_id(sentence), tokens, spelt, heads, annotation.getvalue(), spelt)


def _up_to_id(sentence: Sentence) -> bytes:
    """The comments, without those after a `sent_id` in its usual spelling: they hold the long text."""
    comments = sentence.comment_bytes()
    line: i64 = 0
    while line < len(comments):
        end = find(comments, NEWLINE, line, len(comments))
        if stands_at(comments, line, end, b"# sent_id ="):
            return comments[:end]
        line = end + 1
    return comments
