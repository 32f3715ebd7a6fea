"""Rewriting a corpus chunk by chunk."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, pairwise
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

    def in_turn(self, chunks: Iterable[Chunk]) -> Generator[Rewritten]:
        """For rules that delete, split or join sentences, whose work on one chunk reaches into the next."""
        from treerewrite.ruleset.regrouper import Regrouper

        regrouper = None
        for chunk, following in pairwise(chain(chunks, [None])):
            assert chunk is not None
            regrouper = regrouper or Regrouper(
                chunk.layout, Tracer(self.program.names) if self.trace else None, self.keep
            )
            report = run_chunk(chunk.reader(), self.program, regrouper)
            is_last = following is None or following.starts_file or following.layout is not chunk.layout
            passages = passages_of(chunk, *regrouper.take(everything=is_last), self.archive)
            yield Rewritten(passages, report, regrouper.take_errors())
            if is_last:
                regrouper = None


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

    chunks = of_one_layout(chunks)
    results = (
        rewriter.in_turn(chunks)
        if rewriter.program.regroups
        else map_in_order(rewriter, chunks, jobs, scheduler)
    )
    with closing(results):
        for data in stitched(counted(results), rewriter.archive):
            write(data)
    return total
