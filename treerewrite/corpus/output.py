"""Writing a file so that it is either the old one or the whole new one."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import IO

from treerewrite.corpus.archives import ending_of, pack, through_archive
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.sources import STANDARD, Inputs, PathLike, codec_name, expand
from treerewrite.errors import TreerewriteError
from treerewrite.file_guard import FileClash, allow_rewriting, is_same_file, will_write

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/dev/fd/[0-9]+|/proc/[^/]+/fd/[0-9]+")


Drafts = dict[str, str]
"""For each file that is to be replaced, by its real path, the finished draft."""
_waiting: ContextVar[Drafts | None] = ContextVar("waiting", default=None)


@contextmanager
def all_or_none() -> Iterator[Drafts]:
    """The files written in this block get their new contents only when it ends without an error."""
    drafts: Drafts = {}
    token = _waiting.set(drafts)
    try:
        yield drafts
        for target in list(drafts):
            os.replace(drafts[target], target)
            del drafts[target]
    finally:
        _waiting.reset(token)
        for draft in drafts.values():
            with suppress(OSError):
                os.unlink(draft)


def encoding_of_rewrite(inputs: Inputs, output: PathLike | None, encoding: str) -> str:
    """Check that a new version of the inputs can go to the output, and give the encoding to write it in.

    It may replace its only input, which then keeps its encoding. All other output is UTF-8.
    """
    allow_rewriting()
    files = expand(inputs)
    name = STANDARD if output is None else os.fspath(output)
    if name == STANDARD or not any(is_same_file(name, 0 if file == STANDARD else file) for file in files):
        return "utf-8"
    if len(files) > 1:
        raise FileClash(
            f"The output {name} is also one of the {len(files)} inputs, so it would be read and then "
            "replaced by all of them together. Write it somewhere else."
        )
    return codec_name(encoding)


@contextmanager
def open_output(path: PathLike | None) -> Iterator[IO[bytes]]:
    """A stream to a file, packed if its name asks, or to standard output for None and "-".

    A file gets its new contents only when the block ends without an error.
    """
    with _open_raw(path) as raw:
        stream = through_archive(archive_of(path), raw, "wb")
        try:
            yield stream
        finally:
            if stream is not raw:
                stream.close()


@contextmanager
def open_for_packed(path: PathLike | None, encoding: str = "utf-8") -> Iterator[Callable[[bytes], object]]:
    """As `open_output`, but gives a function that takes parts of UTF-8, packed as `archive_of` says."""
    if encoding != "utf-8":
        with open_output(path) as stream:
            text = codecs.getwriter(encoding)(stream)
            try:
                yield lambda part: text.write(part.decode())
            except UnicodeEncodeError as error:
                raise TreerewriteError(
                    f"cannot write {path} in {encoding}, which has no '{error.object[error.start]}'. "
                    "Write to a new file, which will be UTF-8"
                ) from None
        return
    with _open_raw(path) as raw:
        is_empty = True

        def write(part: bytes) -> None:
            nonlocal is_empty
            is_empty = False
            raw.write(part)

        yield write
        if is_empty:  # An archive of nothing is still more than an empty file.
            raw.write(pack(archive_of(path), b""))


def archive_of(path: PathLike | None, encoding: str = "utf-8") -> str:
    """What workers pack their parts as. Parts that must still change their encoding are not packed."""
    return "" if path is None or encoding != "utf-8" else ending_of(os.fspath(path))


@contextmanager
def _open_raw(path: PathLike | None) -> Iterator[IO[bytes]]:
    name = STANDARD if path is None else os.fspath(path)
    try:
        if name in (STANDARD, "/dev/stdout"):
            if sys.stdout is None:
                raise OSError(0, "it is closed")
            sys.stdout.flush()
            # Unbuffered, as under `python -u`, a write to a pipe may be partial.
            with _standard_output() as stream:
                yield stream
            return
        will_write(name)
        special = _DESCRIPTOR.fullmatch(name) or (os.path.exists(name) and not os.path.isfile(name))
        with open(name, "ab") if special else _replacing(os.path.realpath(name)) as raw:
            yield raw
    except BrokenPipeError:
        raise
    except OSError as error:
        target = "standard output" if name == STANDARD else name
        raise TreerewriteError(f"cannot write {target}: {error.strerror or error}") from None


def write_text(path: PathLike | None, text: str) -> None:
    """Write a whole text as UTF-8, with the same care."""
    with open_output(path) as stream:
        stream.write(text.encode())


def write_each[Item](
    path: PathLike | None,
    function: Callable[[Item], bytes],
    items: Iterable[Item],
    jobs: int | None,
    encoding: str = "utf-8",
) -> None:
    """Write what a function makes of each item. Workers make it, and pack it too."""
    parts = map_in_order(partial(_packed, function, archive_of(path, encoding)), items, jobs)
    with open_for_packed(path, encoding) as write, closing(parts):
        for part in parts:
            write(part)


def _packed[Item](function: Callable[[Item], bytes], archive: str, item: Item) -> bytes:
    return pack(archive, function(item))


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
        waiting = _waiting.get()
        if waiting is None:
            os.replace(draft, target)
        else:
            waiting[target] = draft
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _inherit(draft: str, old: os.stat_result) -> None:
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(draft, owner, group)
    os.chmod(draft, stat.S_IMODE(old.st_mode))
