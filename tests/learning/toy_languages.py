"""A small made-up treebank, and ways to derive other versions and languages from it."""

from random import Random

import conllu as library
from support import conllu

import treerewrite
from treerewrite.authoring.lint import lint
from treerewrite.authoring.testing.suite import run_suite

NOUNS = ["cat", "dog", "bird", "child", "boat", "house", "river", "friend"]
VERBS = ["sees", "finds", "likes", "paints", "follows"]
ADJECTIVES = ["red", "old", "small", "quiet", "wet"]

ADJECTIVE_LAST = "rule last { head n; every dep a [deprel=amod] before n; MOVE a after n }"
VERB_LAST = "rule verb_last { head v; dep o [deprel=obj] after v; MOVE v after phrase o }"


def _sentence(random):
    words = []

    def word(form, tag, head, relation, feats="_"):
        words.append([form, tag, head, relation, feats])

    def noun_phrase(name, head, relation, adposition=None):
        if adposition:
            word(adposition, "ADP", name, "case")
        if random.random() < 0.6:
            form, kind = random.choice([("the", "Def"), ("a", "Ind")])
            word(form, "DET", name, "det", f"Definite={kind}|PronType=Art")
        elif random.random() < 0.3:
            word("this", "DET", name, "det", "PronType=Dem")
        for _ in range(random.choice([0, 0, 1, 1, 2])):
            word(random.choice(ADJECTIVES), "ADJ", name, "amod")
        word(random.choice(NOUNS), "NOUN", head, relation, f"Number={random.choice(['Sing', 'Plur'])}")
        places[name] = len(words)

    places = {None: 0}
    passive = random.random() < 0.2
    noun_phrase("subject", "verb", "nsubj:pass" if passive else "nsubj")
    if passive:
        word("is", "AUX", "verb", "aux:pass")
    word(random.choice(VERBS), "VERB", None, "root")
    places["verb"] = len(words)
    if passive and random.random() < 0.7:
        noun_phrase("agent", "verb", "obl:agent", "by")
    elif not passive and random.random() < 0.8:
        noun_phrase("object", "verb", "obj")
        if random.random() < 0.3:
            noun_phrase("owner", "object", "nmod", "of")
    if random.random() < 0.5:
        noun_phrase("place", "verb", "obl", random.choice(["in", "near", None]))
    word(".", "PUNCT", "verb", "punct")
    return " ".join(f"{form}/{tag}/{places[head]}/{relation}/{feats}" for form, tag, head, relation, feats in words)  # fmt: skip


def treebank(size, seed=0):
    random = Random(seed)
    return "".join(conllu(_sentence(random), f"s{number}") for number in range(1, size + 1))


def rewritten(rules, text):
    return treerewrite.compile(rules).apply(text)


def trees(text):
    return library.parse(text)


def saved(folder, **texts):
    """Write each text as a CoNLL-U file, and give the paths."""
    paths = [folder / f"{name}.conllu" for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def assert_sound(rules, grown=10):
    """The rules pass `check` and `test`, and each has a description and an example."""
    assert lint(rules) == []
    assert run_suite(rules, trees=grown).passed
    assert all(rule.description and rule.examples for rule in rules.file.rules)
