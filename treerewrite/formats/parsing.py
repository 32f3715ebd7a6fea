"""Raw text to trees with a UDPipe 1 model."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from treerewrite.corpus.chunks import parse_text
from treerewrite.corpus.output import write_each
from treerewrite.corpus.sources import Inputs, PathLike, Progress
from treerewrite.errors import DataError, TreerewriteError
from treerewrite.formats.columns import EMPTY_LINE
from treerewrite.formats.lines import Lines, read_lines
from treerewrite.resources import require
from treerewrite.trees.fields import nfc
from treerewrite.trees.layout import FORM, MAX_WORDS, MISC
from treerewrite.trees.reader import build_sentence, parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spacing import Spacing

_BATCH = 32
"""Lines for a worker at a time: about a tenth of a second's work."""
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff]+")
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[mK]")
"""What `grep --color` and the like leave in a file. Without its first byte, each would become words."""
_INNER_SPACE = re.compile("(?:&#32;|&#160;)+")
"""A space inside a word, as `export --to text` writes it."""
# Hebrew points and accents; Arabic short vowels, shadda, sukun and tatweel.
_VOWEL_SIGNS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670\u0640]+")
_EMPTY_TREE = b"# text = _\n" + build_sentence([EMPTY_LINE]).block + b"\n\n"


def unvowel(text: str) -> str:
    """Arabic or Hebrew as it is usually written: without vowel signs, and with a plain alif for wasla."""
    return _VOWEL_SIGNS.sub("", text).replace("ٱ", "ا") or text


class Reading(NamedTuple):
    """How to take a line of text."""

    tokenised: bool = False
    """Its words are already between spaces."""
    split_sentences: bool = False
    """It may hold several sentences, each of which gets a tree."""
    unvowel: bool = False


class Parser:
    """A UDPipe model file. It is loaded at once, and again in each worker that it is sent to."""

    def __init__(self, model: PathLike, reading: Reading | None = None) -> None:
        self.path, self.reading = os.fspath(model), reading or Reading()
        self._udpipe = require("ufal.udpipe", "parse")
        if not os.path.isfile(self.path):
            raise TreerewriteError(
                f"there is no model file {self.path}. `treerewrite train-parser` makes one"
            )
        self._model = self._udpipe.Model.load(self.path)
        if not self._model:
            raise TreerewriteError(f"{self.path} is not a UDPipe 1 model, or is cut short")
        self._tokenizer = self._model.newTokenizer("" if self.reading.split_sentences else "presegmented")
        self._writer = self._udpipe.OutputFormat.newConlluOutputFormat()
        probe = self._udpipe.Sentence()
        probe.addWord("a")
        self.tokenises = bool(self._tokenizer)
        self.tags = bool(self._model.tag(probe, ""))
        if not self._model.parse(probe, ""):
            raise TreerewriteError(f"the model {self.path} has no parser")

    def __reduce__(self) -> tuple[type[Parser], tuple[str, Reading]]:
        return Parser, (self.path, self.reading)

    def parse(self, text: str) -> list[Sentence]:
        """The trees of a text: one for each line, unless sentences are split."""
        return parse_text(self(Lines("<text>", 1, 1, text.removesuffix("\n").split("\n"))).decode())

    def parse_file(
        self,
        inputs: Inputs,
        output: PathLike | None = None,
        *,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Text files to CoNLL-U. A tree's `sent_id` is the number of its line."""
        batches = read_lines(inputs, encoding, progress, _BATCH)
        write_each(output, self, batches, jobs)

    def reparse(self, sentence: Sentence) -> Sentence:
        """A new tree for the same words: with new tags too, if the model has a tagger."""
        tree = to_udpipe(sentence)
        tree.unlinkAllNodes()
        return parse_sentence(self._annotate(tree).rstrip(b"\n"))

    def __call__(self, lines: Lines) -> bytes:
        if not (self.tokenises or self.reading.tokenised):
            raise TreerewriteError(f"the model {self.path} has no tokeniser. Give it words, with --tokenised")
        if not self.tags:
            raise TreerewriteError(f"the model {self.path} has no tagger, so it cannot parse raw text")
        parts = []
        for nth, text in enumerate(lines.texts):
            text = _COLOUR_CODES.sub("", text)
            text = nfc(_GAPS.sub(" ", unvowel(text) if self.reading.unvowel else text).strip())
            try:
                trees = [self._annotate(tree) for tree in self._tokenise(text)] if text else []
            except DataError as error:
                error.file, error.line = lines.file, lines.line + nth
                raise
            if self.reading.split_sentences:
                for part, tree in enumerate(trees, 1):
                    parts += [b"# sent_id = %d-%d\n" % (lines.overall + nth, part), tree]
            else:
                (tree,) = trees or [_EMPTY_TREE]
                parts += [b"# sent_id = %d\n" % (lines.overall + nth), tree]
        return b"".join(parts)

    def _tokenise(self, text: str) -> Iterator[Any]:
        tree = self._udpipe.Sentence()
        if self.reading.tokenised:
            words = [_INNER_SPACE.sub(" ", word).strip() or word for word in text.split(" ")]
            for word in words:
                tree.addWord(word)
            tree.setText(" ".join(words))
            yield tree
            return
        self._tokenizer.resetDocument()
        self._tokenizer.setText(text + "\n")
        while self._tokenizer.nextSentence(tree):
            tree.setNewDoc(False)
            tree.setNewPar(False)
            tree.setSentId("")
            # The line break is not worth a `SpacesAfter` on every sentence.
            for last in (tree.words[-1], *tree.multiwordTokens):
                if "SpacesAfter" in last.misc:
                    last.setSpacesAfter(" ")
            yield tree
            tree = self._udpipe.Sentence()

    def _annotate(self, tree: Any) -> bytes:
        if len(tree.words) > MAX_WORDS:
            raise DataError(f"the line has more than {MAX_WORDS:,} words. Try --split-sentences")
        error = self._udpipe.ProcessingError()
        if (self.tags and not self._model.tag(tree, "", error)) or not self._model.parse(tree, "", error):
            raise DataError(f"UDPipe failed: {error.message}")
        return str(self._writer.writeSentence(tree)).encode()


def to_udpipe(sentence: Sentence) -> Any:
    """The words, tokens and spacing of a sentence, as UDPipe's own type."""
    spacing, numbers = Spacing(sentence), sentence.tree.numbers()
    tree = require("ufal.udpipe", "parse").Sentence()
    words = sentence.words()
    for node, word in zip(sentence.order, words, strict=True):
        misc = spacing.cells.text(node, MISC)
        added = tree.addWord(word.form)
        added.lemma = word.lemma
        added.upostag, added.xpostag, added.feats, added.misc = (
            "" if cell == "_" else cell for cell in (word.upos, word.xpos, word.feats, misc)
        )
    for number, word in enumerate(words, 1):
        tree.setHead(number, word.head, word.deprel)
    for token in spacing.tokens:
        form, misc = (spacing.cells.text(token.node, column) for column in (FORM, MISC))
        span = numbers[token.first], numbers[token.last]
        tree.multiwordTokens.append(
            require("ufal.udpipe", "parse").MultiwordToken(*span, form, "" if misc == "_" else misc)
        )
    return tree
