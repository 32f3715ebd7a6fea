"""Which column holds what: the ten of CoNLL-U, or those that a CoNLL-U Plus file declares."""

import re

from treerewrite.errors import DataError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
STRIDE = 11
"""Cells from one row to the next in a plain sentence: ten columns and the line break."""

_DECLARATION = re.compile(rb"\s*(?:#.*\n\s*)*?#[ \t]*global\.columns[ \t]*=(.*)")


class Layout:
    """The columns of a file.

    Inside a sentence, rows always hold the ten standard columns and then the extra ones. `places` gives the
    inner position of each column of the file.
    """

    def __init__(self, names: tuple[str, ...] = COLUMNS) -> None:
        self.names = names
        self.extras = tuple(name for name in names if name not in COLUMNS)
        self.places = tuple(map((COLUMNS + self.extras).index, names))
        self.stride = STRIDE + len(self.extras)
        self.plain = names == COLUMNS

    def inward(self, line: bytes) -> bytes:
        """A line of the file in the inner order. One of the wrong width comes back empty."""
        cells = line.split(b"\t")
        if len(cells) != len(self.names):
            return b""
        row = [b"_"] * (self.stride - 1)
        for place, cell in zip(self.places, cells, strict=True):
            row[place] = cell
        return b"\t".join(row)

    def outward(self, cells: list[str]) -> bytes:
        """Cells in the inner order, as a line of the file."""
        return "\t".join(cells if self.plain else [cells[place] for place in self.places]).encode()


PLAIN = Layout()


def declared_layout(start: bytes) -> Layout:
    """The layout of the file that starts with these bytes."""
    declaration = _DECLARATION.match(start)
    if not declaration:
        return PLAIN
    names = tuple(declaration[1].decode(errors="replace").split())
    line = start.count(b"\n", 0, declaration.end()) + 1
    missing = [name for name in ("ID", "HEAD", "DEPREL") if name not in names]
    if missing:
        raise DataError(f"global.columns has no {' or '.join(missing)}, so this file holds no trees", line)
    if len(set(names)) < len(names):
        raise DataError("global.columns names a column twice", line)
    return Layout(names)
