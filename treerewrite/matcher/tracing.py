"""Recording in MISC which rules touched a word."""

from treerewrite.matcher.watchers import Names
from treerewrite.trees.sentence import Sentence

FIELD = "misc.Rule"


class Tracer:
    """A watcher that writes at the end of each sentence, so that no rule sees its marks."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self.touched: list[tuple[int, str]] = []
        self.edits = 0

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        self.edits = sentence.edits

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        if sentence.edits != self.edits:
            self.edits = sentence.edits
            self.touched += [(word, self.names[rule]) for word in words]

    def mark(self, sentence: Sentence) -> None:
        """Write `Rule=first,second`. A deleted word's marks go to the word that took over from it."""
        for touched, name in self.touched:
            if word := sentence.tree.heir(touched):
                earlier = sentence.get(word, FIELD)
                names = dict.fromkeys([*(earlier.split(",") if earlier else ()), name])
                sentence.set(word, FIELD, ",".join(names))
        self.forget()

    def forget(self) -> None:
        self.touched.clear()
