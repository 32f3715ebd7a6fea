"""Tidying a rule file. It works on tokens, so comments, spellings and the author's line breaks stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from lark import Token, Tree

from treerewrite.errors import TreerewriteError
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.files import clean
from treerewrite.language.keywords import ACTIONS, PREFIXES, RELATIONS, terminals
from treerewrite.language.parser import parse, parse_tree
from treerewrite.text_width import padded, text_width

_INDENT = "  "
_ACTIONS = {*terminals(ACTIONS), "MAKE_TOKEN"}
_AS_TYPED = {"WORD", "STRING", "REGEX", "EXAMPLE_WORD", "LAYER", "RULE_NAMES"}
_TIGHT_AFTER = {"LSQB", "LPAR", "AT", "DOT", "BANG", "VBAR", "OPERATOR"}
_TIGHT_BEFORE = {"RSQB", "LPAR", "RPAR", "COMMA", "DOT", "VBAR", "OPERATOR", "LAYER", "ANY_SUBTYPE", "COLON"}
_BODIES = {"rule", "template", "repeat"}
_LISTINGS = {"word_list", "table", "tree"}
_LINE_KEYWORDS = terminals(PREFIXES + RELATIONS) | _ACTIONS
_COMMENT = re.compile("#.*")


@dataclass
class _Line:
    depth: int
    pieces: list[tuple[str, str]] = field(default_factory=list)
    """Each token's type, and its text with the space before it."""
    comment: str = ""

    def cells(self) -> tuple[str, str, str]:
        """The keywords of a pattern line or action, its name, and the rest."""
        kinds, texts = [kind for kind, _ in self.pieces], [text for _, text in self.pieces]
        count = next((n for n, kind in enumerate(kinds) if kind not in _LINE_KEYWORDS), 0)
        if not count or kinds[count] not in ("WORD", "PHRASE", "LSQB"):
            return "", "", "".join(texts)
        if kinds[count + 1 : count + 2] == ["COMMA"] and kinds[0] in _ACTIONS:  # It has several names.
            return "".join(texts[:count]), "", "".join(texts[count:])
        end = count + {"LSQB": 0, "WORD": 1, "PHRASE": 2}[kinds[count]]
        return "".join(texts[:count]), "".join(texts[count:end]), "".join(texts[end:])

    def family(self) -> tuple[int, str]:
        """Neighbouring lines of one family are lined up."""
        keywords = self.cells()[0]
        if keywords and self.pieces[0][0] in _ACTIONS:
            return self.depth, "ADD"
        return self.depth, "dep" if keywords in ("head", "word", "edep") else keywords


def format_rules(text: str, name: str = "<rules>") -> str:
    """The tidied text, which reads as the same rules, or a RuleError if the text cannot be read."""
    typed = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    plain = clean(typed)
    remarks = Remarks({name: plain})
    statements = parse(plain, name, remarks)
    remarks.finish()
    tree = parse_tree(plain)
    assert isinstance(tree, Tree)
    tidy = _Layout(typed, plain).of(tree)
    if parse(clean(tidy), name, Remarks()) != statements:
        raise TreerewriteError(
            f"{name} cannot be tidied without changing what it says, so it is left as it is"
        )
    return tidy.replace("\n", "\r\n") if text.count("\r\n") * 2 > text.count("\n") else tidy


def _tokens(tree: Tree[Token]) -> Iterator[tuple[Token, str]]:
    """Each token, with the grammar rule that it is in."""
    for child in tree.children:
        if isinstance(child, Tree):
            yield from _tokens(child)
        elif child is not None:
            yield child, str(tree.data)


class _Layout:
    def __init__(self, typed: str, plain: str) -> None:
        self.typed, self.plain = typed, plain
        # The parser does not see direction marks. They are put back around the token that they touch.
        marks = {character for character in set(typed) if not clean(character)}
        self.places = [-1, *(n for n, character in enumerate(typed) if character not in marks), len(typed)]
        self.lines: list[_Line] = []
        self.open: list[str] = []
        self.last, self.last_in, self.end, self.taken = "_END", "", 0, 0

    def of(self, tree: Tree[Token]) -> str:
        ended = True
        for token, parent in _tokens(tree):
            if token.type == "_END":
                ended = True
                continue
            self._add(token, parent, ended)
            ended = token.type in ("LBRACE", "RBRACE")
        self._comments(len(self.plain))
        return "".join(_written(self.lines)).strip("\n") + "\n" * bool(self.lines)

    def _as_typed(self, start: int, end: int) -> str:
        first, self.taken = max(self.places[start] + 1, self.taken), self.places[end + 1]
        return self.typed[first : self.taken]

    def _blank(self) -> None:
        last = self.lines[-1] if self.lines else _Line(0)
        if last.pieces[-1][0] != "LBRACE" if last.pieces else last.comment:
            self.lines.append(_Line(0))

    def _comments(self, until: int) -> int:
        """Take the comments up to a token, and give the number of line breaks right before that."""
        for comment in _COMMENT.finditer(self.plain, self.end, until):
            breaks = self.plain.count("\n", self.end, comment.start())
            if breaks or not self.lines:
                self._part(breaks)
                self.lines.append(_Line(len(self.open)))
            self.lines[-1].comment = self._as_typed(*comment.span()).rstrip()
            self.end = comment.end()
        return self.plain.count("\n", self.end, until)

    def _part(self, breaks: int) -> None:
        """One empty line stands for several, and one follows each rule."""
        if breaks > 1 or (self.last == "RBRACE" and self.last_in in _BODIES and self.lines[-1].pieces):
            self._blank()

    def _add(self, token: Token, parent: str, ended: bool) -> None:
        kind, start, end = token.type, token.start_pos or 0, token.end_pos or 0
        breaks = self._comments(start)
        inside = self.open[-1] if self.open else "repeat"
        closes = kind in ("RBRACE", "RSQB")
        if closes:
            self.open.pop()
        commented = bool(self.lines and self.lines[-1].comment)
        joins = kind == "LBRACE" or (kind in ("OR", "BECOMES") and self.last == "RBRACE")
        if commented or (breaks and kind != "LBRACE") or (ended and not joins and inside in _BODIES):
            if not closes:
                self._part(breaks)
            goes_on = not (ended or closes or joins or inside in _LISTINGS or inside in ("bracket", "spelt"))
            self.lines.append(_Line(len(self.open) + goes_on))
            space = ""
        else:
            # In an example, a bracket may cling to its word, but not to `sentence` or `document`.
            clings = (kind, parent, start) == ("LSQB", "spelt", self.end) and "/" in self.lines[-1].pieces[
                -1
            ][1]
            space = "" if clings else self._space(kind, ended)
        text = self._as_typed(start, end)
        if kind == "PHRASING":
            text = " ".join(text.split())
        elif kind not in _AS_TYPED:
            text = text.upper() if kind in _ACTIONS else text.lower()
        self.lines[-1].pieces.append((kind, space + text))
        if kind in ("LBRACE", "LSQB"):
            self.open.append(parent)
        self.last, self.last_in, self.end = kind, parent, end

    def _space(self, kind: str, ended: bool) -> str:
        if kind == "RBRACE":
            return " " * (self.last != "LBRACE")
        if ended and self.last != "LBRACE" and kind not in ("OR", "BECOMES"):
            return "; "
        if self.last in _TIGHT_AFTER or kind in _TIGHT_BEFORE:
            return ""
        return "  " if kind == "EXAMPLE_WORD" and self.last != "LBRACE" else " "


def _written(lines: list[_Line]) -> Iterator[str]:
    code = []
    for (depth, _), group in groupby(lines, _Line.family):
        rows = [line.cells() for line in group]
        keywords = max(text_width(row[0]) for row in rows)
        names = max((text_width(name) for _, name, rest in rows if rest.startswith(" [")), default=0)
        for keyword, name, rest in rows:
            name = padded(name, names) if keyword and rest.startswith(" [") else name
            code.append(_INDENT * depth + padded(keyword, keywords) + name + rest)
    pairs = zip(code, lines, strict=True)
    for trailing, run in groupby(pairs, lambda pair: bool(pair[1].pieces and pair[1].comment)):
        together = list(run)
        width = max(text_width(text) for text, _ in together) + 2 if trailing else 0
        yield from ((padded(text, width) + line.comment).rstrip() + "\n" for text, line in together)
