"""Text with one item a line, in batches that a worker can handle alone."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from treerewrite.corpus.chunks import MAX_SENTENCE_BYTES
from treerewrite.corpus.sources import Inputs, Progress, expand, read_pieces, shown
from treerewrite.errors import DataError
from treerewrite.trees.faults import wrong_bytes


class Lines(NamedTuple):
    """Lines of one file. The first is number `line` of that file, and number `overall` of all the input."""

    file: str
    line: int
    overall: int
    texts: list[str]


def read_lines(
    inputs: Inputs,
    encoding: str = "utf-8",
    progress: Progress | None = None,
    batch: int = 1000,
    errors: str = "strict",
) -> Iterator[Lines]:
    """Only a line feed ends a line, as for `wc -l`: anything else would put parallel files out of step.

    `errors` says what becomes of bytes that are not UTF-8, as for `bytes.decode`.
    """
    count = 1
    for name in expand(inputs):
        line = 1
        try:
            for data in _whole_lines(read_pieces(name, encoding, progress)):
                texts = _decode(data.removeprefix(BOM_UTF8), errors).split("\n")
                for at in range(0, len(texts), batch):
                    yield Lines(shown(name), line + at, count + at, texts[at : at + batch])
                line += len(texts)
                count += len(texts)
        except DataError as error:
            error.file = shown(name)
            error.line += line - 1
            raise


def _whole_lines(pieces: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for piece in pieces:
        whole, end, rest = (rest + piece).rpartition(b"\n")
        if end:
            yield whole
        elif len(rest) > MAX_SENTENCE_BYTES:
            raise DataError(f"the line is longer than {MAX_SENTENCE_BYTES >> 20} MiB, which is the limit")
    if b"\r" in rest.rstrip():
        raise DataError("lines end in a bare carriage return (CR). Save the file with LF or CRLF line ends")
    if rest.removeprefix(BOM_UTF8):
        yield rest


def _decode(data: bytes, errors: str) -> str:
    try:
        # A zero is valid in UTF-8, but in text it is half of a UTF-16 character.
        if errors == "strict" and b"\0" in data:
            at = data.index(b"\0")
            raise UnicodeDecodeError("utf-8", data, at, at + 1, "")
        return data.decode(errors=errors)
    except UnicodeDecodeError as error:
        raise DataError(wrong_bytes(error, "UTF-8 text"), data.count(b"\n", 0, error.start) + 1) from None
