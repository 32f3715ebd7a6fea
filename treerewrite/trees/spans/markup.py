"""GUM's `XML`: the tags that open before a word, and those that close after it."""

import re
from bisect import bisect_left, bisect_right
from typing import Final, final

from treerewrite.trees.spans.draft import Draft, Order, Run, Values

KEY: Final = "XML"
_TAG: Final = re.compile(r"""(<(/?)([^\s<>/]+)(?:"[^"]*"|[^<>"])*>)""")


@final
class _Element:
    """One that comes from an earlier sentence has no opening tag, and one that goes on has no closing tag."""

    def __init__(self, opening: str, first: int) -> None:
        self.opening: Final = opening
        self.closing = ""
        self.first: Final = first
        self.last = first
        """`first` and `last` are places in the input."""

    def is_empty(self) -> bool:
        return self.opening.endswith("/>")


def repair(draft: Draft) -> None:
    """Put each element around the words that it has left, once for each piece if they have been split."""
    words, old = draft.words, draft.misc[KEY].copy()
    _take_from_dissolved_tokens(old, draft)
    elements = _read(old, words.given)
    if elements is None:
        return
    before: list[list[str]] = [[] for _ in words.written]
    after: list[list[str]] = [[] for _ in words.written]

    # Tags whose partners are in other sentences cannot be repeated, so they keep their place among the words.
    left = [at for at, word in enumerate(words.given) if word in words.place]
    walls: set[int] = set()
    crossing: list[tuple[_Element, int]] = []
    for element in elements:
        if not element.opening:
            at = max(_place_after(bisect_right(left, element.last), words) - 1, 0)
            walls.add(at + 1)
        elif not element.closing and not element.is_empty():
            at = min(_place_after(bisect_left(left, element.first), words), len(words.written) - 1)
            at = at if element.first else 0
            walls.add(at)
            before[at].append(element.opening)
        else:
            continue
        crossing.append((element, at))

    pieces: list[tuple[int, int, int]] = []
    for nth, element in enumerate(elements):
        if element.is_empty():
            before[words.place[words.stand_in(words.given[element.first])]].append(element.opening)
        elif element.opening and element.closing:
            runs = words.runs(words.given[element.first : element.last + 1])
            pieces += [(start, -end, nth) for start, end in _cut(runs, walls)]
    for start, minus_end, nth in sorted(pieces):
        before[start].append(elements[nth].opening)
        after[-minus_end].insert(0, elements[nth].closing)
    for element, at in crossing:
        if not element.opening:
            # If all its words are gone, it must close before another that goes on opens.
            is_crowded = any(other.opening and place == at for other, place in crossing)
            if is_crowded:
                before[at].insert(sum(tag.startswith("</") for tag in before[at]), element.closing)
            else:
                after[at].append(element.closing)

    new = old.copy()
    for at, word in enumerate(words.written):
        tags = before[at] + after[at]
        if words.is_added(word) and word in old:
            new[word] = "".join([*before[at], old[word], *after[at]])
        elif (tags or word in old) and sorted(tags) != sorted(_tags(old.get(word, ""))):
            new[word] = "".join(tags)
    draft.set_items(KEY, new)


def _tags(value: str) -> list[str]:
    return [tag for tag, _, _ in _TAG.findall(value)]


def _take_from_dissolved_tokens(values: Values, draft: Draft) -> None:
    whole = {token.node for token in draft.tokens}
    for token in draft.sentence.tokens:
        if token.node in values and token.node not in whole:
            tags = _tags(values.pop(token.node))
            opening = "".join([tag for tag in tags if not tag.startswith("</")])
            closing = "".join([tag for tag in tags if tag.startswith("</")])
            values[token.first] = opening + values.get(token.first, "")
            values[token.last] = values.get(token.last, "") + closing


def _read(values: Values, given: list[int]) -> list[_Element] | None:
    """The elements in the order of their first tags, or None if a value is more than tags."""
    elements: list[_Element] = []
    unclosed: dict[str, list[_Element]] = {}
    for at, word in enumerate(given):
        if word not in values:
            continue
        if _TAG.sub("", values[word]):
            return None
        for tag, closes, name in _TAG.findall(values[word]):
            if closes and unclosed.get(name):
                element = unclosed[name].pop()
            else:
                element = _Element("" if closes else tag, at)
                elements.append(element)
            if closes:
                element.closing, element.last = tag, at
            elif not element.is_empty():
                unclosed.setdefault(name, []).append(element)
    return elements


def _place_after(count: int, words: Order) -> int:
    """The place that has this many of the input's words before it, and no added word right after."""
    for at, word in enumerate(words.written):
        if not words.is_added(word):
            if not count:
                return at
            count -= 1
    return len(words.written)


def _cut(runs: list[Run], walls: set[int]) -> list[Run]:
    """The runs, each cut before every place in `walls`."""
    pieces: list[Run] = []
    for start, end in runs:
        for wall in sorted(walls):
            if start < wall <= end:
                pieces.append((start, wall - 1))
                start = wall
        pieces.append((start, end))
    return pieces
