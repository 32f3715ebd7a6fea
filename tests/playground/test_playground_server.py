import json
import re
import time

import psutil
import pytest
from support import conllu

import treerewrite
from treerewrite.authoring.testing.examples import run_examples
from treerewrite.errors import TreerewriteError
from treerewrite.playground import worker_pool
from treerewrite.playground.document import open_document
from treerewrite.resources import RULES

SWAP = "rule swap {\n  head n [upos=NOUN]\n  dep a [deprel=amod] before n\n  MOVE a after n\n}\n"


def test_it_listens_on_loopback_only(play):
    listening = [c.laddr for c in psutil.Process(play.process.pid).net_connections() if c.status == "LISTEN"]
    assert listening == [("127.0.0.1", play.port)]


def test_token_host_and_origin(play):
    own = f"localhost:{play.port}"
    assert play.request(play.path).status == 200
    assert play.request(f"{play.path}api/file", "{}", Host=own, Origin=f"http://{own}").status == 200
    for path in ("/", "/app.js", "/api/file", f"{play.path[:-2]}/", "/%ff%00/"):
        assert play.request(path).status in (400, 403) and play.request(path, "{}").status in (400, 403)
    for headers in (
        {"Host": f"example.test:{play.port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert play.request(play.path, **headers).status == 403
        assert play.request(f"{play.path}api/file", "{}", **headers).status == 403
    assert play.request(f"{play.path}api/file", "{}", **{"Content-Type": "text/plain"}).status == 415
    assert "default-src 'none'" in play.request(play.path).headers["Content-Security-Policy"]


def test_only_its_own_files_and_questions_are_served(play):
    for name in ("../server.py", "..%2fserver.py", "my.rules", "in.conllu", "api/file"):
        assert play.request(play.path + name).status == 404
    assert play.post("_run")[0] == play.post("close")[0] == 404
    assert play.post("scan")[0] == play.request(f"{play.path}api/find", "[").status == 400
    assert "no sentence" in play.ask("step", SWAP, sentence=99, step=0)["error"]


def test_imports_stay_in_the_folder(play):
    outside = play.folder.parent / "outside.rules"
    outside.write_text("words HIDDEN { hidden }")
    (play.folder / "link.rules").symlink_to(outside)
    (play.folder / "inside.rules").write_text(SWAP)
    for text in (
        'import "../outside.rules"',
        f'import "{outside}"',
        'import "link.rules"',
        f'words W from "{outside}"',
    ):
        [problem] = play.ask("build", text)["problems"]
        assert "outside the folder" in problem["message"]
    assert play.ask("build", 'import "inside.rules"')["rules"] == [{"name": "swap", "line": None}]
    assert play.ask("build", 'import "ud1to2.rules"')["rules"]


def test_a_job_that_ignores_its_limit_is_killed():
    lane = worker_pool.Lane(1, 0.4, int)
    try:
        with pytest.raises(TreerewriteError, match="cut off"):
            lane.run(worker_pool.partial(time.sleep, 600))
        lane._seconds = 10
        assert lane.run(int) == 0
        with pytest.raises(worker_pool.Unwanted):
            lane.run(worker_pool.partial(time.sleep, 600), iter([True, *[False] * 9]).__next__)
    finally:
        lane.close()


def test_an_older_version_is_not_worked_on(play):
    assert play.post("build", text=SWAP, tab="other", version=2)[0] == 200
    assert play.post("build", text=SWAP, tab="other", version=1)[0] == 409


def test_saving_keeps_line_ends_and_marks(play):
    play.rules.write_bytes("\ufeff# \u200fهنا\r\n".encode())
    disk = play.post("file")[1]
    assert play.post("save", text=disk["text"] + "# more\n", base=disk["stamp"])[0] == 200
    assert play.rules.read_bytes() == "\ufeff# \u200fهنا\r\n# more\r\n".encode()
    assert (
        play.post("save", text="", base=disk["stamp"])[0] == play.post("save", text="", base=None)[0] == 409
    )
    assert not list(play.folder.glob(".*"))


def test_a_mistake_is_placed_as_a_browser_counts(play):
    text = 'rule r { head x [form="\u200f𐌰", upos=NUON] }'
    [problem] = play.ask("build", text)["problems"]
    assert text.encode("utf-16-le")[2 * problem["from"] : 2 * problem["to"]].decode("utf-16-le") == "NUON"


def test_a_failed_action_is_counted_and_stops_the_download(play):
    text = "rule gone {\n head x [upos=PRON]\n DELETE x\n}"
    found = play.ask("scan", text, start=0, eager=False)
    assert (found["failed"], found["failure"]["line"]) == ([3], 2)
    assert "sentence arabic" in play.ask("corpus", text)["error"]
    assert "example" in play.ask("test", text, rule="gone")["problems"][0]


@pytest.mark.parametrize("rule", [None, "swap", "mark"])
@pytest.mark.parametrize("sentence", range(4))
def test_a_kept_sentence_passes_as_it_is(play, rule, sentence):
    text = SWAP + "repeat { rule mark { head x [upos=NOUN|X]; CHANGE x [!Number, Case=Nom] } }"
    counts = play.ask("cards", text, sentences=[sentence], rule=rule)["cards"][0]["counts"]
    kept = play.ask("keep", text, sentence=sentence, rule=rule, counter=not counts)["text"]
    [result] = run_examples(treerewrite.compile(kept))
    assert result.passed and result.rule == (rule or (min(counts) if len(counts) == 1 else None))
    assert kept.count("!Number") == 1 + (sentence == 0 and rule != "swap")


@pytest.mark.parametrize(("rule", "after"), [(None, False), (None, True), ("swap", False), ("swap", True)])
def test_a_started_rule_matches_its_words(play, rule, after):
    text = "# About.\n\n# Swaps.\n" + SWAP.replace("MOVE a after n", "CHANGE a [deprel=acl]")
    made = play.ask("start", text, sentence=0, rule=rule, words=[2, 3], after=after)
    assert "# Swaps.\nrule swap" in made["text"]
    assert play.ask("cards", made["text"], sentences=[0], rule=made["rule"])["cards"][0]["counts"]


def test_a_bundled_file_opens_as_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nested = [
        path for path in RULES.glob("*/**/*.rules") if re.search('import "[.][.]', path.read_text("utf-8"))
    ]
    for path in [RULES / "ar2nl.rules", *nested[:1]]:
        document = open_document(str(path.relative_to(RULES)))
        assert document.path == str(tmp_path / path.name)
        copy = treerewrite.compile(document.read()["text"], name=document.path, within=[tmp_path])
        assert copy.names == treerewrite.load(path).names


def test_bad_arguments(cli, tmp_path):
    (tmp_path / "bad.conllu").write_text("1 a\n\n")
    for arguments, message in [
        (["bad.conllu"], "bad.conllu:1"),
        (["typo"], "no file"),
        (["no/x.rules"], "folder"),
    ]:
        done = cli("play", "--no-browser", *arguments, cwd=tmp_path)
        assert done.returncode == 1 and message in done.err


def test_unfinished_trees_can_be_worked_on(start, tmp_path):
    (tmp_path / "draft.conllu").write_text(conllu("the/DET/_/_ bees/NOUN/_/_ hum/VERB/0/root", "draft"))
    attach = "rule attach { head n [upos=NOUN]; word d [upos=DET]; CHANGE d [head=n, deprel=det] }"
    with start(tmp_path, "my.rules", "draft.conllu") as play:
        assert play.ask("build", attach)["problems"] == []
        cards = json.dumps(play.ask("cards", attach, sentences=[0], rule=None))
        kept = json.dumps(play.ask("keep", attach, sentence=0, rule="attach", counter=False))
    assert cards.count(">det<") == 1
    assert "the/DET/_/_" in kept and "the/DET/2/det" in kept
