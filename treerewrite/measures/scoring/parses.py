"""What scoring keeps of a sentence."""

import re
from collections.abc import Sequence
from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.measures.shapes import Shape
from treerewrite.trees.fields import nfc
from treerewrite.trees.layout import DEPREL, DEPS, FORM, LEMMA
from treerewrite.trees.scanning import TAB, copy
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import token_form, whole_tokens

ANNOTATED: Final = DEPS - LEMMA + 1
"""How many cells a word has in `Parse.annotation`."""

_SPACES: Final = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs.


def without_spaces(text: str) -> str:
    return _SPACES.sub("", text)


@final
class Parse:
    """Its bytes have a tab after each item, which takes a tenth of the memory of a list."""

    def __init__(
        self,
        sent_id: str | None,
        tokens: list[tuple[int, int, str]],
        forms: bytes,
        heads: vec[i64],
        annotation: bytes,
        labels: bytes,
    ) -> None:
        self.sent_id = sent_id
        self.tokens = tokens
        """The first word, last word and form of each multiword token."""
        self.forms = forms
        self.heads = heads
        self.annotation = annotation
        """Each word's cells from LEMMA to DEPS. HEAD is only there to make that one piece of the input."""
        self.labels = labels
        """What head-word chains are made of."""

    def __reduce__(self) -> tuple[object, ...]:
        return Parse, (self.sent_id, self.tokens, self.forms, self.heads, self.annotation, self.labels)

    def with_arcs(self, heads: Sequence[int], relations: Sequence[str]) -> Parse:
        cells = self.annotation.split(b"\t")
        for nth, relation in enumerate(relations):
            cells[nth * ANNOTATED + DEPREL - LEMMA] = relation.encode()
        return Parse(self.sent_id, self.tokens, self.forms, vec[i64](heads), b"\t".join(cells), self.labels)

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

    def has_words_of(self, other: Parse) -> bool:
        return self.forms == other.forms and self.tokens == other.tokens


def parses(shape: Shape, sentences: list[Sentence]) -> list[Parse]:
    by_form = shape.label == "form"
    found = []
    for sentence in sentences:
        cells, tree = sentence.cells, sentence.tree
        numbers, order = tree.numbers(), tree.order()
        out = BytesWriter()
        heads = vec[i64]([0] * len(order))
        for word in order:
            cells.write(out, word, FORM)
            out.append(TAB)
            heads[numbers[word] - 1] = numbers[tree.heads[word]]
        forms = out.getvalue()
        labels = _in_nfc(forms) if by_form else "\t".join([*shape.labels(sentence), ""]).encode()
        tokens: list[tuple[int, int, str]] = [
            (numbers[token.first], numbers[token.last], token_form(sentence, token))
            for token in whole_tokens(sentence)
        ]
        found.append(Parse(sentence.sent_id, tokens, forms, heads, _annotation(sentence, order), labels))
    return found


def _annotation(sentence: Sentence, order: vec[i64]) -> bytes:
    cells, out = sentence.cells, BytesWriter()
    if cells.layout.plain and not sentence.edits:
        for word in order:
            copy(out, cells.block, cells.start(word, LEMMA), cells.end(word, DEPS) + 1)
        return out.getvalue()
    graph, numbering = sentence.graph(), sentence.numbering()
    for word in order:
        for column in range(LEMMA, DEPS):
            cells.write(out, word, column)
            out.append(TAB)
        if graph.is_stale(word, numbering):
            graph.write(out, word, numbering)
        else:
            cells.write_given(out, word, DEPS)
        out.append(TAB)
    return out.getvalue()


def _in_nfc(data: bytes) -> bytes:
    text = data.decode()
    normal = nfc(text)
    return data if normal == text else normal.encode()
