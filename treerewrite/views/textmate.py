"""Keeps the keywords of the TextMate grammar up to date: `python -m treerewrite.views.textmate`."""

import json

from treerewrite.resources import GRAMMAR
from treerewrite.views.keyword_patterns import PATTERNS

FILE = GRAMMAR / "rules.tmLanguage.json"
_SCOPES = {
    "keyword": "keyword.control",
    "clause": "keyword.other.position",
    "action": "storage.type.action",
    "number": "constant.numeric",
    "operator": "keyword.operator",
    "names": "variable.parameter",
    "rules": "entity.name.function",
    "constant": "variable.other.constant",
}


def with_current_keywords(text: str) -> str:
    grammar = json.loads(text)
    grammar["repository"]["keywords"] = {
        "patterns": [
            {
                "match": f"(?i){pattern}",
                "captures": {
                    str(n): {"name": f"{_SCOPES[kind]}.treerewrite"} for n, kind in enumerate(kinds, 1)
                },
            }
            for pattern, kinds in PATTERNS
        ]
    }
    return json.dumps(grammar, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    FILE.write_text(with_current_keywords(FILE.read_text("utf-8")), "utf-8")
