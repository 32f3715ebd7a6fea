"""Interning: each distinct value of a column gets a small number, its symbol, and one string."""

from threading import Lock
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from treerewrite.trees.layout import FIRST_EXTRA
from treerewrite.trees.scanning import stands_at

NO_SYMBOL: Final = 0

_MOST_BYTES: Final = 6 << 20
_BYTES_PER_SYMBOL: Final = 160
"""About what a symbol takes beside its own text."""
_FNV_BASIS: Final = 0x811C9DC5
_FNV_PRIME: Final = 0x01000193
_adding: Final = Lock()


def _hash(data: bytes, start: i64, end: i64) -> i64:
    """FNV-1a, folded so that the low bits depend on the high ones."""
    value: i64 = _FNV_BASIS
    for at in range(start, end):
        value = ((value ^ data[at]) * _FNV_PRIME) & 0xFFFFFFFF
    return value ^ (value >> 16)


@final
class SymbolTable:
    """A hash table with linear probing. A dict would need a bytes object for each lookup."""

    def __init__(self) -> None:
        self.texts = [""]
        self.spellings = [b""]
        """The texts in UTF-8."""
        self.memory: i64 = 0
        self._slots = vec[i32]([NO_SYMBOL] * 256)
        self._by_text: dict[str, int] = {}

    def of_bytes(self, data: bytes, start: i64, end: i64) -> i64:
        slots = self._slots
        symbol = i64(slots[self._slot(slots, data, start, end)])
        return symbol if symbol != NO_SYMBOL else self._add(data[start:end])

    def of_text(self, text: str) -> i64:
        symbol = self._by_text.get(text)
        if symbol is None:
            spelling = text.encode()
            symbol = self._by_text[text] = self.of_bytes(spelling, 0, len(spelling))
        return symbol

    def _slot(self, slots: vec[i32], data: bytes, start: i64, end: i64) -> i64:
        """The slot that has these bytes, or the free one where they would go."""
        mask = len(slots) - 1
        slot = _hash(data, start, end) & mask
        while slots[slot] != NO_SYMBOL:
            spelling = self.spellings[i64(slots[slot])]
            if len(spelling) == end - start and stands_at(data, start, end, spelling):
                break
            slot = (slot + 1) & mask
        return slot

    def _add(self, spelling: bytes) -> i64:
        """Lookups take no lock, so a symbol gets its slot last."""
        with _adding:
            if 2 * len(self.texts) > len(self._slots):
                self._grow()
            slot = self._slot(self._slots, spelling, 0, len(spelling))
            if self._slots[slot] == NO_SYMBOL:
                text = spelling.decode()
                self.texts.append(text)
                self.spellings.append(spelling)
                self.memory += _BYTES_PER_SYMBOL + 3 * len(spelling)
                self._slots[slot] = len(self.texts) - 1
            return i64(self._slots[slot])

    def _grow(self) -> None:
        slots = vec[i32]([NO_SYMBOL] * (4 * len(self._slots)))
        for symbol in range(1, len(self.spellings)):
            spelling = self.spellings[symbol]
            slots[self._slot(slots, spelling, 0, len(spelling))] = symbol
        self._slots = slots


@final
class Symbols:
    """A table for each standard column, and one for all extra ones."""

    def __init__(self) -> None:
        self._tables = [SymbolTable() for _ in range(FIRST_EXTRA + 1)]

    def table(self, column: i64) -> SymbolTable:
        return self._tables[min(column, FIRST_EXTRA)]

    def is_full(self) -> bool:
        memory: i64 = 0
        for table in self._tables:
            memory += table.memory
        return memory > _MOST_BYTES


_current: Final = [Symbols()]


def current_symbols() -> Symbols:
    """The tables for sentences that are read now.

    Full ones are replaced, which bounds memory on a corpus of any size. Each lives on for as long as a
    sentence uses it.
    """
    if _current[0].is_full():
        _current[0] = Symbols()
    return _current[0]
