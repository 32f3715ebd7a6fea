"""A Pygments lexer for rule files. Like the grammar, it takes a word as a keyword only outside brackets."""

# mypy: allow-untyped-calls
import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include, this, using
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from treerewrite.views.keyword_patterns import PATTERNS
from treerewrite.views.keyword_patterns import WORD as _WORD

_STRING = r'"(?:\\.|[^"\\\n])*"'
_END = r"(?![\w-])"
_KINDS = {
    "keyword": Keyword,
    "clause": Operator.Word,
    "action": Keyword.Reserved,
    "number": Number,
    "operator": Operator,
    **{kind: using(this, state=kind) for kind in ("names", "rules", "constant")},
}


def _list_of(kind: Any) -> list[Any]:
    return [(r"\s+", Whitespace), (",", Punctuation), (r"[^\s,]+", kind)]


class RulesLexer(RegexLexer):
    name = "treerewrite rules"
    aliases = ("treerewrite", "rules")
    filenames = ("*.rules",)
    mimetypes = ("text/x-treerewrite",)
    flags = re.IGNORECASE

    tokens: ClassVar[dict[str, list[Any]]] = {
        "space": [(r"\s+", Whitespace), (r"#.*", Comment.Single)],
        "root": [
            include("space"),
            (_STRING, String.Double),
            (rf"(wals|promise){_END}([^\n{{}};#\"]*)", bygroups(Keyword, Name.Label)),
            (rf"(rule|template|match|yields)(\s+)({_WORD})", bygroups(Keyword, Whitespace, Name.Function)),
            (rf"(words|table)(\s+)({_WORD})(\s*)([+-]=)?(\s*)(\{{)",
             bygroups(Keyword, Whitespace, Name.Constant, Whitespace, Operator, Whitespace, Punctuation),
             "entries"),
            (r"(example|counterexample|becomes)(\s*)(\{)",
             bygroups(Keyword, Whitespace, Punctuation), "tree"),
            *((pattern, bygroups(*map(_KINDS.get, kinds))) for pattern, kinds in PATTERNS),
            (r"\[", Punctuation, "bracket"),
            (r"[{},;]", Punctuation),
            (r".", Text),
        ],
        "names": _list_of(Name.Variable),
        "rules": _list_of(Name.Function),
        "constant": _list_of(Name.Constant),
        "bracket": [
            include("space"),
            (r"\]", Punctuation, "#pop"),
            (r"(!?[=~]|\|)(\s*)(/(?:\\.|[^/\\\n])+/)", bygroups(Operator, Whitespace, String.Regex)),
            (rf"(!?[=~]|[+-]=|\|)(\s*)((?>{_WORD}))(?![.(])", bygroups(Operator, Whitespace, String.Symbol)),
            (r"[!=~|]|[+-]=|:\*", Operator),
            (_STRING, String.Double),
            (rf"@{_WORD}|(?>{_WORD})(?=\()", Name.Constant),
            (rf"{_WORD}(?:\[[a-z0-9]+\])?", Name.Attribute),
            (r".", Punctuation),
        ],
        "entries": [
            include("space"),
            (r"\}", Punctuation, "#pop"),
            (_STRING, String.Double),
            (rf"@{_WORD}", Name.Constant),
            (_WORD, String.Symbol),
            (r".", Punctuation),
        ],
        "tree": [
            include("space"),
            (r"\}", Punctuation, "#pop"),
            (r"\[", Punctuation, "bracket"),
            (r'(/)([^\s/"]+)(/)([0-9]+|_)(/)([^\s/\[\]{}#"]+)',
             bygroups(Punctuation, Name.Tag, Punctuation, Number.Integer, Punctuation, Name.Tag)),
            (r"(?<![^\s{\]])(?:sentence|document)(?=\s*\[)", Keyword),
            (rf"{_STRING}|.", String.Symbol),
        ],
    }  # fmt: skip
