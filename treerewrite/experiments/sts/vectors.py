"""Word vectors, from a fastText or word2vec file or from a multilingual model. Case is ignored."""

import mmap
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.data import fault
from treerewrite.experiments.sts.procrustes import Matrix
from treerewrite.formats.lines import read_lines
from treerewrite.resources import require
from treerewrite.trees.fields import nfc

_BATCH = 256
_HEADER = re.compile(r"\s*[0-9]+\s+[0-9]+\s*")
_WORD = re.compile(r"[^ \t]*(?:[ \t]+(?![^\w\s]{0,2}\d|-?(?:nan|inf)\b)[^ \t]+)*")
"""All before the first number: GloVe and Vietnamese files have words with spaces."""
_DAMAGED_SHARE = 0.01
"""With more damaged rows than this, the cause is not a stray byte but another encoding."""

type _Row = tuple[int, str, str | Matrix]
"""The number of a line, its word, and the word's numbers."""


def read_vectors(path: Path, wanted: Collection[str], frequent: int) -> dict[str, Matrix]:
    """Those of the wanted words and the file's first `frequent`. Of two spellings, the earlier one counts."""
    found: dict[str, Matrix] = {}
    size = 0
    for line, word, numbers in _undamaged(path, _binary(path) if path.suffix == ".bin" else _text(path)):
        word = nfc(word.lower())
        if word not in found and (len(found) < frequent or word in wanted):
            try:
                vector = np.array(numbers.split() if isinstance(numbers, str) else numbers, np.float32)
            except ValueError:
                raise fault(path, line, "expected a word and then numbers, with spaces between") from None
            size = size or len(vector)
            if not len(vector) or len(vector) != size or not np.isfinite(vector).all():
                raise fault(path, line, f"expected a word and then {size or 'some'} numbers")
            found[word] = vector
    if not found:
        raise TreerewriteError(f"{path} has a vector for none of the words")
    return found


def _undamaged(path: Path, rows: Iterator[_Row]) -> Iterator[_Row]:
    """Leave out rows with a bad byte. word2vec cuts long words short, even in the middle of a character."""
    first_damaged = damaged = total = 0
    for line, word, numbers in rows:
        total += 1
        if _is_damaged(word) or (isinstance(numbers, str) and _is_damaged(numbers)):
            first_damaged = first_damaged or line
            damaged += 1
        else:
            yield line, word, numbers
    if damaged > max(1, _DAMAGED_SHARE * total):
        cause = f"{damaged:,} of {total:,} rows are not UTF-8, from this one on. Save the file as UTF-8"
        raise fault(path, first_damaged, cause)


def _is_damaged(text: str) -> bool:
    return "\N{REPLACEMENT CHARACTER}" in text or "\0" in text


def _text(path: Path) -> Iterator[_Row]:
    is_first = True
    for lines in read_lines(path, errors="replace"):
        for number, line in enumerate(lines.texts, lines.line):
            if not line or line.isspace():
                continue
            if not (is_first and _HEADER.fullmatch(line)):
                word = _WORD.match(line)
                assert word
                yield number, word[0].strip(" \t"), line[word.end() :]
            is_first = False


def _binary(path: Path) -> Iterator[_Row]:
    try:
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            count, size = map(int, data.readline().split())
            for number in range(count):
                word = data.read(data.find(b" ") + 1 - data.tell()).strip().decode(errors="replace")
                yield number + 2, word, np.frombuffer(data.read(4 * size), "<f4", size)
    except ValueError:
        raise TreerewriteError(
            f"{path} is not a whole word2vec file. For fastText, give the .vec file and not the .bin"
        ) from None


def model_vectors(name: str, words: Collection[str]) -> dict[str, Matrix]:
    """Each word goes through the model alone, and gets the mean of the last layer."""
    import torch

    from treerewrite.experiments.devices import device

    library = require("transformers", "experiments")
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    try:
        tokeniser = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = library.AutoModel.from_pretrained(name, trust_remote_code=False).to(device()).eval()
    except (OSError, ValueError) as error:
        raise TreerewriteError(f"cannot load the model {name}: {error}") from None
    ordered = sorted(words, key=lambda word: (len(tokeniser.tokenize(word)), word))
    found: dict[str, Matrix] = {}
    for at in range(0, len(ordered), _BATCH):
        batch = ordered[at : at + _BATCH]
        inputs = tokeniser(batch, padding=True, truncation=True, return_tensors="pt").to(device())
        present = inputs["attention_mask"][..., None]
        with torch.no_grad():
            means = (model(**inputs).last_hidden_state * present).sum(1) / present.sum(1)
        found.update(zip(batch, means.float().cpu().numpy(), strict=True))
    return found
