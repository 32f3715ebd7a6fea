"""Generated and shrunk trees for rules about graphs, tokens, comments, counts and lexicons."""

from random import Random

import pytest
from hypothesis import find
from support import validator_errors

import treerewrite
from treerewrite import testing
from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.views.verdicts import suite_text

PATTERNS = [
    "head x [deprel=/root:.+/]; no parent",
    'head x [deprel="Pred"]; no ancestor',
    "head x; edep s [edge=nsubj:*]; dep c [deprel=conj]; no edep [edge=nsubj:*] of c",
    "head x; eparent g [edge=obl:on, upos=VERB]; dep [deprel=case]",
    "head x; dep d [deprel=obj]; edep d [edge=ref]; edep d [edge=/nsubj.+/]",
    "head x; parent p; no eparent p",
    "head x; edep a [edge=iobj]; edep b [edge=a.edge, upos=SYM]; dep c [deprel=a.edge]",
    "head x; edep e [empty, form=had] right after x; edep o [edge=obj, !empty] of e",
    "head x; eparent e [empty]; eparent v [edge=conj] of e; count edep of e > 1",
    "head x [form=zu]; token t [form=zum, Typo=Yes, misc.Gloss=to]",
    "head x; token t; dep y [form=dem]; token t of y; word z; no token of z",
    "head x; token t [form=x.lemma]",
    "document [genre=bio]; sentence [newpar, s_type=document.kind]",
    "head x [form=sentence.topic]; document [title=x.lemma]",
    "head x [column.NER=PER, column.PARSEME:MWE=/1:.+/]; dep y [column.NER=x.column.NER]",
    'head x [feats="Case=Erg|Number=Dual"]; dep a [!feats]; dep b [feats]',
    "head x [Gender=Neut]; dep a [feats=x.feats, Case=Abl]",
    "head x [feats.case=nom, feats.n, misc.checked]",
    "head x [udeprel=obl, deprel!=obl]; dep y [udeprel=x.udeprel]",
    "head x; ancestor r [deprel=root]; ancestor a [deprel=ccomp]; parent p [upos=NUM]",
    "head x; nearest ancestor a [upos=VERB]; dep [lemma=not] of a",
    "head x; nearest word w [deprel=conj] after x; dep [deprel=cc] of w",
    "head x; count dep [deprel=nsubj] > 2; count word [upos=SYM] = 2; count descendant [upos=INTJ] >= 1",
    "head x; dep a [deprel=iobj]; count dep [deprel=iobj] = 1; count word > 12",
    "head x; count dep < 2; count parent != 0",
    "head x last in sentence; word w [upos=INTJ] first in sentence",
    "head x first in phrase x; word w [upos=SYM] last in phrase x; dep d [deprel=det]",
    "head x; word a [upos=SYM] within 2 before x; word b [upos=INTJ] within 2 before x",
    "head x [nonprojective]",
    "head x; dep a [nonprojective, deprel=acl] after x; dep b [!nonprojective]",
    "head x [lemma=@NOUNS, Gender=NOUNS(x.lemma, x.upos).Gender]",
    "head x [upos=NOUN]; dep d [Gender=NOUNS(x.lemma, x.upos).Gender]; chance 0.001",
]


@pytest.fixture
def prelude(tmp_path):
    rows = ["lemma upos Gender", "Haus NOUN Neut", "Essen PROPN Neut", "Tür NOUN Fem"]
    (tmp_path / "nouns.tsv").write_text("\n".join(rows).replace(" ", "\t"), encoding="utf-8")
    return f'table NOUNS from "{(tmp_path / "nouns.tsv").as_posix()}" by lemma, upos\n'


@pytest.mark.parametrize("pattern", PATTERNS)
def test_rules_fire_on_their_trees(pattern, prelude):
    (result,) = run_suite(treerewrite.compile(f"{prelude}rule r {{ {pattern} }}"), trees=50).results
    assert result.trial.share >= 0.8


def test_a_lookup_in_an_action_finds_its_key(prelude):
    rules = treerewrite.compile(
        prelude + "rule r { head x; CHANGE x [misc.G=NOUNS(x.lemma, x.upos).Gender] }"
    )
    grower, random = Grower(rules.file, rules.file.rules), Random(0)
    assert sum(bool(testing.rewritten(rules, grower.tree(random)).edits) for _ in range(40)) > 20


def test_graphs_and_empty_nodes_are_valid():
    rules = treerewrite.compile("rule r { head x; eparent e [empty]; edep s [edge=nsubj] of e; edep of s }")
    grower, random = Grower(rules.file, rules.file.rules), Random(0)
    trees = [grower.tree(random) for _ in range(100)]
    text = "".join(
        f"# sent_id = {n}\n# text = {' '.join(tree.form[1:])}\n{testing.as_conllu(tree)}"
        for n, tree in enumerate(trees)
    )
    assert not validator_errors(text)


@pytest.mark.parametrize(
    ("lines", "kept", "gone"),
    [
        ("edep e [empty]; CHANGE e [head=x]", "[empty, deps=", "token"),
        ("edep e [edge=ref, !empty]; DELETE phrase x", ":ref", "empty"),
        ("token t [form=zum]; PROMOTE x", "[token=zum]", "deps"),
        ('document [genre=bio]; sentence ["a key"=b]; PROMOTE x', "document [genre=bio]", "deps"),
        ("dep y [column.NER=PER]; DELETE phrase x", "[column.NER=PER]", "NER=_"),
        ("dep y; LINK x [head=y, edge=dep]; SPLIT phrase x", "/0/root", "token"),
    ],
)
def test_a_failure_keeps_what_it_needs_and_can_be_pasted(lines, kept, gone):
    rules = treerewrite.compile(f"rule r {{ head x; {lines} }}")
    suite = run_suite(rules, trees=100)
    violation = suite.results[0].trial.violations[0]
    pasted = suite_text(suite, rules.file).plain.split("ready to paste:")[1].partition("}")[0] + "}"
    assert kept in pasted and gone not in pasted
    assert violation.before.size <= 2
    again = run_suite(treerewrite.compile(f"rule r {{ head x; {lines}\n{pasted} }}"), trees=0)
    assert [example.message for example in again.results[0].examples] == [violation.message]


def test_the_strategy_ignores_chance_and_declares_its_columns():
    rules = treerewrite.compile("rule r { head x; chance 0.001; CHANGE x [column.NER=PER] }")
    after = testing.rewritten(rules, find(testing.trees_matching(rules), lambda tree: True))
    (again,) = treerewrite.parse_text(testing.as_conllu(after))
    assert again.get(1, "column.NER") == "PER"
