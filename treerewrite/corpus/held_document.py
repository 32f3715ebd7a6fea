"""A document that waits for its end, because a link may name an entity from anywhere in it."""

import pickle
import sqlite3
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from treerewrite.corpus.archives import pack
from treerewrite.corpus.passages import Entities
from treerewrite.errors import TreerewriteError
from treerewrite.trees.spans.links import without_links_to

_IN_MEMORY = 8 << 20


class HeldDocument:
    """Its lines and the names of its entities both go to disk when they are many, so it may have any size."""

    def __init__(self, archive: str) -> None:
        self._archive = archive
        self._count = 0
        self._spool = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._names = sqlite3.connect("")  # A temporary database, of which only a small cache is in memory.
        self._names.execute("CREATE TABLE entity (name BLOB PRIMARY KEY, is_lost) WITHOUT ROWID")

    def hold(self, data: bytes, entities: Entities) -> None:
        try:
            pickle.dump((data, entities.antecedents, entities.lines, entities.layout), self._spool)
            self._names.executemany("REPLACE INTO entity VALUES (?, 0)", map(_row, entities.mentioned))
            self._names.executemany("INSERT OR IGNORE INTO entity VALUES (?, 1)", map(_row, entities.lost))
        except (OSError, sqlite3.OperationalError) as error:
            raise TreerewriteError(f"cannot keep a long document in the temporary folder: {error}") from None
        self._count += 1

    def release(self) -> Iterator[bytes]:
        """All that is held, without the links to entities that are gone. The next document may follow."""
        if not self._count:
            return
        self._spool.seek(0)
        for _ in range(self._count):
            data, antecedents, lines, layout = pickle.load(self._spool)
            gone = {name for name in antecedents if self._is_lost(name)}
            yield pack(self._archive, without_links_to(gone, lines, layout)) if gone else data
        self._count = 0
        self._spool.seek(0)
        self._names.execute("DELETE FROM entity")

    def _is_lost(self, name: str) -> bool:
        return any(self._names.execute("SELECT 1 FROM entity WHERE name = ? AND is_lost", _row(name)))

    def close(self) -> None:
        self._spool.close()
        self._names.close()


def _row(name: str) -> tuple[bytes]:
    return (name.encode(errors="surrogateescape"),)
