"""The stages that train and test one similarity model, and that lay out its states in a plane."""

import copy
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from treerewrite.experiments.devices import device, seeded
from treerewrite.experiments.sts.model import Similarity, Tree, distribution, expectation, forest
from treerewrite.experiments.sts.options import Training
from treerewrite.experiments.sts.preparing import read_forest
from treerewrite.experiments.sts.scoring import pearson

STATES = "states.npz"
_BATCH = 500


class Sample(NamedTuple):
    """The two trees of each pair in turn, and the vectors of their words."""

    trees: list[Tree]
    table: Tensor

    def pairs(self, start: int, stop: int | None = None) -> Sample:
        return Sample(self.trees[2 * start : stop and 2 * stop], self.table)


def load_sample(trees: Path, space: Path) -> Sample:
    """DUMMY, and a word that has no vector, get zeros: a place in the tree, and no meaning."""
    with np.load(space) as saved:
        numbers = {word: number for number, word in enumerate(json.loads(saved["words"].item()), 1)}
        vectors = np.pad(saved["vectors"], ((1, 0), (0, 0)))
    return Sample(
        [Tree([numbers.get(word, 0) for word in words], heads) for words, heads in read_forest(trees)],
        torch.tensor(vectors, device=device()) * vectors.shape[1] ** 0.5,
    )


def train_and_test(
    source: Path,
    scores: list[list[float]],
    targets: dict[str, Path],
    spaces: list[Path],
    encoder: str,
    options: Training,
    seed: int,
    folder: Path,
) -> dict[str, Any]:
    """`scores` are those of the source's training and dev pairs. The rest of its trees are its test pairs."""
    sample = load_sample(source, spaces[0])
    dev_start, test_start = len(scores[0]), len(scores[0]) + len(scores[1])
    with seeded(seed):
        model = Similarity(encoder, sample.table.shape[1], options).to(device())
        history = fit(model, sample, scores[0], sample.pairs(dev_start, test_start), scores[1], options)
    tests = {name: load_sample(trees, spaces[1]) for name, trees in targets.items()}
    with torch.no_grad():
        states: dict[str, Any] = {name: model.encode(forest(*test)).cpu() for name, test in tests.items()}
    np.savez(folder / STATES, **states)
    tests["source"] = sample.pairs(test_start)
    return {"dev": history, "predictions": {name: predict(model, test) for name, test in tests.items()}}


def fit(
    model: Similarity,
    sample: Sample,
    scores: list[float],
    dev: Sample,
    dev_scores: list[float],
    options: Training,
) -> list[float]:
    """Leave the model at the epoch with the best Pearson on the dev pairs, and give that of each epoch."""
    optimiser = torch.optim.Adam(model.parameters(), options.learning_rate, fused=True)
    steps = options.epochs * -(-len(scores) // options.batch)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    wanted = distribution(torch.tensor(scores, device=device()))
    history: list[float] = []
    for _ in range(options.epochs):
        model.train()
        for batch in torch.split(torch.randperm(len(scores)), options.batch):
            trees = [sample.trees[2 * pair + side] for pair in batch.tolist() for side in (0, 1)]
            loss = -(wanted[batch] * model(forest(trees, sample.table))).sum(1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        history.append(float(pearson(predict(model, dev), dev_scores)))
        if history[-1] == max(history):
            best = copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
    return history


@torch.no_grad()
def predict(model: Similarity, sample: Sample) -> list[float]:
    model.eval()
    batches = (sample.pairs(at, at + _BATCH) for at in range(0, len(sample.trees) // 2, _BATCH))
    return [round(score, 4) for batch in batches for score in expectation(model(forest(*batch))).tolist()]


def lay_out(states: Path, seed: int) -> dict[str, Any]:
    """t-SNE of the target's sentences before and after rewriting, and the mean cosine between the two."""
    from sklearn.manifold import TSNE

    with np.load(states) as saved:
        before, after = saved["original"], saved["rewritten"]
    plane = TSNE(perplexity=min(30, len(before) / 2), random_state=seed).fit_transform(
        np.vstack([before, after])
    )
    points = plane.astype(float).round(2).tolist()
    return {
        "original": points[: len(before)],
        "rewritten": points[len(before) :],
        "cosine": float((before * after).mean()),
    }
