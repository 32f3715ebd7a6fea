"""How well each measure predicts the LAS of transfer, over all pairs of languages."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np

from treerewrite.experiments.harness import Results
from treerewrite.measures import paired_bootstrap
from treerewrite.resources import require

PREDICTORS = {"jaccard": "Jaccard", "klcpos3": "KLcpos3", "family": "Shared family"}


class Verdict(NamedTuple):
    overall: float | None
    """Spearman's correlation over all pairs."""
    within: float | None
    """Its mean over targets, which is what matters in choosing a source."""
    picked: float
    """The mean LAS of the source that the predictor puts first."""
    gain: dict[str, float | None]
    """That against a source drawn by chance, with an interval from resampling the targets."""


def nearness(pair: Results, predictor: str) -> float:
    """The predictor, turned so that more is nearer."""
    return float(-pair[predictor] if predictor == "klcpos3" else pair[predictor])


def by_target(pairs: list[Results]) -> list[list[Results]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair["target"]].append(pair)
    return list(groups.values())


def judge(pairs: list[Results], predictor: str) -> Verdict:
    groups = by_target(pairs)
    within = [rho for group in groups if (rho := _spearman(group, predictor)) is not None]
    picked = [_first(group, predictor) for group in groups]
    chance = [fmean(pair["las"] for pair in group) for group in groups]
    gain = paired_bootstrap(chance, picked).as_dict()
    return Verdict(_spearman(pairs, predictor), fmean(within) if within else None, fmean(picked), gain)


def _first(group: list[Results], predictor: str) -> float:
    """Sources that tie for the first place share it."""
    best = max(nearness(pair, predictor) for pair in group)
    return fmean(pair["las"] for pair in group if nearness(pair, predictor) == best)


def _spearman(pairs: list[Results], predictor: str) -> float | None:
    values, scores = [nearness(pair, predictor) for pair in pairs], [pair["las"] for pair in pairs]
    if not (np.ptp(values) and np.ptp(scores)):
        return None
    return float(require("scipy.stats", "experiments").spearmanr(values, scores).statistic)
