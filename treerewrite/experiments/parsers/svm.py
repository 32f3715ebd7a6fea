"""A greedy parser in the manner of DeSR: support vector machines with a polynomial kernel of degree 2.

For features that are 0 or 1, the kernel (gamma x.y + coef0)^2 is the dot product of two vectors that hold
each feature and each pair of features. A linear machine on those is the same model, and far quicker. One
machine chooses between SHIFT and the two kinds of arc, and one for each kind chooses the relation.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from treerewrite.experiments.parsers.options import SvmSettings
from treerewrite.experiments.parsers.transitions import (
    DEPENDENT_SLOTS,
    DISTANCES,
    SHIFT,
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

_WITH_FEATS = 3
"""How many of the word slots give their morphological features too."""
_BATCH = 1024


def kernel_map(present: np.ndarray, gamma: float, coef0: float) -> csr_matrix:
    """Rows of booleans, mapped but for the kernel's constant. Pair (i, j) has column i * width + j."""
    count, width = present.shape
    totals = present.sum(1)
    starts = np.concatenate([[0], np.cumsum(totals * (totals + 1) // 2)])
    columns = np.empty(starts[-1], np.int32)
    values = np.empty(starts[-1], np.float32)
    single, pair = np.sqrt(gamma**2 + 2 * gamma * coef0), np.sqrt(2) * gamma
    for total in np.unique(totals):
        (rows,) = np.nonzero(totals == total)
        active = np.nonzero(present[rows])[1].astype(np.int32).reshape(len(rows), total)
        first, second = np.triu_indices(total)
        places = starts[rows, None] + np.arange(len(first))
        columns[places] = (active * width)[:, first] + active[:, second]
        values[places] = np.where(first == second, single, pair)
    return csr_matrix((values, columns, starts), shape=(count, width * width))


class _Machine:
    """A classifier whose weights are kept only for the pairs that it was trained on."""

    def __init__(self, examples: csr_matrix, classes: Ints, settings: SvmSettings, seed: int) -> None:
        self.classes = np.unique(classes) if len(classes) else np.zeros(1, np.int32)
        seen = np.bincount(examples.indices, minlength=examples.shape[1]) > 0
        self.places = (np.cumsum(seen) * seen).astype(np.int32)  # Column 0 takes all that is unseen.
        self.weights = np.zeros((seen.sum() + 1, len(self.classes)), np.float32)
        self.bias = np.zeros(len(self.classes), np.float32)
        if len(self.classes) < 2:
            return
        machine = LinearSVC(
            C=settings.c,
            tol=settings.tolerance,
            loss="hinge",
            dual=True,
            intercept_scaling=settings.coef0,
            random_state=seed,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            machine.fit(self._narrow(examples), classes)
        # With two classes there is one row of weights, for the second.
        self.weights[:, -len(machine.coef_) :] = machine.coef_.T
        self.bias[-len(machine.coef_) :] = machine.intercept_

    def _narrow(self, examples: csr_matrix) -> csr_matrix:
        parts = examples.data, self.places[examples.indices], examples.indptr
        return csr_matrix(parts, shape=(examples.shape[0], len(self.weights)))

    def scores(self, examples: csr_matrix) -> Floats:
        scores: Floats = self._narrow(examples) @ self.weights + self.bias
        return scores


class SvmParser:
    """Trained as it is made."""

    def __init__(self, trees: Sequence[Tree], settings: SvmSettings, seed: int) -> None:
        self.settings, self.vocabulary = settings, Vocabulary(trees)
        present, actions = [], []
        for _, batch in batches(trees, self.vocabulary, _BATCH):
            view, _, right = gold_states(batch)
            present.append(self._present(batch, view))
            actions.append(right)
        examples = kernel_map(np.concatenate(present), settings.gamma, settings.coef0)
        gold = np.concatenate(actions)
        kinds = (gold - 1) // len(self.vocabulary.relations) + 1  # 0 for SHIFT, then left and right.
        self.kind = _Machine(examples, kinds, settings, seed)
        self.arcs = {k: _Machine(examples[kinds == k], gold[kinds == k], settings, seed) for k in (1, 2)}

    def parse(self, trees: Sequence[Tree]) -> list[Tree]:
        parsed = list(trees)
        for positions, batch in batches(trees, self.vocabulary, _BATCH):
            states = States.start(batch)
            for step in range(batch.steps.max()):
                active = states[: int((batch.steps > step).sum())]
                active.advance(self._choose(active))
            for nth, position in enumerate(positions):
                parsed[position] = states.tree(nth)
        return parsed

    def _choose(self, states: States) -> Ints:
        actions = np.full(len(states.rows), SHIFT, np.int32)
        (choosing,) = np.nonzero(states.depth > 1)
        present = self._present(states.batch, states.look()[choosing])
        examples = kernel_map(present, self.settings.gamma, self.settings.coef0)
        scores = np.full((len(choosing), 3), np.finfo(np.float32).min)
        scores[:, self.kind.classes] = self.kind.scores(examples)
        scores[~states.allowed()[choosing, SHIFT], SHIFT] = -np.inf
        kinds = scores.argmax(1)
        for kind, machine in self.arcs.items():
            best = machine.classes[machine.scores(examples[kinds == kind]).argmax(1)]
            actions[choosing[kinds == kind]] = np.maximum(best, 1)  # A machine that saw no arc has class 0.
        return actions

    def _present(self, batch: Batch, view: Ints) -> np.ndarray:
        """Which features each state has. A dependent that is not there is told by its tag alone."""
        tags, bundles, relations, distance = split_view(view)
        count = len(view)
        parts = [
            np.eye(self.vocabulary.tag_count, dtype=bool)[tags],
            batch.features.astype(bool)[bundles[:, :_WITH_FEATS]],
            np.eye(len(self.vocabulary.relations) + 1, dtype=bool)[relations, 1:],
            np.eye(DISTANCES, dtype=bool)[distance, None],
        ]
        parts[0][:, len(WORD_SLOTS) - DEPENDENT_SLOTS // 2 :] = (
            False  # Second dependents: the relation is enough.
        )
        return np.concatenate([part.reshape(count, part.shape[1] * part.shape[2]) for part in parts], 1)
