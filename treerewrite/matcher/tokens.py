"""Matching and making multiword tokens, and joining and splitting words."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.matcher.actions import Add, Change, Edit
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.edges import ANY_NODE
from treerewrite.matcher.state import Match
from treerewrite.matcher.steps import Attempt, Step
from treerewrite.trees.layout import FORM
from treerewrite.trees.token_edits import (
    catch_up_form,
    cut_off,
    dissolve,
    is_token,
    join_words,
    make_token,
    set_token_form,
)
from treerewrite.trees.tokens import token_of, whole_tokens


@final
class TheToken(Step):
    """Tries the token that a word is in or, for ANY_NODE, each."""

    def __init__(self, word: i64, attempt: Attempt) -> None:
        self.word: Final = word
        self.attempt: Final = attempt

    def run(self, m: Match) -> bool:
        if not m.sentence.current_tokens:
            return False
        own = None if self.word == ANY_NODE else token_of(m.sentence, m.words[self.word])
        for token in whole_tokens(m.sentence) if self.word == ANY_NODE else [] if own is None else [own]:
            catch_up_form(m.sentence, token)
            if self.attempt.on(m, token.node):
                return True
        return False


@final
class IsTokenOf(Condition):
    def __init__(self, slot: i64, word: i64) -> None:
        self.slot: Final = slot
        self.word: Final = word

    def holds(self, m: Match) -> bool:
        token = token_of(m.sentence, m.words[self.word])
        if token is None or token.node != m.words[self.slot]:
            return False
        catch_up_form(m.sentence, token)
        return True


@final
class KeepForms(Condition):
    """Notes the forms that some words have before the actions, for a TOKEN that gives no form."""

    def __init__(self, slots: Iterable[int]) -> None:
        self.slots: Final = vec[i64](slots)

    def holds(self, m: Match) -> bool:
        for slot in self.slots:
            if m.words[slot]:
                m.captured[str(slot)] = m.cells.text(m.words[slot], FORM)  # No group's name is a number.
        return True


def _write_to_token(m: Match, node: i64, change: Change, values: list[str | None]) -> None:
    for setting, value in zip(change.settings, values):  # noqa: B905
        if setting.column == FORM and value is not None:
            set_token_form(m.sentence, node, value)
        elif setting.key in ("SpaceAfter", "SpacesAfter"):
            # The spacing of a token is that of its last word.
            last = next(token.last for token in m.sentence.current_tokens if token.node == node)
            setting.write(m.sentence, last, value)
        else:
            setting.write(m.sentence, node, value)


@final
class ChangeToken(Edit):
    def __init__(self, change: Change) -> None:
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        values = self.change.read(m)
        for node in words:
            _write_to_token(m, node, self.change, values)


@final
class DeleteToken(Edit):
    def run(self, m: Match, words: vec[i64]) -> None:
        for node in words:
            if is_token(m.sentence, node):
                dissolve(m.sentence, node)


@final
class MakeToken(Edit):
    def __init__(self, slots: Iterable[int], change: Change) -> None:
        self.slots: Final = vec[i64](slots)
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        values = self.change.read(m)
        members = vec[i64]([m.words[slot] for slot in self.slots])
        form = self.change.value_of(FORM, values) or "".join([m.captured.get(str(s), "") for s in self.slots])
        form = form or "".join([m.cells.text(word, FORM) for word in members])
        _write_to_token(m, make_token(m.sentence, members, form), self.change, values)


@final
class Join(Edit):
    def __init__(self, others: Iterable[int], change: Change) -> None:
        self.others: Final = vec[i64](others)
        self.change: Final = change

    def run(self, m: Match, words: vec[i64]) -> None:
        values = self.change.read(m)
        join_words(m.sentence, words[0], vec[i64]([m.words[slot] for slot in self.others]))
        self.change.write(m, words[0], values)


@final
class Split(Edit):
    """`add` puts the new word beside the one that it is cut off."""

    def __init__(self, add: Add) -> None:
        self.add: Final = add

    def run(self, m: Match, words: vec[i64]) -> None:
        add = self.add
        word = m.words[add.place.slot]
        if add.change.sets(FORM) and add.change.value_of(FORM, add.change.read(m)) is None:
            raise EditError(f"nothing can be cut off {m.sentence.quote(word)}, as the value for it is absent")
        token = token_of(m.sentence, word)
        add.run(m, words)
        cut_off(m.sentence, word, m.words[add.slot], add.place.after, token)
