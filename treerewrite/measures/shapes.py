"""What of a sentence the distance and the head-word chains see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from treerewrite.errors import TreerewriteError
from treerewrite.trees.fields import nfc, universal
from treerewrite.trees.layout import DEPREL, FORM, LEMMA, UPOS, XPOS
from treerewrite.trees.sentence import Sentence


def is_punctuation(deprel: str) -> bool:
    return universal(deprel) == "punct"


class LabelSource(NamedTuple):
    column: int
    tidy: Callable[[str], str]
    """What is done to each distinct value."""
    with_tag: bool = False
    """Whether the value has the word's UPOS and a tab before it."""


def _tag_and_relation(value: str) -> str:
    tag, _, deprel = value.partition("\t")
    return f"{tag}/{universal(deprel)}"


_SOURCES = {
    "relation": LabelSource(DEPREL, universal),
    "deprel": LabelSource(DEPREL, str),
    "upos": LabelSource(UPOS, str),
    "upos+relation": LabelSource(DEPREL, _tag_and_relation, with_tag=True),
    "xpos": LabelSource(XPOS, str),
    "lemma": LabelSource(LEMMA, nfc),
    "form": LabelSource(FORM, nfc),
    "none": LabelSource(DEPREL, lambda _: "_"),
}
LABELS = tuple(_SOURCES)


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
        if self.label not in _SOURCES:
            raise TreerewriteError(f"there is no label '{self.label}'; choose from {', '.join(LABELS)}")

    def __str__(self) -> str:
        extras = [", head-aware"] * self.head_aware + [", no punctuation"] * (not self.punctuation)
        return f"label: {self.label}{''.join(extras)}"

    @property
    def label_source(self) -> LabelSource:
        return _SOURCES[self.label]

    def labels(self, sentence: Sentence) -> list[str]:
        """The label of each word that is left, in reading order."""
        source = self.label_source
        values = sentence.in_order(source.column)
        if source.with_tag:
            values = [f"{tag}\t{value}" for tag, value in zip(sentence.in_order(UPOS), values, strict=True)]
        return [source.tidy(value) for value in values]


PLAIN = Shape()
HEAD_AWARE = Shape(head_aware=True)
