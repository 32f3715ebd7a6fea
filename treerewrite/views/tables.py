"""Tables of figures, for a terminal or a spreadsheet."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence

from treerewrite.text_width import padded, printable, text_width

UNDEFINED = "-"


def figure(value: float | None, digits: int = 3, signed: bool = False) -> str:
    return UNDEFINED if value is None else f"{value:{'+' if signed else ''}z,.{digits}f}"


def percent(value: float | None, digits: int = 1, signed: bool = False) -> str:
    return UNDEFINED if value is None else figure(100 * value, digits, signed) + "%"


def aligned(rows: Iterable[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """Lines with the cells in columns, to the right except in those of `left`. Nothing is cut or wrapped."""
    cells = in_columns([[printable(cell) for cell in row] for row in rows], left)
    return "\n".join("  ".join(row).rstrip() for row in cells)


def in_columns(rows: Sequence[Sequence[str]], left: Collection[int]) -> list[list[str]]:
    """Each cell padded to the width of its column."""
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    return [[padded(cell, widths[nth], nth not in left) for nth, cell in enumerate(row)] for row in rows]


def as_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """None is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe first."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.startswith(("=", "+", "-", "@")) + (cell if cell.isprintable() else printable(cell))
