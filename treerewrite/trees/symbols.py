"""Interning: each distinct value of a column gets a small number, its symbol, and one string."""

from itertools import count
from threading import Lock
from typing import Final, final

from librt.strings import read_u32_le
from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.trees.layout import FIRST_EXTRA
from treerewrite.trees.scanning import stands_at

NO_SYMBOL: Final = 0
BLANK: Final = 1
"""The symbol of "_", in every table."""

_MOST_BYTES: Final = 6 << 20
_BYTES_PER_SYMBOL: Final = 180
"""About what a symbol takes beside its own text."""
_SHORT: Final = 7
_LONG_KEY: Final = 1 << 60
_FNV_PRIME: Final = 0x01000193
_adding: Final = Lock()


def _key(data: bytes, start: i64, end: i64) -> i64:
    """A short text's bytes and length packed into one number, or else a hash that is marked as such.

    Most tags and relations are short, so they are found without comparing any text.
    """
    length = end - start
    key: i64 = length
    if length <= _SHORT:
        for at in range(start, end):
            key = key << 8 | data[at]
        return key
    for at in range(start, end - 4, 4):  # FNV-1a, on four bytes at a time.
        key = ((key ^ i64(read_u32_le(data, at))) * _FNV_PRIME) & 0xFFFFFFFF
        key ^= key >> 15
    return _LONG_KEY | key << 24 ^ i64(read_u32_le(data, end - 4))


@final
class SymbolTable:
    """A hash table with linear probing. A dict would need a bytes object for each lookup."""

    def __init__(self) -> None:
        self.texts: Final = [""]
        self.spellings: Final = [b""]
        """The texts in UTF-8."""
        self.memory: i64 = 0
        self._slots = vec[i64]([NO_SYMBOL] * 512)
        """Each slot takes two places: a symbol, and its key."""
        self._by_text: Final[dict[str, int]] = {}
        self._add(b"_")

    def of_bytes(self, data: bytes, start: i64, end: i64) -> i64:
        slots = self._slots
        symbol = slots[self._slot(slots, data, start, end)]
        return symbol if symbol != NO_SYMBOL else self._add(data[start:end])

    def of_text(self, text: str) -> i64:
        symbol = self._by_text.get(text)
        if symbol is None:
            spelling = text.encode()
            symbol = self._by_text[text] = self.of_bytes(spelling, 0, len(spelling))
        return symbol

    def _slot(self, slots: vec[i64], data: bytes, start: i64, end: i64) -> i64:
        """The slot that has these bytes, or the free one where they would go."""
        key, mask = _key(data, start, end), len(slots) - 2
        slot = (((key ^ key >> 29) & 0x7FFFFFFF) * 0x9E3779B1 >> 31) & mask
        while slots[slot] != NO_SYMBOL:
            if slots[slot + 1] == key and (key < _LONG_KEY or self._is_spelt(slots[slot], data, start, end)):
                break
            slot = (slot + 2) & mask
        return slot

    def _is_spelt(self, symbol: i64, data: bytes, start: i64, end: i64) -> bool:
        spelling = self.spellings[symbol]
        return len(spelling) == end - start and stands_at(data, start, end, spelling)

    def _add(self, spelling: bytes) -> i64:
        with _adding:
            known = self._slots[self._slot(self._slots, spelling, 0, len(spelling))]
            if known != NO_SYMBOL:  # Another thread came first.
                return known
            symbol: i64 = len(self.texts)
            self.texts.append(spelling.decode())
            self.spellings.append(spelling)
            self.memory += _BYTES_PER_SYMBOL + 3 * len(spelling)
            if 4 * symbol < len(self._slots):
                self._place(self._slots, symbol)
                return symbol
            slots = vec[i64]([NO_SYMBOL] * (2 * len(self._slots)))
            for each in range(1, symbol + 1):
                self._place(slots, each)
            self._slots = slots
        return symbol

    def _place(self, slots: vec[i64], symbol: i64) -> None:
        """Lookups take no lock, so the symbol goes in last."""
        spelling = self.spellings[symbol]
        slot = self._slot(slots, spelling, 0, len(spelling))
        slots[slot + 1] = _key(spelling, 0, len(spelling))
        slots[slot] = symbol


@final
class Symbols:
    """A table for each standard column, and one for all extra ones."""

    def __init__(self, generation: i64) -> None:
        self.generation: Final = generation
        """Tells these tables from all others of this process."""
        self._tables: Final = [SymbolTable() for _ in range(FIRST_EXTRA + 1)]

    def table(self, column: i64) -> SymbolTable:
        nth = min(column, FIRST_EXTRA)
        return self._tables[nth]

    def is_full(self) -> bool:
        memory: i64 = 0
        for table in self._tables:
            memory += table.memory
        return memory > _MOST_BYTES


_generations: Final = count(2)
_current: Final = [Symbols(1)]


def current_symbols() -> Symbols:
    """The tables for sentences that are read now.

    Full ones are replaced, which bounds memory on a corpus of any size. Each lives on for as long as a
    sentence uses it.
    """
    if _current[0].is_full():
        _current[0] = Symbols(next(_generations))
    return _current[0]
