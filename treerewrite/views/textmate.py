"""Keeps the keywords of the TextMate grammar up to date: `python -m treerewrite.views.textmate`."""

import json

from treerewrite.language import keywords
from treerewrite.resources import GRAMMAR

FILE = GRAMMAR / "rules.tmLanguage.json"
_OTHERS = tuple(word for word in keywords.ALL if word not in (*keywords.CLAUSES, *keywords.ACTIONS))
_SCOPES = {
    "keyword.control.treerewrite": _OTHERS,
    "keyword.other.position.treerewrite": keywords.CLAUSES,
    "storage.type.action.treerewrite": keywords.ACTIONS,
}


def with_current_keywords(text: str) -> str:
    grammar = json.loads(text)
    for pattern in grammar["patterns"]:
        if pattern.get("name") in _SCOPES:
            pattern["match"] = rf"(?i)(?:{'|'.join(_SCOPES[pattern['name']])})(?![\w-])"
    return json.dumps(grammar, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    FILE.write_text(with_current_keywords(FILE.read_text("utf-8")), "utf-8")
