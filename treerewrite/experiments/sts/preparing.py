"""Stages from tables of sentence pairs to trees, and to word vectors in one space."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.data import lines_of, read_table, save_lines
from treerewrite.experiments.sts.options import Vectors
from treerewrite.experiments.sts.procrustes import Pairs, normalised, precision, rotation
from treerewrite.experiments.sts.vectors import model_vectors, read_vectors
from treerewrite.formats.export import export
from treerewrite.ruleset import RuleSet

SENTENCES, FOREST = "sentences.txt", "trees.jsonl"
SIDES = ("source", "target")
HIGHEST = 5
"""Similarity runs from 0 to this."""


def gather(tables: list[Path], rows: int, folder: Path) -> list[list[float]]:
    """Write the two sentences of each pair in turn, table after table, and give each table's scores."""
    read = [read_table(table, ["score", "sentence1", "sentence2"])[: rows or None] for table in tables]
    scores = []
    for table, found in zip(tables, read, strict=True):
        if len(found) < 2:
            raise TreerewriteError(f"{table} needs two pairs or more")
        scores.append([_score(table, row[0]) for row in found])
    save_lines(folder / SENTENCES, (sentence for found in read for row in found for sentence in row[1:]))
    return scores


def _score(table: Path, text: str) -> float:
    try:
        if 0 <= float(text) <= HIGHEST:
            return float(text)
    except ValueError:
        pass
    raise TreerewriteError(f"{table}: the score {text!r} is not a number from 0 to {HIGHEST}, such as 3.5")


def flatten(trees: Path, rules: RuleSet | None, folder: Path) -> None:
    export(trees, folder / FOREST, "jsonl", rules=rules, jobs=1)


def read_forest(path: Path) -> list[tuple[list[str], list[int]]]:
    """Each tree's words in lower case, and their heads. DUMMY, and an empty line, are the word ""."""
    return [
        (["" if form == "DUMMY" else form.lower() for form in tree["form"]] or [""], tree["head"] or [0])
        for tree in map(json.loads, lines_of(path))
    ]


def embed(
    forests: list[list[Path]],
    files: list[Path],
    dictionary: Path,
    languages: list[str],
    options: Vectors,
    folder: Path,
) -> dict[str, Any]:
    """Leave each side's words and vectors in `SIDE.npz`, with the source's turned onto the target's."""
    entries = [(one.lower(), other.lower()) for one, other in read_table(dictionary, languages)]
    ranks = {word: rank for rank, word in enumerate(dict.fromkeys(word for word, _ in entries))}
    entries = [entry for entry in entries if ranks[entry[0]] < options.seed_words + options.test_words]
    spaces, coverage = [], []
    for side, paths in enumerate(forests):
        tokens = [word for path in paths for words, _ in read_forest(path) for word in words if word]
        wanted = {*tokens, *(entry[side] for entry in entries)}
        if files:
            spaces.append(read_vectors(files[side], wanted, options.frequent_words))
        else:
            spaces.append(model_vectors(options.model, wanted))
        coverage.append(100 * sum(word in spaces[side] for word in tokens) / max(len(tokens), 1))
    source, target = (normalised(np.stack(list(space.values()))) for space in spaces)
    if source.shape[1] != target.shape[1]:
        raise TreerewriteError(f"the vectors differ in size: {source.shape[1]} and {target.shape[1]}")
    numbers = [{word: number for number, word in enumerate(space)} for space in spaces]

    def pairs(seen: bool) -> Pairs:
        chosen = [
            (numbers[0][one], numbers[1][other])
            for one, other in entries
            if one in numbers[0] and other in numbers[1] and (ranks[one] < options.seed_words) == seen
        ]
        if not chosen:
            kind = "start" if seen else "test"
            raise TreerewriteError(f"{dictionary} has no pair with vectors that could {kind} the mapping")
        return np.array(chosen)

    seed, unseen = pairs(True), pairs(False)
    turned = source @ rotation(source, target, seed, options.iterations)
    for name, space, vectors in zip(SIDES, spaces, (turned, target), strict=True):
        np.savez(folder / f"{name}.npz", words=json.dumps(list(space)), vectors=vectors)
    return {
        "from": ", ".join(file.name for file in files) or options.model,
        "words": [len(source), len(target)],
        "coverage": coverage,
        "seed_pairs": len(seed),
        "test_words": len(np.unique(unseen[:, 0])),
        "precision": {
            "unmapped": precision(source, target, unseen),
            "seed alone": precision(source @ rotation(source, target, seed, 1), target, unseen),
            "iterated": precision(turned, target, unseen),
        },
    }
