"""What a worker makes of a chunk: its sentences, mended as far as the chunk alone can tell."""

from itertools import pairwise
from typing import NamedTuple

from treerewrite.corpus.archives import pack
from treerewrite.corpus.chunks import Chunk
from treerewrite.trees import paragraphs
from treerewrite.trees.layout import Layout
from treerewrite.trees.spans import links


class Entities(NamedTuple):
    """What a passage adds to the knowledge of its document, and what it needs of it."""

    layout: Layout
    starts_document: bool
    mentioned: set[str]
    lost: set[str]
    """Links to these must go, unless another passage of the document mentions them."""
    antecedents: set[str]
    lines: bytes
    """The passage unpacked, if it has links."""


class Passage(NamedTuple):
    """Whole sentences, each with its blank line, ready to write unless their neighbours say otherwise."""

    data: bytes
    starts_paragraph: bool
    entities: Entities | None = None
    at_paragraph_end: Passage | None = None
    """What to write instead if the next passage starts a paragraph."""


def passage_of(
    lines: bytes, layout: Layout, archive: str, starts_document: bool, once_mentioned: set[str]
) -> Passage:
    """A passage from one document. Those of `once_mentioned` that it does not mention are lost."""
    entities = None
    if layout.entity_attributes:
        mentioned, linked = links.mentioned(lines, layout), links.antecedents(lines)
        lost = once_mentioned - mentioned
        entities = Entities(layout, starts_document, mentioned, lost, linked, lines if linked else b"")
    return Passage(pack(archive, lines), paragraphs.starts_paragraph(lines), entities)


def passages_of(chunk: Chunk, blocks: list[bytes], replaced: dict[int, bytes], archive: str) -> list[Passage]:
    """`blocks` are the sentences to write, and `replaced` has the input of those that differ from it."""
    if not blocks:
        return []
    layout, last = chunk.layout, len(blocks) - 1
    paragraphs.mend_paragraph_ends(blocks, replaced, layout)
    spaced = paragraphs.with_space_it_had(replaced[last], blocks[last], layout) if last in replaced else None

    def given(start: int, end: int) -> bytes:
        return _joined([replaced[nth] for nth in range(start, end) if nth in replaced])

    def open_passage(start: int, end: int, lines: bytes) -> Passage:
        """Its document may go on in other chunks."""
        starts = paragraphs.starts_document(lines) or (chunk.starts_file and not start)
        once_mentioned = links.mentioned(given(start, end), layout) if layout.entity_attributes else set()
        return passage_of(lines, layout, archive, starts, once_mentioned)

    passages: list[Passage] = []
    rest = 0
    if layout.entity_attributes:
        starts = [nth for nth, block in enumerate(blocks) if paragraphs.starts_document(block)]
        if starts and starts[0]:
            passages.append(open_passage(0, starts[0], _joined(blocks[: starts[0]])))
        # Whole documents are done with here, and are packed together because they may be tiny.
        if whole := [
            links.without_orphaned_links(given(start, end), _joined(blocks[start:end]), layout)
            for start, end in pairwise(starts)
        ]:
            passages.append(Passage(pack(archive, b"".join(whole)), True))
        rest = starts[-1] if starts else 0
    ending = open_passage(rest, last + 1, _joined(blocks[rest:]))
    if spaced is not None:
        other = open_passage(rest, last + 1, _joined([*blocks[rest:last], spaced]))
        ending = ending._replace(at_paragraph_end=other)
    return [*passages, ending]


def _joined(blocks: list[bytes]) -> bytes:
    return b"\n\n".join([*blocks, b""])
