"""Some sentences of a corpus, made into a file that stands by itself."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from treerewrite.corpus.chunks import Document
from treerewrite.corpus.passages import Passage, passage_of
from treerewrite.corpus.stitching import stitched
from treerewrite.errors import TreerewriteError
from treerewrite.trees import paragraphs
from treerewrite.trees.comments import comment_value
from treerewrite.trees.layout import ENTITY_DECLARATION, Layout
from treerewrite.trees.spans import links

_COLUMNS = re.compile(rb"#(?<![^\n]#)[ \t]*global\.columns[ \t]*=.*\n")


class Excerpt(NamedTuple):
    block: bytes
    layout: Layout
    document: Document | None


def as_file(excerpts: Iterable[Excerpt]) -> Iterator[bytes]:
    """The sentences, with the declarations that they need and without links to what is left out."""
    return stitched(_passages(excerpts))


def _passages(excerpts: Iterable[Excerpt]) -> Iterator[Passage]:
    previous: Excerpt | None = None
    for excerpt in excerpts:
        layout, block = excerpt.layout, _COLUMNS.sub(b"", excerpt.block)
        if previous and layout.names != previous.layout.names:
            raise TreerewriteError("the files have different columns, so they cannot go into one output")
        starts_document = previous is None or excerpt.document != previous.document
        if excerpt.document and starts_document:
            block = _document_header(block, layout, excerpt.document, previous is None) + block
        if previous is None and not layout.plain:
            block = f"# global.columns = {' '.join(layout.names)}\n".encode() + block
        previous = excerpt

        linked = links.antecedents(block) if excerpt.document else set()
        passage = passage_of(block + b"\n\n", layout, "", starts_document, linked)
        if spaced := paragraphs.with_space_at_end(block, layout):
            other = passage_of(spaced + b"\n\n", layout, "", starts_document, linked)
            passage = passage._replace(at_paragraph_end=other)
        yield passage


def _document_header(block: bytes, layout: Layout, document: Document, is_first: bool) -> bytes:
    """GUM numbers the entities of each document from 1, so without `# newdoc` they would merge."""
    header = b""
    if comment_value(block.decode(), ENTITY_DECLARATION) is None:
        header += f"# {ENTITY_DECLARATION} = {'-'.join(layout.entity_attributes)}\n".encode()
    if not paragraphs.starts_document(block) and (document.newdoc or not is_first):
        header += (document.newdoc or b"# newdoc") + b"\n"
    return header
