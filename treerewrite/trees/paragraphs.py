"""Where paragraphs and documents meet, in sentences that are written. None may end in `SpaceAfter=No`."""

from typing import Final

from mypy_extensions import i64

from treerewrite.trees.layout import ID, LACKING, MISC, Layout
from treerewrite.trees.scanning import DASH, HASH, NEWLINE, SPACE, TAB, find, read_number, stands_at

_TIGHT: Final = b"SpaceAfter=No"
_NOWHERE: Final = -1
_NOTHING: Final = 0
_PARAGRAPH: Final = 1
_DOCUMENT: Final = 2


def starts_paragraph(block: bytes) -> bool:
    """A document starts one too."""
    return _started(block) != _NOTHING


def starts_document(block: bytes) -> bool:
    return _started(block) == _DOCUMENT


def _started(block: bytes) -> i64:
    started: i64 = _NOTHING
    at: i64 = 0
    end: i64 = len(block)
    while at < end and block[at] == HASH:
        at += 1
        while at < end and (block[at] == SPACE or block[at] == TAB):
            at += 1
        if _is_keyword_at(block, at, b"newdoc"):
            return _DOCUMENT
        if _is_keyword_at(block, at, b"newpar"):
            started = _PARAGRAPH
        at = find(block, NEWLINE, at, end) + 1
    return started


def _is_keyword_at(block: bytes, at: i64, keyword: bytes) -> bool:
    """GUM's `# newpar_block` is another comment."""
    after: i64 = at + len(keyword)
    return stands_at(block, at, len(block), keyword) and block[after : after + 1] in b" \t\n="


def with_space_at_end(block: bytes, layout: Layout) -> bytes | None:
    """The sentence without `SpaceAfter=No` on its last token, or None if that has none."""
    start = _tight_last_token(block, layout)
    if start == _NOWHERE or layout.positions[MISC] == LACKING:
        return None
    end = find(block, NEWLINE, start, len(block))
    cells, position = block[start:end].split(b"\t"), layout.positions[MISC]
    items = cells[position].split(b"|") if position < len(cells) else []
    if _TIGHT not in items:
        return None
    cells[position] = b"|".join([item for item in items if item != _TIGHT]) or b"_"
    return block[:start] + b"\t".join(cells) + block[end:]


def mend_paragraph_ends(blocks: list[bytes], replaced: dict[int, bytes], layout: Layout) -> None:
    """Give a space to each changed sentence that has lost it and ends a paragraph, apart from the last."""
    for nth, given in replaced.items():
        if nth + 1 < len(blocks) and starts_paragraph(blocks[nth + 1]):
            blocks[nth] = with_space_it_had(given, blocks[nth], layout) or blocks[nth]


def with_space_it_had(given: bytes, written: bytes, layout: Layout) -> bytes | None:
    """As `with_space_at_end`, but what the input had already is not ours to mend."""
    spaced = with_space_at_end(written, layout)
    if spaced is None:
        return None
    last = given[given.rfind(b"\n\n") + 1 :]  # Several sentences may have become this one.
    return spaced if with_space_at_end(last, layout) is None else None


def _tight_last_token(block: bytes, layout: Layout) -> i64:
    """Where the last line with `SpaceAfter=No` starts, if no word follows its token."""
    at: i64 = block.rfind(_TIGHT)
    if at < 0:
        return _NOWHERE
    while at and block[at - 1] != NEWLINE:
        at -= 1
    if block[at] == HASH:
        return _NOWHERE
    last_word, end = _last_word(block, at, layout), i64(len(block))
    line = find(block, NEWLINE, at, end) + 1
    while line < end:
        if _last_word(block, line, layout) > last_word:
            return _NOWHERE
        line = find(block, NEWLINE, line, end) + 1
    return at


def _last_word(block: bytes, at: i64, layout: Layout) -> i64:
    """The ID of the line that starts here, or the end of its range. An empty node's is not a number."""
    line_end = find(block, NEWLINE, at, len(block))
    for _ in range(layout.positions[ID]):
        at = find(block, TAB, at, line_end) + 1
    end = find(block, TAB, at, line_end)
    dash = find(block, DASH, at, end)
    return read_number(block, dash + 1 if dash < end else at, end)
