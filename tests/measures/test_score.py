import io
import json
import lzma
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measure_support import CAR_RED, THE_RED_CAR, pud, write, write_rules
from support import conllu, rows, table
from udtools.udeval import evaluate, load_conllu

import treerewrite
from treerewrite import TreerewriteError
from treerewrite.corpus.chunks import parse_text, read_sentences
from treerewrite.measures import Treebank, attachment_scores, score
from treerewrite.measures.scoring.scores import FIGURES

TEXT = "abaAbbabaaba"
RELATIONS = ["obl", "obl:tmod", "case", "det", "punct"]
BUNDLES = ["_", "Typo=Yes", "Case=Nom|Number=Sing", "Number=Sing|Number[psor]=Plur|Case=Nom"]
EDGES = ["0:root", "1:obl", "1:obl:in", "1:conj:and>obl", "1:conj>obl:in", "1.1:obl"]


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
                deprel = draw(st.sampled_from(RELATIONS)) if head else "root"
                lemma, upos, xpos = (draw(st.sampled_from(values)) for values in ("ab_", "XXY", "xxy"))
                feats = draw(st.sampled_from(BUNDLES))
                deps = "|".join(draw(st.lists(st.sampled_from([f"{head}:{deprel}", *EDGES]), max_size=3)))
                cells = word, part, lemma, upos, xpos, feats, head, deprel, deps or "_", "_"
                lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def assert_official(gold, system):
    official = evaluate(*(load_conllu(io.StringIO(text), "x", {}) for text in (gold, system)))
    ours = score(parse_text(gold), parse_text(system))
    for name, theirs in official.items():
        tally = ours.counts[name.lower()]
        expected = name, theirs.correct, theirs.gold_total, theirs.system_total, theirs.f1
        assert (name, *tally, tally.f1) == expected
    return ours


@settings(max_examples=200)
@given(analyses(), analyses())
def test_agrees_with_the_official_scorer(gold, system):
    ours = assert_official(gold, system)
    words, uas, las = attachment_scores(parse_text(gold), parse_text(system))
    assert (words.f1, uas.f1, las.f1) == (ours.words, ours.uas, ours.las)


def with_mistakes(text):
    """As a parser might give it: some cells are another word's, and some heads and tokens are wrong."""
    chance, words = random.Random(1), rows(text)
    blocks = []
    for block in text.strip().split("\n\n"):
        lines = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
        tree = {cells[0]: cells for cells in lines if cells[0].isdigit()}
        for cells in tree.values():
            for column in (2, 3, 4, 5, 7):
                if chance.random() < 0.05:
                    cells[column] = chance.choice(words)[column]
            if cells[6] != "0" and tree[cells[6]][6] != "0" and chance.random() < 0.1:
                cells[6] = tree[cells[6]][6]
            if chance.random() < 0.1:
                edges = [*cells[8].split("|"), f"{cells[6]}:{cells[7]}", f"{cells[6]}:{cells[7]}:x"]
                cells[8] = "|".join(sorted(set(chance.choices(edges, k=2)) - {"_"})) or "_"
        if len(lines) == len(tree) > 1 and len(lines[0][1]) > 1 and chance.random() < 0.3:
            lines[0][1], lines[1][1] = lines[0][1][:-1], lines[0][1][-1] + lines[1][1]
        blocks.append("".join("\t".join(cells) + "\n" for cells in lines) + "\n")
    return "".join(blocks)


@pytest.mark.parametrize("name", ["v2/en_ewt-ud-dev", "v2/nl_alpino-ud-test", "pud/sv", "pud/en"])
def test_agrees_on_treebanks_with_enhanced_graphs_and_empty_nodes(data, name):
    gold = lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode()
    assert any("." in row[8].partition(":")[0] for row in rows(gold))
    ours = assert_official(gold, with_mistakes(gold))
    assert 0.5 < ours.elas < ours.eulas < 1
    assert 0.3 < ours.mlas < ours.blex < ours.clas < ours.uas < ours.words < 1


def test_rules_are_scored_as_their_output_is(data, tmp_path):
    rules = treerewrite.compile("""
        rule relabel { head x [deprel=obl]; CHANGE x [deprel=obj, Case=Acc, lemma=x] }
        rule raise_mark { head x [deprel=advcl]; dep mark [deprel=mark]; PROMOTE mark }
        rule renew {
          head x
          dep the [deprel=det, form=the]
          ADD new [form=the, upos=X, head=x, deprel=det] before the
          DELETE the
        }
    """)
    rules.apply_file(pud(data, "en"), tmp_path / "out.conllu")
    direct = score(pud(data, "en"), pud(data, "en"), rules=rules)
    assert direct.counts == score(pud(data, "en"), tmp_path / "out.conllu").counts
    assert direct.change["elas"] < 0


def test_workers_give_the_same(data):
    gold = data / "ud/v2/en_ewt-ud-train.conllu.xz"
    assert score(Treebank(gold, jobs=2), Treebank(gold, jobs=1)).elas == 1


def test_las_with_subtypes():
    gold = parse_text(conllu("a/X/3/nsubj:pass b/X/3/obl:agent c/X/0/root d/X/3/obl:tmod e/X/3/obl"))
    system = parse_text(conllu("a/X/3/nsubj b/X/3/obl:agent c/X/0/root d/X/2/obl:tmod e/X/3/obl:tmod"))
    found = score(gold, system)
    assert (found.las, found.las_subtypes) == (4 / 5, 2 / 5)


def test_elas_is_undefined_only_where_neither_side_has_an_edge():
    enhanced = table("1 a _ X _ _ 0 root 0:root _")
    plain, other_columns = conllu("a/X/0/root"), "# global.columns = ID HEAD DEPREL FORM\n1\t0\troot\ta\n"
    assert score(parse_text(enhanced), parse_text(plain)).elas == 0
    found = score(parse_text(plain), parse_text(other_columns))
    assert (found.elas, found.eulas, found.las, found.upos) == (None, None, 1, 0)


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
    report = score(pud(data, "en"), pud(data, "en")).as_dict()
    assert {report[name] for name in FIGURES} == {1}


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
    assert (report["change"]["mlas"], report["counts"]["clas"]["gold"], report["elas"]) == (0.5, 2, None)
    shown = dict(line.rsplit(None, 1) for line in cli("score", gold, system).out.splitlines()[1:])
    assert len(shown) == len(FIGURES)
    assert (shown["LAS"], shown["Subtyped LAS"], shown["UPOS"]) == ("66.67", "66.67", "100.00")
    assert "undefined" in cli("score", gold, write(tmp_path / "s", CAR_RED)).err
