"""Running the Lark grammar over one file: which line breaks count, and going on after a mistake."""

import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from threading import Lock
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lark import PostLex

from treerewrite.errors import Position
from treerewrite.language import keywords
from treerewrite.language.ast_builder import build
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.syntax import Statement
from treerewrite.language.syntax_errors import Stumble, describe
from treerewrite.resources import GRAMMAR, cache_folder

MAX_NESTING = 20
_MAX_SYNTAX_ERRORS = 20

_GOES_ON = re.compile(r"(?:\s|#.*)*+(?:or(?![\w-])|\{)", re.IGNORECASE)
_STATEMENT = re.compile(rf"\s*({'|'.join(keywords.STATEMENTS)})\s", re.IGNORECASE)
_LISTINGS = {"WORDS", "TABLE", "EXAMPLE", "COUNTEREXAMPLE", "BECOMES"}
_NO_END_AFTER = {"_END", "LBRACE", "RBRACE", "COMMA", "OR", "BECOMES"}
_building = Lock()


class _Anywhere(PostLex):
    """Has the lexer find these in any state, for `_Feeder` to judge."""

    always_accept = ("_END", "RBRACE")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def parser() -> Lark:
    folder = cache_folder()
    tables = folder and str(folder / f"grammar-{sys.implementation.cache_tag}")
    grammar = (GRAMMAR / "rules.lark").read_text(encoding="utf-8")
    grammar += "".join(
        f"{keywords.terminal(word)}.2: /{word}{keywords.ending(word)}/i\n" for word in keywords.ALL
    )
    with _building:
        return Lark(grammar, parser="lalr", postlex=_Anywhere(), keep_all_tokens=True, cache=tables or False)


class _Feeder:
    """Hands tokens to the parser, and remembers enough to say what went wrong."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parser: Any = parser().parse_interactive(text)
        self.open: list[tuple[Token, str]] = []
        """The open brackets, each with the keyword that began its line."""
        self.line: list[Token] = []
        self.last = Token("_END", "")

    def parse(self) -> Tree[Token] | Stumble:
        at = 0
        try:
            for token in self.parser.lexer_thread.lex(self.parser.parser_state):
                at = token.start_pos
                if not self._take(token):
                    return self._stumble(at)
            at = len(self.text)
            if not self.open:
                self._end_line()
                tree: Tree[Token] = self.parser.feed_eof()
                return tree
        except UnexpectedInput as error:
            at = max(at, error.pos_in_stream or 0)
        return self._stumble(at)

    def _take(self, token: Token) -> bool:
        opener, keyword = self.open[-1] if self.open else (self.last, "")
        in_bracket = bool(self.open) and opener != "{"
        listing = keyword in _LISTINGS
        if token.type == "_END":
            if in_bracket or listing:
                return not (in_bracket and token == ";")
            if self.last.type not in _NO_END_AFTER and not _GOES_ON.match(self.text, token.end_pos or 0):
                self._end_line()
            return True
        if token.type == "RBRACE" and self.open and not in_bracket and not listing:
            self._end_line()
        if token.type in ("LBRACE", "LSQB", "LPAR") and len(self.open) == MAX_NESTING:
            return False
        self.parser.feed_token(token)
        self.last = token
        self.line.append(token)
        if token.type in ("LBRACE", "LSQB", "LPAR"):
            self.open.append((token, next(each.type for each in self.line if each.type != "REPLACE")))
        elif token.type in ("RBRACE", "RSQB", "RPAR"):
            self.open.pop()
        if token.type in ("LBRACE", "RBRACE"):
            self.line = []
        return True

    def _end_line(self) -> None:
        if self.last.type not in ("_END", "LBRACE", "RBRACE"):
            end = Token("_END", "")
            self.parser.feed_token(end)
            self.last, self.line = end, []

    def _stumble(self, offset: int) -> Stumble:
        expected = self.parser.accepts()
        return Stumble(self.text, offset, expected, self.line, self.open, len(self.open) == MAX_NESTING)


@lru_cache(256)
def parse_tree(text: str) -> Tree[Token] | Stumble:
    """Lark's tree, with all its tokens, or the place where parsing stopped."""
    return _Feeder(text).parse()


@lru_cache(256)
def _faultless_statements(text: str, file: str) -> tuple[Statement, ...] | None:
    """An editor loads the same imports after every key press."""
    outcome, remarks = parse_tree(text), Remarks()
    statements = tuple(build(outcome, file, remarks)) if isinstance(outcome, Tree) else None
    return statements if remarks.is_empty() else None


def parse(text: str, file: str, remarks: Remarks) -> list[Statement]:
    """The statements of one file. A line with a mistake is reported and left out, and the rest is read."""
    if (statements := _faultless_statements(text, file)) is not None:
        return list(statements)
    sure_of_braces = True
    for _ in range(_MAX_SYNTAX_ERRORS):
        outcome = parse_tree(text)
        if isinstance(outcome, Tree):
            return build(outcome, file, remarks)
        offset, message, about_braces = describe(outcome)
        row = text.count("\n", 0, offset)
        if about_braces and not sure_of_braces:
            break
        remarks.error(Position(file, row + 1, offset - text.rfind("\n", 0, offset)), message)

        lines = text.split("\n")
        first = min([row, *((token.line or 1) - 1 for token in outcome.line[:1])])
        end = row + 1
        skipped = "\n".join(lines[first:end])
        goes_on = skipped.count("[") > skipped.count("]") and "is not closed" not in message
        if about_braces or goes_on or re.search("[{}]", re.sub(r'"[^"\n]*"', "", skipped)):
            starts = [nth for nth, line in enumerate(lines) if _STATEMENT.match(line)]
            first = max((nth for nth in starts if nth <= first), default=0)
            end = min((nth for nth in starts if nth > row), default=len(lines))
            sure_of_braces = False
        remarks.unread("\n".join(lines[first:end]))
        if not any(lines[first:end]):
            break
        lines[first:end] = [""] * (end - first)
        text = "\n".join(lines)
    remarks.unread(None)
    return []
