"""Two encoders of a tree, and the classifier that compares a pair (Tai et al. 2015)."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

from treerewrite.experiments.sts.options import Training
from treerewrite.experiments.sts.preparing import HIGHEST


class Tree(NamedTuple):
    words: list[int]
    """Rows of the table of vectors."""
    heads: list[int]
    """From 1, with 0 for a root."""


class Forest(NamedTuple):
    """The words of many trees, the deepest level first, so that a level's dependents are the level before."""

    vectors: Tensor
    sizes: list[int]
    parents: tuple[Tensor, ...]
    """For each level, where each word's head is in the next one. For the roots, which tree they are of."""
    owners: Tensor
    """Each word's tree."""
    trees: int


def forest(trees: Sequence[Tree], table: Tensor) -> Forest:
    nodes = sorted(
        (-depth, owner, number)
        for owner, tree in enumerate(trees)
        for number, depth in enumerate(_depths(tree.heads), 1)
    )
    levels = [[node[1:] for node in level] for _, level in groupby(nodes, lambda node: node[0])]
    places = {node: place for level in levels for place, node in enumerate(level)}
    rows = [
        (trees[owner].words[number - 1], places.get((owner, trees[owner].heads[number - 1]), owner), owner)
        for _, owner, number in nodes
    ]
    words, parents, owners = torch.tensor(rows, device=table.device).T
    sizes = list(map(len, levels))
    return Forest(table[words], sizes, torch.split(parents, sizes), owners, len(trees))


def _depths(heads: list[int]) -> list[int]:
    depths = []
    for head in heads:
        depth = 0
        while head:
            head, depth = heads[head - 1], depth + 1
        depths.append(depth)
    return depths


def _sums(values: Tensor, places: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, values.shape[1]).index_add(0, places, values)


class TreeLSTM(nn.Module):
    """The Child-Sum TreeLSTM, one level of all trees at a time. It gives each root's hidden state."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.word = nn.Linear(size, 4 * hidden)
        """To the input gate, output gate, update and forget gate."""
        self.children_sum = nn.Linear(hidden, 3 * hidden, bias=False)
        self.child = nn.Linear(hidden, hidden, bias=False)
        # It starts as nearly the sum of its words, and learns from there what the tree adds.
        with torch.no_grad():
            for weights in self.parameters():
                weights.zero_()
            nn.init.orthogonal_(self.word.weight[2 * hidden : 3 * hidden])
            self.word.bias[:hidden] = -2
            self.word.bias[3 * hidden :] = 3

    def forward(self, batch: Forest) -> Tensor:
        hidden = cell = batch.vectors.new_zeros(0, self.child.in_features)
        heads = batch.owners[:0]
        for level, parents in zip(self.word(batch.vectors).split(batch.sizes), batch.parents, strict=True):
            gates, forget = level.split(3 * hidden.shape[1], 1)
            kept = (forget[heads] + self.child(hidden)).sigmoid() * cell
            enter, leave, update = (gates + self.children_sum(_sums(hidden, heads, len(level)))).chunk(3, 1)
            cell = enter.sigmoid() * update.tanh() + _sums(kept, heads, len(level))
            hidden, heads = leave.sigmoid() * cell.tanh(), parents
        return _sums(hidden, heads, batch.trees)


class Average(nn.Module):
    """A linear map of the mean of the words' vectors: the same classifier's input, with no tree."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.word = nn.Linear(size, hidden)
        nn.init.orthogonal_(self.word.weight)

    def forward(self, batch: Forest) -> Tensor:
        means = _sums(batch.vectors, batch.owners, batch.trees) / batch.owners.bincount()[:, None]
        mapped: Tensor = self.word(means)
        return mapped


class Similarity(nn.Module):
    """Given the two trees of each pair in turn, the log probabilities of the six classes."""

    def __init__(self, encoder: str, size: int, options: Training) -> None:
        super().__init__()
        self.encoder = {"TreeLSTM": TreeLSTM, "average": Average}[encoder](size, options.hidden)
        self.dropout = nn.Dropout(options.dropout)
        self.compare = nn.Linear(2 * options.hidden, options.classifier)
        self.classes = nn.Linear(options.classifier, HIGHEST + 1)
        # It starts as nearly a function of the cosine, which no direction of the space is special to.
        with torch.no_grad():
            self.compare.weight.zero_()
            self.compare.weight[:, : options.hidden] = torch.randn(options.classifier, 1) * 4 / options.hidden
            self.compare.bias.copy_(-self.compare.weight.sum(1) * torch.rand(options.classifier))

    def encode(self, batch: Forest) -> Tensor:
        states = self.encoder(batch._replace(vectors=self.dropout(batch.vectors)))
        return nn.functional.rms_norm(states, states.shape[1:])

    def forward(self, batch: Forest) -> Tensor:
        first, second = torch.unflatten(self.encode(batch), 0, (-1, 2)).unbind(1)
        features = torch.cat([first * second, (first - second).abs()], 1)
        scores: Tensor = self.classes(self.compare(features).tanh())
        return scores.log_softmax(1)


def distribution(scores: Tensor) -> Tensor:
    """A score such as 3.25, shared between the classes on either side so that it is their expectation."""
    return (1 - (scores[:, None] - torch.arange(HIGHEST + 1, device=scores.device)).abs()).clamp(min=0)


def expectation(log_probabilities: Tensor) -> Tensor:
    return (log_probabilities.exp() * torch.arange(HIGHEST + 1, device=log_probabilities.device)).sum(1)
