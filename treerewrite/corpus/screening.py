"""Going on past bad sentences, for any job that reads chunks."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from treerewrite.corpus import reading_options

if TYPE_CHECKING:
    from treerewrite.corpus.chunks import Chunk


def screened(chunks: Iterable[Chunk], whole_trees: bool = False) -> Iterator[Chunk]:
    """The chunks, set to be read as the user has asked. With `whole_trees`, a HEAD of "_" is a fault."""
    options = reading_options.current()
    marked = (chunk._replace(whole_trees=whole_trees, lenient=options.keeps_going) for chunk in chunks)
    return _reported(marked, options) if options.keeps_going else marked


def _reported(chunks: Iterator[Chunk], options: reading_options.Reading) -> Iterator[Chunk]:
    """Reading each chunk once here names its faults in order, whichever process then works on it."""
    for chunk in chunks:
        for sentence in iter(chunk.reader().read, None):
            if sentence.fault is not None:
                options.pass_over(sentence.fault)
        yield chunk
