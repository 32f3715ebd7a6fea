"""Rewriting a corpus chunk by chunk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from treerewrite.corpus.chunks import Chunk, of_one_layout
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.passages import Passage, passages_of
from treerewrite.corpus.stitching import stitched
from treerewrite.errors import SentenceError
from treerewrite.matcher.program import Program
from treerewrite.matcher.tracing import Tracer
from treerewrite.ruleset.chunk_loop import Writing, run_chunk
from treerewrite.ruleset.report import Report


class Rewritten(NamedTuple):
    passages: list[Passage]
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
        passages = passages_of(chunk, writing.blocks, writing.replaced, self.archive)
        return Rewritten(passages, report, writing.errors)


def rewrite(
    rewriter: Rewriter,
    chunks: Iterable[Chunk],
    write: Callable[[bytes], object],
    jobs: int | None,
    scheduler: str | None = None,
    on_kept: Callable[[SentenceError], None] | None = None,
) -> Report:
    total = Report(rewriter.program.names)

    def counted(results: Iterable[Rewritten]) -> Iterator[Passage]:
        for passages, report, errors in results:
            yield from passages
            total.add(report)
            if on_kept:
                for error in errors:
                    on_kept(error)

    with closing(map_in_order(rewriter, of_one_layout(chunks), jobs, scheduler)) as results:
        for data in stitched(counted(results), rewriter.archive):
            write(data)
    return total
