"""UD to SUD and back. The sentences are every third one of each treebank, which no rule was written on.

With `-s`, the tests print the figures of docs/grammars.md.
"""

import lzma
import re
from functools import cache

import pytest
from support import brief, conllu, rows, validator_errors

import treerewrite
from treerewrite.authoring.lint import lint

PUD = ["ar", "cs", "de", "en", "es", "fi", "fr", "hi", "id", "it", "ko", "pl", "pt", "ru", "sv", "tr", "zh"]
FRENCH_UD, FRENCH_SUD = "sud/fr_gsd-ud-dev", "sud/fr_gsd-sud-dev"
SUD_RELATIONS = re.compile(
    r"(subj|mod|udep|unk|comp(:(obj|obl|aux|pred|cleft))?|conj:(coord|appos)|parataxis(:[a-z]+)?|root|det|clf"
    r"|cc|flat|compound|list|vocative|dislocated|discourse|orphan|goeswith|reparandum|punct)(@[a-z]+)?"
)

load = cache(treerewrite.load)


@cache
def held_out(data, name):
    blocks = lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode().strip().split("\n\n")
    return "".join(f"{block}\n\n" for block in blocks[2::3])


@cache
def as_sud(data, name):
    return load("ud2sud").apply(held_out(data, name))


def scores(name, text, gold):
    """UAS, then LAS without subtypes, with subtypes, and with `@` features too. Punctuation counts."""
    pairs = list(zip(rows(text), rows(gold), strict=True))
    attached = [(row[7], wanted[7]) for row, wanted in pairs if row[6] == wanted[6]]
    found = [
        100
        * sum(re.match(part, got)[0] == re.match(part, wanted)[0] for got, wanted in attached)
        / len(pairs)
        for part in ("", "[^:@]+", "[^@]+", ".+")
    ]
    print(f"\n{name}, {len(pairs)} words:", *(f"{score:.2f}" for score in found))
    return found


def bare(text):
    """Without `@` features, DEPS and MISC."""
    return re.sub(r"(?m)^(\d+(?:\t[^\t]*){6}\t[^@\t]*).*", r"\1\t_\t_", text)


def test_french_ud_becomes_its_sud(data):
    uas, _, las, _ = scores("ud2sud", as_sud(data, FRENCH_UD), held_out(data, FRENCH_SUD))
    assert uas >= 99
    assert las >= 98.5


def test_french_sud_becomes_its_ud(data):
    text = load("sud2ud").apply(held_out(data, FRENCH_SUD))
    uas, _, las, _ = scores("sud2ud", text, held_out(data, FRENCH_UD))
    assert uas >= 99
    assert las >= 99
    assert "Shared=" not in text
    assert not validator_errors(text)


@pytest.mark.parametrize("language", PUD)
def test_a_round_trip_keeps_the_tree(data, language):
    name = f"pud/{language}"
    uas, las, _, _ = scores(language, load("sud2ud").apply(as_sud(data, name)), held_out(data, name))
    assert uas >= 99
    assert las >= 90


@pytest.mark.parametrize("language", PUD)
def test_the_sud_is_plain_sud_and_hides_no_tree(data, language):
    name = f"pud/{language}"
    source, sud = held_out(data, name), as_sud(data, name)
    assert {row[7] for row in rows(sud) if not SUD_RELATIONS.fullmatch(row[7])} == set()
    for old, new in zip(rows(source), rows(sud), strict=True):
        assert new[:5] == old[:5]
        assert set(new[9].split("|")) - set(old[9].split("|")) <= {"Idiom=Yes", "InIdiom=Yes", "_"}
    assert scores(f"{language}, bare", load("sud2ud").apply(bare(sud)), source)[0] >= 96


@pytest.mark.parametrize("name", ["v2/en_ewt-ud-dev", "v2/he_htb-ud-dev", "pud/fi"])
def test_a_round_trip_is_valid_ud(data, name):
    source = "".join(f"{block}\n\n" for block in held_out(data, name).split("\n\n")[:100])
    assert not validator_errors(load("sud2ud").apply(load("ud2sud").apply(source))) - validator_errors(source)


@pytest.mark.parametrize(
    ("ud", "sud"),
    [
        pytest.param(
            "plan/NOUN/4/nsubj is/AUX/4/cop to/PART/4/mark wait/VERB/0/root",
            "plan/NOUN/2/subj is/AUX/0/root to/PART/2/comp:pred wait/VERB/3/comp:obj",
            id="a copula above a marker",
        ),
        pytest.param(
            "tea/NOUN/0/root gin/NOUN/1/conj tonic/NOUN/2/conj milk/NOUN/1/conj",
            "tea/NOUN/0/root gin/NOUN/1/conj:coord tonic/NOUN/2/conj:coord@emb milk/NOUN/2/conj:coord",
            id="embedded coordination",
        ),
        pytest.param(
            "it/PRON/3/nsubj:pass was/AUX/3/aux:pass sold/VERB/0/root by/ADP/5/case us/PRON/3/obl:agent",
            "it/PRON/2/subj@pass was/AUX/0/root sold/VERB/2/comp:aux@pass by/ADP/3/comp:obl@agent "
            "us/PRON/4/comp:obj",
            id="a passive",
        ),
        pytest.param(
            "घर/NOUN/4/obl में/ADP/1/case से/ADP/1/case आया/VERB/0/root था/AUX/4/aux",
            "घर/NOUN/2/comp:obj में/ADP/3/comp:obj से/ADP/4/udep आया/VERB/5/comp:aux था/AUX/0/root",
            id="postpositions",
        ),
    ],
)
def test_both_ways(ud, sud):
    assert brief(load("ud2sud").apply(conllu(ud))) == sud
    assert brief(load("sud2ud").apply(conllu(sud))) == ud


@pytest.mark.parametrize("name", ["ud2sud", "sud2ud"])
def test_check_questions_nothing(name):
    assert lint(load(name)) == []


@pytest.mark.parametrize("rule", ["marker_heads_clause", "content_word_heads"])
def test_a_rule_can_be_looked_up(cli, rule):
    assert f"rule {rule} {{" in cli("rules", rule).out
