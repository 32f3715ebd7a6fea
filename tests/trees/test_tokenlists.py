"""A `conllu.TokenList` must get what its text would."""

from random import Random

import conllu
import pytest
from generators import PRELUDE, random_rules, random_sentence
from hypothesis import given, reject
from hypothesis import strategies as st

import treerewrite

MARK = treerewrite.compile("rule r { head n [upos=NOUN]; dep d; DELETE d; CHANGE n [Definite=Def] }")


def by_hand(tokens, random):
    """The same sentence as a program might build it: keys in any order, aliases, and no key for an empty field."""
    made = []
    for token in tokens:
        keys = [key for key in token if token[key] is not None or random.random() < 0.5]
        random.shuffle(keys)
        made.append(
            {"upostag" if key == "upos" and random.random() < 0.5 else key: token[key] for key in keys}
        )
    return conllu.TokenList(made, tokens.metadata)


@given(st.integers(0, 2**48).map(Random))
def test_it_agrees_with_the_text_route(random):
    text = random_sentence(random)
    try:
        rules = treerewrite.compile(
            PRELUDE + "\n".join(step for step in random_rules(random) if step[:6] != "repeat")
        )
        expected = rules.apply(text)
    except treerewrite.TreerewriteError:
        reject()
    (tokens,) = conllu.parse(text)
    assert rules.apply(tokens) == conllu.parse(expected)[0]
    assert rules.apply(tokens).serialize() == expected
    assert rules.apply(by_hand(tokens, random)).serialize() == expected
    assert tokens.serialize() == text


@pytest.mark.parametrize("tag", ["upos", "upostag"])
def test_declared_columns_stay_and_one_that_is_written_is_added_to_every_row(tag):
    (tokens,) = conllu.parse(
        "the\t1\tDET\t2\tdet\ncat\t2\tNOUN\t3\tobj\ngo\t3\tVERB\t0\troot\n",
        fields=["form", "id", tag, "head", "deprel"],
    )
    result = MARK.apply(tokens)
    assert result.serialize() == "cat\t1\tNOUN\t2\tobj\tDefinite=Def\ngo\t2\tVERB\t0\troot\t_\n\n"
    assert [list(token) for token in result] == [["form", "id", tag, "head", "deprel", "feats"]] * 2
