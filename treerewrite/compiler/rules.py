"""Compiling a checked file into a program."""

from itertools import count
from typing import assert_never

from treerewrite.compiler import optimiser
from treerewrite.compiler.actions import ActionCompiler
from treerewrite.compiler.expressions import Expressions, address, all_of
from treerewrite.compiler.names import OWN_EDGE, Clause, Scope, finds, match_slots, resolve
from treerewrite.compiler.patterns import PatternCompiler
from treerewrite.language import syntax as ast
from treerewrite.language.effects import effects_of
from treerewrite.matcher.program import Pattern, Program, Repeat, Rule, Stage
from treerewrite.matcher.text_tests import CellTest
from treerewrite.matcher.tokens import KeepForms
from treerewrite.matcher.word_index import MOST_IN_GROUP, Group, Need

_MOST_NEEDS = 6
"""More seldom rule out a sentence that these let by."""
_MOST_WAYS = 10


def compile_file(file: ast.RuleFile) -> Program:
    compiler = _Compiler(file)
    stages = compiler.stages(file.steps)
    regrouping = (str(rule.name) for rule in file.rules if any(effects_of(a).regroups for a in rule.actions))
    return Program(
        tuple(compiler.names), stages, compiler.most_slots, compiler.index.groups, next(regrouping, "")
    )


class _Compiler:
    def __init__(self, file: ast.RuleFile) -> None:
        self.expressions = Expressions(file)
        self.index = _Index(file, self.expressions)
        self.names: list[str] = []
        self.most_slots = 0
        self.pool_numbers = count()

    def stages(self, steps: tuple[ast.Step, ...]) -> list[Stage]:
        stages: list[Stage] = []
        for step in steps:
            match step:
                case ast.Rule():
                    stages.append(self._rule(step))
                case ast.Repeat():
                    names = [str(rule.name) for rule in ast.rules_of(step.steps)]
                    stages.append(Repeat(self.stages(step.steps), names, step.at))
                case ast.Import():
                    raise AssertionError("loading replaces an import with the file's rules")
                case _:
                    assert_never(step)
        return stages

    def _rule(self, rule: ast.Rule) -> Rule:
        scope = Scope()
        self.expressions.start_rule(rule)
        pattern = self._pattern(rule, scope)
        tokens = {line.name for line in ast.all_lines(rule.pattern) if line.relation == "token"}
        actions = list(map(ActionCompiler(scope, self.expressions, tokens).action, rule.actions))
        self.most_slots = max(self.most_slots, scope.new_slot())
        self.names.append(str(rule.name))
        return Rule(len(self.names) - 1, self.names[-1], pattern, actions, rule.at)

    def _pattern(self, rule: ast.Rule, scope: Scope) -> Pattern:
        clauses = resolve(rule.pattern, scope)
        compiler = PatternCompiler(self.expressions, scope, self.pool_numbers)
        slots = match_slots(clauses)
        can_spoil = bool(slots) and optimiser.can_undo_its_matches(rule)
        at_turn = [compiler.check(clauses, 1 if slots else 0, was_listed=True, can_spoil=can_spoil)]
        if groups := _groups_used(rule):
            at_turn += compiler.captures(clauses, groups)
        if in_tokens := _words_put_in_tokens(rule, scope):
            at_turn.append(KeepForms(in_tokens))
        reads_graph = any(line.follows_an_edge for line in ast.all_lines(rule.pattern))
        search, labels = compiler.listing(clauses, rule.once), _labels(clauses, scope)
        return Pattern(
            compiler.steps, self.index.needs(rule), search, slots, all_of(at_turn), labels, reads_graph
        )


class _Index:
    """The columns that the file's rules start from, with every test on them that a rule needs."""

    def __init__(self, file: ast.RuleFile, expressions: Expressions) -> None:
        self.expressions = expressions
        self.groups: list[Group] = []
        self.places: dict[CellTest, tuple[int, int]] = {}
        cheapest = [needs[0] for needs in map(_needs_of_words, file.rules) if needs]
        self.columns = {address(test.field)[0] for need in cheapest for test, _ in need}

    def needs(self, rule: ast.Rule) -> Need | None:
        then = None
        for need in reversed(_needs_of_words(rule)):
            if len(need) <= _MOST_WAYS and all(address(test.field)[0] in self.columns for test, _ in need):
                otherwise = None
                for test, whose in need[1:]:
                    otherwise = Need(*self._place(test), whose, otherwise, None)
                then = Need(*self._place(need[0].test), need[0].whose, otherwise, then)
        return then

    def _place(self, written: ast.Test) -> tuple[int, int]:
        """A test's group, and its bit there."""
        test = self.expressions.cell_test(written)
        if test not in self.places:
            with_room = (g for g in self.groups if g.column == test.column and len(g.tests) < MOST_IN_GROUP)
            group = next(with_room, None)
            if group is None:
                self.groups.append(group := Group(test.column, []))
            self.places[test] = self.groups.index(group), 1 << len(group.tests)
            group.tests.append(test)
        return self.places[test]


def _needs_of_words(rule: ast.Rule) -> list[optimiser.Need]:
    needs = optimiser.needs(rule.pattern)
    return [need for need in needs if all(test.field.kind != "comment" for test, _ in need)][:_MOST_NEEDS]


def _groups_used(rule: ast.Rule) -> set[str]:
    settings = [setting for action in rule.actions for setting in ast.settings_of(action)]
    return {part.name for s in settings for part in ast.parts_of(s.value) if isinstance(part, ast.Group)}


def _words_put_in_tokens(rule: ast.Rule, scope: Scope) -> list[int]:
    made = (action for action in rule.actions if isinstance(action, ast.MakeToken))
    return [scope.slots[name] for each in made for name in (each.word, *each.others) if name in scope.slots]


def _labels(clauses: list[Clause], scope: Scope) -> list[tuple[str, int, bool]]:
    labels = {slot: str(name) for name, slot in scope.slots.items() if not name.endswith(OWN_EDGE)}
    for nth, find in enumerate(finds(clauses), 1):
        if find.new or find.line.relation == "head":
            labels.setdefault(find.slot, f"{find.line.relation}#{nth}")
    return [(label, slot, slot in scope.groups) for slot, label in labels.items()]
