"""Regular expressions that tell keywords from names, for both the Pygments lexer and the TextMate grammar.

They keep to what Python, JavaScript and Oniguruma all understand.
"""

from collections.abc import Iterable

from treerewrite.language import keywords

_LETTER = r'(?:(?![+-]=)[^\s\[\]{}(),;:#"=!~|@./*<>])'
WORD = rf"{_LETTER}+(?:(?:::?|@){_LETTER}+)*"


def _any_of(words: Iterable[str]) -> str:
    return rf"(?:{'|'.join(words)})(?![\w-])"


_SOFT_CLAUSE = "|".join(word + keywords.ending(word) for word in keywords.SOFT_CLAUSES)
_NAME = rf"(?!{_any_of((*keywords.CLAUSES, 'or'))}|{_SOFT_CLAUSE}){WORD}"
_NAMES = rf"(?:[ \t]+{_NAME}(?:[ \t]*,[ \t]*{_NAME})*)?"
_OTHERS = [w for w in keywords.ALL if w not in (*keywords.CLAUSES, *keywords.SOFT_CLAUSES, *keywords.ACTIONS)]

PATTERNS = (
    # The action `TOKEN x, y` and the line `token t` share their keyword.
    (rf"(token(?=[ \t]+{_NAME}[ \t]*,[ \t]*{_NAME}))({_NAMES})", ("action", "names")),
    (rf"({_any_of(keywords.ACTIONS)})({_NAMES})", ("action", "names")),
    (rf"({_any_of((*keywords.RELATIONS, 'by'))})({_NAMES})", ("keyword", "names")),
    (rf"({_any_of(keywords.CLAUSES)})((?:[ \t]+{_NAME})?)", ("clause", "names")),
    (rf"((?:first|last)[ \t]+in(?:[ \t]+sentence)?(?![\w-])|{_SOFT_CLAUSE})", ("clause",)),
    (r'(skip)([ \t][^\n{};#"]*)', ("keyword", "rules")),
    (rf"(words|table)([ \t]+{WORD})", ("keyword", "constant")),
    (rf"({_any_of(_OTHERS)})", ("keyword",)),
    (r"([0-9]*\.?[0-9]+(?![\w-]))", ("number",)),
    (r"([<>]=?|[!+-]?=)", ("operator",)),
    (rf"({WORD})", ("names",)),
)
"""For the text outside brackets, in the order to try them in, each with what its groups are.

A keyword takes the names after it along, so that a word can be called `first`, `token` or `sentence`.
"""
