import json
import re

import pytest
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, String

from treerewrite.language import keywords
from treerewrite.resources import GRAMMAR, RULES
from treerewrite.views import textmate
from treerewrite.views.lexer import RulesLexer

KEYWORDS = set(keywords.ALL)
TEXTMATE = json.loads((GRAMMAR / "rules.tmLanguage.json").read_text("utf-8"))


def pygments(text):
    return {value: kind for kind, value in RulesLexer().get_tokens(text)}


def textmate_scopes(line):
    """Each painted stretch of a line that has no brackets, with its scope."""
    patterns, at, found = TEXTMATE["patterns"] + TEXTMATE["repository"]["keywords"]["patterns"], 0, []
    while at < len(line):
        tries = ((p, re.compile(p["match"]).match(line, at)) for p in patterns if "match" in p)
        pattern, match = next(((p, match) for p, match in tries if match), ({"captures": {}}, None))
        found += [(match[int(n)], scope["name"]) for n, scope in pattern["captures"].items()]
        at = match.end() if match else at + 1
    return found


def keywords_in(line):
    """The words that both highlighters paint as keywords."""
    tokens = RulesLexer().get_tokens(line)
    by_pygments = [text for kind, text in tokens if kind in Keyword or kind is Operator.Word]
    keyword = re.compile(r"keyword\.(control|other)|storage")
    assert by_pygments == [text for text, scope in textmate_scopes(line) if keyword.match(scope)]
    return " ".join(by_pygments)


def test_both_know_each_keyword_of_the_grammar():
    assert {"rule", "counterexample", "phrase", "move", "edep"} < KEYWORDS
    always = KEYWORDS - set(keywords.SOFT_CLAUSES)
    for word in always | {word.upper() for word in always}:
        assert (keywords_in(word), keywords_in(f"{word}_x")) == (word, "")


@pytest.mark.parametrize(
    ("line", "painted"),
    [
        ("head first; dep last of first", "head dep of"),
        ("dep last in sentence", "dep last in sentence"),
        ("head first, first in phrase first", "head first in phrase"),
        ("maybe nearest word within within 3 after phrase edge", "maybe nearest word within after phrase"),
        ("token token of sentence", "token of"),
        ("edep sentence right before head", "edep right before"),
        ("TOKEN token, last; JOIN first, edge, count", "TOKEN JOIN"),
        ("MOVE phrase last after sentence; UNLINK document of chance", "MOVE phrase after UNLINK of"),
        ("no sentence; count eparent >= 2; chance 0.3", "no sentence count eparent chance"),
        ("skip first, word*", "skip"),
        ("replace table last from by word, head", "replace table from by"),
    ],
)
def test_a_name_is_not_painted_as_a_keyword(line, painted):
    assert keywords_in(line) == painted


def test_numbers_and_operators():
    line = "count dep >= 2; chance 0.3; words W -= from"
    kinds, scopes = pygments(line), dict(textmate_scopes(line))
    for texts, kind, scope in (
        (["2", "0.3"], Number, "constant.numeric"),
        ([">=", "-="], Operator, "keyword.operator"),
    ):
        assert all(kinds[text] is kind and scopes[text].startswith(scope) for text in texts)
    kinds = pygments("CHANGE x [misc.Bug+=a, Case-=b]\nwords W += { rule }\nexample { document [a] b/X/_/_ }")
    assert kinds["+="] is kinds["-="] is Operator
    assert (kinds["Case"], kinds["rule"], kinds["document"]) == (Name.Attribute, String.Symbol, Keyword)


def test_the_textmate_grammar_is_up_to_date():
    text = textmate.FILE.read_text("utf-8")
    assert textmate.with_current_keywords(text) == text


def test_context():
    kinds = pygments('dep x [lemma=no, form=/a#]b/, Number[psor]="#"] # real\nwords W { rule }')
    assert kinds["no"] is kinds["rule"] is String.Symbol
    assert (kinds["/a#]b/"], kinds['"#"'], kinds["# real"]) == (String.Regex, String.Double, Comment.Single)


@pytest.mark.parametrize("path", list(RULES.rglob("*.rules")), ids=lambda path: path.name)
def test_bundled_files(path):
    text = path.read_text("utf-8")
    tokens = list(RulesLexer(stripnl=False).get_tokens(text))
    assert "".join(value for _, value in tokens) == text
    assert Error not in {kind for kind, _ in tokens}
    rules = sum(kind in Keyword and value == "rule" for kind, value in tokens)
    assert rules == len(re.findall(r"^\s*rule ", text, re.MULTILINE))
