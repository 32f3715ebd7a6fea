"""What a file declares: which column holds what, and which attributes its mentions of entities have."""

import re
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import DataError

COLUMNS: Final = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID: Final = 0
FORM: Final = 1
LEMMA: Final = 2
UPOS: Final = 3
XPOS: Final = 4
FEATS: Final = 5
HEAD: Final = 6
DEPREL: Final = 7
DEPS: Final = 8
MISC: Final = 9
FIRST_EXTRA: Final = 10
MAX_WORDS: Final = 50_000
"""The most lines that a sentence may have, apart from comments."""
LACKING: Final = -1
"""The position of a column that a file does not have."""
ENTITY_DECLARATION: Final = "global.Entity"

_DECLARATION: Final = re.compile(rb"\s*(?:#.*\n\s*)*?#[ \t]*global\.columns[ \t]*=(.*)")


@final
class Layout:
    """The columns of a file.

    A *column* is one of the ten numbers above, or an extra one after them. A *position* counts the cells of
    a line from 0. In plain CoNLL-U the two are the same.
    """

    def __init__(self, names: tuple[str, ...] = COLUMNS, entity_attributes: tuple[str, ...] = ()) -> None:
        self.names = names
        self.entity_attributes = entity_attributes
        """What the last `# global.Entity` so far lists."""
        self.extras = tuple(name for name in names if name not in COLUMNS)
        known = [*COLUMNS, *self.extras]
        self.width: Final[i64] = len(names)
        self.column_count: Final[i64] = len(known)
        self.columns: Final = vec[i64]([known.index(name) for name in names])
        self.positions: Final = vec[i64]([names.index(name) if name in names else LACKING for name in known])
        self.plain = names == COLUMNS

    def __reduce__(self) -> tuple[object, ...]:
        return Layout, (self.names, self.entity_attributes)

    def extra_column(self, name: str) -> i64:
        return FIRST_EXTRA + self.extras.index(name)


PLAIN: Final = Layout()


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
