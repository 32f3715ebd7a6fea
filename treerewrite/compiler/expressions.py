"""Python expressions for tests and values."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from treerewrite.compiler.code import Code, all_of, any_of
from treerewrite.language import syntax as ast
from treerewrite.trees.fields import fold

Words = Mapping[str, str]
"""The variable that holds each named word."""

# These have canonical equivalents outside ASCII, such as the Kelvin sign.
_HAS_TWIN = re.compile("[^\0-\x7f]|[K;`]")
# Roughly the share of words that have a value, so that the rarest test can go first.
_SHARES = {
    "NOUN": 0.22, "PUNCT": 0.12, "ADP": 0.12, "VERB": 0.1, "DET": 0.08, "ADJ": 0.08, "PROPN": 0.07,
    "PRON": 0.05, "punct": 0.12, "case": 0.12, "det": 0.08, "nmod": 0.08, "nsubj": 0.07, "obl": 0.06,
    "amod": 0.06, "root": 0.05, "obj": 0.04, "advmod": 0.04, "conj": 0.03, "mark": 0.03, "cc": 0.03,
    "INTJ": 0.001,
}  # fmt: skip

JOINED = "joined"
"""The view of a whole column as one text."""


class Choice(NamedTuple):
    """A test that only asks whether a column, seen through the function `view`, is among some values."""

    column: str
    view: str
    values: frozenset[str]

    def share(self) -> float:
        usual = 0.002 if self.column in ("form", "lemma") else 0.015
        return min(0.9, sum(_SHARES.get(value, usual) for value in list(self.values)[:100]))

    def seen(self, cell: str) -> str:
        return f"{self.view}({cell})" if self.view else cell


class Expressions:
    def __init__(self, code: Code, file: ast.RuleFile) -> None:
        self.code = code
        self.file = file
        self.groups: dict[str, str] = {}
        """The variable that holds each named group of the rule at hand."""
        self._texts: dict[tuple[tuple[ast.Operand, ...], bool], frozenset[str]] = {}

    def texts(self, test: ast.Test) -> frozenset[str]:
        """The fixed values that a test names, itself or through word lists; folded for `~`."""
        key = test.operands, test.loose
        if key not in self._texts:
            texts = {operand.text for operand in test.operands if isinstance(operand, ast.Literal)}
            texts.update(*(self.file.lists[o.name] for o in test.operands if isinstance(o, ast.ListName)))
            self._texts[key] = frozenset(map(fold, texts) if test.loose else texts)
        return self._texts[key]

    def choice(self, test: ast.Test) -> Choice | None:
        """What the test asks, leaving `negated` aside, if it is that simple."""
        if test.field.kind != "column" or not _is_fixed(test):
            return None
        texts = self.texts(test)
        subtypes = [isinstance(operand, ast.Literal) and operand.subtypes for operand in test.operands]
        plain = not any(map(_HAS_TWIN.search, texts))
        if not any(subtypes):
            return Choice(test.field.name, "fold" if test.loose else "" if plain else "nfc", texts)
        if all(subtypes) and plain and not test.loose and not any(":" in text for text in texts):
            return Choice(test.field.name, "universal", texts)
        return None

    def feature_hint(self, test: ast.Test) -> Choice | None:
        """Pieces of text, one of which FEATS must hold for the test to pass."""
        if test.field.kind != "feature" or test.negated or test.loose:
            return None
        if not test.operands:
            texts = frozenset([test.field.name])
        elif all(isinstance(operand, ast.Literal) and not operand.subtypes for operand in test.operands):
            texts = self.texts(test)
        else:
            return None
        return None if any(map(_HAS_TWIN.search, texts)) else Choice("feats", JOINED, texts)

    def among(self, expression: str, values: frozenset[str]) -> str:
        if len(values) == 1:
            return f"{expression} == {self.code.constant(min(values))}"
        return f"{expression} in {self.code.constant(values)}"

    def brackets(self, line: ast.Line, word: str, words: Words) -> list[str]:
        """The conditions of a line's brackets."""
        if len(line.brackets) == 1:
            return self.tests(list(line.brackets[0]), word, words)
        each = [all_of(self.tests(list(bracket), word, words)) for bracket in line.brackets]
        return [any_of(each)] if each else []

    def tests(self, tests: list[ast.Test], word: str, words: Words) -> list[str]:
        return [self.test(test, word, words) for test in sorted(tests, key=self._cost)]

    def _cost(self, test: ast.Test) -> tuple[int, float]:
        choice = self.choice(test)
        if choice:
            return bool(choice.view), 1 - choice.share() if test.negated else choice.share()
        return 1 if test.field.kind == "feature" and _is_fixed(test) else 2, 0.5

    def test(self, test: ast.Test, word: str, words: Words) -> str:
        holds = self._holds(test, word, words)
        return f"not {holds}" if test.negated else holds

    def _holds(self, test: ast.Test, word: str, words: Words) -> str:
        field, constant = test.field, self.code.constant
        if choice := self.choice(test):
            return self.among(choice.seen(f"{field.name}[{word}]"), choice.values)
        if not test.operands:
            if field.kind == "feature":
                return f"{constant(field.name)} in facts(feats[{word}])"
            return f"{field.name}[{word}] != '_'" if field.kind == "column" else self.cells(field, word)

        ways = []
        cells = self.cells(field, word)
        texts = self.texts(test)
        prefixes = [o.text + ":" for o in test.operands if isinstance(o, ast.Literal) and o.subtypes]
        view = "fold" if test.loose else "nfc"
        if texts and field.kind == "feature" and not test.loose:
            wanted = frozenset(f"{field.name}={text}" for text in texts)
            facts = f"facts(feats[{word}])"
            one = f"{constant(min(wanted))} in {facts}"
            ways.append(one if len(wanted) == 1 else f"not {constant(wanted)}.isdisjoint({facts})")
        elif texts and field.kind == "column":
            ways.append(self.among(f"{view}({field.name}[{word}])", texts))
        elif texts:
            parts = f"with_parts({cells})" if field.kind == "feature" else cells
            ways.append(f"not {constant(texts)}.isdisjoint(map({view}, {parts}))")
        if prefixes:
            starts = constant(tuple(map(fold, prefixes) if test.loose else prefixes))
            first = f"{field.name}[{word}]" if field.kind == "column" else f"''.join({cells}[:1])"
            ways.append(f"{view}({first}).startswith({starts})")
        for operand in test.operands:
            if isinstance(operand, ast.Regex):
                matches = f"{constant(re.compile(operand.pattern))}.fullmatch"
                one = f"{matches}(nfc({field.name}[{word}]))"
                ways.append(one if field.kind == "column" else f"any(map({matches}, map(nfc, {cells})))")
            elif not isinstance(operand, ast.Literal | ast.ListName):
                ways.append(f"same({self._read(field, word)}, {self.value(operand, words)}, {test.loose})")
        return any_of(ways)

    def cells(self, field: ast.Field, word: str) -> str:
        """A list of the values that a field has: none, one or, for a repeated key, several."""
        if field.kind == "column":
            return f"[{field.name}[{word}]]"
        if field.kind == "comment":
            return f"listed(s.comment({self.code.constant(field.name)}))"
        return f"values({_holder(field)}[{word}], {self.code.constant(field.name)})"

    def _read(self, field: ast.Field, word: str) -> str:
        if field.kind == "column":
            return (
                f"(nfc(form[{word}]) or None)" if field.name == "form" else f"present({field.name}[{word}])"
            )
        if field.kind == "comment":
            return f"present(s.comment({self.code.constant(field.name)}) or '')"
        return f"item({_holder(field)}[{word}], {self.code.constant(field.name)})"

    def value(self, value: ast.Value, words: Words) -> str:
        """Text in NFC, or None where the value is absent."""
        match value:
            case ast.Literal():
                return self.code.constant(value.text)
            case ast.Copy():
                return self._read(value.field, words[value.word])
            case ast.Group():
                return self.groups[value.name]
            case ast.Text():
                return f"joined({', '.join(self.value(part, words) for part in value.parts)})"
            case ast.Call(name, argument) if name in self.file.tables:
                return f"{self.code.constant(self.file.tables[name])}.get({self.value(argument, words)})"
            case ast.Call(name, argument):
                return f"recased({self.code.constant(name.lower())}, {self.value(argument, words)})"


def _holder(field: ast.Field) -> str:
    return "feats" if field.kind == "feature" else "misc"


def _is_fixed(test: ast.Test) -> bool:
    return bool(test.operands) and all(isinstance(o, ast.Literal | ast.ListName) for o in test.operands)


def is_local(test: ast.Test) -> bool:
    """Whether the test looks at no other word."""
    return not any(isinstance(part, ast.Copy) for operand in test.operands for part in ast.parts_of(operand))
