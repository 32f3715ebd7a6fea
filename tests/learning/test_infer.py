"""`infer`, from Python."""

from random import Random

import pytest
from generators import PRELUDE, random_rules, random_sentence
from support import brief, conllu, rows
from toy_languages import ADJECTIVE_LAST, VERB_LAST, assert_sound, rewritten, saved, treebank, trees

import treerewrite
from treerewrite import ActionError, RuleError, TreerewriteError
from treerewrite.authoring.testing.examples import run_examples
from treerewrite.corpus.chunks import read_sentences
from treerewrite.learning import elsewhere, infer

SEEN, UNSEEN = treebank(40), treebank(60, seed=1)
PLANTED = {
    "relabel": "rule r { head n [deprel=obl]; dep [deprel=case]; CHANGE n [deprel=obl:prep] }",
    "copy and delete": "rule r { head n; dep d [deprel=det, PronType=Art]; CHANGE n [Definite=d.Definite]; DELETE d }",
    "add": "rule r { head n [upos=NOUN, Number=Plur]; no dep [deprel=det]; ADD [form=some, upos=DET, head=n, deprel=det] before n }",
    "move in order": ADJECTIVE_LAST,
    "move the head": VERB_LAST,
    "several actions": """rule r {
        head v; dep p [deprel=nsubj:pass]; dep a [deprel=obl:agent]
        every dep by [deprel=case] of a; every dep aux [deprel=aux:pass]
        CHANGE p [deprel=obj]; CHANGE a [deprel=nsubj]; DELETE by; DELETE aux }""",
    "promote": "rule r { head n; dep c [deprel=case]; PROMOTE c; CHANGE n [deprel=obj] }",
    "reattach": "rule r { head v; dep o [deprel=obj]; dep m [deprel=nmod] of o; CHANGE m [head=v, deprel=obl] }",
    "delete a phrase": "rule r { head v; dep o [deprel=obl]; DELETE phrase o }",
    "one word's tag": "rule r { head w [lemma=this]; CHANGE w [upos=PRON] }",
    "letter case": "rule r { head w [upos=VERB]; CHANGE w [form=upper(w.form)] }",
    "remove a feature": "rule r { head w [deprel=obj]; CHANGE w [!Number] }",
}


def inferred(before, after, **options):
    return infer(trees(before), trees(after), **options)


def words(text):
    """Without MISC, whose spacing is the engine's business."""
    return [row[:8] for row in rows(text)]


@pytest.mark.parametrize("planted", PLANTED.values(), ids=PLANTED)
def test_a_planted_rule_comes_back(planted):
    result = inferred(SEEN, rewritten(planted, SEEN))
    assert result.changed and not result.unexplained
    assert len(result.found) == 1
    assert result.rules.apply(UNSEEN) == rewritten(planted, UNSEEN)
    assert_sound(result.rules)


def test_two_corrections_give_two_rules():
    planted = PLANTED["relabel"] + "\n" + ADJECTIVE_LAST
    seen = []
    result = inferred(SEEN, rewritten(planted, SEEN), progress=seen.append)
    assert [rule.name for rule in result.found] == ["adjective_after_noun", "oblique_to_obl_prep"]
    assert seen == result.found
    assert result.rules.apply(UNSEEN) == rewritten(planted, UNSEEN)
    assert result.rules.file.examples and all(example.passed for example in run_examples(result.rules))


def test_common_edits_that_are_independent_stay_apart():
    result = inferred(SEEN, rewritten(ADJECTIVE_LAST + "\n" + VERB_LAST, SEEN))
    assert [len(rule.actions) for rule in result.rules.file.rules] == [1, 1]


def test_a_rule_may_swap_equal_words():
    mirrored = "rule r { head n; dep a [deprel=amod] before n; MOVE a after n }"
    before = SEEN + conllu("old/ADJ/3/amod old/ADJ/3/amod boat/NOUN/0/root", "twins")
    result = inferred(before, rewritten(mirrored, before))
    assert len(result.found) == 1 and result.rules.apply(UNSEEN) == rewritten(mirrored, UNSEEN)


def test_values_that_ud_lacks_are_quoted_for_check():
    sentence = "goes/VERB/0/root/Mood={} home/NOUN/1/{}"
    result = inferred(conllu(sentence.format("Gen", "dobj")), conllu(sentence.format("GenPot", "obj")))
    assert 'Mood="Gen"' in result.text and not result.unexplained
    assert_sound(result.rules)


def test_one_sentence_gives_a_rule_that_spares_its_other_words():
    sentence = "Kim/PROPN/2/nsubj looked/VERB/0/root up/ADP/2/{} today/ADV/2/advmod"
    result = inferred(conllu(sentence.format("advmod")), conllu(sentence.format("compound:prt")))
    other = "We/PRON/2/nsubj gave/VERB/0/root in/ADP/2/{} early/ADV/2/advmod"
    assert brief(result.rules.apply(conllu(other.format("advmod")))) == other.format("compound:prt")
    assert "looked/VERB/0/root" in result.text


def test_contradicting_sentences_are_reported_and_no_rule_breaks_one():
    sentence = "old/ADJ/2/{} boat/NOUN/0/root"
    before = conllu(sentence.format("amod"), "changed") + conllu(sentence.format("amod"), "kept")
    result = inferred(before, before.replace("amod", "compound", 1))
    assert (result.changed, result.unexplained, result.found) == (["changed"], ["changed"], [])


def test_limits_leave_edits_unexplained():
    after = rewritten(ADJECTIVE_LAST, SEEN).replace("\tPUNCT\t", "\tSYM\t", 1)
    assert not inferred(SEEN, after).unexplained
    for limit in ({"max_rules": 1}, {"min_support": 2}):
        result = inferred(SEEN, after, **limit)
        assert (len(result.found), result.unexplained) == (1, ["s1"])


def test_the_corrected_version_may_hold_only_some_sentences():
    after = trees(rewritten(ADJECTIVE_LAST, SEEN))
    result = infer(trees(SEEN), after[:9][::-1])
    assert (result.pairs, result.unexplained) == (9, [])
    assert result.unpaired == [f"s{number}" for number in range(10, 41)]


@pytest.mark.parametrize("form", ['"', "{x}", "a|b", "#", "\\", "of", "@A", "]", "لدى", "x;y"])
def test_odd_words_stay_text(form):
    before = conllu("a/DET/2/det boat/NOUN/0/root")
    after = before.replace("1\ta\ta", f"1\t{form}\t{form}")
    result = inferred(before, after)
    assert words(result.rules.apply(before)) == words(after)
    assert all(example.passed for example in run_examples(result.rules))


def check_random_edits(seed, folder):
    """Whether there was something to infer."""
    random = Random(seed)
    before = [random_sentence(random) for _ in range(3)]
    try:
        after = list(map(treerewrite.compile(PRELUDE + "\n".join(random_rules(random))).apply, before))
    except RuleError, ActionError:
        return False
    paths = saved(folder, before="".join(before), after="".join(after))
    try:
        result = infer(*paths, by_position=True)
    except TreerewriteError as error:
        assert "few words in common" in str(error)
        return False
    names = [s.sent_id or str(place) for place, s in enumerate(read_sentences(paths[0]), 1)]
    for name, old, new in zip(names, before, after, strict=True):
        if name not in result.unexplained:
            got, due = ([row[:5] + row[6:8] for row in rows(text)] for text in (result.rules.apply(old), new))
            assert got == due, (seed, result.text)
    assert all(example.passed for example in run_examples(result.rules)), (seed, result.text)
    return bool(result.found)


def test_what_is_reported_of_random_edits_is_true(tmp_path):
    assert sum(check_random_edits(seed, tmp_path) for seed in range(40)) >= 10


def test_elsewhere_counts_a_corpus_and_lists_only_new_sentences(tmp_path):
    planted = PLANTED["relabel"]
    result = inferred(SEEN, rewritten(planted, SEEN))
    (path,) = saved(tmp_path, corpus=SEEN + UNSEEN.replace("sent_id = s", "sent_id = new"))
    reach = elsewhere(result, [path], limit=3, jobs=1)
    (name,) = result.rules.names
    assert reach.report.matches[name] == rewritten(planted, SEEN + UNSEEN).count("obl:prep")
    assert [change.name[:3] for change in reach.changes[name]] == ["new"] * 3


@pytest.mark.parametrize("option", ["max_rules", "min_support"])
def test_limits_below_one_are_refused(option):
    with pytest.raises(TreerewriteError, match=f"{option} must be 1 or more"):
        inferred(SEEN, SEEN, **{option: 0})


def test_five_real_sentences_are_enough_for_a_relabelling(data):
    planted = treerewrite.compile(PLANTED["relabel"])
    sentences = list(read_sentences(data / "ud" / "pud" / "de.conllu.xz"))[:100]

    def run(rules):
        copies = [s.copy() for s in sentences]
        for s in copies:
            rules.run(s)
        return copies

    goals = run(planted)
    few = [place for place, s in enumerate(goals) if s.edits][:5]
    result = infer([sentences[place] for place in few], [goals[place] for place in few])
    assert [s.words() for s in run(result.rules)] == [s.words() for s in goals]
