"""Word order: on which side dependents stand, arcs that are not projective, and crossing alignments."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import fsum
from typing import Any, NamedTuple

from treerewrite.corpus.sources import PathLike, shown
from treerewrite.corpus.treebank import Source, treebank
from treerewrite.measures.alignments import (
    Links,
    check_alignments,
    crossings,
    follow,
    kendall_tau,
    read_alignments,
)
from treerewrite.measures.arc_counts import count_arcs
from treerewrite.measures.before_after import difference, with_change
from treerewrite.measures.in_step import in_step
from treerewrite.ruleset import Rules, rule_set
from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence

FIGURES = ("sentences", "words", "non_projective_arcs", "non_projective_sentences")
ALIGNED_FIGURES = ("links", "crossings", "crossings_per_sentence", "kendall_tau")


class Relation(NamedTuple):
    arcs: int = 0
    dependent_first: int = 0
    non_projective: int = 0

    @property
    def share(self) -> float | None:
        """The share of dependents that come before their head."""
        return self.dependent_first / self.arcs if self.arcs else None


@dataclass(frozen=True)
class Stats:
    sentences: int
    words: int
    non_projective_arcs: int
    non_projective_sentences: int
    relations: dict[str, Relation]
    """Commonest first. The root has no head, so it is not among them."""
    links: int | None = None
    crossings: int | None = None
    kendall_tau: float | None = None
    """The mean over the sentences that have one."""
    before: Stats | None = None
    """The same before the rules, if there were any."""

    @property
    def crossings_per_sentence(self) -> float | None:
        return None if self.crossings is None else self.crossings / self.sentences

    @property
    def change(self) -> dict[str, Any] | None:
        return self.as_dict().get("change")

    def as_dict(self) -> dict[str, Any]:
        keys = FIGURES if self.links is None else FIGURES + ALIGNED_FIGURES
        report = {key: getattr(self, key) for key in keys}
        report["relations"] = {
            name: {**relation._asdict(), "dependent_first_share": relation.share}
            for name, relation in self.relations.items()
        }
        report = with_change(report, self.before.as_dict() if self.before else None, keys)
        if self.before:
            old, new = self.before.relations, self.relations
            report["change"]["dependent_first_share"] = {
                name: difference(old.get(name, Relation()).share, new.get(name, Relation()).share)
                for name in {**old, **new}
            }
        return report


def stats(
    source: Source,
    *,
    rules: Rules = None,
    alignments: PathLike | Iterable[Links] | None = None,
    subtypes: bool = False,
) -> Stats:
    """Word-order figures. `alignments` has the links of each sentence, which follow words that rules move."""
    source = treebank(source)
    name, links = "<alignments>", None
    if isinstance(alignments, str | os.PathLike):
        name, links = shown(os.fspath(alignments)), read_alignments(alignments, source.encoding)
    elif alignments is not None:
        links = [sorted(set(line)) for line in alignments]
    if links is not None:
        parallel = in_step([source], whole_trees=False)
        source, links = parallel.treebanks[0], parallel.lines(links)
    result = None
    for stage in source.survey(partial(_count, links is not None), rule_set(rules), whole_trees=False):
        relations = _relations(stage, subtypes)
        aligned: tuple[int | None, int | None, float | None] = None, None, None
        if links is not None:
            check_alignments(links, [size for part in stage for size in part.sizes], name)
            aligned = _aligned(links, chain.from_iterable(part.orders for part in stage))
        result = Stats(
            sum(len(part.sizes) for part in stage),
            sum(part.words for part in stage),
            sum(relation.non_projective for relation in relations.values()),
            sum(part.tangled for part in stage),
            relations,
            *aligned,
            result,
        )
    assert result
    return result


class _Counts(NamedTuple):
    sizes: list[int]
    """Of each sentence as it was read."""
    orders: list[list[int] | None]
    words: int
    arcs: dict[str, tuple[int, int, int]]
    tangled: int


def _count(aligned: bool, sentences: list[Sentence]) -> _Counts:
    orders = [list(s.order) if s.edits else None for s in sentences] if aligned else []
    sizes = [sentence.size for sentence in sentences]
    return _Counts(sizes, orders, sum(s.tree.length for s in sentences), *count_arcs(sentences))


def _relations(parts: list[_Counts], subtypes: bool) -> dict[str, Relation]:
    totals: dict[str, Relation] = {}
    for part in parts:
        for deprel, (arcs, first, crossing) in part.arcs.items():
            name = deprel if subtypes else universal(deprel)
            old = totals.get(name, Relation())
            totals[name] = Relation(
                old.arcs + arcs, old.dependent_first + first, old.non_projective + crossing
            )
    return {name: totals[name] for name in sorted(totals, key=lambda name: (-totals[name].arcs, name))}


def _aligned(alignments: list[Links], orders: Iterable[list[int] | None]) -> tuple[int, int, float | None]:
    total = crossed = 0
    taus = []
    for links, order in zip(alignments, orders, strict=False):
        if order is not None:
            links = follow(links, order)
        here = crossings(links)
        total, crossed = total + len(links), crossed + here
        if (tau := kendall_tau(links, here)) is not None:
            taus.append(tau)
    return total, crossed, fsum(taus) / len(taus) if taus else None
