"""A parser in the manner of SyntaxNet (Andor et al. 2016): a feed-forward network with a beam.

It is first trained to choose single actions. It is then trained as a conditional random field, whose
partition function is that of the beam, with an early update where the gold actions fall off the beam.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from treerewrite.experiments.devices import device, seeded
from treerewrite.experiments.parsers.options import NetworkSettings
from treerewrite.experiments.parsers.transitions import (
    DEPENDENT_SLOTS,
    DISTANCES,
    WORD_SLOTS,
    Batch,
    Floats,
    Ints,
    States,
    Vocabulary,
    batches,
    gold_states,
    split_view,
)
from treerewrite.experiments.parsers.trees import Tree

_BATCH = 128
_SELF_NORMALISING = 0.1
"""Keeps greedy scores near log probabilities. Beam training adds them up, and has far less to undo then."""


class _Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        size = settings.embedding
        self.tags = nn.Embedding(vocabulary.tag_count, size)
        self.features = nn.Linear(max(len(vocabulary.features), 1), size, bias=False)
        self.relations = nn.Embedding(len(vocabulary.relations) + 1, size)
        self.distance = nn.Embedding(DISTANCES, size)
        width = (len(WORD_SLOTS) + DEPENDENT_SLOTS + 1) * size
        layers: list[nn.Module] = []
        for _ in range(settings.layers):
            layers += [nn.Linear(width, settings.hidden), nn.ReLU(), nn.Dropout(settings.dropout)]
            width = settings.hidden
        self.layers = nn.Sequential(*layers, nn.Linear(width, vocabulary.action_count))
        for table in (self.tags, self.features, self.relations, self.distance):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, batch: Batch, view: Ints) -> Tensor:
        """A score for each action. A word is its tag's vector plus those of its features."""
        tags, bundles, relations, distance = map(self.tensor, split_view(view))
        words = self.tags(tags) + nn.functional.embedding(bundles, self.features(self.tensor(batch.features)))
        inputs = torch.cat(
            [words.flatten(1), self.relations(relations).flatten(1), self.distance(distance)], 1
        )
        scores: Tensor = self.layers(inputs)
        return scores

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.tags.weight.device)


class _Step(NamedTuple):
    """One step of a beam search. State k of sentence n is at n * beam + k."""

    view: Ints
    """What the states saw before the step."""
    choosing: np.ndarray
    """Which of those states the network scored."""
    parents: Ints
    actions: Ints
    totals: Floats
    lost: np.ndarray
    """For each sentence, whether its gold candidate had to be put back into the beam."""


class NetworkParser:
    """Trained as it is made."""

    def __init__(self, trees: Sequence[Tree], settings: NetworkSettings, seed: int) -> None:
        self.settings, self.vocabulary = settings, Vocabulary(trees)
        with seeded(seed):
            self.network = _Network(self.vocabulary, settings).to(device())
            random = np.random.default_rng(seed)
            self._train_greedily(trees, random)
            self._train_beam(trees, random)

    def parse(self, trees: Sequence[Tree]) -> list[Tree]:
        parsed = list(trees)
        beam = self.settings.beam
        for positions, batch in batches(trees, self.vocabulary, _BATCH):
            states, totals = self._start(batch)
            for step in range(batch.steps.max()):
                states, taken = self._step(states, totals, step)
                totals = taken.totals
                for nth in np.flatnonzero(batch.steps == step + 1).tolist():
                    parsed[positions[nth]] = states.tree(nth * beam)
        return parsed

    def _train_greedily(self, trees: Sequence[Tree], random: np.random.Generator) -> None:
        settings, network = self.settings, self.network
        ((_, batch),) = batches(trees, self.vocabulary, len(trees))
        view, allowed, gold = gold_states(batch)
        starts = range(0, len(view), settings.batch)
        optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, max(settings.epochs * len(starts), 1))
        network.train()
        for _ in range(settings.epochs):
            order = random.permutation(len(view))
            for chosen in (order[start : start + settings.batch] for start in starts):
                scores = network(batch, view[chosen]).masked_fill(
                    network.tensor(~allowed[chosen]), -torch.inf
                )
                loss = nn.functional.cross_entropy(scores, network.tensor(gold[chosen]).long())
                _descend(optimiser, loss + _SELF_NORMALISING * scores.logsumexp(1).square().mean())
                decay.step()

    def _train_beam(self, trees: Sequence[Tree], random: np.random.Generator) -> None:
        settings = self.settings
        groups = [(b, b.gold_actions()) for _, b in batches(trees, self.vocabulary, settings.beam_batch)]
        optimiser = torch.optim.Adam(self.network.parameters(), settings.beam_learning_rate, fused=True)
        decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, max(settings.beam_epochs * len(groups), 1))
        for _ in range(settings.beam_epochs):
            for nth in random.permutation(len(groups)):
                _descend(optimiser, self._beam_loss(*groups[nth]))
                decay.step()

    def _start(self, batch: Batch) -> tuple[States, Floats]:
        totals = np.full((len(batch.trees), self.settings.beam), -np.inf, np.float32)
        totals[:, 0] = 0
        return States.start(batch, self.settings.beam), totals.ravel()

    def _step(
        self, states: States, totals: Floats, step: int, gold: Ints | None = None
    ) -> tuple[States, _Step]:
        """Extend the beams of the sentences that are not finished, which come first in a batch.

        `gold` has for each sentence -1, or a candidate (state * actions + action) that must stay in its beam.
        """
        beam, width = self.settings.beam, self.vocabulary.action_count
        count = int((states.batch.steps > step).sum())
        states, totals = states[: count * beam], totals[: count * beam]
        view, allowed, live = states.look(), states.allowed(), np.isfinite(totals)
        scores = np.zeros(allowed.shape, np.float32)
        choosing = live & (states.depth > 1)
        self.network.eval()
        with torch.no_grad():
            scores[choosing] = self.network(states.batch, view[choosing]).cpu().numpy()
        scores[~allowed] = -np.inf
        if not self.settings.beam_epochs:  # Trained on single actions alone, only their probabilities add up.
            scores -= np.logaddexp.reduce(scores, 1, keepdims=True)
        candidates = (totals[:, None] + scores).reshape(count, beam * width)
        best = np.argpartition(-candidates, beam - 1, 1)[:, :beam]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(candidates, best, 1), 1), 1)
        lost = np.zeros(count, bool)
        if gold is not None:
            lost = (best != gold[:count, None]).all(1) & (gold[:count] >= 0)
            best[lost, -1] = gold[:count][lost]
        totals = np.take_along_axis(candidates, best, 1)
        # A place that no candidate fills takes any allowed action; its total keeps it out of the way.
        best = np.where(np.isfinite(totals), best, allowed[::beam].argmax(1)[:, None])
        parents = (best // width + beam * np.arange(count)[:, None]).ravel().astype(np.int32)
        actions = (best % width).ravel().astype(np.int32)
        states = states[parents]
        states.advance(actions)
        return states, _Step(view, choosing, parents, actions, totals.ravel(), lost)

    def _beam_loss(self, batch: Batch, gold: Ints) -> Tensor:
        """Minus the log probability of the gold actions among the beam's, where they fall off it or end."""
        beam, width, count = self.settings.beam, self.vocabulary.action_count, len(batch.trees)
        states, totals = self._start(batch)
        place = np.zeros(count, np.int32)  # Where the gold state is in each beam.
        ends, winners = np.full(count, -1), np.zeros(count, np.int64)
        history: list[_Step] = []
        while (ends < 0).any():
            step = len(history)
            wanted = np.where(ends < 0, place * width + gold[:, step], -1)
            states, taken = self._step(states, totals, step, wanted)
            history.append(taken)
            active = len(taken.totals) // beam
            chosen = (taken.parents % beam * width + taken.actions).reshape(active, beam)
            place[:active] = (chosen == wanted[:active, None]).argmax(1)
            (ending,) = np.nonzero((ends[:active] < 0) & (taken.lost | (batch.steps[:active] == step + 1)))
            ends[ending], winners[ending] = step, place[ending]
            totals = np.where(np.repeat(ends[:active] < 0, beam), taken.totals, -np.inf)
        paths = self._rescore(batch, history, np.repeat(ends, beam))
        return nn.functional.cross_entropy(paths.view(count, beam), self.network.tensor(winners))

    def _rescore(self, batch: Batch, history: list[_Step], ends: np.ndarray) -> Tensor:
        """With gradients, the total of each state of the beams as they were at their last step."""
        paths = np.arange(len(ends))
        at, filled = paths.copy(), np.zeros(len(ends), bool)
        views, rows, actions, owners = [], [], [], []
        seen = 0
        for step, taken in reversed(list(enumerate(history))):
            filled[ends == step] = np.isfinite(taken.totals[paths[ends == step]])
            tracing = paths[filled]
            parents = taken.parents[at[tracing]]
            scored = taken.choosing[parents]
            shared, row = np.unique(parents[scored], return_inverse=True)
            views.append(taken.view[shared])
            rows.append(row + seen)
            actions.append(taken.actions[at[tracing[scored]]])
            owners.append(tracing[scored])
            at[tracing] = parents
            seen += len(shared)
        network = self.network  # Without dropout, so that the totals are those that the search saw.
        row_of, action_of, owner_of = (network.tensor(np.concatenate(p)) for p in (rows, actions, owners))
        scores = network(batch, np.concatenate(views))[row_of, action_of]
        return network.tensor(np.where(filled, 0, -np.inf).astype(np.float32)).index_add(0, owner_of, scores)


def _descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
