"""Spans that are written as a tag on each word: IOB1, IOB2, IOBES, BILOU and BMES.

No file declares them, so they are known by their shape, and tags that do not make whole spans are left alone.
"""

from typing import Final, final

from mypy_extensions import i64

from treerewrite.trees.scanning import DASH, UNDERSCORE
from treerewrite.trees.spans.draft import Order, Values

FREE_TEXT_KEYS: Final = frozenset(
    {"CorrectForm", "Gloss", "LDeriv", "LGloss", "LId", "LTranslit", "MGloss", "MSeg", "Morf", "Translit"}
)
"""Keys of MISC under which `E-mail` and `I-go` are only words."""
_OUTSIDE: Final = "O"
_STARTING: Final = "BSU"
_CONTINUING: Final = "IMEL"
_ENDING: Final = "ELSU"
_LETTERS: Final = bytes([chr(byte) in "OBSUIMEL" for byte in range(256)])


def may_be_tag(data: bytes, start: i64, end: i64) -> bool:
    """A quick test of one value, which every tag passes."""
    if start >= end or not _LETTERS[data[start]]:
        return False
    return end == start + 1 or data[start + 1] == DASH or data[start + 1] == UNDERSCORE


@final
class _Span:
    def __init__(self, tag: str) -> None:
        self.label: Final = tag[1:]
        """What follows the letter, with the dash. It may be empty."""
        self.starts_inside: Final = tag[0] == "I"
        """In IOB1, only a span that follows one of its kind starts with B."""
        self.words: list[int] = []


def repaired(tags: Values, words: Order) -> Values:
    """The tags for the words as they stand now. Tags cannot skip a word, so a span that is split is two."""
    letters = _letters(tags, words)
    spans = _read(tags, words.given, letters) if letters else None
    if spans is None:
        return tags
    span_at: list[_Span | None] = [None] * len(words.written)
    for span in spans:
        for start, end in words.runs(span.words):
            for at in range(start, end + 1):
                span_at[at] = span
    for at, node in enumerate(words.written):
        if words.is_added(node) and node in tags:
            span_at[at] = _span_of_added(tags[node], span_at[at - 1] if at else None, span_at[at])

    new = tags.copy()
    is_complete = all(node in tags for node in words.given)
    # Bare letters without an O divide the whole sentence, as into Japanese bunsetsu.
    divides = _OUTSIDE not in letters and not any(each.label for each in spans)
    for at, node in enumerate(words.written):
        here = span_at[at]
        if here is not None:
            new[node] = _letter(span_at, at, letters) + here.label
        elif is_complete and node not in tags:
            new[node] = _ends(letters)[1] if divides else _OUTSIDE
    return new


def _letters(tags: Values, words: Order) -> str:
    """The first letters of the values that the input's words have, or none if these are not tags."""
    letters = ""
    is_labelled, is_complete = False, True
    for node in words.given:
        if node not in tags:
            is_complete = False
            continue
        tag = tags[node]
        data = tag.encode()
        if not may_be_tag(data, 0, len(data)) or (tag[0] == _OUTSIDE and tag != _OUTSIDE):
            return ""
        is_labelled = is_labelled or len(tag) > 1
        if tag[0] not in letters:
            letters += tag[0]
    # A bare letter may be any kind of value, unless every word has one and they look like spans.
    if is_labelled or (is_complete and (_OUTSIDE in letters or ("B" in letters and len(letters) > 1))):
        return letters
    return ""


def _ends(letters: str) -> tuple[str, str]:
    """The letter of a span's last word, and that of a span of one word."""
    if "L" in letters or "U" in letters:
        return "L", "U"
    return ("E", "S") if "E" in letters or "S" in letters else ("I", "B")


def _read(tags: Values, given: list[int], letters: str) -> list[_Span] | None:
    marks_ends = _ends(letters)[0] != "I"
    spans: list[_Span] = []
    is_open = False
    for node in given:
        tag = tags.get(node, _OUTSIDE)
        continues = is_open and tag[0] in _CONTINUING and tag[1:] == spans[-1].label
        if not continues:
            if is_open and marks_ends:
                return None
            if tag == _OUTSIDE:
                is_open = False
                continue
            if tag[0] not in _STARTING and (marks_ends or tag[0] != "I"):
                return None
            spans.append(_Span(tag))
        spans[-1].words.append(node)
        is_open = tag[0] not in _ENDING
    return None if is_open and marks_ends else spans


def _span_of_added(tag: str, before: _Span | None, around: _Span | None) -> _Span | None:
    """The span that a rule puts a word in by giving it a tag. With none, the tag stays as it is."""
    if tag[0] in _CONTINUING:
        for span in (around, before):
            if span is not None and span.label == tag[1:]:
                return span
    return None


def _letter(span_at: list[_Span | None], at: int, letters: str) -> str:
    span = span_at[at]
    before = span_at[at - 1] if at else None
    is_last = at + 1 == len(span_at) or span_at[at + 1] is not span
    last, single = _ends(letters)
    if before is span:
        return last if is_last else "M" if "M" in letters else "I"
    if span is not None and span.starts_inside and (before is None or before.label != span.label):
        return "I"
    return single if is_last else "B"
