"""Finding the sentences that a user names."""

from collections.abc import Iterator, Sequence

from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.sources import Inputs
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.trees.fields import nfc
from treerewrite.trees.sentence import Sentence

_SUGGESTED_FROM = 5000


def pick(inputs: Inputs, names: Sequence[str], encoding: str = "utf-8") -> list[Sentence]:
    """For each name, the first sentence with that sent_id or, if there is none, with that number from 1."""
    return [next(chunk.sentences()) for chunk in pick_chunks(inputs, names, encoding)]


def pick_chunks(inputs: Inputs, names: Sequence[str], encoding: str = "utf-8") -> list[Chunk]:
    """The same sentences, each as a chunk that knows its file and line."""
    wanted = dict.fromkeys(nfc(name.strip()) for name in names)
    by_id: dict[str, Chunk] = {}
    by_number: dict[str, Chunk] = {}
    seen: list[str] = []
    number = 0
    for number, (chunk, sentence) in enumerate(_one_by_one(inputs, encoding), 1):
        sent_id = nfc(sentence.sent_id or "")
        if sent_id in wanted:
            by_id.setdefault(sent_id, chunk)
            if len(by_id) == len(wanted):
                break
        if str(number) in wanted:
            by_number[str(number)] = chunk
        if sent_id and number <= _SUGGESTED_FROM:
            seen.append(sent_id)
    found = by_number | by_id
    for name in wanted:
        if name not in found:
            raise TreerewriteError(
                f"there is no sentence '{name}' among the {number:,} of the input.{did_you_mean(name, seen)}"
            )
    return [found[name] for name in wanted]


def _one_by_one(inputs: Inputs, encoding: str) -> Iterator[tuple[Chunk, Sentence]]:
    for chunk in read_chunks(inputs, encoding):
        for block, line in zip(chunk.blocks(), chunk.lines(), strict=True):
            alone = Chunk(chunk.file, line, block + b"\n\n", chunk.layout)
            for sentence in alone.sentences():
                yield alone, sentence
