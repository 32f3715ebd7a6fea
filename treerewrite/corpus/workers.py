"""Local worker processes.

They are fresh interpreters that talk over pipes, rather than `multiprocessing` children. So they behave the
same on every system, never run the caller's main script again, and end when their parent's pipe closes.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from treerewrite.errors import TreerewriteError

_START = "import sys; sys.path[:] = sys.argv[1:]; from treerewrite.corpus.worker_main import serve; serve()"


class _Worker:
    def __init__(self) -> None:
        # In a session of its own, a worker leaves Ctrl-C to its parent.
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        if sys.platform == "linux":
            import fcntl

            for pipe in (self.requests, self.replies):
                with suppress(OSError):  # A pipe that holds a whole chunk saves many switches.
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 19)

    def ask(self, prelude: bytes, item: object) -> Any:
        try:
            self.requests.write(prelude)
            pickle.dump(item, self.requests, pickle.HIGHEST_PROTOCOL)
            self.requests.flush()
            succeeded, outcome = pickle.load(self.replies)
        except OSError, EOFError, pickle.UnpicklingError:
            self.process.kill()
            status = self.process.wait()
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise TreerewriteError(f"a worker process {how}. Was memory short? --jobs 1 uses least") from None
        if not succeeded:
            raise outcome
        return outcome

    def close(self) -> None:
        self.process.wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()


@contextmanager
def workers[Item, Result](
    function: Callable[[Item], Result], count: int
) -> Iterator[Callable[[Item], Future[Result]]]:
    """A way to submit items to up to `count` processes. None outlives the block."""
    packed = pickle.dumps(function, pickle.HIGHEST_PROTOCOL)
    started: list[_Worker] = []
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def run(item: Item) -> Result:
        try:
            worker, prelude = idle.get_nowait(), b""
        except Empty:
            worker, prelude = _Worker(), packed
            started.append(worker)
        result: Result = worker.ask(prelude, item)
        idle.put(worker)
        return result

    threads = ThreadPoolExecutor(count)
    try:
        yield lambda item: threads.submit(run, item)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in started:
            worker.process.kill()
        threads.shutdown()
        for worker in started:
            worker.process.kill()
            worker.close()
