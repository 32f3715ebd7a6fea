"""A rule file with all that it imports, as one checked `RuleFile`."""

import os
import re
from dataclasses import replace

from treerewrite.errors import Diagnostic, Position, RuleError, TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.checker import check_example, check_rule
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.files import Files, clean, decode, first_word_line
from treerewrite.language.parser import MAX_NESTING, parse
from treerewrite.language.spelling import Spelling
from treerewrite.trees.fields import nfc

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


def _is_slot(node: ast.WordList | ast.Table | None) -> bool:
    """An empty word list or table only declares its name: one other, before or after it, may fill it."""
    return node is not None and not node.entries and node.path is None


def _cell(text: str) -> str:
    """A cell without the spaces and the quotes that a spreadsheet may put around it."""
    quoted = re.fullmatch(r'"((?:[^"]|"")+)"', text.strip())
    return quoted[1].replace('""', '"') if quoted else text.strip()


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
        self.definitions: dict[str, ast.WordList | ast.Table] = {}
        self.others: list[ast.Example | ast.Wals | ast.Promise] = []
        self.lines_left = 0

    def read(self, text: str, path: str, real: str, depth: int = 0) -> list[ast.Step]:
        self.remarks.texts[path] = text
        self.imported.add(real)
        self.importing[real] = path
        steps = self._steps(parse(text, path, self.remarks), depth)
        del self.importing[real]
        return steps

    def _steps(self, statements: list[ast.Statement], depth: int) -> list[ast.Step]:
        steps: list[ast.Step] = []
        for statement in statements:
            match statement:
                case ast.Rule():
                    steps.append(statement)
                    self._define(self.rules, statement, "a rule")
                case ast.Repeat() if depth == MAX_NESTING // 2:
                    self.remarks.error(
                        statement.at, f"'repeat' nests more than {depth} deep, which is the limit"
                    )
                case ast.Repeat():
                    steps.append(
                        replace(statement, steps=tuple(self._steps(list(statement.steps), depth + 1)))
                    )
                case ast.Import():
                    steps += self._import(statement, depth)
                case ast.Template():
                    self._define(self.templates, statement.rule, "a template")
                case ast.WordList() | ast.Table() if _is_slot(statement):
                    self.definitions.setdefault(statement.name, statement)
                case ast.WordList() | ast.Table():
                    if _is_slot(self.definitions.get(statement.name)):
                        del self.definitions[statement.name]
                    self._define(self.definitions, statement, "a word list or table")
                case _:
                    self.others.append(statement)
        return steps

    def _define[Named: ast.Rule | ast.WordList | ast.Table](
        self, known: dict[str, Named], node: Named, what: str
    ) -> None:
        first = known.setdefault(node.name, node)
        if first is not node:
            self.remarks.error(
                ast.position(node.name, node), f"{what} '{node.name}' is already at {first.at}"
            )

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
        tables = {
            name: self._table(node) for name, node in self.definitions.items() if isinstance(node, ast.Table)
        }
        lists = {name: frozenset(table) for name, table in tables.items()}
        for name in self.definitions:
            self._list(name, lists, ())
        own = [node for node in self.others if node.at.file == self.main]
        file = ast.RuleFile(
            self.main,
            self._expand_steps(steps),
            {name: self._expand_rule(template, (name,)) for name, template in self.templates.items()},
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
        self.lines_left = MAX_PATTERN_LINES
        pattern = self._expand(rule.pattern, inside)
        if self.lines_left < 0:
            self.remarks.error(
                rule.at, f"the pattern has more than {MAX_PATTERN_LINES} lines, which is the limit"
            )
            self.remarks.unread(None)
        return replace(rule, pattern=pattern)

    def _expand(self, pattern: ast.Pattern, inside: tuple[str, ...]) -> ast.Pattern:
        lines: list[ast.Line | ast.No | ast.Either | ast.Match] = []
        for line in pattern:
            self.lines_left -= 1
            if self.lines_left < 0:
                break
            match line:
                case ast.Match(name) if name in inside:
                    self.remarks.error(line.at, f"the template '{name}' matches itself, in a cycle")
                case ast.Match(name) if name in self.templates:
                    self.used_templates.add(name)
                    lines += self._expand(self.templates[name].pattern, (*inside, name))
                case ast.Match(name):
                    hint = " That is a rule." if name in self.rules else did_you_mean(name, self.templates)
                    self.remarks.undefined(
                        name, ast.position(name, line), f"there is no template '{name}'.{hint}"
                    )
                    lines.append(line)
                case ast.No():
                    lines.append(replace(line, lines=self._expand(line.lines, inside)))
                case ast.Either():
                    lines.append(
                        replace(line, alternatives=tuple(self._expand(a, inside) for a in line.alternatives))
                    )
                case _:
                    lines.append(line)
        return tuple(lines)

    def _rows(self, node: ast.WordList | ast.Table) -> list[tuple[Position, list[str]]]:
        """The cells of each line of the node's file that has any."""
        opened = self._open(node.path, node) if node.path is not None else None
        if not opened:
            return []
        path, _, text = opened
        self.remarks.texts[path] = text
        rows = []
        for number, line in enumerate(nfc(text).split("\n"), 1):
            at, cells = Position(path, number, 1), line.rstrip().split("\t")
            if not line.lstrip().startswith("#"):
                self._check_for_slips(at, cells)
            if line.strip():
                rows.append((at, list(map(_cell, cells))))
        return rows

    def _check_for_slips(self, at: Position, cells: list[str]) -> None:
        """What is a comment or a separator in a rule file would here be part of a word that never matches."""
        for cell in map(str.strip, cells):
            if _cell(cell) != cell:  # It is in quotes.
                continue
            if re.search(r"\s#", cell):
                cause = "a comment needs a line of its own in this file"
            elif re.search(r"\w,$", cell):
                cause = "this file needs no commas between its entries"
            else:
                continue
            self.remarks.error(at, f'{cause}. If all of it is the entry, write "{cell}" with the quotes')

    def _list(self, name: str, lists: dict[str, frozenset[str]], inside: tuple[str, ...]) -> frozenset[str]:
        node = self.definitions[name]
        if name in lists or not isinstance(node, ast.WordList):
            return lists[name]
        words = set()
        for at, cells in self._rows(node):
            if len(list(filter(None, cells))) > 1:
                self.remarks.error(
                    at, "a word list has one entry a line, but this line has a tab. Is it a table?"
                )
            words.add(cells[-1])
        for entry in node.entries:
            if isinstance(entry, ast.Literal):
                words.add(entry.text)
            elif entry.name in (name, *inside) or len(inside) > MAX_IMPORT_DEPTH:
                self.remarks.error(
                    entry.at, f"the word list '{entry.name}' takes in itself, or nests too deep"
                )
            elif entry.name in self.definitions:
                words |= self._list(entry.name, lists, (*inside, name))
            else:
                hint = did_you_mean(entry.name, self.definitions)
                self.remarks.undefined(entry.name, entry.at, f"there is no word list '{entry.name}'.{hint}")
        lists[name] = frozenset(words)
        return lists[name]

    def _table(self, node: ast.Table) -> dict[str, str]:
        table: dict[str, str] = {}
        for at, cells in [(key.at, [key.text, value.text]) for key, value in node.entries] + self._rows(node):
            if len(cells) == 1 and cells[0].startswith("#"):
                continue
            if len(cells) != 2:
                self.remarks.error(at, "a line of a table has a key, one tab and a value")
            elif table.setdefault(*cells) != cells[1]:
                self.remarks.error(
                    at, f"'{cells[0]}' is already in the table, with the value '{table[cells[0]]}'"
                )
        return table
