"""The orders that the target language keeps among a head and its dependents.

Until most of a clause is in order, one right move often leaves the distance as it was, and then chance
decides between rules. These habits are a second, steadier voice in that choice.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence

PULL = 0.8
"""What it is worth, in edits, to put two words in an order that the target always keeps."""


def have_a_say(fit: float) -> bool:
    """Habits back a move only if it mends a pervasive difference of order, but they oppose one readily."""
    return bool(fit >= 60 or fit <= -2)


def family_of(s: Sentence, head: int) -> list[int]:
    """A word and its dependents, in order."""
    return sorted([head, *s.kids[head]], key=s.tree.rank)


def _members(s: Sentence, head: int) -> list[str]:
    own = "verb" if s.upos[head] == "VERB" else "other"
    return [own if word == head else _kind(s.deprel[word], s.upos[word]) for word in family_of(s, head)]


@lru_cache(1 << 10)
def _kind(deprel: str, upos: str) -> str:
    """Possessive pronouns stand elsewhere than other modifiers."""
    relation = universal(deprel)
    return "possessive" if relation == "nmod" and upos in ("PRON", "DET") else relation


def _pairs(s: Sentence) -> Iterator[tuple[str, str]]:
    for head in s.order:
        if s.kids[head]:
            yield from combinations(_members(s, head), 2)


class Habits:
    def __init__(self, targets: Iterable[Sentence]) -> None:
        seen = Counter(pair for target in targets for pair in _pairs(target))
        self._pull: dict[tuple[str, str], float] = {}
        for (first, second), times in seen.items():
            other = seen[second, first]
            # Cubing leaves only firm habits. Where the target has a choice, the source's order is as good.
            pull = PULL / 2 * ((times - other) / (times + other + 2)) ** 3
            self._pull[first, second], self._pull[second, first] = pull, -pull

    def fit(self, s: Sentence) -> float:
        """How well a sentence keeps the habits."""
        return sum([self._pull.get(pair, 0.0) for pair in _pairs(s)])

    def moves(self, s: Sentence, head: int) -> list[list[float]]:
        """For each member of a family, by how much the fit grows if it goes to each gap."""
        members = _members(s, head)
        found: list[list[float]] = []
        for member in members:
            sums = [0.0]
            for other in members:
                sums.append(sums[-1] + 2 * self._pull.get((other, member), 0.0))
            found.append([total - sums[len(found)] for total in sums])
        return found
