"""Tables with a header line and any number of columns, as a spreadsheet saves them."""

import csv
import io

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks

_SEPARATORS = "\t,;"


class Lexicon:
    def __init__(self, node: ast.Table, path: str, text: str, remarks: Remarks) -> None:
        self.node = node
        self.columns: list[str] = []
        self._path = path
        self._remarks = remarks
        self._rows: list[tuple[int, list[str]]] = []
        try:
            self._read(text)
        except csv.Error as error:
            line = self._rows[-1][0] + 1 if self._rows else 1
            self._error(line, f"this cannot be read as a table: {error}. Is a quote not closed?")

    def _error(self, line: int, message: str) -> None:
        self._remarks.error(Position(self._path, line, 1), message)

    def _read(self, text: str) -> None:
        lines = text.split("\n")
        start = next((n for n, line in enumerate(lines) if line.strip() and line.lstrip()[0] != "#"), 0)
        separator = next((each for each in _SEPARATORS if each in lines[start]), "\t")
        rows = _rows(lines[start:], separator)
        header = next(iter(rows), (0, []))[1]
        for name in self.node.key:
            if name not in header:
                hint = did_you_mean(name, header) or f" It has: {', '.join(header) or 'nothing'}"
                self._error(start + 1, f"the header line has no column '{name}'.{hint}")
                return
        if twice := [name for name in header if name and header.count(name) > 1]:
            self._error(start + 1, f"the header line has the column '{twice[0]}' twice")
            return
        self.columns = header
        for offset, cells in rows[1:]:
            if any(cells[len(header) :]):
                self._error(
                    start + offset, f"the line has {len(cells)} cells, but the header has {len(header)}"
                )
            elif any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
                self._rows.append((start + offset, cells + [""] * (len(header) - len(cells))))

    def first_keys(self) -> frozenset[str]:
        if not self.columns:
            return frozenset()
        place = self.columns.index(self.node.key[0])
        return frozenset(cells[place] for _, cells in self._rows)

    def column(self, name: str) -> dict[str, str]:
        """Each key that has a value in this column. The parts of a key are joined by KEY_SEPARATOR.

        Homographs share a key, which gets only what their rows agree on.
        """
        places, wanted = [self.columns.index(part) for part in self.node.key], self.columns.index(name)
        table: dict[str, str] = {}
        ambiguous: dict[str, int] = {}
        for line, cells in self._rows:
            key, value = ast.KEY_SEPARATOR.join([cells[place] for place in places]), cells[wanted]
            if value not in ("", "_") and table.setdefault(key, value) != value:
                ambiguous.setdefault(key, line)
                table[key] = "|".join(item for item in table[key].split("|") if item in value.split("|"))
        for key, line in list(ambiguous.items())[:1]:
            others = f" and {len(ambiguous) - 1:,} other keys" * (len(ambiguous) > 1)
            self._remarks.warning(
                Position(self._path, line, 1),
                f"the rows for '{key.replace(ast.KEY_SEPARATOR, ', ')}'{others} differ in '{name}', "
                "so a lookup gives only what they agree on. A further key column may tell them apart",
            )
        return {key: value for key, value in table.items() if value}

    def table_for(self, call: ast.Call) -> dict[str, str]:
        """The column that a lookup reads. It need not be named if there is only one."""
        key, values = self.node.key, [name for name in self.columns if name and name not in self.node.key]
        column = values[0] if call.column is None and len(values) == 1 else call.column
        if not self.columns or (column in self.columns and 1 + len(call.more) == len(key)):
            return self.column(column) if column in self.columns and column is not None else {}
        if 1 + len(call.more) != len(key):
            problem = f"a lookup in '{call.name}' takes a value for each of: {', '.join(key)}"
        elif column is None:
            problem = f"say which column is wanted, as in {call.name}(…).{next(iter(values), key[0])}"
        else:
            hint = did_you_mean(column, self.columns) or f" It has: {', '.join(self.columns)}"
            problem = f"'{call.name}' has no column '{column}'.{hint}"
        self._remarks.error(call.at, problem)
        return {}


def _rows(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """The cells of each line, with its number from 1."""
    if separator == "\t":  # Here a quote by itself is a word, and opens nothing.
        return [(number, list(map(unquoted, line.split("\t")))) for number, line in enumerate(lines, 1)]
    reader = csv.reader(
        io.StringIO("\n".join(lines)), delimiter=separator, strict=True, skipinitialspace=True
    )
    return [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]


def unquoted(cell: str) -> str:
    """A cell without the spaces and the quotes that a spreadsheet may put around it."""
    cell = cell.strip()
    inner = cell[1:-1]
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell
