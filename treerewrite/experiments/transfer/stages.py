"""The units of work that the harness keeps: training and testing one parser, and describing treebanks."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from treerewrite.corpus.chunks import read_sentences
from treerewrite.errors import TreerewriteError
from treerewrite.experiments.parsers.options import NetworkSettings, SvmSettings
from treerewrite.experiments.parsers.trees import Tree
from treerewrite.measures import features, jaccard_index
from treerewrite.measures.scoring.attachment import attachment
from treerewrite.measures.scoring.parses import parses
from treerewrite.measures.shapes import Shape
from treerewrite.measures.trigrams import divergence, trigrams
from treerewrite.resources import require
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

Options = SvmSettings | NetworkSettings | str
"""Their type says which parser is meant. Text is for UDPipe."""


class Trained(Protocol):
    def parse(self, trees: Sequence[Tree]) -> list[Tree]: ...


def train(trees: Sequence[Tree], options: Options, seed: int) -> Trained:
    if isinstance(options, SvmSettings):
        require("sklearn", "experiments")
        from treerewrite.experiments.parsers.svm import SvmParser

        return SvmParser(trees, options, seed)
    if isinstance(options, NetworkSettings):
        require("torch", "experiments")
        from treerewrite.experiments.parsers.network import NetworkParser

        return NetworkParser(trees, options, seed)
    from treerewrite.experiments.parsers.udpipe import UdpipeParser

    return UdpipeParser(trees, options)


def train_and_test(
    source: list[Path],
    sentences: int,
    options: Options,
    seed: int,
    targets: dict[str, list[Path]],
    test_sentences: int,
    rules: RuleSet | None = None,
) -> dict[str, Any]:
    """Train on a sample of the source that depends on the seed alone, rewritten if there are rules."""
    sample = _sample(source, sentences, seed)
    changed = sum(bool(rules.run(sentence)) for sentence in sample) if rules is not None else 0
    trees = list(map(Tree.of, sample))
    parser = train(trees, options, seed)
    return {
        "sentences": len(trees),
        "words": sum(len(tree.heads) for tree in trees),
        "changed": changed,
        "scores": {
            name: evaluate(parser, _sample(files, test_sentences, 0)) for name, files in targets.items()
        },
    }


def evaluate(parser: Trained, gold: list[Sentence]) -> dict[str, Any]:
    """UAS and LAS in per cent of all words, and each sentence's number of right labelled arcs."""
    predicted = parser.parse(list(map(Tree.of, gold)))
    pairs = [
        ([truth], [truth.with_arcs(tree.heads, tree.deprels)])
        for truth, tree in zip(parses(Shape(), gold), predicted, strict=True)
    ]
    total = attachment(pairs)
    right = [attachment([pair]).las.correct for pair in pairs]
    return {"uas": 100 * total.uas.f1, "las": 100 * total.las.f1, "words": total.las.gold, "right": right}


def describe(
    trees: dict[str, list[Path]], tests: dict[str, list[Path]], inventories: dict[str, list[Path]]
) -> dict[str, Any]:
    """Each language's number of sentences, and both measures by target and then by source."""
    sets = {name: features(files, as_published=True) for name, files in inventories.items()}
    sources = {name: trigrams(files) for name, files in trees.items()}
    targets = {name: trigrams(files) for name, files in tests.items()}
    return {
        "sentences": {name: sum(1 for _ in read_sentences(files)) for name, files in trees.items()},
        "jaccard": {t: {s: jaccard_index(sets[t], sets[s]) for s in trees if s != t} for t in tests},
        "klcpos3": {t: {s: divergence(targets[t], sources[s]) for s in trees if s != t} for t in tests},
    }


def _sample(files: list[Path], count: int, seed: int) -> list[Sentence]:
    sentences = list(read_sentences(files, whole_trees=True))
    if not sentences:
        raise TreerewriteError(f"there are no sentences in {', '.join(map(str, files))}")
    return random.Random(seed).sample(sentences, count) if 0 < count < len(sentences) else sentences
