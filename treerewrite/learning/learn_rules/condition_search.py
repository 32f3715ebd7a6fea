"""For each family, the few conditions under which its edit gains most surely."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treerewrite.learning.conditions import Condition, Fact, dependent_facts, grammar_facts, having
from treerewrite.learning.learn_rules.families import DEP, HEAD, SIBLING, Family
from treerewrite.learning.learn_rules.objectives import Array
from treerewrite.learning.learn_rules.rule_score import (
    CAP,
    LEAST,
    MIN_SUPPORT,
    PRICE,
    Scale,
    merit,
    usual_gain,
)
from treerewrite.learning.learn_rules.target_order import have_a_say
from treerewrite.learning.learn_rules.trials import Trials
from treerewrite.trees.fields import fold
from treerewrite.trees.sentence import Sentence

MAX_CONDITIONS = 3
_STEPS = 8
"""Gains are rounded to this many parts of an edit, so that sums are exact, and the same on every machine."""


class Candidate(NamedTuple):
    score: float
    family: Family
    conditions: tuple[Condition, ...]
    usual: float
    """What the family's edit gains at a site picked by chance."""
    habitual: bool = False
    """The target's habits of order count towards its score."""


class _Words:
    """A row for each word of some sentences: what is true of it, and what its head could say about it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.starts = np.cumsum([0, *(len(s.head) for s in sentences)])
        rows = [
            (start + w, s, w)
            for start, s in zip(self.starts.tolist(), sentences, strict=False)
            for w in s.order
        ]
        self.forms = {row: fold(s.form[w]) for row, s, w in rows}
        self.own, own = self._table([(row, [(f,) for f in grammar_facts(s, w)]) for row, s, w in rows])
        self.seen, seen = self._table([(row, dependent_facts(s, w)) for row, s, w in rows])
        self.deps = np.zeros_like(self.seen)
        numbers = np.array([row for row, _, _ in rows])
        np.add.at(self.deps, [row - w + s.head[w] for row, s, w in rows], self.seen[numbers])
        self.rank = np.zeros(self.starts[-1])
        self.rank[numbers] = [s.rank[w] for _, s, w in rows]
        self.conditions: list[Condition] = []
        for role in (HEAD, DEP):
            self.conditions += [Condition(role, "is", facts) for facts in own]
            self.conditions += [Condition(role, "dep", facts) for facts in seen]
        self.conditions += [Condition(role, "after", other=HEAD) for role in (DEP, SIBLING)]
        self.prices = PRICE * np.array([[c.cost, _opposite(c).cost] for c in self.conditions]).T

    def _table(self, rows: list[tuple[int, list[tuple[Fact, ...]]]]) -> tuple[Array, list[tuple[Fact, ...]]]:
        where = defaultdict(list)
        for row, found in rows:
            for facts in found:
                where[facts].append(row)
        # Of facts that always go together, the cheapest stands for all.
        columns: dict[tuple[int, ...], tuple[Fact, ...]] = {}
        for facts in sorted(where, key=lambda facts: (Condition(0, "dep", facts).cost, facts)):
            if len(where[facts]) >= 2 * MIN_SUPPORT:
                columns.setdefault(tuple(where[facts]), facts)
        table = np.zeros((self.starts[-1], len(columns)), np.int8)
        for column, listed in enumerate(columns):
            table[list(listed), column] = 1
        return table, list(columns.values())

    def at(self, sites: Array, family: Family) -> Array:
        """Which conditions hold at each site. A role that the family lacks has none."""
        head, dep, sibling = self.starts[sites[:, 1]] + sites[:, 2:].T
        others, below = self.deps[head] - self.seen[dep], self.deps[dep] * (sites[:, 3:4] > 0)
        (below if family.marker else others)[:] -= self.seen[sibling]
        sides = np.array([self.rank[dep] > self.rank[head], self.rank[sibling] > self.rank[head]]).T
        holds: Array = np.hstack([self.own[head], others, self.own[dep], below, sides]) > 0
        return holds


def _opposite(condition: Condition) -> Condition:
    return condition._replace(scope="before") if condition.scope == "after" else condition.opposite()


def candidates(sentences: Sequence[Sentence], trials: Trials, scale: Scale) -> Iterator[Candidate]:
    words = _Words(sentences)
    weighed, even = scale.edits(trials.gains), scale.evenly(trials.gains)
    for family, sites in trials.sites.items():
        if len(sites) < MIN_SUPPORT:
            continue
        fits = trials.fits[sites[:, 0]]
        habitual = have_a_say(fits.sum())
        # The likeliest addition may add too much to be kept, so a warier one is sought as well.
        for scaled in (weighed, even) if family.edit == "add" else (weighed,):
            gains = np.round((scaled[sites[:, 0]].clip(-CAP, CAP) + habitual * fits) * _STEPS) / _STEPS
            if found := _candidate(words, family, sites, gains):
                yield found._replace(habitual=habitual)


def _candidate(words: _Words, family: Family, sites: Array, gains: Array) -> Candidate | None:
    usual, won = usual_gain(gains), gains[gains > 0]
    if merit(won.sum(), won @ won, len(won), usual) <= LEAST:
        return None
    score, conditions, kept = _narrowed(words, words.at(sites, family), gains, usual)
    if score <= LEAST:
        return None
    if family.edit == "delete" or family.marker == "drop":
        role = SIBLING if family.marker else DEP
        rows = (words.starts[sites[kept, 1]] + sites[kept, 1 + role]).tolist()
        if not (forms := _worth_deleting([words.forms[row] for row in rows], gains[kept].tolist())):
            return None
        conditions.append(having(role, "form~", *forms))
    return Candidate(score, family, tuple(conditions), usual)


def _narrowed(
    words: _Words, holds: Array, gains: Array, usual: float
) -> tuple[float, list[Condition], Array]:
    """Add the best condition a few times over, and keep the best stage: its score, conditions and sites."""
    kept = np.arange(len(gains))
    sums = np.array([gains, gains * gains, np.ones(len(gains))], np.float32)
    best = float(merit(gains.sum(), gains @ gains, len(gains), usual)), list[Condition](), kept
    chosen: list[Condition] = []
    useful = np.flatnonzero(holds.any(axis=0) & ~holds.all(axis=0))
    table, paid = holds[:, useful].astype(np.float32), 0.0
    for _ in range(MAX_CONDITIONS if len(useful) else 0):
        inside = (sums @ table).astype(float)
        total, squares, count = np.stack([inside, sums.sum(axis=1)[:, None] - inside], axis=1)
        scores = merit(total, np.maximum(squares, 0), count, usual) - paid - words.prices[:, useful]
        scores[(count < MIN_SUPPORT) | (count == len(kept))] = -np.inf
        negated, column = divmod(int(scores.argmax()), len(useful))
        score = float(scores[negated, column])
        if score == -np.inf or score < best[0] - 2 * PRICE:
            break
        condition = words.conditions[useful[column]]
        chosen = [*chosen, _opposite(condition) if negated else condition]
        paid += words.prices[negated, useful[column]]
        rows = table[:, column] != negated
        kept, table, sums = kept[rows], table[rows], sums[:, rows]
        if score > best[0]:
            best = score, chosen, kept
    return best


def _worth_deleting(forms: list[str], gains: list[float]) -> list[str]:
    totals: dict[str, float] = defaultdict(float)
    for form, gain in zip(forms, gains, strict=True):
        totals[form] += gain
    return [form for form, times in Counter(forms).most_common(25) if times > 1 and totals[form] > 0]
