"""What users name as input, opened as a stream of UTF-8 bytes."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice

from treerewrite.corpus import reading_options
from treerewrite.corpus.archives import ending_of, through_archive, without_ending
from treerewrite.errors import DataError, TreerewriteError
from treerewrite.file_guard import STANDARD as STANDARD
from treerewrite.file_guard import will_read
from treerewrite.trees.faults import wrong_bytes

PathLike = str | os.PathLike[str]
Inputs = PathLike | Iterable[PathLike]
Progress = Callable[[int], None]
"""Told how many more bytes of the files have been read."""

PIECE_BYTES = 1 << 18
_TREEBANK_ENDING = re.compile(r"\.(conll[\w-]*|cupt)$", re.IGNORECASE)


def expand(inputs: Inputs) -> list[str]:
    """The files meant: a folder stands for its `.conllu` files, packed or not, in name order."""
    files = []
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        name = os.fspath(path)
        if name != STANDARD and os.path.isdir(name):
            files += _files_of(name)
        elif name == STANDARD or os.path.exists(name):
            files.append(name)
        else:
            raise TreerewriteError(f"there is no file or folder {name}")
    return files


def _files_of(folder: str) -> list[str]:
    options = reading_options.current()
    files, other_endings, subfolders = [], [], []
    for path in _treebank_files(folder, options.recursive):
        if os.path.isdir(path):
            subfolders.append(path)
        elif without_ending(path).lower().endswith(".conllu"):
            files.append(path)
        else:
            other_endings.append(path)
    notes = []
    if subfolders:
        notes.append(f"left out: {_some(subfolders)}. Add --recursive to read subfolders")
    if other_endings:
        notes.append(f"left out: {_some(other_endings)}. A file that does not end in .conllu must be named")
    if not files:
        raise TreerewriteError("; ".join([f"the folder {folder} has no .conllu files", *notes]))
    for note in notes:
        options.tell(note)
    return files


def _treebank_files(folder: str, recursive: bool) -> Iterator[str]:
    """Without `recursive`, a subfolder that has any stands for them. Links to folders are not followed."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            if _TREEBANK_ENDING.search(without_ending(entry.name)):
                yield entry.path
        elif not entry.is_symlink() and os.access(entry, os.R_OK | os.X_OK):
            inside = _treebank_files(entry.path, True)
            yield from inside if recursive else [entry.path for _ in islice(inside, 1)]


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3:,} more" if len(paths) > 3 else "")


def shown(name: str) -> str:
    return "<stdin>" if name == STANDARD else name


def read_pieces(name: str, encoding: str = "utf-8", progress: Progress | None = None) -> Iterator[bytes]:
    """A file in pieces of any length. UTF-8 is passed on unchecked; other encodings are turned into it."""
    decoder = _decoder(encoding)
    if name == STANDARD and sys.stdin is None:
        raise TreerewriteError("cannot read standard input: it is closed")
    will_read(name, is_corpus=True)
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if name == STANDARD else stack.enter_context(open(name, "rb"))
        except OSError as error:
            raise TreerewriteError(f"cannot read {name}: {error.strerror}") from None
        stream = through_archive(ending_of(name), raw, "rb")
        done = 0
        while True:
            try:
                piece = stream.read(PIECE_BYTES)
            except EOFError:
                raise DataError("the archive is truncated: it ends before its data does") from None
            except Exception as error:  # Each archive library has errors of its own.
                raise DataError(f"the file cannot be read: {error}") from None
            if progress:
                before, done = done, raw.tell() if raw.seekable() else done + len(piece)
                progress(done - before)
            yield _transcode(decoder, piece, encoding) if decoder else piece
            if not piece:
                return


def codec_name(encoding: str) -> str:
    """The one name that Python has for an encoding, however the user spelt it."""
    try:
        b"\n".decode(encoding, "replace")  # Codecs that are not for text files, such as idna, refuse this.
        return codecs.lookup(encoding).name
    except LookupError, UnicodeError:
        raise TreerewriteError(f"there is no text encoding called '{encoding}'") from None


def _decoder(encoding: str) -> codecs.IncrementalDecoder | None:
    return None if codec_name(encoding) == "utf-8" else codecs.getincrementaldecoder(encoding)()


def _transcode(decoder: codecs.IncrementalDecoder, piece: bytes, encoding: str) -> bytes:
    try:
        return decoder.decode(piece, final=not piece).encode()
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        raise DataError(
            wrong_bytes(error, encoding), good.decode(encoding, "replace").count("\n") + 1
        ) from None
