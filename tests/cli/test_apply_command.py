"""`treerewrite apply` as a user runs it."""

import gzip
import json
import os
import pty
import subprocess
import sys

import pytest
from support import brief, conllu, rows, validator_errors

from treerewrite.resources import EXAMPLES

RULES = """
rule drop { head; dep d [deprel=det]; DELETE d }
rule mark { head x [upos=NOUN]; CHANGE x [Case=Nom] }
"""
BEFORE = conllu("the/DET/2/det café/NOUN/0/root", "s")
AFTER = conllu("café/NOUN/0/root/Case=Nom", "s")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.rules").write_text(RULES)
    (tmp_path / "in.conllu").write_bytes(BEFORE.encode())
    return tmp_path


def test_the_papers_example_from_any_folder(cli, here):
    done = cli("apply", "ar2nl.rules", EXAMPLES / "possession.conllu")
    words = {row[1]: row for row in rows(done.out)}
    assert [words[form][7] for form in ("هما", "DUMMY", "أشياء")] == ["nsubj", "root", "obj"]
    assert words["DUMMY"][3] == "VERB"
    assert "لدى" not in words


def test_ar2nl_on_real_arabic(cli, data):
    done = cli("apply", "ar2nl", data / "ud" / "pud" / "ar.conllu.xz", "--json")
    assert json.loads(done.err)["changed"] > 400
    assert not validator_errors(done.out)


@pytest.mark.parametrize("env", [{}, {"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}])
def test_standard_input_in_any_locale(cli, here, env):
    done = cli("apply", "r.rules", input="\ufeff" + BEFORE.replace("\n", "\r\n"), env=env)
    assert (done.returncode, done.stdout, done.err) == (0, AFTER.encode(), "")


def test_only_skip_stats_and_trace(cli, here):
    assert brief(cli("apply", "r.rules", "in.conllu", "--only", "mark").out) == brief(BEFORE)
    assert "Case" not in cli("apply", "r.rules", "in.conllu", "--skip", "mark").out
    assert "Did you mean 'mark'" in cli("apply", "r.rules", "in.conllu", "--only", "mrak").err
    done = cli("apply", "r.rules", "in.conllu", "in.conllu", "--stats", "--trace")
    assert done.out.count("Rule=drop,mark") == 2
    assert done.err.split("\n")[1].split() == ["drop", "2", "2"]


def test_workers_keep_the_order_and_the_counts(cli, here):
    text = "".join(BEFORE.replace("= s", f"= s{n}") for n in range(20_000))
    done = cli("apply", "r.rules", "--jobs", 3, "--json", input=text)
    assert done.out == "".join(AFTER.replace("= s", f"= s{n}") for n in range(20_000))
    assert json.loads(done.err)["rules"]["drop"] == {"matches": 20_000, "sentences": 20_000}

    done = cli("apply", "r.rules", "--jobs", 3, input=text + "1\tbad\n\n" + text + "1\tworse\n")
    assert (done.returncode, "<stdin>:100001: " in done.err) == (1, True)


def test_keep_goes_on_and_says_so(cli, here):
    done = cli("apply", "r.rules", "--on-error", "keep", input=b"1\t\xff\n\n" + BEFORE.encode())
    assert (done.returncode, done.stdout) == (0, b"1\t\xff\n\n" + AFTER.encode())
    assert "<stdin>:1: " in done.err
    assert "1 of 2 sentences" in done.err


def test_folders_archives_and_many_outputs(cli, here):
    (here / "bank").mkdir()
    (here / "bank" / "a.conllu").write_bytes(BEFORE.encode())
    (here / "bank" / "b.conllu.gz").write_bytes(gzip.compress(BEFORE.encode()))
    (here / "bank" / "README").write_text("no treebank")
    assert cli("apply", "r.rules", "bank").out == AFTER * 2
    assert cli("apply", "r.rules", "bank", "--output-dir", "bank").returncode == 2
    for option, folder in ((["--output-dir", "new/out"], "new/out"), (["--in-place"], "bank")):
        assert cli("apply", "r.rules", "bank", *option).returncode == 0
        assert (here / folder / "a.conllu").read_bytes() == AFTER.encode()
        assert gzip.decompress((here / folder / "b.conllu.gz").read_bytes()) == AFTER.encode()
    (here / "a.conllu").write_bytes(BEFORE.encode())
    assert "both be written" in cli("apply", "r.rules", "a.conllu", "bank", "--output-dir", "x").err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["aply"], 2, "Did you mean 'apply'"),
        (["apply", "r.rules", "missing.conllu"], 1, "no file or folder missing.conllu"),
        (["apply", "s.rules", "in.conllu"], 1, "Did you mean 'r.rules'"),
        (["apply", "in.conllu", "r.rules"], 1, "in.conllu:3:1: error: this is CoNLL-U"),
        (["apply", "r.rules", "in.conllu", "-o", "no/such/folder"], 1, "cannot write no/such/folder"),
        (["apply", "r.rules", "in.conllu", "-o", "."], 1, "cannot write ."),
        (["apply", "r.rules", "in.conllu", "-o", "r.rules"], 2, "would replace r.rules"),
        (["apply", "r.rules", "in.conllu", "-o", "x", "--in-place"], 2, "only one of"),
        (["apply", "r.rules", "--in-place"], 2, "need files"),
        (["apply", "r.rules", "in.conllu", "--jobs", "0"], 2, "--jobs"),
    ],
)
def test_bad_calls(cli, here, arguments, status, words):
    done = cli(*arguments)
    assert (done.returncode, words in done.err) == (status, True), done.err
    assert (here / "r.rules").read_text() == RULES


def test_a_short_run_imports_little(cli, here):
    cli("apply", "r.rules", "in.conllu")
    done = cli("apply", "r.rules", "in.conllu", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.err.split("\n")}
    assert "click" in imported
    assert not imported & {"lark", "rich", "numpy", "conllu", "hypothesis", "subprocess"}


def test_it_runs_without_a_cache_and_with_a_damaged_one(cli, here):
    assert cli("apply", "r.rules", "in.conllu", env={"TREEREWRITE_CACHE": "/dev/null/none"}).out == AFTER
    for _ in range(2):
        assert (
            cli("apply", "r.rules", "in.conllu", env={"TREEREWRITE_CACHE": str(here / "cache")}).out == AFTER
        )
        for entry in (here / "cache").iterdir():
            entry.write_bytes(entry.read_bytes()[:-50])


def test_a_terminal_gets_a_progress_bar(here):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "treerewrite", "apply", "r.rules", "-o", "out.conllu", "--jobs", "1"]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}
    )
    os.set_blocking(screen, False)
    shown = b""
    with open(screen, "rb", buffering=0) as display:
        for _ in range(500):
            process.stdin.write(BEFORE.encode() * 3000)
            shown += display.read() or b""
            if b"Rewriting" in shown:
                break
        process.stdin.close()
        while process.poll() is None:
            display.read()
    os.close(terminal)
    assert (b"Rewriting" in shown, process.returncode) == (True, 0)


def test_help_ends_with_an_example_for_every_command(cli):
    from treerewrite.cli import SECTIONS

    for name in (name for names in SECTIONS.values() for name in names):
        done = cli(name, "--help")
        assert done.returncode == 0
        assert "treerewrite " in done.out.rpartition("Example")[2], name


def test_rules_and_workers_serve_a_program_that_spawns(tmp_path):
    """As on macOS and Windows, where a child imports the script again and gets its arguments by pickle."""
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sys, treerewrite\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    rules, text = treerewrite.load('ar2nl.rules'), open(sys.argv[1], encoding='utf-8').read()\n"
        "    with multiprocessing.Pool(1) as pool:\n"
        "        (rewritten,) = pool.map(rules.apply, [text])\n"
        "    rules.apply_file([sys.argv[1]] * 3, 'out.conllu', jobs=2)\n"
        "    assert open('out.conllu', encoding='utf-8').read() == rewritten * 3 != text * 3\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py", EXAMPLES / "arabic.conllu"],
        cwd=tmp_path,
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr


def test_equal_values_of_different_types_keep_their_own_spelling():
    import conllu as library

    import treerewrite

    rules = treerewrite.compile("rule r { head w; CHANGE w [lemma=w.misc.Score] }")
    for value, spelt in ((1, "1"), (1.0, "1.0"), (True, "True")):
        (tokens,) = library.parse("1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n\n")
        tokens[0]["misc"] = {"Score": value}
        (token,) = rules.apply(tokens)
        assert token["lemma"] == spelt
        assert token["misc"]["Score"] is value
