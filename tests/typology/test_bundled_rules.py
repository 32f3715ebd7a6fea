"""The bundled rules by themselves: their form, their examples, and the cases that they are there for."""

import re

import pytest
from support import brief, conllu, rows

import treerewrite
from treerewrite.authoring.lint import lint
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.language.files import bundled_names
from treerewrite.language.formatter import format_rules
from treerewrite.resources import RULES
from treerewrite.typology import compose, library, profile
from treerewrite.typology.browsing import CATALOGUES
from treerewrite.typology.library import ANY, LANGUAGE

PAIRS = ["ar2nl", "ar2en", "id2pt", "en2ar", "de2en", "ar2nl-paper", "id2pt-paper"]


def forms(rules, words):
    return " ".join(row[1] for row in rows(treerewrite.load(rules).apply(conllu(words))))


def imports(text):
    return [line.split('"')[1] for line in text.split("\n") if line.startswith("import")]


def test_every_file_loads_by_itself_and_is_tidy():
    for name in bundled_names():
        text = (RULES / name).read_text("utf-8")
        assert treerewrite.load(name).warnings == [], name
        assert format_rules(text) == text, name
        assert library.summary(text), name


def test_every_rule_is_in_a_catalogue_with_a_description_and_examples():
    rules = {rule.at: rule for name in CATALOGUES for rule in library.bundled(name).rules}.values()
    for rule in rules:
        assert rule.description, rule.name
        assert any(one.becomes if rule.actions else not one.counter for one in rule.examples), rule.name
        # The first rule of the enhancer matches every sentence.
        assert any(example.counter for example in rule.examples) or rule.name == "start_from_the_tree", (
            rule.name
        )
    texts = [(RULES / name).read_text("utf-8") for name in bundled_names()]
    assert len(rules) == sum(len(re.findall("\n *rule ", text)) for text in texts)


@pytest.mark.parametrize("name", CATALOGUES)
def test_rules_pass_their_examples_and_generated_trees(name):
    result = run_suite(treerewrite.load(name), trees=15)
    assert [one.name for one in result.results if not one.passed] == []


@pytest.mark.parametrize("name", [*PAIRS, "head-final"])
def test_a_pair_file_passes_its_examples_and_the_lint(name):
    rules = treerewrite.load(name)
    assert rules.file.examples
    assert [one.name for one in run_suite(rules, trees=0).results if not one.passed] == []
    assert lint(rules) == []


@pytest.mark.parametrize("name", PAIRS)
def test_a_pair_file_is_what_compose_writes(name):
    composed = compose(profile(name[:2]), profile(name[3:5]), paper=name.endswith("paper"))
    assert imports((RULES / f"{name}.rules").read_text("utf-8")) == imports(composed)


def test_conditions_name_real_strategies():
    for construction in library.constructions():
        assert construction.conditions, construction.path
        for feature, source, target in construction.conditions:
            if feature != LANGUAGE:
                known = {ANY, *library.features()[feature].choices}
                assert {*(source or ()), *(target or ())} <= known, construction.path


def test_each_feature_of_the_paper_has_templates():
    templates = library.bundled("constructions/index.rules").templates.values()
    described = {(line.feature, line.strategy) for template in templates for line in template.wals}
    features = library.features()
    assert {name for name, one in features.items() if one.in_paper} <= {name for name, _ in described}
    assert {("117A", strategy) for strategy in features["117A"].choices} <= described
    assert all(strategy in features[name].choices for name, strategy in described)


@pytest.mark.parametrize("rules", ["ar2nl", "ar2en", "ar2nl-paper"])
@pytest.mark.parametrize("annotated", [False, True])
def test_figure_2_of_the_paper(rules, annotated):
    noun = "/Case=Nom|Definite=Ind|Number=Plur" * annotated
    pronoun = "/Case=Gen|Number=Dual|Person=3" * annotated
    text = conllu(f"لَدَى/ADP/2/case هما/PRON/0/root{pronoun} أشياء/NOUN/2/nsubj{noun} مشتركة/ADJ/3/amod")
    if not annotated:
        text = "".join("\t".join([*row[:2], "_", *row[3:]]) + "\n" for row in rows(text)) + "\n"
    words = rows(treerewrite.load(rules).apply(text))
    assert [(row[1], row[3], row[7]) for row in words if row[7] != "amod"] == [
        ("هما", "PRON", "nsubj"),
        ("DUMMY", "VERB", "root"),
        ("أشياء", "NOUN", "obj"),
    ]
    assert len(words) == 4


def test_place_is_not_possession():
    words = "عند/ADP/2/case الباب/NOUN/0/root رجل/NOUN/2/nsubj"
    assert brief(treerewrite.load("ar2nl-paper").apply(conllu(words))) == words


def test_negated_possession_keeps_its_negation():
    words = "ليس/VERB/0/root لدى/ADP/3/case فرنسا/PROPN/1/obl سمعة/NOUN/1/nsubj"
    assert brief(treerewrite.load("ar2nl-paper").apply(conllu(words))) == (
        "ليس/PART/2/advmod DUMMY/VERB/0/root فرنسا/PROPN/2/nsubj سمعة/NOUN/2/obj"
    )


def test_a_question_is_inverted_in_dutch_and_takes_do_in_english():
    words = "هل/PART/2/aux جاء/VERB/0/root زيد/PROPN/2/nsubj ؟/PUNCT/2/punct"
    assert forms("ar2nl", words) == "جاء زيد ؟"
    assert forms("ar2en", words) == "DUMMY زيد جاء ؟"


def test_a_non_projective_german_clause_keeps_its_arcs():
    words = (
        "er/PRON/4/nsubj hat/AUX/4/aux Bücher/NOUN/4/obj gelesen/VERB/0/root "
        "die/PRON/6/nsubj/PronType=Rel fehlen/VERB/3/acl:relcl"
    )
    assert brief(treerewrite.load("de2en").apply(conllu(words))) == (
        "er/PRON/3/nsubj hat/AUX/3/aux gelesen/VERB/0/root Bücher/NOUN/3/obj "
        "die/PRON/6/nsubj fehlen/VERB/4/acl:relcl"
    )


def test_version_1_coordination_and_labels():
    words = (
        "saw/VERB/0/root not/PART/1/neg cats/NOUN/1/dobj ,/PUNCT/3/punct dogs/NOUN/3/conj "
        "and/CONJ/3/cc owls/NOUN/3/conj in/ADP/9/case town/NOUN/1/nmod"
    )
    assert brief(treerewrite.load("ud1to2").apply(conllu(words))) == (
        "saw/VERB/0/root not/PART/1/advmod cats/NOUN/1/obj ,/PUNCT/5/punct dogs/NOUN/3/conj "
        "and/CCONJ/7/cc owls/NOUN/3/conj in/ADP/9/case town/NOUN/1/obl"
    )
