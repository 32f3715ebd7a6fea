"""An index of one sentence: which of the tests that rules need each word passes, as a set of bits.

With it, a rule that cannot match costs a few lookups, and one that can visits few words.
"""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from treerewrite.matcher.parts import Part
from treerewrite.matcher.text_tests import CellTest, Text
from treerewrite.trees.cells import Cells
from treerewrite.trees.sentence import Sentence

MOST_IN_GROUP: Final = 62
_UNKNOWN: Final = -1

ITSELF: Final = 0
A_DEPENDENT: Final = 1
ANY_WORD: Final = 2
"""Which word of a match must pass a test: the head itself, a dependent of the head, or any."""


@final
class _BitsBySymbol:
    def __init__(self, generation: i64) -> None:
        self.generation: Final = generation
        self.known = vec[i64]()


@final
class Group(Part):
    """Tests on one column. Each has the bit of its place in the list."""

    def __init__(self, column: i64, tests: list[CellTest]) -> None:
        self.column: Final = column
        self.tests: Final = tests
        self._memo = _BitsBySymbol(0)

    def bits(self, cells: Cells, word: i64) -> i64:
        symbol, memo = cells.symbol(word, self.column), self._memo
        if memo.generation == cells.symbols.generation and symbol < len(memo.known):
            bits = memo.known[symbol]
            if bits != _UNKNOWN:
                return bits
        return self._work_out(cells, word, symbol)

    def _work_out(self, cells: Cells, word: i64, symbol: i64) -> i64:
        cell = Text(cells.text(word, self.column))
        bits: i64 = 0
        for nth, test in enumerate(self.tests):
            if test.accepts(cell):
                bits |= 1 << nth
        memo = self._memo
        if memo.generation != cells.symbols.generation:
            memo = self._memo = _BitsBySymbol(cells.symbols.generation)
        known = memo.known
        if symbol >= len(known):
            known = memo.known = extend(known[:], vec[i64]([_UNKNOWN] * (symbol + 32)))
        known[symbol] = bits
        return bits


@final
class WordIndex:
    """A group is indexed when it is first asked about. Edits may leave bits set that are no longer true."""

    def __init__(self, sentence: Sentence, groups: list[Group]) -> None:
        self._sentence: Final = sentence
        self._groups: Final = groups
        self._width: Final[i64] = 2 * len(groups)
        self._anywhere: Final = vec[i64]([_UNKNOWN] * len(groups))
        """For each group, the tests that any word passes."""
        self._by_word = vec[i64]([0] * (self._width * len(sentence.tree.heads)))
        """For each word and group, the tests that it passes, and those that any of its dependents does."""
        self._revisions_seen = len(sentence.revised)

    def anywhere(self, group: i64) -> i64:
        if self._anywhere[group] == _UNKNOWN:
            self._anywhere[group] = 0
            self._add(group, self._sentence.tree.walk())
        return self._anywhere[group]

    def at(self, head: i64, group: i64, whose: i64) -> i64:
        place = head * self._width + 2 * group + whose
        return self._by_word[place]

    def next_with(self, words: vec[i64], at: i64, group: i64, whose: i64, bit: i64) -> i64:
        by_word, width, offset = self._by_word, self._width, 2 * group + whose
        while at < len(words) and not by_word[words[at] * width + offset] & bit:
            at += 1
        return at

    def catch_up(self) -> None:
        """Take in the edits since the last call."""
        if self._revisions_seen == len(self._sentence.revised):
            return
        revised = self._sentence.revised[self._revisions_seen :]
        self._revisions_seen += len(revised)
        while len(self._by_word) < self._width * len(self._sentence.tree.heads):
            self._by_word = extend(self._by_word, vec[i64]([0] * len(self._by_word)))
        for group in range(len(self._anywhere)):
            if self._anywhere[group] != _UNKNOWN:
                self._add(group, revised)

    def _add(self, group: i64, words: vec[i64]) -> None:
        tests, cells, heads = self._groups[group], self._sentence.cells, self._sentence.tree.heads
        by_word, anywhere = self._by_word, self._anywhere[group]
        for word in words:
            if heads[word] < 0:  # No rule starts from a token, an empty node or a deleted word.
                continue
            bits = tests.bits(cells, word)
            by_word[word * self._width + 2 * group + ITSELF] = bits
            if bits and heads[word] > 0:
                by_word[heads[word] * self._width + 2 * group + A_DEPENDENT] |= bits
            anywhere |= bits
        self._anywhere[group] = anywhere


@final
class Need(Part):
    """A rule can match only if some word passes a test, or `otherwise` is met; and if `then` is met too."""

    def __init__(self, group: i64, bit: i64, whose: i64, otherwise: Need | None, then: Need | None) -> None:
        self.group: Final = group
        self.bit: Final = bit
        self.whose: Final = whose
        self.otherwise: Final = otherwise
        self.then: Final = then

    def is_met(self, index: WordIndex) -> bool:
        """Whether the sentence has all that is needed. If so, all these groups are indexed."""
        otherwise = self.otherwise is not None and self.otherwise.is_met(index)
        if not (index.anywhere(self.group) & self.bit or otherwise):
            return False
        return self.then is None or self.then.is_met(index)

    def next_head(self, index: WordIndex, words: vec[i64], at: i64) -> i64:
        """From a place in a list of words on, that of the first which can be a head; or the end."""
        is_decisive = self.otherwise is None and self.whose != ANY_WORD
        while at < len(words):
            if is_decisive:
                at = index.next_with(words, at, self.group, self.whose, self.bit)
            if at == len(words) or self.is_met_at(index, words[at]):
                break
            at += 1
        return at

    def is_met_at(self, index: WordIndex, head: i64) -> bool:
        if self.whose != ANY_WORD and not index.at(head, self.group, self.whose) & self.bit:  # noqa: SIM102
            if self.otherwise is None or not self.otherwise.is_met_at(index, head):
                return False
        return self.then is None or self.then.is_met_at(index, head)
