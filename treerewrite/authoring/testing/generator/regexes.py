"""Readable strings that a regular expression matches, grown piece by piece with partial matching."""

from functools import cache
from random import Random

import regex

_USUAL = [*"aeiknorstAN10-. "]
_LONGEST = 40
_TRIES = 6
_SECONDS = 0.05
# A class, an escape, or plain text. Names of groups, flags and counts are skipped.
_PIECE = regex.compile(
    r"\(\?(?:P?<\w+>|P=\w+\)|[a-zA-Z]+[:)])|\{[0-9,]+\}"
    r"|(?P<one>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\[pPN]\{[^}]*\}|\\[xuU][0-9a-fA-F]{2,8}|\\.)"
    r"|(?P<text>[^\\\[\](){}|*+?.^$]+)"
)


def samples(pattern: str, count: int = 24) -> list[str]:
    """Always the same ones, shortest first."""
    compiled, own, random = regex.compile(pattern), _pieces(pattern), Random(0)
    found = {_grown(compiled, own, random, spare=min(nth, 3)) for nth in range(count)}
    return sorted((text for text in found if text is not None), key=lambda text: (len(text), text))


@cache
def _characters() -> str:
    """All that can be printed, the plainest first."""
    return "".join([*_USUAL, *filter(str.isprintable, map(chr, range(0x21, 0x10000)))])


def _pieces(pattern: str) -> list[str]:
    """The texts that the pattern spells out, and a few members of each of its classes."""
    pieces: list[str] = []
    for found in _PIECE.finditer(pattern):
        if text := found["text"]:
            pieces += [text, text[:-1], text[-1], *text]  # A repeat may follow the last letter.
        elif found["one"]:
            try:
                members = regex.finditer(found["one"], _characters())
            except regex.error:  # A reference to a group means nothing by itself.
                continue
            pieces += [member[0] for member, _ in zip(members, range(3), strict=False)]
    return [piece for piece in dict.fromkeys(pieces) if piece]


def _grown(compiled: regex.Pattern[str], own: list[str], random: Random, spare: int) -> str | None:
    """`spare` is how many matches it may pass by on the way to a longer one."""
    text, best = "", None
    try:
        for _ in range(_LONGEST):
            if compiled.fullmatch(text, timeout=_SECONDS):
                best, spare = text, spare - 1
                if spare < 0:
                    break
            pieces = random.sample(own, len(own))
            usual = random.sample(_USUAL[:9], 9) + _USUAL[9:]
            pieces = pieces + usual if random.randrange(3) else usual + pieces
            possible = [p for p in pieces if compiled.fullmatch(text + p, partial=True, timeout=_SECONDS)]
            if not possible:
                break
            final = [p for p in possible if compiled.fullmatch(text + p, timeout=_SECONDS)]
            text += final[0] if final and (len(text) > _TRIES or random.randrange(3)) else possible[0]
    except TimeoutError:
        pass
    return best
