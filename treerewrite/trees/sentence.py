"""A sentence as columns, and the edits that keep it a tree."""

import re
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple, Self

from treerewrite.errors import EditError
from treerewrite.trees.fields import universal, with_feature, with_item
from treerewrite.trees.layout import Layout

GONE = -1
"""The head of a deleted word, and of the unused word 0."""
MAX_ADDED = 10_000
"""How many words rules may add to one sentence, beyond ten for each word that it came with."""
_SHORT = 100
"""Up to this length, a list's own search beats bisection."""

_OLD_ID = re.compile(r"^#[ \t]*sent_?id[ \t:]+(\S+)", re.MULTILINE)


class Word(NamedTuple):
    """A word by itself. `head` is the number of its head in the sentence, or 0 for the root."""

    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: int = 0
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"


class Range(NamedTuple):
    """A multiword token of the input, with the cells of its line."""

    first: int
    last: int
    cells: list[str]


class EmptyNode(NamedTuple):
    """An empty node of the input: the word that it follows (0 before the first), and its line's cells."""

    after: int
    cells: list[str]


@lru_cache(1 << 8)
def _comment_pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[^\S\n]*{re.escape(key)}[^\S\n]*(?:=(.*))?$", re.MULTILINE)


def comment_value(comments: str, key: str) -> str | None:
    """The value of `# key = value`: empty for a bare `# key`, None if there is no such comment."""
    if found := _comment_pattern(key).search(comments):
        return (found[1] or "").strip()
    old = _OLD_ID.search(comments) if key == "sent_id" else None
    return old[1] if old else None


def _bisect(words: list[int], key: Callable[[int], float], word: int) -> int:
    return bisect_left(words, key(word), key=key)


class Sentence:
    """One dependency tree.

    A word is a number that indexes the columns: `sentence.upos[word]`. The words of the input are 1 to
    `size`, added words take the next numbers, and no edit changes a word's number, so `head[word]` keeps
    pointing at the same word. IDs, ranges, DEPS and spacing are worked out on writing, from `cells`, which
    hold the input untouched.

    `order`, `rank` and `kids` exist once `index()` has run. Call it before any edit.
    """

    __slots__ = (
        "block", "cells", "comments", "deprel", "edits", "empty_nodes", "feats", "form", "head", "heirs",
        "indexed", "key", "kids", "layout", "lemma", "misc", "order", "place", "ranges", "rank", "reordered",
        "respelt", "size", "spaced", "touched", "upos", "xpos",
    )  # fmt: skip

    order: list[int]
    """The words that are left, in reading order."""
    rank: list[float]
    """For each word, a number that grows in reading order. It has gaps, so that an edit moves few."""
    key: Callable[[int], float]
    """Looks up `rank`, for sorting."""
    place: Callable[[int], int]
    """Gives where a word is in `order`."""
    kids: list[list[int]]
    """Each word's dependents in reading order. `kids[0]` holds the root."""
    heirs: dict[int, int]
    """For each deleted word, the word that took over from it."""
    touched: set[int]
    """The words whose fields or head an edit has set. Writing relies on it: edit through the methods."""
    reordered: bool
    """Whether a word has been added, deleted or moved."""
    respelt: bool
    """Whether a form has been changed."""
    spaced: set[int]
    """The words whose spacing a rule has set."""

    def __init__(
        self,
        block: bytes,
        comments: str,
        cells: list[str],
        head: list[int],
        layout: Layout,
        ranges: list[Range],
        empty_nodes: list[EmptyNode],
    ) -> None:
        stride = layout.stride
        self.block = block
        self.comments = comments
        self.cells = cells
        self.layout = layout
        self.ranges = ranges
        self.empty_nodes = empty_nodes
        self.form = cells[1::stride]
        self.lemma = cells[2::stride]
        self.upos = cells[3::stride]
        self.xpos = cells[4::stride]
        self.feats = cells[5::stride]
        self.head = head
        self.deprel = cells[7::stride]
        self.misc = cells[9::stride]
        self.size = len(head) - 1
        self.edits = 0
        self.indexed = False

    def index(self) -> list[list[int]]:
        """Make `order`, `rank` and `kids` if they are not made yet, and give `kids`."""
        if self.indexed:
            return self.kids
        head = self.head
        self.order = order = list(range(1, len(head)))
        self.rank = [0, *order]
        self._make_lookups()
        kids: list[list[int]] = [[] for _ in head]
        self.kids = kids
        for word in order:
            kids[head[word]].append(word)
        self.heirs = {}
        self.spaced = set()
        self.touched = set()
        self.reordered = self.respelt = False
        self.indexed = True
        return kids

    def _make_lookups(self) -> None:
        self.key = self.rank.__getitem__
        self.place = self.order.index if self.size < _SHORT else partial(_bisect, self.order, self.key)

    # Reading

    @property
    def sent_id(self) -> str | None:
        return self.comment("sent_id")

    def comment(self, key: str) -> str | None:
        return comment_value(self.comments, key)

    def original(self, column: int) -> list[str]:
        """A column as the input had it, indexed by word."""
        return self.cells[column :: self.layout.stride]

    def words(self) -> list[Word]:
        """The words as they now are, in order, with heads numbered from 1. DEPS are left out."""
        self.index()
        number = {word: n for n, word in enumerate([0, *self.order])}
        return [
            Word(
                self.form[w], self.lemma[w], self.upos[w], self.xpos[w], self.feats[w],
                number[self.head[w]], self.deprel[w], "_", self.misc[w],
            )
            for w in self.order
        ]  # fmt: skip

    def copy(self) -> Self:
        """A sentence that can be edited apart from this one, with the same word numbers."""
        twin = object.__new__(type(self))
        twin.block, twin.comments, twin.cells, twin.layout = (
            self.block,
            self.comments,
            self.cells,
            self.layout,
        )
        twin.ranges, twin.empty_nodes, twin.size = self.ranges, self.empty_nodes, self.size
        twin.form, twin.lemma, twin.upos, twin.xpos = self.form[:], self.lemma[:], self.upos[:], self.xpos[:]
        twin.feats, twin.head, twin.deprel, twin.misc = (
            self.feats[:],
            self.head[:],
            self.deprel[:],
            self.misc[:],
        )
        twin.edits, twin.indexed = self.edits, self.indexed
        if self.indexed:
            twin.order, twin.rank, twin.kids = self.order[:], self.rank[:], list(map(list.copy, self.kids))
            twin.heirs, twin.spaced, twin.touched = self.heirs.copy(), self.spaced.copy(), self.touched.copy()
            twin.reordered, twin.respelt = self.reordered, self.respelt
            twin._make_lookups()
        return twin

    def phrase(self, word: int) -> list[int]:
        """The word and all that depends on it, breadth-first."""
        kids = self.kids
        found = [word]
        for below in found:
            found += kids[below]
        return found

    def descendants(self, word: int) -> list[int]:
        """All that depends on the word, in reading order."""
        return sorted(self.phrase(word)[1:], key=self.key)

    def is_below(self, word: int, top: int) -> bool:
        head = self.head
        while word > 0:
            word = head[word]
            if word == top:
                return True
        return False

    def top_down(self, words: Iterable[int]) -> list[int]:
        """These words, once each, in the order of a breadth-first walk."""
        return list(filter(set(words).__contains__, self.phrase(0)))

    def edge(self, top: int, last: bool, without: Iterable[int] = ()) -> int:
        """The first or last word of a phrase, leaving some words out; 0 if none is left."""
        words = self.phrase(top)
        if without:
            words = list(set(words).difference(without))
        words.sort(key=self.key)
        return words[-last] if words else 0

    def heir(self, word: int) -> int:
        """The word itself or, if it is deleted, the word that now stands for it (0 if none does)."""
        heirs = self.heirs
        passed = []
        while word in heirs:
            passed.append(word)
            word = heirs[word]
        for gone in passed:
            heirs[gone] = word
        return word

    # Edits. Each counts itself in `edits` if it alters anything.

    def set_column(self, column: list[str], word: int, value: str) -> None:
        if column[word] != value:
            column[word] = value
            self.touched.add(word)
            self.respelt |= column is self.form
            self.edits += 1

    def set_feature(self, word: int, name: str, value: str | None) -> None:
        self.set_column(self.feats, word, with_feature(self.feats[word], name, value))

    def set_misc(self, word: int, key: str, value: str | None) -> None:
        if key in ("SpaceAfter", "SpacesAfter"):
            self.spaced.add(word)
            # A multiword token holds the spacing of its last word.
            if value is None and not self.edits and any(token.last == word for token in self.ranges):
                self.edits += 1
        self.set_column(self.misc, word, with_item(self.misc[word], key, value))

    def link(self, word: int, head: int | None, deprel: str | None) -> None:
        """Give a word another head, another relation, or both."""
        if head is None:
            head = self.head[word]
        if deprel is None:
            deprel = self.deprel[word]
        if head != self.head[word]:
            if head == word or (self.kids[word] and self.is_below(head, word)):
                raise EditError(
                    f"attaching {self.quote(word)} to {self.quote(head)} makes a cycle, "
                    "as that word is in its phrase. PROMOTE that word first"
                )
        elif deprel == self.deprel[word]:
            return
        if (universal(deprel) == "root") == bool(head):
            problem = "has a head, so it cannot be 'root'" if head else f"is the root, not '{deprel}'"
            raise EditError(f"{self.quote(word)} {problem}")
        if head != self.head[word]:
            self._attach(word, head)
        self.deprel[word] = deprel
        self.touched.add(word)
        self.edits += 1

    def add(
        self,
        form: str,
        lemma: str,
        upos: str,
        head: int,
        beside: int,
        after: bool,
        deprel: str = "dep",
        feats: str = "_",
    ) -> int:
        """A new dependent of `head`, right before or after the word `beside`."""
        word = len(self.head)
        if word > 11 * self.size + MAX_ADDED:
            raise EditError(f"the sentence has grown by more than {10 * self.size + MAX_ADDED:,} words")
        self.form.append(form)
        self.lemma.append(lemma)
        self.upos.append(upos)
        self.xpos.append("_")
        self.feats.append(feats)
        self.head.append(head)
        self.deprel.append(deprel)
        self.misc.append("_")
        self.kids.append([])
        self.rank.append(0)
        self.touched.add(word)
        self._insert([word], self.place(beside) + after)
        insort(self.kids[head], word, key=self.key)
        self.edits += 1
        return word

    def promote(self, word: int) -> None:
        """The word takes its head's place and relation, and the old head becomes its `dep`."""
        old = self.head[word]
        if not old:
            raise EditError(f"{self.quote(word)} is the root already, so it cannot be promoted")
        self._attach(word, self.head[old])
        self._attach(old, word)
        self.deprel[word], self.deprel[old] = self.deprel[old], "dep"
        self.edits += 1

    def delete(self, word: int) -> None:
        """Remove a word. Its dependents go to its head."""
        heir = head = self.head[word]
        orphans = self.kids[word]
        if not head:
            if len(orphans) > 1:
                raise EditError(
                    f"deleting the root {self.quote(word)} would leave {len(orphans)} roots. "
                    "PROMOTE one of its dependents first"
                )
            if len(self.order) == 1:
                raise EditError(f"deleting {self.quote(word)} would leave no word")
            if orphans:
                heir = orphans[0]
                self.deprel[heir] = self.deprel[word]
        for orphan in orphans[::-1]:
            self._attach(orphan, head)
        self._remove(word, [word], heir)

    def delete_phrase(self, word: int) -> None:
        """Remove a word with all that depends on it."""
        words = self.phrase(word)
        if len(words) == len(self.order):
            raise EditError(f"deleting the phrase of the root {self.quote(word)} would leave no word")
        self._remove(word, words, self.head[word])

    def move(self, words: list[int], phrases: bool, anchor: int, whole_anchor: bool, after: bool) -> None:
        """Put words, or their phrases, right before or after a word or its phrase. They keep their order."""
        if len(words) > 1:
            moving = sorted(self._phrases(words) if phrases else words, key=self.key)
        else:
            moving = sorted(self.phrase(words[0]), key=self.key) if phrases and self.kids[words[0]] else words
        if whole_anchor:
            anchor = self.edge(anchor, after, moving)
        if not anchor or anchor in moving:
            return
        order = self.order
        start = self.place(anchor) + (1 if after else -len(moving))
        if start >= 0 and order[start : start + len(moving)] == moving:
            return
        for word in words:
            self._detach(word)
        self._take_out(moving)
        self._insert(moving, self.place(anchor) + after)
        for word in words:
            insort(self.kids[self.head[word]], word, key=self.key)
        self.edits += 1

    def quote(self, word: int) -> str:
        """A word as messages name it."""
        return f"'{self.form[word]}' ({f'word {word}' if word <= self.size else 'an added word'})"

    def _phrases(self, tops: list[int]) -> list[int]:
        seen = set(tops)
        found = list(seen)
        for word in found:
            found += [kid for kid in self.kids[word] if kid not in seen]
        return found

    def _detach(self, word: int) -> None:
        siblings = self.kids[self.head[word]]
        del siblings[siblings.index(word) if len(siblings) < _SHORT else _bisect(siblings, self.key, word)]

    def _attach(self, word: int, head: int) -> None:
        self._detach(word)
        self.head[word] = head
        self.touched.add(word)
        insort(self.kids[head], word, key=self.key)

    def _remove(self, top: int, words: list[int], heir: int) -> None:
        self._detach(top)
        self._take_out(sorted(words, key=self.key) if len(words) > 1 else words)
        for word in words:
            self.head[word] = GONE
            self.heirs[word] = heir
        self.edits += 1

    def _take_out(self, words: list[int]) -> None:
        """Drop words, given in reading order, from `order`."""
        self.reordered = True
        start = self.place(words[0])
        if self.order[start + len(words) - 1] == words[-1]:
            del self.order[start : start + len(words)]
        else:
            for word in words:
                del self.order[self.place(word)]

    def _insert(self, words: list[int], at: int) -> None:
        order, rank = self.order, self.rank
        low = rank[order[at - 1]] if at else rank[order[0]] - 1
        high = rank[order[at]] if at < len(order) else low + 1
        step = (high - low) / (len(words) + 1)
        order[at:at] = words
        self.reordered = True
        if step < 1e-9:
            words, low, step = order, 0, len(words) + 1
        for word in words:
            rank[word] = low = low + step
