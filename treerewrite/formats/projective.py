"""Pseudo-projective trees (Nivre and Nilsson 2005): crossing arcs are lifted, and labels say where from.

`nmod↑obj` is an `nmod` that was lifted from an `obj`, and `obj↓` is an arc that a word was lifted over.
Lists here have one item a word, and heads count words from 1.
"""

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.trees.projectivity import non_projective

UP, DOWN = "↑", "↓"
SCHEMES = ("exact", "head", "path", "head+path", "none")

Tree = tuple[list[int], list[str]]
"""Heads and relations."""


def lift(heads: list[int], deprels: list[str], scheme: str = "exact") -> Tree:
    """The tree without crossing arcs. The lists themselves come back if it has none.

    "exact" is the "head" scheme, with a count (`nmod↑obj↑2`) where the first word with that relation is not
    the head, so that `lower` is never wrong. "none" leaves the labels alone.
    """
    if scheme not in SCHEMES:
        raise TreerewriteError(f"there is no scheme '{scheme}'.{did_you_mean(scheme, SCHEMES)}")
    if not non_projective(heads):
        return heads, deprels
    old, plain = [0, *heads], ["", *deprels]
    new, passed = _lifted(old)
    labels = plain.copy()
    if scheme != "none":
        kids = _kids(new)
        for word in (word for word, head in enumerate(old) if new[word] != head):
            wanted = plain[old[word]]
            labels[word] += UP if scheme == "path" else UP + wanted
            if scheme == "exact":
                alike = [other for other in _candidates(word, new, kids) if plain[other] == wanted]
                if nth := alike.index(old[word]):
                    labels[word] += f"{UP}{nth + 1}"
    if "path" in scheme:
        for word in passed:
            labels[word] += DOWN
    return new[1:], labels[1:]


def lower(heads: list[int], deprels: list[str]) -> Tree:
    """The inverse of `lift`, for any scheme. A word whose mark leads nowhere stays put and loses it."""
    marks = "".join(deprels)
    if UP not in marks and DOWN not in marks:
        return heads, deprels
    lifted = [0, *heads]
    kids = _kids(lifted)
    on_path = {word for word, label in enumerate(deprels, 1) if label.endswith(DOWN)}
    parts = [label.removesuffix(DOWN).split(UP) for label in ["", *deprels]]
    plain = [part[0] or "dep" for part in parts]
    head = lifted.copy()
    for word in _below(0, kids):
        if len(parts[word]) == 1:
            continue
        wanted, count = [*parts[word][1:], ""][:2]
        choices = _path_ends(word, head, on_path) if on_path else []
        if wanted:
            choices = [other for other in choices + _candidates(word, lifted, kids) if plain[other] == wanted]
        for other in choices[int(count) - 1 if count.isdecimal() else 0 :]:
            if not _dominates(word, other, head):
                head[word] = other
                break
    return head[1:], plain[1:]


def _lifted(old: list[int]) -> tuple[list[int], set[int]]:
    """Lift the shortest non-projective arc by one step until none is left. Also gives the words passed."""
    head, passed = old.copy(), set()
    while crossing := non_projective(head[1:]):
        word = min(crossing, key=lambda word: abs(word - head[word]))
        passed.add(head[word])
        head[word] = head[head[word]]
    return head, passed


def _kids(head: list[int]) -> list[list[int]]:
    kids: list[list[int]] = [[] for _ in head]
    for word in range(1, len(head)):
        kids[head[word]].append(word)
    return kids


def _below(top: int, kids: list[list[int]], without: int = 0) -> list[int]:
    """What depends on a word, breadth-first, leaving out one phrase."""
    found = [top]
    for word in found:
        found += [kid for kid in kids[word] if kid != without]
    return found[1:]


def _candidates(word: int, head: list[int], kids: list[list[int]]) -> list[int]:
    """Where a lifted word may be from: below its head or, if its old head was lifted higher, elsewhere."""
    return list(dict.fromkeys(_below(head[word], kids, word) + _below(0, kids, word)))


def _path_ends(word: int, head: list[int], on_path: set[int]) -> list[int]:
    """The words that marked arcs lead to from a word's head, those where a path ends first."""
    kids = [[kid for kid in kids if kid in on_path] for kids in _kids(head)]
    return sorted(_below(head[word], kids, word), key=lambda other: bool(kids[other]))


def _dominates(top: int, word: int, head: list[int]) -> bool:
    while word and word != top:
        word = head[word]
    return word == top
