"""Aligning any two tokenisations of one text as the CoNLL 2018 shared task does, and tallying the result."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import NamedTuple

from treerewrite.errors import TreerewriteError
from treerewrite.measures.scoring.judging import Judge
from treerewrite.measures.scoring.parses import Parse, without_spaces

_QUOTED = 20
"""How many characters of each text a message shows."""


class TextError(TreerewriteError):
    """Two treebanks do not spell the same text, so their words cannot be aligned."""


class Tally(NamedTuple):
    """How many items are right, of how many in the gold standard and in the system's output."""

    correct: int
    gold: int
    system: int

    @property
    def precision(self) -> float:
        return self.correct / self.system if self.system else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.system) if self.correct else 0.0

    def as_dict(self) -> dict[str, float]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f1": self.f1}


class Attachment(NamedTuple):
    words: Tally
    uas: Tally
    las: Tally

    @classmethod
    def among(cls, counts: dict[str, Tally]) -> Attachment:
        return cls(counts["words"], counts["uas"], counts["las"])


class Span(NamedTuple):
    """A word's characters in the text. The words of a multiword token are `fused`, and share its span."""

    start: int
    end: int
    fused: bool
    form: str


Stretch = tuple[Sequence[Parse], Sequence[Parse]]
"""Sentences of the gold standard and of the system that hold the same text."""


def stretches(gold: Sequence[Parse], system: Sequence[Parse]) -> list[Stretch]:
    """Cut both at each sentence end that they share."""
    found: list[Stretch] = []
    g = s = 0
    while g < len(gold) or s < len(system):
        if g < len(gold) and s < len(system) and gold[g].has_words_of(system[s]):
            g_end, s_end = g + 1, s + 1
        else:
            g_end, s_end = _shared_end(gold, system, g, s)
        found.append((gold[g:g_end], system[s:s_end]))
        g, s = g_end, s_end
    return found


def _shared_end(gold: Sequence[Parse], system: Sequence[Parse], g: int, s: int) -> tuple[int, int]:
    """Read on from these two sentences, always on the side that lags, until both end in one place."""
    text = other = ""
    while True:
        if not text and g < len(gold):
            text, g = gold[g].text(), g + 1
        if not other and s < len(system):
            other, s = system[s].text(), s + 1
        same = len(commonprefix([text, other]))  # noqa: RUF071
        text, other = text[same:], other[same:]
        if not text and not other:
            return g, s
        if (text or g == len(gold)) and (other or s == len(system)):
            raise TextError(
                f"the texts differ in gold sentence {gold[g - 1].sent_id or g}: the gold standard goes on "
                f"{_going_on(text, gold, g)!r} and the system {_going_on(other, system, s)!r}"
            )


def _going_on(text: str, parses: Sequence[Parse], following: int) -> str:
    return "".join([text, *(parse.text() for parse in parses[following : following + _QUOTED])])[:_QUOTED]


def attachment(parts: Sequence[Stretch]) -> Attachment:
    return Attachment.among(tallies(parts))


def tallies(parts: Sequence[Stretch]) -> dict[str, Tally]:
    """The counts behind each metric, by its name."""
    judge = Judge()
    for gold, system, same_words in _runs(parts):
        if same_words:
            judge.add_same_words(gold[0], system[0])
            continue
        tokens = _token_places(gold) & _token_places(system)
        sentences = _places(map(Parse.text, gold)) & _places(map(Parse.text, system))
        judge.add(gold, system, list(_align(_spans(gold), _spans(system))), len(tokens), len(sentences))
    return {name: Tally(*counts) for name, counts in judge.counts().items()}


def _places(pieces: Iterable[str]) -> set[tuple[int, int]]:
    """Where each piece of a text starts and ends."""
    return set(pairwise(accumulate(map(len, pieces), initial=0)))


def _token_places(parses: Sequence[Parse]) -> set[tuple[int, int]]:
    return _places(form for parse in parses for form in parse.token_forms())


def _runs(parts: Sequence[Stretch]) -> Iterator[tuple[Sequence[Parse], Sequence[Parse], bool]]:
    """Join stretches up to the next that has the same words on both sides. Say if that one is all.

    The official scorer carries words that are left over into a multiword token of the next sentence.
    """
    gold_run: list[Parse] = []
    system_run: list[Parse] = []
    for gold, system in parts:
        same_words = len(gold) == len(system) == 1 and gold[0].has_words_of(system[0])
        if same_words and not gold_run:
            yield gold, system, True
            continue
        gold_run += gold
        system_run += system
        if same_words:
            yield gold_run, system_run, False
            gold_run, system_run = [], []
    if gold_run:
        yield gold_run, system_run, False


def _spans(sentences: Sequence[Parse]) -> list[Span]:
    """Where each word of these sentences is in their text."""
    found = []
    start = end = 0
    for parse in sentences:
        tokens = {first: (last, form) for first, last, form in parse.tokens}
        fused_to = 0
        for word, form in enumerate(parse.listed_forms(), 1):
            if word in tokens:
                fused_to, surface = tokens[word]
                start, end = end, end + len(without_spaces(surface))
            elif word > fused_to:
                form = without_spaces(form)
                start, end = end, end + len(form)
            found.append(Span(start, end, word <= fused_to, form))
    return found


def _align(gold: list[Span], system: list[Span]) -> Iterator[tuple[int, int]]:
    """Plain words align if they cover the same characters. Around multiword tokens, forms decide."""
    g = s = 0
    while g < len(gold) and s < len(system):
        one, other = gold[g], system[s]
        if one.fused or other.fused:
            # A plain word that started before the token has no part in its region.
            g += not one.fused and one.start < other.start
            s += not other.fused and other.start < one.start
            g_end, s_end = _region(gold, system, g, s, one.end if one.fused else other.end)
            forms = [word.form.lower() for word in gold[g:g_end]]
            others = [word.form.lower() for word in system[s:s_end]]
            yield from ((g + i, s + j) for i, j in _common(forms, others))
            g, s = g_end, s_end
        elif one.start == other.start and one.end == other.end:
            yield g, s
            g, s = g + 1, s + 1
        elif one.start <= other.start:
            g += 1
        else:
            s += 1


def _region(gold: list[Span], system: list[Span], g: int, s: int, end: int) -> tuple[int, int]:
    """Take words in text order until no multiword token straddles `end`; give the next word of each side."""

    def inside(words: list[Span], at: int) -> bool:
        return at < len(words) and (words[at].start < end if words[at].fused else words[at].end <= end)

    while inside(gold, g) or inside(system, s):
        if s == len(system) or (g < len(gold) and gold[g].start <= system[s].start):
            taken, g = gold[g], g + 1
        else:
            taken, s = system[s], s + 1
        if taken.fused:
            end = max(end, taken.end)
    return g, s


def _common(a: list[str], b: list[str]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence. In a tie the word of `a` is passed over, as the official scorer does."""
    rest = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) - 1, -1, -1):
        for j in range(len(b) - 1, -1, -1):
            rest[i][j] = rest[i + 1][j + 1] + 1 if a[i] == b[j] else max(rest[i + 1][j], rest[i][j + 1])
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif rest[i + 1][j] >= rest[i][j + 1]:
            i += 1
        else:
            j += 1
