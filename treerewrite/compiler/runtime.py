"""What generated code calls, apart from the sentence's own methods."""

import re
from collections.abc import Callable
from typing import NoReturn, Protocol

from treerewrite.errors import EditError
from treerewrite.trees import fields
from treerewrite.trees.fields import nfc
from treerewrite.trees.sentence import Sentence

MAX_TRIED = 30_000_000
"""Words that one rule may try against its lines, in one sentence."""
MAX_MATCHES = 200_000
"""Matches that one rule may list at one word, or apply in one sentence."""
MAX_ROUNDS = 100
MAX_VALUE_LENGTH = 10_000


class Watcher(Protocol):
    """Follows rules as they run. A rule is its index among the names of the rule set."""

    def matched(self, rule: int, sentence: Sentence, words: dict[str, int | list[int]]) -> None:
        """A match is about to be applied. An unbound name has 0, and one from `every` a list.

        A line without a name appears as its keyword and a number, as in "dep#2".
        """

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        """An action has run on these words. It altered something if `sentence.edits` has grown."""


def too_many_tried() -> NoReturn:
    raise EditError(f"it tried more than {MAX_TRIED:,} words, which is the limit. Give its lines more tests")


def too_many_matches() -> NoReturn:
    raise EditError(
        f"it has more than {MAX_MATCHES:,} matches, which is the limit. Give its lines more tests"
    )


def used_after_deletion(s: Sentence, *words: int) -> None:
    for word in words:
        if word in s.heirs:
            raise EditError(f"{s.quote(word)} is used after this match deleted it")


def stands(s: Sentence, word: int, other: int, after: bool, phrase: bool, adjacent: bool) -> bool:
    """Whether a word is before or after another, or its phrase."""
    if phrase:
        inside = word == other or s.is_below(word, other)
        other = s.edge(other, after, s.phrase(word) if inside else ())
    if not other:
        return False
    if adjacent:
        return s.place(word) - s.place(other) == (1 if after else -1)
    return s.rank[word] > s.rank[other] if after else s.rank[word] < s.rank[other]


def neighbour(s: Sentence, word: int, after: bool) -> list[int]:
    """The word right before or after this one, if there is one."""
    at = s.place(word) + (1 if after else -1)
    return s.order[at : at + 1] if at >= 0 else []


def add_above(s: Sentence, form: str, lemma: str, upos: str, below: int, beside: int, after: bool) -> int:
    word = s.add(form, lemma, upos, below, beside, after)
    s.promote(word)
    return word


# Values. None is an absent one.


def present(text: str) -> str | None:
    return None if text in ("_", "") else nfc(text)


def item(field: str, key: str) -> str | None:
    found = fields.value(field, key)
    return found and nfc(found)


def joined(*parts: str | None) -> str | None:
    if None in parts:
        return None
    text = nfc("".join(filter(None, parts)))
    if len(text) > MAX_VALUE_LENGTH:
        raise EditError(f"a value has grown past {MAX_VALUE_LENGTH:,} characters, which is the limit")
    return text


def recased(how: str, text: str | None) -> str | None:
    if text is None:
        return None
    return nfc(
        text.lower() if how == "lower" else text.upper() if how == "upper" else text[:1].title() + text[1:]
    )


def checked(kind: str, text: str | None) -> str | None:
    return None if text is None else fields.writable(kind, text)


def captured(pattern: re.Pattern[str], name: str, texts: list[str]) -> str | None:
    found = next(filter(None, (pattern.fullmatch(nfc(text)) for text in texts)), None)
    return found[name] if found else None


def same(one: str | None, other: str | None, loose: bool) -> bool:
    if one is None or other is None:
        return False
    return fields.fold(one) == fields.fold(other) if loose else one == other


def listed(text: str | None) -> list[str]:
    return [] if text is None else [text]


def with_parts(texts: list[str]) -> list[str]:
    """A feature's value `Int,Rel` is also `Int` and `Rel`."""
    return [part for text in texts for part in (text, *text.split(","))]


class Rounds:
    """Tells when a `repeat` is done, and refuses one that never would be."""

    def __init__(self, s: Sentence, names: tuple[str, ...]) -> None:
        self.s = s
        self.names = names
        self.edits = s.edits
        self.trees: set[int] = set()

    def again(self) -> bool:
        if self.s.edits == self.edits:
            return False
        self.edits = self.s.edits
        tree = hash(tuple(self.s.words()))
        if tree in self.trees:
            raise EditError(
                f"the tree keeps coming back, so the 'repeat' of {', '.join(self.names)} cannot end"
            )
        if len(self.trees) == MAX_ROUNDS - 1:
            raise EditError(
                f"the 'repeat' of {', '.join(self.names)} still changes the tree after {MAX_ROUNDS} rounds"
            )
        self.trees.add(tree)
        return True


Run = Callable[[Sentence, Watcher | None], dict[int, int]]

NAMESPACE: dict[str, object] = {
    function.__name__: function
    for function in (
        too_many_tried, too_many_matches, used_after_deletion, stands, neighbour, add_above,
        present, item, joined, recased, checked, captured, same, listed, with_parts, Rounds,
    )
} | {
    "nfc": nfc, "fold": fields.fold, "facts": fields.facts, "universal": fields.universal,
    "values": fields.values,
}  # fmt: skip
