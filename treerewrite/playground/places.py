"""Places in the editor's text. The compiler skips direction marks, and a browser counts in UTF-16."""

import re
from os.path import basename
from typing import Any

from treerewrite.errors import Diagnostic, Position
from treerewrite.language.files import clean

Json = dict[str, Any]

_TOKEN = re.compile(r'(?:"(?:\\.|[^"\\])*"|/(?:\\.|[^/\\\s])+/(?!\w)|[^\s,;\[\]{}])+|.?')


class Places:
    def __init__(self, text: str, path: str) -> None:
        self.path = path
        self.lines = text.split("\n")

    def _within_line(self, at: Position) -> tuple[int, int]:
        row = min(max(at.line, 1), len(self.lines)) - 1
        line = self.lines[row]
        counted = [n for n, character in enumerate(line) if character.isascii() or clean(character)]
        return row, counted[max(at.column - 1, 0)] if max(at.column, 1) <= len(counted) else len(line)

    def offset(self, at: Position) -> int:
        row, column = self._within_line(at)
        return sum(len(line) + 1 for line in self.lines[:row]) + column

    def span(self, at: Position) -> Json:
        """What to underline, from 0. For a place in an imported file, that is the first line."""
        if at.file != self.path:
            return {"line": 0, "from": 0, "to": 0, "file": f"{basename(at.file)}:{at.line}"}
        row, start = self._within_line(at)
        line = self.lines[row]
        end = _TOKEN.match(line, start).end()  # type: ignore[union-attr]
        start = max(min(start, end - 1), 0)
        return {"line": row, "from": _units(line[:start]), "to": _units(line[:end])}

    def problem(self, at: Position, message: str, severity: str = "error") -> Json:
        return {**self.span(at), "message": message, "severity": severity}

    def problems(self, diagnostics: list[Diagnostic]) -> list[Json]:
        """Warnings about imported files are left out, as those cannot be edited here."""
        return [
            self.problem(found.at, found.message, found.severity)
            for found in diagnostics
            if found.at.file == self.path or found.severity == "error"
        ]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
