"""Rules about tokens and the enhanced graph, where the naive interpreter has no opinion: text, spacing, messages."""

import lzma
from random import Random

import conllu as library
import pytest
from generators import random_sentence
from hypothesis import given
from hypothesis import strategies as st
from support import brief, conllu, rows, table, validator_errors

import treerewrite


def run(rule, text):
    return treerewrite.compile(f"rule r {{ {rule} }}").apply(text)


def text_of(result):
    assert not validator_errors(result)
    return result.split("# text = ")[1].split("\n")[0]


def lines(result):
    return [
        " ".join(line.split("\t")[nth] for nth in (0, 1, 9)) for line in result.split("\n") if "\t" in line
    ]


def test_a_token_keeps_the_spacing_around_its_word():
    text = conllu("(/PUNCT/3/punct/_/SpaceAfter=No dell'/ADP/3/case/_/SpaceAfter=No uomo/NOUN/0/root", "s")
    result = run(
        "head x [upos=ADP]; parent n; CHANGE x [form=di]; ADD y [form=l, head=n] after x; TOKEN x, y", text
    )
    assert text_of(result) == "(dell'uomo"
    assert lines(result) == ["1 ( SpaceAfter=No", "2-3 dell' SpaceAfter=No", "2 di _", "3 l _", "4 uomo _"]


def test_joined_words_are_spelt_as_in_the_text():
    text = conllu(
        "an/DET/4/det e/X/4/dep/_/SpaceAfter=No -/PUNCT/4/punct/_/SpaceAfter=No mail/NOUN/0/root/_/SpaceAfter=No s/X/4/dep",
        "s",
    )
    result = run("head n [upos=NOUN]; dep h right before n; dep e right before h; JOIN h, n, e", text)
    assert (brief(result), text_of(result)) == ("an/DET/2/det e-mail/PUNCT/0/root s/X/2/dep", "an e-mails")
    result = run("head a [upos=DET]; word e right after a; JOIN a, e", text)
    assert (rows(result)[0][1], text_of(result)) == ("an e", "an e-mails")


@pytest.mark.parametrize(
    ("rule", "forms"),
    [
        ("head x [form=/New.+/]; SPLIT [form=York] after x", ["New", "York", "er"]),
        ("head x [form=/New.+/]; SPLIT [form=N] before x", ["N", "ew York", "er"]),
    ],
)
def test_a_split_leaves_the_text(rule, forms):
    text = (
        conllu("X/X/0/root/_/SpaceAfter=No er/X/1/dep", "s")
        .replace("X\tX\tX", "New York\tX\tX")
        .replace("Xer", "New Yorker")
    )
    result = run(rule, text)
    assert ([row[1] for row in rows(result)], text_of(result)) == (forms, "New Yorker")


def test_words_that_were_cut_apart_are_tight_only_beside_each_other():
    rules = "rule a { head x [form=cannot]; SPLIT [form=not] after x }\nrule b { head x [form=not]; word y [form=go]; MOVE x after y }"
    assert (
        text_of(treerewrite.compile(rules).apply(conllu("cannot/AUX/2/aux go/VERB/0/root", "s")))
        == "can go not"
    )


@given(st.integers(0, 2**48).map(Random))
def test_joining_splitting_and_tokens_never_change_the_text(random):
    pair = f"head x [upos={random.choice(['NOUN', 'VERB'])}]; word y right after x"
    ways = [
        f"{pair}; no token; no token of y; JOIN {random.choice(['x, y', 'y, x'])}",
        f"{pair}; token t; token t of y; JOIN x, y",
        'head x [form=/.+(?P<end>[^ ])/]; SPLIT [form="{end}"] after x',
        'head x [form=/(?P<start>[^ ]).+/]; SPLIT [form="{start}"] before x',
        "head x [form=a]; no token; CHANGE x [form=c]; ADD y [form=d, head=x] after x; TOKEN x, y",
        "head x [form=b]; no token; ADD y [form=d, head=x]; TOKEN y, x",
    ]
    rules = "\n".join(f"rule r{nth} {{ {random.choice(ways)} }}" for nth in range(random.randint(1, 4)))
    for _ in range(4):
        text = random_sentence(random)
        assert text_of(treerewrite.compile(rules).apply(text)) == text_of(text), rules


def test_the_tokens_of_a_treebank_can_be_undone_and_made_again(data):
    text = lzma.decompress((data / "ud/v2/en_ewt-ud-dev.conllu.xz").read_bytes()).decode()
    text = (
        "\n\n".join(block for block in text.split("\n\n") if "\tn't\t" in block and "\tdon't\t" in block)
        + "\n\n"
    )
    undo = 'head x [form=do]; token t [form="don\'t"]; word y right after x; JOIN x, y'
    redo = 'head x [form="don\'t"]; SPLIT y [form="n\'t"] after x; TOKEN x, y'
    joined = run(undo, text)
    assert "-" not in "".join(line.split("\t")[0] for line in joined.split("\n") if "\tdon't\t" in line)
    spacing = [line.rpartition(" ")[0] + str("SpaceAfter" in line) for line in lines(text)]
    assert [
        line.rpartition(" ")[0] + str("SpaceAfter" in line) for line in lines(run(redo, joined))
    ] == spacing
    assert not validator_errors(joined)


GRAPH = table("""
    # sent_id = s
    # text = sit on mats
    1  sit   sit  VERB  _  _  0  root  0:root  _
    2  on    on   ADP   _  _  3  case  3:case  _
    3  mats  mat  NOUN  _  _  1  obl   1:obl   _
""")


@pytest.mark.parametrize(
    ("lemma", "relation"), [("Out of", "obl:out_of"), ("@", "obl"), ("Через", "obl:через")]
)
def test_a_suffix_is_spelt_as_ud_allows(lemma, relation):
    rule = 'head n; dep c [deprel=case]; eparent v [edge=obl]; CHANGE v [edge="{v.edge}:{c.lemma}"]'
    result = run(rule, GRAPH.replace("on\ton", f"on\t{lemma}"))
    assert rows(result)[2][8] == f"1:{relation}"
    assert not validator_errors(result)


@pytest.mark.parametrize(
    ("rule", "text", "cause"),
    [
        (
            "head x; dep y; LINK x [head=y, edge=dep]",
            conllu("a/X/0/root b/X/1/dep"),
            "rule start { LINK sentence }",
        ),
        (
            "head x [upos=VERB]; ADD e [empty, head=x, edge=dep]; PROMOTE e",
            GRAPH,
            "(an empty node) has no place",
        ),
        ("head x [upos=VERB]; dep y; JOIN x, y", GRAPH, "'mats' (word 3) does not stand right after 'sit'"),
        (
            "head x [upos=VERB]; SPLIT [form=s] after x",
            GRAPH,
            "'s' cannot be cut off 'sit' (word 1), which must end",
        ),
        ("head x; CHANGE x [column.NER=O]", GRAPH, "no such column"),
    ],
)
def test_an_action_that_cannot_be_done_says_why(rule, text, cause):
    with pytest.raises(treerewrite.ActionError) as caught:
        run(rule, text)
    assert cause in str(caught.value)


def test_token_lists_take_tokens_edges_and_comments():
    rules = treerewrite.compile(
        "rule r { head n [form=mats]; parent v; SPLIT s [form=s] after n; TOKEN n, s\n"
        "ADD e [empty, form=e, head=v, edge=conj]; CHANGE sentence [s_type=imp, newpar] }"
    )
    result = rules.apply(library.parse(GRAPH)[0])
    assert result.serialize() == rules.apply(GRAPH)


def test_extra_columns_and_odd_items():
    text = "# global.columns = ID FORM FEATS HEAD DEPREL MISC NER\n1\tOslo\tcase=nom|sg\t0\troot\tchecked\tB-LOC\n\n"
    rule = 'head x [column.NER=/B-(?P<kind>.*)/, feats.case=nom, feats.sg, misc.checked]\nCHANGE x [column.NER="S-{kind}", feats.case=acc]'
    assert run(rule, text) == text.replace("B-LOC", "S-LOC").replace("nom", "acc")
