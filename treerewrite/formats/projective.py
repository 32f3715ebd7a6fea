"""Pseudo-projective trees (Nivre and Nilsson 2005): crossing arcs are lifted, and labels say where from.

`nmod↑obj` is an `nmod` that was lifted from an `obj`, and `obj↓` is an arc that a word was lifted over.
Lists here have one item a word, and heads count words from 1.
"""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.interrupts import poll
from treerewrite.trees.projectivity import crossing_arcs, tree_of, unbroken_stretches
from treerewrite.trees.tree import Tree

UP: Final = "↑"
DOWN: Final = "↓"
SCHEMES: Final = ("exact", "head", "path", "head+path", "none")

Arcs = tuple[list[int], list[str]]
"""Heads and relations."""


def check_scheme(scheme: str) -> None:
    if scheme not in SCHEMES:
        raise TreerewriteError(f"there is no scheme '{scheme}'.{did_you_mean(scheme, SCHEMES)}")


def lift(heads: list[int], deprels: list[str], scheme: str = "exact") -> Arcs:
    """The tree without crossing arcs. The lists themselves come back if it has none.

    "exact" is the "head" scheme, with a count (`nmod↑obj↑2`) where the first word with that relation is not
    the head, so that `lower` is never wrong. "none" leaves the labels alone.
    """
    check_scheme(scheme)
    old = tree_of(heads)
    if not len(crossing_arcs(old)):
        return heads, deprels
    lifter = _Lifter(old)
    lifter.run()
    new = Tree(lifter.heads, old.length)
    plain = ["", *deprels]
    labels, codes = plain.copy(), _codes(plain)[0]
    moved = {word for word in range(1, len(plain)) if scheme != "none" and new.heads[word] != old.heads[word]}
    # The counts hold for the tree as `lower` will have it at each word's turn, so go through its steps.
    tree = new.copy()
    for word in _in_turn(tree, moved):
        head = old.heads[word]
        labels[word] += UP if scheme == "path" else UP + plain[head]
        if scheme == "exact":
            candidates, nth = _Candidates(new, tree, word, codes, codes[head]), 1
            while candidates.next_word() not in (head, 0):
                nth += 1
            if nth > 1:
                labels[word] += f"{UP}{nth}"
        tree.attach(word, head)
    if "path" in scheme:
        for word in lifter.passed:
            labels[word] += DOWN
    return list(new.heads[1:]), labels[1:]


def lower(heads: list[int], deprels: list[str]) -> Arcs:
    """The inverse of `lift`, for any scheme.

    A word only goes down from its present head. One whose mark leads nowhere there stays put and loses it.
    """
    marks = "".join(deprels)
    if UP not in marks and DOWN not in marks:
        return heads, deprels
    lifted = tree_of(heads)
    tree = lifted.copy()
    on_path = {word for word, label in enumerate(deprels, 1) if label.endswith(DOWN)}
    parts = [label.removesuffix(DOWN).split(UP) for label in ["", *deprels]]
    plain = [part[0] or "dep" for part in parts]
    codes, code_of = _codes(plain)
    for word in _in_turn(tree, {word for word, part in enumerate(parts) if len(part) > 1}):
        wanted, count = parts[word][1], parts[word][2] if len(parts[word]) > 2 else ""
        ends = [end for end in _path_ends(tree, word, on_path) if not wanted or plain[end] == wanted]
        ends.reverse()
        candidates = _Candidates(lifted, tree, word, codes, code_of.get(wanted, -1))
        to_pass = int(count[:9]) - 1 if count.isdecimal() else 0
        # A count that is too high still tells the relation, so the last word with that will do.
        head: i64 = 0
        while other := ends.pop() if ends else candidates.next_word() if wanted else 0:
            to_pass -= 1
            if not tree.is_below(other, word):
                head = other
                if to_pass < 0:
                    break
        if head:
            tree.attach(word, head)
    return list(tree.heads[1:]), plain[1:]


def _in_turn(tree: Tree, words: set[int]) -> Iterator[int]:
    """These words from the top down, in a tree in which the caller lowers each as it comes.

    A word's old head may itself have been lifted, and further. In this order it is back below the word's
    present head by the word's turn.
    """
    left = words.copy()
    heads: list[int] = [0]
    while left:
        head = heads.pop()
        for word in list(tree.kids(head)):
            if word in left:
                left.remove(word)
                yield word
        heads += list(tree.kids(head))


@final
class _Lifter:
    """Lifts the shortest non-projective arc by one step, the leftmost in a tie, until none is left.

    A step changes one phrase only, that of the old head. So only that word's unbroken stretch shrinks, and
    only its arcs can become non-projective.
    """

    def __init__(self, tree: Tree) -> None:
        self.heads = tree.heads[:]
        self.passed: set[int] = set()
        """The words that something was lifted from."""
        self._firsts, self._lasts = unbroken_stretches(tree)
        self._queue = [self._entry(word) for word in crossing_arcs(tree)]
        heapify(self._queue)

    def _entry(self, word: i64) -> int:
        return abs(int(word - self.heads[word])) * len(self.heads) + word

    def run(self) -> None:
        heads = self.heads
        while self._queue:
            poll()
            word: i64 = heappop(self._queue) % len(heads)
            old = heads[word]
            self.passed.add(old)
            self._cut_stretch(old, word)
            new = heads[word] = heads[old]
            if new and not self._firsts[new] <= word <= self._lasts[new]:
                heappush(self._queue, self._entry(word))

    def _cut_stretch(self, head: i64, leaving: i64) -> None:
        first, last = self._end_without(head, leaving, -1), self._end_without(head, leaving, 1)
        self._queue_dependents(head, self._firsts[head], first)
        self._queue_dependents(head, last + 1, self._lasts[head] + 1)
        self._firsts[head], self._lasts[head] = first, last

    def _end_without(self, head: i64, leaving: i64, step: i64) -> i64:
        """Where the head's stretch ends on one side, without the phrase of a dependent."""
        ends = self._lasts if step > 0 else self._firsts
        end = head
        while end != ends[head]:
            word, reach = end + step, end + step
            while word != head:
                if word == leaving:
                    return end
                if self._firsts[word] <= reach <= self._lasts[word]:
                    reach = ends[word]
                word = self.heads[word]
            end = reach
        return end

    def _queue_dependents(self, head: i64, start: i64, end: i64) -> None:
        for word in range(start, end):
            if self.heads[word] == head:
                heappush(self._queue, self._entry(word))


@final
class _Search:
    """Goes breadth-first through what depends on a word, leaving out one phrase."""

    def __init__(self, tree: Tree, top: i64, without: i64) -> None:
        self._tree: Final = tree
        self._without: Final = without
        self._found: Final = vec[i64]([top] * (tree.length + 1))
        self._count: i64 = 1
        self._done: i64 = 0
        self._kid = tree.first_kids[top]

    def next_word(self) -> i64:
        """0 at the end."""
        while True:
            kid = self._kid
            if not kid:
                self._done += 1
                if self._done >= self._count:
                    return 0
                word = self._found[self._done]
                self._kid = self._tree.first_kids[word]
                continue
            self._kid = self._tree.next_siblings[kid]
            if kid != self._without:
                self._found[self._count] = kid
                self._count += 1
                return kid


@final
class _Candidates:
    """Where a lifted word may be from: what is below its head in the `lifted` tree, nearest first, and then
    what has been lowered to there since, in the `present` one.
    """

    def __init__(self, lifted: Tree, present: Tree, word: i64, labels: vec[i64], wanted: i64) -> None:
        poll()
        self._present: Final = present
        self._word: Final = word
        self._labels: Final = labels
        self._wanted: Final = wanted
        self._search = _Search(lifted, lifted.heads[word], word)
        self._is_second_search = False
        self._given: Final[set[int]] = set()

    def next_word(self) -> i64:
        """The next that has the wanted label, or 0."""
        while True:
            word = self._search.next_word()
            if not word:
                if self._is_second_search:
                    return 0
                self._search = _Search(self._present, self._present.heads[self._word], self._word)
                self._is_second_search = True
            elif self._labels[word] == self._wanted and word not in self._given:
                self._given.add(word)
                return word


def _codes(labels: list[str]) -> tuple[vec[i64], dict[str, int]]:
    known: dict[str, int] = {}
    return vec[i64]([known.setdefault(label, len(known)) for label in labels]), known


def _path_ends(tree: Tree, word: i64, on_path: set[int]) -> list[int]:
    """The words that marked arcs lead to from a word's head, those where a path ends first."""
    reached: list[int] = [tree.heads[word]]
    for above in reached if on_path else []:
        reached += [kid for kid in tree.kids(above) if kid != word and kid in on_path]
    passed = {tree.heads[other] for other in reached[1:]}
    return sorted(reached[1:], key=passed.__contains__)
