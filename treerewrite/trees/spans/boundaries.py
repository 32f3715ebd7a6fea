"""Marks on the first word of a stretch: `NewPar`, and GUM's `Discourse` and `PDTB`."""

from typing import Final

from treerewrite.trees.spans.draft import Draft, Values

PARAGRAPH: Final = "NewPar"
DISCOURSE_UNIT: Final = "Discourse"
DISCOURSE_RELATION: Final = "PDTB"


def repair_paragraphs(draft: Draft) -> None:
    marks = draft.items_on_words(PARAGRAPH)
    starts = _new_starts(marks, draft)
    new = _moved(marks, starts, draft)
    first = draft.words.given[0]
    if first not in marks and first in starts:
        # The break is between two paragraphs, whichever of them comes first now.
        earliest = min(starts.values(), key=draft.words.place.__getitem__)
        if earliest != starts[first]:
            new[starts[first]] = new.pop(earliest)
    for token in draft.tokens:
        if token.first in new and token.first not in draft.misc[PARAGRAPH]:
            new[token.node] = new.pop(token.first)
    draft.set_items(PARAGRAPH, new)


def repair_discourse_units(draft: Draft) -> None:
    marks = draft.items_on_words(DISCOURSE_UNIT)
    new = _moved(marks, _new_starts(marks, draft), draft)
    for token in draft.tokens:
        if token.first in new and token.node in draft.misc[DISCOURSE_UNIT]:
            new[token.node] = new.pop(token.first)
    draft.set_items(DISCOURSE_UNIT, new)


def repair_discourse_relations(draft: Draft) -> None:
    """A relation stays with its word, which is mostly its connective. A word may have several."""
    new: Values = {}
    written = {token.first: token.node for token in draft.tokens}
    for node, relations in sorted(draft.items_on_words(DISCOURSE_RELATION).items()):
        holder = draft.words.stand_in(node) if node <= draft.sentence.size else node
        if written.get(holder) in draft.misc[DISCOURSE_RELATION]:
            holder = written[holder]
        new[holder] = f"{new[holder]};{relations}" if holder in new else relations
    draft.set_items(DISCOURSE_RELATION, new)


def _moved(marks: Values, starts: dict[int, int], draft: Draft) -> Values:
    """Marks that start no stretch of the input, as on an added word, stay where they are."""
    new = {starts[word]: mark for word, mark in marks.items() if word in starts}
    new.update({node: mark for node, mark in marks.items() if node > draft.sentence.size})
    return new


def _new_starts(marks: Values, draft: Draft) -> dict[int, int]:
    """For the first word of each stretch that has words left, the word that it starts with now.

    A stretch that has been split starts where its longest piece does: that misplaces the fewest words.
    """
    words = draft.words
    stretches: dict[int, list[int]] = {}
    first_of: dict[int, int] = {}
    first = words.given[0]
    for word in words.given:
        if word in marks:
            first = word
        first_of[word] = first
        stretches.setdefault(first, []).append(word)
    places: dict[int, int] = {}
    for first, members in stretches.items():
        runs = words.runs(members)
        if runs:
            at = max(runs, key=_length)[0]
            while at and _is_added_to(words.written[at - 1], first, first_of, draft):
                at -= 1
            places[first] = at
    if places and words.given[0] in marks:  # Nothing may fall to the sentence before.
        places[min(places, key=places.__getitem__)] = 0
    return {first: words.written[at] for first, at in places.items()}


def _length(run: tuple[int, int]) -> int:
    return run[1] - run[0]


def _is_added_to(word: int, first: int, first_of: dict[int, int], draft: Draft) -> bool:
    """An added word belongs to the stretch of its head."""
    if not draft.words.is_added(word):
        return False
    while draft.words.is_added(word):
        word = draft.sentence.tree.heads[word]
    return first_of.get(word) == first
