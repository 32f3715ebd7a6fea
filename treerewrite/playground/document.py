"""The rule file that is being edited."""

import os
import re
from codecs import BOM_UTF8
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TypedDict

from treerewrite.corpus.output import open_output
from treerewrite.errors import TreerewriteError
from treerewrite.language.files import Files, decode
from treerewrite.resources import EXAMPLES, RULES

_STARTER = """\
# Click some words on the right to start a rule from them, or change this one.

rule my_rule {
  head noun [upos=NOUN]
}
"""


class Disk(TypedDict):
    """The text of the file, and a stamp of its bytes. Without a file, the stamp is None."""

    text: str
    stamp: str | None


class Conflict(Exception):
    def __init__(self, disk: Disk) -> None:
        self.disk = disk


class Document:
    """`starter` is the text to begin with if the file does not exist yet."""

    def __init__(self, path: str, starter: str = _STARTER) -> None:
        self.path = os.path.abspath(path)
        self.starter = starter
        self._saving = Lock()
        folder = os.path.dirname(self.path)
        if not os.path.isdir(folder) or (os.path.exists(path) and not os.path.isfile(path)):
            raise TreerewriteError(f"{path} cannot be a rule file: it must be a plain file in a folder")
        self.read()

    def _bytes(self) -> bytes | None:
        found = Files().read(self.path)
        return found and found[1]

    def _disk(self, data: bytes | None) -> Disk:
        if data is None:
            return {"text": self.starter, "stamp": None}
        decode(data, self.path)
        return {"text": re.sub("\r\n?", "\n", data.decode("utf-8-sig")), "stamp": sha256(data).hexdigest()}

    def read(self) -> Disk:
        return self._disk(self._bytes())

    def save(self, text: str, base: str | None) -> Disk:
        """Replace the file, with its line ends, unless it is no longer the one with the stamp `base`."""
        with self._saving:
            old = self._bytes()
            if old is not None and (disk := self._disk(old))["stamp"] != base and disk["text"] != text:
                raise Conflict(disk)
            new = text.replace("\n", "\r\n").encode() if old and b"\r\n" in old else text.encode()
            new = BOM_UTF8 * bool(old and old.startswith(BOM_UTF8)) + new
            with open_output(self.path) as stream:
                stream.write(new)
                stream.flush()
                # Syncing is the slow part, so the last look comes after it.
                os.fsync(stream.fileno())
                if self._bytes() != old:
                    raise Conflict(self.read())
            return self._disk(new)


def open_document(name: str) -> Document:
    """A file, old or new. A bundled one opens as a copy, which is saved in the current folder."""
    if not os.path.exists(name):
        for bundled in (RULES / name, RULES / f"{name}.rules"):
            if bundled.is_file():
                return Document(bundled.name, _portable(bundled))
        if not name.endswith(".rules"):
            raise TreerewriteError(f"there is no file {name}. The name of a new rule file ends in .rules")
    return Document(name)


def example_document() -> Document:
    return Document("playground.rules", (EXAMPLES / "playground" / "en2es.rules").read_text("utf-8"))


def _portable(bundled: Path) -> str:
    """The text of a bundled file, with paths that are found from any folder."""

    def from_the_top(found: re.Match[str]) -> str:
        path = Path(os.path.normpath(bundled.parent / found[2]))
        return f'{found[1]}"{path.relative_to(RULES).as_posix()}"' if path.is_file() else found[0]

    return re.sub(r'\b((?:import|from) +)"([^"\n]+)"', from_the_top, bundled.read_text("utf-8"))
