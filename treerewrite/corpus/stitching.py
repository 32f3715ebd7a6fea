"""Joining passages into one output, and mending what only their neighbours could tell."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing

from treerewrite.corpus.passages import Passage


def stitched(passages: Iterable[Passage], archive: str = "") -> Iterator[bytes]:
    """The bytes to write. `archive` is what the passages are packed as."""
    with ExitStack() as stack:
        document = None
        for passage in _with_paragraph_ends(passages):
            entities = passage.entities
            if document is not None and (entities is None or entities.starts_document):
                yield from document.release()
            if entities is None:
                yield passage.data
                continue
            if document is None:
                from treerewrite.corpus.held_document import HeldDocument

                document = stack.enter_context(closing(HeldDocument(archive)))
            document.hold(passage.data, entities)
        if document is not None:
            yield from document.release()


def _with_paragraph_ends(passages: Iterable[Passage]) -> Iterator[Passage]:
    waiting: tuple[Passage, Passage] | None = None
    for passage in passages:
        if waiting:
            yield waiting[1] if passage.starts_paragraph else waiting[0]
        waiting = (passage, passage.at_paragraph_end) if passage.at_paragraph_end else None
        if not waiting:
            yield passage
    if waiting:
        yield waiting[0]
