import io
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measure_support import CAR_RED, THE_RED_CAR, pud, write, write_rules
from udtools.udeval import evaluate, load_conllu

from treerewrite import TreerewriteError
from treerewrite.corpus.chunks import parse_text, read_sentences
from treerewrite.measures import attachment_scores, score

TEXT = "abaAbbabaaba"


@st.composite
def analyses(draw):
    """`TEXT` cut anyhow into sentences, tokens and words, with any trees."""
    cuts = [0, *sorted(draw(st.sets(st.integers(1, len(TEXT) - 1)))), len(TEXT)]
    sentences = [[]]
    for start, end in pairwise(cuts):
        if sentences[-1] and draw(st.integers(0, 3)) == 3:
            sentences.append([])
        parts = draw(
            st.just([]) | st.lists(st.sampled_from(["a", "b", "A", "ab", "a b"]), min_size=2, max_size=3)
        )
        sentences[-1].append((draw(st.sampled_from(["", "", " ", "\xa0"])).join(TEXT[start:end]), parts))
    lines = []
    for tokens in sentences:
        word = 0
        for form, parts in tokens:
            if parts:
                lines.append(f"{word + 1}-{word + len(parts)}\t{form}" + "\t_" * 8)
            for part in parts or [form]:
                word += 1
                head = draw(st.integers(1, word - 1)) if word > 1 else 0
                deprel = draw(st.sampled_from(["obj", "obl", "obl:tmod"])) if head else "root"
                lines.append(f"{word}\t{part}\t_\tX\t_\t_\t{head}\t{deprel}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def assert_official(gold, system):
    official = evaluate(*(load_conllu(io.StringIO(text), "x", {}) for text in (gold, system)))
    ours = attachment_scores(parse_text(gold), parse_text(system))
    for tally, name in zip(ours, ("Words", "UAS", "LAS"), strict=True):
        theirs = official[name]
        assert (*tally, tally.f1) == (theirs.correct, theirs.gold_total, theirs.system_total, theirs.f1)


@settings(max_examples=200)
@given(analyses(), analyses())
def test_agrees_with_the_official_scorer(gold, system):
    assert_official(gold, system)


def test_agrees_on_a_system_that_splits_no_token(data):
    gold = list(read_sentences(data / "ud" / "v2" / "he_htb-ud-dev.conllu.xz"))[:100]
    system = ""
    for sentence in gold:
        forms = sentence.form[1:]
        for token in reversed(sentence.tokens):
            forms[token.first - 1 : token.last] = [sentence.get(token.node, "form")]
        system += (
            "".join(f"{n + 1}\t{form}\t_\tX\t_\t_\t{n}\tnmod\t_\t_\n" for n, form in enumerate(forms)) + "\n"
        )
    assert_official("".join(sentence.block.decode() + "\n\n" for sentence in gold), system)


def test_a_treebank_against_itself(data):
    assert set(list(score(pud(data, "es"), pud(data, "es")).as_dict().values())[:6]) == {1}


def test_hwcm_worked_by_hand(tmp_path):
    gold = write(tmp_path / "g", "I/X/2/nsubj have/X/0/root a/X/5/det red/X/5/amod pen/X/2/obj")
    system = write(
        tmp_path / "s", "I/X/2/nsubj have/X/0/root the/X/6/det red/X/6/amod red/X/6/amod pen/X/2/obj"
    )
    found = score(gold, system)
    assert found.chains == [(4, 5, 6), (3, 4, 5), (1, 2, 3)]
    assert found.hwcm == pytest.approx((4 / 6 + 3 / 5 + 1 / 3) / 3)
    assert found.hwcm_recall == pytest.approx((4 / 5 + 3 / 4 + 1 / 2) / 3)
    assert found.uas is None and "gold sentence 1" in found.mismatch
    assert score(gold, system, chain_length=1, chain_label="relation").hwcm == 5 / 6
    with pytest.raises(TreerewriteError, match="texts differ"):
        attachment_scores(gold, system)


def test_sentences_in_another_order_or_split_otherwise(tmp_path):
    gold = write(tmp_path / "g", CAR_RED, "a/X/0/root", ids="xy")
    assert score(gold, write(tmp_path / "s", "a/X/0/root", CAR_RED, ids="yx")).las == 1
    joined = score(gold, write(tmp_path / "s", CAR_RED + " a/X/1/dep"))
    assert (joined.uas, joined.chains) == (2 / 3, [(3, 3, 3), (1, 1, 2)])
    with pytest.raises(TreerewriteError, match=r"has 2 sentences.*texts differ"):
        score(gold, write(tmp_path / "s", CAR_RED))


def test_command_with_rules(cli, tmp_path):
    gold, system = (
        write(tmp_path / "g", THE_RED_CAR),
        write(tmp_path / "s", THE_RED_CAR.replace("amod", "nmod")),
    )
    rules = write_rules(tmp_path, "rule r { head x [upos=ADJ]; CHANGE x [deprel=amod] }")
    report = json.loads(cli("score", gold, system, "--rules", rules, "--json").out)
    assert (report["before"]["las"], report["las"], report["change"]["uas"]) == (2 / 3, 1, 0)
    assert ["LAS", "66.67"] in [line.split() for line in cli("score", gold, system).out.splitlines()]
    assert "undefined" in cli("score", gold, write(tmp_path / "s", CAR_RED)).err
