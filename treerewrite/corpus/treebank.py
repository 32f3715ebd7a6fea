"""What a measure reads: files or sentences in memory, before and after rules."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol

from treerewrite.corpus.chunks import Chunk, read_chunks
from treerewrite.corpus.parallel import map_in_order
from treerewrite.corpus.screening import screened
from treerewrite.corpus.sources import Inputs, Progress, expand, shown
from treerewrite.errors import TreerewriteError
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from conllu import TokenList

type Source = Treebank | Inputs | Iterable[Sentence] | Iterable[TokenList]


class Rewriting(Protocol):
    """A rule set, which this layer knows only by what it does."""

    def run(self, sentence: Sentence) -> dict[int, int]: ...


class Treebank:
    """Files, folders or sentences in memory. Make one yourself to set how it is read, or to name it."""

    def __init__(
        self,
        source: Inputs | Iterable[Sentence] | Iterable[TokenList],
        *,
        name: str | None = None,
        encoding: str = "utf-8",
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        items: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
        in_files = all(isinstance(item, str | os.PathLike) for item in items)
        self.paths: list[str] = [os.fspath(item) for item in items] if in_files else []
        self.name = name or ", ".join(map(shown, self.paths)) or "<sentences>"
        self.encoding, self.jobs, self.progress = encoding, jobs if in_files else 1, progress
        self._kept: list[Chunk] | None = None
        self._in_memory = None if in_files else [s for s in map(_sentence, items) if s.size]

    def parts(self, whole_trees: bool = True) -> Iterable[Chunk | list[Sentence]]:
        """With `whole_trees`, a sentence is bad if a word in it has no head yet."""
        if self._in_memory is not None:
            for sentence in self._in_memory if whole_trees else ():
                sentence.require_tree()
            return [self._in_memory]
        if self._kept is not None:
            return screened(self._kept, whole_trees)
        return read_chunks(self.paths, self.encoding, self.progress, whole_trees)

    def keep(self) -> None:
        """Get ready to be read twice: what comes through a pipe is then held in memory."""
        if self._kept is None and not all(map(os.path.isfile, expand(self.paths))):
            self._kept = list(read_chunks(self.paths, self.encoding, self.progress))

    def map[Found](self, collect: Callable[[list[Sentence]], Found], whole_trees: bool = True) -> list[Found]:
        """What `collect` finds in each batch of sentences, on workers if there are many.

        It must pickle, and may edit the sentences.
        """
        results = list(map_in_order(partial(_collect, collect), self.parts(whole_trees), self.jobs))
        if not any(has_sentences for has_sentences, _ in results):
            raise TreerewriteError(f"{self.name} has no sentences")
        return [found for _, found in results]

    def survey[Found](
        self,
        collect: Callable[[list[Sentence]], Found],
        rules: Rewriting | None = None,
        whole_trees: bool = True,
    ) -> list[list[Found]]:
        """What `collect` finds in each batch: one list without rules, and with them a second for after."""
        return [
            list(stage)
            for stage in zip(*self.map(partial(_stages, collect, rules), whole_trees), strict=True)
        ]

    def sentences(self) -> Iterator[Sentence]:
        return chain.from_iterable(_batch(part) for part in self.parts())


def treebank(source: Source) -> Treebank:
    return source if isinstance(source, Treebank) else Treebank(source)


def _sentence(item: Any) -> Sentence:
    if isinstance(item, Sentence):
        return item
    if not hasattr(item, "metadata"):
        raise TreerewriteError(f"a treebank is paths, or Sentences or TokenLists, not {type(item).__name__}")
    from treerewrite.trees.tokenlists import from_token_list

    return from_token_list(item)


def _batch(part: Chunk | list[Sentence]) -> list[Sentence]:
    return part.sentences() if isinstance(part, Chunk) else [sentence.copy() for sentence in part]


def _collect[Found](
    collect: Callable[[list[Sentence]], Found], part: Chunk | list[Sentence]
) -> tuple[bool, Found]:
    batch = _batch(part)
    return bool(batch), collect(batch)


def _stages[Found](
    collect: Callable[[list[Sentence]], Found], rules: Rewriting | None, batch: list[Sentence]
) -> list[Found]:
    stages = [collect(batch)]
    if rules is not None:
        for sentence in batch:
            rules.run(sentence)
        stages.append(collect(batch))
    return stages
