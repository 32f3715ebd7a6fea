"""A tree on one line: as brackets, as the actions of a recurrent neural network grammar, or as chains.

Each word heads one phrase, which is named after its relation and holds that word among the phrases of its
dependents. Brackets cannot cross, so arcs that do are lifted. `sequences` reads the first two back.
"""

from typing import Final

from librt.strings import StringWriter
from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.formats.escapes import Escaper
from treerewrite.formats.projective import lift
from treerewrite.interrupts import poll

TOP: Final = "TOP"
"""The phrase without a word that holds the roots of a sentence with several, so that a line is one tree."""

_ESCAPER: Final = Escaper("()\\")  # To NLTK, a bracket after a backslash is part of the word.
_PENN: Final = {"(": "-LRB-", ")": "-RRB-", "-LRB-": "&#45;LRB-", "-RRB-": "&#45;RRB-"}
"""A bracket that is a word by itself has the name that the Penn Treebank gives it."""


def write_brackets(forms: list[str], tags: list[str], heads: list[int], deprels: list[str]) -> str:
    """`(root (nsubj (det (DET the)) (NOUN cat)) (VERB sleeps))`"""
    return _phrases(forms, tags, heads, deprels)


def write_actions(forms: list[str], heads: list[int], deprels: list[str]) -> str:
    """`NT(root) NT(nsubj) NT(det) GEN(the) REDUCE GEN(cat) REDUCE GEN(sleeps) REDUCE`"""
    return _phrases(forms, None, heads, deprels)


def _phrases(forms: list[str], tags: list[str] | None, heads: list[int], deprels: list[str]) -> str:
    """With tags, brackets; without, actions."""
    heads, deprels = lift(heads, deprels)
    out = StringWriter()
    is_open = vec[i64]([0] * (len(heads) + 1))
    is_open[0] = 1
    path = vec[i64]([0] * len(heads))
    """The words above the current one whose phrases start with it."""
    innermost: i64 = 0
    for word in range(1, len(heads) + 1):
        count: i64 = 0
        above: i64 = word
        while not is_open[above]:
            is_open[above] = 1
            path[count] = above
            count += 1
            above = heads[above - 1]
        while innermost != above:
            out.write(" REDUCE" if tags is None else ")")
            innermost = heads[innermost - 1]
        if word > 1:
            out.write(" ")
        for at in range(count - 1, -1, -1):
            out.write("NT(" if tags is None else "(")
            out.write(_ESCAPER.escape(deprels[path[at] - 1]))
            out.write(") " if tags is None else " ")
        innermost = word
        if tags is None:
            out.write("GEN(")
        else:
            out.write("(")
            out.write(_ESCAPER.escape(tags[word - 1]))
            out.write(" ")
        out.write(_terminal(forms[word - 1]))
        out.write(")")
    while innermost:
        out.write(" REDUCE" if tags is None else ")")
        innermost = heads[innermost - 1]
    line = out.getvalue()
    if heads.count(0) > 1:
        return f"NT({TOP}) {line} REDUCE" if tags is None else f"({TOP} {line})"
    return line


def _terminal(form: str) -> str:
    if form.startswith(("(", ")", "-")) and form in _PENN:
        return _PENN[form]
    return _ESCAPER.escape(form)


def write_chains(labels: list[str], heads: list[int], longest: int) -> str:
    """Every path down the tree of up to `longest` words, the shortest first."""
    chains = labels.copy()
    growing, tops = labels, heads
    """Each chain that may grow, and the head of its top word."""
    for _length in range(1, min(longest, len(labels))):
        poll()
        growing = [labels[top - 1] + " " + chain for top, chain in zip(tops, growing) if top]  # noqa: B905
        tops = [heads[top - 1] for top in tops if top]
        chains += growing
    return "\t".join(chains)
