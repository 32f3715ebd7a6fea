"""Projectivising files and back. Only a word's HEAD and DEPREL can change, so the round trip is exact."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from treerewrite.corpus.chunks import Chunk, of_one_layout, read_chunks
from treerewrite.corpus.output import open_output
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.sources import Inputs, PathLike, Progress
from treerewrite.errors import DataError
from treerewrite.formats.projective import Tree, lift, lower
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence

Change = Callable[[list[int], list[str]], Tree]


def projectivise(
    inputs: Inputs,
    output: PathLike | None = None,
    *,
    scheme: str = "exact",
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    _change_files(partial(lift, scheme=scheme), inputs, output, encoding, jobs, progress)


def deprojectivise(
    inputs: Inputs,
    output: PathLike | None = None,
    *,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    _change_files(lower, inputs, output, encoding, jobs, progress)


def _change_files(
    change: Change,
    inputs: Inputs,
    output: PathLike | None,
    encoding: str,
    jobs: int | None,
    progress: Progress | None,
) -> None:
    chunks = of_one_layout(read_chunks(inputs, encoding, progress))
    changed = map_in_order(partial(_change_chunk, change), chunks, jobs)
    with open_output(output) as stream, closing(changed):
        stream.writelines(changed)


def _change_chunk(change: Change, chunk: Chunk) -> bytes:
    blocks = chunk.blocks()
    for nth, block in enumerate(blocks):
        try:
            blocks[nth] = _with_arcs(parse_sentence(block, chunk.layout), change)
        except DataError as error:
            chunk.locate(error, chunk.lines()[nth])
            raise
    return b"\n\n".join([*blocks, b""])


def _with_arcs(sentence: Sentence, change: Change) -> bytes:
    before = sentence.head[1:], sentence.deprel[1:]
    heads, deprels = change(*before)
    if (heads, deprels) == before:
        return sentence.block
    id_at, head_at, deprel_at = map(sentence.layout.names.index, ("ID", "HEAD", "DEPREL"))
    rows = [line.split("\t") for line in sentence.block.decode().split("\n")]
    words = [row for row in rows[sentence.comments.count("\n") :] if row[id_at].isdigit()]
    for row, head, deprel in zip(words, heads, deprels, strict=True):
        row[head_at], row[deprel_at] = str(head), deprel
    return "\n".join(map("\t".join, rows)).encode()
