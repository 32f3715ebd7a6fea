"""PARSEME's multiword expressions: each word has their numbers, and the first has the category too."""

from typing import Final

from treerewrite.trees.spans.draft import Order, Values

KEY: Final = "ParsemeMWE"
_IN_NONE: Final = "*"


def is_column(name: str) -> bool:
    return name.startswith("PARSEME:") or name.endswith(":MWE")


def repaired(values: Values, words: Order) -> Values:
    """The values, with each category on the first word that its expression has now."""
    categories: dict[str, str] = {}
    for node in words.given:
        for code in values.get(node, "").split(";"):
            number, _, category = code.partition(":")
            if category:
                categories[number] = category
    unplaced = categories.copy()
    new = values.copy()
    for node in words.written:
        if node in values:
            codes = []
            for code in values[node].split(";"):
                number = code.partition(":")[0]
                if number in unplaced:
                    codes.append(f"{number}:{unplaced.pop(number)}")
                else:
                    codes.append(number if number in categories else code)
            new[node] = ";".join(codes)
    return new


def repaired_column(values: Values, words: Order) -> Values:
    """In a column, "*" is "in no expression" and "_" is "not annotated"."""
    new = repaired(values, words)
    if all(node in values for node in words.given):
        for node in words.written:
            new.setdefault(node, _IN_NONE)
    return new
