"""Files of CoNLL-U, cut at blank lines into chunks that a worker can handle alone."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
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
_ENTITY_DECLARATION = re.compile(rb"#[ \t]*global\.Entity[ \t]*=[ \t]*(\S+)")
_COMMENTS = re.compile(rb"(?:#.*\n)+")
_NEWDOC = re.compile(rb"#(?<![^\n]#)[ \t]*newdoc(?![^\s=])[^\r\n]*")


class Document(NamedTuple):
    """Where a document starts, and its `# newdoc` line. The start of a file needs none."""

    file: str
    line: int
    newdoc: bytes


class Chunk(NamedTuple):
    """Whole sentences of one file. `line` is the number in that file of the first line of `data`."""

    file: str
    line: int
    data: bytes
    layout: Layout
    document: Document | None = None
    """The document that is open where `data` starts, if the file has declared entities."""
    starts_file: bool = False
    document_comments: bytes = b""
    """Those of the last sentence before it that had `# newdoc`."""
    whole_trees: bool = False
    lenient: bool = False
    """These two are the reader's."""

    def documents(self) -> list[Document]:
        """`document`, and those that start in this chunk."""
        if self.document is None:
            return []
        documents, line, at = [self.document], self.line, 0
        for newdoc in _NEWDOC.finditer(self.data):
            line, at = line + count_lines(self.data[at : newdoc.start()]), newdoc.start()
            documents.append(Document(self.file, line, newdoc[0]))
        return documents

    def reader(self) -> Reader:
        data = _RETURNS.sub(b"\n", self.data) if b"\r" in self.data else self.data
        reader = Reader(data, self.layout, self.file, self.line)
        reader.whole_trees, reader.lenient = self.whole_trees, self.lenient
        reader.document = self.document_comments
        return reader

    def sentences(self) -> list[Sentence]:
        """The trees. Comments that stand by themselves are passed over."""
        return self.reader().trees()


def chunk_of(sentence: Sentence) -> Chunk:
    """A chunk with just the input of one sentence."""
    return Chunk(
        sentence.file,
        sentence.line,
        sentence.block + b"\n\n",
        sentence.layout,
        document_comments=sentence.document,
    )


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
    return _with_entity_declarations(_cut_at_blank_lines(pieces, file))


def _with_entity_declarations(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Tell each chunk of one file what `# global.Entity` holds for it, and which document it starts in.

    Files that were joined end to end may declare it anywhere. A chunk is cut where it changes.
    """
    declared: Layout | None = None
    document: Document | None = None
    comments = b""
    for nth, chunk in enumerate(chunks):
        starts = {0: declared or chunk.layout}
        for start, attributes in _entity_declarations(chunk.data):
            if declared is None or attributes != declared.entity_attributes:
                starts[start] = declared = Layout(chunk.layout.names, attributes)
        for start, end in pairwise([*starts, len(chunk.data)]):
            line, layout = chunk.line + chunk.data.count(b"\n", 0, start), starts[start]
            if layout.entity_attributes:
                document = document or Document(chunk.file, line, b"")
            part = Chunk(
                chunk.file, line, chunk.data[start:end], layout, document, not (nth or start), comments
            )
            yield part
            comments = _last_document_comments(part.data) or comments
            if document:
                document = part.documents()[-1]


def _entity_declarations(data: bytes) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where each sentence that has one starts, and the attributes that it lists."""
    at = 0
    while (at := data.find(b"global.Entity", at + 1)) >= 0:
        line_start = data.rfind(b"\n", 0, at) + 1
        if declaration := _ENTITY_DECLARATION.match(data, line_start):
            yield _sentence_start(data, line_start), tuple(declaration[1].decode(errors="replace").split("-"))


def _sentence_start(data: bytes, line_start: int) -> int:
    while line_start and data[(above := data.rfind(b"\n", 0, line_start - 1) + 1) : line_start].strip():
        line_start = above
    return line_start


def _last_document_comments(data: bytes) -> bytes:
    at = len(data)
    while (at := data.rfind(b"newdoc", 0, at)) >= 0:
        line_start = data.rfind(b"\n", 0, at) + 1
        if _NEWDOC.match(data, line_start) and (
            found := _COMMENTS.match(data, _sentence_start(data, line_start))
        ):
            return _RETURNS.sub(b"\n", found[0])
    return b""


def _cut_at_blank_lines(pieces: Iterable[bytes], file: str) -> Iterator[Chunk]:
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
