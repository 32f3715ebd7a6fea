"""The stages of `experiment sts`, in order."""

from pathlib import Path
from statistics import fmean
from typing import Any

from treerewrite.experiments.data import find_file
from treerewrite.experiments.harness import Checkpoints, Results, Run, Stage
from treerewrite.experiments.sts.options import ENCODERS, Settings
from treerewrite.experiments.sts.preparing import FOREST, SENTENCES, SIDES, embed, flatten, gather
from treerewrite.experiments.sts.scoring import compare, summarise
from treerewrite.experiments.trees import TREES, find_parser, parsing
from treerewrite.resources import require
from treerewrite.ruleset import load

VERSIONS = ("original", "rewritten")
CONDITIONS = {
    "monolingual": ("original", "source"),
    "cross-lingual": ("original", "original"),
    "training trees rewritten": ("rewritten", "original"),
    "test trees rewritten": ("original", "rewritten"),
}
"""The source's trees that a model is trained on; and its test trees, the source's or the target's."""


def run(settings: Settings, data: Path, work: Run) -> Results:
    for library in ("torch", "sklearn"):
        require(library, "experiments")
    from treerewrite.experiments.sts.stages import STATES, lay_out, train_and_test

    languages = (settings.source, settings.target)
    embedding: dict[str, Any] = {
        "files": [find_file(data, side.vectors) for side in languages if side.vectors],
        "dictionary": find_file(data, settings.vectors.dictionary),
        "languages": [side.language for side in languages],
    }
    (source_scores, (target_scores,)), forests = _trees(settings, data, work)
    vectors = Stage(
        "word vectors", embed, forests=forests, options=settings.vectors, folder=Checkpoints(), **embedding
    )
    mapping = work.stage(vectors)
    stages = {
        (encoder, version, seed): Stage(
            f"train {encoder} on {version} trees, seed {seed}",
            train_and_test,
            source=trees,
            scores=source_scores[:2],
            targets=dict(zip(VERSIONS, forests[1], strict=True)),
            spaces=[work.checkpoints(vectors) / f"{side}.npz" for side in SIDES],
            encoder=encoder,
            options=settings.training,
            seed=seed,
            folder=Checkpoints(),
        )
        for seed in settings.seeds
        for encoder in ENCODERS
        for version, trees in zip(VERSIONS, forests[0], strict=True)
    }
    trained = dict(zip(stages, work.stages(stages.values()), strict=True))

    def predictions(encoder: str, condition: str) -> list[list[float]]:
        version, test = CONDITIONS[condition]
        return [trained[encoder, version, seed]["predictions"][test] for seed in settings.seeds]

    rows = []
    for encoder in ENCODERS:
        for condition, (version, test) in CONDITIONS.items():
            runs, gold = (
                predictions(encoder, condition),
                source_scores[2] if test == "source" else target_scores,
            )
            dev = fmean(max(trained[encoder, version, seed]["dev"]) for seed in settings.seeds)
            row = {"encoder": encoder, "condition": condition, "dev": dev, **summarise(runs, gold)}
            if "rewritten" in (version, test):
                row["rewriting"] = compare(predictions(encoder, "cross-lingual"), runs, gold)
            if encoder != "average":
                row["trees"] = compare(predictions("average", condition), runs, gold)
            rows.append(row)
    first = settings.seeds[0]
    states = work.checkpoints(stages[ENCODERS[0], "original", first]) / STATES
    return {
        "languages": embedding["languages"],
        "pairs": [*map(len, source_scores), len(target_scores)],
        "vectors": mapping,
        "scores": rows,
        "plane": work.stage(Stage("t-SNE", lay_out, states=states, seed=first)),
    }


def _trees(settings: Settings, data: Path, work: Run) -> tuple[list[list[list[float]]], list[list[Path]]]:
    """For each language, the scores of each of its files, and its trees in each version."""
    source, target = languages = (settings.source, settings.target)
    tools = [(find_parser(data, side.parser), load(side.rules)) for side in languages]
    gathering = [
        Stage(
            f"read {side.language}",
            gather,
            tables=[find_file(data, name) for name in names],
            rows=settings.rows,
            folder=Checkpoints(),
        )
        for side, names in ((source, (source.train, source.dev, source.test)), (target, (target.test,)))
    ]
    scores = work.stages(gathering)
    parsed = work.folders(
        parsing(side.language, work.checkpoints(stage) / SENTENCES, model, side.unvowel)
        for side, stage, (model, _) in zip(languages, gathering, tools, strict=True)
    )
    forests = []
    for side, folder, (_, rules) in zip(languages, parsed, tools, strict=True):
        flattened = work.folders(
            Stage(
                f"export {side.language} {version}",
                flatten,
                trees=folder / TREES,
                rules=chosen,
                folder=Checkpoints(),
            )
            for version, chosen in zip(VERSIONS, (None, rules), strict=True)
        )
        forests.append([folder / FOREST for folder in flattened])
    return scores, forests
