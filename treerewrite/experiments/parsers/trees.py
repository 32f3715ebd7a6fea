"""What a delexicalised parser sees of a sentence, and what it predicts."""

from typing import NamedTuple, Self

from treerewrite.formats.columns import column
from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence


class Tree(NamedTuple):
    """Tags, features and relations without subtypes: the parts of UD that all languages share."""

    upos: list[str]
    feats: list[str]
    heads: list[int]
    deprels: list[str]

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        relations = list(map(universal, column(sentence, "deprel")))
        return cls(column(sentence, "upos"), column(sentence, "feats"), sentence.heads_in_order(), relations)
