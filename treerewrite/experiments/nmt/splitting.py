"""A parallel corpus in three parts that share no book and no sentence."""

import re
from pathlib import Path

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.experiments.data import read_table, save_lines
from treerewrite.experiments.nmt.options import Corpus

PARTS = ("test", "dev", "train")
"""The files hold them in this order."""
SOURCE, TARGET = "source.txt", "target.txt"
_NOT_LETTERS = re.compile(r"[\W_]+")


def split(table: Path, corpus: Corpus, source: str, target: str, folder: Path) -> dict[str, int]:
    """Write both sides, and count each part's rows and those left out.

    A row is a duplicate if either side has been seen, whatever its case and punctuation. The test part is
    taken first, so that it is the training part that gives way.
    """
    rows = read_table(table, [corpus.section, source, target])
    sections = [row[0].partition(".")[0] for row in rows]
    if unknown := sorted({*corpus.dev, *corpus.test} - {*sections}):
        raise TreerewriteError(f"{table} has no section {unknown[0]}.{did_you_mean(unknown[0], {*sections})}")
    part_of = dict.fromkeys(corpus.dev, "dev") | dict.fromkeys(corpus.test, "test")
    counts = dict.fromkeys([*PARTS, "duplicates", "too long or empty"], 0)
    seen: set[tuple[int, str]] = set()
    kept = []
    for part in PARTS:
        for section, (_, *sides) in zip(sections, rows, strict=True):
            if part_of.get(section, "train") != part or 0 < corpus.rows <= counts[part]:
                continue
            keys = {*enumerate(_NOT_LETTERS.sub("", side).casefold() for side in sides)}
            if not all(sides) or (part == "train" and max(len(s.split()) for s in sides) > corpus.longest):
                counts["too long or empty"] += 1
            elif keys & seen:
                counts["duplicates"] += 1
            else:
                counts[part] += 1
                kept.append(sides)
            seen |= keys
        if not counts[part]:
            raise TreerewriteError(f"no row of {table} is left for the {part} part")
    for name, lines in zip((SOURCE, TARGET), zip(*kept, strict=True), strict=True):
        save_lines(folder / name, lines)
    return counts


def part(counts: dict[str, int], name: str) -> slice:
    """Where a part's rows are in the files."""
    start = sum(counts[earlier] for earlier in PARTS[: PARTS.index(name)])
    return slice(start, start + counts[name])
