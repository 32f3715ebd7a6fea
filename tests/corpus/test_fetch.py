"""`treerewrite fetch`, against a server of our own."""

import io
import json
import socket
import tarfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from support import conllu

TREES = conllu("a/X/0/root", "s").encode() * 50
LATEST = "/UniversalDependencies/UD_Arabic-PUD/archive/refs/heads/master.tar.gz"


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


TREEBANK = archive(
    {"ar.conllu": TREES, "LICENSE.txt": b"CC", "not-to-release/b.conllu": b"", "../c.conllu": b""}
)


@pytest.fixture
def site(cli, tmp_path):
    """A way to run the command, with the pages that the server has: {path: (status, body, claimed length)}."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = pages.get(self.path, (404, b"", 0))
            self.send_response(status)
            if length is not None:
                self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        env = {"TREEREWRITE_CACHE": str(tmp_path), "TREEREWRITE_MIRROR": address, "no_proxy": "127.0.0.1"}
        yield lambda *arguments: cli("fetch", *arguments, env=env), pages
        server.shutdown()


@pytest.fixture
def nowhere():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unanswered.getsockname()[1]}"


def test_a_treebank_is_fetched_once_and_then_works_offline(site, cli, nowhere, tmp_path):
    fetch, pages = site
    assert "Is this computer online" in fetch("ar_pud", "--mirror", nowhere).err
    pages[LATEST] = (200, TREEBANK, len(TREEBANK))
    folder = Path(fetch("ar_pud").out.strip())
    assert sorted(path.name for path in tmp_path.rglob("[!.]*") if path.is_file()) == [
        "LICENSE.txt",
        "ar.conllu",
    ]
    assert (folder / "ar.conllu").read_bytes() == TREES
    assert fetch("UD_Arabic-PUD", "--mirror", nowhere).out.strip() == str(folder)

    (folder / "mine.txt").write_text("notes")
    assert fetch("ar_pud", "--refresh", "--mirror", nowhere).returncode == 1
    newer = archive({"ar.conllu": TREES * 2})
    pages[LATEST] = (200, newer, len(newer))
    assert json.loads(fetch("ar_pud", "--refresh", "--json").out)["files"] == ["ar.conllu", "mine.txt"]
    assert (folder / "ar.conllu").read_bytes() == TREES * 2


@pytest.mark.parametrize("has_list", [True, False])
def test_a_training_file_that_was_split_does_not_count_twice(site, has_list):
    fetch, pages = site
    pages[LATEST] = (200, archive({"ar-ud-train.conllu": TREES * 2}), None)
    folder = Path(fetch("ar_pud").out.strip())
    if not has_list:
        (folder / ".fetched.json").unlink()
    (folder / "ar-ud-train-nl.conllu").write_bytes(TREES)
    pages[LATEST] = (200, archive({"ar-ud-train-a.conllu": TREES, "ar-ud-train-b.conllu": TREES}), None)
    files = json.loads(fetch("ar_pud", "--refresh", "--json").out)["files"]
    assert files == ["ar-ud-train-a.conllu", "ar-ud-train-b.conllu", "ar-ud-train-nl.conllu"]


def test_a_hint_never_names_another_language(site):
    fetch, _ = site
    assert "id_gsd" not in fetch("fr_gsd").err
    assert "Did you mean 'ar_padt'?" in fetch("ar_patd").err


def test_wals_and_releases(site):
    fetch, pages = site
    wals = archive(
        {"cldf/values.csv": b"ID", "raw/codes.csv": b"no", "languages.csv": b"no", "cldf/README.md": b"no"}
    )
    pages["/cldf-datasets/wals/archive/refs/tags/v2020.4.tar.gz"] = (200, wals, len(wals))
    pages["/UniversalDependencies/UD_Old_French-SRCMF/archive/refs/tags/r2.3.tar.gz"] = (200, TREEBANK, None)
    assert json.loads(fetch("wals", "--json").out)["files"] == ["values.csv"]
    assert fetch("Old_French-SRCMF", "--release", "2.3").out.strip().endswith("r2.3/UD_Old_French-SRCMF")


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ((404, b"", 0), "Check the name"),
        ((503, b"", 0), "answered 503"),
        ((200, TREEBANK[:150], len(TREEBANK)), "cut off"),
        ((200, TREEBANK[:-4], None), "cut off"),
        ((200, b"<html>Log in to the network</html>", None), "sound archive"),
        ((200, archive({"README.md": b""}), None), "holds no *.conllu"),
    ],
    ids=["missing", "busy", "cut", "cut-at-checksum", "portal", "unreleased"],
)
def test_a_failed_download_leaves_nothing(site, tmp_path, page, words):
    fetch, pages = site
    pages[LATEST] = page
    done = fetch("ar_pud")
    assert (done.returncode, done.out, words in done.err) == (1, "", True), done.err
    assert not list((tmp_path / "data" / "latest").iterdir())


def test_names_that_are_none(site):
    fetch, _ = site
    assert "Did you mean 'ar_padt'" in fetch("ar_patd").err
    assert "not the name" in fetch("../../x-y").err
    assert "a release is a number" in fetch("ar_pud", "--release", "../x").err
