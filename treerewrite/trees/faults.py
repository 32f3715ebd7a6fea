"""Why some lines are not a tree: the line, and the cause in plain words."""

import re

from treerewrite.errors import DataError
from treerewrite.trees.comments import comment_value
from treerewrite.trees.layout import HEAD, ID, MAX_WORDS, Layout

Row = tuple[int, str, str]
"""A line's number, its ID and its HEAD."""

_NUMBER = "(0|[1-9][0-9]{0,8})"
_ID = re.compile(f"{_NUMBER}(?:([-.]){_NUMBER})?")


def find_cycle(head: list[int]) -> list[int]:
    """The words of one cycle, or none. All heads must be in range."""
    reached_from = [-1] + [0] * (len(head) - 1)
    for start in range(1, len(head)):
        word = start
        path = []
        while not reached_from[word]:
            reached_from[word] = start
            path.append(word)
            word = head[word]
        if reached_from[word] == start:
            return path[path.index(word) :]
    return []


def refuse(block: bytes, layout: Layout) -> None:
    """Raise the first fault of a sentence. Comments that claim to be no sentence are not a fault."""
    try:
        _check(block, layout)
    except DataError as error:
        error.sent_id = comment_value(block.decode(errors="replace").replace("\r", "\n"), "sent_id")
        raise


def wrong_bytes(error: UnicodeError, encoding: str) -> str:
    """The message for bytes that are not in an encoding."""
    found = f"the byte 0x{error.object[error.start]:02X}" if isinstance(error, UnicodeDecodeError) else "this"
    return (
        f"{found} is not {encoding}. Save the file as UTF-8, or name its encoding with --encoding "
        "(such as utf-16, cp1252 or cp1256)"
    )


def _check(block: bytes, layout: Layout) -> None:
    try:
        text = block.decode()
    except UnicodeDecodeError as error:
        raise DataError(wrong_bytes(error, "UTF-8"), block.count(b"\n", 0, error.start) + 1) from None
    if re.search("\r[0-9]+[-\t]", text):
        raise DataError("lines end in a bare carriage return (CR). Save the file with LF or CRLF line ends")
    rows: list[Row] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.startswith("#"):
            if len(rows) == MAX_WORDS:
                raise DataError(f"the sentence has more than {MAX_WORDS:,} words, which is the limit")
            cells = _cells(line, number, layout)
            rows.append((number, cells[layout.positions[ID]], cells[layout.positions[HEAD]]))
        elif rows:
            raise DataError("a comment stands after a word. Is a blank line missing before it?", number)
    if rows:
        _check_heads(_check_ids(rows), rows[0][0])
    elif comment_value(text, "sent_id") is not None or comment_value(text, "text") is not None:
        raise DataError("the sentence has comments but no words. Is there a blank line too many?")


def _cells(line: str, number: int, layout: Layout) -> list[str]:
    width = len(layout.names)
    cells = line.split("\t")
    if len(cells) == width:
        return cells
    cause = f"the line has {len(cells)} column{'s' * (len(cells) > 1)}, not {width}"
    if "\0" in line:
        cause = "the line holds zero bytes. If the file is UTF-16, say so with --encoding utf-16-le"
    elif line.lstrip().startswith("#"):
        cause = "a comment must start at the very start of its line"
    elif len(cells) < width <= len(line.split()) and line.lstrip()[0].isdigit():
        cause += ": spaces stand where tabs should separate the columns"
    elif len(cells) > width and not "".join(cells[width:]).strip():
        cause += ": it ends in a spare tab"
    elif len(cells) > width and layout.plain:
        cause += ". Extra columns need a first line '# global.columns = ID FORM ...'"
    elif len(cells) == 1:
        cause += ". CoNLL-U has a line for each word, with tabs between its columns"
    raise DataError(cause, number)


def _check_ids(rows: list[Row]) -> list[tuple[int, str]]:
    """Check the IDs, and give the line and HEAD of each word."""
    words: list[tuple[int, str]] = []
    covered = nth = range_line = 0
    for number, name, head in rows:
        due = len(words) + 1
        parts = _ID.fullmatch(name)
        if not parts:
            raise DataError(
                f"the ID {name!r} is none of a number, a range (1-2) and an empty node (1.1)", number
            )
        first, last = int(parts[1]), int(parts[3] or 0)
        if parts[2] == "-":
            if last < first:
                raise DataError(f"the range {name} runs backwards", number)
            if 0 < first <= covered:
                raise DataError(f"the range {name} overlaps the range before it", number)
            if first != due:
                raise DataError(f"the range {name} does not stand right before its first word", number)
            covered, range_line = last, number
        elif parts[2] == ".":
            nth += 1
            if (first, last) != (due - 1, nth):
                raise DataError(f"the empty node has the ID {name} where {due - 1}.{nth} is due", number)
        elif first == due:
            words.append((number, head))
            nth = 0
        elif 0 < first < due:
            hint = ". Is a blank line missing before it?" if first == 1 else ""
            raise DataError(f"the ID {name} is repeated where {due} is due{hint}", number)
        else:
            raise DataError(f"the word has the ID {name} where {due} is due", number)
    if covered > len(words):
        raise DataError(f"the range ends at {covered}, but the last word is {len(words)}", range_line)
    return words


def _check_heads(words: list[tuple[int, str]], first_line: int) -> None:
    if not words:
        raise DataError("the sentence has empty nodes but no words", first_line)
    words = [(number, "0" if head == "_" else head) for number, head in words]
    for number, head in words:
        if not re.fullmatch(_NUMBER, head):
            raise DataError(f"the HEAD {head!r} is not the number of a word, or 0 for the root", number)
        if int(head) > len(words):
            raise DataError(f"the HEAD {head} is out of range: the last word is {len(words)}", number)
    heads = [0, *(int(head) for _, head in words)]
    cycle = find_cycle(heads)
    if cycle:
        path = " -> ".join(map(str, [*cycle[:10], *["..."] * (len(cycle) > 10), cycle[0]]))
        rootless = "" if 0 in heads[1:] else "there is no root (no word has HEAD 0), and "
        raise DataError(f"{rootless}the heads form a cycle: {path}", words[min(cycle) - 1][0])
