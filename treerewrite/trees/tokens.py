"""Multiword tokens after edits: which are still whole, and how they are spelt."""

from mypy_extensions import i64

from treerewrite.trees.fields import nfc
from treerewrite.trees.layout import FORM
from treerewrite.trees.nodes import Token
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE


def whole_tokens(s: Sentence) -> list[Token]:
    """The multiword tokens that the edits have left whole."""
    return [token for token in s.current_tokens if is_whole(s, token)] if s.edits else s.tokens


def token_of(s: Sentence, word: i64) -> Token | None:
    for token in s.current_tokens:
        if token.has(word) and is_whole(s, token):
            return token
    return None


def is_whole(s: Sentence, token: Token) -> bool:
    """Whether its words are all there, side by side and in order."""
    previous: i64 = 0
    for word in token.words():
        if s.tree.heads[word] == GONE or (previous and s.tree.following[previous] != word):
            return False
        previous = word
    if not _may_be_respelt(s, token):
        return True
    # A word may hold a space, but a multiword token may not.
    return len(token_form(s, token).split()) <= len(s.cells.text(token.node, FORM).split())


def token_form(s: Sentence, token: Token) -> str:
    """A token that was its words joined (do + n't) follows them. A contraction (im, for in dem) stays."""
    own = s.cells.peek(token.node, FORM)
    if not _may_be_respelt(s, token):
        return own
    was, now = (
        token.forms or "".join([s.cells.given(word, FORM) for word in token.words()]),
        forms_of(s, token),
    )
    return now if now != was and nfc(was) == nfc(own) else own


def forms_of(s: Sentence, token: Token) -> str:
    return "".join([s.cells.text(word, FORM) for word in token.words()])


def _may_be_respelt(s: Sentence, token: Token) -> bool:
    return s.respelt and any(s.cells.is_set(word, FORM) for word in token.words())


def count_dissolved(s: Sentence) -> i64:
    """How many of the input's tokens have fallen apart."""
    count: i64 = len(s.tokens)
    for token in whole_tokens(s):
        if token.node < s.cells.given_rows:
            count -= 1
    if s.regrouping is not None:
        for _, _, part in s.regrouping.parts:  # Those that left whole are its own input now.
            count -= len(part.tokens) - count_dissolved(part)
    return max(count, 0)
