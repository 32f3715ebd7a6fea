"""Rewriting a corpus chunk by chunk."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple

from treerewrite.corpus.archives import pack
from treerewrite.corpus.chunks import Chunk, of_one_layout
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import SentenceError
from treerewrite.matcher.program import Program
from treerewrite.matcher.tracing import Tracer
from treerewrite.ruleset.chunk_loop import Writing, run_chunk
from treerewrite.ruleset.report import Report


class Rewritten(NamedTuple):
    data: bytes
    report: Report
    errors: list[SentenceError]


class Rewriter:
    """The function that is run on each chunk, wherever that is."""

    def __init__(self, program: Program, trace: bool = False, keep: bool = False, archive: str = "") -> None:
        self.program = program
        self.trace = trace
        self.keep = keep
        self.archive = archive
        """The ending of the archive that the result is packed for."""

    def __call__(self, chunk: Chunk) -> Rewritten:
        writing = Writing(Tracer(self.program.names) if self.trace else None, self.keep)
        report = run_chunk(chunk.reader(), self.program, writing)
        return Rewritten(pack(self.archive, b"\n\n".join([*writing.blocks, b""])), report, writing.errors)


def rewrite(
    rewriter: Rewriter,
    chunks: Iterable[Chunk],
    write: Callable[[bytes], object],
    jobs: int | None,
    scheduler: str | None = None,
    on_kept: Callable[[SentenceError], None] | None = None,
) -> Report:
    total = Report(rewriter.program.names)
    with closing(map_in_order(rewriter, of_one_layout(chunks), jobs, scheduler)) as results:
        for data, report, errors in results:
            write(data)
            total.add(report)
            if on_kept:
                for error in errors:
                    on_kept(error)
    return total
