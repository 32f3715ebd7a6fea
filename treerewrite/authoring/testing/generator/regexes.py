"""Readable strings that a regular expression is likely to match."""

import re
from random import Random
from re import _parser
from typing import Any

_CHARACTERS = "aeiknorstAN10-. "
_CLASSES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


def samples(pattern: str, count: int = 24) -> list[str]:
    """Always the same ones, shortest first. Lookarounds are only guessed at, so the caller must check."""
    parsed, random = _parser.parse(pattern), Random(0)
    found = {_Speller(random, spare=min(nth, 3)).spell(parsed) for nth in range(count)}
    return sorted(found, key=lambda text: (len(text), text))


class _Speller:
    def __init__(self, random: Random, spare: int) -> None:
        self.random = random
        self.spare = spare
        """How often something may repeat beyond its minimum."""
        self.groups: dict[int, str] = {}

    def spell(self, items: Any) -> str:
        return "".join(self._item(str(kind), argument) for kind, argument in items)

    def _item(self, kind: str, argument: Any) -> str:
        random = self.random
        match kind:
            case "LITERAL":
                return chr(argument)
            case "ANY":
                return random.choice(_CHARACTERS[:9] if random.randrange(6) else _CHARACTERS[:-1])
            case "NOT_LITERAL":
                return self._one_of([("NEGATE", None), ("LITERAL", argument)])
            case "IN":
                return self._one_of([(str(name), value) for name, value in argument])
            case "BRANCH":
                return self.spell(random.choice(argument[1]))
            case "SUBPATTERN":
                self.groups[argument[0]] = self.spell(argument[3])
                return self.groups[argument[0]]
            case "ATOMIC_GROUP":
                return self.spell(argument)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, items = argument
                times = random.randint(least, min(most, least + self.spare))
                return "".join(self.spell(items) for _ in range(min(times, 100)))
            case "GROUPREF":
                return self.groups.get(argument, "")
            case "GROUPREF_EXISTS":
                return self.spell(argument[1 if argument[0] in self.groups else 2] or ())
            case "ASSERT" if random.randrange(2):
                return self.spell(argument[1])
        return ""

    def _one_of(self, members: list[tuple[str, Any]]) -> str:
        if members[0][0] == "NEGATE":
            pool = [c for c in _CHARACTERS + "xا" if not any(_has(*member, c) for member in members[1:])]
            return self.random.choice(pool or ["~"])
        kind, value = self.random.choice(members)
        if kind == "CATEGORY":
            return self.random.choice([c for c in _CHARACTERS if _has(kind, value, c)])
        return chr(value if kind == "LITERAL" else self.random.randint(*value))


def _has(kind: str, value: Any, character: str) -> bool:
    if kind == "CATEGORY":
        name = str(value)
        return bool(re.match(_CLASSES[name.rpartition("_")[2]], character)) != ("NOT" in name)
    low, high = (value, value) if kind == "LITERAL" else value
    return bool(low <= ord(character) <= high)
