import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import conllu

from treerewrite.corpus.chunks import parse_text, read_sentences
from treerewrite.experiments.parsers.network import NetworkParser
from treerewrite.experiments.parsers.options import NetworkSettings, SvmSettings
from treerewrite.experiments.parsers.svm import kernel_map
from treerewrite.experiments.parsers.transitions import States, Vocabulary, batches
from treerewrite.experiments.parsers.trees import Tree
from treerewrite.experiments.transfer.stages import evaluate, train
from treerewrite.formats.projective import lift
from treerewrite.measures import attachment_scores
from treerewrite.trees.reader import build_sentence

NETWORK = NetworkSettings(hidden=64, embedding=16, epochs=8, batch=64, beam=4, beam_epochs=1)
BOTH = pytest.mark.parametrize("options", [SvmSettings(), NETWORK], ids=["svm", "network"])


@pytest.fixture(scope="module")
def english(data):
    return list(read_sentences(data / "ud/pud/en.conllu.xz"))


@pytest.fixture(scope="module")
def trees(english):
    return list(map(Tree.of, english))


def test_the_gold_actions_build_the_gold_trees(trees):
    ((_, batch),) = batches(trees, Vocabulary(trees), len(trees))
    states, gold = States.start(batch), batch.gold_actions()
    for step in range(gold.shape[1]):
        count = (batch.steps > step).sum()
        assert states[:count].allowed()[np.arange(count), gold[:count, step]].all()
        states[:count].advance(gold[:count, step])
    for nth, tree in enumerate(batch.trees):
        assert states.tree(nth) == tree._replace(heads=lift(tree.heads, tree.deprels, "none")[0])


@given(arrays(bool, (5, 7)), st.floats(0.1, 2), st.floats(0.1, 2))
def test_the_explicit_map_is_the_polynomial_kernel(rows, gamma, coef0):
    mapped = kernel_map(rows, gamma, coef0)
    kernel = (gamma * rows.astype(float) @ rows.T + coef0) ** 2
    assert np.allclose((mapped @ mapped.T).toarray() + coef0**2, kernel, rtol=1e-4)


@BOTH
def test_a_parser_learns_and_never_looks_at_the_answer(english, trees, options):
    parser, gold = train(trees[:120], options, 1), english[400:]
    scores = evaluate(parser, gold)
    assert 55 < scores["las"] < scores["uas"] < 90
    blind = [t._replace(heads=[0] * len(t.heads), deprels=["_"] * len(t.heads)) for t in trees[400:]]
    parsed = [
        build_sentence(
            w._replace(head=h, deprel=d) for w, h, d in zip(s.words(), t.heads, t.deprels, strict=True)
        )
        for s, t in zip(gold, parser.parse(blind), strict=True)
    ]
    plain = [build_sentence(sentence.words()) for sentence in gold]
    assert attachment_scores(plain, parsed).las.correct == sum(scores["right"])


@BOTH
def test_the_seed_decides_the_parser(trees, options):
    assert train(trees[:10], options, 5).parse(trees[-20:]) == train(trees[:10], options, 5).parse(
        trees[-20:]
    )


@BOTH
@pytest.mark.parametrize("words", ["a/X/0/root", "a/DET/2/det b/X/0/root", "a/X/0/root b/X/0/root c/X/1/obj"])
def test_scant_training_data_still_gives_trees(trees, options, words):
    parser = train([Tree.of(*parse_text(conllu(words)))], options, 1)
    for tree in parser.parse([*trees[:3], Tree(["NEW"], ["Odd=Yes"], [0], ["root"])]):
        assert tree.heads.count(0) == tree.deprels.count("root") == 1


def test_a_beam_that_holds_every_sequence_gives_the_loss_of_the_whole_field():
    small = [Tree.of(*parse_text(conllu("a/DET/2/dep b/NOUN/3/dep c/VERB/0/root")))]
    parser = NetworkParser(small, NetworkSettings(hidden=8, embedding=4, epochs=1, beam=8, beam_epochs=1), 1)
    ((_, batch),) = batches(small, parser.vocabulary, 1)

    def totals(states, path=(), total=0.0):
        if len(path) == 5:
            yield path, total
            return
        scores = parser.network(batch, states.look())[0].tolist()
        for action in np.flatnonzero(states.allowed()[0]):
            following = states[np.array([0])]
            following.advance(np.array([action]))
            yield from totals(following, (*path, action), total + scores[action] * (states.depth[0] > 1))

    every, gold = dict(totals(States.start(batch))), batch.gold_actions()
    assert len(every) == 8
    expected = np.logaddexp.reduce(list(every.values())) - every[tuple(gold[0])]
    assert parser._beam_loss(batch, gold).item() == pytest.approx(expected, abs=1e-4)
