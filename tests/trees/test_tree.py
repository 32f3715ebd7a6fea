"""The integer tree and the sentence around it, against plain lists."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from generators import random_sentence
from hypothesis import given
from hypothesis import strategies as st
from support import conllu, rows

import treerewrite
from treerewrite.trees.projectivity import tree_of
from treerewrite.trees.symbols import current_symbols
from treerewrite.trees.writer import write_sentence

randoms = st.integers(0, 2**48).map(Random)


def random_heads(random, size):
    attached = random.sample(range(1, size + 1), size)
    reach = random.choice([1, 3, size])
    heads = {w: random.choice(attached[max(0, n - reach) : n]) if n else 0 for n, w in enumerate(attached)}
    return [heads[word] for word in range(1, size + 1)]


def phrase(tree, top):
    def is_under(word):
        return word > 0 and (word == top or is_under(tree.heads[word]))

    return [word for word in tree.order() if is_under(word)]


@given(randoms)
def test_questions_about_phrases_get_the_same_answers_once_there_is_an_index(random):
    tree = tree_of(random_heads(random, 30))
    for _ in range(2):
        words = list(tree.order())
        phrases = {word: phrase(tree, word) for word in words}
        # So many questions that the later ones are answered from the index.
        for top in words:
            for word in words:
                assert tree.is_below(word, top) == (word != top and word in phrases[top])
            for inner in [0, *phrases[top]]:
                left = [word for word in phrases[top] if word not in phrases.get(inner, ())] or [0]
                assert (tree.edge(top, False, inner), tree.edge(top, True, inner)) == (left[0], left[-1])
        tree.add(random.choice(words), random.choice(words), True)


def test_many_words_put_in_one_gap_stay_in_order():
    tree = tree_of([0, 1])
    added = [tree.add(1, 1, True) for _ in range(100)]
    assert list(tree.order()) == [1, *reversed(added), 2]
    assert list(tree.kids(1)) == [*reversed(added), 2]
    ranks = [tree.rank(word) for word in tree.order()]
    assert ranks == sorted(set(ranks))


def test_columns_index_by_word_and_follow_edits():
    (sentence,) = treerewrite.parse_text(conllu("the/DET/2/det cats/NOUN/0/root/Number=Plur", "s"))
    assert (sentence.form[2], sentence.head[1], sentence.kids[2], sentence.sent_id) == ("cats", 2, [1], "s")
    treerewrite.compile("rule r { head n; dep d; DELETE d; ADD [form=all, head=n] after n }").run(sentence)
    sentence.set(2, "misc.Gloss", "cat.PL")
    assert [sentence.form[word] for word in sentence.order] == ["cats", "all"]
    assert [sentence.get(2, name) for name in ("Number", "Case", "misc.Gloss")] == ["Plur", None, "cat.PL"]


@given(randoms)
def test_an_edited_sentence_pickles_and_copies(random):
    rules = treerewrite.compile(
        "rule a { head h; dep d [deprel=det]; DELETE d; ADD x [form=new, head=h] after h }\n"
        "rule b { head h; dep d [deprel=nmod:*] before h; MOVE phrase d after h; CHANGE d [deprel=obl] }"
    )
    (sentence,) = treerewrite.parse_text(random_sentence(random))
    rules.run(sentence)
    twins = [pickle.loads(pickle.dumps(sentence)), sentence.copy()]
    written = write_sentence(sentence)
    twins += [pickle.loads(pickle.dumps(sentence)), sentence.copy()]
    assert [write_sentence(twin) for twin in twins] == [written] * 4


def test_a_corpus_of_ever_new_words_gets_new_tables_and_right_answers():
    rules = treerewrite.compile("rule r { head x [lemma=/.*7/]; CHANGE x [Case=Nom] }")
    (early,) = treerewrite.parse_text(conllu("old7/X/0/root"))
    generation = current_symbols().generation
    lemmas = [f"{'w' * 900}{number}" for number in range(5000)]
    written = rules.apply("".join(conllu(f"{lemma}/X/0/root") for lemma in lemmas))
    assert current_symbols().generation > generation
    assert [row[2] for row in rows(written) if row[5] == "Case=Nom"] == lemmas[7::10]
    assert rules.run(early) == {0: 1}


def test_threads_can_share_rules():
    rules = treerewrite.compile('rule r { head x [form=/.*[05]/]; CHANGE x [lemma="{x.form}s"] }')
    texts = ["".join(conllu(f"t{thread}w{n}/X/0/root") for n in range(800)) for thread in range(4)]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(rules.apply, texts))
    assert together == [rules.apply(text) for text in texts]
    assert [text.count("s\tX") for text in together] == [160] * 4


@pytest.mark.parametrize("heads", [[2, 1], [0, 3], [0, -1]])
def test_heads_that_are_no_tree_are_refused(heads):
    with pytest.raises(treerewrite.TreerewriteError):
        tree_of(heads)
