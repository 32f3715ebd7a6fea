"""`learn`: rules that bring trees nearer their translations."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from treerewrite.corpus.sources import PathLike, shown
from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.learning import wording
from treerewrite.learning.illustrating import examples, fields_of
from treerewrite.learning.learn_rules.greedy_search import Climb, Step
from treerewrite.learning.learn_rules.objectives import Array, Crossings, Distances, Gauge
from treerewrite.learning.reading import trees
from treerewrite.measures.alignments import Links, check_alignments, read_alignments
from treerewrite.measures.in_step import in_step
from treerewrite.measures.pairing import pair_translations
from treerewrite.resources import RULES
from treerewrite.ruleset import RuleSet, compile, load
from treerewrite.trees.sentence import Sentence

MAX_RULES = 60
MAX_PAIRS = 5000
MIN_PAIRS = 20


class LearnedRule(NamedTuple):
    name: str
    description: str
    matches: int
    sentences: int
    gain: dict[str, float]
    """For each figure, the share of its first value that this rule takes off."""


@dataclass(frozen=True)
class Learned:
    """`text` is the rule file. The figures are means over the pairs learnt from, so new text gains less."""

    text: str = field(repr=False)
    rules: RuleSet
    found: list[LearnedRule]
    pairs: int
    figures: dict[str, dict[str, float]]
    """Each figure "before", "after" and, if there was a written set, "written": after that alone."""
    control: dict[str, dict[str, float]]
    """The same against unrelated targets of like length. Empty with alignments."""

    def as_dict(self) -> dict[str, Any]:
        report = {name: getattr(self, name) for name in ("pairs", "figures", "control")}
        return {**report, "rules": [rule._asdict() for rule in self.found], "text": self.text}


def learn(
    source: Source,
    target: Source | None = None,
    *,
    alignments: PathLike | Sequence[Links] | None = None,
    start_from: PathLike | None = None,
    saved_as: PathLike | None = None,
    max_rules: int = MAX_RULES,
    max_pairs: int = MAX_PAIRS,
    seed: int = 0,
    by_position: bool = False,
    progress: Callable[[LearnedRule], None] | None = None,
) -> Learned:
    """Rules that lower the head-aware distance to `target`, or that reorder to uncross `alignments`.

    The text imports `start_from`, by a path from the folder of `saved_as` if that is given. Of more than
    `max_pairs` pairs, so many are drawn. `progress` is called with each rule that is kept.
    """
    for name, value, least in (
        ("max_rules", max_rules, 1),
        ("max_pairs", max_pairs, MIN_PAIRS),
        ("seed", seed, 0),
    ):
        if value < least:
            raise TreerewriteError(f"{name} must be {least} or more, not {value}")
    written = None if start_from is None else load(start_from)
    imports = [ast.Import(_import_path(written.file.name, saved_as))] if written else []
    sentences, gauge = _pairs(treebank(source), target, alignments, by_position, max_pairs, seed)
    stages = {"before": sentences}
    if written:
        sentences = stages["written"] = [s.copy() for s in sentences]
        for sentence in sentences:
            written.run(sentence)

    every = range(len(sentences))
    totals = gauge.measure(stages["before"], every).sum(axis=1)
    climb = Climb(sentences, gauge, seed)
    rules: list[ast.Rule] = []
    found: list[LearnedRule] = []
    for step in climb.steps(max_rules):
        gain = dict(
            zip(gauge.names, (step.gains.sum(axis=1) / np.maximum(totals, 1e-9)).tolist(), strict=True)
        )
        rules.append(
            _finished(step, gain, {*(written.names if written else ()), *(rule.name for rule in rules)})
        )
        found.append(
            LearnedRule(rules[-1].name, rules[-1].description or "", step.matches, len(step.places), gain)
        )
        if progress:
            progress(found[-1])
    stages["after"] = climb.sentences

    def means(measure: Callable[[Sequence[Sentence], Sequence[int]], Array]) -> dict[str, dict[str, float]]:
        values = {stage: measure(trees, every).mean(axis=1).tolist() for stage, trees in stages.items()}
        return {name: {stage: row[n] for stage, row in values.items()} for n, name in enumerate(gauge.names)}

    figures, control = means(gauge.measure), means(gauge.control) if isinstance(gauge, Distances) else {}
    text = (
        f"# Learned by `treerewrite learn` from {len(sentences):,} pairs, with seed {seed}. On those pairs:\n"
    )
    text += "".join(f"# {line}\n" for line in summary(figures, control))
    text += "\n" + printing.statements([*imports, *rules]) if imports or rules else ""
    return Learned(text, compile(text, name=saved_as or "<learned>"), found, len(sentences), figures, control)


def summary(figures: dict[str, dict[str, float]], control: dict[str, dict[str, float]]) -> list[str]:
    """A line for each figure."""

    def change(values: dict[str, float], stage: str = "after") -> str:
        return f"{values[stage] / values['before'] - 1 if values['before'] else 0:+.1%}"

    lines = []
    for name, values in figures.items():
        notes = [change(values)]
        notes += [f"{change(values, 'written')} by the written rules alone"] if "written" in values else []
        notes += [f"{change(control[name])} against unrelated targets"] if control else []
        lines.append(f"{name:10}  {values['before']:#.4g} -> {values['after']:#.4g}  ({'; '.join(notes)})")
    return lines


def _import_path(path: str, saved_as: PathLike | None) -> str:
    """How the new file names the written one: by its bundled name, from its own folder, or in full."""
    real = os.path.realpath(path)
    folder = os.path.dirname(os.path.abspath(saved_as or "learned.rules"))
    if saved_as and real == os.path.realpath(saved_as):
        raise TreerewriteError(f"the learned rules import {path}, so they cannot be saved in its place")
    bundled = os.path.relpath(real, os.path.realpath(RULES))
    shadowed = os.path.join(folder, bundled)
    if saved_as and os.path.abspath(saved_as) == shadowed:
        name = real
    elif not bundled.startswith(os.pardir) and not os.path.exists(shadowed):
        name = bundled
    else:
        name = os.path.relpath(real, os.path.realpath(folder)) if saved_as else real
    return name.replace(os.sep, "/")


def _pairs(
    source: Treebank,
    target: Source | None,
    alignments: PathLike | Sequence[Links] | None,
    by_position: bool,
    most: int,
    seed: int,
) -> tuple[list[Sentence], Gauge]:
    if target is None and alignments is None:
        raise TreerewriteError("learning needs target trees or word alignments")
    parallel = in_step([source] if target is None else [source, treebank(target)], by_position)
    sentences, targets = trees(parallel.treebanks[0]), []
    if target is not None:
        other = parallel.treebanks[1]
        targets = trees(other)
        ids = [s.sent_id for s in sentences], [s.sent_id for s in targets]
        parallel_ids = (
            [s.comment("parallel_id") for s in sentences],
            [s.comment("parallel_id") for s in targets],
        )
        pairing = pair_translations(ids, parallel_ids, source.name, other.name, by_position)
        targets = [targets[at] for at in pairing.fellows]
    if len(sentences) < MIN_PAIRS:
        raise TreerewriteError(
            f"{source.name} has {wording.counted(len(sentences), 'sentence')}, and learning needs at least "
            f"{MIN_PAIRS}, better a few hundred. For a few corrected trees, use `treerewrite infer`"
        )
    drawn = sorted(np.random.default_rng(seed).permutation(len(sentences))[:most].tolist())
    if alignments is None:
        return [sentences[at] for at in drawn], Distances([targets[at] for at in drawn], seed)
    name = "the alignments"
    if isinstance(alignments, str | os.PathLike):
        name, alignments = shown(os.fspath(alignments)), read_alignments(alignments, source.encoding)
    alignments = parallel.lines(alignments)
    check_alignments(alignments, [s.size for s in sentences], name)
    if not any(alignments):
        raise TreerewriteError(f"there are no links in {name}")
    return [sentences[at] for at in drawn], Crossings([alignments[at] for at in drawn])


def _finished(step: Step, gain: dict[str, float], taken: set[str]) -> ast.Rule:
    rule, does = wording.worded(step.draft, taken)
    pairs = list(zip(step.before, step.after, strict=True))
    # The example is a sentence that the rule brings nearer its translation.
    helped = [found for found, won in zip(pairs, step.gains[0].tolist(), strict=True) if won > 0]
    shown = tuple(islice(examples(helped or pairs, fields_of([rule])), 1))
    support = f"{wording.counted(step.matches, 'match')} in {wording.counted(len(pairs), 'sentence')}"
    gains = ", ".join(f"{name} {-share:+.2%}" for name, share in gain.items())
    deletes = any(isinstance(action, ast.Delete) for action in rule.actions)
    promises = (ast.Promise("keeps content words"),) * deletes
    return replace(rule, description=f"{does} {support}; {gains}.", examples=shown, promises=promises)
