"""What a run of rules did."""

from collections.abc import Iterable


class Report:
    """What a run did. `matches` and `sentences_matched` have a count for each rule, by name.

    `kept` counts the sentences that were copied unchanged because of an error, `unfinished` those that end
    with a word that has no head, and `dissolved` the multiword tokens that fell apart into their words.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.sentences = self.words = self.changed = self.kept = self.unfinished = self.dissolved = 0
        self.matches = dict.fromkeys(names, 0)
        self.sentences_matched = self.matches.copy()

    def add(self, other: Report) -> None:
        self.sentences += other.sentences
        self.words += other.words
        self.changed += other.changed
        self.kept += other.kept
        self.unfinished += other.unfinished
        self.dissolved += other.dissolved
        for name, count in other.matches.items():
            self.matches[name] += count
            self.sentences_matched[name] += other.sentences_matched[name]

    def as_json(self) -> dict[str, object]:
        rules = {
            n: {"matches": count, "sentences": self.sentences_matched[n]} for n, count in self.matches.items()
        }
        totals = {
            "sentences": self.sentences,
            "words": self.words,
            "changed": self.changed,
            "kept": self.kept,
            "unfinished": self.unfinished,
            "dissolved": self.dissolved,
        }
        return {**totals, "rules": rules}

    def __repr__(self) -> str:
        return f"<Report: {self.changed} of {self.sentences} sentences changed>"
