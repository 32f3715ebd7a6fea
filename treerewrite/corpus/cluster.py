"""Workers on a Dask cluster. Chunks travel as bytes, so the workers need treerewrite but no shared disk."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from treerewrite.errors import TreerewriteError
from treerewrite.resources import require

_PATIENCE = 60
"""Seconds to wait while the cluster has no worker."""


def _call[Item, Result](
    function: Callable[[Item], Result], parcel: _Parcel
) -> tuple[bool, Result | TreerewriteError]:
    try:
        return True, function(parcel.item)
    except TreerewriteError as error:
        return False, error


class _Parcel:
    """Hides an item from Dask, which looks for tasks inside tuples."""

    def __init__(self, item: Any) -> None:
        self.item = item


class _Task[Result]:
    def __init__(self, client: Any, future: Any) -> None:
        self.client, self.future = client, future

    def result(self) -> Result:
        deserted = 0
        while deserted < _PATIENCE:
            try:
                succeeded, outcome = self.future.result(timeout=1)
            except TimeoutError:
                deserted = 0 if self.client.status == "running" and self.client.nthreads() else deserted + 1
                continue
            except (Exception, CancelledError) as error:
                raise TreerewriteError(f"the cluster could not finish a chunk: {error!r}") from None
            if not succeeded:
                raise outcome
            result: Result = outcome
            return result
        raise TreerewriteError(f"the cluster has had no worker for {_PATIENCE} seconds")


@contextmanager
def cluster[Item, Result](
    function: Callable[[Item], Result], address: str
) -> Iterator[tuple[Callable[[Item], _Task[Result]], int]]:
    """A way to submit items to the scheduler at `address`, and how many it can work on at once."""
    distributed = require("distributed", "dask")
    for name in ("distributed", "distributed.client"):  # What it recovers from is no news to the user.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise TreerewriteError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # The result of a task, unlike scattered data, is made again if its worker dies.
        shared = client.submit(getattr, _Parcel(function), "item", pure=False)

        def submit(item: Item) -> _Task[Result]:
            try:
                return _Task(client, client.submit(_call, shared, _Parcel(item), pure=False))
            except Exception as error:
                raise TreerewriteError(f"lost the Dask scheduler at {address}: {error}") from None

        yield submit, max(2, sum(client.nthreads().values()))
