"""The words that pass a line's own tests, so that a line need not look at all words for every head."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import Match, Pool
from treerewrite.trees.tree import GONE


@final
class Candidates(Part):
    """Finds them once in each sentence. After edits, it looks again only at the words that were revised."""

    def __init__(self, number: i64, slot: i64, test: Condition) -> None:
        self.number: Final = number
        """Which of a match's pools is this line's."""
        self.slot: Final = slot
        self.test: Final = test

    def rough_count(self, m: Match) -> i64:
        """How many there were when they were last asked for."""
        return len(self._pool(m).words)

    def words(self, m: Match) -> vec[i64]:
        """In reading order. A word that passed before an edit may still be among them."""
        pool, sentence = self._pool(m), m.sentence
        if pool.edits != sentence.edits:
            words = vec[i64]([word for word in pool.words if m.tree.heads[word] != GONE])
            revised = self._passing(m, sentence.revised[pool.revisions :])
            if len(revised):
                words = vec[i64](dict.fromkeys([*words, *revised]))
            pool.words = m.tree.in_reading_order(words)
            pool.edits, pool.revisions = sentence.edits, len(sentence.revised)
        return pool.words

    def _pool(self, m: Match) -> Pool:
        pool = m.pools.get(self.number)
        if pool is None:
            pool = Pool(self._passing(m, m.tree.order()), m.sentence.edits, len(m.sentence.revised))
            m.pools[self.number] = pool
        return pool

    def _passing(self, m: Match, words: vec[i64]) -> vec[i64]:
        passing = vec[i64]()
        for word in words:
            m.words[self.slot] = word
            m.count_step(0)
            if m.tree.heads[word] != GONE and self.test.holds(m):
                passing = append(passing, word)
        return passing
