"""Conditions and actions that are about the sentence as a whole."""

from collections.abc import Iterable
from typing import Final, final
from zlib import crc32

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.matcher.actions import Edit, Setting
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.state import Match
from treerewrite.matcher.values import Value
from treerewrite.trees.comments import with_comment
from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

_RANGE: Final = 1 << 32


def _mixed(state: i64, number: i64) -> i64:
    """A 32-bit integer hash of the xorshift-multiply kind."""
    state = (state ^ number) & (_RANGE - 1)
    state = ((state ^ state >> 16) * 0x21F0AAAD) & (_RANGE - 1)
    state = ((state ^ state >> 15) * 0x735A2D97) & (_RANGE - 1)
    return state ^ state >> 15


@final
class Chance(Condition):
    """A draw that the sentence's input, the words in `slots` and the `salt` decide."""

    def __init__(self, share: float, salt: i64, slots: Iterable[int]) -> None:
        self.share: Final = share
        self.salt: Final = salt
        self.slots: Final = vec[i64](slots)

    def holds(self, m: Match) -> bool:
        if not m.checksum:
            m.checksum = crc32(m.sentence.block)
        draw = _mixed(_mixed(0, self.salt), m.checksum)
        for slot in self.slots:
            draw = _mixed(draw, m.words[slot])
        return float(draw) < self.share * _RANGE


def _set_comments(sentence: Sentence, settings: list[Setting], values: list[str | None]) -> None:
    for setting, value in zip(settings, values):  # noqa: B905
        if setting.key == "text" and value is not None:
            if sentence.comment("text") is None:
                sentence.set_comments(sentence.comments + "# text = \n")
                sentence.respell_text()
        elif value is not None or setting.removes:
            sentence.set_comments(with_comment(sentence.comments, setting.key, value))


@final
class ChangeSentence(Edit):
    def __init__(self, settings: list[Setting]) -> None:
        self.settings: Final = settings

    def run(self, m: Match, words: vec[i64]) -> None:
        _set_comments(m.sentence, self.settings, [setting.value.read(m) for setting in self.settings])


@final
class DeleteSentence(Edit):
    def run(self, m: Match, words: vec[i64]) -> None:
        m.sentence.regrouped().is_deleted = True
        m.sentence.count_edit()


@final
class JoinSentence(Edit):
    def __init__(self, relation: Value) -> None:
        self.relation: Final = relation

    def run(self, m: Match, words: vec[i64]) -> None:
        relation = self.relation.read(m)
        if relation is None or universal(relation) == "root":
            raise EditError("the next sentence's root needs a relation other than 'root' to be joined on")
        if m.sentence.regrouped().joins_as != relation:
            m.sentence.regrouped().joins_as = relation
            m.sentence.count_edit()


@final
class SplitOff(Edit):
    def __init__(self, settings: list[Setting]) -> None:
        self.settings: Final = settings

    def run(self, m: Match, words: vec[i64]) -> None:
        from treerewrite.trees.regrouping import split_off  # Few rules need it, and all start sooner so.

        values = [setting.value.read(m) for setting in self.settings]
        for word in words:
            m.count_step(m.tree.length)
            if m.tree.heads[word] != GONE or not m.tree.is_deleted(word):  # It may have left with another.
                _set_comments(split_off(m.sentence, word), self.settings, values)
