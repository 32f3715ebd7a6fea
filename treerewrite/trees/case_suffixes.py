"""What an enhanced relation says beyond the basic one: the adposition and the case in `obl:v:loc`.

A *marker* is an adposition or a conjunction, or a `fixed` part of one. Several are joined by "_".
"""

import re
from functools import lru_cache
from unicodedata import category

from treerewrite.trees.fields import nfc, universal

_MODIFIERS = frozenset({"nmod", "obl", "acl", "advcl"})
"""Their markers are adpositions and subordinators. That of `conj` is a coordinator."""
_MARKERS = frozenset({"case", "mark", "cc", "fixed"})
# What the validator lets follow a universal relation: a subtype, markers, a case.
_SUFFIX = re.compile(r"(:[a-z]+)?(:[^:]+)?(:[a-z]+)?")


@lru_cache(1 << 10)
def is_marker(deprel: str) -> bool:
    return universal(deprel) in _MARKERS


@lru_cache(1 << 10)
def relabelled(enhanced: str, old: str, new: str) -> str:
    """The relation of an enhanced edge, once the basic relation that it mirrors has changed."""
    if old == new:
        return enhanced
    if universal(old) != universal(new) and not {universal(old), universal(new)} <= _MODIFIERS:
        return new
    subtypes = old.split(":")[1:] + new.split(":")[1:]
    suffix = enhanced.split(":")[1:]
    while suffix and suffix[0] in subtypes:
        del suffix[0]
    while suffix and not _is_well_formed(":".join([new, *suffix])):
        del suffix[0]
    return ":".join([new, *suffix])


@lru_cache(1 << 12)
def spelling(word: str) -> str:
    """A lemma, form or case as a suffix has it; empty if no suffix can."""
    text = "_".join(nfc(word).lower().replace("_", " ").split())
    is_allowed = all(c == "_" or category(c) in ("Ll", "Lm", "Lo", "Mn", "Mc", "Me") for c in text)
    return text if is_allowed else ""


@lru_cache(1 << 12)
def names(relation: str, marker: str) -> bool:
    """Whether the suffix has this marker."""
    return marker != "" and any(f"_{marker}_" in f"_{part}_" for part in relation.split(":")[1:])


@lru_cache(1 << 12)
def with_marker_replaced(relation: str, old: str, new: str) -> str:
    """`new` is empty for a marker that is gone."""
    stem, *parts = relation.split(":")
    for nth, part in enumerate(parts):
        if f"_{old}_" in f"_{part}_":
            parts[nth] = f"_{part}_".replace(f"_{old}_", f"_{new}_" if new else "_", 1).strip("_")
            break
    return ":".join([stem, *filter(None, parts)])


def with_marker_added(relation: str, basic: str, marker: str, marker_deprel: str, case: str) -> str:
    """The relation with a marker, if it is the basic one, takes such a marker, and has none yet."""
    takers = {"conj"} if universal(marker_deprel) == "cc" else _MODIFIERS
    if not marker or universal(basic) not in takers or relation not in (basic, f"{basic}:{case}"):
        return relation
    marked = f"{basic}:{marker}{relation.removeprefix(basic)}"
    return marked if _is_well_formed(marked) else relation


def with_case_replaced(relation: str, basic: str, old: str, new: str) -> str:
    """`basic` is the word's basic relation, whose own subtype is no case, whatever it looks like."""
    if not old or relation == basic or not relation.endswith(f":{old}"):
        return relation
    bare = relation.removesuffix(f":{old}")
    return f"{bare}:{new}" if new.isascii() and new.isalpha() else bare


def _is_well_formed(relation: str) -> bool:
    return _SUFFIX.fullmatch(relation.removeprefix(universal(relation))) is not None
