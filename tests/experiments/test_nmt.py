import json
import subprocess
import sys

import pytest
import torch

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.data import lines_of, read_table
from treerewrite.experiments.nmt import Settings
from treerewrite.experiments.nmt.options import Corpus
from treerewrite.experiments.nmt.scoring import score
from treerewrite.experiments.nmt.splitting import part, split
from treerewrite.experiments.settings import BUNDLED, load_settings

ONE_PAIR = 'pairs=[{source="id", target="pt", parser="id.udpipe", rules="id2pt.rules"}]'
TABLE = """verse\tfrom\tto
A.1\tOne, two!\tuno dos
A.2\tthree\ttres
A.3\tTHREE\ttres otra vez
A.4\ta very long row indeed\tlargo
A.5\t\tnada
B.1\tone two\tun par
C.1\tfour\tcuatro
"""


@pytest.fixture(scope="module")
def arguments(data):
    return [
        "experiment",
        "nmt",
        "nmt-tiny",
        "--data",
        str(data),
        "-j",
        "1",
        "--set",
        ONE_PAIR,
        "--set",
        "training.updates=20",
    ]


@pytest.fixture(scope="module")
def tiny(cli, parsers, arguments):
    done = cli(*arguments, "-o", "whole", cwd=parsers)
    assert done.returncode == 0, done.err
    return parsers / "whole"


def stage_file(run, stage, name):
    (path,) = (run / "stages").glob(f"{stage}-*/{name}")
    return path


def test_the_conditions_differ_only_in_their_input(tiny):
    (pair,) = json.loads((tiny / "results.json").read_text())["results"]["pairs"]
    assert list(pair["scores"]) == ["words", "factors", "rewritten"]
    assert {run["history"][-1]["update"] for run in pair["training"].values()} == {20}
    words, factors = (
        stage_file(tiny, f"export-id-pt-{name}", "tokens.txt").read_text().split()
        for name in ("words", "factors")
    )
    assert words == [token.split("|")[0] for token in factors]
    assert {token.count("|") for token in factors} == {3}
    assert "tok:13a" in pair["signatures"]["BLEU"]
    assert (tiny / "nmt-loss.png").read_bytes().startswith(b"\x89PNG")


def test_a_killed_run_goes_on_to_the_same_result(cli, parsers, arguments, tiny):
    command = [sys.executable, "-m", "treerewrite", *arguments, "-o", "killed"]
    with subprocess.Popen(command, cwd=parsers, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "factors: update 2 of" in line)
        process.kill()
    again = cli(*arguments, "-o", "killed", cwd=parsers)
    assert "factors: update 2 of" not in again.err
    assert "rewritten: update 2 of" in again.err
    whole, resumed = (
        torch.load(stage_file(run, "train-id-pt-factors", "checkpoint.pt"))
        for run in (tiny, parsers / "killed")
    )
    assert all(torch.equal(weights, resumed["model"][name]) for name, weights in whole["model"].items())
    results = [
        json.loads((run / "results.json").read_text())["results"]["pairs"][0]
        for run in (tiny, parsers / "killed")
    ]
    assert results[0]["scores"] == results[1]["scores"]


def test_a_missing_parser_is_named_before_any_work(cli, arguments, tmp_path):
    done = cli(*arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert "id.udpipe" in done.err and "train-parser" in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("saved", [TABLE, "\ufeff" + TABLE.replace("\n", "\r\n") + "\r\n"])
def test_training_gives_up_what_the_test_part_has(tmp_path, saved):
    (tmp_path / "t.tsv").write_bytes(saved.encode())
    counts = split(tmp_path / "t.tsv", Corpus("", "verse", ["C"], ["B"], longest=4), "from", "to", tmp_path)
    assert counts == {"test": 1, "dev": 1, "train": 1, "duplicates": 2, "too long or empty": 2}
    sources = list(lines_of(tmp_path / "source.txt"))
    assert [sources[part(counts, name)] for name in ("test", "dev", "train")] == [
        ["one two"],
        ["four"],
        ["three"],
    ]


@pytest.mark.parametrize(
    ("text", "test", "message"),
    [
        (TABLE, "D", "no section D"),
        (TABLE.replace("from", "form"), "B", "no column 'from'.*Did you mean 'form'"),
        (TABLE + "C.2\tfive\n", "B", r"t.tsv:9: the row has 2 columns"),
        ("", "B", "no rows"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, text, test, message):
    (tmp_path / "t.tsv").write_text(text)
    with pytest.raises(TreerewriteError, match=message):
        split(tmp_path / "t.tsv", Corpus("", "verse", ["C"], [test]), "from", "to", tmp_path)


def test_scores_tell_a_good_system_from_a_bad_one_and_from_the_controls(tmp_path):
    right = [" ".join(f"w{row}x{at}" for at in range(6)) for row in range(30)]
    for name, lines in (("right", right), ("backwards", [" ".join(line.split()[::-1]) for line in right])):
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    systems = {
        "words": tmp_path / "backwards",
        "factors": tmp_path / "right",
        "rewritten": tmp_path / "right",
    }
    found = score(tmp_path / "right", systems, dict.fromkeys(systems, tmp_path / "backwards"))
    best = found["scores"]["factors"]
    assert (best["BLEU"]["score"], best["chrF"]["score"], best["RIBES"]) == pytest.approx((100, 100, 100))
    assert best["shuffled"] == found["scores"]["words"]["RIBES"] == 0
    assert best["scrambled"] == found["scores"]["words"]["BLEU"]["score"] < 5
    assert found["changes"][0]["BLEU"]["p"] < 0.01
    assert found["changes"][1]["BLEU"]["change"] == 0


def test_the_papers_preset_has_the_sizes_of_its_table():
    settings = load_settings(Settings, BUNDLED / "nmt-paper.toml")
    assert (settings.model.hidden, settings.model.embedding, settings.training.batch) == (1000, 280, 80)


@pytest.mark.parametrize(
    "saved",
    ['a\tb\nsay "hi"\t"x"\n', 'A\tB\n"say ""hi"""\t"""x"""\n', '"a"\t"b"\n"say ""hi"""\t"""x"""\n'],
)
def test_a_table_reads_the_same_from_a_spreadsheet(tmp_path, saved):
    (tmp_path / "t.tsv").write_text(saved)
    assert read_table(tmp_path / "t.tsv", ["b", "a"]) == [('"x"', 'say "hi"')]
