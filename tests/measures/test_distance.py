import csv
import json
import sys
from types import SimpleNamespace

import conllu as conllu_library
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from measure_support import CAR_RED, RULES, THE_RED_CAR, pud, write, write_rules
from support import conllu

import treerewrite
from treerewrite import ActionError, DataError, TreerewriteError, measures
from treerewrite.corpus.chunks import parse_text
from treerewrite.measures import Costs, distance, paired_bootstrap, unrelated
from treerewrite.measures.pairing import PairingError, pair

ONE, TWO = "a/X/0/root", "a/X/0/root b/X/1/obj"


@pytest.mark.parametrize(
    ("a", "b", "mean", "normalised"),
    [("ar", "en", 14.59, 0.341), ("id", "pt", 13.40, 0.307), ("de", "en", 12.21, 0.277)],
)
def test_figures_on_pud(data, a, b, mean, normalised):
    found = distance(pud(data, a), pud(data, b), verify=3)
    assert (found.pairs, round(found.mean, 2), round(found.normalised, 3)) == (500, mean, normalised)
    assert found.verified == 3


@pytest.mark.parametrize(
    ("a", "b", "fellows", "by"),
    [
        ("xyz", "zxy", [1, 2, 0], "sent_id"),
        ("xxy", "xxy", [0, 1, 2], "sent_id"),
        ("xyz", "abc", [0, 1, 2], "position"),
        ("xyz", "xbz", [0, 1, 2], "position"),
        ("xy", [None, None], [0, 1], "position"),
    ],
)
def test_pairing(a, b, fellows, by):
    found = pair(list(a), list(b), "A", "B")
    assert (list(found.fellows), found.by) == (fellows, by)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("xyz", "xz", "A has 3 sentences and B has 2.* B lacks y"),
        ("xyz", "xzw", "sentence 2 is y in A but z in B.* B lacks y. A lacks w"),
        ("xxy", "xyx", "A has x 2 times"),
        ([None], [None, None], "A has 1 sentences and B has 2"),
    ],
)
def test_a_mismatch_is_named(a, b, message):
    with pytest.raises(PairingError, match=message):
        pair(list(a), list(b), "A", "B")


def test_ids_decide_unless_told_otherwise(tmp_path):
    a, b = write(tmp_path / "a", ONE, TWO, ids="xy"), write(tmp_path / "b", TWO, ONE, ids="yx")
    assert distance(a, b, verify=2).mean == 0
    assert distance(a, b, by_position=True).mean == 1


def test_labels_and_punctuation(tmp_path):
    a = write(tmp_path / "a", "a/NOUN/2/nsubj:pass b/VERB/0/root ./PUNCT/2/punct")
    b = write(tmp_path / "b", "a/PRON/2/nsubj c/VERB/0/root")
    means = {"relation": 0, "deprel": 1, "upos": 1, "upos+relation": 1, "form": 1, "none": 0}
    assert {label: distance(a, b, label=label, punctuation=False).mean for label in means} == means
    assert distance(a, b).normalised == 1 / 5


def test_rules_with_interval_control_and_each_rule(tmp_path):
    a = write(tmp_path / "a", CAR_RED, CAR_RED, ONE, ONE)
    b = write(tmp_path / "b", THE_RED_CAR, THE_RED_CAR, ONE, ONE)
    found = distance(a, b, rules=write_rules(tmp_path), head_aware=True, by_rule=True, verify=4)
    assert (found.before.mean, found.mean, found.change["mean"]) == (1, 0, -1)
    paired, control, net = found.effects["mean"]
    assert (paired.low, paired.change, paired.high) == (-2, -1, 0)
    assert (control.change, net.change) == (-1, 0)  # The other target of the same length is the same tree.
    steps = [(step.rule, step.matches, step.effects["mean"].paired.change) for step in found.by_rule]
    assert steps == [("adjective_first", 2, -0.5), ("article", 2, -0.5)]


def test_rules_give_what_their_output_gives(data, tmp_path):
    rules = treerewrite.compile("repeat {" + RULES + "}\nrule drop { head x [deprel=case]; DELETE x }")
    rules.apply_file(pud(data, "ar"), tmp_path / "out")
    source = measures.Treebank(pud(data, "ar"), jobs=2)
    found = distance(source, pud(data, "en"), rules=rules, by_rule=True, head_aware=True, punctuation=False)
    written = distance(tmp_path / "out", pud(data, "en"), head_aware=True, punctuation=False)
    assert found.distances.tolist() == written.distances.tolist()
    assert found.normalised == written.normalised
    assert [step.rule for step in found.by_rule] == ["adjective_first + article", "drop"]
    for name, change in found.change.items():
        assert sum(step.effects[name].paired.change for step in found.by_rule) == pytest.approx(change)


def test_sentences_in_memory_are_not_edited():
    a, b = parse_text(conllu(CAR_RED)), conllu_library.parse(conllu(THE_RED_CAR))
    found = distance(a, b, rules=treerewrite.compile(RULES))
    assert (found.before.mean, found.mean, a[0].edits) == (1, 0, 0)
    assert found.effects["mean"].unrelated is None


def test_costs_in_python_with_rules(tmp_path):
    a, b = write(tmp_path / "a", CAR_RED, ONE), write(tmp_path / "b", THE_RED_CAR, ONE)
    found = distance(a, b, rules=write_rules(tmp_path), costs=Costs(insert=lambda node: 0.5), by_rule=True)
    assert (found.before.distances.tolist(), found.distances.tolist()) == ([0.5, 0], [0, 0])


def test_verify_notices_a_wrong_kernel(tmp_path, monkeypatch):
    wrong = SimpleNamespace(distances=lambda: [7])
    monkeypatch.setattr("treerewrite.measures.edit_distance.parallel.comparison", lambda *_: wrong)
    with pytest.raises(TreerewriteError, match="zss gives 0 for sentence 1, and the kernel 7"):
        distance(write(tmp_path / "a", ONE), tmp_path / "a", verify=1)


def test_faults_name_their_place(tmp_path):
    good = write(tmp_path / "good", ONE, TWO)
    with pytest.raises(DataError, match=r"bad:3: .*cycle"):
        distance(write(tmp_path / "bad", ONE, "a/X/2/dep b/X/1/dep"), good)
    with pytest.raises(ActionError, match="good:3: "):
        distance(good, good, rules=treerewrite.compile("rule r { head a; word b; CHANGE a [head=b] }"))
    with pytest.raises(TreerewriteError, match="empty has no sentences"):
        distance(write(tmp_path / "empty"), good)


def test_the_bootstrap_agrees_with_the_normal_interval():
    random = np.random.default_rng(1)
    before = random.normal(10, 5, 400)
    gain = random.normal(-0.5, 1, 400)
    found = paired_bootstrap(before, before + gain)
    reach = 1.96 * gain.std() / 20
    assert (found.low, found.high) == pytest.approx((gain.mean() - reach, gain.mean() + reach), abs=0.015)
    assert found.p < 0.01 and paired_bootstrap(before, before).p == 1


@given(st.lists(st.integers(1, 9), min_size=2, max_size=30), st.integers(0, 5))
def test_unrelated_targets_are_others_of_like_length(lengths, seed):
    others = unrelated(lengths, seed).tolist()
    assert sorted(others) == list(range(len(lengths)))
    for own, other in enumerate(others):
        low, high = sorted((lengths[own], lengths[other]))
        assert own != other and sum(low < length < high for length in lengths) <= 1


def test_command(cli, tmp_path):
    b = write(tmp_path / "b", THE_RED_CAR, ONE, ids=["=1+1", "y"])
    a = conllu(CAR_RED, "=1+1") + conllu(ONE, "y")
    report = json.loads(cli("distance", "-", b, "--json", "--verify", input=a).out)
    assert [report[key] for key in ("pairs", "mean", "normalised", "verified")] == [2, 0.5, 0.1, 2]
    done = cli("distance", "-", b, "--per-pair", "--rules", write_rules(tmp_path), "--by-rule", input=a)
    first = next(csv.DictReader(done.out.splitlines()))
    assert (first["sent_id"], first["distance_before"], first["distance"]) == ("'=1+1", "1", "0")
    assert all(word in done.err for word in ("normalised", "95% interval", "unrelated", "adjective_first"))
    assert cli("distance", b, b, "--by-rule").returncode == 2


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths and permissions")
@pytest.mark.parametrize("command", ["apply", "distance", "jaccard", "score", "stats"])
def test_plain_commands_do_not_load_numpy(cli, tmp_path, command):
    a = write(tmp_path / "a", CAR_RED)
    done = cli(
        command, write_rules(tmp_path) if command == "apply" else a, a, env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert done.returncode == 0 and "click" in done.err
    assert "numpy" not in done.err
