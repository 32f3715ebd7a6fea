"""The head-word-chain metric (Liu and Gildea 2005): BLEU's n-grams, taken down the tree."""

from collections.abc import Sequence
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.interrupts import poll
from treerewrite.measures.scoring.parses import Parse
from treerewrite.trees.fields import nfc
from treerewrite.trees.scanning import TAB, find
from treerewrite.trees.symbols import SymbolTable

LONGEST: Final = 4
_NO_CHAIN: Final = 0


def count_chains(parts: Sequence[tuple[Sequence[Parse], Sequence[Parse]]], longest: int) -> list[list[int]]:
    """For each length that occurs, from 1: the chains that both sides have, clipped; gold's; the system's."""
    totals = _Totals()
    numbers = _LabelNumbers()
    for gold, system in parts:
        poll()
        if len(gold) == len(system) == 1 and _same_chains(gold[0], system[0]):
            _count_all_as_shared(gold[0].heads, longest, totals)
        else:
            _count_shared(gold, system, longest, numbers, totals)
    return totals.by_length()


@final
class _Totals:
    def __init__(self) -> None:
        self._counts = vec[i64]()
        """Three for each length."""

    def add(self, length: i64, shared: i64, in_gold: i64, in_system: i64) -> None:
        while len(self._counts) < 3 * length:
            self._counts = append(self._counts, 0)
        at = 3 * (length - 1)
        self._counts[at] += shared
        self._counts[at + 1] += in_gold
        self._counts[at + 2] += in_system

    def by_length(self) -> list[list[int]]:
        return [list(self._counts[at : at + 3]) for at in range(0, len(self._counts), 3)]


@final
class _LabelNumbers:
    """Labels that are the same in NFC have the same number."""

    def __init__(self) -> None:
        self._symbols: Final = SymbolTable()
        self._in_nfc = vec[i64]([0])

    def of_bytes(self, data: bytes, start: i64, end: i64) -> i64:
        symbol = self._symbols.of_bytes(data, start, end)
        while len(self._in_nfc) <= symbol:
            new: i64 = len(self._in_nfc)
            text = self._symbols.texts[new]
            normal = nfc(text)
            self._in_nfc = append(self._in_nfc, new if normal == text else self._symbols.of_text(normal))
        return self._in_nfc[symbol]


def _same_chains(gold: Parse, system: Parse) -> bool:
    return gold.labels == system.labels and gold.has_heads_of(system)


def _count_all_as_shared(heads: vec[i64], longest: int, totals: _Totals) -> None:
    """A word has a chain of each length up to its depth, so no labels need comparing."""
    tops = heads[:]
    """The head of the top word of each chain."""
    count: i64 = len(heads)
    length = 0
    while count and length < longest:
        length += 1
        totals.add(length, count, count, count)
        longer: i64 = 0
        for nth in range(count):
            if tops[nth]:
                tops[longer] = heads[tops[nth] - 1]
                longer += 1
        count = longer


def _count_shared(
    gold: Sequence[Parse], system: Sequence[Parse], longest: int, numbers: _LabelNumbers, totals: _Totals
) -> None:
    heads, labels = _words([*gold, *system], numbers)
    system_start: i64 = 1
    for parse in gold:
        system_start += len(parse.heads)
    # Equal chains have equal numbers, on either side. Above the root stands the one empty chain.
    chains = vec[i64]([1] * len(heads))
    length = 0
    while length < longest:
        length += 1
        if length > LONGEST:
            poll()
        chains = _longer(chains, heads, labels)
        shared, in_gold, in_system = _tally(chains, system_start)
        if not in_gold and not in_system:
            break
        totals.add(length, shared, in_gold, in_system)


def _words(parses: list[Parse], numbers: _LabelNumbers) -> tuple[vec[i64], vec[i64]]:
    """The heads and labels of the words of several sentences, numbered from 1 through them all."""
    count: i64 = 1
    for parse in parses:
        count += len(parse.heads)
    heads, labels = vec[i64]([0] * count), vec[i64]([0] * count)
    word: i64 = 1
    for parse in parses:
        words_before, spelt = word - 1, parse.labels
        repeats_the_first = words_before > 0 and spelt == parses[0].labels  # A parser's usual output.
        start: i64 = 0
        for head in parse.heads:
            if repeats_the_first:
                labels[word] = labels[word - words_before]
            else:
                end = find(spelt, TAB, start, len(spelt))
                labels[word], start = numbers.of_bytes(spelt, start, end), end + 1
            heads[word] = words_before + head if head else 0
            word += 1
    return heads, labels


def _longer(chains: vec[i64], heads: vec[i64], labels: vec[i64]) -> vec[i64]:
    """Each word's chain with one more head, numbered by the first word that has it.

    A chain is its head's shorter chain and its own label. Equal ones meet in a hash table.
    """
    count = len(heads)
    longer = vec[i64]([_NO_CHAIN] * count)
    size: i64 = 8
    while size < 2 * count:
        size *= 2
    slots = vec[i64]([0] * size)
    for word in range(1, count):
        above, label = chains[heads[word]], labels[word]
        if above == _NO_CHAIN:
            continue
        slot = ((above * 0x9E3779B1 + label * 0x85EBCA6B) >> 16) & (size - 1)
        while slots[slot] and (chains[heads[slots[slot]]] != above or labels[slots[slot]] != label):
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            slots[slot] = word
        longer[word] = slots[slot]
    return longer


def _tally(chains: vec[i64], system_start: i64) -> tuple[i64, i64, i64]:
    unused = vec[i64]([0] * len(chains))
    shared = in_gold = in_system = i64(0)
    for word in range(1, len(chains)):
        chain = chains[word]
        if chain == _NO_CHAIN:
            continue
        if word < system_start:
            in_gold += 1
            unused[chain] += 1
        else:
            in_system += 1
            if unused[chain]:
                unused[chain] -= 1
                shared += 1
    return shared, in_gold, in_system
