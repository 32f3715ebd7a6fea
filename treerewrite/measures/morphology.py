"""The Jaccard index of the morphological features that two treebanks attest."""

import os
from collections.abc import Set
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from treerewrite.corpus.archives import without_ending
from treerewrite.corpus.sources import expand, read_pieces
from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.measures.before_after import difference, with_change
from treerewrite.ruleset import Rules, rule_set
from treerewrite.trees.layout import FEATS
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

BLANK = "_"
FEW_FEATURES = 15
"""With fewer members than this, the index says more about the annotation than about the language."""


@dataclass(frozen=True)
class Jaccard:
    jaccard: float | None
    """None if neither side has a feature."""
    shared: list[str]
    only_a: list[str]
    only_b: list[str]
    as_published: bool
    before: Jaccard | None = None
    """The same before the rules, if there were any."""

    @property
    def change(self) -> float | None:
        return difference(self.before.jaccard, self.jaccard) if self.before else None

    @property
    def sizes(self) -> tuple[int, int]:
        """How many features each side has, not counting `_`."""
        return count_features({*self.shared, *self.only_a}), count_features({*self.shared, *self.only_b})

    def as_dict(self) -> dict[str, Any]:
        report = {key: value for key, value in vars(self).items() if key != "before"}
        report["features_a"], report["features_b"] = self.sizes
        return with_change(report, self.before.as_dict() if self.before else None, ["jaccard"])


def jaccard(a: Source, b: Source, *, rules: Rules = None, as_published: bool = False) -> Jaccard:
    """Compare the `Feature=Value` sets of two treebanks or `stats.xml` files. Rules rewrite `a`.

    `as_published` counts `_`, for a word without features, as a member too, like Ponti et al. (2018).
    """
    stages = feature_sets(treebank(a), rule_set(rules), as_published)
    theirs = features(b, as_published=as_published)
    result = None
    for ours in stages:
        parts = sorted(ours & theirs), sorted(ours - theirs), sorted(theirs - ours)
        result = Jaccard(jaccard_index(ours, theirs), *parts, as_published, result)
    assert result
    return result


def jaccard_index(a: Set[str], b: Set[str]) -> float | None:
    return len(a & b) / len(a | b) if a or b else None


def features(source: Source, *, as_published: bool = False) -> frozenset[str]:
    """The attested `Feature=Value` pairs. `PronType=Int,Rel` is one of them, as in `stats.xml`."""
    return feature_sets(treebank(source), None, as_published)[0]


def count_features(members: Set[str]) -> int:
    return len(members - {BLANK})


def feature_sets(source: Treebank, rules: RuleSet | None, as_published: bool) -> list[frozenset[str]]:
    """The features and, with rules, the features after them."""
    summary = _summary_file(source)
    if summary and rules is not None:
        raise TreerewriteError(
            f"{summary} holds no trees, so rules cannot rewrite it. Name the CoNLL-U files"
        )
    stages = [[_listed(summary)]] if summary else source.survey(_attested, rules, whole_trees=False)
    unwanted = {""} if as_published else {"", BLANK}
    return [frozenset(chain.from_iterable(stage)) - unwanted for stage in stages]


def _attested(sentences: list[Sentence]) -> set[str]:
    fields: set[str] = set()
    for sentence in sentences:
        fields.update(sentence.in_order(FEATS))
    return set("|".join(fields).split("|"))


def _summary_file(source: Treebank) -> str | None:
    """The `stats.xml` that is named, or that is all there is of a treebank in the folder named."""
    if len(source.paths) != 1:
        return None
    path = source.paths[0]
    inside = os.path.join(path, "stats.xml")
    try:
        expand(path)
    except TreerewriteError:
        if os.path.isfile(inside):
            return inside
        raise
    return path if without_ending(path).lower().endswith(".xml") else None


def _listed(path: str) -> set[str]:
    import re
    from xml.etree import ElementTree

    # Comments quote frequent words, and a word such as `--` makes the file ill-formed.
    text = re.sub(rb"<!--.*?-->", _line_breaks, b"".join(read_pieces(path)), flags=re.DOTALL)
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise TreerewriteError(f"{path} is not well-formed XML: {error}") from None
    feats = root.find("feats")
    if root.tag != "treebank" or feats is None:
        raise TreerewriteError(f"{path} is not a UD stats.xml: it has no <feats> inside <treebank>")
    if not all(feat.get("name") and feat.get("value") for feat in feats):
        raise TreerewriteError(f"{path} has a <feat> without a name or a value")
    # The file does not say whether a word has no features, but punctuation never has any.
    return {BLANK, *(f"{feat.get('name')}={feat.get('value')}" for feat in feats)}


def _line_breaks(comment: Any) -> bytes:
    return b"\n" * int(comment[0].count(b"\n"))
