"""Finding the files that an experiment's settings name."""

from glob import glob
from pathlib import Path

from treerewrite.errors import TreerewriteError


def find_files(data: Path, pattern: str) -> list[Path]:
    """The files that a pattern with `*` matches in the data folder, in name order."""
    found = [data / name for name in sorted(glob(pattern, root_dir=data)) if (data / name).is_file()]
    if not found:
        raise TreerewriteError(f"no file matches {data / pattern}. Name the data folder with --data")
    return found
