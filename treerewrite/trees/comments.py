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


def comment_keys(comments: str) -> list[str]:
    return [_key(line) for line in comments.split("\n") if _key(line)]


def _key(line: str) -> str:
    return line.lstrip("#").partition("=")[0].strip()


def with_comment(comments: str, key: str, value: str | None) -> str:
    """The comments with one set in place, added or, for None, removed. "" gives a bare `# key`."""
    if comment_value(comments, key) == value:
        return comments
    new = "" if value is None else f"# {key} = {value}\n" if value else f"# {key}\n"
    found = _pattern(key).search(comments)
    if found:
        return comments[: found.start()] + new + with_comment(comments[found.end() + 1 :], key, None)
    return with_opening_lines(comments, new) if _opens(new) else comments + new


def _opens(line: str) -> str | None:
    """What a line opens or declares for later sentences too. GUM's `meta::` describes a document."""
    key = _key(line)
    if key.partition(" ")[0] in ("newdoc", "newpar"):
        return key.partition(" ")[0]
    return key if key.startswith(("global.", "meta::")) else None


def opening_lines(comments: str) -> str:
    return "".join(f"{line}\n" for line in comments.split("\n") if _opens(line))


def without_opening_lines(comments: str) -> str:
    return "".join(f"{line}\n" for line in comments.split("\n") if line and not _opens(line))


def with_opening_lines(comments: str, lines: str) -> str:
    """The comments under those of the lines that they do not override. A new document ends the old one's."""
    own = set(map(_opens, comments.split("\n")))
    passed = [line for line in lines.split("\n") if _opens(line) not in own | {None}]
    if "newdoc" in own and "newdoc" in map(_opens, lines.split("\n")):
        passed = [line for line in passed if _key(line).startswith("global.")]
    declaration = _pattern("global.columns").match(comments)  # It must stay the first line of its file.
    at = declaration.end() + 1 if declaration else 0
    return comments[:at] + "".join(f"{line}\n" for line in passed) + comments[at:]
