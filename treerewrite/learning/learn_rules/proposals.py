"""The kinds of edit worth trying, read off the edit mappings of the pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from treerewrite.learning.conditions import can_spell
from treerewrite.learning.learn_rules.safety import Deletable, can_add
from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence

MIN_COUNT = 4
"""How often the mappings must show an edit."""
MIN_SHARE = 0.02
"""And at what share of the words that could have it."""
_ALIKE = {
    "DET": ("DET", "PRON"),
    "PRON": ("DET", "PRON"),
    "PART": ("PART", "ADP", "AUX", "ADV", "CCONJ", "SCONJ"),
}
"""Tags between which treebanks draw the line differently."""
_VERB_COMPLEMENTS = (("xcomp", "VERB"), ("ccomp", "VERB"), ("csubj", "VERB"))
_NO_LABEL = ("root", "punct", "dep", "_")

Kind = tuple[str, str]
"""A word's relation, without its subtype, and its tag."""


class NewWord(NamedTuple):
    form: str
    upos: str
    deprel: str


@dataclass(frozen=True)
class Proposals:
    deletable: Deletable
    relabel: dict[Kind, list[str]]
    cross: dict[tuple[Kind, bool], list[str]]
    """New relations for a word that also crosses its head, by whether it is after that now."""
    add: dict[str, list[tuple[NewWord, bool]]]
    """By the head's tag: a word, and whether it goes after the head."""
    promote: dict[tuple[str, Kind], list[str]]
    """By the head's tag and the dependent's kind: the relation of the old head."""
    leaders: dict[str, tuple[str, ...]]
    """For an added word's relation, those that the target puts before it when both precede their head."""


def kind_of(s: Sentence, word: int) -> Kind:
    return universal(s.deprel[word]), s.upos[word]


def _is_after(s: Sentence, word: int) -> bool:
    return s.rank[word] > s.rank[s.head[word]]


def propose(
    sources: Sequence[Sentence],
    targets: Sequence[Sentence],
    images: Sequence[dict[int, int]],
    deletable: Deletable,
) -> Proposals:
    relabel: dict[Kind, Counter[str]] = defaultdict(Counter)
    cross: dict[tuple[Kind, bool], Counter[str]] = defaultdict(Counter)
    add: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    promote: dict[tuple[str, Kind], Counter[str]] = defaultdict(Counter)
    words: dict[tuple[str, str], Counter[NewWord]] = defaultdict(Counter)
    chances: Counter[object] = Counter()
    in_target = Counter(kind_of(t, word) for t in targets for word in t.order)

    def suits(relation: str, tag: str) -> bool:
        """The target language gives this relation to words with this tag."""
        return (
            sum(in_target[relation, t] for t in _ALIKE.get(tag, (tag,))) >= MIN_COUNT
            and relation not in _NO_LABEL
            and can_spell("deprel", relation)
        )

    for s, t, image in zip(sources, targets, images, strict=True):
        mapped = set(image.values())
        for word in s.order:
            kind, tag = kind_of(s, word), s.upos[word]
            chances.update([kind, tag, (kind, _is_after(s, word)), (s.upos[s.head[word]], kind)])
            if not (fellow := image.get(word)):
                continue
            relation = universal(t.deprel[fellow])
            if s.head[word] and relation != kind[0] and suits(relation, tag):
                relabel[kind][relation] += 1
            spare = [kid for kid in t.kids[fellow] if kid not in mapped]
            for kid in spare:
                if can_add(t, kid):
                    add[tag][universal(t.deprel[kid]), _is_after(t, kid)] += 1
                    words[tag, universal(t.deprel[kid])][
                        NewWord(t.form[kid], t.upos[kid], t.deprel[kid])
                    ] += 1
            for kid in s.kids[word]:
                own, after = kind_of(s, kid), _is_after(s, kid)
                if kid not in image:
                    facing = dict.fromkeys(universal(t.deprel[k]) for k in spare if _is_after(t, k) != after)
                    cross[own, after].update(r for r in facing if r != own[0] and suits(r, own[1]))
                if s.upos[kid] == t.upos[fellow] != tag:
                    below = dict.fromkeys(universal(t.deprel[k]) for k in t.kids[fellow] if t.upos[k] == tag)
                    promote[tag, own].update(r for r in below if suits(r, tag))
                # A modal verb is an auxiliary in some treebanks, and governs a clause in others.
                if own in _VERB_COMPLEMENTS and any(universal(t.deprel[k]) == "aux" for k in t.kids[fellow]):
                    promote[tag, own]["aux"] += 1

    additions = {
        tag: [(_typical(words[tag, relation]), after) for relation, after in found]
        for tag, found in _commonest(add, chances, 7).items()
    }
    return Proposals(
        deletable,
        _commonest(relabel, chances, 4),
        _commonest(cross, chances, 3),
        additions,
        _commonest(promote, chances, 2),
        _leaders(targets),
    )


def _leaders(targets: Sequence[Sentence]) -> dict[str, tuple[str, ...]]:
    pairs: Counter[tuple[str, str]] = Counter()
    for t in targets:
        for head in t.order:
            pairs.update(
                combinations([universal(t.deprel[k]) for k in t.kids[head] if not _is_after(t, k)], 2)
            )
    found: dict[str, tuple[str, ...]] = {}
    for (first, second), times in sorted(pairs.items()):
        if times >= max(2 * MIN_COUNT, 2 * pairs[second, first]) and can_spell("deprel", first):
            found[second] = (*found.get(second, ()), first)
    return found


def _commonest[Key, Value](
    counts: dict[Key, Counter[Value]], chances: Counter[object], most: int
) -> dict[Key, list[Value]]:
    return {
        key: [value for value, n in found.most_common(most) if n >= max(MIN_COUNT, MIN_SHARE * chances[key])]
        for key, found in counts.items()
    }


def _typical(words: Counter[NewWord]) -> NewWord:
    """The commonest tag and relation, with the form that most such words have, or else DUMMY."""
    forms: Counter[str] = Counter()
    kinds: Counter[tuple[str, str]] = Counter()
    for word, times in words.items():
        forms[word.form.lower()] += times
        kinds[word.upos, word.deprel] += times
    (form, times), (upos, deprel) = forms.most_common(1)[0], kinds.most_common(1)[0][0]
    usual = (2 * times > words.total() or upos == "PUNCT") and can_spell("form", form)
    return NewWord(
        form if usual else "DUMMY", upos, deprel if can_spell("deprel", deprel) else universal(deprel)
    )
