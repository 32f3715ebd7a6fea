"""Help for pickle, which knows neither the integer columns nor final attributes of compiled classes."""

import copyreg
from typing import Any

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

_TYPES: dict[str, Any] = {"i32": vec[i32], "i64": vec[i64], "u8": vec[u8]}
_NAMES = {type(make()): name for name, make in _TYPES.items()}


def _unpacked(name: str, code: Any, data: bytes) -> Any:
    return _TYPES[name](memoryview(data).cast(code))


def _packed(column: Any) -> tuple[Any, ...]:
    view = memoryview(column)
    return _unpacked, (_NAMES[type(column)], view.format, view.tobytes())


def state_without(thing: Any, *names: str) -> dict[str, Any]:
    """An object's attributes, less those that only its constructor can set."""
    return {name: value for name, value in thing.__getstate__().items() if name not in names}


def register() -> None:
    for kind in _NAMES:
        copyreg.pickle(kind, _packed)
