"""Making a tree as small and plain as it can be while something stays true of it."""

from collections.abc import Callable, Iterator
from functools import partial

from treerewrite.authoring.testing.violations import Judge, Violation
from treerewrite.errors import EditError
from treerewrite.trees import fields, graph_edits, token_edits, vocabulary
from treerewrite.trees.layout import DEPREL, FEATS, FIRST_EXTRA, FORM, LEMMA, MISC, UPOS, XPOS, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

_MAX_WORDS_TRIED = 300_000
"""Shrinking stops when the trees that it tried have this many words together."""


def smallest(judge: Judge, violation: Violation) -> Violation:
    """The same violation on a tree from which nothing more can be taken."""

    def still(sentence: Sentence) -> bool:
        found = judge.judge(sentence, explain=False).violation
        return found is not None and found.kind == violation.kind

    return judge.judge(shrink(violation.before, still)).violation or violation


def shrink(sentence: Sentence, still: Callable[[Sentence], bool]) -> Sentence:
    """Take words, edges, tokens, comments and fields away until any further step would make `still` false."""
    best = _reread(sentence)
    if not still(best):
        return sentence
    left = _MAX_WORDS_TRIED
    steps = _steps(best)
    # The graph mends itself, so a step can lead back to where an earlier one started.
    taken = {(best.block, best.document)}
    while left > 0 and (step := next(steps, None)):
        left -= best.size
        copy = best.copy()
        try:
            step(copy)
        except EditError:
            continue
        smaller = _reread(copy)
        if (smaller.block, smaller.document) not in taken and still(smaller):
            taken.add((smaller.block, smaller.document))
            best, steps = smaller, _steps(smaller)
    return best


def _reread(s: Sentence) -> Sentence:
    """The sentence as if it were the input, in a file that knows nothing of the mentions around it."""
    again = parse_sentence(write_sentence(s), Layout(s.layout.names))
    again.document = s.document
    return again


_Step = Callable[[Sentence], object]
"""An edit that makes a sentence smaller or plainer."""


def _steps(s: Sentence) -> Iterator[_Step]:
    """The biggest first."""
    for comments in _fewer_lines(s.comments):
        yield partial(Sentence.set_comments, comments=comments)
    for comments in _fewer_lines(s.document.decode(errors="replace")):
        yield partial(_set_document, comments=comments)
    has_graph = s.graph().exists
    if has_graph:
        yield graph_edits.remove_graph
    for token in s.tokens:
        yield partial(token_edits.dissolve, node=token.node)
    for empty in s.empty_nodes:
        yield partial(graph_edits.delete_empty_node, node=empty.node)
    walk = s.tree.walk()
    dependents = [word for word in walk if s.head[word]]
    yield from (partial(_keep_phrase, top=word) for word in dependents)
    yield from (partial(Sentence.delete_phrase, word=word) for word in walk)
    yield from (partial(Sentence.delete, word=word) for word in walk)
    yield from (partial(_take_over, word=word) for word in dependents)
    nodes = list(s.numbering().nodes)
    for node in nodes if has_graph else ():
        for edge in s.graph().edges(node):
            if edge.head:
                yield partial(graph_edits.unlink, node=node, head=edge.head, relation=edge.relation)
    for node in nodes:
        yield from (partial(_overwrite, node=node, cells=cells) for cells in _plainer_word(s, node))
    for node in [*nodes, *(token.node for token in s.tokens)]:
        yield from (partial(_overwrite, node=node, cells=cells) for cells in _fewer_items(s, node))


def _fewer_lines(text: str) -> Iterator[str]:
    lines = [f"{line}\n" for line in text.split("\n") if line]
    if len(lines) > 1:
        yield ""
    for nth in range(len(lines)):
        yield "".join(lines[:nth] + lines[nth + 1 :])


def _set_document(s: Sentence, comments: str) -> None:
    s.document = comments.encode()


def _keep_phrase(s: Sentence, top: int) -> None:
    while head := s.tree.heads[top]:
        s.promote(top)
        s.delete_phrase(head)


def _take_over(s: Sentence, word: int) -> None:
    head = s.tree.heads[word]
    s.promote(word)
    s.delete(head)


def _overwrite(s: Sentence, node: int, cells: dict[int, str]) -> None:
    for column, text in cells.items():
        s.overwrite(node, column, text)


def _plainer_word(s: Sentence, node: int) -> Iterator[dict[int, str]]:
    form, upos, deprel = (s.cells.text(node, column) for column in (FORM, UPOS, DEPREL))
    yield {LEMMA: form, XPOS: "_", FEATS: "_", MISC: "_"}
    yield {LEMMA: form}
    yield {XPOS: "_"}
    usual = vocabulary.TAGS_OF.get(fields.universal(deprel), (upos,))
    if upos not in usual:
        form = vocabulary.FORMS_OF[usual[0]][0]
        yield {FORM: form, LEMMA: form, UPOS: usual[0]}


def _fewer_items(s: Sentence, node: int) -> Iterator[dict[int, str]]:
    for column in (FEATS, MISC):
        cell = s.cells.text(node, column)
        for item in fields.items(cell):
            yield {column: fields.with_item(cell, item.partition("=")[0], None)}
    for column in range(FIRST_EXTRA, s.layout.column_count):
        yield {column: "_"}
