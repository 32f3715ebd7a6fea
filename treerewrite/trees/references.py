"""Finds what in MISC and in extra columns depends on other words, and has `spans/` repair it."""

from typing import Final

from mypy_extensions import i64

from treerewrite.trees.cells import Cells
from treerewrite.trees.layout import FIRST_EXTRA, MISC
from treerewrite.trees.nodes import Token
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.scanning import BAR, EQUALS, find, stands_at
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spans import (
    boundaries,
    conll2009,
    entities,
    expressions,
    links,
    markup,
    pointers,
    tags,
)
from treerewrite.trees.spans.draft import Draft

KEYS: Final = (
    entities.KEY, links.BRIDGE, links.SPLIT_ANTECEDENT, *pointers.KEYS, expressions.KEY, markup.KEY,
    boundaries.PARAGRAPH, boundaries.DISCOURSE_UNIT, boundaries.DISCOURSE_RELATION,
)  # fmt: skip
"""The keys of MISC that are kept right. Span tags may have any other."""
_KEYS_BY_INITIAL: Final = [[key.encode() for key in KEYS if ord(key[0]) == byte] for byte in range(256)]
_FREE_TEXT_KEYS: Final = frozenset([key.encode() for key in tags.FREE_TEXT_KEYS])


def repaired(s: Sentence, cells: Cells, numbering: Numbering, tokens: list[Token]) -> Cells:
    """The cells, mended for the nodes and tokens that are written. The sentence's own stay as they are."""
    has_predicted_tree = not s.layout.plain and conll2009.PREDICTED_HEAD in s.layout.extras and not s.relinked
    has_spans = (numbering.reshaped or len(tokens) != len(s.tokens)) and has_any(s)
    if not (has_spans or has_predicted_tree):
        return cells
    draft = Draft(s, cells.copy() if cells is s.cells else cells, numbering, tokens)
    if has_predicted_tree:
        conll2009.repair_predicted_tree(draft)
    if has_spans:
        for key in draft.misc:
            _repair_item(draft, key)
        _repair_extra_columns(draft)
    return draft.cells


def _repair_item(draft: Draft, key: str) -> None:
    if key == entities.KEY:
        entities.repair(draft)
    elif key in pointers.KEYS:
        pointers.repair(draft, key)
    elif key == boundaries.PARAGRAPH:
        boundaries.repair_paragraphs(draft)
    elif key == boundaries.DISCOURSE_UNIT:
        boundaries.repair_discourse_units(draft)
    elif key == boundaries.DISCOURSE_RELATION:
        boundaries.repair_discourse_relations(draft)
    elif key == markup.KEY:
        markup.repair(draft)
    elif key == expressions.KEY:
        draft.set_items(key, expressions.repaired(draft.misc[key], draft.words))
    elif key not in KEYS and key not in tags.FREE_TEXT_KEYS:
        new = tags.repaired(draft.misc[key], draft.words)
        if new is not draft.misc[key]:
            draft.set_items(key, new)


def _repair_extra_columns(draft: Draft) -> None:
    layout = draft.cells.layout
    for column, name in enumerate(layout.extras, FIRST_EXTRA):
        repair = expressions.repaired_column if expressions.is_column(name) else tags.repaired
        draft.set_column(column, repair(draft.column(column), draft.words))
    if conll2009.argument_columns(layout):
        conll2009.repair_arguments(draft)


def has_any(s: Sentence) -> bool:
    """Whether there may be spans or pointers. Most sentences end here."""
    cells = s.cells
    for row in range(1, cells.given_rows):
        if cells.is_given(row, MISC) and _is_in_misc(
            cells.block, cells.start(row, MISC), cells.end(row, MISC)
        ):
            return True
    for word in s.revised:
        if cells.is_set(word, MISC):
            misc = cells.text(word, MISC).encode()
            if _is_in_misc(misc, 0, len(misc)):
                return True
    return not s.layout.plain and _is_in_extra_columns(cells)


def _is_in_misc(data: bytes, at: i64, end: i64) -> bool:
    while at < end:
        item_end = find(data, BAR, at, end)
        equals = find(data, EQUALS, at, item_end)
        for key in _KEYS_BY_INITIAL[data[at]]:
            if equals - at == len(key) and stands_at(data, at, equals, key):
                return True
        if tags.may_be_tag(data, equals + 1, item_end) and data[at:equals] not in _FREE_TEXT_KEYS:
            return True
        at = item_end + 1
    return False


def _is_in_extra_columns(cells: Cells) -> bool:
    for column, name in enumerate(cells.layout.extras, FIRST_EXTRA):
        if expressions.is_column(name):
            return True
        for row in range(1, cells.given_rows):
            if tags.may_be_tag(cells.block, cells.start(row, column), cells.end(row, column)):
                return True
    return bool(conll2009.argument_columns(cells.layout))
