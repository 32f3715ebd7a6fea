import json
import subprocess
import sys
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlsplit

import pytest
from browsing import browser, page  # noqa: F401
from support import conllu

CORPUS = (
    conllu("the/DET/3/det red/ADJ/3/amod/Degree=Pos car/NOUN/0/root/Number=Sing", "car")
    + conllu("big/ADJ/2/amod Paris/PROPN/0/root", "paris")
    + conllu("<b>x<b>/X/0/root <img>/X/1/dep &amp;/X/1/dep \"'><i>/X/1/dep/_/<s>=<u>", "<i>html")
    + conllu("لدى/ADP/2/case هما/PRON/0/root أشياء/NOUN/2/nsubj", "arabic")
    + conllu("a" * 60 + "/SYM/0/root", "long")
)


class Playground:
    """The real command, in a folder of its own."""

    def __init__(self, folder, *arguments):
        self.folder, self.rules = folder, folder / "my.rules"
        command = [sys.executable, "-m", "treerewrite", "play", "--no-browser", "--port", "0", *arguments]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.port, self.path = urlsplit(self.url).port, urlsplit(self.url).path
        self.versions = count(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def request(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Content-Type": "application/json", **headers}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def post(self, name, **body):
        response = self.request(f"{self.path}api/{name}", json.dumps(body))
        return response.status, json.loads(response.body)

    def ask(self, name, text, **body):
        return self.post(name, text=text, tab="test", version=next(self.versions), **body)[1]


@pytest.fixture(scope="session")
def start():
    return Playground


@pytest.fixture(scope="session")
def _running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play") / "rules"
    folder.mkdir()
    (folder / "in.conllu").write_text(CORPUS, "utf-8")
    with Playground(folder, "my.rules", "in.conllu") as running:
        yield running


@pytest.fixture
def play(_running):
    _running.rules.write_text("")
    return _running
