"""Projectivising files and back. Only a word's HEAD and DEPREL can change, so the round trip is exact."""

from collections.abc import Callable
from functools import partial

from treerewrite.corpus.chunks import Chunk, of_one_layout, read_chunks
from treerewrite.corpus.output import encoding_of_rewrite, write_each
from treerewrite.corpus.sources import Inputs, PathLike, Progress, expand
from treerewrite.formats.projective import DOWN, UP, Arcs, check_scheme, lift, lower
from treerewrite.trees.layout import DEPREL
from treerewrite.trees.projectivity import crossing_arcs
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

_MARKS = UP.encode(), DOWN.encode()


def projectivise(
    inputs: Inputs,
    output: PathLike | None = None,
    *,
    scheme: str = "exact",
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    check_scheme(scheme)
    _change_files(partial(_lift, scheme), inputs, output, encoding, jobs, progress)


def deprojectivise(
    inputs: Inputs,
    output: PathLike | None = None,
    *,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    _change_files(_lower, inputs, output, encoding, jobs, progress)


def _change_files(
    change: Callable[[Sentence], None],
    inputs: Inputs,
    output: PathLike | None,
    encoding: str,
    jobs: int | None,
    progress: Progress | None,
) -> None:
    files = expand(inputs)
    written_as = encoding_of_rewrite(files, output, encoding)
    chunks = of_one_layout(read_chunks(files, encoding, progress, whole_trees=True))
    write_each(output, partial(_change_chunk, change), chunks, jobs, written_as)


def _change_chunk(change: Callable[[Sentence], None], chunk: Chunk) -> bytes:
    blocks = []
    for sentence in iter(chunk.reader().read, None):
        change(sentence)
        blocks.append(write_sentence(sentence))
    return b"\n\n".join([*blocks, b""])


def _lift(scheme: str, sentence: Sentence) -> None:
    if len(crossing_arcs(sentence.tree)):
        _set_arcs(sentence, partial(lift, scheme=scheme))


def _lower(sentence: Sentence) -> None:
    if _MARKS[0] in sentence.block or _MARKS[1] in sentence.block:
        _set_arcs(sentence, lower)


def _set_arcs(sentence: Sentence, change: Callable[[list[int], list[str]], Arcs]) -> None:
    old = sentence.heads_in_order(), sentence.in_order(DEPREL)
    for word, (head, deprel, new_head, new_deprel) in enumerate(zip(*old, *change(*old), strict=True), 1):
        if new_head != head or new_deprel != deprel:
            sentence.relink(word, new_head, new_deprel)
