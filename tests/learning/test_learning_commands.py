"""`treerewrite infer` and `treerewrite learn`, as a user runs them."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import conllu
from toy_languages import ADJECTIVE_LAST, VERB_LAST, assert_sound, rewritten, saved, treebank

import treerewrite
from treerewrite.cli import cli as main

TEXT = treebank(40)
MOVED = rewritten(ADJECTIVE_LAST + "\n" + VERB_LAST, TEXT)
ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in this process, in a folder with the usual files."""
    monkeypatch.chdir(tmp_path)
    other = re.sub(r"(?m)^(\d+\t)", r"\1x", MOVED)
    saved(
        tmp_path, a=TEXT, b=MOVED, few=treebank(3), more=treebank(30, 1), other=other, empty="", bad="1\tx\n"
    )

    def invoke(line, **options):
        return CliRunner().invoke(main, line.split(), catch_exceptions=False, **options)

    return invoke


def test_infer_writes_rules_and_reports_beside_them(run):
    done = run("infer a.conllu -", input=MOVED)
    assert done.exit_code == 0
    assert treerewrite.compile(done.stdout).apply(TEXT) == MOVED
    assert re.search(r"Reproduced (\d+) of \1 changed sentences with 2 rules", done.stderr)


def test_infer_says_where_else_the_rules_fire(run):
    done = run("infer a.conllu b.conllu -o fix.rules --corpus more.conllu --limit 2 --jobs 1")
    report = treerewrite.load("fix.rules").apply_file("more.conllu", "out.conllu", jobs=1)
    assert (done.exit_code, done.stdout) == (0, "")
    assert f"would change {report.changed} of 30 sentences" in done.stderr
    assert len(re.findall(r"(?m)^  s\d+: .*\[", done.stderr)) == 4

    found = json.loads(run("infer a.conllu b.conllu --corpus more.conllu --limit 2 --jobs 1 --json").stdout)
    assert found["text"] == Path("fix.rules").read_text()
    assert found["reproduced"] == found["changed"] > 0 and found["corpus"]["changed"] == report.changed


def test_infer_fails_but_writes_what_it_found(run):
    done = run("infer a.conllu b.conllu --max-rules 1 -o fix.rules")
    assert done.exit_code == 1 and "A higher --max-rules would go on" in done.stderr
    assert len(treerewrite.load("fix.rules").names) == 1


def test_infer_reads_another_encoding(run):
    sentence = conllu("été/NOUN/0/root")
    Path("old").write_text(sentence, encoding="latin-1")
    Path("new").write_text(sentence.replace("NOUN", "PROPN"), encoding="latin-1")
    assert "été/PROPN/0/root" in run("infer old new --encoding latin-1").stdout


def test_learn_writes_rules_that_pass_check_and_test(run):
    done = run("learn a.conllu b.conllu -o learned.rules")
    rules = treerewrite.load("learned.rules")
    assert (done.exit_code, done.stdout) == (0, "")
    assert rules.apply(TEXT) == MOVED
    assert all(f"{name}: Moves" in done.stderr for name in rules.names)
    assert "(-100.0%; " in done.stderr and "against unrelated targets" in done.stderr
    assert run("check --strict learned.rules").exit_code == 0
    assert run("test learned.rules --trees 10 --jobs 1").exit_code == 0


def test_learn_starts_from_a_file_and_reports_in_json(run):
    Path("written.rules").write_text(VERB_LAST)
    found = json.loads(run("learn a.conllu b.conllu --start-from written.rules -o all.rules --json").stdout)
    assert found["text"] == Path("all.rules").read_text()
    assert list(treerewrite.load("all.rules").names) == [
        "verb_last",
        *(rule["name"] for rule in found["rules"]),
    ]
    assert found["figures"]["normalised"]["written"] > found["figures"]["normalised"]["after"]


def test_learn_reads_pharaoh_alignments(run):
    Path("pair.conllu").write_text(conllu("red/ADJ/2/amod boat/NOUN/0/root") * 24)
    Path("links").write_text("0-1 1-0\n" * 24)
    done = run("learn pair.conllu --alignments links")
    assert "crossings   1.000 -> 0.000" in done.stderr
    moved = treerewrite.compile(done.stdout).apply(conllu("old/ADJ/2/amod cat/NOUN/0/root"))
    assert moved.startswith("1\tcat")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("infer a.conllu a.conllu -o out.rules", 1, "nothing to infer"),
        ("infer a.conllu empty.conllu", 1, "empty.conllu has no sentences"),
        ("infer bad.conllu a.conllu", 1, "bad.conllu:1:"),
        ("infer a.conllu other.conllu", 1, "use `treerewrite learn`"),
        ("infer a.conllu few.conllu --by-position", 1, "few.conllu"),
        ("infer a.conllu b.conllu --corpus nowhere", 1, "no file or folder nowhere"),
        ("infer a.conllu b.conllu -o b.conllu", 2, "would replace b.conllu"),
        ("infer - -", 2, "only one input"),
        ("learn a.conllu", 2, "Name a TARGET"),
        ("learn few.conllu few.conllu -o out.rules", 1, "use `treerewrite infer`"),
        ("learn a.conllu few.conllu", 1, "few.conllu"),
        ("learn a.conllu bad.conllu", 1, "bad.conllu:1:"),
        ("learn a.conllu --alignments bad.conllu", 1, "is not a link"),
        ("learn a.conllu b.conllu --start-from bad.conllu", 1, "bad.conllu:1:"),
        ("learn a.conllu b.conllu -o nowhere/out.rules", 1, "cannot write nowhere/out.rules"),
        ("learn a.conllu b.conllu -o a.conllu", 2, "would replace a.conllu"),
        ("learn - -", 2, "only one input"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(run, tmp_path, line, status, message):
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run(line)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr and "Moves" not in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_the_manual_shows_what_infer_writes(run):
    (shown,) = re.findall(r"(?ms)^```rules\n(.*?)^```", (ROOT / "docs" / "learning.md").read_text("utf-8"))
    sentence = conllu("Kim/PROPN/2/nsubj looked/VERB/0/root up/ADP/2/advmod today/ADV/2/advmod")
    saved(Path(), wrong=sentence, right=sentence.replace("advmod", "compound:prt", 1))
    assert run("infer wrong.conllu right.conllu").stdout == shown
    assert_sound(treerewrite.compile(shown))


@pytest.mark.parametrize("command", ["infer", "learn"])
def test_output_is_the_same_in_every_process(cli, run, command):
    more = "rule r { head n [deprel=obj]; CHANGE n [deprel=obl]; ADD [form=ko, upos=ADP, deprel=case, head=n] before n }"
    Path("c.conllu").write_text(rewritten(more, MOVED))
    here = run(f"{command} c.conllu a.conllu").stdout
    assert here.count("\nrule ") >= 2
    assert cli(command, "c.conllu", "a.conllu", env={"PYTHONHASHSEED": "7"}).out == here
