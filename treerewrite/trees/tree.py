"""The shape of a sentence: heads, dependents and word order, all as integers."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.interrupts import poll
from treerewrite.trees.phrase_index import PhraseIndex, outermost

GONE: Final = -1
"""The head of a node that is not in the tree: a deleted word, a multiword token, an empty node, or node 0."""

_RANK_GAP: Final = 1 << 32
_LONG_WALK: Final = 1000
_FEW: Final = 40


@final
class Tree:
    """Words are numbers that no edit changes. Node 0 stands above the root, and at both ends of the order.

    Dependents and word order are linked lists, so an edit in a long sentence touches few words.
    """

    def __init__(self, heads: vec[i64], size: i64) -> None:
        """The words 1 to `size`, in that order. If `walk()` then misses any, their heads form a cycle."""
        count = len(heads)
        self.heads = heads
        self.length = size
        """How many words there are now."""
        self.first_kids = vec[i64]([0] * count)
        self.next_siblings = vec[i64]([0] * count)
        self.following = vec[i64]([0] * count)
        self.preceding = vec[i64]([0] * count)
        self.ranks = vec[i64]([0] * count)
        """Numbers that grow in reading order, with gaps for words to come."""
        self.heirs: dict[int, int] = {}
        """For each deleted word, the word that took over from it."""
        self.unattached: set[int] = set()
        """The words whose HEAD is "_". They hang from node 0, as a root does, until they get a head."""
        self.reordered = False
        """Whether a word has been added, deleted or moved."""
        self._walk = vec[i64]()
        self._finger: i64 = 0
        self._index: PhraseIndex | None = None
        self._steps_walked: i64 = 0
        self.preceding[0] = size
        for word in range(size, 0, -1):
            self.following[word - 1] = word
            self.preceding[word] = word - 1
            self.ranks[word] = word * _RANK_GAP
            self.next_siblings[word] = self.first_kids[heads[word]]
            self.first_kids[heads[word]] = word

    def copy(self) -> Tree:
        twin = Tree(self.heads[:], 0)
        twin.first_kids, twin.next_siblings = self.first_kids[:], self.next_siblings[:]
        twin.following, twin.preceding, twin.ranks = self.following[:], self.preceding[:], self.ranks[:]
        twin.length, twin.heirs, twin.reordered = self.length, self.heirs.copy(), self.reordered
        twin.unattached, twin._walk = self.unattached.copy(), self._walk
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return Tree, (self.heads, 0), self.copy().__getstate__()

    # Questions

    def order(self) -> vec[i64]:
        """The words in reading order."""
        words = vec[i64]([0] * self.length)
        word: i64 = 0
        for at in range(self.length):
            word = self.following[word]
            words[at] = word
        return words

    def numbers(self) -> vec[i64]:
        """For each word, its place in reading order, from 1. Other nodes have 0."""
        numbers = vec[i64]([0] * len(self.heads))
        word = self.following[0]
        while word:
            numbers[word] = numbers[self.preceding[word]] + 1
            word = self.following[word]
        return numbers

    def walk(self) -> vec[i64]:
        """The words top-down and breadth-first. An edit leaves a walk that was given out as it is."""
        if len(self._walk) != self.length:
            words = vec[i64]([0] * self.length)
            found: i64 = 0
            done: i64 = 0
            kid = self.first_kids[0]
            while kid or done < found:
                if kid:
                    words[found] = kid
                    found += 1
                    kid = self.next_siblings[kid]
                else:
                    kid = self.first_kids[words[done]]
                    done += 1
            self._walk = words if found == self.length else words[:found]
        return self._walk

    def kids(self, head: i64) -> vec[i64]:
        """A word's dependents, in reading order."""
        words = vec[i64]()
        kid = self.first_kids[head]
        while kid:
            words = append(words, kid)
            kid = self.next_siblings[kid]
        return words

    def is_unattached(self, word: i64) -> bool:
        return len(self.unattached) > 0 and word in self.unattached

    def root(self) -> i64:
        """The first word with HEAD 0, or 0 if there is none yet."""
        word = self.first_kids[0]
        while word and self.is_unattached(word):
            word = self.next_siblings[word]
        return word

    def has_more_kids_than(self, head: i64, count: i64) -> bool:
        kid = self.first_kids[head]
        while kid and count:
            kid = self.next_siblings[kid]
            count -= 1
        return kid != 0

    def phrase(self, top: i64, most: i64 = -1) -> vec[i64]:
        """The word and all that depends on it, in preorder; or only so many of them."""
        words = vec[i64]([top])
        word = self.first_kids[top]
        while word and len(words) != most:
            words = append(words, word)
            word = self.first_kids[word] or self._after_phrase(word, top)
        return words

    def in_reading_order(self, words: vec[i64]) -> vec[i64]:
        if len(words) > _FEW:
            return vec[i64](sorted(words, key=self.rank))
        ordered = words[:]
        for done in range(1, len(words)):  # Insertion sort.
            word, at = words[done], done
            while at and self.ranks[ordered[at - 1]] > self.ranks[word]:
                ordered[at] = ordered[at - 1]
                at -= 1
            ordered[at] = word
        return ordered

    def rank(self, word: i64) -> i64:
        return self.ranks[word]

    def neighbour(self, word: i64, after: bool) -> i64:
        """The word right before or after this one, or 0."""
        return self.following[word] if after else self.preceding[word]

    def is_below(self, word: i64, top: i64) -> bool:
        index = self._phrase_index()
        if index is not None:
            return index.is_below(word, top)
        while word > 0:
            word = self.heads[word]
            self._steps_walked += 1
            if word == top:
                return True
        return False

    def edge(self, top: i64, last: bool, without: i64 = 0) -> i64:
        """The first or last word of a phrase, leaving out a phrase within it; 0 if no word is left."""
        index = self._phrase_index()
        if index is not None:
            return index.edge(top, last, without)
        found: i64 = 0
        word = top
        while word:
            self._steps_walked += 1
            if word == without:
                word = self._after_phrase(word, top)
            else:
                found = outermost(self.ranks, found, word, last)
                word = self.first_kids[word] or self._after_phrase(word, top)
        return found

    def stands(self, word: i64, other: i64, after: bool, phrase: bool, adjacent: bool) -> bool:
        """Whether a word is before or after another, or its phrase."""
        if phrase:
            inside = word == other or self.is_below(word, other)
            other = self.edge(other, after, word if inside else 0)
        if not other:
            return False
        if adjacent:
            return self.neighbour(other, after) == word
        return self.ranks[word] > self.ranks[other] if after else self.ranks[word] < self.ranks[other]

    def heir(self, word: i64) -> i64:
        """The word itself or, if it is deleted, the word that now stands for it (0 if none does)."""
        if self.heads[word] != GONE:
            return word
        passed = []
        while word in self.heirs:
            passed.append(word)
            word = self.heirs[word]
        for gone in passed:
            self.heirs[gone] = word
        return word

    def _after_phrase(self, word: i64, top: i64) -> i64:
        """In a preorder walk below `top`, what comes after the phrase of a word; 0 at the end."""
        while word != top and not self.next_siblings[word]:
            word = self.heads[word]
        return 0 if word == top else self.next_siblings[word]

    def _phrase_index(self) -> PhraseIndex | None:
        """An index, once walks since the last edit have cost more than making one would."""
        if self._index is None and self._steps_walked > 10 * self.length + 100:
            self._index = PhraseIndex(self.phrase(0)[1:], self.heads, self.ranks)
        return self._index

    # Edits. They check nothing: `Sentence` does.

    def add(self, head: i64, beside: i64, after: bool) -> i64:
        """A new dependent of `head`, right before or after the word `beside`."""
        word = len(self.heads)
        self.heads = append(self.heads, head)
        self.first_kids = append(self.first_kids, 0)
        self.next_siblings = append(self.next_siblings, 0)
        self.following = append(self.following, 0)
        self.preceding = append(self.preceding, 0)
        self.ranks = append(self.ranks, 0)
        self.length += 1
        self._put_in(vec[i64]([word]), beside, after)
        self._join_siblings(word)
        return word

    def attach(self, word: i64, head: i64) -> None:
        self._leave_siblings(word)
        self.heads[word] = head
        self._join_siblings(word)
        if self.unattached:
            self.unattached.discard(word)

    def attach_like(self, word: i64, model: i64) -> None:
        """Give a word the head of another, or none if that has none yet."""
        self.attach(word, self.heads[model])
        if self.is_unattached(model):
            self.unattached.add(word)

    def remove(self, top: i64, heir: i64) -> None:
        """Remove a word with all that depends on it."""
        self._leave_siblings(top)
        for word in self.phrase(top):
            self._take_out(word)
            self.heads[word] = GONE
            self.heirs[word] = heir
            self.length -= 1
        if self.unattached:
            self.unattached.discard(top)
        self._finger = 0

    def move(self, tops: vec[i64], phrases: bool, anchor: i64, whole_anchor: bool, after: bool) -> bool:
        """Put words, or their phrases, right before or after a word or its phrase. Say if any moved."""
        words = self.in_reading_order(self._phrases(tops) if phrases else tops)
        if whole_anchor:
            anchor = self._edge_without(anchor, after, words)
        if not anchor or anchor in words or self._stand_beside(words, anchor, after):
            return False
        for word in tops:
            self._leave_siblings(word)
        for word in words:
            self._take_out(word)
        self._put_in(words, anchor, after)
        for word in tops:
            self._join_siblings(word)
        return True

    def _phrases(self, tops: vec[i64]) -> vec[i64]:
        """The words of several phrases, once each though one phrase may lie within another."""
        if len(tops) == 1:
            return self.phrase(tops[0])
        known = set(tops)
        words = tops[:]
        done: i64 = 0
        while done < len(words):
            for kid in self.kids(words[done]):
                if kid not in known:
                    words = append(words, kid)
            done += 1
        return words

    def _edge_without(self, top: i64, last: bool, words: vec[i64]) -> i64:
        left_out = set(words)
        found: i64 = 0
        for word in self.phrase(top):
            if word not in left_out:
                found = outermost(self.ranks, found, word, last)
        return found

    def _stand_beside(self, words: vec[i64], anchor: i64, after: bool) -> bool:
        for at in range(1, len(words)):
            if self.following[words[at - 1]] != words[at]:
                return False
        return self.neighbour(anchor, after) == (words[0] if after else words[-1])

    def _take_out(self, word: i64) -> None:
        self.following[self.preceding[word]] = self.following[word]
        self.preceding[self.following[word]] = self.preceding[word]
        self.reordered = True

    def _put_in(self, words: vec[i64], beside: i64, after: bool) -> None:
        left = beside if after else self.preceding[beside]
        right = self.following[left]
        step = (self.ranks[right] - self.ranks[left]) // (len(words) + 1) if right else _RANK_GAP
        for word in words:
            self.following[left], self.preceding[word] = word, left
            self.ranks[word] = self.ranks[left] + step
            left = word
        self.following[left], self.preceding[right] = right, left
        self.reordered = True
        if not step:
            for word in self.order():
                self.ranks[word] = self.ranks[self.preceding[word]] + _RANK_GAP

    def _leave_siblings(self, word: i64) -> None:
        before = self._sibling_before(word)
        if before:
            self.next_siblings[before] = self.next_siblings[word]
        else:
            self.first_kids[self.heads[word]] = self.next_siblings[word]
        self._forget()

    def _join_siblings(self, word: i64) -> None:
        before = self._sibling_before(word)
        if before:
            self.next_siblings[word] = self.next_siblings[before]
            self.next_siblings[before] = word
        else:
            self.next_siblings[word] = self.first_kids[self.heads[word]]
            self.first_kids[self.heads[word]] = word
        self._forget()

    def _sibling_before(self, word: i64) -> i64:
        """The last of its head's dependents that comes before a word, or 0.

        Rules work from left to right, so the search starts where the last one ended, if it can.
        """
        head, rank = self.heads[word], self.ranks[word]
        before = self._finger
        if self.heads[before] != head or self.ranks[before] >= rank:
            before = 0
        kid = self.next_siblings[before] if before else self.first_kids[head]
        steps: i64 = 0
        while kid and self.ranks[kid] < rank:
            before, kid = kid, self.next_siblings[kid]
            steps += 1
        if steps > _LONG_WALK:
            poll()
        self._finger = before
        return before

    def _forget(self) -> None:
        """Drop what was worked out for the tree before an edit."""
        self._walk = vec[i64]()
        self._index = None
        self._steps_walked = 0
