"""Where the words and arcs of a diagram go. No font is at hand, so the widths of texts are estimated."""

from collections import Counter
from functools import lru_cache
from unicodedata import bidirectional, category, east_asian_width

from treerewrite.trees.layout import FORM
from treerewrite.trees.sentence import Sentence

_STRONG = {"L": "L", "R": "R", "AL": "R"}
_EMS = {
    **dict.fromkeys("iljI.,:;'!|`", 0.3),
    **dict.fromkeys('frt ()[]-/\\"', 0.41),
    **dict.fromkeys("mwMW@%—…шщжюмфШЩЖЮМФسشصضطظ", 0.94),
}


@lru_cache(1 << 14)
def ems(text: str) -> float:
    """About how wide a text is in a sans-serif font of size 1, rather too wide than too narrow."""
    return sum(_EMS.get(character) or _em(character) for character in text)


def _em(character: str) -> float:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    if east_asian_width(character) in "WF":
        return 1.05
    return 0.8 if "\u0900" <= character < "\u1e00" else 0.7 if character.isupper() else 0.6


@lru_cache(1 << 14)
def direction(form: str) -> str:
    """The direction of its first letter, "L" or "R"; empty if it has none."""
    return next(filter(None, map(_STRONG.get, map(bidirectional, form))), "")


def is_right_to_left(sentence: Sentence) -> bool:
    """Whether a third or more of the words that it came with are in a script such as Arabic or Hebrew."""
    directions = Counter(direction(sentence.cells.given(word, FORM)) for word in range(1, sentence.size + 1))
    return directions["R"] > 0 and directions["R"] >= directions["L"] / 2


def levels(s: Sentence) -> dict[int, int]:
    """For each word with a head, the height of its arc, from 1: above every shorter one that it overlaps."""
    place = {word: n for n, word in enumerate(s.order)}
    spans = {word: sorted((place[word], place[s.head[word]])) for word in s.order if s.head[word]}
    skyline = [0] * len(place)
    found = {}
    for word, (first, last) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        found[word] = level = max(skyline[first:last]) + 1
        skyline[first:last] = [level] * (last - first)
    return found
