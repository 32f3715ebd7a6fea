"""The bundled files and rules, for a reader."""

import os
from textwrap import dedent
from typing import Any

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.files import bundled_names
from treerewrite.resources import RULES
from treerewrite.typology import library

CATALOGUES = (
    "enhance.rules",
    "enhance-en.rules",
    "constructions/index.rules",
    "ud1to2.rules",
    "ud2sud.rules",
    "sud2ud.rules",
    "fix-punctuation.rules",
    "ud-checks.rules",
)
"""The files that between them run every bundled rule."""


def files(everything: bool = False) -> list[dict[str, str]]:
    """The files to apply, then the languages and, with `everything`, the constructions."""
    names = [name for name in bundled_names() if everything or not name.startswith("constructions/")]
    names.sort(key=lambda name: ("/" in name, name.startswith("constructions/"), name.removesuffix(".rules")))
    return [{"name": name, "summary": library.summary((RULES / name).read_text("utf-8"))} for name in names]


def look_up(name: str) -> dict[str, Any]:
    """A file, by its path or bundled name, or one bundled rule: its text, and the rules that it runs."""
    is_path = os.path.isfile(name)
    path = name if is_path else name.removesuffix(".rules") + ".rules"
    if is_path or path in bundled_names():
        file = library.read(path) if is_path else library.bundled(path)
        return {"name": path, "text": file.texts[file.name], "rules": list(map(_described, file.rules))}
    known = [*bundled_names()]
    for file in map(library.bundled, CATALOGUES):
        for rule in file.rules:
            if rule.name == name:
                lines = file.texts[rule.at.file].split("\n")[rule.at.line - 1 : rule.end.line]
                text = "\n".join([f"# In {_described(rule)['file']}", dedent("\n".join(lines)), ""])
                return {"name": name, "text": text, "rules": [_described(rule)]}
            known.append(rule.name)
    hint = did_you_mean(name, [one.removesuffix(".rules") for one in known])
    raise TreerewriteError(f"there is no file '{name}', and no bundled file or rule of that name.{hint}")


def _described(rule: ast.Rule) -> dict[str, str | None]:
    return {"name": rule.name, "description": rule.description, "file": library.bundled_name(rule.at.file)}
