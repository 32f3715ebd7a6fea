"""Reading back the brackets and actions that `tree_lines` writes. Arcs that were lifted are lowered."""

import re
from collections.abc import Iterable

from treerewrite.errors import DataError
from treerewrite.formats.escapes import unescape
from treerewrite.formats.projective import lower
from treerewrite.trees.word import Word

_FROM_PENN = {"-LRB-": "(", "-RRB-": ")"}
_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]+)|(\))|\S+")
_ACTION = re.compile(r"GEN\(()([^\s()]+)\)|NT\(([^\s()]+)\)|(REDUCE)(?!\S)|\S+")


def read_brackets(line: str) -> list[Word]:
    """The words of a bracketed tree, with form, UPOS, head and relation."""
    return _read(_BRACKET.finditer(line))


def read_actions(line: str) -> list[Word]:
    """The words of an action sequence, with form, head and relation."""
    return _read(_ACTION.finditer(line))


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
