"""Downloading a UD treebank or WALS from its official repository, once."""

import gzip
import http.client
import json
import os
import re
import shutil
import tarfile
import tempfile
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from treerewrite.corpus.sources import PIECE_BYTES, Progress
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.resources import cache_folder

OFFICIAL = "https://github.com"
_WALS_RELEASE = "2020.4"
_PATIENCE = 30
_FETCHED = ".fetched.json"

_PUD = {
    "ar": "Arabic", "cs": "Czech", "de": "German", "en": "English", "es": "Spanish", "fi": "Finnish",
    "fr": "French", "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "zh": "Chinese",
}  # fmt: skip
SHORT_NAMES = {f"{code}_pud": f"{language}-PUD" for code, language in _PUD.items()} | {
    "ar_padt": "Arabic-PADT", "de_gsd": "German-GSD", "en_ewt": "English-EWT", "en_gum": "English-GUM",
    "id_gsd": "Indonesian-GSD", "nl_alpino": "Dutch-Alpino", "nl_lassysmall": "Dutch-LassySmall",
    "pt_bosque": "Portuguese-Bosque",
}  # fmt: skip

_CREDITS = r"(?:README|LICENSE)[\w.]*"
_TREEBANK_FILES = re.compile(rf"[^/]+/(\w[\w.-]*\.conllu|stats\.xml|{_CREDITS})")
_WALS_FILES = re.compile(
    rf"[^/]+/(?:cldf/(?=.*csv)|(?!.*csv))((?:values|languages|parameters|codes)\.csv|{_CREDITS})"
)


class _Source(NamedTuple):
    repository: str
    ref: str
    files: re.Pattern[str]
    """Matches the archive's files that are kept, and gives the plain name of each."""
    needed: str


def _source(name: str, release: str | None) -> _Source:
    if release is not None and not re.fullmatch(r"[rv]?[0-9]+(\.[0-9]+)*", release):
        raise TreerewriteError(f"a release is a number such as 2.16, not '{release}'")
    number = release and release.lstrip("rv")
    if name.lower() == "wals":
        return _Source("cldf-datasets/wals", f"tags/v{number or _WALS_RELEASE}", _WALS_FILES, "values.csv")
    treebank = SHORT_NAMES.get(name.lower(), name.removeprefix("UD_"))
    if not re.fullmatch(r"[A-Za-z][A-Za-z_]*-[A-Za-z0-9]+", treebank):
        # A short name that differs in its language code is no slip of the pen, but another language.
        code = name.lower().partition("_")[0]
        alike = [short for short in SHORT_NAMES if short.startswith(f"{code}_") or "_" not in name]
        hint = did_you_mean(name, ["wals", *alike, *SHORT_NAMES.values()])
        raise TreerewriteError(
            f"'{name}' is not the name of a treebank.{hint} Give 'wals', a short name such as ar_pud, "
            "or the full name from universaldependencies.org, such as Arabic-PADT"
        )
    # A treebank's master branch holds its latest release.
    ref = f"tags/r{number}" if number else "heads/master"
    return _Source(f"UniversalDependencies/UD_{treebank}", ref, _TREEBANK_FILES, "*.conllu")


def fetch(
    name: str,
    release: str | None = None,
    *,
    refresh: bool = False,
    mirror: str = OFFICIAL,
    progress: Progress | None = None,
) -> Path:
    """The folder of a treebank or of WALS, downloaded if the cache lacks it. It is always whole."""
    source = _source(name, release)
    cache = cache_folder()
    if cache is None:
        raise TreerewriteError("there is no cache folder to write to. Set TREEREWRITE_CACHE to one")
    version = source.ref.partition("/")[2].replace("master", "latest")
    folder = cache / "data" / version / source.repository.partition("/")[2]
    if folder.is_dir() and not refresh:
        return folder
    if not mirror.startswith(("https://", "http://")):
        raise TreerewriteError(f"a mirror's address starts with https:// or http://, unlike '{mirror}'")
    folder.parent.mkdir(parents=True, exist_ok=True)
    url = f"{mirror.rstrip('/')}/{source.repository}/archive/refs/{source.ref}.tar.gz"
    with tempfile.TemporaryDirectory(prefix=".download-", dir=folder.parent) as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        with _downloading(url) as response:
            _unpack(response, source.files, new, progress)
        if not any(new.glob(source.needed)):
            raise TreerewriteError(f"{url} holds no {source.needed}. Perhaps it has not been released yet")
        (new / _FETCHED).write_text(json.dumps({"version": 1, "files": sorted(os.listdir(new))}), "utf-8")
        if folder.is_dir():
            # Users keep their own files beside ours, so the folder is not replaced whole.
            dropped = [file for file in _fetched_files(folder) if not (new / file.name).exists()]
            for file in sorted(new.iterdir(), key=lambda file: file.name == _FETCHED):
                file.replace(folder / file.name)
            for file in dropped:
                file.unlink()
        else:
            new.rename(folder)
    return folder


def _fetched_files(folder: Path) -> list[Path]:
    """The files that the last download put there. In a folder with no list, UD's names must tell."""
    try:
        names = json.loads((folder / _FETCHED).read_text("utf-8"))["files"]
    except FileNotFoundError, ValueError:
        names = [
            name for name in os.listdir(folder) if re.fullmatch(r"\w+-ud-(train|dev|test)\.conllu", name)
        ]
    return [file for file in folder.iterdir() if file.name in names]


@contextmanager
def _downloading(url: str) -> Iterator[IO[bytes]]:
    try:
        with urllib.request.urlopen(url, timeout=_PATIENCE) as response:
            yield response
    except urllib.error.HTTPError as error:
        if error.code == 404:
            raise TreerewriteError(f"there is nothing at {url}. Check the name and the release") from None
        raise TreerewriteError(f"the server answered {error.code} ({error.reason}) for {url}") from None
    except urllib.error.URLError as error:
        raise TreerewriteError(f"cannot reach {url}: {error.reason}. Is this computer online?") from None
    except EOFError, ConnectionError, TimeoutError, http.client.HTTPException:
        raise TreerewriteError(f"the download of {url} was cut off. Nothing was kept; try again") from None
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, ValueError) as error:
        raise TreerewriteError(f"{url} did not give a sound archive ({error}). Nothing was kept") from None


def _unpack(response: IO[bytes], wanted: re.Pattern[str], folder: Path, progress: Progress | None) -> None:
    with gzip.open(response) as unpacked, tarfile.open(fileobj=unpacked, mode="r|") as archive:
        for member in archive:
            kept = wanted.fullmatch(member.name)
            if kept and member.isfile() and (contents := archive.extractfile(member)):
                with open(folder / kept[1], "wb") as file:
                    shutil.copyfileobj(contents, file)
            if progress:
                progress(member.size)
        while unpacked.read(PIECE_BYTES):  # The checksum comes last.
            pass
