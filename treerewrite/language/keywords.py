"""The keywords of the language, for the parser, the formatter, messages, highlighting and completion."""

STATEMENTS = ("rule", "template", "words", "table", "import", "repeat")
"""They start a statement, and only outside any rule."""
NOTES = ("example", "counterexample", "promise", "wals")
"""They start a line inside a rule or outside."""
RELATIONS = ("head", "dep", "parent", "descendant", "word")
PREFIXES = ("no", "maybe", "every")
PATTERN_LINES = (*RELATIONS, "sentence", *PREFIXES, "either", "match")
ACTIONS = ("change", "add", "delete", "promote", "move")
RULE_LINES = (*PATTERN_LINES, *ACTIONS, "yields", *NOTES)
CLAUSES = ("of", "before", "after", "right", "phrase", "above")
JOINERS = ("or", "from", "once", "becomes")
ALL = (*STATEMENTS, *RULE_LINES, *CLAUSES, *JOINERS)
RESERVED = frozenset({*CLAUSES, "or", "misc"})
"""No word can have one of these as its name."""


def terminal(keyword: str) -> str:
    """Its name in the grammar, where WORD is any name or bare value."""
    return "ANY_WORD" if keyword == "word" else keyword.upper()


def terminals(keywords: tuple[str, ...]) -> set[str]:
    return set(map(terminal, keywords))


def as_written(keyword: str) -> str:
    """By convention actions are upper case."""
    return keyword.upper() if keyword in ACTIONS else keyword
