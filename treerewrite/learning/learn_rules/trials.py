"""Each proposed edit, tried alone at each word, to see what it gains there.

The edits are made on sketches, which is many times quicker than running rules. The result only guides the
search: a rule is kept for what the compiled rule does.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from treerewrite.learning.learn_rules.families import Family
from treerewrite.learning.learn_rules.objectives import Array, Gauge, Sketch
from treerewrite.learning.learn_rules.proposals import Proposals
from treerewrite.learning.learn_rules.sketches import Outline, Sketcher
from treerewrite.learning.learn_rules.target_order import Habits
from treerewrite.trees.sentence import Sentence

_BATCH = 20_000


class Trials:
    """Without proposals, only moves are tried."""

    sites: dict[Family, Array]
    """A row for each site: its trial, its sentence's index, its head, its dependent and its sibling."""
    gains: Array
    """By how much each trial lowers each figure."""
    fits: Array
    """By how much each trial that is a move fits the target's habits better."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        places: Sequence[int],
        gauge: Gauge,
        habits: Habits,
        proposals: Proposals | None,
    ) -> None:
        sites: dict[tuple[Any, ...], list[int]] = defaultdict(list)
        pending: list[Sketch] = []
        figures: list[Array] = []
        bases: list[int] = []
        fits: list[float] = []
        for nth, (place, sentence) in enumerate(zip(places, sentences, strict=True)):
            sketcher = Sketcher(Outline(sentence, gauge.codes), place, nth, len(bases), sites)
            sketcher.try_all(habits, proposals)
            bases += [len(bases)] * len(sketcher.sketches)
            pending += sketcher.sketches
            fits += sketcher.fits
            if len(pending) > _BATCH or nth == len(places) - 1:
                figures.append(gauge.estimate(pending))
                pending = []
        joined = np.concatenate(figures, axis=1)
        self.sites = {Family(*key): np.array(rows).reshape(-1, 5) for key, rows in sites.items()}
        self.gains, self.fits = joined[:, bases] - joined, np.array(fits)
