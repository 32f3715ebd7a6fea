"""Bytes that a chunk must hold for a pattern to match, so that a search need not read the others."""

from collections.abc import Mapping
from functools import cache
from itertools import chain, groupby, pairwise
from unicodedata import category, normalize

from treerewrite.compiler import optimiser
from treerewrite.language import syntax as ast

Need = tuple[bytes, ...]
"""One of these must be there."""

_MOST = 8
"""Looking for more texts than this costs about as much as reading the chunk."""
_ALIASES = ((0x340, 0x388), (0x1F71, 0x2002), (0x2126, 0x212C), (0x2329, 0x232B), (0xF900, 0xFB00))
_CJK_ALIASES = (0x2F800, 0x2FA1E)


def needs(pattern: ast.Pattern, lists: Mapping[str, frozenset[str]]) -> list[Need]:
    """What the pattern cannot do without, the likely rarest first."""
    found = []
    for need in optimiser.needs(pattern):
        ways = [_need(test, lists) for test, _ in need]
        texts = {text for way in ways for text in way}
        if all(ways) and len(texts) <= _MOST:
            found.append(tuple(sorted(texts)))
    return found


def _need(test: ast.Test, lists: Mapping[str, frozenset[str]]) -> Need:
    if test.loose:
        return ()
    texts = {test.field.name} if not test.operands and test.field.kind in ("feature", "misc") else set()
    for operand in test.operands:
        if isinstance(operand, ast.Literal):
            texts.add(operand.text)
        elif isinstance(operand, ast.ListName) and len(lists[operand.name]) <= _MOST:
            texts |= lists[operand.name]
        else:
            return ()
    parts = {steady_part(text) for text in texts}
    # A column that a file leaves out reads as "_".
    return () if len(parts) > _MOST or parts & {"", "_"} else tuple(sorted(part.encode() for part in parts))


@cache
def _aliased() -> frozenset[str]:
    """Characters that another one is canonically equal to, as the Kelvin sign is to K."""
    others = map(chr, chain.from_iterable(range(*span) for span in (*_ALIASES, _CJK_ALIASES)))
    return frozenset(plain for other in others if (plain := normalize("NFD", other)) != other)


def _joins(character: str) -> bool:
    """Whether it can be fused with the one before: a mark, a Hangul jamo or, to be safe, a rare script."""
    return category(character)[0] == "M" or "\u1100" <= character <= "\u11ff" or character > "\uffff"


def steady_part(text: str) -> str:
    """The longest stretch that is spelt the same in every canonically equivalent spelling of the text."""
    pairs = pairwise(normalize("NFD", text) + " ")
    runs = groupby(pairs, lambda pair: not any(map(_joins, pair)) and pair[0] not in _aliased())
    return max(("".join(first for first, _ in run) for steady, run in runs if steady), key=len, default="")
