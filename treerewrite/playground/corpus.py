"""The corpus, read once and kept as text, and its translation if there is one."""

from collections.abc import Sequence
from os.path import basename
from typing import TYPE_CHECKING, NamedTuple

from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.sources import Progress
from treerewrite.errors import TreerewriteError
from treerewrite.playground.suggestions import Vocabulary
from treerewrite.trees import fields
from treerewrite.trees.layout import Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from treerewrite.measures.edit_distance.forest import Forest


class Stored(NamedTuple):
    """One sentence, as a worker is given it. Sentences are numbered from 0 through all files."""

    number: int
    block: bytes
    layout: Layout
    document: bytes

    def sentence(self) -> Sentence:
        sentence = parse_sentence(self.block, self.layout)
        sentence.document = self.document
        return sentence


class Part(NamedTuple):
    """A chunk, whose sentences are numbered from `first` on."""

    first: int
    chunk: Chunk


def text_of(sentence: Sentence) -> str:
    return sentence.comment("text") or " ".join(sentence.form[1:])


class Corpus:
    def __init__(
        self, files: Sequence[str], encoding: str = "utf-8", progress: Progress | None = None
    ) -> None:
        self.name = ", ".join(map(basename, files))
        self.parts: list[Part] = []
        self.chunks: list[Chunk] = []
        self.ids: list[str | None] = []
        self.parallel_ids: list[str | None] = []
        self._texts: list[str] = []
        self._stored: list[Stored] = []
        self.vocabulary = Vocabulary()
        for chunk in read_chunks(files, encoding, progress):
            sentences = chunk.sentences()
            self.chunks.append(chunk)
            self.parts.append(Part(len(self.ids), chunk))
            self._stored += [
                Stored(n, s.block, s.layout, s.document) for n, s in enumerate(sentences, len(self.ids))
            ]
            self.ids += [sentence.sent_id for sentence in sentences]
            self.parallel_ids += [sentence.comment("parallel_id") for sentence in sentences]
            self._texts += [fields.fold(f"{s.sent_id or ''}\n{text_of(s)}") for s in sentences]
            self.vocabulary.add(sentences)
        if not self.ids:
            raise TreerewriteError(f"{self.name} has no sentences")

    def __getitem__(self, number: int) -> Stored:
        if not 0 <= number < len(self.ids):
            raise TreerewriteError(f"there is no sentence {number + 1}")
        return self._stored[number]

    def find(self, wanted: str) -> list[int]:
        """The sentences with this in their text or ID, whatever its case and vowel signs."""
        wanted = fields.fold(wanted.strip())
        return [number for number, text in enumerate(self._texts) if wanted in text]


class Target:
    """The translation of a corpus, and each sentence's distance to its own before any rule."""

    def __init__(self, corpus: Corpus, path: str, encoding: str = "utf-8", by_position: bool = False) -> None:
        from treerewrite.corpus.treebank import Treebank
        from treerewrite.measures.edit_distance.forest import prepare
        from treerewrite.measures.edit_distance.parallel import Trees
        from treerewrite.measures.pairing import pair_translations
        from treerewrite.measures.shapes import PLAIN

        trees = Trees(Treebank(path, encoding=encoding), PLAIN)
        self.name = basename(path.rstrip("/"))
        self._forest = trees.forest
        ids, parallel_ids = (corpus.ids, trees.ids), (corpus.parallel_ids, trees.parallel_ids)
        self._fellows = pair_translations(ids, parallel_ids, corpus.name, path, by_position).fellows
        forests = [prepare(chunk.sentences()) for chunk in corpus.chunks]
        self.before = self.distances(forests, range(len(corpus.ids)))

    def distances(self, trees: Sequence[Forest], numbers: Sequence[int]) -> list[int]:
        """Those of some sentences, as they are in `trees`."""
        from treerewrite.measures.edit_distance.forest import comparison, joined

        forest, fellows = joined(trees, self._forest.shape), [self._fellows[number] for number in numbers]
        return comparison(forest, self._forest, list(range(len(forest))), fellows).distances()
