"""Multiword tokens after edits: which are still whole, and how they are spelt."""

from treerewrite.trees.fields import nfc
from treerewrite.trees.layout import FORM
from treerewrite.trees.nodes import Token
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE


def whole_tokens(s: Sentence) -> list[Token]:
    """The multiword tokens that the edits have left whole."""
    return [token for token in s.tokens if is_whole(s, token)] if s.edits else s.tokens


def is_whole(s: Sentence, token: Token) -> bool:
    """Whether its words are all there, side by side and in order."""
    for word in range(token.first, token.last + 1):
        if s.tree.heads[word] == GONE or (word < token.last and s.tree.following[word] != word + 1):
            return False
    if not _is_respelt(s, token):
        return True
    # A word may hold a space, but a multiword token may not.
    return len(token_form(s, token).split()) <= len(s.cells.text(token.node, FORM).split())


def token_form(s: Sentence, token: Token) -> str:
    """A token that was its words joined (do + n't) follows them. A contraction (im, for in dem) stays."""
    cells = s.cells
    if _is_respelt(s, token):
        words = range(token.first, token.last + 1)
        if nfc("".join([cells.given(word, FORM) for word in words])) == nfc(cells.given(token.node, FORM)):
            return "".join([cells.text(word, FORM) for word in words])
    return cells.peek(token.node, FORM)


def _is_respelt(s: Sentence, token: Token) -> bool:
    if s.respelt:
        for word in range(token.first, token.last + 1):
            if s.cells.is_set(word, FORM) and s.cells.text(word, FORM) != s.cells.given(word, FORM):
                return True
    return False
