"""Finding the sentences that a user names."""

from collections.abc import Sequence

from treerewrite.corpus.chunks import read_sentences
from treerewrite.corpus.sources import Inputs
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.trees.fields import nfc
from treerewrite.trees.sentence import Sentence

_SUGGESTED_FROM = 5000


def pick(inputs: Inputs, names: Sequence[str], encoding: str = "utf-8") -> list[Sentence]:
    """For each name, the first sentence with that sent_id or, if there is none, with that number from 1."""
    wanted = dict.fromkeys(nfc(name.strip()) for name in names)
    by_id: dict[str, Sentence] = {}
    by_number: dict[str, Sentence] = {}
    seen: list[str] = []
    number = 0
    for number, sentence in enumerate(read_sentences(inputs, encoding), 1):
        sent_id = nfc(sentence.sent_id or "")
        if sent_id in wanted:
            by_id.setdefault(sent_id, sentence)
            if len(by_id) == len(wanted):
                break
        if str(number) in wanted:
            by_number[str(number)] = sentence
        if sent_id and number <= _SUGGESTED_FROM:
            seen.append(sent_id)
    found = by_number | by_id
    for name in wanted:
        if name not in found:
            raise TreerewriteError(
                f"there is no sentence '{name}' among the {number:,} of the input.{did_you_mean(name, seen)}"
            )
    return [found[name] for name in wanted]
