import json
from itertools import combinations
from math import isnan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measure_support import CAR_RED, THE_RED_CAR, write, write_rules
from scipy.stats import kendalltau

from treerewrite import DataError
from treerewrite.measures import crossings, kendall_tau, non_projective, read_alignments, stats


@st.composite
def head_columns(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 8)) + 1)))
    heads = {word: draw(st.sampled_from([*order[:nth], 0])) for nth, word in enumerate(order)}
    return [heads[word] for word in sorted(heads)]


@settings(max_examples=400)
@given(head_columns())
def test_non_projective_arcs_by_the_definition(heads):
    def under(word, top):
        return word == top or (word and under(heads[word - 1], top))

    arcs = enumerate(heads, 1)
    assert non_projective(heads) == [
        w for w, h in arcs if not all(under(x, h) for x in range(min(w, h) + 1, max(w, h)))
    ]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, unique=True))
def test_crossings_and_tau(links):
    assert crossings(links) == sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(links, 2))
    expected = kendalltau(*zip(*links, strict=True)).statistic
    assert kendall_tau(links) == (None if isnan(expected) else pytest.approx(expected))


def test_shares_of_each_relation(tmp_path):
    tangled = "a/X/3/amod:x b/X/0/root c/X/2/obj"
    path = write(tmp_path / "a", CAR_RED, THE_RED_CAR, tangled)
    found = stats(path)
    assert found.relations == {"amod": (3, 2, 1), "det": (1, 1, 0), "obj": (1, 0, 0)}
    assert (found.sentences, found.words, found.non_projective_arcs, found.non_projective_sentences) == (
        3,
        8,
        1,
        1,
    )
    assert stats(path, subtypes=True).relations["amod"].share == 0.5


def test_reading_alignments(tmp_path):
    (tmp_path / "x").write_bytes(b"\xef\xbb\xbf1-0\t0-1  0-1 \r\n\r\n2?3 1p1")
    assert read_alignments(tmp_path / "x") == [[(0, 1), (1, 0)], [], [(1, 1), (2, 3)]]


def test_alignments_as_powershell_saves_them(tmp_path):
    (tmp_path / "x").write_text("0-0 1-1\n", encoding="utf-16")
    with pytest.raises(DataError, match="x:1: the links are not in UTF-8"):
        read_alignments(tmp_path / "x")
    assert read_alignments(tmp_path / "x", "utf-16") == [[(0, 0), (1, 1)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n0:1\n", "x:2: '0:1' is not a link"),
        ("0-0\n1-1 2-2\n", "x:2: the link 2-2 is outside a sentence of 2 words"),
        ("0-0\n", "1 lines of links for 2 sentences"),
        ("0-0\n0-0\n0-0\n", "3 lines of links for 2 sentences"),
    ],
)
def test_alignments_that_do_not_fit(tmp_path, text, message):
    (tmp_path / "x").write_text(text)
    with pytest.raises(DataError, match=message):
        stats(write(tmp_path / "a", CAR_RED, CAR_RED), alignments=tmp_path / "x")


def test_links_follow_the_words_that_rules_move(cli, tmp_path):
    (tmp_path / "x").write_text("0-2 1-1\n")
    command = (
        "stats",
        write(tmp_path / "a", CAR_RED),
        "--alignments",
        tmp_path / "x",
        "--rules",
        write_rules(tmp_path),
    )
    report = json.loads(cli(*command, "--json").out)
    stages = [
        (report[stage]["crossings"], report[stage]["kendall_tau"]) for stage in ("before", "after", "change")
    ]
    assert stages == [(1, -1), (0, 1), (-1, 2)]
    assert report["change"]["dependent_first_share"] == {"amod": 1, "det": None}
    assert "+100.0%" in cli(*command).out
