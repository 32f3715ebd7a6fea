"""Rewriting a corpus chunk by chunk."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple

from treerewrite.compiler.program import Program
from treerewrite.compiler.tracing import Tracer
from treerewrite.corpus.chunks import Chunk, of_one_layout
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import SentenceError
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.writer import write_sentence


class Report:
    """What a run did. `matches` and `sentences_matched` have a count for each rule, by name.

    `kept` counts the sentences that were copied unchanged because of an error.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.sentences = self.words = self.changed = self.kept = 0
        self.matches = dict.fromkeys(names, 0)
        self.sentences_matched = self.matches.copy()

    def add(self, other: "Report") -> None:
        self.sentences += other.sentences
        self.words += other.words
        self.changed += other.changed
        self.kept += other.kept
        for name, count in other.matches.items():
            self.matches[name] += count
            self.sentences_matched[name] += other.sentences_matched[name]

    def as_json(self) -> dict[str, object]:
        rules = {
            n: {"matches": count, "sentences": self.sentences_matched[n]} for n, count in self.matches.items()
        }
        totals = {
            "sentences": self.sentences,
            "words": self.words,
            "changed": self.changed,
            "kept": self.kept,
        }
        return {**totals, "rules": rules}

    def __repr__(self) -> str:
        return f"<Report: {self.changed} of {self.sentences} sentences changed>"


class Rewritten(NamedTuple):
    data: bytes
    report: Report
    errors: list[SentenceError]


class Rewriter:
    """The function that is run on each chunk, wherever that is."""

    def __init__(self, program: Program, trace: bool = False, keep: bool = False) -> None:
        self.program = program
        self.trace = trace
        self.keep = keep

    def __call__(self, chunk: Chunk) -> Rewritten:
        names, run, layout = self.program.names, self.program.run, chunk.layout
        matches, matched = [0] * len(names), [0] * len(names)
        words = changed = notes = 0
        failures: list[tuple[int, SentenceError]] = []
        blocks = chunk.blocks()
        for nth, block in enumerate(blocks):
            try:
                sentence = parse_sentence(block, layout)
                tracer = Tracer(names) if self.trace else None
                fired = run(sentence, tracer)
                if fired:
                    if tracer:
                        tracer.mark(sentence)
                    blocks[nth] = written = write_sentence(sentence)
                    changed += written != block
                    for rule, count in fired.items():
                        matches[rule] += count
                        matched[rule] += 1
                else:
                    blocks[nth] = sentence.block
                words += sentence.size
                notes += not sentence.size
            except SentenceError as error:
                failures.append((nth, error.with_traceback(None)))
                if not self.keep:
                    break
        lines = chunk.lines() if failures else []
        for nth, failure in failures:
            chunk.locate(failure, lines[nth])
            if not self.keep:
                raise failure
        report = Report(names)
        report.sentences, report.words, report.changed, report.kept = (
            len(blocks) - notes,
            words,
            changed,
            len(failures),
        )
        report.matches = dict(zip(names, matches, strict=True))
        report.sentences_matched = dict(zip(names, matched, strict=True))
        return Rewritten(b"\n\n".join([*blocks, b""]), report, [failure for _, failure in failures])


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
