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
from treerewrite.trees.fields import amended, with_features, with_universal
from treerewrite.trees.graph_edits import delete_empty_node, move_empty_node
from treerewrite.trees.layout import DEPREL, FEATS, FORM, LEMMA
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

NO_WORD: Final = -1
"""The slot of an action on the whole sentence."""


@final
class Capture(Condition):
    """Keeps a regular expression's named group for the actions, unless an earlier one has given it."""

    def __init__(self, name: str, regex: Regex, tested: Value) -> None:
        self.name: Final = name
        self.regex: Final = regex
        self.tested: Final = tested

    def holds(self, m: Match) -> bool:
        if self.name not in m.captured:
            for text in self.tested.as_tested(m):
                groups = self.regex.groups(text)
                if groups is not None:
                    group = groups[self.name]
                    if group is not None:
                        m.captured[self.name] = group
                    break
        return True


@final
class Setting(Part):
    """One field of a bracket. An absent value removes the field if `removes`, and otherwise leaves it.

    `amends` is 1 for `+=`, -1 for `-=`, and otherwise 0.
    """

    def __init__(self, column: i64, key: str, value: Value, removes: bool, amends: i64) -> None:
        self.column: Final = column
        self.key: Final = key
        self.value: Final = value
        self.removes: Final = removes
        self.amends: Final = amends

    def write(self, sentence: Sentence, word: i64, value: str | None) -> None:
        if value is None and not self.removes:
            return
        if value is not None and self.amends and self.key:
            old = sentence.value(word, self.column, self.key)
            value = amended(old, value, self.amends > 0, self.column == FEATS)
        elif value is not None and self.amends:
            value = with_features(sentence.cells.text(word, FEATS), value)
        sentence.set_value(word, self.column, self.key, value)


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
            if setting.column == DEPREL and value is not None:
                deprel = with_universal(deprel or m.cells.text(word, DEPREL), value) if setting.key else value
        if self.head is not None or deprel is not None:
            head = m.tree.heads[word] if self.head is None else m.words[self.head]
            sentence.link(word, head, deprel or m.cells.text(word, DEPREL))
        for setting, value in zip(self.settings, values):  # noqa: B905
            if setting.column != DEPREL:
                setting.write(sentence, word, value)

    def sets(self, column: i64) -> bool:
        return any(setting.column == column for setting in self.settings)

    def value_of(self, column: i64, values: list[str | None]) -> str | None:
        """The last of the values for a column that is not absent."""
        found: str | None = None
        for setting, value in zip(self.settings, values):  # noqa: B905
            if setting.column == column and value is not None:
                found = value
        return found

    def sets_lemma(self, values: list[str | None]) -> bool:
        for setting, value in zip(self.settings, values):  # noqa: B905
            if setting.column == LEMMA:
                return value is not None or setting.removes
        return False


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
            sentence.require_word(beside)
            beside = m.tree.edge(beside, place.after)
        word = sentence.add(m.words[self.head], beside, place.after)
        m.words[self.slot] = word
        if self.above:
            sentence.promote(word)
        for column, text in self.cells:
            m.cells.set(word, column, text)
        self.change.write(m, word, values)
        if not m.cells.is_set(word, LEMMA) and not self.change.sets_lemma(values):
            m.cells.set(word, LEMMA, m.cells.text(word, FORM))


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
            if m.tree.heads[word] == GONE and not m.tree.is_deleted(word):
                delete_empty_node(m.sentence, word)
            elif not self.phrase:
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
        anchor = m.words[place.slot]
        m.count_step(0)
        if len(words) == 1 and m.tree.heads[words[0]] == GONE:
            is_phrase = place.phrase and m.tree.heads[anchor] != GONE
            move_empty_node(
                m.sentence, words[0], m.tree.edge(anchor, place.after) if is_phrase else anchor, place.after
            )
            return
        for word in words:
            m.sentence.require_word(word)
        m.sentence.move(words, self.phrase, anchor, place.phrase, place.after)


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
        has_no_word = self.adds is None and self.slot != NO_WORD and not len(words)
        if has_no_word or any(not m.words[slot] for slot in self.mentioned):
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
        return vec[i64]([m.words[self.slot]]) if self.slot != NO_WORD and m.words[self.slot] else vec[i64]()


def _refuse_deleted(m: Match, word: i64) -> None:
    if m.tree.is_deleted(word):
        raise EditError(f"{m.sentence.quote(word)} is used after this match deleted it")
