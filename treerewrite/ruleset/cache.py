"""Compiled rule sets kept on disk, so that a short run need not load the parser and the compiler."""

import os
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from treerewrite.resources import GRAMMAR, PACKAGE, cache_folder

_KEPT = 200
_ENTRIES = "rules-" + "[0-9a-f]" * 8


def _stamp() -> list[object]:
    """Changes whenever the code that made an entry does."""
    folders = [GRAMMAR, *(PACKAGE / name for name in ("language", "compiler", "matcher", "trees", "ruleset"))]
    found = [
        (entry.path, entry.stat()) for folder in folders for entry in os.scandir(folder) if entry.is_file()
    ]
    return [sys.version, *sorted((path, stat.st_mtime_ns, stat.st_size) for path, stat in found)]


def _path(key: tuple[object, ...]) -> Path | None:
    folder = cache_folder()
    return folder and folder / f"rules-{zlib.crc32(ascii((key, PACKAGE, sys.version)).encode()):08x}"


def fetch(key: tuple[object, ...]) -> object:
    """What was stored under this key by this very code, or None."""
    if path := _path(key):
        with suppress(Exception), open(path, "rb") as stream:
            if pickle.load(stream) == (key, _stamp()):
                return pickle.load(stream)
    return None


def store(key: tuple[object, ...], value: object) -> None:
    if path := _path(key):
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        with suppress(OSError):
            draft.write_bytes(pickle.dumps((key, _stamp())) + pickle.dumps(value))
            draft.replace(path)
            for old in sorted(path.parent.glob(_ENTRIES), key=os.path.getmtime)[:-_KEPT]:
                # Users may keep files here too, and one could have such a name, as `rules-20240131` has.
                if _is_entry(old):
                    old.unlink()


def _is_entry(path: Path) -> bool:
    with open(path, "rb") as stream:
        return stream.read(1) == pickle.PROTO
