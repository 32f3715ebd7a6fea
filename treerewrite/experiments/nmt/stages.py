"""The stage that trains one translator and translates the test part with it."""

import random
import sys
from pathlib import Path
from typing import Any

from treerewrite.experiments.data import lines_of, save_lines
from treerewrite.experiments.devices import device, seeded
from treerewrite.experiments.nmt.batches import Vocabulary, pair_length
from treerewrite.experiments.nmt.encoders import BidirectionalEncoder
from treerewrite.experiments.nmt.model import Translator
from treerewrite.experiments.nmt.options import Architecture, Schedule
from treerewrite.experiments.nmt.search import translate
from treerewrite.experiments.nmt.splitting import part
from treerewrite.experiments.nmt.training import train
from treerewrite.formats.escapes import unescape

TRANSLATIONS, SCRAMBLED = "translations.txt", "from-scrambled.txt"
_WORD_START = "▁"


def train_and_translate(
    source: Path,
    target: Path,
    plain: Path,
    counts: dict[str, int],
    shape: Architecture,
    schedule: Schedule,
    beam: int,
    seed: int,
    name: str,
    folder: Path,
) -> dict[str, Any]:
    """Leaves the checkpoint and two translations: of the test part, and of that with its words scrambled.

    Batches go by the lengths of the `plain` source, so that every condition sees the same ones.
    """
    sources, targets = list(lines_of(source)), list(lines_of(target))
    training, dev, test = (part(counts, label) for label in ("train", "dev", "test"))
    reads, writes = Vocabulary(sources[training]), Vocabulary(targets[training])
    pairs = list(zip(map(reads.encode, sources), map(writes.encode, targets), strict=True))
    with seeded(seed):
        model = Translator(BidirectionalEncoder(reads.sizes, shape), writes.sizes[0], shape).to(device())

    def tell(news: str) -> None:
        print(f"{name}: {news}", file=sys.stderr, flush=True)

    lengths = list(map(pair_length, lines_of(plain), targets, strict=True))[training]
    history = train(
        model, pairs[training], lengths, pairs[dev], schedule, seed, folder / "checkpoint.pt", tell
    )
    chance = random.Random(seed)
    scrambled = [_scramble(line, chance) for line in sources[test]]
    for file, lines in ((TRANSLATIONS, sources[test]), (SCRAMBLED, scrambled)):
        found = translate(model, list(map(reads.encode, lines)), beam)
        texts = (unescape("".join(writes.values[0][n] for n in numbers)) for numbers in found)
        save_lines(folder / file, (" ".join(text.replace(_WORD_START, " ").split()) for text in texts))
    return {
        "parameters": sum(weights.numel() for weights in model.parameters()),
        "source_tokens": sum(len(line.split()) for line in sources[training]),
        "history": history,
    }


def _scramble(line: str, chance: random.Random) -> str:
    """Whole words in a random order, each with its subwords and factors."""
    words = line.split(_WORD_START)[1:]
    return " ".join(_WORD_START + word.strip() for word in chance.sample(words, len(words)))
