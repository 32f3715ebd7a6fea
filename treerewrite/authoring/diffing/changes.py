"""What rules did to a sentence, word by word. Words keep their numbers, so nothing is guessed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import is_whole, token_form, whole_tokens
from treerewrite.trees.tree import GONE

Names = Mapping[str, int | Sequence[int]]
"""The words of a match by name, as a watcher is given them."""


class Edit(NamedTuple):
    """One field of one word. A field is named as in rules, and an absent value is None."""

    field: str
    old: str | None
    new: str | None


class Changes(NamedTuple):
    """The words that differ between two states of one sentence, by their numbers."""

    added: frozenset[int] = frozenset()
    deleted: frozenset[int] = frozenset()
    moved: frozenset[int] = frozenset()
    reattached: frozenset[int] = frozenset()
    edits: Mapping[int, Sequence[Edit]] = {}
    dissolved: Mapping[int, str] = {}
    """The forms of the multiword tokens that fell apart, each by the first of its words that is left."""

    def __bool__(self) -> bool:
        return any(self)

    def kind(self, word: int) -> str | None:
        """The first that applies of "added", "deleted", "changed" and "moved"."""
        if word in self.added or word in self.deleted:
            return "added" if word in self.added else "deleted"
        if word in self.reattached or word in self.edits:
            return "changed"
        return "moved" if word in self.moved else None

    def edited(self, word: int, field: str) -> bool:
        return any(edit.field == field for edit in self.edits.get(word, ()))


def compare(before: Sentence, after: Sentence) -> Changes:
    """The changes from a sentence to a copy of it that was edited later."""
    known = len(before.head)
    kept = [word for word in before.order if after.head[word] != GONE]
    revised = {*before.revised, *after.revised}
    reordered = kept != [word for word in after.order if word < known]
    return Changes(
        added=frozenset(word for word in after.order if word >= known),
        deleted=frozenset(before.order).difference(kept),
        moved=frozenset(word for word in kept if reordered and before.rank[word] != after.rank[word]),
        reattached=frozenset(word for word in kept if _head(before, word) != _head(after, word)),
        edits={word: edits for word in kept if word in revised and (edits := _edits(before, after, word))},
        dissolved=_dissolved(before, after),
    )


def head_name(sentence: Sentence, word: int) -> str:
    """The form of a word's head: "0" for the root, and "_" if it has none yet."""
    return "_" if sentence.tree.is_unattached(word) else sentence.form[sentence.head[word]] or "0"


def _head(sentence: Sentence, word: int) -> int | None:
    return None if sentence.tree.is_unattached(word) else sentence.head[word]


def _dissolved(before: Sentence, after: Sentence) -> dict[int, str]:
    found = {}
    for token in whole_tokens(before):
        if not is_whole(after, token):
            left = (word for word in range(token.first, token.last + 1) if after.head[word] != GONE)
            found[next(left, token.first)] = token_form(before, token)
    return found


def _edits(before: Sentence, after: Sentence, word: int) -> list[Edit]:
    was, now = before.fields_of(word), after.fields_of(word)
    return [
        Edit(field, was.get(field), now.get(field)) for field in was | now if was.get(field) != now.get(field)
    ]


def labels(*matches: Names) -> dict[int, list[str]]:
    """For each word that the matches bound, its names. A line without a name marks its word with none."""
    found: dict[int, list[str]] = {}
    for match in matches:
        for name, bound in match.items():
            for word in filter(None, [bound] if isinstance(bound, int) else bound):
                names = found.setdefault(word, [])
                if "#" not in name and name not in names:
                    names.append(name)
    return found
