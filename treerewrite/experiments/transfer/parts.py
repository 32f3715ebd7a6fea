"""The four parts of the experiment: which parsers each trains, and what it keeps of their scores."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.data import find_files
from treerewrite.experiments.harness import Results, Run, Stage
from treerewrite.experiments.transfer.options import LEVELS, PARTS, Settings
from treerewrite.experiments.transfer.stages import describe, train_and_test
from treerewrite.measures import paired_bootstrap
from treerewrite.ruleset import load

Outcome = dict[str, Any]
"""What `train_and_test` gives."""


def run(settings: Settings, data: Path, work: Run) -> Results:
    experiment = _Experiment(settings, data, work)
    return {part: getattr(experiment, part)() for part in PARTS if part in settings.parts}


def spread_of(ranking: dict[str, float]) -> list[str]:
    """The first, middle and last source by an index. Ties go by name."""
    ranked = sorted(ranking, key=lambda source: (-ranking[source], source))
    return [ranked[0], ranked[len(ranked) // 2], ranked[-1]]


class _Experiment:
    def __init__(self, settings: Settings, data: Path, work: Run) -> None:
        self.settings, self.data, self.work = settings, data, work
        # The last part's rules and files are looked for now, so that a slip does not show after an hour.
        cases = settings.rewriting.cases if "rewriting" in settings.parts else []
        self.cases = [
            (c, load(c.rules), find_files(data, c.source), find_files(data, c.target)) for c in cases
        ]

    def monolingual(self) -> list[Results]:
        """Each parser within one language, with the first seed."""
        settings, stages = self.settings, {}
        for language in settings.monolingual.languages:
            test = self._tests(language)
            source = [file for file in self._trees(language) if file not in test]
            if not source:
                raise TreerewriteError(f"{language} has no trees to train on apart from its test files")
            for parser in settings.monolingual.parsers:
                stages[language, parser] = self._stage(
                    language, parser, settings.seeds[0], source, {language: test}
                )
        return [
            {"language": language, "parser": parser, **_summary([outcome], language)}
            for (language, parser), outcome in self._perform(stages).items()
        ]

    def selection(self) -> list[Results]:
        """The paper's experiment. Targets that ask for the same parser share it."""
        settings, rows = self.settings, []
        served: dict[tuple[str, int], dict[str, list[Path]]] = defaultdict(dict)
        for target, named in settings.selection.targets.items():
            sources = named or spread_of(self.facts["jaccard"][target])
            count = min(filter(None, [settings.sentences, *(self.facts["sentences"][s] for s in sources)]))
            for level, source in zip(LEVELS, sources, strict=True):
                served[source, count][target] = self._tests(target)
                rows.append((target, level, source, count))
        stages = {
            (source, count, parser, seed): self._stage(
                source, parser, seed, self._trees(source), tests, sentences=count
            )
            for parser in settings.selection.parsers
            for seed in settings.seeds
            for (source, count), tests in served.items()
        }
        outcomes = self._perform(stages)
        return [
            {
                "target": target,
                "level": level,
                "source": source,
                "jaccard": self.facts["jaccard"][target][source],
                "parser": parser,
                **_summary([outcomes[source, count, parser, seed] for seed in settings.seeds], target),
            }
            for parser in settings.selection.parsers
            for target, level, source, count in rows
        ]

    def pairs(self) -> list[Results]:
        """Every language as a source for every other, with the first seed."""
        settings, facts = self.settings, self.facts
        sizes = {"sentences": settings.pairs.sentences, "test_sentences": settings.pairs.test_sentences}
        stages = {}
        for source in settings.languages:
            tests = {target: self._tests(target) for target in settings.languages if target != source}
            parser, seed = settings.pairs.parser, settings.seeds[0]
            stages[source] = self._stage(
                f"{source} for all", parser, seed, self._trees(source), tests, **sizes
            )
        return [
            {
                "target": target,
                "source": source,
                "jaccard": round(facts["jaccard"][target][source], 4),
                "klcpos3": round(facts["klcpos3"][target][source], 4),
                "family": _kinship(settings.languages[target], settings.languages[source]),
                "uas": round(scores["uas"], 2),
                "las": round(scores["las"], 2),
            }
            for source, outcome in self._perform(stages).items()
            for target, scores in outcome["scores"].items()
        ]

    def rewriting(self) -> list[Results]:
        """The same source sentences and seeds, as they are and after the rules. The target is not touched."""
        settings = self.settings
        stages = {
            (nth, parser, seed, rewritten): self._stage(
                Path(case.rules).stem if rewritten else source[0].name.partition(".")[0],
                parser,
                seed,
                source,
                {"target": target},
                rules=rules if rewritten else None,
            )
            for nth, (case, rules, source, target) in enumerate(self.cases)
            for parser in settings.rewriting.parsers
            for seed in settings.seeds
            for rewritten in (False, True)
        }
        outcomes, rows = self._perform(stages), []
        for nth, (case, *_) in enumerate(self.cases):
            for parser in settings.rewriting.parsers:
                before, after = (
                    [outcomes[nth, parser, seed, r] for seed in settings.seeds] for r in (False, True)
                )
                row = {"rules": case.rules, "parser": parser, "changed": fmean(o["changed"] for o in after)}
                change = paired_bootstrap(_shares(before, "target"), _shares(after, "target")).as_dict()
                rows.append(
                    {
                        **row,
                        "before": _summary(before, "target"),
                        "after": _summary(after, "target"),
                        "las": change,
                    }
                )
        return rows

    @cached_property
    def facts(self) -> Any:
        languages, pattern = (
            self.settings.languages,
            self.settings.files.features or self.settings.files.trees,
        )
        stage = Stage(
            "measures",
            describe,
            trees={language: self._trees(language) for language in languages},
            tests={language: self._tests(language) for language in languages},
            inventories={language: self._files(pattern, language) for language in languages},
        )
        return self.work.stage(stage)

    def _stage(
        self,
        name: str,
        parser: str,
        seed: int,
        source: list[Path],
        targets: dict[str, list[Path]],
        **more: Any,
    ) -> Stage:
        sizes = {"sentences": self.settings.sentences, "test_sentences": self.settings.test_sentences}
        options = getattr(self.settings, parser)
        arguments = {**sizes, "source": source, "targets": targets, "options": options, "seed": seed, **more}
        return Stage(f"{name} {parser} seed {seed}", train_and_test, **arguments)

    def _perform(self, stages: dict[Any, Stage]) -> dict[Any, Outcome]:
        return dict(zip(stages, self.work.stages(stages.values()), strict=True))

    def _trees(self, language: str) -> list[Path]:
        return self._files(self.settings.files.trees, language)

    def _tests(self, language: str) -> list[Path]:
        return self._files(self.settings.files.test, language)

    def _files(self, pattern: str, language: str) -> list[Path]:
        return find_files(self.data, pattern.replace("{language}", language))


def _summary(outcomes: list[Outcome], target: str) -> Results:
    """The size of the training data, and both scores for each seed."""
    return {
        "sentences": outcomes[0]["sentences"],
        "words": round(fmean(outcome["words"] for outcome in outcomes)),
        **{name: [round(o["scores"][target][name], 2) for o in outcomes] for name in ("uas", "las")},
    }


def _shares(outcomes: list[Outcome], target: str) -> Any:
    """A figure for each test sentence, averaged over the seeds, whose mean is the LAS."""
    right = np.mean([outcome["scores"][target]["right"] for outcome in outcomes], 0)
    return 100 * right * len(right) / outcomes[0]["scores"][target]["words"]


def _kinship(one: str, other: str) -> int:
    """How many levels of `Family/Genus` two languages share."""
    ours, theirs = one.split("/"), other.split("/")
    return sum(bool(ours[0]) and ours[:n] == theirs[:n] for n in range(1, min(len(ours), len(theirs)) + 1))
