"""Trees as sequences, and back: brackets, and the actions of a recurrent neural network grammar.

Each word heads one phrase, which is named after its relation and holds that word among the phrases of its
dependents. Brackets cannot cross, so arcs that do are lifted on writing and lowered on reading.
"""

import re
from collections.abc import Iterable

from treerewrite.errors import DataError
from treerewrite.formats.escapes import Escaper, unescape
from treerewrite.formats.projective import lift, lower
from treerewrite.trees.word import Word

_escape = Escaper("()")
_PENN = {"&#40;": "-LRB-", "&#41;": "-RRB-", "-LRB-": "&#45;LRB-", "-RRB-": "&#45;RRB-"}
_FROM_PENN = {"-LRB-": "(", "-RRB-": ")"}
_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]+)|(\))|\S+")
_ACTION = re.compile(r"GEN\(()([^\s()]+)\)|NT\(([^\s()]+)\)|(REDUCE)(?!\S)|\S+")


def write_brackets(forms: list[str], tags: list[str], heads: list[int], deprels: list[str]) -> str:
    """`(root (nsubj (det (DET the)) (NOUN cat)) (VERB sleeps))`"""
    leaves = [f"({tag} {form})" for tag, form in zip(_escape.each(tags), _terminals(forms), strict=True)]
    heads, deprels = lift(heads, deprels)
    return _sequence(leaves, heads, [f"({label} " for label in _escape.each(deprels)], ")")


def write_actions(forms: list[str], heads: list[int], deprels: list[str]) -> str:
    """`NT(root) NT(nsubj) NT(det) GEN(the) REDUCE GEN(cat) REDUCE GEN(sleeps) REDUCE`"""
    leaves = [f"GEN({form})" for form in _terminals(forms)]
    heads, deprels = lift(heads, deprels)
    return _sequence(leaves, heads, [f"NT({label}) " for label in _escape.each(deprels)], " REDUCE")


def read_brackets(line: str) -> list[Word]:
    """The words of a bracketed tree, with form, UPOS, head and relation."""
    return _read(_BRACKET.finditer(line))


def read_actions(line: str) -> list[Word]:
    """The words of an action sequence, with form, head and relation."""
    return _read(_ACTION.finditer(line))


def _terminals(forms: list[str]) -> list[str]:
    """A bracket that is a word by itself has the name that the Penn Treebank gives it."""
    text = "".join(forms)
    if "(" in text or ")" in text or "RB-" in text:
        return [_PENN.get(form, form) for form in map(_escape, forms)]
    return _escape.each(forms)


def _sequence(leaves: list[str], heads: list[int], openings: list[str], closing: str) -> str:
    """The leaves of a projective tree, each with the phrases that open before it and close after it."""
    size = len(leaves)
    first, last = list(range(size)), list(range(size))
    # From the left, a word's first word is known before its head needs it; likewise the last from the right.
    for word, head in enumerate(heads):
        start = first[word]
        leaves[start] = openings[word] + leaves[start]
        if start < first[head - 1] and head > word:
            first[head - 1] = start
    for word in range(size - 1, -1, -1):
        end, head = last[word], heads[word]
        leaves[end] += closing
        if 0 < head <= word and end > last[head - 1]:
            last[head - 1] = end
    return " ".join(leaves)


class _Phrase:
    def __init__(self, label: str) -> None:
        self.label = label
        self.word = 0
        self.dependents: list[int] = []


def _read(tokens: Iterable[re.Match[str]]) -> list[Word]:
    leaves: list[tuple[str, str]] = []
    heads: list[int] = []
    deprels: list[str] = []
    stack: list[_Phrase] = []
    for token in tokens:
        tag, form, label, closing = token.groups()
        if label:
            if leaves and not stack:
                raise DataError(f"a second tree starts at character {token.start() + 1}; a line holds one")
            stack.append(_Phrase(unescape(label)))
        elif not stack or not (form or closing):
            raise DataError(f"{token[0]!r}, at character {token.start() + 1}, is not part of a tree")
        elif form:
            if stack[-1].word:
                raise DataError(f"the phrase {stack[-1].label!r} has two words of its own; it needs one")
            leaves.append((_FROM_PENN.get(form) or unescape(form), unescape(tag) or "_"))
            heads.append(0)
            deprels.append(stack[-1].label)
            stack[-1].word = len(leaves)
        else:
            phrase = stack.pop()
            if not phrase.word:
                raise DataError(f"the phrase {phrase.label!r} has no word of its own; it needs one")
            for dependent in phrase.dependents:
                heads[dependent - 1] = phrase.word
            if stack:
                stack[-1].dependents.append(phrase.word)
    if stack:
        raise DataError(f"the phrase {stack[-1].label!r} is never closed")
    return [
        Word(form, upos=tag, head=head, deprel=deprel)
        for (form, tag), head, deprel in zip(leaves, *lower(heads, deprels), strict=True)
    ]
