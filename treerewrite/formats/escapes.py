"""Keeping the characters that a format uses for itself out of words, so that it can be undone."""

import re

_REFERENCE = re.compile(r"&#?([0-9]{1,5});")


class Escaper:
    """Writes white space and the reserved characters by their numbers, as Moses does: `|` is `&#124;`."""

    def __init__(self, reserved: str, opening: str = "&#") -> None:
        self._opening = opening
        self._unsafe = re.compile(rf"[\s{re.escape(reserved)}]|&(?=#?[0-9]{{1,5}};)")
        self._suspect = re.compile(rf"[\s&{re.escape(reserved)}]")

    def __call__(self, text: str) -> str:
        return self._unsafe.sub(lambda found: f"{self._opening}{ord(found[0])};", text)

    def each(self, texts: list[str]) -> list[str]:
        """A whole column. Most have nothing to escape, and are only looked at once."""
        return list(map(self, texts)) if self._suspect.search("".join(texts)) else texts


def unescape(text: str) -> str:
    """The inverse of any `Escaper`."""
    return _REFERENCE.sub(lambda found: chr(int(found[1])), text)
