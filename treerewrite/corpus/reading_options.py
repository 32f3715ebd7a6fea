"""How input is read by everything inside a `with reading(...)` block: subfolders, and bad sentences."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from treerewrite.errors import DataError, TreerewriteError

OnError = Literal["stop", "keep"]


class Reading:
    """`bad_sentences` has an error for each sentence that was passed over."""

    def __init__(self, recursive: bool, keeps_going: bool, tell: Callable[[str], object]) -> None:
        self.recursive = recursive
        self.keeps_going = keeps_going
        self.bad_sentences: list[DataError] = []
        self._tell = tell
        self._told: set[str] = set()

    def tell(self, message: str) -> bool:
        """Say what was left out: once, though a job may read a file twice. Give whether it was news."""
        if message in self._told:
            return False
        self._told.add(message)
        self._tell(message)
        return True

    def pass_over(self, error: DataError) -> None:
        if self.tell(f"passed over: {error}"):
            self.bad_sentences.append(error)


_current: ContextVar[Reading | None] = ContextVar("reading", default=None)


def current() -> Reading:
    return _current.get() or Reading(False, False, warnings.warn)


def check_on_error(on_error: str) -> None:
    if on_error not in ("stop", "keep"):
        raise TreerewriteError(f"on_error is 'stop' or 'keep', not {on_error!r}")


@contextmanager
def reading(
    *, recursive: bool = False, on_error: OnError = "stop", tell: Callable[[str], object] = warnings.warn
) -> Iterator[Reading]:
    """With `recursive`, a folder includes its subfolders. With "keep", jobs go on past a bad sentence.

    `tell` is given a message for each sentence or file that is left out.
    """
    check_on_error(on_error)
    habits = Reading(recursive, on_error == "keep", tell)
    with _current.set(habits):
        yield habits
