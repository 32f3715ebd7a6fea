"""More or fewer sentences than were read: splitting a phrase off, and joining two sentences."""

import re

from treerewrite.errors import EditError
from treerewrite.trees import graph_edits
from treerewrite.trees.comments import comment_keys, comment_value, opening_lines, with_comment
from treerewrite.trees.fields import item_value, with_item
from treerewrite.trees.layout import DEPS, FIRST_EXTRA, HEAD, ID, MISC
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spans import boundaries, conll2009, expressions, pointers
from treerewrite.trees.writer import write_sentence

_NODE_ID = re.compile(r"(?:^|(?<=[-|,]))([0-9]+)(?:\.([0-9]+))?(?=$|[-:|,])")
_EXPRESSION = re.compile(r"(?:^|(?<=;))[0-9]+")
_TRANSLATION = re.compile(r"text[_\[-].*|translit.*|.*_text")


def split_off(s: Sentence, top: int) -> Sentence:
    """Make a phrase a sentence of its own, and give that."""
    s.require_word(top)
    if not s.tree.heads[top]:
        raise EditError(f"{s.quote(top)} has no head, so its phrase is a sentence already")
    words = set(s.tree.phrase(top))
    inside = words | {empty.node for empty in s.empty_nodes if empty.after in words}
    _cut_edges(s, inside, top)
    part = s.copy()
    part.regrouping = None
    for side, keeps_inside in ((part, True), (s, False)):
        for node in [empty.node for empty in side.empty_nodes if (empty.node in inside) != keeps_inside]:
            graph_edits.delete_empty_node(side, node)
    while old_head := part.tree.heads[top]:
        part.promote(top)
        part.delete_phrase(old_head)
    for other in part.tree.kids(0):
        if other != top:
            part.delete_phrase(other)

    regrouping, first, last = s.regrouped(), part.tree.following[0], part.tree.preceding[0]
    comments = "" if s.sent_id is None else f"# sent_id = {s.sent_id}-{len(regrouping.parts) + 2}\n"
    part.set_comments(comments + "# text = \n" * (s.comment("text") is not None))
    new = parse_sentence(write_sentence(part), s.layout)
    new.file, new.line, new.document = s.file, s.line, s.document
    s.delete_phrase(top)
    comes_first = s.tree.ranks[last] < s.tree.ranks[s.tree.following[0]]
    regrouping.parts.append((comes_first, s.tree.ranks[first], new))
    return new


def _cut_edges(s: Sentence, inside: set[int], top: int) -> None:
    """No edge may lead from one sentence to the other. That of the top word becomes the root's."""
    graph = s.graph_under_edit()
    for node in s.numbering().nodes if graph.exists else ():
        for edge in graph.edges(node):
            if (edge.head in inside) != (node in inside) and (node, edge.head) != (top, s.tree.heads[top]):
                graph_edits.unlink(s, node, edge.head, edge.relation)


def results(s: Sentence) -> list[Sentence]:
    """The sentences that one has become, in order."""
    if s.regrouping is None:
        return [s]
    parts = sorted(s.regrouping.parts, key=lambda part: part[1])
    before = [each for comes_first, _, part in parts if comes_first for each in results(part)]
    after = [each for comes_first, _, part in parts if not comes_first for each in results(part)]
    return [*before, *([] if s.regrouping.is_deleted else [s]), *after]


def joined(first: Sentence, second: Sentence, relation: str) -> Sentence:
    """One sentence from two that are as they were read. The second's root goes under the first's."""
    rows = _shifted_rows(second, first)
    if "newpar" in opening_lines(second.comments) and "MISC" in second.layout.names:
        misc = second.layout.positions[MISC]
        row = next(row for row in rows if "." not in row[second.layout.positions[ID]])
        row[misc] = with_item(row[misc], boundaries.PARAGRAPH, "Yes")
    own = first.block[first.comments_end :].decode()
    text = "\n".join([_joined_comments(first.comments, second.comments) + own, *map("\t".join, rows)])
    both = parse_sentence(text.encode(), first.layout)
    if first.graph().has_relations() != second.graph().has_relations():
        graph_edits.start_graph(both)
    if first.tree.root() and second.tree.root():
        both.link(first.size + second.tree.root(), first.tree.root(), relation)
    both.respell_text()
    return both


def _joined_comments(first: str, second: str) -> str:
    for key in comment_keys(second):
        ours, theirs = comment_value(first, key), comment_value(second, key)
        if ours is None and not opening_lines(f"# {key}\n"):
            first = with_comment(first, key, theirs)
        elif ours and theirs and _TRANSLATION.fullmatch(key):
            first = with_comment(first, key, f"{ours} {theirs}")
    return first


def _shifted_rows(s: Sentence, earlier: Sentence) -> list[list[str]]:
    """The cells of a sentence's lines, with every number as it is after the lines of another."""
    layout = s.layout
    empty_at_end = sum(empty.after == earlier.size for empty in earlier.empty_nodes)

    def node(found: re.Match[str]) -> str:
        number = int(found[1])
        if found[2] is None:
            return str(number and number + earlier.size)
        return f"{number + earlier.size}.{int(found[2]) + (0 if number else empty_at_end)}"

    def shift_expressions(cell: str, column: int, key: str) -> str:
        cells = (earlier.value(word, column, key) or "" for word in earlier.order)
        taken = max((int(number) for each in cells for number in _EXPRESSION.findall(each)), default=0)
        return _EXPRESSION.sub(lambda number: str(int(number[0]) + taken), cell)

    rows = [line.split("\t") for line in s.block[s.comments_end :].decode().split("\n")]
    for row in rows:
        for position, (name, column) in enumerate(zip(layout.names, layout.columns, strict=True)):
            if column in (ID, HEAD, DEPS) or name == conll2009.PREDICTED_HEAD:
                row[position] = _NODE_ID.sub(node, row[position])
            elif column >= FIRST_EXTRA and expressions.is_column(name):
                row[position] = shift_expressions(row[position], FIRST_EXTRA, name)
            for key in (*pointers.KEYS, expressions.KEY) if column == MISC else ():
                if (old := item_value(row[position], key)) and not old.startswith("-"):
                    new = (
                        shift_expressions(old, MISC, key)
                        if key == expressions.KEY
                        else _NODE_ID.sub(node, old)
                    )
                    row[position] = with_item(row[position], key, new)
    return rows
