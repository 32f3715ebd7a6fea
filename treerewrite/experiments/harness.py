"""Running an experiment as stages that are kept on disk, and gathering one results file.

A stage is a function and its arguments. Its key is a digest of both, in which a file counts by its contents
and a rule set by its rules. So a run that is started again does only what is missing or has changed.
"""

import hashlib
import json
import os
import platform
import re
import time
from collections.abc import Callable, Iterable, Set
from contextlib import closing
from dataclasses import asdict, fields, is_dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from treerewrite import __version__
from treerewrite.corpus.output import write_text
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import TreerewriteError
from treerewrite.ruleset import RuleSet

FORMAT = 1
"""The version of the results file."""
RESULTS = "results.json"
_LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "torch",
    "ufal.udpipe",
    "sentencepiece",
    "sacrebleu",
    "transformers",
)

Results = dict[str, Any]


class Checkpoints:
    """Give one as an argument of a stage, and its function gets a folder of its own in that place.

    The folder outlives a killed run. It is for a model's checkpoints, and for files that later stages read.
    """


class Stage:
    """A call of a module-level function that returns something that JSON can hold."""

    def __init__(self, name: str, function: Callable[..., Any], /, **arguments: Any) -> None:
        self.name, self.function, self.arguments = name, function, arguments
        described = [__version__, function.__module__, function.__qualname__, arguments]
        self.key = _digest(json.dumps(described, sort_keys=True, default=_describe).encode())[:16]

    @property
    def stem(self) -> str:
        return re.sub(r"[^\w.-]+", "-", self.name)[:80] + f"-{self.key}"


class Run:
    """The folder of one experiment: `stages/` for what is finished, and `results.json`."""

    def __init__(self, folder: Path, jobs: int = 1, tell: Callable[[str], None] = lambda _: None) -> None:
        self.folder, self.jobs, self.tell = folder, jobs, tell
        self.seconds: dict[str, float] = {}
        """The processor time of each stage that this run has used, whenever it was done."""

    def stage(self, stage: Stage) -> Any:
        return self.stages([stage])[0]

    def stages(self, stages: Iterable[Stage]) -> list[Any]:
        """The results of stages that do not depend on each other. Those not on disk run, `jobs` at a time."""
        stages = list(stages)
        unique = {stage.stem: stage for stage in stages}
        (self.folder / "stages").mkdir(parents=True, exist_ok=True)
        pending = [(stage, self._file(stage)) for stage in unique.values() if not self._file(stage).exists()]
        if len(pending) < len(unique):
            self.tell(f"{len(unique) - len(pending)} of {len(unique)} stages are done already")
        with closing(map_in_order(_perform, pending, self.jobs)) as finished:
            for nth, ((stage, _), seconds) in enumerate(zip(pending, finished, strict=True), 1):
                self.tell(f"[{nth}/{len(pending)}] {stage.name}: {seconds:.1f} s")
        records = {stem: _read_json(self._file(stage)) for stem, stage in unique.items()}
        self.seconds.update({stem: record["seconds"] for stem, record in records.items()})
        return [records[stage.stem]["result"] for stage in stages]

    def checkpoints(self, stage: Stage) -> Path:
        """The folder that a stage got for its `Checkpoints` argument."""
        return self.folder / "stages" / stage.stem

    def folders(self, stages: Iterable[Stage]) -> list[Path]:
        """Run stages whose results are the files that they leave, and give their folders."""
        stages = list(stages)
        self.stages(stages)
        return list(map(self.checkpoints, stages))

    def finish(self, experiment: str, settings: Any, results: Results) -> Results:
        """Write the results file, which holds all that the tables and plots are drawn from."""
        record = {
            "format": FORMAT,
            "experiment": experiment,
            "settings": asdict(settings),
            "versions": _versions(),
            "cpu_seconds": round(sum(self.seconds.values()), 1),
            "results": results,
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self.folder / RESULTS, json.dumps(record, ensure_ascii=False, indent=1) + "\n")
        return read_results(self.folder)

    def _file(self, stage: Stage) -> Path:
        return self.folder / "stages" / f"{stage.stem}.json"


def read_results(path: Path) -> Results:
    """A results file, or that of a run's folder."""
    path = path / RESULTS if path.is_dir() else path
    record = _read_json(path)
    if not isinstance(record, dict) or not {"format", "experiment", "settings", "results"} <= record.keys():
        raise TreerewriteError(f"{path} is not the results file of an experiment")
    if record["format"] not in range(FORMAT + 1):
        raise TreerewriteError(f"{path} was written by a later treerewrite. Upgrade to read it")
    return record


def _perform(task: tuple[Stage, Path]) -> float:
    stage, file = task
    arguments = dict(stage.arguments)
    for name, argument in arguments.items():
        if isinstance(argument, Checkpoints):
            arguments[name] = file.with_suffix("")
            arguments[name].mkdir(exist_ok=True)
    start = time.process_time()
    result = stage.function(**arguments)
    seconds = time.process_time() - start
    write_text(file, json.dumps({"name": stage.name, "seconds": seconds, "result": result}))
    return seconds


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise TreerewriteError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise TreerewriteError(f"{path} is not JSON: {error}") from None


def _describe(argument: object) -> object:
    """What stands for an argument in a stage's key."""
    if isinstance(argument, os.PathLike):
        with open(argument, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    if isinstance(argument, RuleSet):
        return [argument.file.steps, argument.file.lists, argument.file.tables]
    if isinstance(argument, Checkpoints):
        return None
    if is_dataclass(argument):
        values = {entry.name: getattr(argument, entry.name) for entry in fields(argument) if entry.compare}
        return [type(argument).__name__, values]
    if isinstance(argument, Set):
        return sorted(argument)
    raise TypeError(f"a stage cannot be keyed on a {type(argument).__name__}")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _versions() -> dict[str, str]:
    versions = {"treerewrite": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            continue
    return versions
