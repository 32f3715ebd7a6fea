"""Collecting the mistakes in rule files, so that the author sees them all at once."""

import re
import unicodedata

from treerewrite.errors import Diagnostic, Position, RuleError


class Remarks:
    def __init__(self, texts: dict[str, str] | None = None) -> None:
        self.texts = {} if texts is None else texts
        self._found: dict[tuple[Position, str], str] = {}
        self._unread: set[str] = set()
        self._incomplete = False

    def error(self, at: Position, message: str) -> None:
        self._found[at, message] = "error"

    def warning(self, at: Position, message: str) -> None:
        self._found[at, message] = "warning"

    def is_empty(self) -> bool:
        return not self._found

    def unread(self, text: str | None) -> None:
        """Note text that had to be passed over, or None for a whole file: it may have defined names."""
        self._incomplete |= text is None
        self._unread.update(re.findall(r"[^\s\[\]{}(),;=]+", text or ""), ["head"])

    def undefined(self, name: str, at: Position, message: str) -> None:
        """An error, unless it may only follow from an earlier one."""
        if name not in self._unread and not self._incomplete:
            self.error(at, message)

    def finish(self) -> list[Diagnostic]:
        """Raise everything if there are errors; otherwise give the warnings."""
        lines = {file: text.split("\n") for file, text in self.texts.items()} if self._found else {}
        found = [
            Diagnostic(at, message, "".join(lines.get(at.file, ())[at.line - 1 : at.line]), severity)
            for (at, message), severity in sorted(self._found.items())
        ]
        if "error" in self._found.values():
            raise RuleError(found)
        return found


def is_bare(character: str) -> bool:
    """Whether a value can have this character without quotes. Persian and Indic words need the joiners."""
    return character in "_-:@\u200c\u200d" or unicodedata.category(character)[0] in "LMN"


def stray(character: str) -> str:
    """What to tell an author about a character that cannot stand where it does."""
    name = unicodedata.name(character, "control character").lower()
    shown = f"{character!r} ({name}, U+{ord(character):04X})"
    if "quotation" in name or name in ("apostrophe", "grave accent", "acute accent"):
        return f'{shown} cannot stand bare. Put plain straight quotes around the value: "like this", "l\'"'
    for word, plain in (("comma", ","), ("semicolon", ";"), ("colon", ":"), ("equals", "=")):
        if word in name.split() and character != plain:
            return f"{shown} cannot stand here. Type a plain '{plain}', or put the value in quotes"
    return f'{shown} cannot stand in a bare name or value. Put a value that has it in quotes: "like this"'
