"""Names that a package imports on first use, so that each command and worker loads only what it needs."""

from collections.abc import Callable, Mapping
from importlib import import_module


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for a package. `homes` has, for each module of treerewrite, the names that it gives."""

    def find(name: str) -> object:
        for module, names in homes.items():
            if name in names.split():
                return getattr(import_module(f"treerewrite.{module}"), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
