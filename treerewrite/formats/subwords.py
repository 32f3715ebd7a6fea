"""Cutting words into subwords with SentencePiece. Each word is cut alone, so a piece has one word."""

import io
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from treerewrite.corpus.sources import PathLike
from treerewrite.errors import TreerewriteError
from treerewrite.resources import require


class Subwords:
    """A SentencePiece model, from a file or from that file's contents."""

    def __init__(self, model: PathLike | bytes) -> None:
        library = require("sentencepiece", "subwords")
        name = "the model" if isinstance(model, bytes) else os.fspath(model)
        try:
            self.model = model if isinstance(model, bytes) else Path(model).read_bytes()
            self.processor = library.SentencePieceProcessor()
            self.processor.load_from_serialized_proto(self.model)
        except OSError as error:
            raise TreerewriteError(f"cannot read {name}: {error.strerror}") from None
        except RuntimeError:
            raise TreerewriteError(f"{name} is not a SentencePiece model") from None
        self.pieces = lru_cache(1 << 17)(self._pieces)

    def __reduce__(self) -> tuple[type[Subwords], tuple[bytes]]:
        return Subwords, (self.model,)

    def _pieces(self, word: str) -> tuple[str, ...]:
        # SentencePiece normalises some characters away, but a word must not vanish with them.
        return tuple(self.processor.encode(word, out_type=str)) or (word,)


def position_tags(count: int) -> str:
    """For each piece: Beginning, Inside or End, or O for a whole word (Sennrich and Haddow 2016)."""
    return "O" if count == 1 else "B" + "I" * (count - 2) + "E"


def train_subwords(lines: Iterable[str], size: int, kind: str = "bpe") -> bytes:
    """The contents of a model file with at most `size` pieces. `kind` is "bpe" or "unigram".

    The DUMMY that rules add is one piece, so that one model serves the trees before and after rewriting.
    """
    model = io.BytesIO()
    try:
        require("sentencepiece", "subwords").SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=size,
            model_type=kind,
            character_coverage=1.0,
            hard_vocab_limit=False,
            user_defined_symbols=["▁DUMMY"],
            minloglevel=2,
        )
    except RuntimeError as error:
        raise TreerewriteError(f"SentencePiece could not train: {error}") from None
    return model.getvalue()
