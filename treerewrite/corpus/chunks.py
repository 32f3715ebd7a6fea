"""Files of CoNLL-U, cut at blank lines into chunks that a worker can handle alone."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from treerewrite.corpus.screening import screened
from treerewrite.corpus.sources import PIECE_BYTES, Inputs, Progress, expand, read_pieces, shown
from treerewrite.errors import DataError, TreerewriteError
from treerewrite.trees import faults
from treerewrite.trees.layout import PLAIN, Layout, declared_layout
from treerewrite.trees.reader import Reader
from treerewrite.trees.scanning import count_lines
from treerewrite.trees.sentence import Sentence

MAX_SENTENCE_BYTES = 8 << 20

_UP_TO_LAST_BLANK_LINE = re.compile(rb".*\n[^\S\n]*+\n", re.DOTALL)
_RETURNS = re.compile(rb"\r\r?\n")


class Chunk(NamedTuple):
    """Whole sentences of one file. `line` is the number in that file of the first line of `data`."""

    file: str
    line: int
    data: bytes
    layout: Layout
    whole_trees: bool = False
    lenient: bool = False
    """These two are the reader's."""

    def reader(self) -> Reader:
        data = _RETURNS.sub(b"\n", self.data) if b"\r" in self.data else self.data
        reader = Reader(data, self.layout, self.file, self.line)
        reader.whole_trees, reader.lenient = self.whole_trees, self.lenient
        return reader

    def sentences(self) -> list[Sentence]:
        """The trees. Comments that stand by themselves are passed over."""
        return self.reader().trees()


def chunk_of(sentence: Sentence) -> Chunk:
    """A chunk with just the input of one sentence."""
    return Chunk(sentence.file, sentence.line, sentence.block + b"\n\n", sentence.layout)


def read_chunks(
    inputs: Inputs, encoding: str = "utf-8", progress: Progress | None = None, whole_trees: bool = False
) -> Iterator[Chunk]:
    """The chunks of files, folders or standard input ("-"), in order."""
    files = (cut(read_pieces(name, encoding, progress), shown(name)) for name in expand(inputs))
    return screened(chain.from_iterable(files), whole_trees)


def text_chunks(text: str, name: str = "<text>") -> Iterator[Chunk]:
    """The chunks of CoNLL-U that is already in memory."""
    starts = range(0, len(text), PIECE_BYTES)
    return screened(cut((text[at : at + PIECE_BYTES].encode(errors="surrogatepass") for at in starts), name))


def read_sentences(
    inputs: Inputs, encoding: str = "utf-8", *, whole_trees: bool = False
) -> Iterator[Sentence]:
    """The trees of files, folders or standard input, one at a time."""
    chunks = read_chunks(inputs, encoding, None, whole_trees)
    return (s for chunk in chunks for s in iter(chunk.reader().read, None) if s.size)


def parse_text(text: str, name: str = "<text>") -> list[Sentence]:
    """The trees of CoNLL-U that is already in memory."""
    return [sentence for chunk in text_chunks(text, name) for sentence in chunk.sentences()]


def of_one_layout(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The chunks, provided that they can be written to one file."""
    first: tuple[str, Layout] | None = None
    for chunk in chunks:
        first = first or (chunk.file, chunk.layout)
        if chunk.layout.names != first[1].names:
            raise TreerewriteError(
                f"{chunk.file} has other columns than {first[0]}, "
                "so they cannot go into one output. Use --output-dir"
            )
        yield chunk


def cut(pieces: Iterable[bytes], file: str) -> Iterator[Chunk]:
    """Regroup the pieces of one file so that each chunk ends with a blank line."""
    line, rest, layout = 1, b"", None
    try:
        for piece in chain(pieces, [b"\n\n"]):
            if line == 1 and not rest:
                piece = piece.removeprefix(BOM_UTF8)
            whole = _UP_TO_LAST_BLANK_LINE.match(piece)
            if not whole:  # A blank line may straddle two pieces.
                piece, rest = rest + piece, b""
                whole = _UP_TO_LAST_BLANK_LINE.match(piece)
            if whole:
                data, rest = rest + memoryview(piece)[: whole.end()], b""
                if not data.isspace():
                    layout = layout or declared_layout(data)
                    yield Chunk(file, line, data, layout)
                line += count_lines(data)
                rest = piece[whole.end() :]
            elif len(piece) > MAX_SENTENCE_BYTES:
                raise _endless(piece[:PIECE_BYTES], layout)
            else:
                rest = piece
    except DataError as error:
        error.file = file
        error.line += line - 1 + rest.count(b"\n")
        raise


def _endless(start: bytes, layout: Layout | None) -> DataError:
    """The error for a sentence without an end, with the cause if its first lines show one."""
    error = DataError(
        f"there is no blank line in {MAX_SENTENCE_BYTES >> 20} MiB, which is the limit for one sentence"
    )
    try:
        faults.refuse(start.rpartition(b"\n")[0] or start[:1000], layout or PLAIN)
    except DataError as first:
        error.sent_id = first.sent_id
        if "out of range" not in first.cause:
            error.cause += f". At line {first.line} of that sentence, {first.cause}"
    return error
