"""Reading a treebank for the distance, with what each step of a rule set changes. Workers run this."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from treerewrite.measures.edit_distance.forest import Forest, prepare
from treerewrite.measures.shapes import Shape
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet


class Edited(NamedTuple):
    """The sentences of a batch that one step changed."""

    places: list[int]
    trees: Forest
    matches: int


class Read(NamedTuple):
    ids: list[str | None]
    parallel_ids: list[str | None]
    trees: Forest
    steps: list[Edited]


def read_stages(shape: Shape, steps: Sequence[RuleSet], sentences: list[Sentence]) -> Read:
    ids = [sentence.sent_id for sentence in sentences]
    parallel_ids = [sentence.comment("parallel_id") for sentence in sentences]
    read = Read(ids, parallel_ids, prepare(sentences, shape), [])
    for step in steps:
        edits = [sentence.edits for sentence in sentences]
        matches = sum(sum(step.run(sentence).values()) for sentence in sentences)
        places = [at for at, sentence in enumerate(sentences) if sentence.edits != edits[at]]
        read.steps.append(Edited(places, prepare(map(sentences.__getitem__, places), shape), matches))
    return read


def single_steps(rules: RuleSet) -> list[RuleSet]:
    """Each rule by itself. A `repeat` block stays whole, because its rules take turns."""
    from treerewrite.ruleset import RuleSet

    steps = [RuleSet(replace(rules.file, steps=(step,))) for step in rules.file.steps]
    return [step for step in steps if step.names]
