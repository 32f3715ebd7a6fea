"""What of a sentence the distance sees. Workers run this, so it needs neither numpy nor numba."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from treerewrite.errors import TreerewriteError
from treerewrite.trees.fields import nfc, universal
from treerewrite.trees.layout import DEPREL, FORM, LEMMA, UPOS, XPOS
from treerewrite.trees.sentence import Sentence


def is_punctuation(deprel: str) -> bool:
    return universal(deprel) == "punct"


def _tag_and_relation(sentence: Sentence) -> list[str]:
    return [f"{tag}/{universal(deprel)}" for tag, deprel in zip(sentence.upos, sentence.deprel, strict=True)]


class _Label(NamedTuple):
    values: Callable[[Sentence], list[str]]
    column: int | None
    tidy: Callable[[str], str]
    """What is done to each distinct value."""


_LABELS = {
    "relation": _Label(attrgetter("deprel"), DEPREL, universal),
    "deprel": _Label(attrgetter("deprel"), DEPREL, str),
    "upos": _Label(attrgetter("upos"), UPOS, str),
    "upos+relation": _Label(_tag_and_relation, None, str),
    "xpos": _Label(attrgetter("xpos"), XPOS, str),
    "lemma": _Label(attrgetter("lemma"), LEMMA, nfc),
    "form": _Label(attrgetter("form"), FORM, nfc),
    "none": _Label(attrgetter("deprel"), DEPREL, lambda _: "_"),
}
LABELS = tuple(_LABELS)


@dataclass(frozen=True, kw_only=True)
class Shape:
    """How a sentence becomes an ordered, labelled tree. Dependents are always in word order."""

    label: str = "relation"
    """One of `LABELS`. "relation" is DEPREL without its subtype."""
    head_aware: bool = False
    """Add a leaf under each word that has dependents, at the word's own place among them."""
    punctuation: bool = True
    """If false, words whose relation is `punct` are left out, and their dependents go to their head."""

    def __post_init__(self) -> None:
        if self.label not in _LABELS:
            raise TreerewriteError(f"there is no label '{self.label}'; choose from {', '.join(LABELS)}")

    def __str__(self) -> str:
        extras = [", head-aware"] * self.head_aware + [", no punctuation"] * (not self.punctuation)
        return f"label: {self.label}{''.join(extras)}"

    def labels(self, sentence: Sentence) -> list[str]:
        """The label of each word, by word number."""
        return self.names(_LABELS[self.label].values(sentence))

    def names(self, values: Iterable[str]) -> list[str]:
        """The labels for these values of the column."""
        return list(map(_LABELS[self.label].tidy, values))

    @property
    def column(self) -> int | None:
        """The CoNLL-U column of the labels, if they come from just one."""
        return _LABELS[self.label].column


PLAIN = Shape()
HEAD_AWARE = Shape(head_aware=True)


class Flat(NamedTuple):
    """The heads and labels of many sentences, end to end and by word number."""

    slots: "array[int]"
    """The length of each sentence's columns."""
    heads: "array[int]"
    labels: "array[int]"
    """Indexes into `names`, or -1 for a word that is left out."""
    names: list[str]
    listed: "array[int]"
    """How many words of `orders` each sentence has: none if they are still in the order of their numbers."""
    orders: "array[int]"


def flatten(sentences: Iterable[Sentence], shape: Shape = PLAIN) -> Flat:
    """The sentences as they now are. Later edits do not reach the result."""
    column = _LABELS[shape.label].values
    slots, listed = array("i"), array("i")
    heads: list[int] = []
    orders: list[int] = []
    values: list[str] = []
    deprels: list[str] = []
    for sentence in sentences:
        slots.append(len(sentence.head))
        heads += sentence.head
        values += column(sentence)
        if not shape.punctuation:
            deprels += sentence.deprel
        order = sentence.order if sentence.edits and sentence.indexed else ()
        listed.append(len(order))
        orders += order
    codes: dict[str, int] = defaultdict(count().__next__)
    labels = list(map(codes.__getitem__, values))
    if deprels:
        dropped = set(filter(is_punctuation, set(deprels)))
        labels = [-1 if deprel in dropped else code for code, deprel in zip(labels, deprels, strict=True)]
    return Flat(slots, _packed(heads), _packed(labels), shape.names(codes), listed, _packed(orders))


def _packed(numbers: list[int]) -> "array[int]":
    return array("i", struct.pack(f"{len(numbers)}i", *numbers))  # Twice as fast as `array("i", numbers)`.
