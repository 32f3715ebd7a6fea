"""Tests that look at one field's text and nothing else. Each is answered once for each distinct value."""

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, u8

from treerewrite.errors import EditError, Position
from treerewrite.matcher.parts import Part
from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import fold, nfc, universal
from treerewrite.trees.layout import DEPREL, FEATS

_UNKNOWN: Final = 0
_NO: Final = 1
_YES: Final = 2
_MOST_REMEMBERED: Final = 500
REGEX_SECONDS: Final = 2
"""The CPU time that a regular expression may spend on one value."""


@final
class Text:
    """A value under test. What one test has worked out about it, the next need not."""

    def __init__(self, raw: str) -> None:
        self.raw: Final = raw
        self._normal: str | None = None
        self._folded: str | None = None
        self._items: dict[str, list[Text]] | None = None

    def seen(self, loose: bool) -> str:
        """As `=` sees it, or as `~` does."""
        if loose:
            self._folded = fold(self.raw) if self._folded is None else self._folded
            return self._folded
        self._normal = nfc(self.raw) if self._normal is None else self._normal
        return self._normal

    def values_of(self, key: str) -> list[Text] | None:
        """In FEATS or MISC, the value of each item with this key. A bare item has an empty one."""
        if self._items is None:
            self._items = {}
            for item in self.raw.split("|"):
                name, _, value = item.partition("=")
                self._items.setdefault(name, []).append(Text(value))
        return self._items.get(key)


@final
class Regex(Part):
    """A regular expression that is stopped if it runs away."""

    def __init__(self, pattern: str) -> None:
        import regex  # Most rules have none, and start sooner without the library.

        self.pattern: Final = pattern
        self._compiled: Any = regex.compile(pattern)
        self._groups: dict[str, dict[str, str | None] | None] = {}

    def groups(self, text: str) -> dict[str, str | None] | None:
        """The named groups, if it matches. Labels and function words repeat, so answers are remembered."""
        if text not in self._groups:
            found = self.fullmatch(nfc(text))
            groups: dict[str, str | None] | None = None if found is None else found.groupdict()
            if len(self._groups) >= _MOST_REMEMBERED:
                return groups
            self._groups[text] = groups
        return self._groups[text]

    def fullmatch(self, text: str) -> Any:
        try:
            return self._compiled.fullmatch(text, timeout=REGEX_SECONDS)
        except TimeoutError:
            shown = text if len(text) <= 40 else text[:40] + "…"
            raise EditError(
                f"the regular expression /{self.pattern}/ was cut off after {REGEX_SECONDS} seconds on "
                f"'{shown}'. A repeat that can read the same letters in many ways can take for ever"
            ) from None


@final
class Accepted(Part):
    """The values that a test names: texts, their subtypes, and regular expressions. `loose` is `~`."""

    def __init__(
        self,
        texts: frozenset[str],
        prefixes: tuple[str, ...],
        regexes: list[Regex],
        loose: bool,
    ) -> None:
        self.texts: Final = texts
        self.prefixes: Final = prefixes
        self.regexes: Final = regexes
        self.loose: Final = loose

    def includes(self, value: Text, with_parts: bool) -> bool:
        """With `with_parts`, the value `Int,Rel` is also `Int` and `Rel`."""
        seen = value.seen(self.loose)
        if seen in self.texts or (len(self.prefixes) > 0 and seen.startswith(self.prefixes)):
            return True
        if with_parts and "," in seen and any(part in self.texts for part in seen.split(",")):
            return True
        return any(regex.fullmatch(seen) is not None for regex in self.regexes)


@final
class _Answers:
    """What a test has said of each symbol so far. They hold for one generation of symbol tables."""

    def __init__(self, generation: i64) -> None:
        self.generation: Final = generation
        self.known = vec[u8]()


@final
class CellTest(Part):
    """Whether a cell, or its item with some key, has an accepted value or, with `accepted` None, any."""

    def __init__(self, column: i64, key: str, accepted: Accepted | None, at: Position) -> None:
        self.column: Final = column
        self.key: Final = key
        self.accepted: Final = accepted
        self.at: Final = at
        self._answers = _Answers(0)

    def passes(self, cells: Cells, word: i64) -> bool:
        return self.passes_symbol(cells, cells.symbol(word, self.column))

    def passes_symbol(self, cells: Cells, symbol: i64) -> bool:
        if self._answers.generation == cells.symbols.generation and symbol < len(self._answers.known):
            answer = self._answers.known[symbol]
            if answer != _UNKNOWN:
                return answer == _YES
        return self._work_out(cells, symbol)

    def _work_out(self, cells: Cells, symbol: i64) -> bool:
        passes = self.accepts(Text(cells.symbols.table(self.column).texts[symbol]))
        answers = self._answers
        if answers.generation != cells.symbols.generation:
            answers = self._answers = _Answers(cells.symbols.generation)
        known = answers.known
        if symbol >= len(known):
            known = extend(known[:], vec[u8]([_UNKNOWN] * (symbol - len(known) + symbol // 4 + 32)))
            answers.known = known
        known[symbol] = _YES if passes else _NO
        return passes

    def accepts(self, cell: Text) -> bool:
        try:
            return self._accepts(cell)
        except EditError as error:  # A regular expression was cut off.
            error.blame(self.at)
            raise

    def _accepts(self, cell: Text) -> bool:
        accepted = self.accepted
        if self.key and self.column == DEPREL:
            cell = Text(universal(cell.raw))
        if not self.key or self.column == DEPREL:
            return cell.raw != "_" if accepted is None else accepted.includes(cell, False)
        for value in cell.values_of(self.key) or []:
            if accepted is None or accepted.includes(value, self.column == FEATS):
                return True
        return False
