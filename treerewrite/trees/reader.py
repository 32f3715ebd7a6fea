"""The one reader of CoNLL-U: a single pass over the bytes checks them, and notes where each cell starts.

It only tells good from bad. `faults` finds the line and the cause afterwards.
"""

import re
from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from treerewrite.errors import DataError
from treerewrite.trees import faults
from treerewrite.trees.cells import Cells
from treerewrite.trees.layout import HEAD, ID, MAX_WORDS, PLAIN, Layout
from treerewrite.trees.nodes import EmptyNode, Token
from treerewrite.trees.paragraphs import starts_document
from treerewrite.trees.scanning import (
    DASH,
    DOT,
    HASH,
    NEWLINE,
    NOT_A_NUMBER,
    RETURN,
    SPACE,
    TAB,
    UNDERSCORE,
    find,
    next_control,
    read_number,
    stands_at,
)
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.symbols import current_symbols
from treerewrite.trees.tree import GONE, Tree
from treerewrite.trees.word import Word

_BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"
_BLANK_LINE: Final = re.compile(rb"\n[^\S\n]*\n")
_BAD: Final = -1
_NO_HEAD_YET: Final = -2
_LETTER_N: Final = 110
_FIRST_ROOM: Final = 48


@final
class Reader:
    """Reads sentences from bytes that have LF line ends, and end in a blank line."""

    def __init__(self, data: bytes, layout: Layout = PLAIN, file: str = "", line: i64 = 1) -> None:
        self.document = b""
        """The comments of the last sentence that had `# newdoc`."""
        self.whole_trees = False
        """Whether a sentence is bad if a word in it has no head yet."""
        self.lenient = False
        """Whether a bad sentence is handed on with the size 0 and a `fault`, as if it were comments."""
        self.bad_block = b""
        """The lines of the last sentence that was refused."""
        self._data: Final = data + b"\n" * 8  # Room for `next_control`.
        self._layout: Final = layout
        self._file = file
        self._at: i64 = 0
        self._saw_padding = False
        self._saw_new = False
        self._line = line
        self._symbols = current_symbols()
        self._stride: Final = layout.width + 1
        # Each sentence is read into these, and gets a copy of the part that it filled.
        self._heads = vec[i64]([GONE] * _FIRST_ROOM)
        self._starts = vec[i32]([0] * (_FIRST_ROOM * self._stride))
        for position in range(self._stride):
            self._starts[position] = i32(position)  # Node 0 has empty cells.

    def read(self) -> Sentence | None:
        """The next sentence, or None at the end. Comments that stand by themselves have the size 0.

        After a DataError, reading can go on with the sentence after the bad one.
        """
        self._skip_blank_lines()
        if self._at == len(self._data):
            return None
        line = self._line
        try:
            sentence = self._read_tree()
            if sentence is None:
                sentence = self._read_note_or_refuse()
            elif self._saw_padding:
                sentence = _without_padding(sentence)
            if (self._saw_new or not sentence.size) and starts_document(sentence.block):
                self.document = sentence.comment_bytes()
            sentence.file, sentence.line, sentence.document = self._file, line, self.document
            if self.whole_trees:
                self.bad_block = sentence.block
                sentence.require_tree()
        except DataError as error:
            if not self.lenient:
                raise
            sentence = self._without_words(self.bad_block)
            sentence.fault, sentence.file, sentence.line = error.with_traceback(None), self._file, line
        return sentence

    def trees(self) -> list[Sentence]:
        """All the sentences that are left, without the comments that stand by themselves."""
        found = []
        while (sentence := self.read()) is not None:
            if sentence.size:
                found.append(sentence)
        return found

    def _skip_blank_lines(self) -> None:
        data = self._data
        while self._at < len(data):
            if stands_at(data, self._at, len(data), _BYTE_ORDER_MARK):  # Of a file that was joined on.
                self._at += len(_BYTE_ORDER_MARK)
            elif self._is_blank_line(self._at):
                self._at = find(data, NEWLINE, self._at, len(data)) + 1
                self._line += 1
            else:
                break

    def _is_blank_line(self, at: i64) -> bool:
        data = self._data
        while data[at] != NEWLINE:
            if data[at] != SPACE and not TAB <= data[at] <= RETURN:
                return False
            at += 1
        return True

    def _read_tree(self) -> Sentence | None:
        """The sentence that starts here. If there is none, the reader stays where it is."""
        data, begin, stride = self._data, self._at, self._stride
        at = begin
        comment_lines: i64 = 0
        self._saw_new = False
        while data[at] == HASH:
            if data[at + 1] != SPACE or data[at + 2] == _LETTER_N or data[at + 2] == SPACE:
                self._saw_new = True  # It could be `# newdoc`, which few sentences have.
            at = next_control(data, at)
            while data[at] != NEWLINE:
                at = next_control(data, at + 1)
            at += 1
            comment_lines += 1
        comments_end = at - begin
        self._saw_padding = False
        others: _OtherRows | None = None
        size: i64 = 0
        rows: i64 = 0
        while not self._is_blank_line(at):
            rows += 1
            at = self._read_row(at, size + 1)
            if at == _BAD or rows > MAX_WORDS:
                return None
            row = (size + 1) * stride
            if self._number(row, ID) == size + 1:
                size += 1
                head = self._number(row, HEAD)
                self._heads[size] = (
                    _NO_HEAD_YET if head == NOT_A_NUMBER and self._is_blank(row, HEAD) else head
                )
                continue
            if others is None:
                others = _OtherRows()
            name = row + self._layout.positions[ID]
            start, end = begin + i64(self._starts[name]), begin + i64(self._starts[name + 1]) - 1
            if not others.add(data[start:end], size, self._starts[row : row + stride]):
                return None
        sentence = self._assemble(data[begin : at - 1], size, others)
        if sentence is not None:
            sentence.comments_end = comments_end
            self._at = at
            self._line += comment_lines + rows
        return sentence

    def _read_row(self, at: i64, row: i64) -> i64:
        """Note where the cells of a line start. Give where the next line does, or _BAD."""
        if row == len(self._heads):
            self._heads = extend(self._heads, self._heads[:])
            self._starts = extend(self._starts, self._starts[:])
        data, starts, begin = self._data, self._starts, self._at
        cell = row * self._stride
        last = cell + self._layout.width
        starts[cell] = i32(at - begin)
        while True:
            at = next_control(data, at)
            byte: i64 = data[at]
            at += 1
            if byte >= TAB:
                cell += 1
                starts[cell] = i32(at - begin)
                if data[at - 2] == SPACE or data[at] == SPACE:
                    self._saw_padding = True
                if byte == NEWLINE or cell == last:
                    return at if byte == NEWLINE and cell == last else _BAD

    def _number(self, row: i64, column: i64) -> i64:
        cell = row + self._layout.positions[column]
        start, end = i64(self._starts[cell]), i64(self._starts[cell + 1]) - 1
        return read_number(self._data, self._at + start, self._at + end)

    def _is_blank(self, row: i64, column: i64) -> bool:
        cell = row + self._layout.positions[column]
        start, end = i64(self._starts[cell]), i64(self._starts[cell + 1]) - 1
        return end == start + 1 and self._data[self._at + start] == UNDERSCORE

    def _assemble(self, block: bytes, size: i64, others: _OtherRows | None) -> Sentence | None:
        if not size or not _is_utf8(block):
            return None
        heads, starts = self._heads[: size + 1], self._starts[: (size + 1) * self._stride]
        unattached = vec[i64]()
        for word in range(1, size + 1):
            if heads[word] == _NO_HEAD_YET:
                heads[word] = 0
                unattached = append(unattached, word)
            elif heads[word] == NOT_A_NUMBER or heads[word] > size:
                return None
        tokens, empty_nodes = _NO_TOKENS, _NO_EMPTY_NODES
        if others is not None:
            if others.covered > size:
                return None
            tokens, empty_nodes = others.numbered_from(size + 1)
            heads = extend(heads, vec[i64]([GONE] * (len(tokens) + len(empty_nodes))))
            starts = extend(starts, others.starts)
        tree = Tree(heads, size)
        if len(tree.walk()) != size:
            return None
        for word in unattached:
            tree.unattached.add(word)
        return Sentence(Cells(block, self._layout, starts, self._symbols), tree, tokens, empty_nodes)

    def _read_note_or_refuse(self) -> Sentence:
        gap = _BLANK_LINE.search(self._data, self._at)
        assert gap is not None
        block, line = self._data[self._at : gap.start()], self._line
        self._at = gap.start() + 1
        self._line += block.count(b"\n") + 1
        try:
            faults.refuse(block, self._layout)
        except DataError as error:
            self.bad_block = block
            error.file = self._file
            error.line += line - 1
            raise
        note = self._without_words(block)
        note.comments_end = len(block)
        return note

    def _without_words(self, block: bytes) -> Sentence:
        cells = Cells(block, self._layout, self._starts[: self._stride], self._symbols)
        return Sentence(cells, Tree(self._heads[:1], 0), _NO_TOKENS, _NO_EMPTY_NODES)


def _without_padding(sentence: Sentence) -> Sentence:
    """Spaces at the edge of a cell are a slip. A cell of spaces alone stays, as spaCy writes such forms."""
    lines = []
    for line in sentence.block[sentence.comments_end :].split(b"\n"):
        lines.append(b"\t".join([cell.strip(b" ") or cell for cell in line.split(b"\t")]))
    block = sentence.block[: sentence.comments_end] + b"\n".join(lines)
    return sentence if block == sentence.block else parse_sentence(block, sentence.layout)


_NO_TOKENS: Final[list[Token]] = []
_NO_EMPTY_NODES: Final[list[EmptyNode]] = []


@final
class _OtherRows:
    """Multiword tokens and empty nodes. They are set aside, as their numbers come after the words'."""

    def __init__(self) -> None:
        self.starts = vec[i32]()
        self.covered: i64 = 0
        """The last word that is in a token."""
        self._tokens: list[Token] = []
        self._empty_nodes: list[EmptyNode] = []
        self._empty_in_a_row: i64 = 0

    def add(self, name: bytes, words_before: i64, starts: vec[i32]) -> bool:
        """Take a row, if its ID is that of a token or an empty node that can stand here."""
        end: i64 = len(name)
        dash, dot = find(name, DASH, 0, end), find(name, DOT, 0, end)
        first, second = read_number(name, 0, min(dash, dot)), read_number(name, min(dash, dot) + 1, end)
        nth = len(self._tokens) + len(self._empty_nodes)
        self.starts = extend(self.starts, starts)
        if dash < dot:
            is_due = first == words_before + 1 and self.covered < first <= second
            self._tokens.append(Token(nth, first, second))
            self.covered = second
            return is_due
        follows_another = len(self._empty_nodes) > 0 and self._empty_nodes[-1].after == words_before
        self._empty_in_a_row = self._empty_in_a_row + 1 if follows_another else 1
        self._empty_nodes.append(EmptyNode(nth, words_before, (words_before, self._empty_in_a_row)))
        return first == words_before and second == self._empty_in_a_row

    def numbered_from(self, first: i64) -> tuple[list[Token], list[EmptyNode]]:
        for token in self._tokens:
            token.node += first
        for empty in self._empty_nodes:
            empty.node += first
        return self._tokens, self._empty_nodes


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def parse_sentence(block: bytes, layout: Layout = PLAIN) -> Sentence:
    """Read one sentence, given without its last line break. Comments alone give a sentence of size 0."""
    sentence = Reader(block + b"\n\n", layout).read()
    if sentence is None or len(sentence.block) < len(block.removeprefix(_BYTE_ORDER_MARK)):
        raise DataError("the sentence is empty, or has a blank line in it")
    return sentence


def build_sentence(words: Iterable[Word], comments: str = "") -> Sentence:
    """A sentence made of these words. `comments` holds whole lines, each with its line break."""
    lines = []
    for number, word in enumerate(words, 1):
        lines.append("\t".join(["_" if cell is None else str(cell) for cell in (number, *word)]))
    return parse_sentence((comments + "\n".join(lines)).encode())
