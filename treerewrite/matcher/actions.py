"""What a rule does to a match."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import EditError, Position
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import Match
from treerewrite.matcher.text_tests import Regex
from treerewrite.matcher.values import Value
from treerewrite.trees.fields import item_values, nfc
from treerewrite.trees.layout import DEPREL, FORM, LEMMA
from treerewrite.trees.tree import GONE


@final
class Capture(Condition):
    """Keeps a regular expression's named group for the actions, unless an earlier one has given it.

    `column` is None for a comment.
    """

    def __init__(self, name: str, regex: Regex, slot: i64, column: int | None, key: str) -> None:
        self.name: Final = name
        self.regex: Final = regex
        self.slot: Final = slot
        self.column: Final = column
        self.key: Final = key

    def holds(self, m: Match) -> bool:
        if self.name not in m.captured:
            for text in self._texts(m):
                found = self.regex.fullmatch(nfc(text))
                if found is not None:
                    if found[self.name] is not None:
                        m.captured[self.name] = found[self.name]
                    break
        return True

    def _texts(self, m: Match) -> list[str]:
        if self.column is None:
            comment = m.sentence.comment(self.key)
            return [] if comment is None else [comment]
        cell = m.cells.text(m.words[self.slot], self.column)
        return item_values(cell, self.key) if self.key else [cell]


@final
class Setting(Part):
    """One field of a bracket. An absent value removes the field if `removes`, and otherwise leaves it."""

    def __init__(self, column: i64, key: str, value: Value, removes: bool) -> None:
        self.column: Final = column
        self.key: Final = key
        self.value: Final = value
        self.removes: Final = removes


class Edit(Part):
    """The particular part of an action."""

    def run(self, m: Match, words: vec[i64]) -> None:
        raise NotImplementedError


@final
class Change(Edit):
    """`head` is the slot of the new head, or None."""

    def __init__(self, settings: list[Setting], head: int | None) -> None:
        self.settings: Final = settings
        self.head: Final = head

    def run(self, m: Match, words: vec[i64]) -> None:
        values = self.read(m)
        for word in words:
            m.count_step(0)
            self.write(m, word, values)

    def read(self, m: Match) -> list[str | None]:
        """A bracket reads all its values before it writes any."""
        return [setting.value.read(m) for setting in self.settings]

    def write(self, m: Match, word: i64, values: list[str | None]) -> None:
        sentence = m.sentence
        deprel: str | None = None
        for setting, value in zip(self.settings, values):  # noqa: B905
            if setting.column == DEPREL:
                deprel = value
        if self.head is not None or deprel is not None:
            head = m.tree.heads[word] if self.head is None else m.words[self.head]
            sentence.link(word, head, deprel or m.cells.text(word, DEPREL))
        for setting, value in zip(self.settings, values):  # noqa: B905
            if setting.column != DEPREL and (value is not None or setting.removes):
                sentence.set_value(word, setting.column, setting.key, value)


@final
class Add(Edit):
    """A new word in `slot`, as a dependent of the word in `head` or, with `above`, in its place."""

    def __init__(
        self, slot: i64, head: i64, above: bool, place: Place, cells: list[tuple[int, str]], change: Change
    ) -> None:
        self.slot: Final = slot
        self.head: Final = head
        self.above: Final = above
        self.place: Final = place
        self.cells: Final = cells
        """The columns whose text is known without a match. `change` has the rest."""
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        sentence, place = m.sentence, self.place
        values = self.change.read(m)
        beside = m.words[place.slot]
        if place.phrase:
            beside = m.tree.edge(beside, place.after)
        word = sentence.add(m.words[self.head], beside, place.after)
        m.words[self.slot] = word
        if self.above:
            sentence.promote(word)
        for column, text in self.cells:
            m.cells.set(word, column, text)
        self.change.write(m, word, values)
        if not m.cells.is_set(word, LEMMA) and not self._sets_lemma(values):
            m.cells.set(word, LEMMA, m.cells.text(word, FORM))

    def _sets_lemma(self, values: list[str | None]) -> bool:
        for setting, value in zip(self.change.settings, values):  # noqa: B905
            if setting.column == LEMMA:
                return value is not None or setting.removes
        return False


@final
class Place(Part):
    """Right before or after the word in a slot, or its phrase."""

    def __init__(self, slot: i64, phrase: bool, after: bool) -> None:
        self.slot: Final = slot
        self.phrase: Final = phrase
        self.after: Final = after


@final
class Delete(Edit):
    def __init__(self, phrase: bool) -> None:
        self.phrase: Final = phrase

    def run(self, m: Match, words: vec[i64]) -> None:
        for word in words:
            m.count_step(0)
            if not self.phrase:
                m.sentence.delete(word)
            elif m.tree.heads[word] != GONE:  # It may have been in the phrase of an earlier one.
                m.sentence.delete_phrase(word)


@final
class Promote(Edit):
    def run(self, m: Match, words: vec[i64]) -> None:
        for word in words:
            m.count_step(0)
            m.sentence.promote(word)


@final
class Move(Edit):
    def __init__(self, phrase: bool, place: Place) -> None:
        self.phrase: Final = phrase
        self.place: Final = place

    def run(self, m: Match, words: vec[i64]) -> None:
        place = self.place
        m.count_step(0)
        m.sentence.move(words, self.phrase, m.words[place.slot], place.phrase, place.after)


@final
class Action(Part):
    """An edit of the word or words in `slot`. It is skipped if a name that it mentions is unbound.

    `adds` is the name of the word that it adds, "" if that has none, and None if it adds no word.
    """

    def __init__(
        self, edit: Edit, slot: i64, is_group: bool, mentioned: Iterable[int], adds: str | None, at: Position
    ) -> None:
        self.edit: Final = edit
        self.slot: Final = slot
        self.is_group: Final = is_group
        self.mentioned: Final = vec[i64](mentioned)
        self.adds: Final = adds
        self.at: Final = at

    def run(self, m: Match) -> bool:
        """Say whether it ran."""
        if self.adds is not None:
            m.words[self.slot] = 0
        words = self.words(m)
        if any(not m.words[slot] for slot in self.mentioned) or (self.adds is None and not len(words)):
            return False
        try:
            for slot in self.mentioned:
                _refuse_deleted(m, m.words[slot])
            for word in words:
                _refuse_deleted(m, word)
            self.edit.run(m, words)
        except EditError as error:
            error.blame(self.at)
            raise
        return True

    def words(self, m: Match) -> vec[i64]:
        if self.is_group:
            return vec[i64](m.groups[self.slot])
        return vec[i64]([m.words[self.slot]]) if m.words[self.slot] else vec[i64]()


def _refuse_deleted(m: Match, word: i64) -> None:
    if m.tree.heads[word] == GONE:
        raise EditError(f"{m.sentence.quote(word)} is used after this match deleted it")
