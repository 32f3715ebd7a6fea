"""Keep the best rule, apply it, and look again."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treerewrite.errors import ActionError
from treerewrite.learning.drafts import Draft
from treerewrite.learning.learn_rules.condition_search import Candidate, candidates
from treerewrite.learning.learn_rules.families import RESHAPINGS
from treerewrite.learning.learn_rules.objectives import Array, Distances, Gauge
from treerewrite.learning.learn_rules.proposals import propose
from treerewrite.learning.learn_rules.rule_score import (
    CAP,
    LEAST,
    MIN_SUPPORT,
    Scale,
    is_refuted,
    is_sure,
    merit,
    price,
)
from treerewrite.learning.learn_rules.safety import Deletable
from treerewrite.learning.learn_rules.target_order import Habits
from treerewrite.learning.learn_rules.trials import Trials
from treerewrite.trees.sentence import Sentence

PARTS = 8
"""The pairs fall into so many parts. Each round holds another aside, so there are no more rounds."""
ROUND = 15
"""The most rules that are taken from one round of trials."""
STUDIED = 1500
"""The most sentences that a round's trials are made on."""
_SPAN = 16
"""A round takes no rule that is so many times weaker than its best: that one may have opened better ways."""


@dataclass(frozen=True)
class Step:
    """What a rule does to the sentences that it changes. `gains` has a column for each."""

    draft: Draft
    places: list[int]
    before: list[Sentence]
    after: list[Sentence]
    matches: int
    gains: Array
    score: float


class Climb:
    def __init__(self, sentences: Sequence[Sentence], gauge: Gauge, seed: int) -> None:
        self.sentences = list(sentences)
        self.gauge = gauge
        self.figures = gauge.measure(sentences, range(len(sentences)))
        self.scale = Scale(self.figures)
        self.random = np.random.default_rng(seed)
        self.parts = self.random.permutation(len(sentences)) % PARTS
        targets = gauge.targets if isinstance(gauge, Distances) else ()
        self.habits = Habits(targets)
        self.deletable = Deletable(sentences, targets) if targets else None
        labels = {label for s in (*sentences, *targets) for label in s.deprel}
        self.subtyped = {label.partition(":")[0] for label in labels if ":" in label}

    def steps(self, most: int) -> Iterator[Step]:
        """Rules in order, as long as the parts held aside gain by them.

        One part is small, so a round that it does not bear out is kept if the next two make up for it.
        """
        kept = self.sentences.copy()
        pending: list[Step] = []
        owed, doubted = 0.0, 0
        for part in range(PARTS):
            aside, figures = self.parts == part, self.figures.copy()
            found = list(self._round(aside, min(ROUND, most - len(pending))))
            pending += found
            owed -= self.scale.edits(figures - self.figures)[aside].sum()
            doubted += 1 if found else 2
            if owed < 0:
                yield from pending
                kept, most = self.sentences.copy(), most - len(pending)
                pending, owed, doubted = [], 0.0, 0
            if doubted >= 3 or most == len(pending):
                break
        self.sentences = kept

    def _round(self, aside: Array, most: int) -> Iterator[Step]:
        """A score seldom rises as rules are applied, so only the best one is ever worked out anew."""
        queue = [(-c.score, nth, c) for nth, c in enumerate(self._candidates(np.flatnonzero(~aside)))]
        heapq.heapify(queue)
        fresh: dict[int, Step] = {}
        floor = LEAST
        while queue and most and -queue[0][0] > floor:
            _, nth, candidate = heapq.heappop(queue)
            if step := fresh.get(nth):
                for place, sentence in zip(step.places, step.after, strict=True):
                    self.sentences[place] = sentence
                self.figures[:, step.places] -= step.gains
                yield step
                floor, most, fresh = max(floor, step.score / _SPAN), most - 1, {}
            elif step := self._best_step(candidate, aside):
                fresh[nth] = step
                heapq.heappush(queue, (-step.score, nth, candidate))

    def _candidates(self, places: Array) -> Iterator[Candidate]:
        chosen = sorted(self.random.permutation(places)[:STUDIED].tolist())
        sentences, gauge, proposals = [self.sentences[place] for place in chosen], self.gauge, None
        if isinstance(gauge, Distances) and self.deletable:
            targets = [gauge.targets[place] for place in chosen]
            proposals = propose(sentences, targets, gauge.images(sentences, chosen), self.deletable)
        trials = Trials(sentences, chosen, gauge, self.habits, proposals)
        growth = len(self.sentences) / len(chosen)
        return (c._replace(score=c.score * growth) for c in candidates(sentences, trials, self.scale))

    def _best_step(self, candidate: Candidate, aside: Array) -> Step | None:
        drafts = list(candidate.family.drafts(candidate.conditions, self.subtyped))
        query = drafts[0].compiled(query=True).run
        found = {place: fired[0] for place, s in enumerate(self.sentences) if (fired := query(s))}
        # The ways to treat several matches differ only where there are several.
        if sum(times > 1 for times in found.values()) < MIN_SUPPORT:
            del drafts[1:]
        steps = [step for draft in drafts if (step := self._step(draft, found, candidate, aside))]
        best = max(steps, key=lambda step: step.score, default=None)
        return None if best and candidate.family.label and not self._suits_translations(best) else best

    def _step(self, draft: Draft, found: dict[int, int], candidate: Candidate, aside: Array) -> Step | None:
        """`found` has the number of matches in each sentence with any."""
        run = draft.compiled().run
        changed: dict[int, Sentence] = {}
        for place in found:
            s = self.sentences[place].copy()
            try:
                run(s)
            except ActionError:
                return None
            if s.edits != self.sentences[place].edits:
                changed[place] = s
        if len(changed) < MIN_SUPPORT:
            return None
        places, after = list(changed), list(changed.values())
        before = [self.sentences[place] for place in places]
        gains = self.figures[:, places] - self.gauge.measure(after, places)
        edits = self.scale.edits(gains)
        if edits.sum() <= 0 or not self.scale.is_fair(gains) or is_refuted(edits, aside[places]):
            return None
        edits = edits.clip(-2 * CAP, 2 * CAP)  # A sentence may have several sites.
        if candidate.habitual:
            edits += np.array(list(map(self.habits.fit, after))) - list(map(self.habits.fit, before))
        elif candidate.family.edit in RESHAPINGS and not is_sure(edits):
            return None
        score = merit(edits.sum(), edits @ edits, len(edits), candidate.usual) - price(candidate.conditions)
        matches = sum(map(found.__getitem__, places))
        return Step(draft, places, before, after, matches, gains, round(float(score), 6))

    def _suits_translations(self, step: Step) -> bool:
        """A merely common label gains as much against unrelated targets. This must gain clearly more."""
        assert isinstance(self.gauge, Distances)
        control = self.gauge.control(step.before, step.places) - self.gauge.control(step.after, step.places)
        net = step.gains[0] - control[0]
        return bool(4 * net.sum() >= step.gains[0].sum() and is_sure(net))
