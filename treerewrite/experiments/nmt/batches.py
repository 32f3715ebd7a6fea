"""Lines of tokens as numbers, and as padded batches."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from treerewrite.experiments.devices import device
from treerewrite.experiments.nmt.encoders import Source

PADDING, END, UNKNOWN = range(3)
_POOL = 400
"""So many batches' worth of pairs are sorted by length together."""


class Vocabulary:
    """A number for each value of each factor, from lines such as `cats|NOUN sleep|VERB`."""

    def __init__(self, lines: Iterable[str]) -> None:
        tokens = {token for line in lines for token in line.split()}
        columns = zip(*(token.split("|") for token in tokens), strict=True)
        self.values = [["", "", "", *sorted({*column})] for column in columns]
        self._numbers = [dict(zip(values, count())) for values in self.values]

    @property
    def sizes(self) -> list[int]:
        return list(map(len, self.values))

    def encode(self, line: str) -> Tensor:
        """Position × factor, with a last position that marks the end."""
        rows = [
            [
                numbers.get(value, UNKNOWN)
                for numbers, value in zip(self._numbers, token.split("|"), strict=True)
            ]
            for token in line.split()
        ]
        return torch.tensor([*rows, [END] * len(self.values)])


def padded(sentences: Sequence[Tensor]) -> Tensor:
    return pad_sequence(list(sentences), batch_first=True, padding_value=PADDING).to(device())


def source_batch(sentences: Sequence[Tensor]) -> Source:
    tokens = padded(sentences)
    return Source(tokens, tokens[..., 0] != PADDING)


def by_length(indices: Iterable[int], lengths: Sequence[float], size: int) -> list[list[int]]:
    ordered = sorted(indices, key=lengths.__getitem__)
    return [ordered[at : at + size] for at in range(0, len(ordered), size)]


def endless_batches(lengths: Sequence[float], size: int, seed: int) -> Iterator[list[int]]:
    """Epoch after epoch, each batch of pairs that are near in `lengths`."""
    chance = random.Random(seed)
    while True:
        indices = chance.sample(range(len(lengths)), len(lengths))
        pools = (indices[at : at + size * _POOL] for at in range(0, len(indices), size * _POOL))
        batches = [batch for pool in pools for batch in by_length(pool, lengths, size)]
        yield from chance.sample(batches, len(batches))


def pair_length(source: str, target: str) -> float:
    """Sorts by the target's length, roughly, and then by the source's, so that neither needs much padding."""
    return len(target.split()) // 3 + len(source.split()) / 10_000
