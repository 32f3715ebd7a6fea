"""Values: what an action writes, and what a test compares a field with."""

from typing import Final, final

from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.matcher.parts import Part
from treerewrite.matcher.state import Match
from treerewrite.trees.fields import fold, nfc, writable

MAX_VALUE_LENGTH: Final = 10_000


class Value(Part):
    def read(self, m: Match) -> str | None:
        """Text in NFC, or None where the value is absent."""
        raise NotImplementedError


@final
class Constant(Value):
    def __init__(self, text: str | None) -> None:
        self.text: Final = text

    def read(self, m: Match) -> str | None:
        return self.text


@final
class FieldOfWord(Value):
    def __init__(self, slot: i64, column: i64, key: str) -> None:
        self.slot: Final = slot
        self.column: Final = column
        self.key: Final = key

    def read(self, m: Match) -> str | None:
        return m.sentence.value(m.words[self.slot], self.column, self.key)


@final
class Comment(Value):
    def __init__(self, key: str) -> None:
        self.key: Final = key

    def read(self, m: Match) -> str | None:
        text = m.sentence.comment(self.key)
        return nfc(text) if text and text != "_" else None


@final
class Captured(Value):
    def __init__(self, name: str) -> None:
        self.name: Final = name

    def read(self, m: Match) -> str | None:
        return m.captured.get(self.name)


@final
class Joined(Value):
    def __init__(self, parts: list[Value]) -> None:
        self.parts: Final = parts

    def read(self, m: Match) -> str | None:
        return joined([part.read(m) for part in self.parts])


@final
class Lookup(Value):
    """If it is `loose`, a key that the table lacks may differ from one of the table's as `~` allows."""

    def __init__(self, table: dict[str, str], key: Value, loose: bool) -> None:
        self.table: Final = table
        self.key: Final = key
        self.loose: Final = loose
        self._by_folding: dict[str, list[str]] | None = None

    def read(self, m: Match) -> str | None:
        key = self.key.read(m)
        if key is None:
            return None
        found = self.table.get(key)
        return self._loosely(key) if found is None and self.loose else found

    def _loosely(self, key: str) -> str | None:
        if self._by_folding is None:
            by_folding: dict[str, list[str]] = {}
            for known in self.table:
                by_folding.setdefault(fold(known), []).append(known)
            self._by_folding = by_folding
        keys = self._by_folding.get(fold(key), [])
        for other in keys:
            if self.table[other] != self.table[keys[0]]:
                raise EditError(
                    f"'{key}' is not in the table, and could be '{keys[0]}' or '{other}', "
                    "whose values differ. Give it an entry of its own"
                )
        return self.table[keys[0]] if keys else None


@final
class Recased(Value):
    def __init__(self, how: str, value: Value) -> None:
        self.how: Final = how
        self.value: Final = value

    def read(self, m: Match) -> str | None:
        return recased(self.how, self.value.read(m))


@final
class Writable(Value):
    """A value that must be fit for a kind of field."""

    def __init__(self, kind: str, value: Value) -> None:
        self.kind: Final = kind
        self.value: Final = value

    def read(self, m: Match) -> str | None:
        text = self.value.read(m)
        return None if text is None else writable(self.kind, text)


def joined(parts: list[str | None]) -> str | None:
    whole = ""
    for part in parts:
        if part is None:
            return None
        whole += part
    whole = nfc(whole)
    if len(whole) > MAX_VALUE_LENGTH:
        raise EditError(f"a value has grown past {MAX_VALUE_LENGTH:,} characters, which is the limit")
    return whole


def recased(how: str, text: str | None) -> str | None:
    if text is None:
        return None
    if how == "capitalize":
        return nfc(text[:1].title() + text[1:])
    return nfc(text.lower() if how == "lower" else text.upper())
