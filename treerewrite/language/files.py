"""Finding and reading rule files, word lists and tables."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from treerewrite.errors import Diagnostic, Position, RuleError, TreerewriteError, did_you_mean
from treerewrite.file_guard import will_read
from treerewrite.resources import RULES

MAX_FILE_BYTES = 64 << 20

# Byte-order marks, and the direction marks that editors put around Arabic and Hebrew.
_INVISIBLE = re.compile("[\ufeff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    """The text as it looks: without invisible marks, and with LF line ends."""
    return re.sub("\r\n?", "\n", _INVISIBLE.sub("", text))


def first_word_line(text: str) -> int | None:
    """If the text is CoNLL-U, the number of the line that has its first word."""
    words = re.match(r"\s*(?:#.*\n\s*)*+[0-9][0-9-]*\t", clean(text[:100_000]))
    return words[0].count("\n") + 1 if words else None


def decode(data: bytes, file: str) -> str:
    try:
        return clean(data.decode())
    except UnicodeDecodeError as error:
        at = Position(
            file, data.count(b"\n", 0, error.start) + 1, error.start - data.rfind(b"\n", 0, error.start)
        )
        message = f"the byte 0x{data[error.start]:02X} is not UTF-8. Save this file with the encoding UTF-8"
        raise RuleError([Diagnostic(at, message)]) from None


def joined_within_limit(pieces: Iterable[bytes], file: str) -> bytes:
    data = bytearray()
    for piece in pieces:
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise TreerewriteError(f"{file} is larger than {MAX_FILE_BYTES >> 20} MiB, which is the limit")
    return bytes(data)


def bundled_names() -> list[str]:
    return sorted(path.relative_to(RULES).as_posix() for path in RULES.rglob("*.rules"))


class Files:
    """The files that one rule set is made from. It remembers them, to tell later if any has changed.

    With `within`, only files under those folders, and the bundled ones, can be read.
    """

    def __init__(self, within: Iterable[str | os.PathLike[str]] | None = None) -> None:
        self.within = None if within is None else [Path(os.path.realpath(top)) for top in (*within, RULES)]
        self.seen: dict[str, tuple[str, bytes] | None] = {}
        """For each path that was tried, its real path and contents, or None if there was no such file."""

    def read(self, path: str) -> tuple[str, bytes] | None:
        if path not in self.seen:
            self.seen[path] = self._read(path)
        return self.seen[path]

    def _read(self, path: str) -> tuple[str, bytes] | None:
        if "\0" in path:
            return None
        real = os.path.realpath(path)
        if self.within is not None and not any(Path(real).is_relative_to(top) for top in self.within):
            raise TreerewriteError(f"{path} is outside the folder of the rule file, so it is not read here")
        if os.path.isdir(path) or not os.path.exists(path):
            return None
        will_read(path)
        try:
            with open(path, "rb") as stream:
                return real, joined_within_limit(iter(lambda: stream.read(1 << 16), b""), path)
        except OSError as error:
            raise TreerewriteError(f"cannot read {path}: {error.strerror}") from None

    def find(self, name: str, folder: str = "") -> tuple[str, str, bytes]:
        """The path, real path and contents of a file in `folder` or else among the bundled rules.

        The name may leave out `.rules`.
        """
        for path in (
            os.path.join(folder, name),
            os.path.join(folder, f"{name}.rules"),
            os.path.join(RULES, name),
            os.path.join(RULES, f"{name}.rules"),
        ):
            if found := self.read(path):
                return path, *found
        if os.path.isdir(os.path.join(folder, name)):
            raise TreerewriteError(f"'{name}' is a folder, but a file is needed here")
        near = [path.name for path in Path(folder).glob("*.*")] + bundled_names()
        raise TreerewriteError(
            f"there is no file '{name}', here or among the bundled rules.{did_you_mean(name, near, 0.7)}"
        )

    def are_current(self) -> bool:
        """Whether reading again would give the same."""
        return all(
            (found is None or os.path.isfile(path)) and self._read(path) == found
            for path, found in self.seen.items()
        )
