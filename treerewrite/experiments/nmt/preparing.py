"""Stages from trees and target text to lines of subwords, as `export --to factors` writes them."""

from itertools import islice
from pathlib import Path

from treerewrite.corpus.chunks import read_sentences
from treerewrite.corpus.output import open_output
from treerewrite.experiments.data import lines_of, save_lines
from treerewrite.experiments.nmt.splitting import part
from treerewrite.formats.columns import column
from treerewrite.formats.export import export
from treerewrite.formats.factors import write_nematus
from treerewrite.formats.subwords import Subwords, train_subwords
from treerewrite.formats.writers import Writer
from treerewrite.ruleset import RuleSet

SUBWORDS, TOKENS = "source.model", "tokens.txt"


def segment(trees: Path, target: Path, counts: dict[str, int], size: int, folder: Path) -> None:
    """Learn subwords from each side's training part. Keep the source's model, and the target's tokens."""
    first = part(counts, "train").start
    training = islice(read_sentences(trees), first, None)
    source = train_subwords((" ".join(column(sentence, "form")) for sentence in training), size)
    with open_output(folder / SUBWORDS) as stream:
        stream.write(source)
    writer = Subwords(train_subwords(islice(lines_of(target), first, None), size))
    cut = ([piece for word in line.split() for piece in writer.pieces(word)] for line in lines_of(target))
    save_lines(folder / TOKENS, (write_nematus([pieces]) for pieces in cut))


def factorise(trees: Path, subwords: Path, factors: list[str], rules: RuleSet | None, folder: Path) -> None:
    writer = Writer("factors", ["form", *factors], Subwords(subwords))
    export(trees, folder / TOKENS, writer, rules=rules, jobs=1)
    if not factors:  # Without the B/I/E/O tags, which are a factor too.
        lines = [[token.partition("|")[0] for token in line.split()] for line in lines_of(folder / TOKENS)]
        save_lines(folder / TOKENS, map(" ".join, lines))
