"""The mean tree edit distance of two parallel treebanks, and what rules do to it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple

from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.measures.before_after import SAMPLES, Change, with_change
from treerewrite.measures.edit_distance.forest import Array, Forest, comparison, joined
from treerewrite.measures.edit_distance.stages import Read, read_stages, single_steps
from treerewrite.measures.in_step import in_step
from treerewrite.measures.pairing import Pairing, pair_translations
from treerewrite.measures.shapes import Shape
from treerewrite.ruleset import Rules, RuleSet, rule_set
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.measures.edit_distance.reference import Costs

DRAWS = 4
"""How many unrelated targets each sentence is compared with."""


class Effect(NamedTuple):
    """What rules do to one figure. The last two are None for a single pair."""

    paired: Change
    unrelated: Change | None
    """Against other target sentences of like length."""
    net: Change | None
    """The paired figure less the unrelated one: the part that is about the translation."""

    def as_dict(self) -> dict[str, Any]:
        net = self.net and {key: getattr(self.net, key) for key in ("change", "low", "high", "p")}
        control = self.unrelated and self.unrelated.as_dict()
        return {"paired": self.paired.as_dict(), "unrelated": control, "net": net}


class RuleEffect(NamedTuple):
    """What one rule, or one `repeat` block, adds to the rules before it."""

    rule: str
    matches: int
    sentences: int
    effects: dict[str, Effect]

    def as_dict(self) -> dict[str, Any]:
        change = {name: effect.paired.change for name, effect in self.effects.items()}
        return {**self._asdict(), "change": change, "effects": _as_dicts(self.effects)}


class PairFigures(NamedTuple):
    """For each pair, in plain lists: numpy takes longer to load than a small job takes to run."""

    size_a: Sequence[int]
    size_b: Sequence[int]
    distance: Sequence[float]

    def shares(self) -> list[float]:
        return [distance / max(size_a + size_b, 1) for size_a, size_b, distance in zip(*self, strict=True)]


def _array(values: Sequence[Any]) -> Array:
    import numpy as np

    return np.array(values)


@dataclass(frozen=True, eq=False)
class Distance:
    """With rules, these are the figures after them."""

    shape: Shape
    paired_by: str
    ids: Sequence[str | None]
    figures: PairFigures
    before: Distance | None = None
    effects: dict[str, Effect] | None = None
    """For "mean" and "normalised", if there were rules."""
    by_rule: list[RuleEffect] | None = None
    verified: int = 0
    """How many pairs zss has confirmed."""

    @property
    def pairs(self) -> int:
        return len(self.figures.distance)

    @cached_property
    def distances(self) -> Array:
        return _array(self.figures.distance)

    @cached_property
    def sizes_a(self) -> Array:
        return _array(self.figures.size_a)

    @cached_property
    def sizes_b(self) -> Array:
        return _array(self.figures.size_b)

    @cached_property
    def shares(self) -> Array:
        """Each pair's normalised distance."""
        return _array(self.figures.shares())

    @property
    def mean(self) -> float:
        return fsum(self.figures.distance) / self.pairs

    @property
    def normalised(self) -> float:
        return fsum(self.figures.shares()) / self.pairs

    @property
    def change(self) -> dict[str, float] | None:
        return self.as_dict().get("change")

    def each_pair(self) -> dict[str, list[Any]]:
        """Columns with a row for each pair, in the order of the first treebank."""
        columns: dict[str, list[Any]] = {"pair": list(range(1, self.pairs + 1)), "sent_id": list(self.ids)}
        figures = {**self.figures._asdict(), "normalised": self.figures.shares()}
        if self.before:
            figures["distance_before"] = self.before.figures.distance
            figures["normalised_before"] = self.before.figures.shares()
        return {**columns, **{name: list(values) for name, values in figures.items()}}

    def as_dict(self) -> dict[str, Any]:
        after, before = (
            {"pairs": stage.pairs, "mean": stage.mean, "normalised": stage.normalised} if stage else {}
            for stage in (self, self.before)
        )
        report = {**with_change(after, before or None, ["mean", "normalised"]), **vars(self.shape)}
        report["paired_by"] = self.paired_by
        if self.effects:
            report["effects"] = _as_dicts(self.effects)
        if self.by_rule is not None:
            report["by_rule"] = [step.as_dict() for step in self.by_rule]
        if self.verified:
            report["verified"] = self.verified
        return report


def distance(
    a: Source,
    b: Source,
    *,
    rules: Rules = None,
    label: str = "relation",
    head_aware: bool = False,
    punctuation: bool = True,
    by_position: bool = False,
    by_rule: bool = False,
    verify: int = 0,
    costs: Costs | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Distance:
    """The Zhang-Shasha distance of each sentence of `a` to its translation in `b`. Rules rewrite `a`.

    `verify` is a number of pairs to compute again with zss. With `costs`, zss computes them all.
    """
    shape = Shape(label=label, head_aware=head_aware, punctuation=punctuation)
    a, b = in_step([treebank(a), treebank(b)], by_position).treebanks
    rules = rule_set(rules)
    if by_rule and rules is None:
        raise TreerewriteError("by_rule needs rules")
    if verify and costs:
        raise TreerewriteError("verify checks the kernel, which is not used with costs")
    if verify or costs:
        a.keep()
        b.keep()
    steps = [] if rules is None else single_steps(rules) if by_rule else [rules]
    source, target = Trees(a, shape, steps), Trees(b, shape)
    pairing = source.pair(target, by_position)
    targets = _Targets(target.forest, pairing.fellows, 0 if rules is None else DRAWS, seed)
    gauge = _Gauge(source, targets, (a, b, costs) if costs else None)
    result = gauge.result(pairing.by)
    if rules is not None:
        first = last = gauge.arrays()
        each = []
        for nth, step in enumerate(steps):
            places, matches = gauge.advance(nth, step)
            now = gauge.arrays()
            if by_rule:
                each.append(
                    RuleEffect(" + ".join(step.names), matches, places, _effects(last, now, samples, seed))
                )
            last = now
        effects = _effects(first, last, samples, seed)
        result = replace(
            gauge.result(pairing.by), before=result, effects=effects, by_rule=each if by_rule else None
        )
    return replace(result, verified=_verify(result, a, b, pairing, rules, verify, seed)) if verify else result


class Trees:
    """A treebank as a forest, with the trees that each step changed."""

    def __init__(self, source: Treebank, shape: Shape, steps: Sequence[RuleSet] = ()) -> None:
        self._parts: list[Read] = source.map(partial(read_stages, shape, steps))
        self.name = source.name
        self.ids = [sent_id for part in self._parts for sent_id in part.ids]
        self.parallel_ids = [name for part in self._parts for name in part.parallel_ids]
        self.forest = joined([part.trees for part in self._parts], shape)

    def pair(self, other: Trees, by_position: bool) -> Pairing:
        parallel_ids = self.parallel_ids, other.parallel_ids
        return pair_translations((self.ids, other.ids), parallel_ids, self.name, other.name, by_position)

    def edited(self, step: int) -> tuple[list[int], Forest, int]:
        """Which sentences a step changed, their trees after it, and its number of matches."""
        places, start = [], 0
        for part in self._parts:
            places += [start + at for at in part.steps[step].places]
            start += len(part.ids)
        changes = [part.steps[step] for part in self._parts]
        forest = joined([change.trees for change in changes], self.forest.shape)
        return places, forest, sum(change.matches for change in changes)


class _Targets:
    """For each source sentence, its translation in row 0 of `rows`, and unrelated ones in the rest."""

    def __init__(self, forest: Forest, fellows: Sequence[int], draws: int, seed: int) -> None:
        sizes = forest.trees.sizes()
        self.forest = forest
        self.rows = [list(fellows)]
        if draws and len(fellows) > 1:
            from treerewrite.measures.significance import unrelated

            own = _array(fellows)
            self.rows += [own[unrelated(forest.sizes[own], seed * DRAWS + n)].tolist() for n in range(draws)]
        self.sizes = [[sizes[tree] for tree in row] for row in self.rows]


class _Gauge:
    """The distances to the targets, kept up as steps change some of the source's sentences."""

    def __init__(
        self, source: Trees, targets: _Targets, python: tuple[Treebank, Treebank, Costs] | None
    ) -> None:
        self.source, self.targets, self.sizes = source, targets, source.forest.trees.sizes()
        self.costs = python[2] if python else None
        self.sentences = [list(side.sentences()) for side in python[:2]] if python else []
        self.raw = [self._measure(source.forest, range(len(self.sizes)), row) for row in targets.rows]

    def arrays(self) -> dict[str, Array]:
        """Each figure, with a row for each row of targets."""
        raw, sizes = _array(self.raw), _array(self.sizes) + _array(self.targets.sizes)
        return {"mean": raw, "normalised": raw / sizes.clip(min=1)}

    def result(self, paired_by: str) -> Distance:
        figures = PairFigures(self.sizes.copy(), self.targets.sizes[0], self.raw[0].copy())
        return Distance(self.source.forest.shape, paired_by, self.source.ids, figures)

    def advance(self, nth: int, step: RuleSet) -> tuple[int, int]:
        """Take a step. Give how many sentences it changed, and how often it matched."""
        places, forest, matches = self.source.edited(nth)
        for place, size in zip(places, forest.trees.sizes(), strict=True):
            self.sizes[place] = size
            if self.costs:
                step.run(self.sentences[0][place])
        for raw, row in zip(self.raw, self.targets.rows, strict=True):
            for place, found in zip(places, self._measure(forest, places, row), strict=True):
                raw[place] = found
        return len(places), matches

    def _measure(self, forest: Forest, places: Sequence[int], row: list[int]) -> list[float]:
        """`forest` has the trees of the source's sentences at these places."""
        if not self.costs:
            fellows = [row[place] for place in places]
            return [*comparison(forest, self.targets.forest, list(range(len(places))), fellows).distances()]
        from treerewrite.measures.edit_distance.reference import zss_distance

        a, b = self.sentences
        return [zss_distance(a[place], b[row[place]], forest.shape, self.costs) for place in places]


def _as_dicts(effects: dict[str, Effect]) -> dict[str, Any]:
    return {name: effect.as_dict() for name, effect in effects.items()}


def _effects(before: dict[str, Array], after: dict[str, Array], samples: int, seed: int) -> dict[str, Effect]:
    from treerewrite.measures.significance import paired_bootstrap

    test = partial(paired_bootstrap, samples=samples, seed=seed)
    effects = {}
    for name, old in before.items():
        new, control, net = after[name], None, None
        if len(old) > 1:
            old_control, new_control = old[1:].mean(axis=0), new[1:].mean(axis=0)
            control, net = test(old_control, new_control), test(old[0] - old_control, new[0] - new_control)
        effects[name] = Effect(test(old[0], new[0]), control, net)
    return effects


def _picked(source: Treebank, places: Iterable[int]) -> dict[int, Sentence]:
    wanted = set(places)
    return {at: sentence for at, sentence in enumerate(source.sentences()) if at in wanted}


def _verify(
    result: Distance,
    a: Treebank,
    b: Treebank,
    pairing: Pairing,
    rules: RuleSet | None,
    count: int,
    seed: int,
) -> int:
    """Read a sample again and give it to zss, which shares nothing with the kernel but the labels."""
    from treerewrite.measures.edit_distance.reference import zss_distance

    sample = random.Random(seed).sample(range(result.pairs), min(max(count, 0), result.pairs))
    targets = _picked(b, (pairing.fellows[at] for at in sample))
    for at, sentence in _picked(a, sample).items():
        for stage in filter(None, (result.before, result)):
            if rules is not None and stage is result:
                rules.run(sentence)
            expected = zss_distance(sentence, targets[pairing.fellows[at]], result.shape)
            if expected != stage.distances[at]:
                raise TreerewriteError(
                    f"zss gives {expected:g} for sentence {result.ids[at] or at + 1}, "
                    f"and the kernel {stage.distances[at]}. Please report this as a bug"
                )
    return len(sample)
