"""Random rules on random trees, against the naive interpreter, the laws of the language and the validator."""

import dataclasses
import pickle
import re
from collections import Counter
from random import Random
from typing import get_args, get_type_hints

import conllu
import pytest
import support
from generators import PRELUDE, random_rules, random_sentence
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from interpreter import interpret
from naive_trees import Refused, Tree
from support import validator_errors

import treerewrite
from treerewrite.corpus.chunks import parse_text
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.parser import parse
from treerewrite.trees.regrouping import results
from treerewrite.trees.writer import write_sentence

# A true Random draws far more varied rules in the time than one that Hypothesis can shrink.
randoms = st.integers(0, 2**48).map(Random)
FORESEEN = re.compile("makes a cycle|is the root|own word|named twice")


def compiled(steps):
    try:
        return treerewrite.compile(PRELUDE + "\n".join(steps))
    except treerewrite.RuleError as error:
        assert all(FORESEEN.search(found.message) for found in error.diagnostics), "\n".join(steps)
        reject()


def ours(rules, text):
    """The sentences that one becomes, as text, and the count of each rule's matches."""
    (sentence,) = parse_text(text)
    try:
        fired = rules.run(sentence)
    except treerewrite.ActionError:
        return None, None
    written = "".join(write_sentence(part).decode() + "\n\n" for part in results(sentence))
    return written, {rules.names[n]: count for n, count in fired.items()}


def summaries(trees):
    return sorted((tree.summary() for tree in trees), key=lambda summary: summary[-1].get("sent_id"))


def read(written):
    return None if written is None else summaries(map(Tree, written.split("\n\n")[:-1]))


def agree(random, steps, words, trees):
    """Give how each trial went: "changed", "matched", "refused" or "idle"."""
    rules = compiled(steps)
    outcomes = Counter()
    for _ in range(trees):
        text = random_sentence(random, words, 0.9 if "LINK" in "".join(steps) else 0.5)
        try:
            tree, counts = interpret(rules.file, text)
            expected = summaries(tree.results()), counts
        except Refused:
            expected = None, None
        except OverflowError:
            continue
        written, counts = ours(rules, text)
        assert (read(written), counts) == expected, "\n".join([*steps, text, written or ""])
        outcomes[
            "refused"
            if written is None
            else "changed"
            if written != text
            else "matched"
            if counts
            else "idle"
        ] += 1
    return outcomes


def kinds_in(node):
    """The classes of a syntax tree's nodes, and the relations and prefixes of its lines."""
    if isinstance(node, tuple | list):
        return set().union(*map(kinds_in, node))
    if not isinstance(node, ast.Node):
        return set()
    own = {type(node), node.relation, node.prefix} if isinstance(node, ast.Line) else {type(node)}
    return own | kinds_in([getattr(node, field.name) for field in dataclasses.fields(node) if field.compare])


def test_compiled_rules_agree_with_the_interpreter():
    outcomes, kinds = Counter(), set()

    @settings(max_examples=10 * settings().max_examples)
    @given(randoms)
    def trial(random):
        steps = random_rules(random, 2, beyond=random.choice([0, 0.4, 0.7]))
        outcomes.update(agree(random, steps, words=6, trees=6))
        kinds.update(kinds_in(parse(PRELUDE + "\n".join(steps), "", Remarks())))

    trial()
    # Rules that never fired would agree for nothing.
    assert outcomes["changed"] > 0.15 * outcomes.total()
    assert outcomes["matched"] > 0.03 * outcomes.total()
    assert 0.01 * outcomes.total() < outcomes["refused"] < 0.25 * outcomes.total()
    relations, prefixes = (get_args(get_type_hints(ast.Line)[name]) for name in ("relation", "prefix"))
    assert kinds == {*ast.Node.__subclasses__(), ast.Count, *relations, *prefixes}


@given(randoms)
def test_long_files_agree_with_the_interpreter(random):
    agree(random, random_rules(random, 9, random.choice([0, 0.3])), words=6, trees=6)


@given(randoms)
def test_heads_with_many_dependents_agree_with_the_interpreter(random):
    """Only these are searched through the words that pass a line's tests."""
    other = random.choice(["dep b", "no dep", "maybe dep b", "every dep b"])
    action = random.choice(["CHANGE a [upos=VERB]", "CHANGE a [upos=X]", "DELETE a", "MOVE a after h"])
    rules = compiled([f"rule r {{ head h; dep a [form=a]; {other} [upos=VERB] before a; {action} }}"])
    words = [f"{random.choice('abb')}/{random.choice(['VERB', *['X'] * 5])}/1/dep" for _ in range(18)]
    text = support.conllu(" ".join(["w/X/0/root", *words, "v/VERB/2/dep"]))
    tree, counts = interpret(rules.file, text)
    written, fired = ours(rules, text)
    assert (Tree(written).summary(), fired) == (tree.summary(), counts)


@pytest.mark.parametrize("beyond", [0, 0.6])
@given(randoms)
def test_valid_input_gives_valid_output(beyond, random):
    """Among other things, the validator holds the graph connected, tokens whole and `# text` right."""
    steps = [step for step in random_rules(random, beyond=beyond) if not step.startswith("repeat")]
    rules = compiled(steps)
    for _ in range(2):
        graphs = random.random() < 0.5 + beyond / 2
        texts = [
            random_sentence(random, 7, graphs).replace("sent_id = s", f"sent_id = {nth}s") for nth in range(2)
        ]
        # Entities keep to one sentence here, and nothing precedes a new document without a space.
        text = texts[0] + re.sub("# (newdoc|meta|global).*\n", "", texts[1]).replace("e1-", "e2-").replace(
            "e1)", "e2)"
        )
        try:
            written = rules.apply(text)
        except treerewrite.ActionError:
            continue
        if written and written != text:
            assert not validator_errors(text, coref=True)
            errors = {test for _, test in validator_errors(written, coref=not beyond)}
            # A rule can ask for a graph in some sentences only.
            allowed = {"edeps-only-sometimes"} if "LINK sentence" in "".join(steps) else set()
            assert errors <= allowed, "\n".join([*steps, text, written])
            assert [token["form"] for token in conllu.parse(written)[0] if isinstance(token["id"], int)] == [
                word.form for word in parse_text(written)[0].words()
            ]


@pytest.mark.parametrize("beyond", [0, 0.5])
@given(randoms)
def test_a_file_does_what_its_rules_do_one_after_another(beyond, random):
    steps = [step for step in random_rules(random, 4, beyond) if not re.search("^repeat|SPLIT phrase", step)]
    text = stepwise = random_sentence(random)
    # A token that one rule breaks and a later one mends is whole, so here there are none.
    text = stepwise = re.sub("(?m)^[0-9]+-.*\n", "", text)
    steps = [step for step in steps if "TOKEN" not in step]
    together, _ = ours(compiled(steps), text)
    for step in steps:
        stepwise = stepwise and ours(compiled([step]), stepwise)[0]
    assert read(together) == read(stepwise), "\n".join([*steps, text])


@given(randoms)
def test_printing_and_pickling_keep_the_meaning(random):
    steps = [step for step in random_rules(random, beyond=0.4) if not step.startswith("repeat")]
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
