"""A word by itself, outside any sentence."""

from typing import NamedTuple


class Word(NamedTuple):
    """`head` is the number of its head in the sentence, 0 for the root, or None if it has none yet."""

    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: int | None = 0
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"
