"""A sentence on its way to its corrected tree, and what is still wrong with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from treerewrite.learning.conditions import KEPT_BY_ENGINE
from treerewrite.learning.infer_rules.correspondence import Image, correspond
from treerewrite.trees import fields
from treerewrite.trees.sentence import Sentence

COLUMNS = ("deprel", "upos", "xpos", "lemma", "form")

_FIELDS_KEPT_BY_ENGINE = frozenset(f"misc.{key}" for key in KEPT_BY_ENGINE)


class Fault(NamedTuple):
    """`kind` is a field's name, "head", "order", "extra" or "missing".

    `word` is of the sentence, but a missing one is of the goal. `detail` is the wrong value, or the word
    that should come after this one and does not.
    """

    kind: str
    word: int
    detail: str | int | None = None


def weight(faults: Iterable[Fault]) -> float:
    """About how many edits the faults take. One move puts many pairs of words in order."""
    kinds = [fault.kind for fault in faults]
    return len(kinds) - kinds.count("order") + sqrt(kinds.count("order"))


def values_of(s: Sentence, word: int) -> dict[str, str]:
    """Each field that the word has, under the name that a rule gives it."""
    return {
        fields.nfc(name): fields.nfc(value)
        for name, value in s.fields_of(word).items()
        if (value != "_" or name == "form" or name not in COLUMNS) and name not in _FIELDS_KEPT_BY_ENGINE
    }


class Correction:
    """Neither sentence is ever edited: a rule's result is a new correction."""

    def __init__(self, sentence: Sentence, goal: Sentence, image: Image | None = None) -> None:
        self.sentence = sentence
        self.goal = goal
        self.image = image or correspond(sentence, goal)

    @cached_property
    def origin(self) -> Image:
        """For each word of the goal that the sentence has, its number there."""
        return {fellow: word for word, fellow in self.image.items()}

    @cached_property
    def faults(self) -> frozenset[Fault]:
        untouched = not self.sentence.edits and self.sentence.block == self.goal.block
        return frozenset() if untouched else frozenset(self._faults())

    def _faults(self) -> Iterator[Fault]:
        s, goal, image = self.sentence, self.goal, self.image
        cells, wanted = (
            list(zip(t.deprel, t.upos, t.xpos, t.lemma, t.form, t.feats, t.misc, strict=True))
            for t in (s, goal)
        )
        kept = [word for word in s.order if word in image]
        yield from (Fault("extra", word) for word in s.order if word not in image)
        yield from (Fault("missing", word) for word in goal.order if word not in self.origin)
        for word in kept:
            if image.get(s.head[word]) != goal.head[image[word]]:
                yield Fault("head", word)
            if cells[word] != wanted[image[word]]:
                has, due = values_of(s, word), values_of(goal, image[word])
                yield from (Fault(n, word, has.get(n)) for n in has | due if has.get(n) != due.get(n))
        reached = 0
        for at, word in enumerate(kept):
            if image[word] < reached:
                yield from (Fault("order", word, other) for other in kept[:at] if image[other] > image[word])
            reached = max(reached, image[word])

    def after(self, rewritten: Sentence) -> Correction:
        """The correction once a copy of the sentence has been rewritten."""
        s, goal = rewritten, self.goal
        image = {word: fellow for word, fellow in self.image.items() if not word or s.head[word] >= 0}
        missing = [word for word in goal.order if word not in self.origin]
        for word in (word for word in s.tree.walk() if word >= len(self.sentence.head)):
            before = sum(other in image for other in s.order[: s.order.index(word)])
            known = set(image.values())
            fellows = [
                (goal.head[y] != image.get(s.head[word]), abs(sum(0 < z < y for z in known) - before), y)
                for y in missing
                if fields.nfc(goal.form[y]) == s.form[word] and y not in known
            ]
            if fellows:
                image[word] = min(fellows)[2]
        return Correction(s, goal, _twins_in_order(s, goal, image))


def _twins_in_order(s: Sentence, goal: Sentence, image: Image) -> Image:
    """Nothing tells the two words of "very very" apart, so a rule that swaps them has done no harm."""
    twins = defaultdict(list)
    for word in s.order:
        if (fellow := image.get(word)) and not s.kids[word] and not goal.kids[fellow]:
            twins[s.head[word], goal.head[fellow], s.form[word], goal.form[fellow]].append(word)
    for words in twins.values():
        if len(words) > 1 and all(values_of(s, word) == values_of(s, words[0]) for word in words):
            image |= zip(words, sorted(map(image.__getitem__, words)), strict=True)
    return image
