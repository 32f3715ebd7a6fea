"""From an experiment's raw text to trees, as a stage."""

from pathlib import Path

from treerewrite.experiments.data import find_file
from treerewrite.experiments.harness import Checkpoints, Stage
from treerewrite.formats.parsing import Parser, Reading

TREES = "trees.conllu"
"""The file that the stage leaves in its folder."""


def find_parser(data: Path, name: str) -> Path:
    return find_file(data, name, "`treerewrite train-parser` makes a model; see docs/formats.md")


def parsing(name: str, text: Path, model: Path, unvowel: bool) -> Stage:
    return Stage(f"parse {name}", parse, text=text, model=model, unvowel=unvowel, folder=Checkpoints())


def parse(text: Path, model: Path, unvowel: bool, folder: Path) -> None:
    Parser(model, Reading(unvowel=unvowel)).parse_file(text, folder / TREES, jobs=1)
