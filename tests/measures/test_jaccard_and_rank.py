import csv
import json
from math import log

import pytest
from measure_support import CAR_RED, THE_RED_CAR, pud, write, write_rules

from treerewrite import TreerewriteError
from treerewrite.cli import measuring
from treerewrite.measures import Shape, comparison, distance, jaccard, klcpos3, matrix, rank, shapes
from treerewrite.views.heatmap import clusters, save_heatmap
from treerewrite.views.tables import aligned, as_csv

PUBLISHED = {
    "zh-ug": 0.07, "lv-ta": 0.48, "bg-uk": 0.72, "es-he": 0.26, "es-pl": 0.46, "es-fr": 0.59, "da-sv": 0.49,
    "da-sk": 0.39, "da-eu": 0.19, "fi-et": 0.44, "he-fa": 0.31, "he-ar": 0.24, "hr-bg": 0.62,
}  # fmt: skip
BARE = "a/X/0/root"


@pytest.mark.parametrize("languages", PUBLISHED)
def test_the_papers_figures(data, languages):
    folders = [data / "ud" / "v1.4" / language for language in languages.split("-")]
    found = jaccard(*(folder / "stats.xml" for folder in folders), as_published=True)
    assert found.jaccard == pytest.approx(PUBLISHED[languages], abs=0.008)
    if languages in ("zh-ug", "lv-ta"):
        assert jaccard(*folders, as_published=True) == found


def test_shared_and_lacking_with_rules(tmp_path):
    a, b = write(tmp_path / "a", CAR_RED), write(tmp_path / "b", THE_RED_CAR)
    found = jaccard(a, b, rules=write_rules(tmp_path))
    assert (found.before.shared, found.before.only_a, found.before.only_b) == (
        ["Number=Sing"],
        [],
        ["Definite=Def"],
    )
    assert (found.before.jaccard, found.jaccard, found.change) == (0.5, 1, 0.5)
    assert jaccard(a, b, as_published=True).jaccard == 2 / 3
    assert jaccard(b, a, rules=write_rules(tmp_path, "rule r { head x [upos=DET]; DELETE x }")).jaccard == 1


def test_without_features_the_index_is_undefined(cli, tmp_path):
    bare = write(tmp_path / "bare", BARE)
    assert "undefined" in cli("jaccard", bare, bare).out
    assert json.loads(cli("jaccard", bare, bare, "--json").out)["jaccard"] is None
    done = cli("jaccard", bare, write(tmp_path / "b", CAR_RED), "--json")
    assert json.loads(done.out)["jaccard"] == 0 and "bare has no features" in done.err


def test_stats_xml(tmp_path):
    summary, a = tmp_path / "bank" / "stats.xml", write(tmp_path / "a", THE_RED_CAR)
    summary.parent.mkdir()
    summary.write_text('<treebank><!-- --, a --><feats><feat name="Number" value="Sing"/></feats></treebank>')
    assert jaccard(summary, a).jaccard == jaccard(summary.parent, a).jaccard == 0.5
    with pytest.raises(TreerewriteError, match="holds no trees"):
        jaccard(summary, a, rules=write_rules(tmp_path))
    for text, message in [("<treebank>", "not well-formed"), ("<html/>", "not a UD stats.xml")]:
        summary.write_text(text)
        with pytest.raises(TreerewriteError, match=message):
            jaccard(summary, a)


def test_klcpos3_worked_by_hand(tmp_path):
    target = write(tmp_path / "t", "a/A/0/root", "a/B/0/root")
    source = write(tmp_path / "s", "a/A/0/root", "a/A/0/root", "a/C/0/root")
    # The source lacks B, which then counts once: A has 2 of 4, and B 1 of 4.
    assert klcpos3(target, source) == pytest.approx(0.5 * log(0.5 / 0.5) + 0.5 * log(0.5 / 0.25))
    assert klcpos3(source, source) == 0
    table = matrix([source, target], measure="klcpos3").values
    assert (table[0][1], table[1][0]) == (klcpos3(target, source), klcpos3(source, target))
    with pytest.raises(TreerewriteError, match="no UPOS"):
        klcpos3(target, write(tmp_path / "u", "a/_/0/root"))


@pytest.mark.parametrize("measure", comparison.MEASURES)
def test_french_is_nearer_to_spanish_than_chinese_is(data, measure):
    ranking = rank(pud(data, "es"), [pud(data, "zh"), pud(data, "fr")], measure=measure)
    assert [one.name for one in ranking.candidates] == ["fr", "zh"]
    assert [one.too_few_features for one in ranking.candidates] == [False, measure == "jaccard"]


def test_rank_command_with_rules(cli, tmp_path):
    files = [write(tmp_path / name, text) for name, text in [("t", THE_RED_CAR), ("x", BARE), ("y", CAR_RED)]]
    done = cli("rank", *files, "--rules", write_rules(tmp_path), "--json")
    best = json.loads(done.out)["candidates"][0]
    assert [best[key] for key in ("name", "before", "jaccard", "change")] == ["y", 0.5, 1, 0.5]
    assert "too few features to judge" in cli("rank", *files).out
    assert cli("rank", *files, "--head-aware").returncode == 2


def test_a_matrix_holds_the_figures_of_its_pairs(data, tmp_path):
    files, rules = [pud(data, language) for language in ("ar", "en", "de")], write_rules(tmp_path)
    found = matrix(files, measure="normalised", rules=rules, shape=Shape(head_aware=True))
    for row, column in [(0, 1), (2, 0)]:
        pair = distance(files[row], files[column], rules=rules, head_aware=True)
        assert (found.before[row][column], found.values[row][column]) == (
            pair.before.normalised,
            pair.normalised,
        )
    assert sorted(clusters(found)[0, :2]) == [1, 2]
    save_heatmap(found, tmp_path / "x.pdf")
    assert (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF")


def test_names_tell_treebanks_apart(tmp_path):
    files = [write(tmp_path / name, CAR_RED) for name in ("a/test.conllu", "b/test.conllu", "b/v1.2.conllu")]
    assert matrix([*files, files[2]]).names == ["a/test", "b/test", "v1.2", "v1.2 (2)"]
    assert matrix(tmp_path).names == ["a", "b"]


def test_matrix_command(cli, tmp_path):
    banks = {"$x^$": CAR_RED, "=b": THE_RED_CAR, "c": BARE}
    files = [write(tmp_path / "in" / f"{name}.conllu", text) for name, text in banks.items()]
    done = cli("matrix", tmp_path / "in", "--csv", tmp_path / "m.csv", "--heatmap", tmp_path / "m.svg")
    assert done.out.splitlines()[1].split() == ["$x^$", "1.00", "0.50", "0.00"]
    rows = list(csv.reader((tmp_path / "m.csv").read_text().splitlines()))
    assert (rows[0], rows[3]) == (["source", "$x^$", "'=b", "c"], ["c", "0.0", "0.0", ""])
    assert "$x^$" in (tmp_path / "m.svg").read_text()
    assert cli("matrix", tmp_path / "in", "--csv", files[0]).returncode == 2
    assert ".png, .svg or .pdf" in cli("matrix", *files, "--heatmap", "m.doc").err


def test_text_stays_text_in_tables():
    assert aligned([["中\x1b[2J", "1"], ["a", "22"]]) == "中\\x1b[2J   1\na          22"
    assert as_csv([["-x", -1.5, None]]) == "'-x,-1.5,\n"


def test_the_commands_offer_every_choice():
    assert (measuring.LABELS, measuring.MEASURES) == (shapes.LABELS, comparison.MEASURES)
