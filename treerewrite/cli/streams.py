"""Standard output and error, set up for reports: UTF-8 in any locale, and no failure if nobody reads them."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _MayGoUnread(io.FileIO):
    """A pipe whose reader may leave, as `head` does. The job goes on, and ends with its own exit status."""

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes


def _for_reports(stream: TextIO, errors: str, line_buffering: bool) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
        return stream
    buffer = io.BufferedWriter(_MayGoUnread(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", errors, "\n", line_buffering)


def set_up() -> None:
    """Results are written by `corpus.output`, for which a closed pipe does end the job."""
    # Python gives None for a stream that was closed before it started, as by `2>&-`.
    sys.stdout = sys.stdout and _for_reports(sys.stdout, "surrogateescape", line_buffering=False)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    else:
        sys.stderr = _for_reports(sys.stderr, "backslashreplace", line_buffering=True)
