"""The stages of `experiment nmt`, in order."""

from pathlib import Path
from typing import Any

from treerewrite.experiments.data import find_file
from treerewrite.experiments.harness import Checkpoints, Results, Run, Stage
from treerewrite.experiments.nmt.options import CONDITIONS, Pair, Settings
from treerewrite.experiments.nmt.preparing import SUBWORDS, TOKENS, factorise, segment
from treerewrite.experiments.nmt.splitting import SOURCE, TARGET, split
from treerewrite.experiments.trees import TREES, find_parser, parsing
from treerewrite.resources import require
from treerewrite.ruleset import RuleSet, load


def run(settings: Settings, data: Path, work: Run) -> Results:
    for library in ("torch", "sentencepiece", "sacrebleu"):
        require(library, "experiments")
    from treerewrite.experiments.nmt.scoring import score
    from treerewrite.experiments.nmt.stages import SCRAMBLED, TRANSLATIONS

    table = find_file(data, settings.corpus.file)
    # A missing model or a mistake in the rules shows now, not after hours.
    tools = [(find_parser(data, pair.parser), load(pair.rules)) for pair in settings.pairs]
    splits = [
        Stage(
            f"split {_name(pair)}",
            split,
            table=table,
            corpus=settings.corpus,
            source=pair.source,
            target=pair.target,
            folder=Checkpoints(),
        )
        for pair in settings.pairs
    ]
    sizes, texts = work.stages(splits), list(map(work.checkpoints, splits))
    parses = [
        parsing(pair.source, text / SOURCE, model, pair.unvowel)
        for pair, text, (model, _) in zip(settings.pairs, texts, tools, strict=True)
    ]
    trees = [folder / TREES for folder in work.folders(parses)]
    trainings = [
        _trainings(settings, work, _name(pair), parsed, text / TARGET, counts, rules)
        for pair, parsed, text, counts, (_, rules) in zip(
            settings.pairs, trees, texts, sizes, tools, strict=True
        )
    ]
    trained = iter(work.stages(stage for stages in trainings for stage in stages.values()))
    results = []
    for pair, text, counts, stages in zip(settings.pairs, texts, sizes, trainings, strict=True):
        folders = {name: work.checkpoints(stage) for name, stage in stages.items()}
        scoring = Stage(
            f"score {_name(pair)}",
            score,
            reference=text / TARGET,
            translations={name: folder / TRANSLATIONS for name, folder in folders.items()},
            scrambled={name: folder / SCRAMBLED for name, folder in folders.items()},
        )
        about: dict[str, Any] = {"pair": _name(pair), "rules": pair.rules, "rows": counts}
        results.append(about | work.stage(scoring) | {"training": {name: next(trained) for name in stages}})
    return {"pairs": results}


def _trainings(
    settings: Settings,
    work: Run,
    name: str,
    trees: Path,
    target: Path,
    counts: dict[str, int],
    rules: RuleSet,
) -> dict[str, Stage]:
    """Prepare one pair's input for each condition, and give the stages that train on it."""
    from treerewrite.experiments.nmt.stages import train_and_translate

    cutting = Stage(
        f"subwords {name}",
        segment,
        trees=trees,
        target=target,
        counts=counts,
        size=settings.subwords,
        folder=Checkpoints(),
    )
    (cut,) = work.folders([cutting])
    inputs = work.folders(
        Stage(
            f"export {name} {condition}",
            factorise,
            trees=trees,
            subwords=cut / SUBWORDS,
            factors=[] if condition == "words" else settings.factors,
            rules=rules if condition == "rewritten" else None,
            folder=Checkpoints(),
        )
        for condition in CONDITIONS
    )
    return {
        condition: Stage(
            f"train {name} {condition}",
            train_and_translate,
            source=folder / TOKENS,
            target=cut / TOKENS,
            plain=inputs[0] / TOKENS,
            counts=counts,
            shape=settings.model,
            schedule=settings.training,
            beam=settings.beam,
            seed=settings.seed,
            name=f"{name} {condition}",
            folder=Checkpoints(),
        )
        for condition, folder in zip(CONDITIONS, inputs, strict=True)
    }


def _name(pair: Pair) -> str:
    return f"{pair.source}-{pair.target}"
