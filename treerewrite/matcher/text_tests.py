"""Tests that look at one field's text and nothing else. Each is answered once for each distinct value."""

import re
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr, u8

from treerewrite.errors import EditError, Position
from treerewrite.trees import fields
from treerewrite.trees.cells import Cells
from treerewrite.trees.layout import FEATS
from treerewrite.trees.symbols import Symbols

_UNKNOWN: Final = 0
_NO: Final = 1
_YES: Final = 2


@final
@mypyc_attr(serializable=True)
class Accepted:
    """The values that a test names: texts, their subtypes, and regular expressions. `loose` is `~`."""

    def __init__(
        self,
        texts: frozenset[str],
        prefixes: tuple[str, ...],
        regexes: list[re.Pattern[str]],
        loose: bool,
    ) -> None:
        self.texts = texts
        self.prefixes = prefixes
        self.regexes = regexes
        self.loose = loose

    def includes(self, value: str, with_parts: bool) -> bool:
        """With `with_parts`, the value `Int,Rel` is also `Int` and `Rel`."""
        seen = fields.fold(value) if self.loose else fields.nfc(value)
        if seen in self.texts or (self.prefixes and seen.startswith(self.prefixes)):
            return True
        if with_parts and "," in seen and any(part in self.texts for part in seen.split(",")):
            return True
        return any(regex.fullmatch(seen) is not None for regex in self.regexes)


@final
class _Answers:
    """What a test has said of each symbol so far. They hold for one set of symbol tables."""

    def __init__(self, symbols: Symbols | None) -> None:
        self.symbols = symbols
        self.known = vec[u8]()

    def __reduce__(self) -> tuple[object, ...]:
        return _Answers, (None,)


@final
@mypyc_attr(serializable=True)
class CellTest:
    """Whether a cell, or its item with some key, has an accepted value or, with `accepted` None, any."""

    def __init__(self, column: i64, key: str, accepted: Accepted | None, at: Position) -> None:
        self.column = column
        self.key = key
        self.accepted = accepted
        self.at = at
        self._answers = _Answers(None)

    def passes(self, cells: Cells, word: i64) -> bool:
        symbol = cells.symbol(word, self.column)
        if self._answers.symbols is cells.symbols and symbol < len(self._answers.known):
            answer = self._answers.known[symbol]
            if answer != _UNKNOWN:
                return answer == _YES
        return self._work_out(cells, word, symbol)

    def _work_out(self, cells: Cells, word: i64, symbol: i64) -> bool:
        try:
            passes = self._accepts(cells.text(word, self.column))
        except EditError as error:  # A regular expression was cut off.
            error.blame(self.at)
            raise
        answers = self._answers
        if answers.symbols is not cells.symbols:
            answers = self._answers = _Answers(cells.symbols)
        known = answers.known
        if symbol >= len(known):
            known = extend(known[:], vec[u8]([_UNKNOWN] * (symbol - len(known) + symbol // 4 + 32)))
            answers.known = known
        known[symbol] = _YES if passes else _NO
        return passes

    def _accepts(self, cell: str) -> bool:
        accepted = self.accepted
        if not self.key:
            return cell != "_" if accepted is None else accepted.includes(cell, False)
        for value in fields.values(cell, self.key):
            if accepted is None or accepted.includes(value, self.column == FEATS):
                return True
        return False
