"""Keeping the characters that a format uses for itself out of words, so that it can be undone."""

import re
from typing import Final, final

from librt.strings import StringWriter, isspace
from librt.vecs import vec
from mypy_extensions import i32, i64, u8

_REFERENCE: Final = re.compile(r"&#?([0-9]{1,5});")
_ASCII: Final = 128


@final
class Escaper:
    """Writes white space and the reserved characters by their numbers, as Moses does: `|` is `&#124;`."""

    def __init__(self, reserved: str, opening: str = "&#") -> None:
        self._opening: Final = opening
        self._unsafe: Final = re.compile(rf"[\s{re.escape(reserved)}]|&(?=#?[0-9]{{1,5}};)")
        self._is_suspect: Final = vec[u8]([0] * _ASCII)
        for code in range(_ASCII):
            if chr(code) in reserved + "&" or chr(code).isspace():
                self._is_suspect[code] = 1

    def escape(self, text: str) -> str:
        """Always one token: an empty cell, which would vanish between spaces, is `_` as in CoNLL-U."""
        if not text:
            return "_"
        for at in range(len(text)):
            code: i64 = ord(text[at])
            if self._is_suspect[code] != 0 if code < _ASCII else isspace(i32(code)):
                return self._unsafe.sub(self._reference, text)
        return text

    def _reference(self, found: re.Match[str]) -> str:
        return f"{self._opening}{ord(found[0])};"

    def line(self, columns: list[list[str]], separators: list[str]) -> str:
        """The rows with spaces between. Each cell is escaped, and has its column's separator before it."""
        line = StringWriter()
        for row in range(len(columns[0])):
            if row:
                line.write(" ")
            for nth, column in enumerate(columns):
                line.write(separators[nth])
                line.write(self.escape(column[row]))
        return line.getvalue()


WHITE_SPACE: Final = Escaper("")
"""For plain text, in which a word must stay one token for an aligner to count it as one."""


def unescape(text: str) -> str:
    """The inverse of any `Escaper`."""
    return _REFERENCE.sub(_character, text)


def _character(reference: re.Match[str]) -> str:
    code = int(reference[1])
    is_surrogate = 0xD800 <= code <= 0xDFFF  # It stands for no character, and UTF-8 cannot hold it.
    return reference[0] if is_surrogate else chr(code)
