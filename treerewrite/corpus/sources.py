"""What users name as input, opened as a stream of UTF-8 bytes."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack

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


def expand(inputs: Inputs) -> list[str]:
    """The files meant: a folder stands for its `.conllu` files, packed or not, in name order."""
    files = []
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        name = os.fspath(path)
        if name != STANDARD and os.path.isdir(name):
            inside = [entry for entry in sorted(os.listdir(name)) if _is_treebank(entry)]
            if not inside:
                raise TreerewriteError(f"the folder {name} has no .conllu files")
            files += [os.path.join(name, entry) for entry in inside]
        elif name == STANDARD or os.path.exists(name):
            files.append(name)
        else:
            raise TreerewriteError(f"there is no file or folder {name}")
    return files


def _is_treebank(name: str) -> bool:
    return not name.startswith(".") and without_ending(name).lower().endswith(".conllu")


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
