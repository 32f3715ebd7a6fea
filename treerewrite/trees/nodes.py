"""The lines of a sentence that are not words. Once read, they are replaced and never altered."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64


@final
class Token:
    """A multiword token: its row, and its first and last word.

    One that a rule has made or changed lists its words in `members`, and has in `forms` their forms as they
    were when its own was set.
    """

    def __init__(
        self, node: i64, first: i64, last: i64, members: list[int] | None = None, forms: str | None = None
    ) -> None:
        self.node = node
        self.first = first
        self.last = last
        self.members = members
        self.forms = forms

    def __reduce__(self) -> tuple[object, ...]:
        return Token, (self.node, self.first, self.last, self.members, self.forms)

    def words(self) -> vec[i64]:
        if self.members is not None:
            return vec[i64](self.members)
        words = vec[i64]([0] * (self.last - self.first + 1))
        for nth in range(len(words)):
            words[nth] = self.first + nth
        return words

    def has(self, word: i64) -> bool:
        return self.first <= word <= self.last if self.members is None else word in self.members


@final
class EmptyNode:
    """An empty node: its row, the word that it follows (0 before the first), and its ID in the input."""

    def __init__(self, node: i64, after: i64, given_id: tuple[int, int]) -> None:
        self.node = node
        self.after = after
        self.given_id = given_id

    def __reduce__(self) -> tuple[object, ...]:
        return EmptyNode, (self.node, self.after, self.given_id)


@final
class Sides:
    """Where words have been split, joined or made a token: which of them have the input's spacing."""

    def __init__(self, left: dict[int, int], right: dict[int, int], glued: set[tuple[int, int]]) -> None:
        self.left = left
        self.right = right
        """The word of the input whose left or right side a word has, if not its own; 0 for none."""
        self.glued = glued
        """Neighbours that were cut apart, and so have no space between them."""

    def __reduce__(self) -> tuple[object, ...]:
        return Sides, (self.left, self.right, self.glued)

    def copy(self) -> Sides:
        return Sides(self.left.copy(), self.right.copy(), self.glued.copy())
