"""Basic trees to enhanced graphs. The figures are from sentences that no rule was written on.

With `-s`, the tests print the figures of docs/enhancing.md.
"""

import lzma
from functools import cache

import pytest
from support import conllu, rows, validator_errors

import treerewrite
from treerewrite import measures

PUD = ["ar", "cs", "de", "en", "es", "fi", "fr", "hi", "id", "it", "ko", "pl", "pt", "ru", "sv", "tr", "zh"]
HALVED = ["pud/sv", "v2/en_gum-ud-dev"]

load = cache(treerewrite.load)


@cache
def sentences(data, name):
    text = lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode()
    return [f"{block}\n\n" for block in text.strip().split("\n\n")]


def held_out(data, name):
    return "".join(sentences(data, name)[1::2] if name in HALVED else sentences(data, name))


def without_graph(text):
    return treerewrite.compile("rule basic { UNLINK sentence }").apply(text)


def graph(rules, words):
    return " ".join(row[8] for row in rows(load(rules).apply(conllu(words))))


@pytest.mark.parametrize(
    ("rules", "name", "floor"),
    [
        ("enhance", "pud/sv", 97),
        ("enhance", "v2/nl_alpino-ud-test", 98),
        ("enhance", "v2/nl_lassysmall-ud-test", 98),
        ("enhance", "pud/cs", 92),
        ("enhance", "pud/fi", 78),
        ("enhance", "pud/pl", 77),
        ("enhance", "pud/en", 99),
        ("enhance-en", "v2/en_ewt-ud-dev", 99),
        ("enhance-en", "v2/en_gum-ud-dev", 98),
        ("enhance-en", "pud/en", 99),
    ],
)
def test_edges_agree_with_the_treebank(data, tmp_path, rules, name, floor):
    gold, system = tmp_path / "gold.conllu", tmp_path / "system.conllu"
    gold.write_text(held_out(data, name), "utf-8")
    system.write_text(load(rules).apply(without_graph(held_out(data, name))), "utf-8")
    counts = measures.score(gold, system).counts
    print(f"\n{rules} on {name}: ELAS {100 * counts['elas'].f1:.2f}, EULAS {100 * counts['eulas'].f1:.2f}")
    assert 100 * counts["elas"].f1 >= floor


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        *(("enhance", f"pud/{language}") for language in PUD),
        ("enhance", "v2/nl_alpino-ud-test"),
        ("enhance-en", "v2/en_ewt-ud-dev"),
        ("enhance-en", "v2/en_gum-ud-dev"),
    ],
)
def test_the_graph_is_valid_and_nothing_else_changes(data, rules, name):
    """The validator is slow, so it gets the first sentences and some with gapping."""
    blocks = sentences(data, name)
    source = without_graph("".join(blocks[:30] + [one for one in blocks[30:] if "\torphan\t" in one][:10]))
    enhanced = load(rules).apply(source)
    assert all(row[8] != "_" for row in rows(enhanced))
    assert without_graph(enhanced) == source
    assert not validator_errors(enhanced) - validator_errors(source)


@pytest.mark.parametrize("rules", ["enhance", "enhance-en"])
def test_an_old_graph_makes_no_difference(data, rules):
    gold = held_out(data, "pud/en")
    enhanced = load(rules).apply(gold)
    assert enhanced == load(rules).apply(without_graph(gold))
    assert load(rules).apply(enhanced) == enhanced


@pytest.mark.parametrize("rules", ["enhance", "enhance-en"])
@pytest.mark.parametrize(
    ("words", "edges"),
    [
        pytest.param(
            "man/NOUN/0/root who/PRON/3/nsubj/PronType=Rel came/VERB/1/acl:relcl and/CCONJ/5/cc "
            "tried/VERB/3/conj singing/VERB/5/xcomp",
            "0:root|3:nsubj|5:nsubj|6:nsubj:xsubj 1:ref 1:acl:relcl 5:cc 1:acl:relcl|3:conj:and 5:xcomp",
            id="an antecedent is a shared subject and a controller",
        ),
        pytest.param(
            "go/VERB/0/root by/ADP/3/case bus/NOUN/1/obl train/NOUN/3/conj or/CCONJ/7/cc on/ADP/7/case "
            "foot/NOUN/3/conj",
            "0:root 3:case 1:obl:by 1:obl:by|3:conj:or 7:cc 7:case 1:obl:on|3:conj:or",
            id="conjuncts with and without their own marker",
        ),
        pytest.param(
            "I/PRON/2/nsubj went/VERB/0/root to/ADP/4/case Oslo/PROPN/2/obl and/CCONJ/6/cc Jo/PROPN/2/conj "
            "to/ADP/8/case Rome/PROPN/6/orphan",
            "2:nsubj 0:root 4:case 2:obl:to 6.1:cc 6.1:nsubj 8:case 6.1:obl:to",
            id="gapping",
        ),
        pytest.param(
            "go/VERB/0/root 2/ADP/4/case of/ADP/2/fixed Oslo/PROPN/1/obl",
            "0:root 4:case 2:fixed 1:obl",
            id="a marker that UD does not allow in a relation",
        ),
    ],
)
def test_the_rules_work_together(rules, words, edges):
    assert graph(rules, words) == edges


def test_a_marker_without_a_lemma_gives_its_form():
    text = conllu("vai/VERB/0/root De/ADP/4/case acordo/NOUN/2/fixed plano/NOUN/1/obl")
    assert rows(load("enhance").apply(text.replace("De\tDe", "De\t_")))[3][8] == "1:obl:de_acordo"


def test_english_knows_who_makes_a_promise():
    words = "Kim/PROPN/2/nsubj promise/VERB/0/root us/PRON/2/iobj leave/VERB/2/xcomp"
    assert graph("enhance", words) == "2:nsubj 0:root 2:iobj|4:nsubj:xsubj 2:xcomp"
    assert graph("enhance-en", words) == "2:nsubj|4:nsubj:xsubj 0:root 2:iobj 2:xcomp"
