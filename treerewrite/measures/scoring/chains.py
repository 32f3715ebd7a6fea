"""The head-word-chain metric (Liu and Gildea 2005): BLEU's n-grams, taken down the tree."""

from collections.abc import Sequence
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.interrupts import poll
from treerewrite.measures.scoring.parses import Parse
from treerewrite.trees.scanning import TAB, find
from treerewrite.trees.symbols import SymbolTable

LONGEST: Final = 4
_NO_CHAIN: Final = 0


def count_chains(parts: Sequence[tuple[Sequence[Parse], Sequence[Parse]]], longest: int) -> list[list[int]]:
    """For each length that occurs, from 1: the chains that both sides have, clipped; gold's; the system's."""
    totals: list[list[int]] = []
    symbols = SymbolTable()
    for gold, system in parts:
        heads, labels = _words([*gold, *system], symbols)
        system_start: i64 = 1
        for parse in gold:
            system_start += len(parse.heads)
        # Equal chains have equal numbers, on either side. Above the root stands the one empty chain.
        chains = vec[i64]([1] * len(heads))
        length = 0
        while length < longest:
            poll()
            chains = _longer(chains, heads, labels)
            shared, in_gold, in_system = _tally(chains, system_start)
            if not in_gold and not in_system:
                break
            if length == len(totals):
                totals.append([0, 0, 0])
            total = totals[length]
            total[0], total[1], total[2] = total[0] + shared, total[1] + in_gold, total[2] + in_system
            length += 1
    return totals


def _words(parses: list[Parse], symbols: SymbolTable) -> tuple[vec[i64], vec[i64]]:
    """The heads and labels of the words of several sentences, numbered from 1 through them all."""
    count: i64 = 1
    for parse in parses:
        count += len(parse.heads)
    heads, labels = vec[i64]([0] * count), vec[i64]([0] * count)
    word: i64 = 1
    for parse in parses:
        words_before = word - 1
        start: i64 = 0
        for head in parse.heads:
            end = find(parse.labels, TAB, start, len(parse.labels))
            labels[word] = symbols.of_bytes(parse.labels, start, end)
            heads[word] = words_before + head if head else 0
            word, start = word + 1, end + 1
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
