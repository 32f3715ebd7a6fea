"""Which files a search has read to the end without a fault, so that the next need not read every sentence."""

import os
import time
from collections.abc import Iterable

from treerewrite.corpus import reading_options
from treerewrite.corpus.sources import STANDARD
from treerewrite.ruleset import cache

_KEY = ("sound files",)
_KEPT = 2000
SETTLED_NS = 2 * 10**9
"""A file this new could change again and keep its times: some file systems count in two seconds."""

Stamp = tuple[str, str, int, int, int, int]


def _stamp(name: str, encoding: str) -> Stamp | None:
    """What differs after any change to a file. A pipe has none."""
    if name == STANDARD or not os.path.isfile(name):
        return None
    found = os.stat(name)
    if time.time_ns() - max(found.st_mtime_ns, found.st_ctime_ns) < SETTLED_NS:
        return None
    return os.path.abspath(name), encoding, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _recorded() -> list[Stamp]:
    kept = cache.fetch(_KEY)
    return kept if isinstance(kept, list) else []


class ValidatedFiles:
    """Make it before reading the files. `known` has those that were sound and have not changed since."""

    def __init__(self, files: Iterable[str], encoding: str) -> None:
        stamps = {name: stamp for name in files if (stamp := _stamp(name, encoding))}
        recorded = set(_recorded()) if stamps else set()
        self.known = frozenset(name for name, stamp in stamps.items() if stamp in recorded)
        self._new = [stamp for stamp in stamps.values() if stamp not in recorded]

    def record(self) -> None:
        """Every sentence of the other files has now been read."""
        if self._new and not reading_options.current().bad_sentences:
            cache.store(_KEY, (_recorded() + self._new)[-_KEPT:])
