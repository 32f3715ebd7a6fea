"""Sentences in a terminal, as rich `Text`: print one with `show`, or take its `.plain`.

A tree has a line for each word, in reading order. Nothing here is parsed as markup, and the signs in the
margin tell the changes without colour.
"""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, zip_longest

from rich.console import Console
from rich.text import Span, Text

from treerewrite.authoring.diffing.changes import Changes, Names, compare, head_name, labels
from treerewrite.text_width import text_width
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.views.marks import hidden_edits, visible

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
    return Text("\n").join(_lines(as_sentence(sentence), matches, changes, after, features))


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
    """The words on one line, those that matched as `[name word]`."""
    named = labels(*matches)
    forms = [visible(sentence.form[word]) for word in sentence.order]
    places = [(place, word) for place, word in enumerate(sentence.order) if word in named]
    for place, word in places:
        forms[place] = f"[{','.join(named[word])}{' ' * bool(named[word])}{forms[place]}]"
    ends = [0, *accumulate(len(form) + 1 for form in forms)]
    return Text(" ".join(forms), spans=[Span(ends[at], ends[at + 1] - 1, NAME_STYLE) for at, _ in places])


def _lines(
    s: Sentence, matches: Sequence[Names], changes: Changes | None, after: bool, features: bool
) -> list[Text]:
    named = labels(*matches)
    marks = changes or Changes()
    digits = len(str(len(s.order)))
    number = {word: n for n, word in enumerate([0, *s.order])}
    rows: list[list[_Cell]] = []
    for word, branch in zip(s.order, _branches(s), strict=True):
        kind = marks.kind(word)
        whole = STYLES[kind] if kind in ("added", "deleted") else ""
        form, upos, deprel = (
            STYLES["changed"] if marks.edited(word, field) else whole for field in ("form", "upos", "deprel")
        )
        notes = [f"head={head_name(s, word)}"] * (word in marks.reattached) + hidden_edits(marks, word, after)
        notes += ["moved"] * (after and kind == "changed" and word in marks.moved)
        rows.append(
            [
                (SIGNS[kind] if changes is not None else "", STYLES[kind]),
                (f"{number[word]:{digits}}", "dim"),
                (branch, STYLES["changed"] if word in marks.reattached else "dim"),
                (visible(s.form[word]), form or (STYLES["moved"] if word in marks.moved else "bold")),
                (visible(s.upos[word]), upos),
                (visible(s.deprel[word]), deprel or "cyan"),
                (f"‹{','.join(named[word])}›" if named.get(word) else "‹›" * (word in named), NAME_STYLE),
                (visible(s.lemma[word]) if features else "", ""),
                (visible(s.feats[word]) if features else "", "dim"),
                (visible(", ".join(notes)), STYLES["changed"]),
            ]
        )
    widths = [max(text_width(text) for text, _ in column) for column in zip(*rows, strict=True)]
    return [_line(row, widths) for row in rows]


def _line(row: list[_Cell], widths: list[int]) -> Text:
    line = Text()
    for (text, style), width in zip(row, widths, strict=True):
        if width:
            line.append(text, style).append(" " * (width - text_width(text) + 1))
    line.rstrip()
    return line


def _branches(s: Sentence) -> list[str]:
    """The lines of the tree. Each head has an upright, to the right of its own head's, that joins its
    dependents. Where arcs cross, an upright passes over a branch. A tree that is too wide for any
    terminal gets the number of each word's head instead."""
    row = {word: n for n, word in enumerate(s.order)}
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
                return [f"under {row[s.head[word]] + 1}" if s.head[word] else "" for word in s.order]
            column[head] = at
            taken[at] = taken.get(at, 0) | rows
            uprights.append((at, first, last, row[head], set(joined)))
    signs: list[dict[int, str]] = [{} for _ in s.order]
    for at, first, last, own, dependents in uprights:
        for n in range(first, last + 1):
            shapes = "┬┼┴" if n == own else "╭├╰" if n in dependents else "│││"
            signs[n][at] = shapes[0 if n == first else 2 if n == last else 1]
    columns = range(max(column.values()) + 1)
    lines = []
    for word, in_row in zip(s.order, signs, strict=True):
        start = column[s.head[word]]
        fills = [" " if at < start else "─" for at in columns]
        line = "".join(in_row.get(at, fill) + fill for at, fill in enumerate(fills))[1:]
        lines.append("?" + line[1:] if s.tree.is_unattached(word) else line)
    return lines
