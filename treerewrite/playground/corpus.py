"""The corpus, read once and kept as text, and its translation if there is one."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from os.path import basename
from typing import TYPE_CHECKING, NamedTuple

from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.sources import Progress
from treerewrite.errors import TreerewriteError
from treerewrite.language.syntax import COLUMN_FIELDS, PROMISES
from treerewrite.trees import fields, inventory
from treerewrite.trees.layout import Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.vocabulary import FEATURES, values_of

if TYPE_CHECKING:
    from treerewrite.measures.shapes import Flat

_MOST_VALUES = 20_000
_MOST_IN_MISC = 200


class Stored(NamedTuple):
    """One sentence, as a worker is given it. Sentences are numbered from 0 through all files."""

    number: int
    block: bytes
    layout: Layout

    def sentence(self) -> Sentence:
        return parse_sentence(self.block, self.layout)


class Part(NamedTuple):
    """The sentences from the number `first` on."""

    first: int
    blocks: list[bytes]
    file: str
    layout: Layout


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
        self._texts: list[str] = []
        self._cells = {column: Counter[str]() for column in (*COLUMN_FIELDS, "feats", "misc")}
        for chunk in read_chunks(files, encoding, progress):
            sentences = list(chunk.sentences())
            self.chunks.append(chunk)
            self.parts.append(Part(len(self.ids), [s.block for s in sentences], chunk.file, chunk.layout))
            self.ids += [sentence.sent_id for sentence in sentences]
            self._texts += [fields.fold(f"{s.sent_id or ''}\n{text_of(s)}") for s in sentences]
            for column, counts in self._cells.items():
                counts.update([cell for sentence in sentences for cell in getattr(sentence, column)[1:]])
        if not self.ids:
            raise TreerewriteError(f"{self.name} has no sentences")

    def __getitem__(self, number: int) -> Stored:
        if not 0 <= number < len(self.ids):
            raise TreerewriteError(f"there is no sentence {number + 1}")
        part = self.parts[bisect_right(self.parts, number, key=lambda part: part.first) - 1]
        return Stored(number, part.blocks[number - part.first], part.layout)

    def find(self, wanted: str) -> list[int]:
        """The sentences with this in their text or ID, whatever its case and vowel signs."""
        wanted = fields.fold(wanted.strip())
        return [number for number, text in enumerate(self._texts) if wanted in text]

    def vocabulary(self) -> dict[str, object]:
        """For each field, the corpus's values with their counts, commonest first, and then those of UD."""
        seen = defaultdict(Counter[str], {column: self._cells[column].copy() for column in COLUMN_FIELDS})
        for column, prefix in (("feats", ""), ("misc", "misc.")):
            for cell, count in self._cells[column].items():
                for key, _, listed in (item.partition("=") for item in fields.items(cell)):
                    for value in listed.split(",") if column == "feats" else [listed]:
                        seen[prefix + key][value] += count
        known: dict[str, Iterable[str]] = {
            "upos": sorted(inventory.TAGS),
            "deprel": sorted(inventory.RELATIONS),
        }
        values = {}
        for field in dict.fromkeys(["upos", "deprel", "lemma", *seen, *FEATURES]):
            own = seen[field].most_common(_MOST_IN_MISC if field.startswith("misc.") else _MOST_VALUES)
            others = [(value, 0) for value in known.get(field, values_of(field)) if value not in seen[field]]
            values[field] = [pair for pair in own if pair[0] not in ("", "_")] + others
        return {"values": values, "promises": PROMISES}


class Target:
    """The translation of a corpus, and each sentence's distance to its own before any rule."""

    def __init__(self, corpus: Corpus, path: str, encoding: str = "utf-8", by_position: bool = False) -> None:
        import numpy

        from treerewrite.corpus.treebank import Treebank
        from treerewrite.measures.edit_distance.parallel import Trees
        from treerewrite.measures.pairing import pair
        from treerewrite.measures.shapes import PLAIN, flatten

        trees = Trees(Treebank(path, encoding=encoding), PLAIN)
        self.name = basename(path.rstrip("/"))
        self._forest = trees.forest
        self._fellows = numpy.asarray(pair(corpus.ids, trees.ids, corpus.name, path, by_position).fellows)
        numbers = range(len(corpus.ids))
        self.before = self.distances([flatten(corpus[number].sentence() for number in numbers)], numbers)

    def distances(self, trees: "Sequence[Flat]", numbers: Sequence[int]) -> list[int]:
        """Those of some sentences, as they are in `trees`."""
        from treerewrite.measures.edit_distance.forest import assemble, distances

        if not numbers:
            return []
        forest = assemble(trees, self._forest.shape)
        found: list[int] = distances(forest, self._forest, None, self._fellows[list(numbers)]).tolist()
        return found
