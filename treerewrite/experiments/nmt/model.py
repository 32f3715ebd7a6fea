"""An attentional encoder-decoder, with the conditional GRU of Nematus as its decoder."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from treerewrite.experiments.nmt.batches import END
from treerewrite.experiments.nmt.encoders import Encoder, Source
from treerewrite.experiments.nmt.options import Architecture


class Memory(NamedTuple):
    """What the decoder attends to, for each sentence and position."""

    values: Tensor
    keys: Tensor
    mask: Tensor
    """0, or minus infinity at padding."""


class Translator(nn.Module):
    def __init__(self, encoder: Encoder, words: int, shape: Architecture) -> None:
        super().__init__()
        self.encoder = encoder
        self.embedding = nn.Embedding(words, shape.embedding)
        nn.init.normal_(self.embedding.weight, std=shape.embedding**-0.5)
        self.start = nn.Linear(encoder.width, shape.hidden)
        self.key = nn.Linear(encoder.width, shape.attention)
        self.query = nn.Linear(shape.hidden, shape.attention, bias=False)
        self.energy = nn.Linear(shape.attention, 1, bias=False)
        self.read_word = nn.GRUCell(shape.embedding, shape.hidden)
        self.read_context = nn.GRUCell(encoder.width, shape.hidden)
        self.readout = nn.Linear(shape.embedding + shape.hidden + encoder.width, shape.embedding)
        self.norm = nn.LayerNorm(shape.embedding)
        self.bias = nn.Parameter(torch.zeros(words))
        self.embedding_dropout, self.dropout = nn.Dropout(shape.embedding_dropout), nn.Dropout(shape.dropout)

    def forward(self, source: Source, target: Tensor) -> Tensor:
        """Scores for each position of the target, given the right words before it."""
        memory, state = self.encode(source)
        previous = self.embed(nn.functional.pad(target[:, :-1], (1, 0), value=END))
        states, contexts = [], []
        for word in previous.unbind(1):
            state, context = self.step(memory, state, word)
            states.append(state)
            contexts.append(context)
        return self.scores(previous, torch.stack(states, 1), torch.stack(contexts, 1))

    def encode(self, source: Source) -> tuple[Memory, Tensor]:
        """The memory, and the decoder's first state."""
        values, present = self.encoder(source), source.present[..., None]
        mean = (values * present).sum(1) / present.sum(1)
        mask = torch.where(source.present, 0.0, -torch.inf)
        return Memory(values, self.key(values), mask), self.start(mean).tanh()

    def embed(self, words: Tensor) -> Tensor:
        vectors: Tensor = self.embedding_dropout(self.embedding(words) * 4)
        return vectors

    def step(self, memory: Memory, state: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
        """The next state and its context. A sentence may have several rows in turn, as in a beam."""
        state = self.read_word(word, state)
        queries = self.query(state).unflatten(0, (len(memory.keys), -1))
        energies = self.energy((memory.keys[:, None] + queries[:, :, None]).tanh_()).squeeze(-1)
        context = ((energies + memory.mask[:, None]).softmax(-1) @ memory.values).flatten(0, 1)
        return self.read_context(context, state), context

    def scores(self, word: Tensor, state: Tensor, context: Tensor) -> Tensor:
        """The output layer shares its weights with the target's embedding."""
        hidden = self.norm(self.readout(torch.cat([word, self.dropout(state), context], -1)))
        return nn.functional.linear(self.dropout(hidden), self.embedding.weight, self.bias)
