"""FEATS and MISC as strings, and what may be written where. The strings repeat, so the work is memoised."""

import re
from functools import lru_cache, partial
from unicodedata import normalize

from treerewrite.errors import EditError
from treerewrite.trees.layout import DEPREL, FEATS, FORM, LEMMA, MISC, UPOS, XPOS

nfc = partial(normalize, "NFC")

WHOLE_COLUMNS = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS, "deprel": DEPREL}
"""The fields that take a whole cell."""
COLUMN_OF = {**WHOLE_COLUMNS, "feats": FEATS}

_HEBREW_MARKS = [*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7]
_ARABIC_MARKS = [*range(0x64B, 0x653), 0x670, 0x640, ord("`")]
_FOLDING = {**dict.fromkeys(_HEBREW_MARKS + _ARABIC_MARKS), ord("ς"): "σ"}


@lru_cache(1 << 12)
def fold(text: str) -> str:
    """The text without letter case and optional vowel signs: what `~` compares."""
    if text.isascii():
        return text.lower().replace("`", "")
    return nfc(normalize("NFD", text).replace("I\u0307", "i").lower().translate(_FOLDING))


@lru_cache(1 << 10)
def universal(deprel: str) -> str:
    """A relation without its subtype, or SUD's deep feature as in `mod@relcl`."""
    return deprel.partition(":")[0].partition("@")[0]


def address(name: str) -> tuple[int, str]:
    """The column of a field that is named as in rules, and its key within that column or ""."""
    if name in COLUMN_OF:
        return COLUMN_OF[name], ""
    return (MISC, name.removeprefix("misc.")) if name.startswith("misc.") else (FEATS, name)


def items(field: str) -> list[str]:
    """The items of a FEATS, DEPS or MISC field."""
    return [] if field in ("_", "") else field.split("|")


@lru_cache(1 << 12)
def named_items(field: str, prefix: str) -> tuple[tuple[str, str], ...]:
    """Each item's key, with a prefix, and its value."""
    return tuple((prefix + key, text) for key, _, text in (item.partition("=") for item in items(field)))


def item_values(field: str, key: str) -> list[str]:
    """The value of each item with this key. A bare item has an empty value."""
    if key not in field:
        return []
    return [value for name, _, value in (item.partition("=") for item in field.split("|")) if name == key]


@lru_cache(1 << 12)
def item_value(field: str, key: str) -> str | None:
    """The value of a feature or MISC key, or None if it has none."""
    return next(iter(item_values(field, key)), None) or None


@lru_cache(1 << 13)
def facts(feats: str) -> frozenset[str]:
    """All that a test can ask of FEATS: each `Name`, each `Name=Value`, and each part of `Name=A,B`."""
    found: set[str] = set()
    for item in items(nfc(feats)):
        name, _, listed = item.partition("=")
        found.update((name, item), (f"{name}={part}" for part in listed.split(",")))
    return frozenset(found)


@lru_cache(1 << 12)
def with_item(field: str, key: str, new: str | None) -> str:
    """The field with a key set in place, added at the end or, for None, removed. Other items stay."""
    pending = [] if new is None else [f"{key}={new}"]
    kept = []
    for item in items(field):
        if item.partition("=")[0] != key:
            kept.append(item)
        elif pending:
            kept.append(pending.pop())
    return "|".join(kept + pending) or "_"


@lru_cache(1 << 12)
def with_feature(feats: str, name: str, new: str | None) -> str:
    """FEATS with one feature set or removed. If that changes them, they are sorted as the validator wants.

    Items without "=" keep their places, which are their meaning in a positional tag.
    """
    changed = with_item(feats, name, new)
    if changed == feats:
        return feats
    listed = changed.split("|")
    features = iter(sorted((item for item in listed if "=" in item), key=str.lower))
    return "|".join(next(features) if "=" in item else item for item in listed)


@lru_cache(1 << 10)
def spaced_like(misc: str, model: str) -> str:
    """MISC with the spacing items of another."""
    for key in ("SpaceAfter", "SpacesAfter"):
        if key in misc or key in model:
            misc = with_item(misc, key, item_value(model, key))
    return misc


_TEXT = (r"(?!\s)(?:(?!\s\s)[^\x00-\x1f\x7f])+(?<!\s)", "has no tabs, line breaks or spare spaces")
_LABEL = (r"[^\s\x00-\x1f\x7f|]+", "has no spaces and no '|'")
_SHAPES = {
    "form": _TEXT,
    "lemma": _TEXT,
    "upos": _LABEL,
    "xpos": (r"[^\s\x00-\x1f\x7f]+", "has no spaces"),
    "deprel": (r"(?!_\Z)" + _LABEL[0], "has no spaces and no '|', and is not '_'"),
    "feature": (
        r"[A-Z0-9][A-Za-z0-9]*(?:,[A-Z0-9][A-Za-z0-9]*)*",
        "starts with a capital or a digit and has only the letters A to Z and digits",
    ),
    "misc": (r"(?!.*\|)" + _TEXT[0], "has no '|', tabs, line breaks or spare spaces"),
    "SpaceAfter": ("No", "can only be 'No'; !misc.SpaceAfter gives a space"),
}


@lru_cache(1 << 12)
def writable(kind: str, text: str) -> str:
    """The text as it is written to a column, a "feature", a "misc" key or "SpaceAfter"; or an EditError."""
    text = nfc(text)
    if not text:
        raise EditError(f"the {kind} value would be empty")
    if not is_writable(kind, text):
        raise EditError(f"{text!r} cannot be written: a {kind} value {_SHAPES[kind][1]}")
    if kind == "feature":
        return ",".join(sorted(set(text.split(",")), key=lambda part: (part.lower(), part)))
    return text


def is_writable(kind: str, text: str) -> bool:
    return re.fullmatch(_SHAPES[kind][0], text) is not None
