"""Pearson and mean squared error over several seeds, and the paired bootstrap of their change."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treerewrite.measures.before_after import SAMPLES
from treerewrite.measures.significance import paired_bootstrap


def pearson(predicted: ArrayLike, gold: ArrayLike) -> NDArray[np.float64]:
    """Times 100, along the last axis. It is 0 where either side is constant."""
    x, y = (side - side.mean(-1, keepdims=True) for side in map(np.asarray, (predicted, gold)))
    return np.asarray(100 * (x * y).sum(-1) / np.sqrt((x * x).sum(-1) * (y * y).sum(-1)).clip(1e-12))


def summarise(runs: list[list[float]], gold: list[float]) -> dict[str, Any]:
    """Each seed's figures, and the 95% interval of the mean Pearson over resampled pairs."""
    low, high = np.percentile(_resampled(runs, gold), [2.5, 97.5]).tolist()
    errors = _errors(runs, gold).mean(1)
    return {"pearson": pearson(runs, gold).tolist(), "low": low, "high": high, "mse": errors.tolist()}


def compare(before: list[list[float]], after: list[list[float]], gold: list[float]) -> dict[str, Any]:
    low, high = np.percentile(_resampled(after, gold) - _resampled(before, gold), [2.5, 97.5]).tolist()
    change = float(pearson(after, gold).mean() - pearson(before, gold).mean())
    errors = paired_bootstrap(_errors(before, gold).mean(0), _errors(after, gold).mean(0))
    return {"pearson": {"change": change, "low": low, "high": high}, "mse": errors.as_dict()}


def _errors(runs: list[list[float]], gold: list[float]) -> NDArray[np.float64]:
    return np.asarray((np.array(runs) - gold) ** 2)


def _resampled(runs: list[list[float]], gold: list[float]) -> NDArray[np.float64]:
    """The draws are the same at every call, which pairs them."""
    draws = np.random.default_rng(0).integers(len(gold), size=(SAMPLES, len(gold)))
    return np.asarray(np.mean([pearson(np.array(run)[draws], np.array(gold)[draws]) for run in runs], 0))
