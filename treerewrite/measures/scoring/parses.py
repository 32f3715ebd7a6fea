"""What scoring keeps of a sentence."""

import re
from collections.abc import Sequence
from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.measures.shapes import Shape
from treerewrite.trees.fields import nfc, universal
from treerewrite.trees.layout import DEPREL, FORM
from treerewrite.trees.scanning import TAB
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import token_form, whole_tokens

_SPACES: Final = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs.


def without_spaces(text: str) -> str:
    return _SPACES.sub("", text)


@final
class Parse:
    """`forms` and `labels` have a tab after each item, which takes a tenth of the memory of a list."""

    def __init__(
        self,
        sent_id: str | None,
        tokens: list[tuple[int, int, str]],
        forms: bytes,
        heads: vec[i64],
        relations: list[str],
        labels: bytes,
    ) -> None:
        self.sent_id = sent_id
        self.tokens = tokens
        """The first word, last word and form of each multiword token."""
        self.forms = forms
        self.heads = heads
        self.relations = relations
        self.labels = labels
        """What head-word chains are made of."""

    def __reduce__(self) -> tuple[object, ...]:
        return Parse, (self.sent_id, self.tokens, self.forms, self.heads, self.relations, self.labels)

    def with_arcs(self, heads: Sequence[int], relations: Sequence[str]) -> Parse:
        return Parse(self.sent_id, self.tokens, self.forms, vec[i64](heads), list(relations), self.labels)

    def listed_forms(self) -> list[str]:
        return self.forms.decode().split("\t")[:-1]

    def text(self) -> str:
        """The characters of its tokens, without spaces."""
        surface = self.listed_forms()
        for first, last, form in reversed(self.tokens):
            surface[first - 1 : last] = [form]
        return without_spaces("".join(surface))

    def has_words_of(self, other: Parse) -> bool:
        return self.forms == other.forms and self.tokens == other.tokens

    def shared_arcs(self, other: Parse) -> tuple[int, int]:
        """Of two parses with the same words: how many have the same head, and how many the relation too."""
        attached = labelled = 0
        for at in range(len(self.heads)):
            if self.heads[at] == other.heads[at]:
                attached += 1
                if self.relations[at] == other.relations[at]:
                    labelled += 1
        return attached, labelled


def parses(shape: Shape, sentences: list[Sentence]) -> list[Parse]:
    by_form = shape.label == "form"
    known: dict[str, str] = {}
    found = []
    for sentence in sentences:
        cells, tree = sentence.cells, sentence.tree
        numbers, order = tree.numbers(), tree.order()
        out = BytesWriter()
        relations: list[str] = []
        heads = vec[i64]([0] * len(order))
        for word in order:
            cells.write(out, word, FORM)
            out.append(TAB)
            heads[numbers[word] - 1] = numbers[tree.heads[word]]
            deprel = cells.text(word, DEPREL)
            if deprel not in known:
                known[deprel] = universal(deprel)
            relations.append(known[deprel])
        forms = out.getvalue()
        labels = _in_nfc(forms) if by_form else "\t".join([*shape.labels(sentence), ""]).encode()
        tokens: list[tuple[int, int, str]] = [
            (numbers[token.first], numbers[token.last], token_form(sentence, token))
            for token in whole_tokens(sentence)
        ]
        found.append(Parse(sentence.sent_id, tokens, forms, heads, relations, labels))
    return found


def _in_nfc(data: bytes) -> bytes:
    text = data.decode()
    normal = nfc(text)
    return data if normal == text else normal.encode()
