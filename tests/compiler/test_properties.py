"""Random rules on random trees, against the naive interpreter, the laws of the language and the validator."""

import pickle
import re
from random import Random

import conllu
from generators import PRELUDE, random_rules, random_sentence
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from interpreter import Refused, Tree, interpret
from support import validator_errors

import treerewrite
from treerewrite.corpus.chunks import parse_text
from treerewrite.language import printing
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.parser import parse
from treerewrite.trees.writer import write_sentence

# A true Random draws far more varied rules in the time than one that Hypothesis can shrink.
randoms = st.integers(0, 2**48).map(Random)
FORESEEN = re.compile("makes a cycle|is the root")


def compiled(steps):
    try:
        return treerewrite.compile(PRELUDE + "\n".join(steps))
    except treerewrite.RuleError as error:
        assert all(FORESEEN.search(found.message) for found in error.diagnostics), "\n".join(steps)
        reject()


def ours(rules, text):
    (sentence,) = parse_text(text)
    try:
        fired = rules.run(sentence)
    except treerewrite.ActionError:
        return None, None
    return write_sentence(sentence).decode() + "\n\n", {rules.names[n]: count for n, count in fired.items()}


def agree(random, most):
    steps = random_rules(random, most)
    rules = compiled(steps)
    for _ in range(6):
        text = random_sentence(random, 6)
        try:
            tree, counts = interpret(rules.file, text)
            expected = tree.summary(), counts
        except Refused:
            expected = None, None
        except OverflowError:
            continue
        written, counts = ours(rules, text)
        assert (written and Tree(written).summary(), counts) == expected, "\n".join([*steps, text])


@settings(max_examples=4 * settings().max_examples)
@given(randoms)
def test_compiled_rules_agree_with_the_interpreter(random):
    agree(random, most=2)


@given(randoms)
def test_long_files_agree_with_the_interpreter(random):
    agree(random, most=9)


@given(randoms)
def test_valid_input_gives_valid_output(random):
    steps = [step for step in random_rules(random) if not step.startswith("repeat")]
    rules = compiled(steps)
    for _ in range(4):
        text = random_sentence(random)
        written, _ = ours(rules, text)
        if written and written != text:
            assert not validator_errors(text, coref=True)
            assert not validator_errors(written, coref=True), "\n".join([*steps, text, written])
            assert [token["form"] for token in conllu.parse(written)[0] if isinstance(token["id"], int)] == [
                word.form for word in parse_text(written)[0].words()
            ]


@given(randoms)
def test_a_file_does_what_its_rules_do_one_after_another(random):
    steps = [step for step in random_rules(random, 4) if not step.startswith("repeat")]
    text = stepwise = random_sentence(random)
    together, _ = ours(compiled(steps), text)
    for step in steps:
        stepwise = stepwise and ours(compiled([step]), stepwise)[0]
    assert (together and Tree(together).summary()) == (stepwise and Tree(stepwise).summary())


@given(randoms)
def test_printing_and_pickling_keep_the_meaning(random):
    steps = [step for step in random_rules(random) if not step.startswith("repeat")]
    rules, text = compiled(steps), random_sentence(random)
    statements = parse(PRELUDE + "\n".join(steps), "", Remarks())
    assert parse(printing.statements(statements), "", Remarks()) == statements
    assert ours(pickle.loads(pickle.dumps(rules)), text) == ours(rules, text)


@given(randoms)
def test_edits_that_cancel_out_leave_the_bytes(random):
    rules = treerewrite.compile(
        "rule there { head h; ADD x [head=h] after h; CHANGE h [Tmp=Yes] }\n"
        "rule back { head h [Tmp]; dep x [upos=X]; DELETE x; CHANGE h [!Tmp] }"
    )
    text = random_sentence(random)
    assert rules.apply(text) == text
