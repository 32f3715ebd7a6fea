import json

import pytest

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.settings import BUNDLED, load_settings
from treerewrite.experiments.transfer import Settings, tables
from treerewrite.experiments.transfer.predictors import judge
from treerewrite.ruleset import load


@pytest.fixture(scope="module")
def tiny(cli, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transfer")
    arguments = ("experiment", "transfer", "transfer-tiny", "--data", data, "-o", folder, "-j", "1")
    done = cli(*arguments)
    assert done.returncode == 0, done.err
    return folder, arguments, done.out


def test_every_part_runs(tiny):
    folder, _, out = tiny
    results = json.loads((folder / "results.json").read_text())["results"]
    assert [row["parser"] for row in results["monolingual"]] == ["svm", "network", "udpipe"]
    high, middle, low = results["selection"][:3]
    assert high["jaccard"] > middle["jaccard"] > low["jaccard"]
    assert high["sentences"] == middle["sentences"] == low["sentences"] == 20
    assert len({(pair["source"], pair["target"]) for pair in results["pairs"]}) == 12
    assert {(p["source"], p["target"]) for p in results["pairs"] if p["family"]} == {
        ("da", "uk"),
        ("uk", "da"),
    }
    svm = results["rewriting"][0]
    assert svm["changed"] > 0
    assert svm["las"]["change"] == pytest.approx(svm["after"]["las"][0] - svm["before"]["las"][0], abs=0.02)
    assert out.count("### ") == 5


def test_a_second_run_does_only_what_is_missing(cli, tiny):
    folder, arguments, out = tiny
    next((folder / "stages").glob("ta-svm-*")).unlink()
    again = cli(*arguments)
    assert again.out == out
    assert [line.split(":")[0] for line in again.err.split("\n") if line[:1] == "["] == [
        "[1/1] ta svm seed 1"
    ]


def test_the_report_needs_only_the_results_file(cli, tiny, tmp_path):
    folder, _, out = tiny
    (tmp_path / "copy.json").write_bytes((folder / "results.json").read_bytes())
    assert cli("experiment", "report", tmp_path / "copy.json").out == out
    for name in ("selection", "pairs"):
        assert (tmp_path / f"transfer-{name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["transfer", "transfer-paper"])
def test_the_bundled_settings_are_sound(name):
    settings = load_settings(Settings, BUNDLED / f"{name}.toml")
    assert list(settings.selection.targets) == ["da", "es", "fi", "he", "hr", "ta", "vi"]
    assert all(load(case.rules).names for case in settings.rewriting.cases)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("parts=['pair']", "Did you mean 'pairs'"),
        ("selection.targets.da=['da','ta','uk']", "three other languages"),
        ("selection.targets.xx=[]", "no language 'xx'"),
        ("seeds=[]", "seeds must be"),
    ],
)
def test_settings_that_make_no_sense(change, message):
    with pytest.raises(TreerewriteError, match=message):
        load_settings(Settings, BUNDLED / "transfer-tiny.toml", [change])


def test_missing_data_is_named_before_any_training(cli, tmp_path):
    done = cli("experiment", "transfer", "transfer-tiny", "--data", tmp_path, cwd=tmp_path)
    assert (done.returncode, "--data" in done.err) == (1, True)
    assert not list(tmp_path.iterdir())


def test_predictors_are_judged_by_the_source_that_they_pick():
    rows = [("a", 0.9, 3, 1, 60), ("b", 0.5, 2, 1, 50), ("c", 0.1, 1, 0, 10)]
    keys = ("source", "jaccard", "klcpos3", "family", "las")
    pairs = [{"target": "t", **dict(zip(keys, row, strict=True))} for row in rows]
    assert judge(pairs, "jaccard")[:3] == pytest.approx((1, 1, 60))
    assert judge(pairs, "klcpos3")[:3] == pytest.approx((-1, -1, 10))
    assert judge(pairs, "family").picked == 55
    assert judge(pairs, "jaccard").gain["change"] == 20


def test_a_claim_that_fails_is_counted_as_failed():
    common = {"source": "s", "jaccard": 0.5, "parser": "svm", "sentences": 1, "words": 1}
    rows = [
        {"target": target, "level": level, "uas": [score], "las": [score], **common}
        for target, scores in {"x": (3, 2, 1), "y": (2, 1, 3), "z": (2, 3, 1)}.items()
        for level, score in zip(("high", "middle", "low"), scores, strict=True)
    ]
    assert "| SVM LAS | 1 of 3 (not y, z)      | 2 of 3 (not y)   |" in list(tables({"selection": rows}))[1]
