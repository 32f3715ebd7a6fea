"""Training a translator, so that a run that is killed goes on to the same result."""

import copy
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from treerewrite.corpus.output import open_output
from treerewrite.experiments.devices import device, quick_arithmetic, seeded
from treerewrite.experiments.nmt.batches import PADDING, by_length, endless_batches, padded, source_batch
from treerewrite.experiments.nmt.model import Translator
from treerewrite.experiments.nmt.options import Schedule

Pairs = Sequence[tuple[Tensor, Tensor]]


def train(
    model: Translator,
    pairs: Pairs,
    lengths: Sequence[float],
    dev: Pairs,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    tell: Callable[[str], None] = lambda _: None,
) -> list[dict[str, float]]:
    """Leave the model at its lowest dev loss. Gives the update, both losses and the time of each checkpoint.

    Adam's rate rises during the warm-up, and then falls in a line to nothing at the last update.
    """
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98), fused=True)
    saved: dict[str, Any] = {"history": []}
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device(), weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
    history: list[dict[str, float]] = saved["history"]
    done = int(history[-1]["update"]) if history else 0
    batches = islice(endless_batches(lengths, schedule.batch, seed), done, None)
    typical = schedule.batch * sum(len(target) for _, target in pairs) / len(pairs)
    while done < schedule.updates and _since_best(history) < schedule.patience:
        start, total, words = time.process_time(), 0.0, 0
        model.train()
        with seeded(seed << 32 | done):
            for batch in islice(batches, min(schedule.check_every, schedule.updates - done)):
                done += 1
                share = min(done / schedule.warmup, 1 - (done - 1) / schedule.updates)
                optimiser.param_groups[0]["lr"] = schedule.learning_rate * share
                loss, count = _loss(model, [pairs[n] for n in batch], schedule.label_smoothing)
                optimiser.zero_grad()
                torch.autograd.backward(loss / typical)
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimiser.step()
                total, words = total + loss.item(), words + count
        held = mean_loss(model, dev, schedule.batch)
        seconds = time.process_time() - start
        history.append({"update": done, "loss": total / words, "dev_loss": held, "seconds": seconds})
        if not _since_best(history):
            saved["best"] = copy.deepcopy(model.state_dict())
        saved.update(model=model.state_dict(), optimiser=optimiser.state_dict())
        with open_output(checkpoint) as stream:
            torch.save(saved, stream)
        tell(f"update {done} of {schedule.updates}, loss {total / words:.3f}, dev loss {held:.3f}")
    model.load_state_dict(saved["best"])
    return history


@torch.no_grad()
def mean_loss(model: Translator, pairs: Pairs, size: int) -> float:
    """Cross-entropy for each target token, in nats."""
    model.eval()
    batches = by_length(range(len(pairs)), [len(target) for _, target in pairs], size)
    losses = [_loss(model, [pairs[n] for n in batch]) for batch in batches]
    return sum(loss.item() for loss, _ in losses) / sum(count for _, count in losses)


def _loss(model: Translator, batch: Pairs, smoothing: float = 0.0) -> tuple[Tensor, int]:
    sources, targets = zip(*batch, strict=True)
    target = padded(targets)[..., 0]
    with quick_arithmetic():
        scores = model(source_batch(sources), target).flatten(0, 1)
        loss = nn.functional.cross_entropy(
            scores, target.flatten(), ignore_index=PADDING, reduction="sum", label_smoothing=smoothing
        )
    return loss, sum(map(len, targets))


def _since_best(history: list[dict[str, float]]) -> int:
    losses = [entry["dev_loss"] for entry in history]
    return len(losses) - 1 - losses.index(min(losses)) if losses else 0
