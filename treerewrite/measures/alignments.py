"""Word alignments in Pharaoh format, and how far they are from monotone."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from os import fspath

from treerewrite.corpus.sources import PathLike, read_pieces, shown
from treerewrite.errors import DataError

Links = list[tuple[int, int]]
"""The (source, target) positions of one sentence pair, counted from 0."""

_LINK = re.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")


class _Parsed(dict[str, tuple[int, int]]):
    """Links repeat, so each spelling is read once."""

    def __missing__(self, text: str) -> tuple[int, int]:
        link = _LINK.fullmatch(text)
        if "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
            raise DataError("the links are not in UTF-8 or ASCII. Save the file as UTF-8")
        if not link:
            raise DataError(f"{text[:40]!r} is not a link. Pharaoh format is pairs such as 0-0 1-2 2-1")
        pair = self[text] = int(link[1]), int(link[2])
        return pair


def read_alignments(path: PathLike, encoding: str = "utf-8") -> list[Links]:
    """The links of each line, sorted and once each. An empty line is a sentence with none.

    Links marked as possible (`1?2`, `1p2`) count like the others.
    """
    name = fspath(path)
    known = _Parsed()
    found: list[Links] = []
    try:
        for line in b"".join(read_pieces(name, encoding)).splitlines():
            found.append(sorted(set(map(known.__getitem__, line.decode("utf-8-sig", "replace").split()))))
    except DataError as error:
        error.file = shown(name)
        error.line += len(found)
        raise
    return found


def check_alignments(alignments: Sequence[Links], sizes: Sequence[int], name: str = "the alignments") -> None:
    """Refuse alignments that do not fit source sentences of these sizes. Spare empty lines may end them."""
    if len(alignments) < len(sizes) or any(alignments[len(sizes) :]):
        cause = f"there are {len(alignments):,} lines of links for {len(sizes):,} sentences"
        raise DataError(cause, min(len(alignments), len(sizes)) + 1, file=name)
    for line, (links, size) in enumerate(zip(alignments, sizes, strict=False), 1):
        if links and not 0 <= min(links)[0] <= max(links)[0] < size:
            source, target = max(links) if min(links)[0] >= 0 else min(links)
            cause = (
                f"the link {source}-{target} is outside a sentence of {size} words. Positions count "
                "words from 0, and the first of each link is in the sentence measured"
            )
            raise DataError(cause, line, file=name)


def follow(links: Iterable[tuple[int, int]], order: Sequence[int]) -> Links:
    """The links after edits, given `Sentence.order`. Those of deleted words go, and added words have none."""
    place = {word - 1: at for at, word in enumerate(order)}
    return [(place[source], target) for source, target in links if source in place]


def crossings(links: Iterable[tuple[int, int]]) -> int:
    """The pairs of links whose words are in one order in the source and the other in the target."""
    seen: list[int] = []
    count = 0
    for _, target in sorted(links):
        at = bisect_right(seen, target)
        count += len(seen) - at
        seen.insert(at, target)
    return count


def kendall_tau(links: Links, crossed: int | None = None) -> float | None:
    """Tau-b of distinct links: 1 in the same order, -1 reversed, None if either side has under two words.

    Pass `crossings(links)` as `crossed` if you have it.
    """
    if len(links) < 2:
        return None
    pairs = len(links) * (len(links) - 1) // 2
    in_source, in_target = map(_ties, zip(*links, strict=True))
    if pairs in (in_source, in_target):
        return None
    discordant = crossings(links) if crossed is None else crossed
    return (pairs - in_source - in_target - 2 * discordant) / sqrt((pairs - in_source) * (pairs - in_target))


def _ties(places: Sequence[int]) -> int:
    if len(set(places)) == len(places):
        return 0
    return sum([count * (count - 1) for count in Counter(places).values()]) // 2
