"""Worker processes in which a job that runs away is cut off, and an unwanted one is dropped."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from treerewrite.corpus.workers import workers
from treerewrite.errors import EditError, TreerewriteError

_MEMORY = 4 << 30
_GLANCE = 0.05
_PATIENCE = 1
"""An unwanted job may end by itself for so many seconds, as a new process costs about as much."""
_ADVICE = "A tangled regular expression, or a pattern with few tests, can take that long"


class Overtime(EditError):
    """Raised inside the running rule, so that the engine names it, its line and the sentence."""


class Unwanted(Exception):
    """The page has sent a newer text."""


class _Stop(BaseException):
    pass


def _work[Result](seconds: float, job: Callable[[], Result]) -> Result:
    """Runs in the worker. Only CPU time counts, so a busy machine cuts nothing off."""
    if sys.platform == "win32":
        return job()
    message = f"it was cut off after {seconds:g} seconds. {_ADVICE}"
    alarms = iter([Overtime(message)])

    def ring(*_: object) -> None:
        raise next(alarms, _Stop())

    signal.signal(signal.SIGVTALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.2)
        try:
            return job()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _Stop:
        raise TreerewriteError(message) from None
    except MemoryError:
        raise TreerewriteError("the rules were cut off, as they filled the memory") from None


def _prepare(niceness: int, warm_up: Callable[[], object]) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    warm_up()


class Lane:
    """`count` workers that give each job `seconds` of CPU. One that does not heed that is killed."""

    def __init__(self, count: int, seconds: float, warm_up: Callable[[], object], niceness: int = 0) -> None:
        self.count = count
        self._seconds = seconds
        self._first_job = partial(_prepare, niceness, warm_up)
        self._closed = False
        self._idle: SimpleQueue[tuple[ExitStack, Callable[[Any], Any]]] = SimpleQueue()
        for _ in range(count):
            self._start()

    def _start(self) -> None:
        stack = ExitStack()
        submit = stack.enter_context(workers(partial(_work, self._seconds), 1))
        submit(self._first_job)
        self._idle.put((stack, submit))

    def run[Result](self, job: Callable[[], Result], wanted: Callable[[], bool] = lambda: True) -> Result:
        """The result of a job, which must pickle. Any thread may call this."""
        worker = None
        while not worker:
            if self._closed or not wanted():
                raise Unwanted
            with suppress(Empty):
                worker = self._idle.get(timeout=_GLANCE)
        stack, submit = worker
        started, sound = monotonic(), False
        try:
            future = submit(job)
            while wait([future], _GLANCE).not_done:
                if self._closed or (monotonic() - started > _PATIENCE and not wanted()):
                    raise Unwanted
                if monotonic() - started > 8 * self._seconds:
                    raise TreerewriteError(f"it was cut off after {8 * self._seconds:g} seconds. {_ADVICE}")
            sound = True
            result: Result = future.result()
            return result
        finally:
            if sound:
                self._idle.put(worker)
            else:
                stack.close()
                if not self._closed:
                    self._start()

    def close(self) -> None:
        self._closed = True
        for _ in range(self.count):
            with suppress(Empty):
                self._idle.get(timeout=4 * _GLANCE)[0].close()
