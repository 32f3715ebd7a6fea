"""No command destroys, doubles or garbles a user's file."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

import treerewrite
from treerewrite.ruleset import cache

CAFE = "1\tcafé\tcafé\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
GO = "1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n"
MARK = 'rule mark { head n [upos=NOUN]; CHANGE n [xpos="N"] }\n'
MARKED = CAFE.replace("NOUN\t_", "NOUN\tN")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c").mkdir()
    Path("in.conllu").write_text(CAFE)
    Path("right.conllu").write_text(MARKED)
    Path("mark.rules").write_text(MARK)
    Path("main.rules").write_text('import "mark.rules"\n')


def run(line, **streams):
    command = [sys.executable, "-m", "treerewrite", *line.split()]
    return subprocess.run(command, **{"stderr": subprocess.PIPE, **streams}, text=True, timeout=120)


@pytest.mark.parametrize("command", ["apply main.rules", "export --to text --rules main.rules"])
def test_an_imported_file_is_not_replaced(command):
    for _ in ("compiled anew", "from the cache"):
        done = run(f"{command} in.conllu -o mark.rules")
        assert done.returncode == 2 and "mark.rules, which this command reads" in done.stderr
        assert Path("mark.rules").read_text() == MARK


def test_redirected_input_is_not_replaced():
    with open("in.conllu") as stdin:
        done = run("export --to text -o in.conllu", stdin=stdin)
    assert done.returncode == 2 and "the standard input" in done.stderr
    assert Path("in.conllu").read_text() == CAFE


def test_two_outputs_need_two_names():
    done = run("export --to marian in.conllu -o x.fsv --vocabulary ./x.fsv")
    assert done.returncode == 2 and "Two outputs" in done.stderr
    assert not Path("x.fsv").exists()


@pytest.mark.parametrize("command", ["projectivise", "deprojectivise", "export --to text", "stats", "show"])
def test_no_command_appends_to_its_input(command):
    with open("in.conllu", "a") as stdout:
        done = run(f"{command} in.conllu", stdout=stdout)
    assert done.returncode == 2 and "Standard output goes to the input" in done.stderr
    assert Path("in.conllu").read_text() == CAFE


@pytest.mark.parametrize("command", ["infer", "learn"])
def test_a_rule_file_is_replaced_only_by_force(command):
    done = run(f"{command} in.conllu right.conllu -o mark.rules")
    assert done.returncode == 1 and "--force" in done.stderr
    assert Path("mark.rules").read_text() == MARK


def test_force_replaces_a_rule_file():
    Path("mark.rules").write_text("# mine\n")
    assert run("infer in.conllu right.conllu -o mark.rules --force").returncode == 0
    assert treerewrite.load("mark.rules").apply(CAFE) == MARKED


@pytest.mark.parametrize("command", ["apply mark.rules", "projectivise"])
def test_a_second_run_does_not_double_the_corpus(command):
    Path("c/a.conllu").write_text(GO)
    assert run(f"{command} c -o c/out.conllu").returncode == 0
    again = run(f"{command} c -o c/out.conllu")
    assert again.returncode == 2 and "one of the 2 inputs" in again.stderr
    with pytest.raises(treerewrite.TreerewriteError, match="one of the 2 inputs"):
        treerewrite.load("mark.rules").apply_file("c", "c/out.conllu")
    assert Path("c/out.conllu").read_text() == GO


def test_in_place_replaces_all_files_or_none():
    Path("c/a.conllu").write_text(CAFE)
    Path("c/b.conllu").write_text("1\tbroken\n")
    assert run("apply mark.rules c --in-place").returncode == 1
    assert Path("c/a.conllu").read_text() == CAFE
    assert sorted(os.listdir("c")) == ["a.conllu", "b.conllu"]

    Path("c/b.conllu").write_text(GO)
    untouched = os.stat("c/b.conllu")
    assert run("apply mark.rules c --in-place").returncode == 0
    assert Path("c/a.conllu").read_text() == MARKED
    assert os.path.samestat(os.stat("c/b.conllu"), untouched)
    assert sorted(os.listdir("c")) == ["a.conllu", "b.conllu"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("line", ["apply mark.rules {} --in-place", "projectivise {0} -o {0}"])
def test_a_file_rewritten_in_place_keeps_its_encoding(line, encoding):
    copies = 10_000  # More than one chunk, and still only one byte-order mark.
    path = Path("old.conllu.gz")
    path.write_bytes(gzip.compress((CAFE * copies).encode(encoding)))
    for _ in range(2):
        assert run(f"{line.format(path)} --encoding {encoding}").returncode == 0
    expected = MARKED if line.startswith("apply") else CAFE
    assert gzip.decompress(path.read_bytes()) == (expected * copies).encode(encoding)


def test_a_letter_that_the_encoding_lacks_is_named():
    Path("in.conllu").write_bytes(CAFE.encode("cp1252"))
    Path("mark.rules").write_text(MARK.replace('"N"', '"ж"'))
    done = run("apply mark.rules in.conllu --in-place --encoding cp1252")
    assert done.returncode == 1 and "which has no 'ж'" in done.stderr
    assert Path("in.conllu").read_bytes() == CAFE.encode("cp1252")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield {"stdout": writing, "stderr": writing}
    os.close(writing)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_changes_neither_files_nor_the_exit_status(closed_pipe, unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    assert run("infer in.conllu right.conllu -o fix.rules", **closed_pipe).returncode == 0
    assert treerewrite.load("fix.rules").apply(CAFE) == MARKED
    Path("bad.rules").write_text("rule broken {")
    assert run("check bad.rules", **closed_pipe).returncode == 1


@pytest.mark.parametrize(("descriptor", "name"), [(0, "-"), (1, "in.conllu")])
def test_a_closed_standard_stream_is_named(descriptor, name):
    done = run(f"apply mark.rules {name}", preexec_fn=lambda: os.close(descriptor))
    assert done.returncode == 1 and done.stderr.endswith("it is closed\n")


def test_a_codec_that_is_not_for_files_is_refused():
    done = run("apply mark.rules in.conllu --encoding idna")
    assert done.stderr == "error: there is no text encoding called 'idna'\n"


def test_a_local_rule_file_comes_before_the_bundled_one():
    Path("en2ar.rules").write_text(MARK)
    assert treerewrite.load("en2ar").names == ("mark",)


def test_pruning_the_cache_leaves_a_users_files(monkeypatch):
    monkeypatch.setenv("TREEREWRITE_CACHE", os.path.abspath("c"))
    own = [Path("c/rules-mine.txt"), Path("c/rules-20240131")]
    for path in own:
        path.write_text(MARK)
        os.utime(path, (0, 0))
    monkeypatch.setattr(cache, "_KEPT", 2)
    for key in range(5):
        cache.store((key,), key)
    assert [path.read_text() for path in own] == [MARK, MARK]
    assert len(os.listdir("c")) == 2 + 2
