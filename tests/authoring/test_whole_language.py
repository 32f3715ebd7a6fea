"""`check`, `test`, `explain` and `format` on the manual's rules, and on random ones."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from generators import PRELUDE, random_rules, random_sentence

import treerewrite
from treerewrite import testing
from treerewrite.authoring.explaining import trace, why_not
from treerewrite.authoring.lint import check
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.corpus.chunks import text_chunks
from treerewrite.language.formatter import format_rules
from treerewrite.views.explanations import explanation_json, explanation_text
from treerewrite.views.verdicts import suite_text

DOCS = Path(__file__).parents[2] / "docs"
BLOCKS = [
    pytest.param(text, id=f"{page}-{nth}")
    for page in ("language", "beyond-the-tree")
    for nth, text in enumerate(
        re.findall(r"(?ms)^```rules\n(.*?)^```", (DOCS / f"{page}.md").read_text("utf-8"))
    )
]
BASIC = "1\twe\twe\tPRON\t_\t_\t2\tnsubj:pass\t_\t_\n2\tgo\tgo\tVERB\t_\tMood=Ind\t0\troot\t_\t_\n\n"


def remarks(text, corpus=None, name="<rules>"):
    return [
        found.message for found in check(treerewrite.compile(text, name=name), corpus and text_chunks(corpus))
    ]


@pytest.mark.parametrize("text", BLOCKS)
def test_the_manual_gets_no_remarks_and_its_rules_fire(text):
    assert remarks(text) == []
    suite = run_suite(treerewrite.compile(text), trees=25)
    assert [result.name for result in suite.results if result.trial.trees and result.trial.share < 0.8] == []
    assert format_rules(format_rules(text)) == format_rules(text)


@pytest.mark.parametrize(
    ("lines", "corpus"),
    [
        ("edep a [edge=ref|obl:on|nmod:post|nsubj:xsubj|conj:and|obl:v:loc]", None),
        ("edep a [edge=obj]; edep a [edge=nsubj]", None),
        ("count dep [deprel=conj] > 1; dep c [deprel=conj]", None),
        ("no dep [upos=PUNCT] last in sentence; dep c [upos=PUNCT]", None),
        ("chance 0.0001; dep [feats.case=nom, column.NER=PER]", None),
        ("dep y [PronType=Rel]; CHANGE y [PronType-=Rel]", None),
        ("ADD y [form=a, head=x]; JOIN x, y", None),
        ("dep y [udeprel=nsubj, deprel=/.*:pass/]", BASIC),
    ],
)
def test_sound_rules_get_no_remarks(lines, corpus):
    assert remarks(f"rule r {{ head x; {lines} }}", corpus) == []


@pytest.mark.parametrize(
    ("lines", "corpus", "said"),
    [
        ("edep y [edge=nsbj]", None, "Did you mean 'nsubj'?"),
        ("edep y [edge=reff]", None, "Did you mean 'ref'?"),
        ("edep y [edge=acl:relc]", None, "Did you mean 'acl:relcl'?"),
        ("dep y; LINK y [head=x, edge=subject]", None, "Did you mean 'nsubj'?"),
        ("edep y [edge=obj, edge=nsubj]", None, "no edge can have both"),
        ("dep y [udeprel=advmd]", None, "Did you mean 'advmod'?"),
        ("dep y [udeprel=nsubj:pass]", None, "Did you mean deprel=nsubj:pass"),
        ("dep y [udeprel=obl, deprel=obj]", None, "no word can have both"),
        ("count parent > 1", None, "the count is"),
        ("edep y [edge=nsubj]", BASIC, "rule start { LINK sentence }"),
        ("dep y [column.NER=PER]", BASIC, "the corpus has no column 'NER'"),
        ("dep y [udeprel=nsubj]; token t", BASIC, "is in no multiword token"),
        ("document [genre=bio]", BASIC, "in no document"),
    ],
)
def test_slips_are_caught(lines, corpus, said):
    assert said in "\n".join(remarks(f"rule r {{ head x; {lines} }}", corpus))


def test_an_earlier_rule_can_start_the_graph_or_delete_the_sentence():
    assert remarks("rule start { LINK sentence }\nrule r { head x; edep [edge=nsubj:*] }", BASIC) == []
    for corpus in (BASIC, None):
        (said,) = remarks("rule drop { DELETE sentence }\nrule r { head x }", corpus)
        assert "the earlier rule 'drop' (line 1) deletes those sentences" in said


def test_adapting_a_library_gets_no_remarks(tmp_path):
    (tmp_path / "nouns.csv").write_text("lemma,upos,Gender,feats\nHaus,NOUN,Neut,Number=Sing\n")
    (tmp_path / "library.rules").write_text(
        """words PETS { cat }; words ANIMALS { @PETS @FISH }; words FISH { cod }; words OLD { ye }
        template noun { head x [upos=NOUN] }
        rule animals { match noun; head x [lemma=@ANIMALS]; CHANGE x [Animacy=Anim] }
        rule old { head x [form=@OLD]; CHANGE x [Style=Arch] }"""
    )
    text = """import "library.rules"
        skip old
        words PETS += { dog }; words OLD -= { ye }; words MINE { eel }
        replace words FISH { @MINE }
        replace template noun { match noun; head x [!Animacy] }
        replace rule animals { match animals; CHANGE x [Animacy=Nhum] }
        table NOUNS from "nouns.csv" by lemma, upos
        rule gender before animals { head x; CHANGE x [feats+=NOUNS(x.lemma, x.upos).feats] }"""
    assert remarks(text, name=tmp_path / "mine.rules") == []


@pytest.mark.parametrize("seed", range(16))
def test_random_rules_crash_no_command(seed):
    random = Random(seed)
    text = PRELUDE + "\n".join(random_rules(random, beyond=0.6))
    try:
        rules = treerewrite.compile(text)
    except treerewrite.RuleError:
        return
    corpus = "".join(random_sentence(random) for _ in range(3))
    assert format_rules(format_rules(text)) == format_rules(text)
    assert all(found.message for given in (None, text_chunks(corpus)) for found in check(rules, given))
    suite = run_suite(rules, trees=10, corpus=text_chunks(corpus))
    assert suite_text(suite, rules.file)
    for violation in (violation for result in suite.results for violation in result.trial.violations):
        assert treerewrite.compile(testing.as_example(violation.before)).file.examples
    for sentence in treerewrite.parse_text(corpus):
        assert treerewrite.compile(testing.as_example(sentence)).file.examples
        for name, word in ((name, word) for name in rules.names for word in (None, 1)):
            run, why = trace(rules, sentence), why_not(rules, name, sentence, word)
            assert explanation_text(run, why, rules.file, word=word)
            assert json.dumps(explanation_json(run, why, word))
            assert why.reason != "missed" or word or why.misses
