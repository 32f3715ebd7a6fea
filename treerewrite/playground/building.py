"""Compiling the editor's text once, for every worker to use."""

import os
import pickle
from dataclasses import dataclass
from functools import lru_cache

from treerewrite.errors import RuleError
from treerewrite.playground.places import Json, Places
from treerewrite.ruleset import RuleSet, compile


@dataclass(frozen=True)
class Built:
    """A text that compiles. The rules stay packed while they pass through the server."""

    text: str
    path: str
    packed: bytes
    regroups: bool
    """Whether a rule can delete, split or join sentences."""

    @property
    def rules(self) -> RuleSet:
        return _unpacked(self.packed)

    @property
    def places(self) -> Places:
        return Places(self.text, self.path)


@lru_cache(2)
def _unpacked(packed: bytes) -> RuleSet:
    rules: RuleSet = pickle.loads(packed)
    return rules


def build(text: str, path: str) -> tuple[Built | None, Json]:
    """The rules, and for the page their outline and what is wrong with them."""
    from treerewrite.authoring.lint import lint

    places = Places(text, path)
    try:
        rules = compile(text, name=path, within=[os.path.dirname(path)])
    except RuleError as error:
        return None, {"problems": places.problems(error.diagnostics)}
    file = rules.file
    outline = {
        "problems": places.problems(lint(rules)),
        "rules": [
            {"name": str(rule.name), "line": rule.at.line - 1 if rule.at.file == path else None}
            for rule in file.rules
        ],
        "lists": list(map(str, file.lists)),
        "templates": list(map(str, file.templates)),
    }
    return Built(text, path, pickle.dumps(rules), bool(rules.program.regroups)), outline
