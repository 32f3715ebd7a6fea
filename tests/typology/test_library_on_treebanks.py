"""The library on real treebanks. The sentences are every second one of PUD, which no rule was written on."""

import lzma
from functools import cache
from itertools import permutations

import pytest
from support import validator_errors

import treerewrite
from treerewrite.corpus.chunks import parse_text
from treerewrite.measures.edit_distance.parallel import distance
from treerewrite.trees.fields import fold
from treerewrite.typology import atlas, compose, profile
from treerewrite.typology.profiles import bundled_profiles

TREEBANKS = {
    "ar": ["pud/ar", "v1-padt/ar-ud-test"],
    "de": ["pud/de", "v2/de_gsd-ud-dev"],
    "en": ["pud/en", "v2/en_ewt-ud-dev"],
    "id": ["pud/id", "v2/id_gsd-ud-test"],
    "nl": ["v2/nl_alpino-ud-test"],
    "pt": ["pud/pt", "v2/pt_bosque-ud-test"],
}
GAINS = {"ar2en": (9, 17), "ar2nl": (8, 14), "id2pt": (16, 18), "en2ar": (12, 21), "de2en": (9, 14)}


@cache
def held_out(data, name, count=250):
    blocks = lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode().split("\n\n")
    text = "".join(f"{block}\n\n" for block in blocks[1::2][:count])
    return treerewrite.load("ud1to2").apply(text) if name.startswith("v1") else text


@pytest.fixture(scope="module")
def gain(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pud")

    def percent(rules, source, target, head_aware):
        for language in (source, target):
            (folder / language).write_text(held_out(data, f"pud/{language}"), "utf-8")
        found = distance(folder / source, folder / target, rules=rules, head_aware=head_aware, samples=10)
        return -100 * found.effects["normalised"].paired.relative

    return percent


@pytest.mark.parametrize("pair", GAINS)
def test_a_pair_file_lowers_the_distance(pair, gain):
    target = pair[3:].replace("nl", "de")
    plain, head_aware = (gain(treerewrite.load(pair), pair[:2], target, aware) for aware in (False, True))
    assert plain >= GAINS[pair][0]
    assert head_aware >= GAINS[pair][1]


@pytest.mark.parametrize("pair", GAINS)
def test_output_is_valid(pair, data):
    text = held_out(data, f"pud/{pair[:2]}", 100)
    output = treerewrite.load(pair).apply(text)
    assert not validator_errors(output, 2)
    assert len({at for at, _ in validator_errors(output, 3) - validator_errors(text, 3)}) <= 2


@pytest.mark.parametrize(("source", "target"), list(permutations(TREEBANKS, 2)))
def test_a_composed_pair_helps_and_loses_nothing(source, target, data, gain):
    rules = treerewrite.compile(compose(profile(source), profile(target)))
    if "nl" not in (source, target):
        assert gain(rules, source, target, True) > 0
    negators = set(map(fold, rules.file.lists["NEGATORS"]))
    changed = 0
    for sentence in (s for name in TREEBANKS[source] for s in parse_text(held_out(data, name))):
        before = sentence.copy()
        fired = {rules.names[index] for index in rules.run(sentence)}
        changed += bool(fired)
        for word in range(1, before.size + 1):
            if sentence.head[word] < 0:
                # A separable prefix may be an adverb, and lives on in its verb.
                assert before.upos[word] not in ("NOUN", "PROPN", "VERB", "ADJ", "NUM"), sentence.sent_id
                negative = fold(before.form[word]) in negators or "Polarity=Neg" in before.feats[word]
                assert not negative or "drop_concord" in fired, sentence.sent_id
    assert changed


@pytest.mark.parametrize("source", ["tr", "hi"])
def test_wals_alone_helps(source, data, gain):
    rules = treerewrite.compile(compose(profile(source, data / "wals"), profile("en")))
    assert gain(rules, source, "en", True) > 5


def test_head_final_order_is_nearer_to_turkish(gain):
    assert gain(treerewrite.load("head-final"), "en", "tr", True) > 5


def test_what_profiles_credit_to_wals_is_there(data):
    for language in bundled_profiles().values():
        recorded = atlas.strategies(
            data / "wals", atlas.find_language(data / "wals", f"wals:{language.code}")
        )
        credited = {
            name: language.strategies[name] for name, note in language.notes.items() if note == "WALS"
        }
        assert credited
        assert credited.items() <= recorded.items()
        for name in recorded.keys() - credited.keys():
            assert f"WALS has {recorded[name]}" in language.notes[name]
