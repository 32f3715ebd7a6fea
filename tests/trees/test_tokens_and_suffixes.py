"""Multiword tokens when their words are respelt, and what DEPS say of adpositions, cases and shared words."""

import json
import lzma
import pickle

import pytest
from support import rows, table, validator_errors

import treerewrite
from treerewrite.trees.writer import write_sentence

TOKENS = table("""
    # sent_id = s
    # text = I don’t im Haus
    1    I      I     PRON  _  _  2  nsubj   _  _
    2-3  don’t  _     _     _  _  _  _       _  _
    2    do     do    VERB  _  _  0  root    _  _
    3    n’t    not   PART  _  _  2  advmod  _  _
    4-5  im     _     _     _  _  _  _       _  _
    4    in     in    ADP   _  _  6  case    _  _
    5    dem    der   DET   _  _  6  det     _  _
    6    Haus   Haus  NOUN  _  _  2  obl     _  _
""")


def run(rule, text):
    result = treerewrite.compile(f"rule r {{ {rule} }}").apply(text)
    assert not validator_errors(result)
    return result


def tokens(text):
    return [
        line.split("\t")[1] for line in text.split("\n") if "-" in line.partition("\t")[0] and "\t" in line
    ]


@pytest.mark.parametrize(
    ("rule", "forms", "text"),
    [
        ('head x [lemma=not]; CHANGE x [form="n\'t"]', ["don't", "im"], "I don't im Haus"),
        ("head x [lemma=der]; CHANGE x [form=das]", ["don’t", "im"], "I don’t im Haus"),
        ('head x [lemma=not]; CHANGE x [form="not at all"]', ["im"], "I do not at all im Haus"),
    ],
)
def test_a_token_outlives_a_change_of_form(rule, forms, text):
    result = run(rule, TOKENS)
    assert tokens(result) == forms
    assert f"# text = {text}\n" in result


def test_straightening_apostrophes_keeps_every_token(data):
    text = lzma.decompress((data / "ud/v2/en_gum-ud-dev.conllu.xz").read_bytes()).decode()
    rules = treerewrite.compile('rule r { head x [form=/(?P<a>.*)’(?P<b>.*)/]; CHANGE x [form="{a}\'{b}"] }')
    straight = [form.replace("’", "'") for form in tokens(text)]
    assert tokens(rules.apply(text)) == straight != tokens(text)


def test_dissolved_tokens_are_shown_and_counted(cli, tmp_path):
    rules = tmp_path / "r.rules"
    rules.write_text("rule r { head x [upos=DET]; DELETE x }")
    assert "dissolved into their words: 1." in cli("apply", rules, "--stats", input=TOKENS).err
    assert json.loads(cli("apply", rules, "--json", input=TOKENS).err)["dissolved"] == 1
    shown = cli("diff", rules, input=TOKENS).out
    assert "token im dissolved" in shown and "1 multiword token would be dissolved" in shown
    assert json.loads(cli("diff", rules, "--json", input=TOKENS).out)["shown"][0]["dissolved"] == ["im"]


GRAPH = table("""
    # sent_id = s
    # text = sits on mats and rugs on Monday out of habit
    1   sits    sit     VERB   _  _         0   root   0:root                   _
    2   on      on      ADP    _  _         3   case   3:case                   _
    3   mats    mat     NOUN   _  Case=Loc  1   obl    1:obl:on:loc             _
    4   and     and     CCONJ  _  _         5   cc     5:cc                     _
    5   rugs    rug     NOUN   _  _         3   conj   1:obl:on|3:conj:and      _
    6   on      on      ADP    _  _         7   case   7:case                   _
    7   Monday  Monday  PROPN  _  _         1   obl    1:obl:on                 _
    8   out     out     ADP    _  _         10  case   10:case                  _
    9   of      of      ADP    _  _         8   fixed  8:fixed                  _
    10  habit   habit   NOUN   _  _         1   obl    1:obl:out_of             _
""")
FIRST_ON = "head n [form=mats]; dep x [deprel=case]"


def relations(text):
    return {row[1]: "|".join(edge.partition(":")[2] for edge in row[8].split("|")) for row in rows(text)}


@pytest.mark.parametrize(
    ("rule", "changed"),
    [
        ("head x [form=Monday]; CHANGE x [deprel=nmod]", {"Monday": "nmod:on"}),
        ("head x [form=Monday]; CHANGE x [deprel=obj]", {"Monday": "obj"}),
        (f"{FIRST_ON}; CHANGE x [lemma=Upon]", {"mats": "obl:upon:loc", "rugs": "obl:upon|conj:and"}),
        (f"{FIRST_ON}; CHANGE x [lemma=4]", {"mats": "obl:loc", "rugs": "obl|conj:and"}),
        (f"{FIRST_ON}; DELETE x", {"mats": "obl:loc", "rugs": "obl|conj:and"}),
        ("head n [form=Monday]; dep x; DELETE x", {"Monday": "obl"}),
        ("head x [form=and]; CHANGE x [lemma=or]", {"rugs": "obl:on|conj:or"}),
        ("head x [form=of]; DELETE x", {"habit": "obl:out"}),
        ("head x [form=out]; CHANGE x [deprel=advmod]", {"out": "advmod", "habit": "obl"}),
        ("head x [form=mats]; CHANGE x [Case=Acc]", {"mats": "obl:on:acc"}),
        ("head x [form=mats]; CHANGE x [!Case]", {"mats": "obl:on"}),
        (
            "head n [form=Monday]; dep on; word x [form=out]; CHANGE x [head=n]; DELETE on",
            {"Monday": "obl:out_of", "habit": "obl"},
        ),
    ],
)
def test_a_suffix_follows_its_adposition(rule, changed):
    before = relations(GRAPH)
    assert {form: now for form, now in relations(run(rule, GRAPH)).items() if now != before[form]} == changed


def test_a_suffix_is_followed_across_writing_and_pickling():
    (sentence,) = treerewrite.parse_text(GRAPH)
    for lemma in ("upon", "at"):
        treerewrite.compile(f"rule r {{ {FIRST_ON}; CHANGE x [lemma={lemma}] }}").run(sentence)
        assert relations(write_sentence(sentence).decode())["mats"] == f"obl:{lemma}:loc"
        sentence = pickle.loads(pickle.dumps(sentence))


def test_a_promoted_word_takes_the_shared_edges():
    text = table("""
        # sent_id = s
        # text = Aunt Berta sang and danced
        1  Aunt    aunt   NOUN   _  _  3  nsubj  3:nsubj|5:nsubj  _
        2  Berta   Berta  PROPN  _  _  1  flat   1:flat           _
        3  sang    sing   VERB   _  _  0  root   0:root           _
        4  and     and    CCONJ  _  _  5  cc     5:cc             _
        5  danced  dance  VERB   _  _  3  conj   3:conj:and       _
    """)
    result = run(
        "head title [form=Aunt]; dep name [deprel=flat]; PROMOTE name; CHANGE title [deprel=nmod]", text
    )
    assert [row[8] for row in rows(result)[:2]] == ["2:nmod", "3:nsubj|5:nsubj"]
    result = run("head x [form=Aunt]; ADD y above x", text)
    assert [row[8] for row in rows(result)[:2]] == ["4:nsubj|6:nsubj", "1:dep"]


def test_items_without_a_name_keep_their_places():
    text = "1\tvia\tvia\tn\tn\tn|-|s|f|b\t0\tPRED\t_\t_\n\n"
    result = treerewrite.compile("rule r { head x; CHANGE x [Number=Sing, Case=Abl] }").apply(text)
    assert rows(result)[0][5] == "n|-|s|f|b|Case=Abl|Number=Sing"
