"""Plain words for the place where the parser stopped."""

import re
from typing import NamedTuple

from lark import Token

from treerewrite.errors import did_you_mean
from treerewrite.language.diagnostics import is_bare, stray
from treerewrite.language.keywords import ACTIONS, PATTERN_LINES, RESERVED, STATEMENTS, terminals


class Stumble(NamedTuple):
    """Where parsing stopped: what could have come, the tokens of the line so far and the open brackets."""

    text: str
    offset: int
    expected: set[str]
    line: list[Token]
    open: list[tuple[Token, str]]
    too_deep: bool


_PLAIN = {
    "WORD": "a name",
    "STRING": "text in quotes",
    "OPERATOR": "'=', '!=' or '~'",
    "PHRASING": "more words",
    "EXAMPLE_WORD": "a word such as cat/NOUN/0/root",
    "NUMBER": "a number",
    "COMPARISON": "a sign such as '>' or '='",
    "RULE_NAMES": "the bare name of a rule",
    "AMENDMENT": "'+=', '-='",
    "LSQB": "'['",
    "LBRACE": "'{'",
    "COLON": "':'",
    "COMMA": "a comma",
    "RSQB": "']'",
    "RPAR": "')'",
    "RBRACE": "'}'",
    "_END": "the end of the line",
}
_UNMENTIONED = {"REGEX", "LAYER", "ANY_SUBTYPE", "DOT", "LPAR", "AT", "BANG", "VBAR", "$END"}
_ACTIONS = {*terminals(ACTIONS), "MAKE_TOKEN"}
_SYNONYMS = {
    "dependent": "dep", "child": "dep", "governor": "parent", "node": "word", "not": "no", "without": "no",
    "optional": "maybe", "all": "every", "each": "every", "remove": "DELETE", "insert": "ADD",
    "set": "CHANGE", "relabel": "CHANGE", "left": "before", "include": "import",
    "merge": "JOIN", "closest": "nearest", "edge": "edep", "random": "chance", "override": "replace",
}  # fmt: skip
_SHAPES = {
    "RULE": "rule NAME { … }, or in full: rule NAME once before OTHER { … }",
    "TEMPLATE": "template NAME { … }",
    "WORDS": 'words NAME { one two } or words NAME from "file.txt"',
    "TABLE": 'table NAME { key: value } or table NAME from "file.tsv". A lexicon adds: by lemma',
    "IMPORT": 'import "file.rules"',
    "CHANGE": "CHANGE x [deprel=obj]",
    "ADD": "ADD x [form=the, head=y] before y",
    "DELETE": "DELETE x, one word to a line",
    "PROMOTE": "PROMOTE x",
    "MOVE": "MOVE x after y",
    "LINK": "LINK x [head=y, edge=nsubj], or LINK sentence",
    "UNLINK": "UNLINK x, UNLINK x of y, or UNLINK sentence",
    "TOKEN": "token t [form=zum] of x. To make a token, write: TOKEN x, y",
    "MAKE_TOKEN": "TOKEN x, y [form=zum]",
    "JOIN": "JOIN x, y, or JOIN sentence",
    "SPLIT": """SPLIT y [form="n't"] after x, or SPLIT phrase x""",
    "SENTENCE": "sentence [s_type=q]",
    "DOCUMENT": "document [genre=bio]",
    "SKIP": "skip one_rule, verb_*",
    "REPLACE": "replace rule NAME { … }",
    "WALS": "wals 117A Locational -> Have",
}
_POSITION_ADVICE = {
    "not": "a position cannot have 'not'. Forbid it on the next line, as in: no { dep b right before a }",
    "or": "'or' cannot join positions. Choose between them on the next line, as in: "
    "either { dep x before a } or { dep x after b }",
}
_CLAUSE_SHAPES = {
    "within": "within 3 before y, or within 3 after y",
    "first": "first in phrase y, or first in sentence",
    "last": "last in phrase y, or last in sentence",
}
_COUNT = "count dep [deprel=nsubj] > 1"
_BEFORE_RELATION = {
    "count": f"'count' starts its line, and takes no prefix: {_COUNT}",
    "chance": "'chance' takes no prefix. For the other seven in ten of chance 0.3, write chance 0.7",
    "maybe": "'maybe' comes first on its line, as in: maybe nearest word x",
}
_FOUND = re.compile(r'"[^"\n]*"|[^\s\[\]{}(),;:#"=!~|@./*]+|.?', re.DOTALL)


def describe(stumble: Stumble) -> tuple[int, str, bool]:
    """The offset to point at, the message, and whether the trouble is with braces."""
    text, offset, _, line, brackets, too_deep = stumble
    found = _FOUND.findall(text, offset, offset + 200)[0]
    starts_line = not text[text.rfind("\n", 0, offset) + 1 : offset].strip()
    if too_deep:
        return offset, f"brackets and blocks nest more than {len(brackets)} deep, which is the limit", True
    if brackets:
        opener = brackets[-1][0]
        if opener == "{":
            unclosed = not found or (starts_line and found.lower() in STATEMENTS)
        else:
            unclosed = found in ("", "}") or (starts_line and _never_closed(text, opener))
        if unclosed:
            closer = {"{": "}", "[": "]", "(": ")"}[opener]
            return (
                opener.start_pos or 0,
                f"this '{opener}' is not closed: a '{closer}' is missing",
                opener == "{",
            )
    elif found == "}":
        return offset, "this '}' closes nothing", True
    if found in ("", "\n") and line:
        offset = line[-1].end_pos or offset
    return offset, _explain(stumble, found), False


def _never_closed(text: str, opener: Token) -> bool:
    following = re.compile(r"[^\[\]{}]*").match(text, opener.end_pos or 0)
    return not (following and text.startswith("]", following.end()))


def _explain(stumble: Stumble, found: str) -> str:
    text, offset, expected, line, brackets, _ = stumble
    last = line[-1] if line else Token("", "")
    inside = brackets[-1][1] if brackets else ""
    in_bracket = bool(brackets) and brackets[-1][0] != "{"
    keywords = sorted(_spelling(name) for name in expected - _UNMENTIONED - _PLAIN.keys() - _misfits(line))
    if not in_bracket and (advice := _about_line(stumble, found)):
        return advice
    for character in (last if last.type == "WORD" else "") + found[:1]:
        if not is_bare(character) and (not character.isascii() or character not in '[]{}(),;:"=!~|@./*&\n'):
            return stray(character)
    if found == '"':
        return "this quote is not closed on its line"
    if found == "/" and "REGEX" in expected:
        return "this regular expression has no closing '/'. A slash by itself is written \"/\""
    if in_bracket and text.startswith(":*", offset) and "VBAR" in expected:
        return (
            "':*' follows only a relation that is written out, as in nsubj:*. "
            "A copy, word list or regular expression is compared with the whole relation, subtype and all"
        )
    if in_bracket:
        return _in_bracket(expected, last, found)
    if inside == "TABLE" and "COLON" in expected:
        return f"'{last}' needs a colon, a space and a value after it, as in {{ Masc: o, Fem: a }}"
    if inside in ("WORDS", "TABLE") and found != "}":
        return f"'{found}' cannot stand bare here. Put an entry that has it in quotes"
    if not line and "HEAD" not in expected and "RULE" in expected and _is_rule_line(found):
        return f"'{found}' belongs inside a rule: rule NAME {{ … }}"
    if _starts_action(stumble, found):
        return "an action cannot stand inside 'no' or 'either'. Put it after the closing '}'"
    if len(line) == 2 and last.lower() in RESERVED and found in ("[", "\n", "", ";", "}"):
        return f"'{last}' is part of the language, so it cannot be the name of a word: more must follow it"
    if "BEFORE" in expected and line[0].type not in _ACTIONS and found.lower() in _POSITION_ADVICE:
        return _POSITION_ADVICE[found.lower()]

    meant = _SYNONYMS.get(found.lower(), "")
    hint = f" Did you mean '{meant}'?" if meant in keywords else did_you_mean(found, keywords)
    hint *= len(found) > 2 or not line  # Any short word is much like some keyword.
    if not line and len(keywords) > 5:
        place = "a line of a rule" if brackets and inside != "REPEAT" else "a statement"
        return f"{place} cannot start with '{found}'.{hint or ' It can start with ' + _listed(keywords)}"
    if line and line[0].type in _SHAPES and not hint:
        hint = f" The line reads: {_SHAPES[line[0].type]}"
    elif found in ("=", "~", "!") and not hint:
        hint = " Tests go in square brackets: [upos=NOUN]"
    wanted = [plain for name, plain in _PLAIN.items() if name in expected and name != "COMMA"]
    wanted[-1:-1] = [f"'{keyword}'" for keyword in keywords]
    what = "the line ends" if found in ("", "\n", ";", "}") else f"found '{found}'"
    return f"{what} where {_listed(wanted)} should come.{hint}"


def _starts_action(stumble: Stumble, found: str) -> bool:
    """Whether an action stands where only the lines of a pattern can."""
    if stumble.line:  # There, `TOKEN x, y` is read as a `token` line.
        kinds = [token.type for token in stumble.line]
        return kinds == ["TOKEN", "WORD", "COMMA"] and stumble.open[-1][1] in ("NO", "EITHER", "OR")
    return found.upper() in _ACTIONS and "HEAD" in stumble.expected


def _about_line(stumble: Stumble, found: str) -> str | None:
    """Advice on a count, a chance or a clause, where naming what should come would not help."""
    line, expected = stumble.line, stumble.expected
    kinds = [token.type for token in line]
    if not line:
        return None
    if (
        kinds[0] == "COUNT"
        and kinds != ["COUNT"]
        and "IN" not in kinds[-2:]
        and found.lower() not in _CLAUSE_SHAPES
    ):
        return f"a 'count' line ends in a sign and a number, as in: {_COUNT}. The signs are = != < <= > >="
    if kinds[0] == "CHANCE":
        return "'chance' takes one number between 0 and 1: for 30%, write chance 0.3"
    if "BEFORE" in expected and kinds[0] not in _ACTIONS | {"RULE", "REPLACE"}:
        if found[:1] in ("<", ">"):
            return f"only a 'count' line ends in a sign and a number, as in: {_COUNT}"
        if found.lower() in _CLAUSE_SHAPES:
            return f"this clause reads: {_CLAUSE_SHAPES[found.lower()]}"
        if line[-1].lower() == "nearest" and len(line) == 2:
            return f"'nearest' comes before '{line[0]}', as in: nearest {line[0]} x"
    if kinds[-1] == "IN":
        return f"this clause reads: {_CLAUSE_SHAPES[line[-2].lower()]}"
    if "DEP" in expected and kinds != ["COUNT"]:
        return _BEFORE_RELATION.get(found.lower())
    return None


def _misfits(line: list[Token]) -> set[str]:
    """The clauses that the grammar lets by on this line, only for them to be refused later."""
    keywords = {token.type for token in line[:2]}
    if keywords & {"ADD", "SPLIT", "MOVE"}:
        return {"OF", "FIRST", "LAST", "WITHIN", *["ABOVE"] * ("SPLIT" in keywords)}
    if "TOKEN" in keywords:
        return {"ABOVE", "AFTER", "BEFORE", "RIGHT", "FIRST", "LAST", "WITHIN"}
    return {"ABOVE", "OF"} if keywords & {"HEAD", "ANY_WORD"} else {"ABOVE"}


def _in_bracket(expected: set[str], last: Token, found: str) -> str:
    if last.type == "OPERATOR" and found in ("=", "~"):
        return f"'{last}{found}' is not an operator. They are '=', '!=', '~' and '!~'"
    if "REGEX" in expected:
        if found == "]":
            return f"a value is missing after '{last}'"
        return f"a value should follow '{last}'. If it is '{found}', put it in quotes: \"{found}\""
    if found == ")" and last.type == "COMMA":
        return "a value is missing after the comma, as in LEX(x.lemma, x.upos).Gender"
    if last.type == "DOT":
        return "the name of a field or column is missing after the '.'"
    if found == "*":
        return "'*' stands only in a relation with any subtype, nsubj:*. For other patterns, write /un.*/"
    if found.lower() == "or":
        return "write alternatives as upos=NOUN|PROPN, or as two brackets: [ … ] or [ … ]"
    if found == ":" and "OPERATOR" in expected:
        return "a field and its value are joined by '=', as in upos=NOUN"
    if "COMMA" in expected and (found == ";" or found[:1].isalnum() or found in ("!", "&", "=")):
        return (
            f"a comma or ']' is missing before '{found}'. Tests are separated by commas, "
            "and a value with a space goes in quotes"
        )
    return f"'{found}' cannot stand here. If it is part of a value, put the value in quotes"


def _is_rule_line(word: str) -> bool:
    return word.lower() in (*PATTERN_LINES, *ACTIONS)


def _spelling(terminal: str) -> str:
    return terminal.removeprefix("MAKE_") if terminal in _ACTIONS else terminal.lower().removeprefix("any_")


def _listed(things: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))
