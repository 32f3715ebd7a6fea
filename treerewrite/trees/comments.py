"""The comment lines above a sentence."""

import re
from functools import lru_cache

_OLD_ID = re.compile(r"^#[ \t]*sent_?id[ \t:]+(\S+)", re.MULTILINE)


@lru_cache(1 << 8)
def _pattern(key: str) -> re.Pattern[str]:
    # A pattern that starts with a literal is found far sooner than one that starts with `^`.
    return re.compile(rf"#(?<![^\n]#)[^\S\n]*{re.escape(key)}[^\S\n]*(?:=(.*))?$", re.MULTILINE)


def comment_value(comments: str, key: str) -> str | None:
    """The value of `# key = value`: empty for a bare `# key`, None if there is no such comment."""
    if found := _pattern(key).search(comments):
        return (found[1] or "").strip()
    old = _OLD_ID.search(comments) if key == "sent_id" else None
    return old[1] if old else None
