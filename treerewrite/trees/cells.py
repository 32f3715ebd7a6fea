"""The text of a sentence's lines: the input's bytes, and the values that have been set since."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from treerewrite.trees.layout import HEAD, LACKING, Layout
from treerewrite.trees.scanning import UNDERSCORE, copy, read_number, stands_at
from treerewrite.trees.symbols import BLANK, NO_SYMBOL, Symbols, current_symbols


@final
class Cells:
    """A row for each node, and a cell for each column.

    A cell of the input stays a stretch of `block` until somebody asks for its symbol. ID, HEAD and DEPS
    are here only as the input had them: the tree and the graph know what they are now.
    """

    def __init__(self, block: bytes, layout: Layout, starts: vec[i32], symbols: Symbols) -> None:
        self.block: Final = block
        self.layout: Final = layout
        self.starts: Final = starts
        """For each row of the input, where each cell starts, and where the next line does."""
        self.symbols: Final = symbols
        self.given_rows: Final = len(starts) // (layout.width + 1)
        self._set_columns = vec[i64]([0] * self.given_rows)
        """For each row, a bit for each column that has been set. The last bit serves all columns past it."""
        self._width: Final = layout.column_count
        self._known = vec[i32]([NO_SYMBOL] * (self.given_rows * layout.column_count))

    def copy(self) -> Cells:
        twin = Cells(self.block, self.layout, self.starts, self.symbols)
        twin._set_columns, twin._known = self._set_columns[:], self._known[:]
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        """Symbols mean nothing to another process, so what has been set travels as text."""
        rows = {
            row: [self.text(row, column) for column in range(self._width)]
            for row in range(len(self._set_columns))
            if row >= self.given_rows or self.has_set(row)
        }
        return _unpickled, (self.block, self.layout, self.starts, rows)

    # As they are now

    def symbol(self, row: i64, column: i64) -> i64:
        cell = row * self._width + column
        symbol = i64(self._known[cell])
        return symbol if symbol != NO_SYMBOL else self._intern(row, column)

    def text(self, row: i64, column: i64) -> str:
        return self.symbols.table(column).texts[self.symbol(row, column)]

    def peek(self, row: i64, column: i64) -> str:
        """As `text`, but without interning: for a value that is read once."""
        return self.text(row, column) if self.is_set(row, column) else self.given(row, column)

    def is_set(self, row: i64, column: i64) -> bool:
        return self._set_columns[row] & _bit(column) != 0

    def has_set(self, row: i64) -> bool:
        return self._set_columns[row] != 0

    def write(self, out: BytesWriter, row: i64, column: i64) -> None:
        if self.is_set(row, column):
            out.write(self.symbols.table(column).spellings[self.symbol(row, column)])
        else:
            self.write_given(out, row, column)

    def set(self, row: i64, column: i64, text: str) -> bool:
        """Set a cell, and say whether that altered it."""
        symbol = self.symbols.table(column).of_text(text)
        if symbol == self.symbol(row, column):
            return False
        self._known[row * self._width + column] = i32(symbol)
        self._set_columns[row] |= _bit(column)
        return True

    def add_row(self) -> i64:
        """A new row, with "_" in every cell."""
        self._known = extend(self._known, vec[i32]([BLANK] * self._width))
        self._set_columns = append(self._set_columns, 0)
        return len(self._set_columns) - 1

    def _intern(self, row: i64, column: i64) -> i64:
        table = self.symbols.table(column)
        if self.layout.positions[column] == LACKING:
            symbol = table.of_text("_" if row else "")
        else:
            symbol = table.of_bytes(self.block, self.start(row, column), self.end(row, column))
        self._known[row * self._width + column] = i32(symbol)
        return symbol

    # As the input had them

    def start(self, row: i64, column: i64) -> i64:
        """Where a cell starts in `block`. The file must have the column."""
        cell = row * (self.layout.width + 1) + self.layout.positions[column]
        return i64(self.starts[cell])

    def end(self, row: i64, column: i64) -> i64:
        following = row * (self.layout.width + 1) + self.layout.positions[column] + 1
        return i64(self.starts[following]) - 1

    def line_start(self, row: i64) -> i64:
        return i64(self.starts[row * (self.layout.width + 1)])

    def line_end(self, row: i64) -> i64:
        """Where the next line starts."""
        return i64(self.starts[(row + 1) * (self.layout.width + 1) - 1])

    def is_given(self, row: i64, column: i64) -> bool:
        """Whether the input has this cell, and more than "_" in it."""
        if row >= self.given_rows or self.layout.positions[column] == LACKING:
            return False
        start = self.start(row, column)
        return self.end(row, column) != start + 1 or self.block[start] != UNDERSCORE

    def given(self, row: i64, column: i64) -> str:
        if not self.is_given(row, column):
            return "_"
        return self.block[self.start(row, column) : self.end(row, column)].decode()

    def given_label(self, row: i64, column: i64) -> str:
        """As `given`, but interned: for a column whose values repeat."""
        if row >= self.given_rows or self.layout.positions[column] == LACKING:
            return "_"
        table = self.symbols.table(column)
        return table.texts[table.of_bytes(self.block, self.start(row, column), self.end(row, column))]

    def write_given(self, out: BytesWriter, row: i64, column: i64) -> None:
        if row >= self.given_rows or self.layout.positions[column] == LACKING:
            out.append(UNDERSCORE)
        else:
            copy(out, self.block, self.start(row, column), self.end(row, column))

    def was(self, row: i64, column: i64, value: bytes) -> bool:
        """Whether a cell of the input had this value, which is not "_"."""
        if not self.is_given(row, column):
            return False
        start, end = self.start(row, column), self.end(row, column)
        return end - start == len(value) and stands_at(self.block, start, end, value)

    def given_head(self, row: i64) -> i64:
        return read_number(self.block, self.start(row, HEAD), self.end(row, HEAD))


def _bit(column: i64) -> i64:
    return 1 << min(column, 62)


def _unpickled(block: bytes, layout: Layout, starts: vec[i32], rows: dict[int, list[str]]) -> Cells:
    cells = Cells(block, layout, starts, current_symbols())
    for row, texts in rows.items():
        if row >= cells.given_rows:
            cells.add_row()
        for column, text in enumerate(texts):
            cells.set(row, column, text)
    return cells
