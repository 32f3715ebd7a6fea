"""Many treebanks at once: sources ranked for a target, and the table of all pairs."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from treerewrite.corpus.archives import without_ending
from treerewrite.corpus.sources import PathLike, expand
from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.measures.before_after import difference
from treerewrite.measures.in_step import in_step
from treerewrite.measures.morphology import FEW_FEATURES, count_features, feature_sets, jaccard_index
from treerewrite.measures.shapes import PLAIN, Shape
from treerewrite.measures.trigrams import divergence, trigram_counts
from treerewrite.ruleset import Rules, rule_set

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

MEASURES = ("jaccard", "distance", "normalised", "klcpos3")
type Sources = Mapping[str, Source] | Iterable[Source] | PathLike
Table = list[list[float | None]]


class Candidate(NamedTuple):
    name: str
    source: str
    value: float | None
    """With rules, after them. None where the index is undefined."""
    before: float | None
    features: int | None
    """How many it attests, if the measure is Jaccard."""

    @property
    def change(self) -> float | None:
        return difference(self.before, self.value)

    @property
    def too_few_features(self) -> bool:
        return self.features is not None and self.features < FEW_FEATURES


@dataclass(frozen=True)
class Ranking:
    measure: str
    target: Candidate
    candidates: list[Candidate]
    """Best first."""
    rewritten: bool

    def as_dict(self) -> dict[str, Any]:
        def described(one: Candidate) -> dict[str, Any]:
            flags = {"features": one.features, "too_few_features": one.too_few_features}
            return {"name": one.name, "source": one.source, **(flags if one.features is not None else {})}

        rows = []
        for place, one in enumerate(self.candidates, 1):
            change = {"before": one.before, "after": one.value, "change": one.change}
            rows.append(
                {
                    "rank": place,
                    **described(one),
                    self.measure: one.value,
                    **(change if self.rewritten else {}),
                }
            )
        return {"measure": self.measure, "target": described(self.target), "candidates": rows}


@dataclass(frozen=True)
class Matrix:
    """Rows are sources and columns are targets. With rules, `values` has the rows rewritten."""

    measure: str
    names: list[str]
    values: Table
    before: Table | None = None

    @property
    def change(self) -> Table | None:
        if self.before is None:
            return None
        return [
            list(map(difference, old, new, strict=True))
            for old, new in zip(self.before, self.values, strict=True)
        ]

    def as_dict(self) -> dict[str, Any]:
        change = {"before": self.before, "after": self.values, "change": self.change} if self.before else {}
        return {"measure": self.measure, "names": self.names, "values": self.values, **change}


def rank(
    target: Source,
    candidates: Sources,
    *,
    measure: str = "jaccard",
    rules: Rules = None,
    as_published: bool = False,
    shape: Shape = PLAIN,
    by_position: bool = False,
) -> Ranking:
    """The candidates as sources for transfer to the target, best first. Rules rewrite the candidates."""
    read, compare = _measure(measure, as_published, shape, by_position)
    target, rules = treebank(target), rule_set(rules)
    named = _named(candidates)
    usable, *sources = _comparable([target, *named.values()], measure, by_position)
    (goal,) = read(usable, None)
    rows = []
    for name, source in zip(named, sources, strict=True):
        stages = read(source, rules)
        values = [compare(stage, goal) for stage in stages]
        size = count_features(stages[-1]) if measure == "jaccard" else None
        rows.append(Candidate(name, source.name, values[-1], values[0] if rules is not None else None, size))
    sign = -1 if measure == "jaccard" else 1
    rows.sort(key=lambda row: (row.value is None, sign * (row.value or 0)))
    size = count_features(goal) if measure == "jaccard" else None
    described = Candidate(_short_names([target])[0], target.name, None, None, size)
    return Ranking(measure, described, rows, rules is not None)


def matrix(
    sources: Sources,
    *,
    measure: str = "jaccard",
    rules: Rules = None,
    as_published: bool = False,
    shape: Shape = PLAIN,
    by_position: bool = False,
) -> Matrix:
    """The measure for every two treebanks. Rules rewrite the one in the row."""
    read, compare = _measure(measure, as_published, shape, by_position)
    named, rules = _named(sources), rule_set(rules)
    if len(named) < 2:
        raise TreerewriteError("a matrix needs two treebanks or more")
    stages = [read(source, rules) for source in _comparable(list(named.values()), measure, by_position)]
    plain: Table = []
    for row, (source, *_) in enumerate(stages):
        mirrored = [] if measure == "klcpos3" else [line[row] for line in plain]
        plain.append(mirrored + [compare(source, target[0]) for target in stages[len(mirrored) :]])
    if rules is None:
        return Matrix(measure, list(named), plain)
    rewritten = [[compare(source[1], target[0]) for target in stages] for source in stages]
    return Matrix(measure, list(named), rewritten, plain)


def treebanks_in(path: PathLike) -> list[str]:
    """The treebanks that one folder holds: its CoNLL-U files, or else its subfolders."""
    try:
        return expand(path)
    except TreerewriteError:
        entries = os.scandir(path) if os.path.isdir(path) else ()
        folders = sorted(entry.path for entry in entries if entry.is_dir() and not entry.name.startswith("."))
        if not folders:
            raise
        return folders


def _comparable(sources: list[Treebank], measure: str, by_position: bool) -> list[Treebank]:
    return in_step(sources, by_position).treebanks if measure in ("distance", "normalised") else sources


_Read = Callable[[Treebank, "RuleSet | None"], Sequence[Any]]


def _measure(
    name: str, as_published: bool, shape: Shape, by_position: bool
) -> tuple[_Read, Callable[[Any, Any], float | None]]:
    """How to read a treebank, before and after rules; and how to compare a source with a target."""
    if name not in MEASURES:
        raise TreerewriteError(f"there is no measure '{name}'; choose from {', '.join(MEASURES)}")
    if name == "jaccard":
        return lambda source, rules: feature_sets(source, rules, as_published), jaccard_index
    if name == "klcpos3":
        return trigram_counts, lambda source, target: divergence(target, source)
    import numpy as np

    from treerewrite.measures.edit_distance.forest import distances, normalised
    from treerewrite.measures.edit_distance.parallel import Trees

    def read(source: Treebank, rules: RuleSet | None) -> list[Any]:
        """A stage is the trees, and forests that each replace some of them."""
        trees = Trees(source, shape, [] if rules is None else [rules])
        whole = np.arange(len(trees.ids)), trees.forest
        return [(trees, [whole])] + ([] if rules is None else [(trees, [whole, trees.edited(0)[:2]])])

    def compare(source: Any, target: Any) -> float:
        (ours, layers), theirs = source, target[0]
        fellows = np.asarray(ours.pair(theirs, by_position).fellows)
        values = np.empty(len(fellows))
        for places, forest in layers:
            pairs = forest, theirs.forest, None, fellows[places]
            raw = distances(*pairs)
            values[places] = raw if name == "distance" else normalised(raw, *pairs)
        return float(values.mean())

    return read, compare


def _named(sources: Sources) -> dict[str, Treebank]:
    if isinstance(sources, Mapping):
        return {name: treebank(source) for name, source in sources.items()}
    found = list(map(treebank, treebanks_in(sources) if isinstance(sources, str | os.PathLike) else sources))
    return dict(zip(_short_names(found), found, strict=True))


def _short_names(sources: Sequence[Treebank]) -> list[str]:
    """The file or folder of each without its ending, and with as many parent folders as tell it apart."""
    paths = []
    for source in sources:
        parts: tuple[str, ...] = (source.name,)
        if source.paths == [source.name]:
            path = os.path.abspath(source.name)
            parts = PurePath(re.sub(r"(?i)([/\\]stats\.xml|\.conllu)$", "", without_ending(path))).parts
        paths.append(parts)
    names = []
    seen: Counter[str] = Counter()
    for parts in paths:
        others = [other for other in paths if other != parts]
        depth = next((n for n in range(1, len(parts)) if all(o[-n:] != parts[-n:] for o in others)), 1)
        name = "/".join(parts[-depth:])
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
