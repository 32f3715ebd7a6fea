"""The life of a worker process: take a function, then answer items until the pipe closes."""

import gc
import os
import pickle
import signal
import sys

from treerewrite.errors import TreerewriteError


def serve() -> None:
    requests, replies = sys.stdin.buffer, open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # What a library prints must not mix with the replies.
    if sys.platform != "win32":
        # A worker that is busy when its parent is killed would not see the pipe close.
        parent = os.getppid()
        signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    gc.set_threshold(100_000)
    try:
        function = pickle.load(requests)
        while True:
            item = pickle.load(requests)
            try:
                reply = True, function(item)
            except Exception as error:
                if not isinstance(error, TreerewriteError):
                    import traceback

                    error.add_note("In a worker:\n" + traceback.format_exc())
                reply = False, error
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
    except EOFError, BrokenPipeError, pickle.UnpicklingError:
        os._exit(0)
