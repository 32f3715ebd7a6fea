"""Sentences for LaTeX's tikz-dependency package."""

import re

from treerewrite.trees import fields
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.views.arcs import is_right_to_left, levels
from treerewrite.views.marks import visible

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
    """One `dependency` environment."""
    s = as_sentence(s)
    mirrored = is_right_to_left(s) if right_to_left is None else right_to_left
    words = s.order[::-1] if mirrored else s.order
    place = {word: n for n, word in enumerate(words, 1)}
    rows = [[f"{{{latex(s.form[word])}}}" for word in words]]
    under = [[s.upos[w], *([s.lemma[w], *fields.items(s.feats[w])] if features else ())] for w in words]
    for nth in range(max(map(len, under))):
        rows.append([rf"{{\scriptsize {latex(''.join(cells[nth : nth + 1]))}}}" for cells in under])
    heights = levels(s)
    lines = [r"\begin{dependency}", r"  \begin{deptext}[column sep=1.4em]"]
    lines += ["    " + r" \& ".join(row) + r" \\" for row in rows]
    lines.append(r"  \end{deptext}")
    for word in s.order:
        label = latex(s.deprel[word])
        if s.head[word]:
            ends = f"{{{place[s.head[word]]}}}{{{place[word]}}}"
            lines.append(rf"  \depedge[edge height={3 * heights[word]}ex]{ends}{{{label}}}")
        elif not s.tree.is_unattached(word):
            top = 3 * max(heights.values(), default=0) + 4
            lines.append(rf"  \deproot[edge height={top}ex]{{{place[word]}}}{{{label}}}")
    return "\n".join([*lines, r"\end{dependency}"])
