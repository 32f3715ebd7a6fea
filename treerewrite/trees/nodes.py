"""The lines of a sentence that are not words."""

from typing import final

from mypy_extensions import i64


@final
class Token:
    """A multiword token: its row, and its first and last word."""

    def __init__(self, node: i64, first: i64, last: i64) -> None:
        self.node = node
        self.first = first
        self.last = last

    def __reduce__(self) -> tuple[object, ...]:
        return Token, (self.node, self.first, self.last)


@final
class EmptyNode:
    """An empty node: its row, and the word that it followed in the input (0 before the first)."""

    def __init__(self, node: i64, after: i64) -> None:
        self.node = node
        self.after = after

    def __reduce__(self) -> tuple[object, ...]:
        return EmptyNode, (self.node, self.after)
