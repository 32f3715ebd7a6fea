import json
import re

import pytest
from pygments.token import Comment, Error, Keyword, Operator, String

from treerewrite.language import keywords
from treerewrite.resources import GRAMMAR, RULES
from treerewrite.views import textmate
from treerewrite.views.lexer import RulesLexer

KEYWORDS = set(keywords.ALL)
TEXTMATE = json.loads((GRAMMAR / "rules.tmLanguage.json").read_text("utf-8"))


def pygments(text):
    return {value: kind for kind, value in RulesLexer().get_tokens(text)}


def textmate_scope(word):
    for pattern in TEXTMATE["patterns"]:
        if re.fullmatch(pattern.get("match", "(?!)"), word):
            return pattern.get("name") or pattern["captures"]["1"]["name"]


def test_both_know_each_keyword_of_the_grammar():
    assert {"rule", "counterexample", "phrase", "move"} < KEYWORDS
    for word in KEYWORDS | {word.upper() for word in KEYWORDS}:
        assert pygments(word)[word] in Keyword or pygments(word)[word] is Operator.Word
        assert textmate_scope(word).startswith(("keyword", "storage"))
        assert pygments(f"{word}_x")[f"{word}_x"] not in Keyword
        assert textmate_scope(f"{word}_x").startswith("variable")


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
