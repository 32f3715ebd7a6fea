"""The word lists, tables and lexicons of a rule file and its imports."""

import re
from collections.abc import Callable

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.lexicons import Lexicon, unquoted
from treerewrite.trees.fields import nfc

Definition = ast.WordList | ast.Table
Lists = dict[str, frozenset[str]]
Tables = dict[str, dict[str, str]]
_MAX_DEPTH = 50
_MORE_COLUMNS = '. For more columns under a header line, name the key: table NAME from "…" by lemma'


def _is_slot(node: Definition | None) -> bool:
    """An empty word list or table only declares its name: one other, before or after it, may fill it."""
    return node is not None and not node.entries and node.path is None


class Definitions:
    """`open_file` gives the path, real path and text of a file that a statement names."""

    def __init__(
        self, open_file: Callable[[str, ast.Node], tuple[str, str, str] | None], remarks: Remarks
    ) -> None:
        self.remarks = remarks
        self._open_file = open_file
        self._nodes: dict[str, Definition] = {}
        self._amendments: dict[str, list[Definition]] = {}

    def define(self, node: Definition) -> None:
        if _is_slot(self._nodes.get(node.name)) and not _is_slot(node):
            del self._nodes[node.name]
        first = self._nodes.setdefault(node.name, node)
        if first is not node and not _is_slot(node):
            advice = ". To add to it, write '+=' after its name" * (first.at.file != node.at.file)
            message = f"a word list or table '{node.name}' is already at {first.at}{advice}"
            self.remarks.error(ast.position(node.name, node), message)

    def replace(self, node: Definition) -> None:
        if node.amendment:
            self.remarks.error(node.at, f"write either 'replace' or '{node.amendment}'")
        elif self._exists(node):
            self._nodes[node.name] = node
            self._amendments.pop(node.name, None)

    def amend(self, node: Definition) -> None:
        if not self._exists(node):
            return
        first = self._nodes[node.name]
        if type(first) is not type(node):
            what = "a table" if isinstance(first, ast.Table) else "a word list"
            self.remarks.error(node.at, f"'{node.name}' is {what}")
        elif isinstance(node, ast.Table) and isinstance(first, ast.Table) and (node.key or first.key):
            self.remarks.error(node.at, "a lexicon cannot be amended. Use 'replace table' with another file")
        elif isinstance(node, ast.Table) and node.amendment == "-=":
            self.remarks.error(node.at, "a table takes only '+='. To have fewer entries, use 'replace table'")
        else:
            self._amendments.setdefault(node.name, []).append(node)

    def _exists(self, node: Definition) -> bool:
        if node.name not in self._nodes:
            message = f"there is no word list or table '{node.name}'.{did_you_mean(node.name, self._nodes)}"
            self.remarks.undefined(node.name, ast.position(node.name, node), message)
        return node.name in self._nodes

    def contents(self, rules: list[ast.Rule]) -> tuple[Lists, Tables]:
        """Of a lexicon, only the columns that these rules read become tables."""
        calls = [value for rule in rules for value in ast.values_of(rule) if isinstance(value, ast.Call)]
        lists: Lists = {}
        tables: Tables = {}
        for name, node in self._nodes.items():
            if isinstance(node, ast.Table) and node.key:
                lists[name] = self._lexicon(node, [call for call in calls if call.name == name], tables)
            elif isinstance(node, ast.Table):
                tables[name] = self._table(node)
                for amendment in self._amendments.get(name, ()):
                    assert isinstance(amendment, ast.Table)
                    tables[name] |= self._table(amendment)
                lists[name] = frozenset(tables[name])
                for call in calls:
                    if call.name == name and (call.more or call.column):
                        self.remarks.error(call.at, f"'{name}' has one key and one value. A lexicon has 'by'")
                        tables.setdefault(call.table, {})
        for name in self._nodes:
            self._list(name, lists, ())
        return lists, tables

    def _text(self, node: Definition) -> tuple[str, str] | None:
        opened = self._open_file(node.path, node) if node.path is not None else None
        if not opened:
            return None
        path, _, text = opened
        self.remarks.texts[path] = text
        return path, nfc(text)

    def _lexicon(self, node: ast.Table, calls: list[ast.Call], tables: Tables) -> frozenset[str]:
        found = self._text(node)
        lexicon = found and Lexicon(node, *found, self.remarks)
        for call in {(call.table, len(call.more)): call for call in calls}.values():
            tables[call.table] = lexicon.table_for(call) if lexicon else {}
        return lexicon.first_keys() if lexicon else frozenset()

    def _rows(self, node: Definition) -> list[tuple[Position, list[str]]]:
        """The cells of each line of the node's file that has any."""
        path, text = self._text(node) or ("", "")
        rows = []
        for number, line in enumerate(text.split("\n"), 1):
            at, cells = Position(path, number, 1), line.rstrip().split("\t")
            if not line.lstrip().startswith("#"):
                self._check_for_slips(at, cells)
            if line.strip():
                rows.append((at, list(map(unquoted, cells))))
        return rows

    def _check_for_slips(self, at: Position, cells: list[str]) -> None:
        """What is a comment or a separator in a rule file would here be part of a word that never matches."""
        for cell in map(str.strip, cells):
            if unquoted(cell) != cell:  # It is in quotes.
                continue
            if re.search(r"\s#", cell):
                cause = "a comment needs a line of its own in this file"
            elif re.search(r"\w,$", cell):
                cause = "this file needs no commas between its entries"
            else:
                continue
            self.remarks.error(at, f'{cause}. If all of it is the entry, write "{cell}" with the quotes')

    def _list(self, name: str, lists: Lists, inside: tuple[str, ...]) -> frozenset[str]:
        if name not in lists:
            words: set[str] = set()
            for node in [self._nodes[name], *self._amendments.get(name, ())]:
                assert isinstance(node, ast.WordList)
                named = self._words(node, lists, (*inside, name))
                words = words - named if node.amendment == "-=" else words | named
            lists[name] = frozenset(words)
        return lists[name]

    def _words(self, node: ast.WordList, lists: Lists, inside: tuple[str, ...]) -> set[str]:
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
            elif entry.name in inside or len(inside) > _MAX_DEPTH:
                self.remarks.error(
                    entry.at, f"the word list '{entry.name}' takes in itself, or nests too deep"
                )
            elif entry.name in self._nodes:
                words |= self._list(entry.name, lists, inside)
            else:
                hint = did_you_mean(entry.name, self._nodes)
                self.remarks.undefined(entry.name, entry.at, f"there is no word list '{entry.name}'.{hint}")
        return words

    def _table(self, node: ast.Table) -> dict[str, str]:
        table: dict[str, str] = {}
        for at, cells in [(key.at, [key.text, value.text]) for key, value in node.entries] + self._rows(node):
            if len(cells) == 1 and cells[0].startswith("#"):
                continue
            if len(cells) != 2:
                self.remarks.error(
                    at, "a line of a table has a key, one tab and a value" + _MORE_COLUMNS * (len(cells) > 2)
                )
            elif table.setdefault(*cells) != cells[1]:
                self.remarks.error(
                    at, f"'{cells[0]}' is already in the table, with the value '{table[cells[0]]}'"
                )
        return table
