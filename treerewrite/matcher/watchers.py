"""Following rules as they run."""

from typing import Protocol

from treerewrite.trees.sentence import Sentence

Names = dict[str, int | list[int]]
"""The words of one match. An unbound name has 0, and one from `every` a list.

A line without a name appears as its keyword and a number, as in "dep#2".
"""


class Watcher(Protocol):
    """A rule is its index among the names of the rule set."""

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        """A match is about to be applied. Each word that it adds joins `words` under its name."""

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        """An action has run on these words. It altered something if `sentence.edits` has grown."""


class Recorder:
    """A watcher that keeps the words of each match."""

    def __init__(self) -> None:
        self.matches: list[Names] = []

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        self.matches.append(words)

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        pass
