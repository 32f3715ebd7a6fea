"""Sentences for LaTeX's tikz-dependency package."""

import re

from treerewrite.authoring.diffing.changes import Changes, form_of
from treerewrite.authoring.diffing.edge_changes import Arc
from treerewrite.trees import fields
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.layout import FEATS, LEMMA, UPOS
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.tree import GONE
from treerewrite.views.arcs import basic_arcs, is_right_to_left, levels
from treerewrite.views.marks import edges_to_draw, visible

_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "&": r"\symbol{38}",  # \& separates the words.
    '"': r"\symbol{34}",  # Some languages of babel make it a command.
}
_SPECIAL = re.compile("|".join(map(re.escape, _ESCAPES)) + "|-(?=-)|[!?](?=`)")


def latex(text: str) -> str:
    """The text as LaTeX that prints it, and does nothing else."""
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], found[0] + "{}"), visible(text))


def tikz(s: AnySentence, features: bool = False, right_to_left: bool | None = None) -> str:
    """One `dependency` environment. Tokens and the edges that differ from the tree are below the words."""
    s = as_sentence(s)
    mirrored = is_right_to_left(s) if right_to_left is None else right_to_left
    nodes = list(s.numbering().nodes)[:: -1 if mirrored else 1]
    place = {node: n for n, node in enumerate(nodes, 1)}
    rows = _rows(s, nodes, features)
    tokens = whole_tokens(s)
    if tokens:
        rows.append([r"{\strut}"] * len(nodes))  # Room for their forms, above the edges.
    lines = [r"\begin{dependency}", r"  \begin{deptext}[column sep=1.4em]"]
    lines += ["    " + r" \& ".join(row) + r" \\" for row in rows]
    lines.append(r"  \end{deptext}")
    for token in tokens:
        left, right = (
            rf"\wordref{{{len(rows)}}}{{{n}}}" for n in sorted((place[token.first], place[token.last]))
        )
        form = latex(form_of(s, token.node))
        start, end = f"([shift={{(-.8em,-.3ex)}}]{left}.north)", f"([shift={{(.8em,-.3ex)}}]{right}.north)"
        lines.append(rf"  \draw {start} -- node[below, font=\small] {{{form}}} {end};")
    lines += _arcs(basic_arcs(s), place, "")
    lines += _arcs(edges_to_draw(s, (), Changes()), place, "edge below, ")
    return "\n".join([*lines, r"\end{dependency}"])


def _rows(s: Sentence, nodes: list[int], features: bool) -> list[list[str]]:
    """The forms, with those of empty nodes in brackets and grey, and the small lines under them."""
    forms, under = [], []
    for node in nodes:
        form = latex(form_of(s, node))
        forms.append(rf"{{\textcolor{{gray}}{{[{form}]}}}}" if s.tree.heads[node] == GONE else f"{{{form}}}")
        more = [s.cells.text(node, LEMMA), *fields.items(s.cells.text(node, FEATS))] if features else []
        under.append([s.cells.text(node, UPOS), *more])
    return [forms] + [
        [rf"{{\scriptsize {latex(''.join(cells[nth : nth + 1]))}}}" for cells in under]
        for nth in range(max(map(len, under)))
    ]


def _arcs(arcs: list[Arc], place: dict[int, int], options: str) -> list[str]:
    heights, lines = levels(arcs, list(place)), []
    for arc in arcs:
        end = f"{{{place[arc.node]}}}{{{latex(arc.relation)}}}"
        if arc.head:
            lines.append(rf"  \depedge[{options}edge height={3 * heights[arc]}ex]{{{place[arc.head]}}}{end}")
        else:
            lines.append(
                rf"  \deproot[{options}edge height={3 * max(heights.values(), default=0) + 4}ex]{end}"
            )
    return lines
