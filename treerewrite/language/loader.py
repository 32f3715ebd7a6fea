"""A rule file with all that it imports, as one checked `RuleFile`."""

import os
from dataclasses import replace

from treerewrite.errors import Diagnostic, Position, RuleError, TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.adaptation import Adaptation, adapted
from treerewrite.language.checker import check_joins, check_rule
from treerewrite.language.definitions import Definitions
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.example_checker import check_example
from treerewrite.language.files import Files, clean, decode, first_word_line
from treerewrite.language.parser import MAX_NESTING, parse
from treerewrite.language.spelling import Spelling
from treerewrite.language.subjects import with_subjects_settled

MAX_IMPORT_DEPTH = 50
MAX_PATTERN_LINES = 200


def load_file(text: str, name: str, files: Files | None = None) -> tuple[ast.RuleFile, list[Diagnostic]]:
    """The checked file and its warnings, or a RuleError. Imports are looked for beside `name`."""
    if line := first_word_line(text):
        at = Position(name, line, 1)
        raise RuleError([Diagnostic(at, "this is CoNLL-U, not a rule file. The rules come before the input")])
    loader = _Loader(files or Files(), name)
    steps = loader.read(clean(text), name, os.path.realpath(name))
    return loader.finish(steps), loader.remarks.finish()


class _Loader:
    def __init__(self, files: Files, main: str) -> None:
        self.files = files
        self.main = main
        self.remarks = Remarks()
        self.importing: dict[str, str] = {}
        self.imported: set[str] = set()
        self.rules: dict[str, ast.Rule] = {}
        self.templates: dict[str, ast.Rule] = {}
        self.used_templates: set[str] = set()
        self.definitions = Definitions(self._open, self.remarks)
        self.adaptations: list[Adaptation] = []
        self.replaced: dict[tuple[str, str, type], Position] = {}
        self.others: list[ast.Example | ast.Wals | ast.Promise] = []
        self.expanding = ""
        self.lines_left = 0

    def read(self, text: str, path: str, real: str, depth: int = 0) -> list[ast.Step]:
        self.remarks.texts[path] = text
        self.imported.add(real)
        self.importing[real] = path
        statements = parse(text, path, self.remarks)
        steps = self._steps(statements, depth)
        # A file adapts what it imports, wherever the imports stand in it.
        for statement in statements:
            self._adapt(statement)
        del self.importing[real]
        return steps

    def _steps(self, statements: list[ast.Statement], depth: int) -> list[ast.Step]:
        steps: list[ast.Step] = []
        for statement in statements:
            match statement:
                case ast.Rule():
                    steps += [] if statement.turn else [statement]
                    self._define(self.rules, statement, "rule")
                case ast.Repeat() if depth == MAX_NESTING // 2:
                    self.remarks.error(
                        statement.at, f"'repeat' nests more than {depth} deep, which is the limit"
                    )
                case ast.Repeat():
                    for inner in statement.steps:
                        if isinstance(inner, ast.Rule) and inner.turn:
                            self.remarks.error(
                                inner.turn.at, "a rule inside 'repeat' runs where it is written"
                            )
                    steps.append(
                        replace(statement, steps=tuple(self._steps(list(statement.steps), depth + 1)))
                    )
                case ast.Import():
                    steps += self._import(statement, depth)
                case ast.Template():
                    self._define(self.templates, statement.rule, "template")
                case ast.WordList() | ast.Table() if not statement.amendment:
                    self.definitions.define(statement)
                case ast.Example() | ast.Wals() | ast.Promise():
                    self.others.append(statement)
        return steps

    def _define(self, known: dict[str, ast.Rule], node: ast.Rule, what: str) -> None:
        first = known.setdefault(node.name, node)
        if first is not node:
            advice = f". To take its place, write 'replace {what}'" * (first.at.file != node.at.file)
            message = f"a {what} '{node.name}' is already at {first.at}{advice}"
            self.remarks.error(ast.position(node.name, node), message)

    def _adapt(self, statement: ast.Statement) -> None:
        match statement:
            case ast.Skip() | ast.Rule(turn=ast.Place()):
                self.adaptations.append(statement)
            case ast.WordList() | ast.Table() if statement.amendment:
                self.definitions.amend(statement)
            case ast.Replacement(new):
                node = new.rule if isinstance(new, ast.Template) else new
                first = self.replaced.setdefault((node.at.file, node.name, type(new)), node.at)
                if first != node.at:
                    self.remarks.error(node.at, f"'{node.name}' is already replaced on line {first.line}")
                elif isinstance(new, ast.Rule):
                    self.adaptations.append(statement)
                elif isinstance(new, ast.Template):
                    self._replace_template(new.rule)
                else:
                    self.definitions.replace(new)

    def _replace_template(self, new: ast.Rule) -> None:
        if new.name not in self.templates:
            message = f"there is no template '{new.name}'.{did_you_mean(new.name, self.templates)}"
            self.remarks.undefined(new.name, ast.position(new.name, new), message)
            return
        # In the new one, `match NAME` means the old one.
        old = self.templates[new.name].pattern
        lines: list[ast.Line | ast.No | ast.Either | ast.Match] = []
        for line in new.pattern:
            lines += old if line == ast.Match(new.name) else [line]
        self.templates[new.name] = replace(new, pattern=tuple(lines))

    def _open(self, name: str, node: ast.Node) -> tuple[str, str, str] | None:
        """The path, real path and text of a file that a statement names."""
        try:
            path, real, data = self.files.find(name, os.path.dirname(node.at.file))
            return path, real, decode(data, path)
        except RuleError as error:
            self.remarks.error(*error.diagnostics[0][:2])
        except TreerewriteError as error:
            self.remarks.error(ast.position(name, node), str(error))
        return None

    def _import(self, statement: ast.Import, depth: int) -> list[ast.Step]:
        opened = self._open(statement.path, statement)
        if opened:
            path, real, text = opened
            if real in self.importing:
                circle = " -> ".join(
                    [*list(self.importing.values())[list(self.importing).index(real) :], path]
                )
                self.remarks.error(statement.at, f"the imports form a cycle: {circle}")
                return []
            if real in self.imported:
                return []
            if len(self.importing) <= MAX_IMPORT_DEPTH:
                return self.read(text, path, real, depth)
            self.remarks.error(
                statement.at, f"imports nest more than {MAX_IMPORT_DEPTH} deep, which is the limit"
            )
        self.remarks.unread(None)
        return []

    def finish(self, steps: list[ast.Step]) -> ast.RuleFile:
        expanded = self._expand_steps(adapted(tuple(steps), self.adaptations, self.remarks))
        templates = {name: self._expand_rule(template, (name,)) for name, template in self.templates.items()}
        lists, tables = self.definitions.contents([*ast.rules_of(expanded), *templates.values()])
        own = [node for node in self.others if node.at.file == self.main]
        file = ast.RuleFile(
            self.main,
            expanded,
            templates,
            lists,
            tables,
            tuple(node for node in own if isinstance(node, ast.Example)),
            tuple(node for node in own if isinstance(node, ast.Promise)),
            tuple(node for node in self.others if isinstance(node, ast.Wals)),
            self.remarks.texts,
        )
        # A template that is matched is checked there. An imported one that nothing uses may well need
        # word lists that this file has no reason to supply.
        promised = {name for rule in file.rules for name in rule.yields}
        alone = [
            template
            for name, template in file.templates.items()
            if name in promised or (name not in self.used_templates and template.at.file == self.main)
        ]
        spelling = Spelling(file)
        for rule in file.rules + alone:
            check_rule(rule, file, spelling, self.remarks)
        for example in file.examples + tuple(e for t in file.templates.values() for e in t.examples):
            check_example(example, spelling, self.remarks)
        check_joins(file.steps, self.remarks)
        return file

    def _expand_steps(self, steps: list[ast.Step] | tuple[ast.Step, ...]) -> tuple[ast.Step, ...]:
        return tuple(
            replace(step, steps=self._expand_steps(step.steps))
            if isinstance(step, ast.Repeat)
            else self._expand_rule(step, ())
            for step in steps
            if not isinstance(step, ast.Import)
        )

    def _expand_rule(self, rule: ast.Rule, inside: tuple[str, ...]) -> ast.Rule:
        self.expanding, self.lines_left = rule.name, MAX_PATTERN_LINES
        pattern = self._expand(rule.pattern, inside)
        if self.lines_left < 0:
            self.remarks.error(
                rule.at, f"the pattern has more than {MAX_PATTERN_LINES} lines, which is the limit"
            )
            self.remarks.unread(None)
        return with_subjects_settled(replace(rule, pattern=pattern), self.remarks)

    def _expand(self, pattern: ast.Pattern, inside: tuple[str, ...]) -> ast.Pattern:
        lines: list[ast.Line | ast.No | ast.Either | ast.Match] = []
        for line in pattern:
            self.lines_left -= 1
            if self.lines_left < 0:
                break
            match line:
                case ast.Match(name) if name in inside:
                    self.remarks.error(line.at, f"'{name}' matches itself, in a cycle")
                case ast.Match(name) if name in self.templates:
                    self.used_templates.add(name)
                    lines += self._expand(self.templates[name].pattern, (*inside, name))
                case ast.Match(name) if name in self.rules:
                    lines += self._expand(self.rules[name].pattern, (*inside, name))
                case ast.Match(name):
                    hint = did_you_mean(name, [*self.templates, *self.rules])
                    self.remarks.undefined(
                        name, ast.position(name, line), f"there is no template '{name}'.{hint}"
                    )
                    lines.append(line)
                case ast.Line("chance"):
                    lines.append(replace(line, draw=f"{self.expanding} {self.lines_left}"))
                case ast.No():
                    lines.append(replace(line, lines=self._expand(line.lines, inside)))
                case ast.Either():
                    lines.append(
                        replace(line, alternatives=tuple(self._expand(a, inside) for a in line.alternatives))
                    )
                case _:
                    lines.append(line)
        return tuple(lines)
