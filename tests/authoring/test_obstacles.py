"""What `explain` says of edges, tokens, comments, counts, positions and whole sentences."""

import json

import pytest

import treerewrite
from treerewrite.authoring.explaining import trace, why_not
from treerewrite.language.examples import to_sentence
from treerewrite.views.explanations import explanation_json, explanation_text


def sentence(words):
    return to_sentence(treerewrite.compile(f"example {{ {words} }}").file.examples[0].words)


PLAIN = sentence("we/PRON/2/nsubj saw/VERB/0/root big/ADJ/4/amod cats/NOUN/2/obj dogs/NOUN/4/conj")
RICH = sentence(
    """document [newdoc, genre=bio] sentence [s_type=decl, newpar]
    Kim/PROPN/2/nsubj[deps="2:nsubj|5.1:nsubj"] ging/VERB/0/root zu/ADP/5/case[token=zum] dem/DET/5/det[token]
    Haus/NOUN/2/obl[deps="2:obl:zu"] kam/VERB/_/_[empty, deps="2:conj"]"""
)
SAW, GING = "head x [form=saw]", "head x [form=ging]"


@pytest.mark.parametrize(
    ("tree", "pattern", "said"),
    [
        (PLAIN, f"{SAW}; edep y [edge=obj]", "no enhanced graph. 'LINK sentence'"),
        (PLAIN, f"{SAW}; count edep > 0", "no enhanced graph"),
        (RICH, f"{GING}; edep y [edge=obl]", "to 'Haus' (word 5) is obl:zu. edge=obl:* would match"),
        (RICH, "head x [form=Haus]; eparent y [edge=obj]", "the edge from 'ging' (word 2) to 'Haus'"),
        (RICH, f"{GING}; eparent y", "no edge leads to 'ging' (word 2) from another node"),
        (RICH, f"{GING}; edep a [form=Kim]; edep b [form=Haus, edge=a.edge]", "a.edge is nsubj"),
        (RICH, f"{GING}; edep y [form=Kim, empty]", "'Kim' (word 1) is a word"),
        (RICH, f"{GING}; edep y [edge=conj, !empty]", "is an empty node"),
        (RICH, f"{GING}; edep y [edge=conj, empty] before x", "'kam' (an empty node) comes after 'ging'"),
        (RICH, f"{GING}; edep y [empty]; dep of y", "has no place in the basic tree"),
        (RICH, f"{GING}; no edep [edge=conj]", "there is 'kam' (an empty node)"),
        (RICH, f"{GING}; token t", "'ging' (word 2) is in no multiword token"),
        (RICH, "head x [form=zu]; token t [form=zur]", "'zum' (a token) has form=zum"),
        (RICH, "head x [form=zu]; no token", "there is 'zum' (a token)"),
        (RICH, "document [genre=news]", "the document has genre=bio"),
        (PLAIN, "document [genre=news]", "in no document"),
        (RICH, "sentence [!newpar]", "the sentence has newpar"),
        (RICH, "no sentence [s_type=decl]", "the sentence has s_type=decl"),
        (RICH, f"{GING}; head x [lemma=sentence.s_type]", "and the sentence has s_type=decl"),
        (PLAIN, "head x [form=saw, column.NER=PER]", "the file has no column NER"),
        (PLAIN, "head x [form=saw, feats]", "has no feats"),
        (PLAIN, "head x [form=cats, udeprel=obl]", "has udeprel=obj"),
        (PLAIN, "head x [form=cats, nonprojective]", "the arc to 'cats' (word 4) is projective"),
        (PLAIN, f"{SAW}; dep y [form=we]; count dep > 2", "'count dep > 2' fails, as the count is 2"),
        (PLAIN, f"{SAW}; count descendant [upos=NOUN] = 0", "the count is 2"),
        (PLAIN, f"{SAW} last in sentence", "that is 'dogs' (word 5), and not 'saw'"),
        (PLAIN, "head x [form=cats] first in phrase x", "that is 'big' (word 3)"),
        (PLAIN, f"{SAW}; word y [form=dogs] within 2 after x", "is more than 2 words away from 'saw'"),
        (PLAIN, f"{SAW}; ancestor y", "'saw' (word 2) is the root"),
        (PLAIN, "head x [form=big]; ancestor y [upos=AUX]", "'saw' (word 2) has upos=VERB"),
        (PLAIN, f"{SAW}; nearest word y [upos=NOUN]; no dep of y", "'nearest' takes 'cats' (word 4)"),
        (PLAIN, f"{SAW}; chance 0", "the draw of 'chance 0.0' is against them"),
        (PLAIN, f"{SAW}; chance 0; dep [form=us]", "form=us fails"),
        (PLAIN, "head x [form=saw, lemma=PAST(x.form)]", "PAST(x.form) has no entry"),
    ],
)
def test_the_obstacle_is_named(tree, pattern, said):
    rules = treerewrite.compile(f"table PAST {{ went: go }}\nrule r {{ {pattern} }}")
    why = why_not(rules, "r", tree)
    assert why.reason == "missed"
    assert any(said in str(miss) for miss in why.misses), list(map(str, why.misses))
    assert said in explained(rules, tree, "r")


def explained(rules, tree, name=None):
    run, why = trace(rules, tree), name and why_not(rules, name, tree)
    assert json.dumps(explanation_json(run, why))
    return explanation_text(run, why, rules.file).plain


def test_a_trace_names_tokens_and_empty_nodes():
    rules = treerewrite.compile(
        "rule a { head x; edep e [empty]; DELETE e }\nrule b { head x; token t; DELETE t }"
    )
    text = explained(rules, RICH)
    assert "e = 'kam' (an empty node)" in text and "t = 'zum' (a token)" in text


def test_a_deleted_sentence():
    rules = treerewrite.compile("rule drop { DELETE sentence }\nrule later { head x }")
    text = explained(rules, PLAIN)
    assert "the sentence is left out" in text and text.endswith("no sentence") and "head#" not in text
    assert explanation_json(trace(rules, PLAIN), None)["result"] == ""
    assert why_not(rules, "drop", PLAIN, word=3).reason == "fired"
    assert "the earlier rule 'drop' deleted the sentence" in explained(rules, PLAIN, "later")


def test_a_split_sentence():
    rules = treerewrite.compile(
        """rule apart { head x [deprel=obj]; SPLIT phrase x }
        rule shout { head x [upos=ADJ]; CHANGE x [form=upper(x.form)] }
        rule miss { head x [form=dogs, deprel=appos] }
        rule on { JOIN sentence }"""
    )
    text = explained(rules, PLAIN)
    assert "there are now 2 sentences" in text and "will be joined on" in text
    assert "shout (1 match)" in text and text.endswith("we saw | BIG cats dogs")
    assert why_not(rules, "shout", PLAIN).reason == "fired"
    assert "has deprel=conj" in str(why_not(rules, "miss", PLAIN).misses[0])
