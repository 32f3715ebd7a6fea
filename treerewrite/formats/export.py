"""Files of trees to files for a model, with rules applied on the way; and sequences back to trees."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.output import open_output, write_each, write_text
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.sources import Inputs, PathLike, Progress
from treerewrite.errors import DataError, TreerewriteError
from treerewrite.formats.columns import EMPTY_LINE, is_empty_line
from treerewrite.formats.factors import marian_vocabulary
from treerewrite.formats.lines import Lines, read_lines
from treerewrite.formats.sequences import read_actions, read_brackets
from treerewrite.formats.writers import Writer
from treerewrite.ruleset import Rules, rule_set
from treerewrite.trees.reader import build_sentence

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

READERS = {"brackets": read_brackets, "actions": read_actions}


def export(
    inputs: Inputs,
    output: PathLike | None,
    writer: Writer | str,
    *,
    rules: Rules = None,
    vocabulary: PathLike | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a line for each tree, in order. `vocabulary` names a `.fsv` file to write for Marian."""
    writer = Writer(writer) if isinstance(writer, str) else writer
    if vocabulary and writer.to != "marian":
        raise TreerewriteError("--vocabulary is only for --to marian")
    chunks = read_chunks(inputs, encoding, progress, whole_trees=writer.to != "text")
    lines_of = partial(_export_chunk, writer, rule_set(rules))
    if not vocabulary:
        write_each(output, lines_of, chunks, jobs)
        return
    tokens: set[bytes] = set()
    with open_output(output) as stream, closing(map_in_order(lines_of, chunks, jobs)) as parts:
        for part in parts:
            stream.write(part)
            tokens.update(part.split())
        write_text(vocabulary, marian_vocabulary(map(bytes.decode, tokens)))


def read_back(
    inputs: Inputs,
    output: PathLike | None,
    kind: str,
    *,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Lines of "brackets" or "actions" to CoNLL-U. A tree's `sent_id` is the number of its line."""
    if kind not in READERS:
        raise TreerewriteError(f"only {' and '.join(READERS)} can be read back, not '{kind}'")
    write_each(output, partial(_read_lines, kind), read_lines(inputs, encoding, progress), jobs)


def _export_chunk(writer: Writer, rules: RuleSet | None, chunk: Chunk) -> bytes:
    lines = []
    for sentence in iter(chunk.reader().read, None):
        if sentence.fault:  # It keeps its line, so that parallel files stay parallel.
            sentence = build_sentence([EMPTY_LINE])
        if rules is not None and not is_empty_line(sentence):
            rules.run(sentence)
        if sentence.size:
            lines.append(writer(sentence))
    return "\n".join([*lines, ""]).encode()


def _read_lines(kind: str, lines: Lines) -> bytes:
    blocks = []
    for nth, line in enumerate(lines.texts):
        try:
            words = READERS[kind](line) or [EMPTY_LINE]
            comments = (
                f"# sent_id = {lines.overall + nth}\n# text = {' '.join(word.form for word in words)}\n"
            )
            blocks.append(build_sentence(words, comments).block)
        except DataError as error:
            error.file, error.line = lines.file, lines.line + nth
            raise
    return b"\n\n".join([*blocks, b""])
