"""The source side of the translator. Any `Encoder` can stand in for the bidirectional one."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from treerewrite.experiments.nmt.options import Architecture


class Source(NamedTuple):
    """A batch, with padding at each sentence's end."""

    tokens: Tensor
    """Sentence × position × factor."""
    present: Tensor
    """Sentence × position: false for padding."""


class Encoder(nn.Module):
    """Called with a `Source`, it gives a vector of `width` numbers for each position."""

    width: int


class FactorEmbedding(nn.Module):
    """One table for each factor, with the vectors side by side (Sennrich and Haddow 2016)."""

    def __init__(self, sizes: list[int], shape: Architecture) -> None:
        super().__init__()
        widths = [shape.factor_embedding] * len(sizes)
        widths[0] = shape.embedding - sum(widths[1:])
        self.tables = nn.ModuleList(map(nn.Embedding, sizes, widths, strict=False))
        for weights in self.parameters():
            nn.init.normal_(weights, std=0.2)

    def forward(self, tokens: Tensor) -> Tensor:
        return torch.cat([table(tokens[..., nth]) for nth, table in enumerate(self.tables)], -1)


class BidirectionalEncoder(Encoder):
    def __init__(self, sizes: list[int], shape: Architecture) -> None:
        super().__init__()
        self.width = 2 * shape.hidden
        self.embedding = FactorEmbedding(sizes, shape)
        inputs = [shape.embedding] + [self.width] * (shape.layers - 1)
        self.rightward = nn.ModuleList(nn.GRU(size, shape.hidden, batch_first=True) for size in inputs)
        self.leftward = nn.ModuleList(nn.GRU(size, shape.hidden, batch_first=True) for size in inputs)
        self.embedding_dropout, self.dropout = nn.Dropout(shape.embedding_dropout), nn.Dropout(shape.dropout)

    def forward(self, source: Source) -> Tensor:
        # Mirroring each sentence keeps its padding last. Packed sequences train far slower on a CPU.
        places = torch.arange(source.present.shape[1], device=source.present.device)
        mirror = torch.where(source.present, source.present.sum(1, keepdim=True) - 1 - places, places)
        rows = torch.arange(len(mirror), device=mirror.device)[:, None]
        states: Tensor = self.embedding_dropout(self.embedding(source.tokens))
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            both = [rightward(states)[0], leftward(states[rows, mirror])[0][rows, mirror]]
            states = self.dropout(torch.cat(both, -1))
        return states
