import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group, pearsonr

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.devices import seeded
from treerewrite.experiments.settings import BUNDLED, load_settings
from treerewrite.experiments.sts import Settings
from treerewrite.experiments.sts.model import Similarity, Tree, TreeLSTM, distribution, expectation, forest
from treerewrite.experiments.sts.options import Training
from treerewrite.experiments.sts.preparing import gather
from treerewrite.experiments.sts.procrustes import normalised, precision, rotation
from treerewrite.experiments.sts.scoring import compare, pearson
from treerewrite.experiments.sts.stages import Sample, fit, load_sample
from treerewrite.experiments.sts.vectors import read_vectors


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 7)) + 1)))
    heads = {word: draw(st.sampled_from(order[:nth] or [0])) for nth, word in enumerate(order)}
    return Tree([draw(st.integers(0, 9)) for _ in order], [heads[word] for word in sorted(order)])


def recursive(model, table, tree, word):
    """The equations of Tai et al. (2015), one word at a time."""
    below = [recursive(model, table, tree, n) for n, head in enumerate(tree.heads, 1) if head == word]
    *from_word, forget = model.word(table[tree.words[word - 1]]).chunk(4)
    from_below = model.children_sum(sum((hidden for hidden, _ in below), torch.zeros(3))).chunk(3)
    enter, leave, update = (a + b for a, b in zip(from_word, from_below, strict=True))
    cell = enter.sigmoid() * update.tanh() + sum((forget + model.child(h)).sigmoid() * c for h, c in below)
    return leave.sigmoid() * cell.tanh(), cell


@given(st.lists(trees(), min_size=1, max_size=4))
def test_the_batched_treelstm_is_the_recursive_one(batch):
    with seeded(0):
        model, table = TreeLSTM(5, 3), torch.randn(10, 5)
        for weights in model.parameters():
            torch.nn.init.normal_(weights)
    fast = model(forest(batch, table))
    slow = torch.stack([recursive(model, table, tree, tree.heads.index(0) + 1)[0] for tree in batch])
    assert torch.allclose(fast, slow, atol=1e-5)
    gradients = [torch.autograd.grad(states.sum(), model.word.weight)[0] for states in (fast, slow)]
    assert torch.allclose(*gradients, atol=1e-4)


@pytest.mark.parametrize(("encoder", "least", "most"), [("TreeLSTM", 90, 100), ("average", -30, 30)])
def test_only_the_treelstm_learns_what_only_the_tree_tells(encoder, least, most):
    with seeded(0):
        table, pairs, scores = torch.randn(10, 8), [], []
        for _ in range(600):
            words, same = torch.randperm(10)[:2].tolist(), bool(torch.randint(2, ()))
            pairs += [Tree(words, [0, 1]), Tree(words, [0, 1] if same else [2, 0])]
            scores.append(5.0 * same)
        options, sample = Training(hidden=8, epochs=4, learning_rate=0.02), Sample(pairs, table)
        history = fit(
            Similarity(encoder, 8, options), sample, scores[:500], sample.pairs(500), scores[500:], options
        )
    assert least < max(history) <= most + 1e-6


def test_a_score_is_the_expectation_of_its_classes():
    scores = torch.tensor([0, 0.4, 3.25, 5])
    assert distribution(scores)[2].tolist() == [0, 0, 0, 0.75, 0.25, 0]
    assert torch.allclose(expectation(distribution(scores).log()), scores)


def test_procrustes_recovers_a_planted_rotation_and_iterating_helps():
    chance = np.random.default_rng(0)
    source, planted = normalised(chance.normal(size=(600, 12))), ortho_group.rvs(12, random_state=0)
    order = chance.permutation(600)
    target = normalised((source @ planted + chance.normal(0, 0.03, source.shape))[order])
    pairs = np.column_stack([order, np.arange(600)])
    once, iterated = (rotation(source, target, pairs[:10], rounds) for rounds in (1, 30))
    assert np.abs(iterated - planted).max() < 0.03
    assert precision(source @ once, target, pairs[10:]) < 95
    assert precision(source @ iterated, target, pairs[10:]) > 99


def test_pearson_and_its_paired_interval():
    gold, noise = np.random.default_rng(0).normal(size=(2, 200))
    near, far = (gold + noise / 2).tolist(), (gold + noise).tolist()
    assert pearson(near, gold) == pytest.approx(100 * pearsonr(near, gold).statistic)
    change = compare([far], [near], gold.tolist())
    assert 0 < change["pearson"]["low"] < change["pearson"]["change"] < change["pearson"]["high"]
    assert change["mse"]["high"] < 0


ROWS = [("The", 1, 2), ("the", 9, 9), ("a\u00a0b", 3, 4), ("rare", 5, 6), ("قطة", 7, 8)]
TEXT = "".join(f"{word} {x} {y} \n" for word, x, y in ROWS)
BINARY = b"5 2\n" + b"".join(
    word.encode() + b" " + np.array(xy, "<f4").tobytes() + b"\n" for word, *xy in ROWS
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.vec", f"5 2\n{TEXT}".encode()),
        ("v.txt", TEXT.encode()),
        ("v.txt", f"5 2\n{TEXT}".replace("\n", "\r\n").encode("utf-8-sig")),
        ("v.bin", BINARY),
        ("v.vec", f"\n5 2\n{TEXT}".replace(" ", "\t").encode()),
        ("v.vec", b"6 2\n\xd9\x82\xd8 0 0\n" + TEXT.encode()),
        ("v.vec", b"a\0 0 0\n" + TEXT.encode()),
        ("v.vec", b"bad 0.\xff 0\n" + TEXT.encode()),
        ("v.bin", BINARY.replace(b"5 2\n", b"6 2\n\xd9\x82\xd8 " + bytes(8) + b"\n")),
    ],
)
def test_vector_files(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = read_vectors(tmp_path / name, {"قطة"}, 2)
    assert {word: vector.tolist() for word, vector in found.items()} == {
        "the": [1, 2],
        "a\u00a0b": [3, 4],
        "قطة": [7, 8],
    }


def test_vectors_of_words_with_spaces_or_decomposed_letters(tmp_path):
    (tmp_path / "v.vec").write_text(". . . 0.5 2\nHa\u0300 Nội -3 4\n5 6 7\n", encoding="utf-8")
    found = read_vectors(tmp_path / "v.vec", set(), 3)
    assert {word: vector[0] for word, vector in found.items()} == {". . .": 0.5, "hà nội": -3, "5": 6}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.vec", b"a 1 2\nb 1\n", "v.vec:2: expected a word and then 2 numbers"),
        ("v.vec", b"a 1,5 2\n", "v.vec:1: expected a word and then numbers"),
        ("v.vec", b"a 1 2\nb 1 2 3\n", "v.vec:2: expected a word and then 2 numbers"),
        ("v.vec", "a 1 2\nété 3 4\noù 5 6\n".encode("cp1252"), "v.vec:2: 2 of 3 rows are not UTF-8"),
        ("v.vec", TEXT.encode("utf-16"), "Save the file as UTF-8"),
        ("v.vec", b"", "none of the words"),
        ("v.bin", BINARY[:-5], "not a whole word2vec file"),
        ("v.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0", "give the .vec file"),
    ],
)
def test_bad_vector_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TreerewriteError, match=message):
        read_vectors(tmp_path / name, set(), 10)


@pytest.mark.parametrize("score", ["3,5", "6", "nan", ""])
def test_a_bad_score_is_refused(tmp_path, score):
    (tmp_path / "t.tsv").write_text(f"score\tsentence1\tsentence2\n1\ta\tb\n{score}\ta\tb\n")
    with pytest.raises(TreerewriteError, match="not a number from 0 to 5"):
        gather([tmp_path / "t.tsv"], 0, tmp_path)


def test_dummy_and_unknown_words_get_zeros_and_the_word_dummy_does_not(tmp_path):
    np.savez(tmp_path / "s.npz", words=json.dumps(["dummy"]), vectors=np.ones((1, 4), np.float32))
    (tmp_path / "t").write_text(json.dumps({"form": ["DUMMY", "Dummy", "zz"], "head": [0, 1, 1]}) + "\n")
    (tree,), table = load_sample(tmp_path / "t", tmp_path / "s.npz")
    assert table[tree.words].any(1).tolist() == [False, True, False]


def test_every_stage_runs_with_vectors_from_a_model(cli, data, parsers):
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = "abcdefghijklmnopqrstuvwxyzابتسلمنوي"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(parsers / "bert")
    with seeded(0):
        config = BertConfig(
            vocab_size=len(pieces),
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=8,
        )
        BertModel(config).save_pretrained(parsers / "bert")
    done = cli(
        "experiment",
        "sts",
        "sts-tiny",
        "--data",
        data,
        "-j1",
        "--set",
        "vectors.model=bert",
        "--json",
        cwd=parsers,
    )
    assert done.returncode == 0, done.err
    results = json.loads(done.out)["results"]
    assert [len(row["pearson"]) for row in results["scores"]] == [2] * 8
    assert results["vectors"]["from"] == "bert"
    assert len(results["plane"]["original"]) == len(results["plane"]["rewritten"]) == 40
    assert (parsers / "runs/sts-tiny/sts-tsne.png").read_bytes().startswith(b"\x89PNG")


def test_vectors_from_files_are_mapped_into_one_space(cli, data, parsers):
    source = np.random.default_rng(0).normal(size=(120, 6))
    words = {"en": ["a", "man", "is", *(f"e{n}" for n in range(117))], "ar": [f"a{n}" for n in range(120)]}
    for language, vectors in (("en", source), ("ar", source @ ortho_group.rvs(6, random_state=0))):
        rows = (
            f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words[language], vectors, strict=True)
        )
        (parsers / f"{language}.vec").write_text("".join(rows))
    (parsers / "d.tsv").write_text(
        "en\tar\n" + "".join(f"{a}\t{b}\n" for a, b in zip(*words.values(), strict=True))
    )
    changes = [
        f"--set={change}"
        for change in (
            "source.vectors=en.vec",
            "target.vectors=ar.vec",
            "vectors.dictionary=d.tsv",
            "seeds=[1]",
        )
    ]
    done = cli("experiment", "sts", "sts-tiny", "--data", data, "-j1", *changes, "--json", cwd=parsers)
    assert done.returncode == 0, done.err
    found = json.loads(done.out)["results"]["vectors"]["precision"]
    assert found["unmapped"] < 20 and found["iterated"] == 100


def test_the_papers_preset_has_the_sizes_of_its_table():
    training = load_settings(Settings, BUNDLED / "sts-paper.toml").training
    assert (training.hidden, training.batch, training.epochs, training.dropout) == (300, 25, 5, 0)
