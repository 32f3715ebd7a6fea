"""Reading back the brackets and actions that `tree_lines` writes. Arcs that were lifted are lowered."""

import re
from collections.abc import Iterable

from treerewrite.errors import DataError
from treerewrite.formats.escapes import unescape
from treerewrite.formats.projective import lower
from treerewrite.formats.tree_lines import TOP
from treerewrite.trees.word import Word

_FROM_PENN = {"-LRB-": "(", "-RRB-": ")"}
_WRAPPERS = (TOP, "ROOT", "")
"""What we and constituency parsers call an outermost phrase that only holds the tree."""
_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|\S+")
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
        if label is not None:
            stack.append(_Phrase(unescape(label)))
        elif not stack or not (form or closing):
            raise DataError(f"{token[0]!r}, at character {token.start() + 1}, is not part of a tree")
        elif form:
            if stack[-1].word:
                raise DataError(f"the phrase {stack[-1].label!r} has two words of its own; it needs one")
            if not stack[-1].label:
                raise DataError(f"the phrase of {form!r} has no label; it needs the word's relation")
            leaves.append((_FROM_PENN.get(form) or unescape(form), unescape(tag) or "_"))
            heads.append(0)
            deprels.append(stack[-1].label)
            stack[-1].word = len(leaves)
        else:
            phrase = stack.pop()
            is_wrapper = not stack and phrase.dependents and phrase.label in _WRAPPERS
            if not phrase.word and not is_wrapper:
                raise DataError(f"the phrase {phrase.label!r} has no word of its own; it needs one")
            for dependent in phrase.dependents:
                heads[dependent - 1] = phrase.word
            if stack:
                stack[-1].dependents.append(phrase.word)
    if stack:
        raise DataError(f"the phrase {stack[-1].label!r} is never closed; a tree must be all on one line")
    return [
        Word(form, upos=tag, head=head, deprel=deprel)
        for (form, tag), head, deprel in zip(leaves, *lower(heads, deprels), strict=True)
    ]
