"""`learn`, from Python, on made-up languages whose differences are known."""

import re
from random import Random

import pytest
from support import brief, conllu, rows
from toy_languages import ADJECTIVE_LAST, VERB_LAST, assert_sound, rewritten, treebank, trees

import treerewrite
from treerewrite import DataError, TreerewriteError
from treerewrite.corpus.chunks import read_sentences
from treerewrite.learning import learn
from treerewrite.measures import distance

SEEN, UNSEEN = treebank(60), treebank(40, seed=1)


def adding(word, head="upos=VERB"):
    return f"rule add {{ head w [{head}]; ADD [{word}, head=w] before w }}"


def learned(source, target, **options):
    return learn(trees(source), target and trees(target), **options)


def apart(source, target):
    return distance(trees(source), trees(target), head_aware=True, samples=1).mean


def forms(text):
    return [row[1] for row in rows(text)]


# Each makes the source language from the target language.
DIFFERENCES = {
    "dependent's place": ADJECTIVE_LAST,
    "head's place": VERB_LAST,
    "label": "rule r { head w [deprel=amod]; CHANGE w [deprel=acl] }",
    "spare function word": adding("form=ga, upos=PART, deprel=case", "deprel=obj"),
    "missing function word": "rule r { head w [deprel=case, form=of]; DELETE w }",
    "attachment": "rule r { head v; dep o [deprel=obj]; dep m [deprel=nmod] of o; CHANGE m [head=v] }",
    "head and dependent": """rule r {
        head n [deprel=nmod]; dep c [deprel=case]; PROMOTE c; CHANGE n [deprel=obj] }""",
}


@pytest.mark.parametrize("difference", DIFFERENCES.values(), ids=DIFFERENCES)
def test_a_difference_is_undone_in_new_sentences(difference):
    result = learned(rewritten(difference, SEEN), SEEN)
    source = rewritten(difference, UNSEEN)
    assert apart(result.rules.apply(source), UNSEEN) <= apart(source, UNSEEN) / 4 > 0
    assert len(result.found) <= 3
    assert_sound(result.rules)


def test_a_modal_verb_becomes_an_auxiliary():
    modal = "rule r { head v [upos=VERB, lemma=sees|finds]; ADD m [form=can, upos=VERB] above v; CHANGE v [deprel=xcomp] }\n"
    modal += "rule s { head m [form=can]; dep v; every dep rest [deprel=nsubj:*|aux:*|punct] of v; CHANGE rest [head=m] }"
    auxiliary = adding("form=can, upos=AUX, deprel=aux", "lemma=sees|finds")
    result = learned(rewritten(modal, SEEN), rewritten(auxiliary, SEEN))
    assert apart(result.rules.apply(rewritten(modal, UNSEEN)), rewritten(auxiliary, UNSEEN)) == 0


def test_the_report_is_of_what_the_rules_do():
    source, shown = rewritten(ADJECTIVE_LAST + "\n" + VERB_LAST, SEEN), []
    result = learned(source, SEEN, progress=shown.append)
    figures = result.figures["distance"]
    assert figures["before"] == pytest.approx(apart(source, SEEN))
    assert figures["after"] == pytest.approx(apart(result.rules.apply(source), SEEN))
    gained = sum(rule.gain["distance"] for rule in result.found)
    assert gained == pytest.approx(1 - figures["after"] / figures["before"])
    assert result.control["distance"]["after"] > figures["after"]
    assert shown == result.found and [rule.name for rule in shown] == list(result.rules.names)
    first = shown[0]
    assert f"{first.matches} matches in {first.sentences} sentences; distance -" in first.description


def test_equal_trees_give_no_rules():
    result = learned(SEEN, SEEN)
    assert not result.found and result.rules.apply(SEEN) == SEEN


def test_limits():
    source = rewritten(ADJECTIVE_LAST + "\n" + VERB_LAST, SEEN)
    result = learned(source, SEEN, max_rules=1, max_pairs=30)
    assert (len(result.found), result.pairs) == (1, 30)


def test_sentences_are_paired_by_id():
    source = trees(rewritten(VERB_LAST, SEEN))
    assert learn(source, trees(SEEN)[::-1]).text == learn(source, trees(SEEN)).text


@pytest.mark.parametrize(
    "word",
    [
        "form=zo, upos=ADV, deprel=advmod",
        "form=zo, upos=NOUN, deprel=aux",
        "form=zo, upos=PART, deprel=aux, Polarity=Neg",
        "form=zo, upos=PART, deprel=aux:neg",
        "form=zo, upos=DET, deprel=det, PronType=Neg",
        "form=zo, upos=DET, deprel=det, Poss=Yes",
        "form=nicht, upos=PART, deprel=aux",
        "form=Ohne, upos=ADP, deprel=mark",
    ],
)
def test_content_words_and_negators_are_not_deleted_though_that_would_gain(word):
    source = rewritten(adding(word), SEEN)
    form = re.findall("form=(.*?),", word)[0]
    assert forms(learned(source, SEEN).rules.apply(source)).count(form) == forms(source).count(form) == 60


def test_an_unmarked_word_is_a_negator_if_its_translations_are_negated():
    def kept(translation):
        some = "lemma=sees|finds"
        source = rewritten(adding("form=zo, upos=PART, deprel=aux", some), SEEN)
        target = rewritten(f"rule r {{ head v [{some}]; CHANGE v [{translation}] }}", SEEN)
        return "zo" in forms(learned(source, target).rules.apply(source))

    assert kept("Polarity=Neg") and not kept("Tense=Past")


def test_a_deleting_rule_spares_words_unlike_those_that_it_saw():
    rules = learned(rewritten(adding("form=zo, upos=PART, deprel=aux"), SEEN), SEEN).rules
    assert forms(rules.apply(conllu("zo/PART/2/aux sees/VERB/0/root"))) == ["sees"]
    for spared in (
        "mu/PART/2/aux sees/VERB/0/root",
        "zo/VERB/2/aux sees/VERB/0/root",
        "zo/PART/2/aux/Polarity=Neg sees/VERB/0/root",
        "not/PART/2/advmod zo/PART/3/aux sees/VERB/0/root",
    ):
        assert rules.apply(conllu(spared)) == conllu(spared)


def test_a_relabelling_that_drops_an_adposition_spares_content_words():
    marked = "rule r { head n [deprel=obj]; CHANGE n [deprel=obl]; ADD [form=ko, upos=ADP, deprel=case, head=n] before phrase n }"
    result = learned(rewritten(marked, SEEN), SEEN)
    assert "deletes the adposition" in result.found[0].description
    sentence = "dog/NOUN/2/nsubj sees/VERB/0/root ko/{}/4/case cat/NOUN/2/obl"
    assert brief(result.rules.apply(conllu(sentence.format("ADP")))).endswith("root cat/NOUN/2/obj")
    assert "ko" in forms(result.rules.apply(conllu(sentence.format("NOUN"))))


def test_a_negator_is_never_added():
    target = rewritten(adding("form=not, upos=PART, deprel=aux"), SEEN)
    assert "not" not in forms(learned(SEEN, target).rules.apply(UNSEEN))


def test_a_label_that_is_merely_common_is_not_learned():
    # The targets are no translations, so any gain from a label is the gain against unrelated targets.
    source = rewritten("rule r { head w [deprel=nsubj]; CHANGE w [deprel=vocative] }", SEEN)
    assert "CHANGE" not in learned(source, treebank(60, seed=2)).text


def test_learning_goes_on_from_written_rules(tmp_path):
    (tmp_path / "written.rules").write_text("rule first { head n; every dep a [deprel=amod] after n; MOVE a before n }")  # fmt: skip
    path = tmp_path / "out" / "learned.rules"
    both = ADJECTIVE_LAST + "\n" + VERB_LAST
    path.parent.mkdir()
    result = learned(rewritten(both, SEEN), SEEN, start_from=tmp_path / "written.rules", saved_as=path)
    assert 'import "../written.rules"' in result.text and "amod" not in result.text.split("example")[0]
    figures = result.figures["distance"]
    assert figures["before"] > figures["written"] > figures["after"] == 0
    path.write_text(result.text)
    assert apart(treerewrite.load(path).apply(rewritten(both, UNSEEN)), UNSEEN) == 0


def test_a_bundled_file_is_imported_by_its_name():
    result = learned(SEEN, rewritten(VERB_LAST, SEEN), start_from="head-final", max_rules=1)
    assert '\nimport "head-final.rules"\n' in result.text


def test_written_rules_cannot_be_their_own_successor(tmp_path):
    path = tmp_path / "written.rules"
    path.write_text(VERB_LAST)
    with pytest.raises(TreerewriteError, match="cannot be saved in its place"):
        learned(SEEN, SEEN, start_from=path, saved_as=path)


def links_to(rules, text):
    """The alignments of each sentence with its own rewrite."""
    numbered = trees(text)
    for sentence in numbered:
        for word in sentence:
            word["xpos"] = str(word["id"] - 1)
    moved = map(treerewrite.compile(rules).apply, numbered)
    return [sorted((int(word["xpos"]), at) for at, word in enumerate(sentence)) for sentence in moved]


def test_alignments_teach_word_order_alone():
    both, random = ADJECTIVE_LAST + "\n" + VERB_LAST, Random(0)
    links = [[link for link in found if random.random() < 0.85] for found in links_to(both, SEEN)]
    result = learned(SEEN, None, alignments=links)
    assert result.figures["crossings"]["before"] > result.figures["crossings"]["after"] == 0
    assert result.rules.apply(UNSEEN) == rewritten(both, UNSEEN)
    assert {type(action).__name__ for rule in result.rules.file.rules for action in rule.actions} == {"Move"}
    assert_sound(result.rules)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, TreerewriteError, "target trees or word alignments"),
        ({"alignments": [[(0, 0)]] * 59}, DataError, "59 lines of links for 60 sentences"),
        ({"alignments": [[(99, 0)]] * 60}, DataError, "outside a sentence"),
        ({"alignments": [[]] * 60}, TreerewriteError, "no links"),
        ({"max_rules": 0}, TreerewriteError, "max_rules must be 1 or more"),
        ({"max_pairs": 19}, TreerewriteError, "max_pairs must be 20 or more"),
        ({"seed": -1}, TreerewriteError, "seed must be 0 or more"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        learned(SEEN, None, **options)


def test_real_rules_gain_on_sentences_that_they_did_not_see(data):
    arabic, english = (
        list(read_sentences(data / "ud" / "pud" / f"{name}.conllu.xz")) for name in ("ar", "en")
    )
    result = learn(arabic[:100], english[:100], max_rules=10)
    effects = distance(arabic[100:], english[100:], rules=result.rules, head_aware=True, samples=1).effects
    for effect in effects.values():
        assert effect.paired.relative < min(-0.07, 2 * effect.unrelated.relative)
    assert_sound(result.rules)
