"""Writing a file so that it is either the old one or the whole new one."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from treerewrite.corpus.sources import STANDARD, PathLike, through_archive
from treerewrite.errors import TreerewriteError

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/dev/fd/[0-9]+|/proc/[^/]+/fd/[0-9]+")


@contextmanager
def open_output(path: PathLike | None) -> Iterator[IO[bytes]]:
    """A stream to a file, packed if its name asks, or to standard output for None and "-".

    A file gets its new contents only when the block ends without an error.
    """
    name = STANDARD if path is None else os.fspath(path)
    try:
        if name in (STANDARD, "/dev/stdout"):
            sys.stdout.flush()
            # Unbuffered, as under `python -u`, a write to a pipe may be partial.
            with _standard_output() as stream:
                yield stream
            return
        special = _DESCRIPTOR.fullmatch(name) or (os.path.exists(name) and not os.path.isfile(name))
        with open(name, "ab") if special else _replacing(os.path.realpath(name)) as raw:
            stream = through_archive(name, raw, "wb")
            try:
                yield stream
            finally:
                if stream is not raw:
                    stream.close()
    except BrokenPipeError:
        raise
    except OSError as error:
        target = "standard output" if name == STANDARD else name
        raise TreerewriteError(f"cannot write {target}: {error.strerror or error}") from None


def write_text(path: PathLike | None, text: str) -> None:
    """Write a whole text as UTF-8, with the same care."""
    with open_output(path) as stream:
        stream.write(text.encode())


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    try:
        descriptor = sys.stdout.fileno()
    except OSError:  # A stand-in, as in a notebook or a test.
        yield sys.stdout.buffer
        return
    with open(descriptor, "wb", closefd=False) as stream:
        yield stream


@contextmanager
def _replacing(target: str) -> Iterator[IO[bytes]]:
    old = os.stat(target) if os.path.lexists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    draft = os.path.join(os.path.dirname(target), f".treerewrite-{os.urandom(6).hex()}.tmp")
    mode = 0o600 if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            if old:
                # The old contents go only once the new ones would survive a power cut.
                stream.flush()
                os.fsync(stream.fileno())
        if old:
            _inherit(draft, old)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _inherit(draft: str, old: os.stat_result) -> None:
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(draft, owner, group)
    os.chmod(draft, stat.S_IMODE(old.st_mode))
