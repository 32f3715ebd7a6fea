"""Compiling tests into conditions, and values into the objects that read them."""

from collections.abc import Callable, Iterable, Mapping
from typing import assert_never

from treerewrite.compiler import optimiser
from treerewrite.language import syntax as ast
from treerewrite.matcher import conditions, values
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.text_tests import Accepted, CellTest, Regex
from treerewrite.trees import fields

Slots = Mapping[str, int]
"""The slot of each named word."""


def all_of(parts: list[Condition]) -> Condition:
    return _balanced(conditions.And, parts) if parts else conditions.Always()


def any_of(parts: list[Condition]) -> Condition:
    return _balanced(conditions.Or, parts)


def _balanced(join: Callable[[Condition, Condition], Condition], parts: list[Condition]) -> Condition:
    """Joined two by two, so that any number of parts makes a shallow tree."""
    half = len(parts) // 2
    return join(_balanced(join, parts[:half]), _balanced(join, parts[half:])) if half else parts[0]


def address(field: ast.Field) -> tuple[int, str]:
    return fields.address(str(field))


class Expressions:
    """For one file. Tests that are spelt alike become one object, and so share what they have learnt."""

    def __init__(self, file: ast.RuleFile) -> None:
        self.file = file
        self._cell_tests: dict[tuple[object, ...], CellTest] = {}
        self._loose_tables: set[str] = set()

    def start_rule(self, rule: ast.Rule) -> None:
        """A rule that finds a word among a table's keys with `~` looks it up in the same way."""
        tests = [test for line in ast.all_lines(rule.pattern) for test in line.tests() if test.loose]
        self._loose_tables = {o.name for test in tests for o in test.operands if isinstance(o, ast.ListName)}

    def brackets(self, brackets: Iterable[Iterable[ast.Test]], slot: int, slots: Slots) -> list[Condition]:
        """The conditions of a line's brackets, any one of which must hold."""
        each = [
            [self.test(test, slot, slots) for test in sorted(bracket, key=optimiser.cost)]
            for bracket in brackets
        ]
        if len(each) > 1:
            return [any_of([all_of(bracket) for bracket in each])]
        return each[0] if each else []

    def test(self, test: ast.Test, slot: int, slots: Slots) -> Condition:
        computed = [o for o in test.operands if not isinstance(o, ast.Literal | ast.ListName | ast.Regex)]
        ways: list[Condition] = []
        if not computed or len(computed) < len(test.operands):
            if test.field.kind == "comment":
                ways.append(conditions.HasComment(str(test.field.name), self._accepted(test)))
            else:
                ways.append(conditions.Passes(slot, self.cell_test(test)))
        for operand in computed:
            ways.append(conditions.Same(_field_of(slot, test.field), self.value(operand, slots), test.loose))
        return conditions.Not(any_of(ways)) if test.negated else any_of(ways)

    def cell_test(self, test: ast.Test) -> CellTest:
        """The part of a test that looks at nothing but the field, leaving `negated` aside."""
        key = test.field, test.operands, test.loose
        if key not in self._cell_tests:
            self._cell_tests[key] = CellTest(*address(test.field), self._accepted(test), test.at)
        return self._cell_tests[key]

    def _accepted(self, test: ast.Test) -> Accepted | None:
        if not test.operands:
            return None
        texts: set[str] = set()
        prefixes: list[str] = []
        regexes = []
        for operand in test.operands:
            if isinstance(operand, ast.Literal):
                texts.add(str(operand.text))
                if operand.subtypes:
                    prefixes += [operand.text + ":", operand.text + "@"]
            elif isinstance(operand, ast.ListName):
                texts |= self.file.lists[operand.name]
            elif isinstance(operand, ast.Regex):
                regexes.append(Regex(operand.pattern))
        if test.loose:
            texts, prefixes = set(map(fields.fold, texts)), list(map(fields.fold, prefixes))
        return Accepted(frozenset(texts), tuple(prefixes), regexes, test.loose)

    def value(self, value: ast.Value, slots: Slots) -> values.Value:
        match value:
            case ast.Literal():
                return values.Constant(str(value.text))
            case ast.Copy():
                return _field_of(slots[value.word], value.field)
            case ast.Group():
                return values.Captured(str(value.name))
            case ast.Text():
                return values.Joined([self.value(part, slots) for part in value.parts])
            case ast.Call(name, argument) if name in self.file.tables:
                return values.Lookup(
                    self.file.tables[name], self.value(argument, slots), name in self._loose_tables
                )
            case ast.Call(name, argument):
                return values.Recased(name.lower(), self.value(argument, slots))
            case _:
                assert_never(value)


def _field_of(slot: int, field: ast.Field) -> values.Value:
    if field.kind == "comment":
        return values.Comment(str(field.name))
    return values.FieldOfWord(slot, *address(field))
