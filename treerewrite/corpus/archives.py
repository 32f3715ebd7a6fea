"""Packed files, known by their names' endings."""

import importlib
import os
from typing import IO, Any, NamedTuple


class _Format(NamedTuple):
    module: str
    options: dict[str, Any]
    """For the module's `compress`."""


_LZMA2 = 0x21
_FORMATS = {
    # The level is that of the gzip program, and with no time in it the same input gives the same bytes.
    ".gz": _Format("gzip", {"compresslevel": 6, "mtime": 0}),
    # A dictionary larger than a chunk would only take memory.
    ".xz": _Format("lzma", {"filters": [{"id": _LZMA2, "preset": 6, "dict_size": 1 << 20}]}),
    ".bz2": _Format("bz2", {}),
    ".zst": _Format("compression.zstd", {}),
}
ENDINGS = tuple(_FORMATS)


def ending_of(name: str) -> str:
    """The ending that says how a file is packed, or ""."""
    ending = os.path.splitext(name)[1].lower()
    return ending if ending in _FORMATS else ""


def without_ending(name: str) -> str:
    return name[: len(name) - len(ending_of(name))]


def through_archive(ending: str, stream: IO[bytes], mode: str) -> IO[bytes]:
    """The stream, unpacked or packed as the ending asks."""
    return importlib.import_module(_FORMATS[ending].module).open(stream, mode) if ending else stream


def pack(ending: str, data: bytes) -> bytes:
    """The data as an archive by itself. In each of these formats, archives end to end are one archive."""
    if ending:
        module, options = _FORMATS[ending]
        data = importlib.import_module(module).compress(data, **options)
    return data
