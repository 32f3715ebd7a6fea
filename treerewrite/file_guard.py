"""The one check that a command destroys no file that it reads, and writes no file twice.

Whatever opens a user's file says so here, and so the guard also knows the files that no argument names:
imported rules, word lists, tables, and redirected standard input and output. It is on only inside `guarding`.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from treerewrite.errors import TreerewriteError

STANDARD = "-"
_STDIN, _STDOUT = 0, 1


class FileClash(TreerewriteError):
    """An output is one of the inputs, or another output."""


def is_same_file(one: str | int, other: str | int) -> bool:
    """Whether two names or descriptors lead to one ordinary file. A terminal or /dev/null can be shared."""
    try:
        first, second = os.stat(one), os.stat(other)
    except OSError, ValueError:
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


class _Guard:
    def __init__(self) -> None:
        self.read: set[str] = set()
        """The files that no output may replace."""
        self.written: list[str] = []
        self.rewrites_corpus = False

    def check(self, output: str, name: str) -> None:
        if is_same_file(output, _STDIN if name == STANDARD else name):
            shown = f"{output}, the standard input" if name == STANDARD else name
            raise FileClash(f"The output would replace {shown}, which this command reads.")


_guard: _Guard | None = None


@contextmanager
def guarding() -> Iterator[None]:
    global _guard
    _guard = _Guard()
    try:
        yield
    finally:
        _guard = None


def allow_rewriting() -> None:
    """Say that the output is a new version of the corpus that is read, and so may replace it."""
    if _guard:
        _guard.rewrites_corpus = True


def will_read(name: str, is_corpus: bool = False) -> None:
    if _guard is None:
        return
    if is_same_file(_STDIN if name == STANDARD else name, _STDOUT):
        shown = "on standard input" if name == STANDARD else name
        raise FileClash(f"Standard output goes to the input {shown}. Send it to another file.")
    if not (is_corpus and _guard.rewrites_corpus):
        _guard.read.add(name)
        for output in _guard.written:
            _guard.check(output, name)


def will_write(*outputs: str) -> None:
    """Name together all the outputs that must be different files."""
    if _guard is None:
        return
    for place, output in enumerate(outputs):
        if output == STANDARD:
            continue
        for other in (*outputs[:place], *outputs[place + 1 :]):
            same_name = os.path.realpath(other) == os.path.realpath(output) and not os.path.exists(output)
            if same_name or is_same_file(output, _STDOUT if other == STANDARD else other):
                raise FileClash(f"Two outputs would both be written to {output}.")
        for name in _guard.read:
            _guard.check(output, name)
        _guard.written.append(output)
