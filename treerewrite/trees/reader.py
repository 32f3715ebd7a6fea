"""From the lines of one sentence to a `Sentence`.

Every sentence of every corpus passes through here, so the checks work on whole columns at once and only
tell good from bad. `faults` finds the line and the cause afterwards.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from itertools import filterfalse
from operator import itemgetter

from treerewrite.trees import faults
from treerewrite.trees.faults import MAX_WORDS
from treerewrite.trees.layout import HEAD, PLAIN, Layout
from treerewrite.trees.sentence import GONE, EmptyNode, Range, Sentence, Word

_skip_comments = re.compile(rb"(?:#.*\n)*+").match
_WORD_ZERO = b"0\t\t\t\t\t\t0\t\t\t"

_NUMERALS = [str(number) for number in range(1024)]
_NUMBERS = {numeral: number for number, numeral in enumerate(_NUMERALS)}


def numerals(count: int) -> list[str]:
    """The first IDs as text, from "0"."""
    return _NUMERALS[:count] if count <= len(_NUMERALS) else [str(number) for number in range(count)]


def parse_sentence(block: bytes, layout: Layout = PLAIN) -> Sentence:
    """Read one sentence, given without its last line break. Comments alone give a sentence of size 0."""
    start = _skip_comments(block).end()  # type: ignore[union-attr]
    body = block[start:]
    word_zero = _WORD_ZERO
    if not layout.plain:
        body = b"\n".join(map(layout.inward, body.split(b"\n")))
        word_zero += b"\t" * len(layout.extras)
    stride = layout.stride
    # One split gives all the cells. Each line break becomes a cell, so that rows can be counted.
    spread = body.replace(b"\n", b"\t\n\t")
    rows = (len(spread) - len(body)) // 2 + 1
    try:
        if rows > MAX_WORDS:
            raise ValueError
        comments = block[:start].decode()
        cells = b"\t\n\t".join((word_zero, spread)).decode().split("\t")
        if len(cells) != stride * (rows + 1) - 1 or cells[stride - 1 :: stride].count("\n") != rows:
            raise ValueError
        ranges: list[Range] = []
        empty_nodes: list[EmptyNode] = []
        ids = cells[::stride]
        if ids != _NUMERALS[: rows + 1]:
            _set_aside(cells, ids, stride, ranges, empty_nodes)
        head = _tree(cells[HEAD::stride])
    except (ValueError, LookupError):
        return _second_look(block, layout)
    head[0] = GONE
    return Sentence(block, comments, cells, head, layout, ranges, empty_nodes)


def build_sentence(words: Iterable[Word], comments: str = "") -> Sentence:
    """A sentence made of these words. `comments` holds whole lines, each with its line break."""
    lines = ("\t".join(map(str, (number, *word))) for number, word in enumerate(words, 1))
    return parse_sentence((comments + "\n".join(lines)).encode())


def _set_aside(
    cells: list[str], ids: list[str], stride: int, ranges: list[Range], empty_nodes: list[EmptyNode]
) -> None:
    """Take the rows of multiword tokens and empty nodes out of `cells`."""
    covered = nth = row = 0
    for name in list(filterfalse(str.isdigit, ids)):
        # With the rows before it gone, a row's index is the number of the word that follows it.
        row = ids.index(name, row)
        start = row * stride
        line = cells[start : start + stride - 1]
        del cells[start - 1 : start + stride - 1], ids[row]
        last = name.partition("-")[2]
        if last:
            end = int(last)
            if name != f"{row}-{end}" or not covered < row <= end:
                raise ValueError
            covered = end
            ranges.append(Range(row, end, line))
        else:
            nth = nth + 1 if empty_nodes and empty_nodes[-1].after == row - 1 else 1
            if name != f"{row - 1}.{nth}":
                raise ValueError
            empty_nodes.append(EmptyNode(row - 1, line))
    if ids != numerals(len(ids)) or covered >= len(ids) or len(ids) < 2:
        raise ValueError


def _tree(column: list[str]) -> list[int]:
    """The heads as numbers, provided that every word reaches 0 through them."""
    if len(column) < 255:
        head = list(itemgetter(*column)(_NUMBERS))
        # `translate` takes every word one step up at once: four steps, then four of those.
        # A head out of range leads to 255 and stays there.
        up = bytes(head)
        step = up.ljust(256, b"\xff")
        up = up.translate(step).translate(step).translate(step)
        step = up.ljust(256, b"\xff")
        if not up.translate(step).translate(step).translate(step).strip(b"\0"):
            return head
    else:
        numbers = {numeral: number for number, numeral in enumerate(numerals(len(column)))}
        head = [numbers[numeral] for numeral in column]
    if max(head) >= len(head) or faults.find_cycle(head):
        raise ValueError
    return head


def _second_look(block: bytes, layout: Layout) -> Sentence:
    """What did not read as a tree is a file joined on with its byte-order mark, a note, or a fault."""
    if block.startswith(BOM_UTF8):
        return parse_sentence(block.removeprefix(BOM_UTF8), layout)
    faults.refuse(block, layout)
    return Sentence(block, block.decode() + "\n", [""] * (layout.stride - 1), [GONE], layout, [], [])
