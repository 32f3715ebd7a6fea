"""Compiling with numba, with the machine code kept outside the installation."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from treerewrite.resources import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on the first call. With no folder to write to, every process compiles for itself."""
    dispatcher = numba.njit(nogil=True)(function)
    config: Any = numba.config
    theirs, folder = config.CACHE_DIR, cache_folder()
    # numba reads the setting here and only here, so other libraries keep their own.
    config.CACHE_DIR = theirs or (str(folder / "numba") if folder else "")
    with suppress(RuntimeError, AttributeError):  # No folder, or NUMBA_DISABLE_JIT.
        dispatcher.enable_caching()
    config.CACHE_DIR = theirs
    return cast(Function, dispatcher)
