"""Python source in the making, with its constants and a map back to the rule file."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from treerewrite.errors import Position


class Code:
    """No text of a rule file is ever written as source: `constant` gives a name that stands for it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.origins: list[tuple[str, Position]] = []
        """For each line, the rule and the place in it that the line comes from."""
        self.constants: dict[str, object] = {}
        self.rule = ""
        self.at = Position()
        self.depth = 0
        self._names: dict[Hashable, str] = {}
        self._count = 0

    def constant(self, value: object) -> str:
        key = (type(value), value) if isinstance(value, Hashable) else id(value)
        if key not in self._names:
            self._names[key] = name = f"K{len(self._names)}"
            self.constants[name] = value
        return self._names[key]

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def line(self, text: str) -> None:
        self.lines.append("    " * self.depth + text)
        self.origins.append((self.rule, self.at))

    def skip_unless(self, conditions: list[str]) -> None:
        if conditions:
            self.line(f"if not ({all_of(conditions)}): continue")

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header + ":")
        self.depth += 1
        start = len(self.lines)
        yield
        if len(self.lines) == start:
            self.line("pass")
        self.depth -= 1

    @contextmanager
    def only_if(self, conditions: list[str]) -> Iterator[None]:
        if conditions:
            with self.block(f"if {all_of(conditions)}"):
                yield
        else:
            yield


def all_of(conditions: list[str]) -> str:
    """Conditions are written so that they can stand beside `and` without brackets."""
    return " and ".join(conditions) or "True"


def any_of(conditions: list[str]) -> str:
    return conditions[0] if len(conditions) == 1 else f"({' or '.join(conditions) or 'False'})"
