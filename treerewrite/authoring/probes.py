"""Small questions, put to the compiler: where does this pattern match, and does this test hold here?"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from treerewrite.compiler.code import Code
from treerewrite.compiler.expressions import Expressions
from treerewrite.compiler.runtime import NAMESPACE
from treerewrite.errors import ActionError
from treerewrite.language import syntax as ast
from treerewrite.ruleset import RuleSet
from treerewrite.trees import fields
from treerewrite.trees.sentence import Sentence

Names = dict[str, int | list[int]]
"""The words of one match. An unbound name has 0, and one from `every` a list."""

FORM, LEMMA, UPOS, XPOS, DEPREL = (ast.Field("column", name) for name in ast.COLUMN_FIELDS)

_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "misc")


def alone(file: ast.RuleFile, rule: ast.Rule) -> RuleSet:
    """One rule or template by itself, without the file's own examples and promises."""
    return RuleSet(replace(file, steps=(rule,), examples=(), promises=()))


def queries(file: ast.RuleFile, patterns: Iterable[ast.Pattern]) -> RuleSet:
    """Rules that only look for these patterns. Running them changes nothing."""
    return RuleSet(replace(file, steps=tuple(ast.Rule("query", pattern) for pattern in patterns)))


def involves(names: Names, word: int | None) -> bool:
    """Whether a match has this word, under any name. Every match has None."""
    return word is None or any(word in (w if isinstance(w, list) else [w]) for w in names.values())


class _Enough(Exception):
    pass


class _Collector:
    def __init__(self, limit: int, wanted: Callable[[Names], bool] | None) -> None:
        self.limit = limit
        self.wanted = wanted
        self.found: list[Names] = []

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        if self.wanted is None or self.wanted(words):
            self.found.append(words)
        if len(self.found) == self.limit:
            raise _Enough

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        pass


def matches(
    query: RuleSet, sentence: Sentence, limit: int = 500, wanted: Callable[[Names], bool] | None = None
) -> list[Names]:
    """The first matches of a query. One that runs into the engine's limits gives what it had by then."""
    collector = _Collector(limit, wanted)
    with suppress(_Enough, ActionError):
        query.run(sentence, collector)
    return collector.found


def put(sentence: Sentence, word: int, field: ast.Field, value: str | None) -> None:
    """Set or remove any field, unchecked. This is for making up trees, and does not count as an edit."""
    if field.kind == "column":
        getattr(sentence, field.name)[word] = value or "_"
    elif field.kind == "feature":
        sentence.feats[word] = fields.with_feature(sentence.feats[word], field.name, value)
    elif field.kind == "misc":
        sentence.misc[word] = fields.with_item(sentence.misc[word], field.name, value)
    else:
        sentence.comments = "" if value is None else f"# {field.name} = {value}\n"


class Probe:
    """Runs the compiler's code for a single test or value."""

    def __init__(self, file: ast.RuleFile) -> None:
        self._code = Code()
        self._expressions = Expressions(self._code, file)
        self._namespace: dict[str, Any] = dict(NAMESPACE)
        self._functions: dict[ast.Test | ast.Value, Callable[..., Any]] = {}

    def holds(self, test: ast.Test, sentence: Sentence, word: int, names: Mapping[str, object] = {}) -> bool:
        return bool(self._function(test)(sentence, word, names))

    def value(self, value: ast.Value, sentence: Sentence, names: Mapping[str, object]) -> str | None:
        found: str | None = self._function(value)(sentence, 0, names)
        return found

    def read(self, field: ast.Field, sentence: Sentence, word: int) -> str | None:
        return self.value(ast.Copy("word", field), sentence, {"word": word})

    def _function(self, node: ast.Test | ast.Value) -> Callable[..., Any]:
        if function := self._functions.get(node):
            return function
        operands = node.operands if isinstance(node, ast.Test) else (node,)
        copies = (part for each in operands for part in ast.parts_of(each) if isinstance(part, ast.Copy))
        words = {copy.word: f"names[{self._code.constant(str(copy.word))}]" for copy in copies}
        if isinstance(node, ast.Test):
            body = self._expressions.test(node, "w", words)
        else:
            body = self._expressions.value(node, words)
        self._namespace.update(self._code.constants)
        columns = ", ".join(f"s.{column}" for column in _COLUMNS)
        source = f"lambda s, w, names: (lambda {', '.join(_COLUMNS)}: {body})({columns})"
        self._functions[node] = eval(source, self._namespace)
        return self._functions[node]
