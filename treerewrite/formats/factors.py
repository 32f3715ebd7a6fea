"""Factored input for translation models: each word or subword with its lemma, tag, relation and so on."""

import re
from collections.abc import Iterable, Sequence
from math import prod

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.formats.columns import column
from treerewrite.formats.escapes import Escaper
from treerewrite.formats.subwords import Subwords, position_tags
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.fields import item_value

FIELDS = ("form", "lemma", "upos", "xpos", "feats", "deprel")
NEMATUS = ("form", "lemma", "upos", "deprel")
MARIAN = ("form", "upos", "deprel")
"""Marian numbers every combination of factors, and with lemmas there would be too many."""
MARIAN_MOST = 2**32 - 1
"""The most combinations that Marian can number: it stops on loading a vocabulary with more."""

_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
_MARIAN_OWN_WORDS = ("</s>", "<unk>")
_escape = Escaper("|")
# Marian's vocabulary file reserves `#:_\|`, and no word may look like `upos=X` or `</s>`.
_escape_marian = Escaper("#:_\\|=<", "&")


def check_factors(names: Sequence[str]) -> None:
    if not names:
        raise TreerewriteError("name at least one factor")
    for name in names:
        if name.lower() in FIELDS and name not in FIELDS:
            raise TreerewriteError(f"write the factor '{name}' in lower case; only features have capitals")
        if name not in FIELDS and not _FEATURE.fullmatch(name):
            raise TreerewriteError(
                f"there is no factor '{name}'.{did_you_mean(name, FIELDS)} "
                f"Choose from {', '.join(FIELDS)}, or name a feature such as Case"
            )
    if len(set(names)) < len(names):
        raise TreerewriteError("a factor is named twice")


def factor_columns(
    sentence: AnySentence, names: Sequence[str], subwords: Subwords | None = None
) -> list[list[str]]:
    """A list for each factor, not escaped.

    With subwords, the first factor is cut into pieces that inherit the others, and B/I/E/O tags come last.
    """
    sentence = as_sentence(sentence)
    columns = [
        column(sentence, name)
        if name in FIELDS
        else [item_value(feats, name) or "_" for feats in column(sentence, "feats")]
        for name in names
    ]
    if not subwords:
        return columns
    cut = list(map(subwords.pieces, columns[0]))
    owners = [word for word, pieces in enumerate(cut) for _ in pieces]
    return [
        [piece for pieces in cut for piece in pieces],
        *([cells[word] for word in owners] for cells in columns[1:]),
        list("".join(map(position_tags, map(len, cut)))),
    ]


def write_nematus(columns: list[list[str]]) -> str:
    """`cats|cat|NOUN|nsubj sleep|sleep|VERB|root`"""
    return _escape.line(columns, ["", *["|"] * (len(columns) - 1)])


def write_marian(columns: list[list[str]], names: Sequence[str]) -> str:
    """`cats|upos=NOUN|deprel=nsubj`: Marian knows a factor's group by how it starts."""
    separators = ["", *(f"|{group}=" for group in (*names[1:], "subword"))]
    return _escape_marian.line(columns, separators)


def marian_vocabulary(tokens: Iterable[str]) -> str:
    """The `.fsv` file for the tokens that `write_marian` wrote."""
    words: set[str] = set()
    groups: dict[str, set[str]] = {}
    for token in tokens:
        word, *factors = token.split("|")
        words.add(word)
        for factor in factors:
            groups.setdefault(factor.partition("=")[0] + "=", set()).add(factor)
    sizes = {group.removesuffix("="): len(members) for group, members in groups.items()}
    _check_combinations({"words": len(words) + len(_MARIAN_OWN_WORDS), **sizes})
    lines = ["_lemma"]
    for group, members in groups.items():
        lines += ["", f"_{group}", *(f"{factor} : _{group}" for factor in sorted(members)), f"_has_{group}"]
    has = "".join(f" _has_{group}" for group in groups)
    lines += ["", *(f"{word} : _lemma" for word in _MARIAN_OWN_WORDS)]
    lines += [f"{word} : _lemma{has}" for word in sorted(words)]
    return "\n".join(lines) + "\n"


def _check_combinations(sizes: dict[str, int]) -> None:
    # Marian keeps one more value in each group, for "not given".
    combinations = prod(size + 1 for size in sizes.values())
    if combinations > MARIAN_MOST:
        listed = ", ".join(f"{name} {size:,}" for name, size in sizes.items())
        raise TreerewriteError(
            f"the vocabulary would have {combinations:,} combinations ({listed}), and Marian refuses more "
            f"than {MARIAN_MOST:,}. Name fewer --factors, or cut the words with --subwords"
        )
