"""Finding and counting a pattern's matches in a corpus."""

import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from treerewrite.authoring.searching.validated_files import ValidatedFiles
from treerewrite.corpus.chunks import Chunk, Document, read_chunks
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.sources import Inputs, Progress, expand
from treerewrite.errors import Diagnostic, TreerewriteError, did_you_mean
from treerewrite.matcher.edges import dependent_of, head_of, relation_of
from treerewrite.matcher.program import Program
from treerewrite.matcher.state import Match
from treerewrite.matcher.watchers import Names, Recorder
from treerewrite.matcher.word_index import WordIndex
from treerewrite.ruleset import cache
from treerewrite.ruleset.chunk_loop import Visitor, run_chunk
from treerewrite.trees import fields
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

UNBOUND = "(none)"
_HEAD = "head"
"""In a key, a head that the pattern does not name."""
_SUBJECTS = ("sentence", "document")
_FIELDS = (*fields.COLUMN_OF, "udeprel", "edge", "side")
_PREFIXES = ("misc.", "column.", "feats.")
_IN_FILE = re.compile(r"([^\[\n]+\.rules)(?::([^\s:]+))?")


Edges = dict[str, list[str]]
"""For each name from an edge line, the relation of the edge by which each of its nodes was found.

`every` may find one node by several edges, as in `nsubj|obj`.
"""


class Hit(NamedTuple):
    """A sentence with matches, and the line of its file at which it starts."""

    sentence: Sentence
    matches: list[Names]
    file: str
    line: int
    document: Document | None = None
    """Known only in a file that declares entities, whose names may hold for one document."""
    edges: Sequence[Edges] = ()
    """For each match."""

    @property
    def name(self) -> str:
        return self.sentence.sent_id or f"{self.file}:{self.line}"


class Key(NamedTuple):
    """What to count by: `n.lemma`, `n.Case`, `n.edge`, `n.side`, `sentence.KEY`, `document.KEY` or `file`."""

    word: str
    field: str

    def __str__(self) -> str:
        return f"{self.word}.{self.field}".strip(".")

    def read(self, s: Sentence, match: Names, edges: Edges, file: str) -> str:
        if self.word in edges and self.field == "edge":
            return " ".join(edges[self.word]) or UNBOUND
        if self.word in match:
            bound = match[self.word]
        elif self.word == _HEAD:
            bound = next(word for label, word in match.items() if label.startswith("head#"))
        elif self.word == "document":
            return s.document_comment(self.field) or "_"
        else:
            return s.comment(self.field) or "_" if self.word else file
        if not bound:
            return UNBOUND
        return self._of(s, bound) if isinstance(bound, int) else " ".join([self._of(s, w) for w in bound])

    def _of(self, s: Sentence, word: int) -> str:
        if self.field != "side":
            return s.get(word, self.field) or "_"
        head = s.tree.heads[word]
        if head == GONE:  # An empty node or a token.
            return "_"
        return "root" if not head else "before" if word < head else "after"


class Tally:
    """How many matches there are, in how many sentences, and how many for each value of the keys."""

    def __init__(self) -> None:
        self.matches = self.sentences = 0
        self.groups: Counter[tuple[str, ...]] = Counter()

    def add(self, other: Tally) -> None:
        self.matches += other.matches
        self.sentences += other.sentences
        self.groups.update(other.groups)

    def __repr__(self) -> str:
        return f"<Tally: {self.matches} matches in {self.sentences} sentences>"


class _Hits(Visitor):
    def __init__(self, found_by_edge: frozenset[str], in_order: bool) -> None:
        self._found_by_edge, self._in_order = found_by_edge, in_order
        self.watcher = self._recorder = Recorder()
        self.hits: list[Hit] = []

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        matches, self._recorder.matches = self._recorder.matches, []
        if self._in_order:
            matches.sort(key=_first_word)
        edges = [self._take_edges(sentence, match) for match in matches]
        self.hits.append(Hit(sentence, matches, sentence.file, sentence.line, edges=edges))
        return False

    def _take_edges(self, sentence: Sentence, match: Names) -> Edges:
        """The engine gives them packed, as `x.edge` among the names. Those are left with nodes only."""
        edges = {}
        for name in self._found_by_edge:
            packed, state = listed(match.pop(f"{name}.edge")), Match(sentence, 0, WordIndex(sentence, []))
            edges[name] = [
                "|".join(relation_of(state, e) for e in packed if node in (head_of(e), dependent_of(e)))
                for node in listed(match[name])
            ]
        return edges


def listed(bound: int | list[int]) -> list[int]:
    """What one name of a match stands for: nothing, one node or, from `every`, several."""
    return bound if isinstance(bound, list) else [bound] * bool(bound)


@dataclass(frozen=True)
class Query:
    """A compiled pattern. Make one with `query`."""

    program: Program
    names: tuple[str, ...]
    needs: list[tuple[bytes, ...]]
    warnings: list[Diagnostic]
    nameless_head: bool = False
    found_by_edge: frozenset[str] = frozenset()
    """The names from `edep` and `eparent` lines."""

    def key(self, text: str) -> Key:
        """Read a key such as `n.lemma`, or say what is wrong with it."""
        word, _, field = text.strip().partition(".")
        if word == "file" and not field:
            return Key("", "file")
        names = (*[_HEAD] * self.nameless_head, *self.names)
        is_bare_field = text.strip().startswith(_PREFIXES) or not (field or word == _HEAD)
        if self.nameless_head and not self.names and is_bare_field:
            word, field = _HEAD, text.strip()
        if word in _SUBJECTS and field and word not in names:
            return Key(word, field)
        if not names:
            raise TreerewriteError(
                f"the pattern has no words, so '{text}' must be sentence.KEY, document.KEY or file"
            )
        if word not in names:
            raise TreerewriteError(
                f"'{text}' must start with a name of the pattern, as {names[0]}.lemma does. "
                f"Its names are: {', '.join(names)}"
            )
        if field == "edge" and word not in self.found_by_edge:
            raise TreerewriteError(
                f"'{word}' has no edge, as no 'edep' or 'eparent' line finds it. "
                f"Its basic relation is {word}.deprel"
            )
        is_feature = field[:1].isupper() and not (field.isupper() and field.lower() in _FIELDS)
        if not field or field in _FIELDS or field.startswith(_PREFIXES) or is_feature:
            return Key(word, field or "form")
        raise TreerewriteError(
            f"there is no field '{field}'.{did_you_mean(field, _FIELDS)} "
            f"The fields are {', '.join(_FIELDS)}, a feature such as Case, misc.KEY and column.NAME"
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
            self._reading(inputs, encoding, progress) as chunks,
            closing(map_in_order(partial(self._count, keys), chunks, jobs)) as tallies,
        ):
            for tally in tallies:
                total.add(tally)
        return total

    def hits(self, inputs: Inputs, *, encoding: str = "utf-8") -> Iterator[Hit]:
        """The sentences with matches, in order."""
        with self._reading(inputs, encoding) as chunks:
            for chunk in chunks:
                yield from self._hits(chunk)

    def map[Result](
        self,
        function: Callable[[Hit], Result],
        inputs: Inputs,
        *,
        jobs: int | None = None,
        encoding: str = "utf-8",
    ) -> Generator[Result]:
        """A function of each hit, in order. It runs in worker processes if there is much to do."""
        with (
            self._reading(inputs, encoding) as chunks,
            closing(map_in_order(partial(self._map, function), chunks, jobs)) as batches,
        ):
            for batch in batches:
                yield from batch

    @contextmanager
    def _reading(
        self, inputs: Inputs, encoding: str, progress: Progress | None = None
    ) -> Iterator[Iterator[Chunk]]:
        """The chunks that are worth reading. Leaving the block normally vouches for all the inputs."""
        files = expand(inputs)
        validated = ValidatedFiles(files, encoding)
        chunks = read_chunks(files, encoding, progress)
        yield (chunk for chunk in chunks if chunk.file not in validated.known or self._may_match(chunk))
        validated.record()

    def _may_match(self, chunk: Chunk) -> bool:
        return all(any(text in chunk.data for text in need) for need in self.needs)

    def _count(self, keys: tuple[Key, ...], chunk: Chunk) -> Tally:
        tally, found = Tally(), _Hits(self.found_by_edge, in_order=False)
        report = run_chunk(chunk.reader(), self.program, found if keys else Visitor())
        tally.matches, tally.sentences = sum(report.matches.values()), sum(report.sentences_matched.values())
        for hit in found.hits:
            tally.groups.update(
                [
                    tuple([key.read(hit.sentence, match, edges, hit.file) for key in keys])
                    for match, edges in zip(hit.matches, hit.edges, strict=True)
                ]
            )
        return tally

    def _hits(self, chunk: Chunk) -> list[Hit]:
        found = _Hits(self.found_by_edge, in_order=True)
        run_chunk(chunk.reader(), self.program, found)
        documents = chunk.documents()
        return [_placed(hit, documents) for hit in found.hits] if documents else found.hits

    def _map[Result](self, function: Callable[[Hit], Result], chunk: Chunk) -> list[Result]:
        return [function(hit) for hit in self._hits(chunk)]


def _placed(hit: Hit, documents: list[Document]) -> Hit:
    first_word_line = hit.line + hit.sentence.comments.count("\n")
    nth = bisect_left(documents, first_word_line, lo=1, key=lambda document: document.line)
    return hit._replace(document=documents[nth - 1])


def _first_word(match: Names) -> int | list[int]:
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
