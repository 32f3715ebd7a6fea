"""The columns of CoNLL-2009 that depend on other lines: the predicted tree, and the predicates' arguments."""

from typing import Final

from treerewrite.trees.layout import DEPREL, Layout
from treerewrite.trees.spans.draft import Draft

PREDICTED_HEAD: Final = "PHEAD"
_PREDICTED_RELATION: Final = "PDEPREL"
_PREDICATE: Final = "PRED"
_ARGUMENTS: Final = "APRED"


def repair_predicted_tree(draft: Draft) -> None:
    """Renumber PHEAD. Where it agreed with HEAD it still does, and elsewhere it names the same word."""
    s, layout = draft.sentence, draft.cells.layout
    column = layout.extra_column(PREDICTED_HEAD)
    word_of = {str(word): word for word in range(s.size + 1)}
    given = {node: word_of[cell] for node, cell in draft.column(column).items() if cell in word_of}
    if not given:
        return
    heads: dict[int, int] = {}
    for word in draft.words.written:
        if draft.words.is_added(word) or (word in given and given[word] == s.cells.given_head(word)):
            heads[word] = s.tree.heads[word]
        elif word in given:
            heads[word] = _head_that_is_left(word, given, draft)
    _break_cycles(heads, draft)
    draft.set_column(column, {word: str(draft.numbering.numbers[head]) for word, head in heads.items()})
    if _PREDICTED_RELATION in layout.extras:
        followers = [word for word, head in heads.items() if head == s.tree.heads[word] != given.get(word)]
        relations = {word: s.cells.text(word, DEPREL) for word in followers if _takes_relation(word, draft)}
        draft.set_column(layout.extra_column(_PREDICTED_RELATION), relations)


def _head_that_is_left(word: int, given: dict[int, int], draft: Draft) -> int:
    """The nearest predicted ancestor that is not deleted. Without one, the word's real head."""
    head = given[word]
    for _ in given:  # A parser's output may have a cycle.
        if not head or head in draft.words.place:
            return head
        head = given.get(head, 0)
        if not head:
            break
    return draft.sentence.tree.heads[word]


def _break_cycles(heads: dict[int, int], draft: Draft) -> None:
    """Heads that follow the rules may close a cycle with some that do not. Its words take their own HEAD."""
    rooted = {0}
    for start in heads:
        path: dict[int, None] = {}
        word = start
        while word not in rooted and word in heads:
            if word in path:
                passed = list(path)
                for member in passed[passed.index(word) :]:
                    heads[member] = draft.sentence.tree.heads[member]
                path, word = {}, start
            else:
                path[word] = None
                word = heads[word]
        rooted.update(path)


def _takes_relation(word: int, draft: Draft) -> bool:
    """A word that only passes to its head's head keeps its relation, and so its predicted one."""
    return draft.words.is_added(word) or draft.cells.text(word, DEPREL) != draft.cells.given(word, DEPREL)


def argument_columns(layout: Layout) -> list[int]:
    if _PREDICATE not in layout.extras:
        return []
    return [layout.extra_column(name) for name in layout.extras if name.startswith(_ARGUMENTS)]


def repair_arguments(draft: Draft) -> None:
    """The nth APRED column has the arguments of the nth predicate, so columns follow their predicates."""
    layout = draft.cells.layout
    columns = argument_columns(layout)
    senses = draft.column(layout.extra_column(_PREDICATE))
    given = [word for word in draft.words.given if word in senses]
    if len(given) > len(columns):
        return
    roles = {word: draft.column(columns[nth]) for nth, word in enumerate(given)}
    written = [word for word in draft.words.written if word in roles]
    for nth in range(len(given)):
        values = roles[written[nth]] if nth < len(written) else {}
        draft.set_column(columns[nth], {word: values.get(word, "_") for word in draft.words.written})
