"""One function over many chunks, in order and in bounded memory: here, on local workers or on a cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import Protocol

from treerewrite.errors import TreerewriteError

_SMALL = 16
"""Up to this many chunks, starting workers costs more than it saves."""


class Pending[Result](Protocol):
    def result(self) -> Result: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result]:
    """Like `map`, on `jobs` processes: by default all cores for many items, and this process for few.

    The function, the items and the results must pickle, and the function must live in a module that can be
    imported. It is sent to each worker once. Close the generator to stop the workers early.
    """
    if jobs is not None and jobs < 1:
        raise TreerewriteError(f"jobs must be 1 or more, not {jobs}")
    if scheduler:
        from treerewrite.corpus.cluster import cluster

        with cluster(function, scheduler) as (submit, width):
            yield from _in_order(submit, iter(items), 2 * width)
        return
    few = 1 if jobs else _SMALL
    jobs = jobs or usable_cores()
    if jobs == 1:
        yield from map(function, items)
        return
    many, items = _has_more_than(few, iter(items))
    if not many:
        yield from map(function, items)
        return
    from treerewrite.corpus.workers import workers

    with workers(function, jobs) as submit:
        yield from _in_order(submit, items, 2 * jobs + 1)


def _has_more_than[Item](count: int, items: Iterator[Item]) -> tuple[bool, Iterator[Item]]:
    """Look ahead. An error in reading waits for its turn, so that the first fault is the one reported."""
    seen: deque[Item] = deque()
    try:
        seen.extend(islice(items, count + 1))
    except TreerewriteError as error:
        items = _failing(error)
    return len(seen) > count, chain((seen.popleft() for _ in range(len(seen))), items)


def _failing[Item](error: Exception) -> Iterator[Item]:
    yield from ()
    raise error


def _in_order[Item, Result](
    submit: Callable[[Item], Pending[Result]], items: Iterator[Item], window: int
) -> Iterator[Result]:
    pending: deque[Pending[Result]] = deque()
    while True:
        try:
            pending.append(submit(next(items)))
        except (StopIteration, TreerewriteError) as end:
            while pending:
                yield pending.popleft().result()
            if isinstance(end, StopIteration):
                return
            raise
        if len(pending) >= window:
            yield pending.popleft().result()
