"""Everything that treerewrite raises on purpose. All of it can be pickled, to cross between processes."""

from collections.abc import Iterable
from typing import NamedTuple

from treerewrite.text_width import printable, text_width


class TreerewriteError(Exception):
    """The root of our errors. Its text is ready to show to a user."""


class Position(NamedTuple):
    """A place in a rule file. Lines and columns count from 1."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part)


class Diagnostic(NamedTuple):
    """One remark on a rule file, with the line that it is about."""

    at: Position
    message: str
    source_line: str = ""
    severity: str = "error"

    def __str__(self) -> str:
        heading = f"{self.at}: {self.severity}: {self.message}".removeprefix(": ")
        if not self.source_line:
            return heading
        shown = self.source_line.replace("\t", " ")
        return f"{heading}\n    {shown}\n    {' ' * text_width(shown[: self.at.column - 1])}^"


class RuleError(TreerewriteError):
    """Mistakes in a rule file: all that could be found at once."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class SentenceError(TreerewriteError):
    """Trouble at one place in a corpus. `line` counts from the sentence's start until `file` is known."""

    def __init__(self, cause: str, line: int = 1, sent_id: str | None = None, file: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.sent_id = sent_id
        self.file = file

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file else ""
        sentence = f"sentence {printable(self.sent_id)}: " if self.sent_id else ""
        return place + sentence + self.cause


class DataError(SentenceError):
    """Input that is not a dependency tree in CoNLL-U."""


class ActionError(SentenceError):
    """A rule could not finish on a sentence. `rule` and `at` say which, and where it is written."""

    rule = ""
    at = Position()


class EditError(TreerewriteError):
    """An edit that would not leave a tree, or would write a malformed value."""

    at: Position | None = None

    def blame(self, at: Position) -> None:
        """Name the place in a rule file, unless a more exact one has been named."""
        self.at = self.at or at


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that suggests the nearest known spelling, with a space before it; empty if none is near."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in sorted(known) if name != word}
    swapped = [
        name for name in spellings if name[:1] == word[:1].lower() and sorted(name) == sorted(word.lower())
    ]
    near = swapped or get_close_matches(word.lower(), spellings, 1, cutoff)
    return f" Did you mean '{spellings[near[0]]}'?" if near else ""
