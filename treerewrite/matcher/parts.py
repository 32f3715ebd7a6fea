"""What all the objects of a program have in common."""

from typing import Any


class Part:
    """It never changes, apart from private attributes that remember answers.

    It pickles as its public attributes, which must be its constructor's arguments.
    """

    def __reduce__(self) -> tuple[object, ...]:
        state: Any = self.__getstate__() or {}
        return _rebuilt, (type(self), {name: value for name, value in state.items() if name[0] != "_"})


def _rebuilt(kind: Any, arguments: dict[str, object]) -> object:
    return kind(**arguments)
