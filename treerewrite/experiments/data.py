"""Finding and reading the files that an experiment's settings name."""

from collections.abc import Iterable, Iterator, Sequence
from glob import glob
from pathlib import Path

from treerewrite.corpus.output import write_text
from treerewrite.errors import DataError, TreerewriteError, did_you_mean
from treerewrite.formats.lines import read_lines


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
    """Some columns of a file with tabs, a header row and no quoting."""
    lines = enumerate(lines_of(path), 1)
    header = [name.strip() for name in next(lines, (1, ""))[1].split("\t")]
    for name in columns:
        if name not in header:
            hint = did_you_mean(name, header) or f" The header row has: {', '.join(header)[:200]}"
            raise fault(path, 1, f"there is no column '{name}' between tabs.{hint}")
    places = list(map(header.index, columns))
    rows = []
    for number, line in lines:
        cells = line.split("\t")
        if not line.strip():
            continue
        if len(cells) != len(header):
            raise fault(path, number, f"the row has {len(cells)} columns, and the header {len(header)}")
        rows.append(tuple(cells[place].strip() for place in places))
    if not rows:
        raise TreerewriteError(f"{path} has no rows")
    return rows


def fault(path: Path, line: int, message: str) -> DataError:
    return DataError(message, line, file=str(path))
