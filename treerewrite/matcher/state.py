"""What changes while rules run on one sentence. The rules themselves do not, so threads can share them."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.interrupts import poll
from treerewrite.matcher.word_index import WordIndex
from treerewrite.trees.sentence import Sentence

HEAD_SLOT: Final = 0
MAX_TRIED: Final = 30_000_000
"""Words that one rule may try against its lines, in one sentence."""
MAX_MATCHES: Final = 200_000
"""Matches that one rule may list at one word, or apply in one sentence."""
_STEPS_BETWEEN_POLLS: Final = 500


@final
class Pool:
    """The words that pass one line's own tests, and how much of the sentence's history that reflects."""

    def __init__(self, words: vec[i64], edits: i64, revisions: i64) -> None:
        self.words = words
        self.edits = edits
        self.revisions = revisions


@final
class Match:
    """The match that is being built or applied. The compiler gives each name of a rule a *slot*."""

    def __init__(self, sentence: Sentence, slots: i64, index: WordIndex) -> None:
        self.sentence: Final = sentence
        self.index: Final = index
        self.cells: Final = sentence.cells
        self.tree: Final = sentence.tree
        self.words: Final = vec[i64]([0] * slots)
        """The word in each slot, or 0 while it is unbound."""
        self.groups: dict[int, list[int]] = {}
        """The words of each `every` slot."""
        self.captured: dict[str, str] = {}
        """The named groups of regular expressions."""
        self.pools: dict[int, Pool] = {}
        self.listed = vec[i64]([0] * 16)
        """The matches at the current head, end to end, up to `listed_end`."""
        self.listed_end: i64 = 0
        self.listed_count: i64 = 0
        self.edits_when_listed: i64 = 0
        self.crossing: set[int] | None = None
        """The words whose arcs are not projective, once a test has asked."""
        self.edits_when_crossing: i64 = 0
        self.checksum: i64 = 0
        """Of the sentence's input, once `chance` has asked."""
        self.tried: i64 = 0
        self._steps: i64 = 0

    def count_step(self, tries: i64) -> None:
        """Count some work towards the limit, and now and then let signals in."""
        self.tried += tries
        if self.tried > MAX_TRIED:
            raise EditError(
                f"it tried more than {MAX_TRIED:,} words, which is the limit. Give its lines more tests"
            )
        self._steps += 1
        if self._steps == _STEPS_BETWEEN_POLLS:
            self._steps = 0
            poll()


def check_match_count(count: i64) -> None:
    if count > MAX_MATCHES:
        raise EditError(
            f"it has more than {MAX_MATCHES:,} matches, which is the limit. Give its lines more tests"
        )
