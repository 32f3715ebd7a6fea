"""Sentences in a terminal, as rich `Text`: print one with `show`, or take its `.plain`.

A tree has a line for each word, empty node and multiword token, in reading order. Nothing here is parsed as
markup, and the signs in the margin tell the changes without colour.
"""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from rich.console import Console
from rich.text import Span, Text

from treerewrite.authoring.diffing.changes import Changes, Names, Part, compare, form_of, head_name, labels
from treerewrite.authoring.diffing.edge_changes import Arc, graph_of
from treerewrite.text_width import text_width
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.layout import DEPREL, FEATS, LEMMA, UPOS
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.tree import GONE
from treerewrite.trees.writer import written_nodes
from treerewrite.views.marks import (
    edges_to_draw,
    hidden_edits,
    part_changes,
    part_title,
    sentence_notes,
    visible,
)

SIGNS = {"added": "+", "deleted": "-", "changed": "~", "moved": ">", None: " "}
STYLES = {
    "added": "bold green",
    "deleted": "bold red",
    "changed": "bold yellow",
    "moved": "bold blue",
    None: "",
}
NAME_STYLE = "bold magenta"
LEGEND = Text("  ").join(Text(f"{SIGNS[kind]} {kind}", STYLES[kind]) for kind in SIGNS if kind)

_MOST_UPRIGHTS = 60
_Cell = tuple[str, str]


@cache
def console() -> Console:
    return Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


def show(text: Text) -> None:
    """Print to standard output, in colour if that is a terminal."""
    sys.stdout.write(rendered(text, console().is_terminal))


def rendered(text: Text, colour: bool) -> str:
    """The text with a line break after it, with or without the codes for colour."""
    if not colour:
        return text.plain + "\n"
    with console().capture() as captured:
        console().print(text)
    return captured.get()


def heading(name: str, about: str = "") -> Text:
    """The line above a sentence."""
    return Text.assemble((visible(name), "bold underline"), ("  " * bool(about) + visible(about), "dim"))


def tree(
    sentence: AnySentence,
    *matches: Names,
    changes: Changes | None = None,
    after: bool = True,
    features: bool = False,
) -> Text:
    """The sentence as it now is, with the names of `matches` on their words.

    With `changes`, it is marked as the state after them or, with `after=False`, before them.
    """
    marks = changes or Changes()
    is_gone = after and marks.sentence_deleted
    own = [] if is_gone else _lines(as_sentence(sentence), matches, changes, after, features)
    own += [_note(text, kind) for text, kind in sentence_notes(marks, after)]
    parts = marks.parts if after else ()
    first = [line for part in parts if part.comes_first for line in (*_part_lines(part, features), Text())]
    last = [line for part in parts if not part.comes_first for line in _part_lines(part, features)]
    return Text("\n").join(first + own + last)


def _note(text: str, kind: str) -> Text:
    return Text(f"{SIGNS[kind]} {visible(text)}", STYLES[kind])


def _part_lines(part: Part, features: bool) -> list[Text]:
    return [_note(part_title(part), "added"), *_lines(part.sentence, (), part_changes(part), True, features)]


def before_and_after(
    before: Sentence, after: Sentence, *matches: Names, features: bool = False, width: int | None = None
) -> Text:
    """Two states of one sentence (take `Sentence.copy()` before editing), with the changes marked."""
    changes = compare(before, after)
    return side_by_side(
        tree(before, *matches, changes=changes, after=False, features=features),
        tree(after, *matches, changes=changes, features=features),
        width=width,
    )


def side_by_side(
    left: Text, right: Text, titles: tuple[str, str] = ("before", "after"), width: int | None = None
) -> Text:
    """Any two trees under titles: beside each other if `width`, by default the terminal's, has room."""
    one, other = (
        [Text(title, "dim"), *text.split()] for title, text in zip(titles, (left, right), strict=True)
    )
    edge = max(text_width(line.plain) for line in one) + 3
    if edge + max(text_width(line.plain) for line in other) > (width or console().width):
        return Text("\n").join(one + other)
    return Text("\n").join(
        Text.assemble(a, " " * (edge - text_width(a.plain)), b) if b else a
        for a, b in zip_longest(one, other, fillvalue=Text())
    )


def highlighted(sentence: Sentence, *matches: Names) -> Text:
    """The words on one line, those that matched as `[name word]`.

    An empty node shows only if it matched, as `[name ∅word]`, and so does a token, as `[name zum = zu dem]`.
    """
    named = labels(*matches)
    tokens = [token for token in whole_tokens(sentence) if token.node in named]
    opens, closes = {token.first: token.node for token in tokens}, {token.last for token in tokens}

    def opening(node: int, sign: str = "") -> str:
        return f"[{','.join(named[node])}{' ' * bool(named[node])}{sign}{visible(form_of(sentence, node))}"

    line, spans = "", []

    def mark(text: str) -> str:
        spans.append(Span(len(line), len(line) + len(text), NAME_STYLE))
        return text

    for node in sentence.numbering().nodes:
        is_empty = sentence.tree.heads[node] == GONE
        if is_empty and node not in named:
            continue
        line += " " * bool(line)
        if node in opens:
            line += mark(f"{opening(opens[node])} = ")
        line += mark(f"{opening(node, '∅' * is_empty)}]") if node in named else visible(sentence.form[node])
        if node in closes:
            line += mark("]")
    return Text(line, spans=spans)


def _lines(
    s: Sentence, matches: Sequence[Names], changes: Changes | None, after: bool, features: bool
) -> list[Text]:
    named = labels(*matches)
    marks = changes or Changes()
    nodes, ids = written_nodes(s), _ids(s)
    digits = len(str(len(s.order)))
    deps = _deps(s, matches, marks, after, ids)
    rows: list[list[_Cell]] = []
    for node, branch in zip(nodes, _branches(s, nodes), strict=True):
        kind, is_word, is_token = marks.kind(node), s.tree.heads[node] != GONE, "-" in ids[node]
        whole = STYLES[kind] if kind in ("added", "deleted") else ""
        form, upos, deprel = (
            STYLES["changed"] if marks.edited(node, field) else whole for field in ("form", "upos", "deprel")
        )
        notes = [f"head={head_name(s, node)}"] if node in marks.reattached else []
        notes += hidden_edits(marks, node, after)
        notes += ["moved"] * (after and kind == "changed" and node in marks.moved)
        plain_form = "bold" if is_word else "italic"
        relation = s.cells.text(node, DEPREL) if is_word else "(token)" if is_token else "(empty)"
        lemma, feats, tag = (s.cells.text(node, column) for column in (LEMMA, FEATS, UPOS))
        if is_token:
            lemma, feats, tag = "", feats.strip("_"), ""
        number = ids[node].replace("-", ".").partition(".")[0]
        rows.append(
            [
                (SIGNS[kind] if changes is not None else "", STYLES[kind]),
                (" " * (digits - len(number)) + ids[node], "dim"),
                (branch, STYLES["changed"] if node in marks.reattached else "dim"),
                (visible(form_of(s, node)), form or (STYLES["moved"] if node in marks.moved else plain_form)),
                (visible(tag), upos),
                (visible(relation), deprel or ("cyan" if is_word else "dim")),
                (f"‹{','.join(named[node])}›" if named.get(node) else "‹›" * (node in named), NAME_STYLE),
                (visible(deps.get(node, "")), STYLES["changed"] if marks.relinked(node) else whole or "cyan"),
                (visible(lemma) if features else "", ""),
                (visible(feats) if features else "", "dim"),
                (visible(", ".join(notes)), STYLES["changed"]),
            ]
        )
    widths = [max(text_width(text) for text, _ in column) for column in zip(*rows, strict=True)]
    return [_line(row, widths) for row in rows]


def _ids(s: Sentence) -> dict[int, str]:
    """The ID that each line would be written with."""
    numbering = s.numbering()
    ids = {0: "0"} | {node: numbering.id_of(node) for node in numbering.nodes}
    return ids | {token.node: f"{ids[token.first]}-{ids[token.last]}" for token in whole_tokens(s)}


def _deps(
    s: Sentence, matches: Sequence[Names], changes: Changes, after: bool, ids: dict[int, str]
) -> dict[int, str]:
    """All the edges of each node that has one to draw: `2:nsubj`, with `+` if it came and `-` if it went."""
    graph = graph_of(s)
    place = {node: n for n, node in enumerate([0, *graph])}
    went = changes.unlinked if after else frozenset()

    def spelt(edge: Arc) -> str:
        sign = "+" if edge in changes.linked else "-" if edge in changes.unlinked else ""
        head = ids[edge.head] if edge.head in ids else form_of(s, edge.head)
        return f"{sign}{head}:{edge.relation}"

    found = {}
    for node in {edge.node for edge in (*edges_to_draw(s, matches, changes), *went)} & graph.keys():
        edges = sorted(graph[node], key=lambda edge: (place.get(edge.head, 0), edge.relation))
        found[node] = " ".join(map(spelt, edges + sorted(edge for edge in went if edge.node == node)))
    return found


def _line(row: list[_Cell], widths: list[int]) -> Text:
    line = Text()
    for (text, style), width in zip(row, widths, strict=True):
        if width:
            line.append(text, style).append(" " * (width - text_width(text) + 1))
    line.rstrip()
    return line


def _branches(s: Sentence, nodes: list[int]) -> list[str]:
    """The lines of the tree. Each head has an upright, to the right of its own head's, that joins its
    dependents. Where arcs cross, an upright passes over a branch. A tree that is too wide for any
    terminal gets the number of each word's head instead."""
    row = {node: n for n, node in enumerate(nodes)}
    column = {0: 0}
    taken: dict[int, int] = {}
    """For each column, a bit for each row that has an upright."""
    uprights = []
    for head in s.tree.walk():
        if s.kids[head]:
            joined = [row[word] for word in s.kids[head]]
            first, last = min(joined[0], row[head]), max(joined[-1], row[head])
            rows = (2 << last) - (1 << first)
            at = column[s.head[head]] + 1
            while taken.get(at, 0) & rows:
                at += 1
            if at > _MOST_UPRIGHTS:
                heads = {word: head for word, head in zip(s.order, s.heads_in_order(), strict=True) if head}
                return [f"under {heads[node]}" if node in heads else "" for node in nodes]
            column[head] = at
            taken[at] = taken.get(at, 0) | rows
            uprights.append((at, first, last, row[head], set(joined)))
    signs: list[dict[int, str]] = [{} for _ in nodes]
    for at, first, last, own, dependents in uprights:
        for n in range(first, last + 1):
            shapes = "┬┼┴" if n == own else "╭├╰" if n in dependents else "│││"
            signs[n][at] = shapes[0 if n == first else 2 if n == last else 1]
    columns = range(max(column.values()) + 1)
    lines = []
    for word, in_row in zip(nodes, signs, strict=True):
        # The uprights pass by an empty node and a token.
        start = len(columns) if s.tree.heads[word] == GONE else column[s.head[word]]
        fills = [" " if at < start else "─" for at in columns]
        line = "".join(in_row.get(at, fill) + fill for at, fill in enumerate(fills))[1:]
        lines.append("?" + line[1:] if s.tree.is_unattached(word) else line)
    return lines
