import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import conllu

import treerewrite
from treerewrite import TreerewriteError, measures
from treerewrite.corpus.chunks import parse_text
from treerewrite.measures import Costs, Shape, distances, prepare, tree_distance, tree_mapping, zss_distance
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.word import Word

LABELS = ["a", "b", "b:sub", "c", "punct"]
shapes = st.builds(
    Shape,
    label=st.sampled_from(["relation", "deprel", "none"]),
    head_aware=st.booleans(),
    punctuation=st.booleans(),
)


@st.composite
def trees(draw, most=11, roots=True):
    order = draw(st.permutations(range(1, draw(st.integers(1, most)) + 1)))
    heads = {w: draw(st.sampled_from([*order[:n], *[0] * (roots or not n)])) for n, w in enumerate(order)}
    return build_sentence(
        Word("w", head=heads[w], deprel=draw(st.sampled_from(LABELS))) for w in sorted(heads)
    )


def sentence(words):
    return parse_text(conllu(words))[0]


def test_moving_a_node_down_costs_two():
    a = sentence("a/X/0/a b/X/1/b x/X/2/x y/X/2/y")
    b = sentence("a/X/0/a x/X/1/x b/X/1/b y/X/3/y")
    assert tree_distance(a, b) == 2


def test_only_head_aware_trees_tell_red_car_from_car_red():
    a, b = sentence("red/ADJ/2/amod car/NOUN/0/root"), sentence("car/NOUN/0/root red/ADJ/1/amod")
    assert tree_distance(a, b) == 0
    assert tree_distance(a, b, Shape(head_aware=True)) == 2
    assert prepare([a], Shape(head_aware=True)).sizes.tolist() == [3]


@settings(max_examples=400)
@given(trees(), trees(), shapes)
def test_agrees_with_zss(a, b, shape):
    assert tree_distance(a, b, shape) == zss_distance(a, b, shape)


@settings(max_examples=25)
@given(st.lists(trees(25, roots=False), min_size=2, max_size=4), shapes)
def test_batches_of_separate_forests_agree_with_zss(sentences, shape):
    a, b = prepare(sentences, shape), pickle.loads(pickle.dumps(prepare(sentences[::-1], shape)))
    expected = [zss_distance(x, y, shape) for x, y in zip(sentences, sentences[::-1], strict=True)]
    assert distances(a, b).tolist() == expected


@given(trees(), trees(), trees(), shapes)
def test_metric_axioms(a, b, c, shape):
    forest = prepare([a, b, c], shape)
    d = distances(forest, forest, *np.indices((3, 3))).reshape(3, 3)
    assert (d == d.T).all() and not d.diagonal().any()
    assert d[0, 2] <= d[0, 1] + d[1, 2]
    starts, plain = forest.trees.starts, forest.trees.plain
    nodes = [slice(starts[n], starts[n + 1]) for n in (0, 1)]
    first, second = ((list(plain.labels[n]), list(plain.lefts[n])) for n in nodes)
    assert (d[0, 1] == 0) == (first == second)


def preorder(s, top=0):
    return [below for kid in s.kids[top] for below in (kid, *preorder(s, kid))]


@settings(max_examples=200)
@given(trees(), trees())
def test_a_mapping_is_valid_and_costs_the_distance(a, b):
    mapping = tree_mapping(a, b)
    labels_a, labels_b = Shape().labels(a), Shape().labels(b)
    relabelled = sum(labels_a[x - 1] != labels_b[y - 1] for x, y in mapping.items())
    assert a.size + b.size - 2 * len(mapping) + relabelled == tree_distance(a, b)
    assert [mapping[x] for x in preorder(a) if x in mapping] == [
        y for y in preorder(b) if y in mapping.values()
    ]
    assert all(
        a.tree.is_below(x, z) == b.tree.is_below(mapping[x], mapping[z]) for x in mapping for z in mapping
    )


@given(trees(), trees(), shapes)
def test_mappings_of_a_batch_are_those_of_each_pair(a, b, shape):
    found = measures.mappings(prepare([a, b, a], shape), prepare([b, a, a], shape))
    assert found[:2] == [tree_mapping(a, b, shape), tree_mapping(b, a, shape)]
    assert all(x == y for x, y in found[2].items())


@given(shapes)
def test_edits_are_seen_and_word_numbers_stay(shape):
    edited = sentence("the/DET/2/det car/NOUN/0/root red/ADJ/2/amod ./PUNCT/2/punct")
    actions = "DELETE d; MOVE a before n; ADD [form=a, upos=DET, head=n] before a"
    treerewrite.compile(f"rule r {{ head n; dep d [upos=DET]; dep a [upos=ADJ]; {actions} }}").run(edited)
    added = 5
    plain = sentence("a/DET/3/dep red/ADJ/3/amod car/NOUN/0/root ./PUNCT/3/punct")
    assert tree_distance(edited, plain, shape) == zss_distance(edited, plain, shape) == 0
    assert tree_mapping(edited, plain, shape).items() >= {added: 1, 3: 2, 2: 3}.items()


def test_costs_written_in_python():
    a, b = sentence("the/DET/2/det car/NOUN/0/root"), sentence("auto/NOUN/0/root")
    cheap = Costs(delete=lambda node: 0.25 if node.word.upos == "DET" else 1)
    assert zss_distance(a, b, costs=cheap) == 0.25
    assert zss_distance(b, a, costs=cheap) == 1


def test_long_chains_need_no_recursion():
    def chain(size):
        return build_sentence(Word("w", head=n, deprel="dep") for n in range(size))

    assert tree_distance(chain(3000), chain(2500)) == 500


def test_bad_batches_are_refused():
    one = [sentence("a/X/0/root")]
    with pytest.raises(TreerewriteError, match="different shapes"):
        distances(prepare(one), prepare(one, Shape(head_aware=True)))
    with pytest.raises(TreerewriteError, match="cannot be paired"):
        distances(prepare(one), prepare(one * 2))
    with pytest.raises(IndexError):
        distances(prepare(one), prepare(one), [1], [0])
    huge = prepare([build_sentence(Word("w", head=int(n > 0)) for n in range(20_000))])
    with pytest.raises(TreerewriteError, match="too many"):
        distances(huge, huge)
    assert distances(prepare([]), prepare([])).tolist() == []
