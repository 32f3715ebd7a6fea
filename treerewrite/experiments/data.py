"""Finding and reading the files that an experiment's settings name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from glob import glob
from pathlib import Path

from treerewrite.corpus.output import write_text
from treerewrite.errors import DataError, TreerewriteError, did_you_mean
from treerewrite.formats.lines import read_lines

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def find_files(data: Path, pattern: str) -> list[Path]:
    """The files that a pattern with `*` matches in the data folder, in name order."""
    found = [data / name for name in sorted(glob(pattern, root_dir=data)) if (data / name).is_file()]
    if not found:
        raise TreerewriteError(f"no file matches {data / pattern}. Name the data folder with --data")
    return found


def find_file(data: Path, name: str, hint: str = "Name the data folder with --data") -> Path:
    """A file in the data folder or, failing that, in the working folder."""
    for path in (data / name, Path(name)):
        if path.is_file():
            return path
    raise TreerewriteError(f"there is no file {name} in {data} or in the working folder. {hint}")


def lines_of(path: Path) -> Iterator[str]:
    return (text.removesuffix("\r") for lines in read_lines(path) for text in lines.texts)


def save_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def read_table(path: Path, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """Some columns of a file with tabs and a header row.

    A quotation mark is text, unless all of them stand where a spreadsheet would put them.
    """
    lines = [(number, line.split("\t")) for number, line in enumerate(lines_of(path), 1) if line.strip()]
    if all(_QUOTED.fullmatch(cell) for _, cells in lines for cell in cells if '"' in cell):
        for _, cells in lines:
            cells[:] = [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in cells]
    if len(lines) < 2:
        raise TreerewriteError(f"{path} has no rows below a header")
    first, header = lines[0][0], [name.strip().lower() for name in lines[0][1]]
    for name in columns:
        if name.lower() not in header:
            hint = did_you_mean(name, header, 0.7) or f" The header row has: {', '.join(header)[:200]}"
            raise fault(path, first, f"there is no column '{name}' between tabs.{hint}")
    for number, cells in lines:
        if len(cells) != len(header):
            raise fault(path, number, f"the row has {len(cells)} columns, and the header {len(header)}")
    places = [header.index(name.lower()) for name in columns]
    return [tuple(cells[place].strip() for place in places) for _, cells in lines[1:]]


def fault(path: Path, line: int, message: str) -> DataError:
    return DataError(message, line, file=str(path))
