import random
from itertools import product

import pytest
import torch

from treerewrite.experiments.devices import seeded
from treerewrite.experiments.nmt.batches import END, UNKNOWN, Vocabulary, padded, source_batch
from treerewrite.experiments.nmt.encoders import BidirectionalEncoder, Encoder, FactorEmbedding
from treerewrite.experiments.nmt.model import Translator
from treerewrite.experiments.nmt.options import Architecture, Schedule
from treerewrite.experiments.nmt.ribes import ribes
from treerewrite.experiments.nmt.search import translate
from treerewrite.experiments.nmt.training import mean_loss, train

SHAPE = Architecture(32, 8, 32, 1, 32, embedding_dropout=0, dropout=0)
SCHEDULE = Schedule(batch=32, updates=400, learning_rate=0.01, warmup=20, check_every=100, label_smoothing=0)


def clauses(count):
    """Three words in any order. Only their factors tell how the target, subject-object-verb, must go."""
    chance = random.Random(0)
    rows = set()
    while len(rows) < count:
        words = chance.sample("abcdefghij", 3)
        tokens = chance.sample([f"{word}|{role}" for word, role in zip(words, "SOV", strict=True)], 3)
        rows.add((" ".join(tokens), " ".join(words).upper()))
    return chance.sample(sorted(rows), count)


def prepare(rows, shape=SHAPE, encoder=BidirectionalEncoder):
    reads, writes = (Vocabulary(side) for side in zip(*rows, strict=True))
    with seeded(1):
        model = Translator(encoder(reads.sizes, shape), writes.sizes[0], shape)
    return model, [(reads.encode(source), writes.encode(target)) for source, target in rows]


def share_right(rows, folder, **options):
    model, pairs = prepare(rows, **options)
    train(model, pairs[200:], [3] * 1800, pairs[100:200], SCHEDULE, 1, folder / "checkpoint.pt")
    found = translate(model, [source for source, _ in pairs[:100]], 3)
    return (
        sum(words == target[:-1, 0].tolist() for words, (_, target) in zip(found, pairs, strict=False)) / 100
    )


def test_it_learns_to_reorder_unseen_clauses_by_their_factors(tmp_path):
    assert share_right(clauses(2000), tmp_path) > 0.9


def test_without_the_factors_it_can_only_guess(tmp_path):
    rows = [(" ".join(token[0] for token in source.split()), target) for source, target in clauses(2000)]
    assert share_right(rows, tmp_path) < 0.35


def test_another_encoder_can_stand_in(tmp_path):
    class Bag(Encoder):
        def __init__(self, sizes, shape):
            super().__init__()
            self.width, self.embedding = shape.embedding, FactorEmbedding(sizes, shape)

        def forward(self, source):
            return self.embedding(source.tokens)

    assert share_right(clauses(2000), tmp_path, encoder=Bag) > 0.9


def test_padding_changes_no_score():
    model, pairs = prepare(
        [("a|S b|V", "A B"), ("a|S b|V c|O d|O e|O", "A B C D")], Architecture(32, 8, 8, 2, 8)
    )
    sources, targets = zip(*pairs, strict=True)
    together = model.eval()(source_batch(sources), padded(targets)[..., 0])
    alone = model(source_batch(sources[:1]), padded(targets[:1])[..., 0])
    assert torch.allclose(together[0, :3], alone[0], atol=1e-5)


def test_a_wide_beam_finds_the_best_of_all_translations():
    # An empty source may have twelve tokens, and a beam of 8,192 holds every string of two words that long.
    model, pairs = prepare([("a", "A B")], Architecture(8, 2, 4, 1, 4))
    source = pairs[0][0][-1:]
    strings = [[*words, END] for size in range(12) for words in product((3, 4), repeat=size)]
    strings += map(list, product((3, 4), repeat=12))
    targets = padded(list(map(torch.tensor, strings)))
    with torch.no_grad():
        scores = model.eval()(source_batch([source] * len(strings)), targets).log_softmax(-1)
    means = (scores.gather(2, targets[..., None])[..., 0] * (targets > 0)).sum(1) / (targets > 0).sum(1)
    assert translate(model, [source], 8192) == [[word for word in strings[means.argmax()] if word != END]]


def test_a_batch_translates_as_its_sentences_do_alone():
    model, pairs = prepare([("a b c d e", "A B"), ("b", "C"), ("c a", "D E")])
    sources = [source for source, _ in pairs]
    assert translate(model, sources, 3) == [translate(model, [source], 3)[0] for source in sources]


def test_training_stops_early_and_keeps_the_best_checkpoint(tmp_path):
    model, pairs = prepare([("a", "A"), ("a", "B")])
    schedule = Schedule(batch=1, updates=1000, learning_rate=0.01, warmup=1, check_every=5, patience=2)
    history = train(model, pairs[:1], [1], pairs[1:], schedule, 1, tmp_path / "checkpoint.pt")
    losses = [entry["dev_loss"] for entry in history]
    assert len(history) == losses.index(min(losses)) + 3 < 200
    assert mean_loss(model, pairs[1:], 1) == pytest.approx(min(losses))


def test_an_unseen_value_of_one_factor_spares_the_others():
    vocabulary = Vocabulary(["a|S b|V"])
    assert vocabulary.encode("z|V").tolist() == [[UNKNOWN, 4], [END, END]]


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("a b c d", "a b c d", 1),
        ("d c b a", "a b c d", 0),
        ("c d a b", "a b c d", 2 / 6),
        ("a x b", "a b", (2 / 3) ** 0.25),
        ("a b", "a b c d", 2.718281828**-0.1),
        ("the dog saw the cat", "the cat saw the dog", 2 / 10),  # By their neighbours: 3 4 2 3 1.
        ("a", "a", 1),
        ("a x", "a b", 0),
        ("", "a b", 0),
    ],
)
def test_ribes(hypothesis, reference, expected):
    assert ribes(hypothesis.split(), reference.split()) == pytest.approx(expected)
