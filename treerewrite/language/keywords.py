"""The keywords of the language, for the parser, the formatter, messages, highlighting and completion."""

STATEMENTS = ("rule", "template", "words", "table", "import", "repeat", "skip", "replace")
"""They start a statement, and only outside any rule."""
NOTES = ("example", "counterexample", "promise", "wals")
"""They start a line inside a rule or outside."""
RELATIONS = ("head", "dep", "parent", "descendant", "ancestor", "word", "edep", "eparent", "token")
PREFIXES = ("no", "maybe", "every", "nearest", "count")
PATTERN_LINES = (*RELATIONS, "sentence", "document", "chance", *PREFIXES, "either", "match")
ACTIONS = ("change", "add", "delete", "promote", "move", "link", "unlink", "join", "split")
"""`token` starts an action too, where names with commas follow it."""
RULE_LINES = (*PATTERN_LINES, *ACTIONS, "yields", *NOTES)
CLAUSES = ("of", "before", "after", "right", "phrase", "above")
SOFT_CLAUSES = {"within": r"\s+[0-9]", "first": r"\s+in\s", "last": r"\s+in\s"}
"""These are keywords only before what is given here. Elsewhere they can be the names of words."""
JOINERS = ("or", "from", "by", "in", "once", "becomes")
ALL = (*STATEMENTS, *RULE_LINES, *CLAUSES, *SOFT_CLAUSES, *JOINERS)
RESERVED = frozenset({*CLAUSES, "or", "misc"})
"""No word can have one of these as its name."""


def terminal(keyword: str) -> str:
    """Its name in the grammar, where WORD is any name or bare value."""
    return "ANY_WORD" if keyword == "word" else keyword.upper()


def ending(keyword: str) -> str:
    """A regular expression for what must follow it."""
    return f"(?={SOFT_CLAUSES[keyword]})" if keyword in SOFT_CLAUSES else r"(?![\w-])"


def terminals(keywords: tuple[str, ...]) -> set[str]:
    return set(map(terminal, keywords))


def as_written(keyword: str) -> str:
    """By convention actions are upper case."""
    return keyword.upper() if keyword in ACTIONS else keyword
