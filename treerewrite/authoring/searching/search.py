"""Finding and counting a pattern's matches in a corpus."""

import os
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

from treerewrite.authoring.searching.validated_files import Soundness
from treerewrite.compiler.program import Program
from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.sources import Inputs, Progress, expand
from treerewrite.errors import Diagnostic, SentenceError, TreerewriteError, did_you_mean
from treerewrite.ruleset import cache
from treerewrite.trees import fields
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence

Result = TypeVar("Result")
Match = dict[str, int | list[int]]
"""The number of each name's word: 0 if it is unbound, and a list for an `every` name."""

UNBOUND = "(none)"
_HEAD = "head"
"""In a key, a head that the pattern does not name."""
_FEW, _HEAD_START = 20, 300
"""Reading so few sentences of a chunk costs less than sending it to a worker, with some leeway."""
_COLUMNS = ("form", "lemma", "upos", "xpos", "deprel", "feats")
_IN_FILE = re.compile(r"([^\[\n]+\.rules)(?::([^\s:]+))?")


class Hit(NamedTuple):
    """A sentence with matches, and the line of its file at which it starts."""

    sentence: Sentence
    matches: list[Match]
    file: str
    line: int

    @property
    def name(self) -> str:
        return self.sentence.sent_id or f"{self.file}:{self.line}"


class Key(NamedTuple):
    """What to count by: `n.lemma`, `n.Case`, `n.misc.Gloss`, `n.side`, `sentence.KEY` or `file`."""

    word: str
    field: str

    def __str__(self) -> str:
        return f"{self.word}.{self.field}".strip(".")

    def read(self, s: Sentence, match: Match, file: str) -> str:
        if self.word in match:
            bound = match[self.word]
        elif self.word == _HEAD:
            bound = next(word for label, word in match.items() if label.startswith("head#"))
        else:
            return s.comment(self.field) or "_" if self.word else file
        if not bound:
            return UNBOUND
        if isinstance(bound, int):
            return fields.nfc(self._of(s, bound))
        return fields.nfc(" ".join([self._of(s, word) for word in bound]))

    def _of(self, s: Sentence, word: int) -> str:
        if self.field in _COLUMNS:
            column: list[str] = getattr(s, self.field)
            return column[word]
        if self.field == "side":
            return "root" if not s.head[word] else "before" if word < s.head[word] else "after"
        if self.field.startswith("misc."):
            return fields.value(s.misc[word], self.field[5:]) or "_"
        return fields.value(s.feats[word], self.field) or "_"


class Tally:
    """How many matches there are, in how many sentences, and how many for each value of the keys."""

    def __init__(self) -> None:
        self.matches = self.sentences = 0
        self.groups: Counter[tuple[str, ...]] = Counter()

    def add(self, other: "Tally") -> None:
        self.matches += other.matches
        self.sentences += other.sentences
        self.groups.update(other.groups)

    def __repr__(self) -> str:
        return f"<Tally: {self.matches} matches in {self.sentences} sentences>"


class _Collector(list[Match]):
    def matched(self, rule: int, sentence: Sentence, words: Match) -> None:
        self.append(words)

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        pass


@dataclass(frozen=True)
class Query:
    """A compiled pattern. Make one with `query`."""

    program: Program
    names: tuple[str, ...]
    needs: list[tuple[bytes, ...]]
    warnings: list[Diagnostic]
    nameless_head: bool = False
    sound: frozenset[str] = frozenset()
    """Files with no broken sentence. Only in these is a sentence passed over for lack of what is needed."""

    def key(self, text: str) -> Key:
        """Read a key such as `n.lemma`, or say what is wrong with it."""
        word, _, field = text.strip().partition(".")
        if word == "file" and not field:
            return Key("", "file")
        names = (*[_HEAD] * self.nameless_head, *self.names)
        if not self.names and (word == "misc" or not (field or word == _HEAD)):
            word, field = _HEAD, text.strip()
        if word not in names and not (word == "sentence" and field):
            raise TreerewriteError(
                f"'{text}' must start with a name of the pattern, as {names[0]}.lemma does. "
                f"Its names are: {', '.join(names)}"
            )
        known = (*_COLUMNS, "side")
        if word not in names or field in known or field.startswith("misc."):
            return Key(word, field or "form")
        if field[:1].isupper() and not (field.isupper() and field.lower() in known):
            return Key(word, field)
        if not field:
            return Key(word, "form")
        raise TreerewriteError(
            f"there is no field '{field}'.{did_you_mean(field, known)} "
            f"The fields are {', '.join(known)}, a feature such as Case, and misc.KEY"
        )

    def count(
        self,
        inputs: Inputs,
        by: Sequence[str] = (),
        *,
        jobs: int | None = None,
        encoding: str = "utf-8",
        progress: Progress | None = None,
    ) -> Tally:
        """Count the matches in files or folders, and those for each value of the keys in `by`."""
        keys, total = tuple(map(self.key, by)), Tally()
        with (
            self._reading(inputs, encoding, progress) as (search, chunks),
            closing(search._spread(partial(search._count, keys), chunks, jobs)) as tallies,
        ):
            for tally in tallies:
                total.add(tally)
        return total

    def hits(self, inputs: Inputs, *, encoding: str = "utf-8") -> Iterator[Hit]:
        """The sentences with matches, in order."""
        with self._reading(inputs, encoding) as (search, chunks):
            for chunk in filter(search._worth_reading, chunks):
                yield from search._hits(chunk)

    def map(
        self,
        function: Callable[[Hit], Result],
        inputs: Inputs,
        *,
        jobs: int | None = None,
        encoding: str = "utf-8",
    ) -> Generator[Result]:
        """A function of each hit, in order. It runs in worker processes if there is much to do."""
        with (
            self._reading(inputs, encoding) as (search, chunks),
            closing(search._spread(partial(search._map, function), chunks, jobs)) as batches,
        ):
            for batch in batches:
                yield from batch

    @contextmanager
    def _reading(
        self, inputs: Inputs, encoding: str, progress: Progress | None = None
    ) -> Iterator[tuple["Query", Iterator[Chunk]]]:
        """This query for these inputs, and their chunks. Leaving the block normally vouches for them all."""
        files = expand(inputs)
        soundness = Soundness(files, encoding)
        yield replace(self, sound=soundness.known), read_chunks(files, encoding, progress)
        soundness.record()

    def _spread(
        self, work: Callable[[Chunk], Result], chunks: Iterator[Chunk], jobs: int | None
    ) -> Generator[Result]:
        """Work through the chunks here while few sentences need reading, and on workers from then on."""
        if jobs is None and self.needs and self.sound:
            spare = _HEAD_START
            for chunk in chunks:
                spare += _FEW
                if self._worth_reading(chunk):
                    yield work(chunk)
                    needs = self._needs_in(chunk)
                    spare -= min(sum(map(chunk.data.count, need)) for need in needs or [(b"\n\n",)])
                if spare < 0:
                    break
                spare = min(spare, _HEAD_START)
        yield from map_in_order(work, filter(self._worth_reading, chunks), jobs)

    def _needs_in(self, chunk: Chunk) -> list[tuple[bytes, ...]]:
        return self.needs if chunk.file in self.sound else []

    def _worth_reading(self, chunk: Chunk) -> bool:
        return all(any(map(chunk.data.__contains__, need)) for need in self._needs_in(chunk))

    def _run(self, chunk: Chunk, watcher: _Collector | None) -> Iterator[tuple[int, Sentence, int]]:
        """For each sentence with matches: its place in the chunk, itself, and how many it has."""
        blocks = list(enumerate(chunk.blocks()))
        candidates = dict(sift(blocks, self.needs))
        run, layout = self.program.run, chunk.layout
        for nth, block in candidates.items() if chunk.file in self.sound else blocks:
            try:
                sentence = parse_sentence(block, layout)
                fired = run(sentence, watcher) if nth in candidates else None
            except SentenceError as error:
                chunk.locate(error, chunk.lines()[nth])
                raise
            if fired:
                yield nth, sentence, fired[0]

    def _count(self, keys: tuple[Key, ...], chunk: Chunk) -> Tally:
        tally, found = Tally(), _Collector()
        rows = []
        for _, sentence, count in self._run(chunk, found if keys else None):
            tally.matches += count
            tally.sentences += 1
            while found:
                match = found.pop()
                rows.append(tuple([key.read(sentence, match, chunk.file) for key in keys]))
        tally.groups.update(rows)
        return tally

    def _hits(self, chunk: Chunk) -> Iterator[Hit]:
        found, lines = _Collector(), chunk.lines()
        for nth, sentence, _ in self._run(chunk, found):
            yield Hit(sentence, sorted(found, key=_first_word), chunk.file, lines[nth])
            found.clear()

    def _map(self, function: Callable[[Hit], Result], chunk: Chunk) -> list[Result]:
        return [function(hit) for hit in self._hits(chunk)]


def sift(blocks: list[tuple[int, bytes]], wanted: Iterable[tuple[bytes, ...]]) -> list[tuple[int, bytes]]:
    """The numbered sentences that hold all that is needed."""
    for need in wanted:
        if len(need) == 1:
            blocks = [block for block in blocks if need[0] in block[1]]
        else:
            blocks = [block for block in blocks if any(map(block[1].__contains__, need))]
    return blocks


def _first_word(match: Match) -> int | list[int]:
    return next(iter(match.values()))


def query(pattern: str, rules: str | None = None) -> Query:
    """Compile the lines of a pattern, or the rule or template meant by `FILE.rules:NAME`.

    With `rules`, the pattern may use that file's word lists and templates, or be one of its names.
    """
    in_file = _IN_FILE.fullmatch(pattern.strip())
    # A short search would spend most of its time on loading the parser, so plain patterns are kept.
    key = ("search", pattern, os.path.getmtime(__file__))
    if not in_file and rules is None and isinstance(kept := cache.fetch(key), Query):
        return kept
    from treerewrite.authoring.searching import patterns

    if in_file:
        return patterns.from_file(in_file[1], in_file[2])
    if rules is not None and re.fullmatch(r"[\w-]+", pattern):
        return patterns.from_file(rules, pattern)
    made = patterns.from_text(pattern, rules)
    if rules is None and "}" not in pattern:
        cache.store(key, made)
    return made
