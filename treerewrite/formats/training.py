"""Training a UDPipe model: a tokeniser, a tagger and a parser in one file."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.formats.columns import column, running_text
from treerewrite.formats.parsing import to_udpipe, unvowel
from treerewrite.resources import require
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.layout import FORM, LEMMA
from treerewrite.trees.sentence import Sentence

NONE = "none"
"""In place of a part's options: leave that part out."""


class Recipe(NamedTuple):
    """UDPipe's options for each part, as `name=value;name=value`. Empty means UDPipe's defaults."""

    tokenizer: str = ""
    tagger: str = ""
    parser: str = ""

    def overlaid(self, other: Recipe) -> Recipe:
        """This recipe, with the options of another on top."""
        return Recipe(*map(_overlay, self, other, strict=True))


PRESETS = {
    "full": Recipe(),
    "quick": Recipe(
        "epochs=15;learning_rate_final=0.001",
        "iterations=5;use_xpostag=0;provide_xpostag=0",
        "iterations=6;hidden_layer=100;transition_oracle=static;structured_interval=0;use_gold_tags=1",
    ),
}


_COMMON_OPTIONS = Recipe(
    "epochs batch_size learning_rate learning_rate_final dimension dropout segment_size allow_spaces",
    "iterations models templates",
    "iterations hidden_layer batch_size learning_rate learning_rate_final transition_system "
    "transition_oracle structured_interval single_root use_gold_tags",
)


def _overlay(base: str, extra: str) -> str:
    if extra == NONE:
        return NONE
    items = [item.strip().partition("=") for item in f"{base};{extra}".split(";") if item.strip()]
    return ";".join({name: name + sign + value for name, sign, value in items}.values())


def unvowelled(sentence: Sentence) -> Sentence:
    """The sentence with no vowel signs in its forms, nor in its lemmas.

    UDPipe guesses an unknown word by the edits that turn known forms into their lemmas. No such edit would
    fit a second word if it had to put the vowels in.
    """
    plain = sentence.copy()
    for node in range(1, len(plain.tree.heads)):
        for place in (FORM, LEMMA):
            plain.overwrite(node, place, unvowel(plain.cells.text(node, place)))
    return plain


def train_model(sentences: Iterable[AnySentence], recipe: Recipe = PRESETS["full"]) -> bytes:
    """The contents of a model file. UDPipe reports its progress on standard error."""
    udpipe = require("ufal.udpipe", "parse")
    gold = [as_sentence(sentence) for sentence in sentences]
    if not gold:
        raise TreerewriteError("there are no sentences to train on")
    _check_spelling(recipe)
    for sentence in gold if recipe.parser != NONE and "single_root=0" not in recipe.parser else ():
        _check_root(sentence)
    error = udpipe.ProcessingError()
    trees = udpipe.Sentences()
    for sentence in gold:
        trees.push_back(to_udpipe(sentence))
    with _interruptible():
        model = udpipe.Trainer.train("morphodita_parsito", trees, udpipe.Sentences(), *recipe, error)
    if error.occurred():
        raise TreerewriteError(f"UDPipe could not train: {error.message}")
    return bytes(model)


def _check_spelling(recipe: Recipe) -> None:
    """UDPipe passes over an option that it does not know, so a slip would go unseen."""
    for options, common in zip(recipe, map(str.split, _COMMON_OPTIONS), strict=True):
        for item in options.split(";"):
            name = item.partition("=")[0].rstrip("_1234")  # `iterations_2` is for a second tagger.
            if name not in common and (hint := did_you_mean(name, common, 0.85)):
                raise TreerewriteError(f"UDPipe has no option '{name}'.{hint}")


def _check_root(sentence: Sentence) -> None:
    """UDPipe would say so only after training the tokeniser and the tagger."""
    arcs = zip(sentence.heads_in_order(), column(sentence, "deprel"), strict=True)
    if [arc for arc in arcs if not arc[0] or arc[1] == "root"] != [(0, "root")]:
        raise TreerewriteError(
            f"sentence {sentence.sent_id or repr(running_text(sentence)[:40])}: UDPipe needs "
            "exactly one word with head 0, and that word alone to be 'root'. Or give --parser single_root=0"
        )


@contextmanager
def _interruptible() -> Iterator[None]:
    """Python's signal handlers wait for UDPipe to return, which may take hours. The system's do not."""
    main = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGINT, signal.SIGTERM] if main else []
    before = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
