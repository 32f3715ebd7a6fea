"""A sentence on its way out, as each repair sees it: the nodes that were read, and those to be written."""

from collections.abc import Iterable
from typing import Final, final

from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import with_item
from treerewrite.trees.layout import ID, MISC
from treerewrite.trees.nodes import Token
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.sentence import Sentence

Run = tuple[int, int]
"""The first and the last place of some neighbouring nodes."""
Values = dict[int, str]
"""What each node has in one column, or under one key of MISC. Nodes that have nothing are left out."""


@final
class Order:
    """Some nodes in the order of the input, and in that of the output."""

    def __init__(self, given: list[int], written: list[int], first_added: int) -> None:
        self.given: Final = given
        self.written: Final = written
        self.place: Final = {node: at for at, node in enumerate(written)}
        """Where each node is in `written`."""
        self._first_added: Final = first_added

    def is_added(self, node: int) -> bool:
        return node >= self._first_added

    def runs(self, members: Iterable[int]) -> list[Run]:
        """Where those of the members that are left stand. What is added between two of them joins them."""
        runs: list[Run] = []
        for at in sorted([self.place[node] for node in members if node in self.place]):
            if runs and self._has_only_added(runs[-1][1] + 1, at):
                runs[-1] = (runs[-1][0], at)
            else:
                runs.append((at, at))
        return runs

    def _has_only_added(self, start: int, end: int) -> bool:
        while start < end and self.is_added(self.written[start]):
            start += 1
        return start == end

    def stand_in(self, node: int) -> int:
        """The node itself if it is left; else the next one of the input that is, or the nearest before."""
        if node in self.place:
            return node
        at = self.given.index(node)
        for other in self.given[at:] + self.given[:at][::-1]:
            if other in self.place:
                return other
        return self.written[0]


@final
class Draft:
    """Repairs read values as the rules left them, and write to `cells`, which are not the sentence's own."""

    def __init__(self, s: Sentence, cells: Cells, numbering: Numbering, tokens: list[Token]) -> None:
        self.sentence: Final = s
        self.cells: Final = cells
        self.numbering: Final = numbering
        self.tokens: Final = tokens
        """The multiword tokens that are written."""
        words = list(range(1, s.size + 1))
        self.words: Final = Order(words, list(s.tree.order()), cells.given_rows)
        self.nodes = self.words
        """The words and the empty nodes."""
        if cells.given_rows - 1 - len(s.tokens) > s.size or len(numbering.nodes) > s.tree.length:
            empty = [row for row in range(s.size + 1, cells.given_rows) if "." in cells.given(row, ID)]
            given = sorted(words + empty, key=cells.line_start)
            self.nodes = Order(given, list(numbering.nodes), cells.given_rows)
        self._lines: Final = {*self.nodes.written, *[token.node for token in tokens]}
        self.misc: Final[dict[str, Values]] = {}
        """The values under each key, deleted nodes included. Read them; `set_items` writes."""
        for node, misc in self.column(MISC).items():
            for item in misc.split("|"):
                key, _, value = item.partition("=")
                if value:
                    self.misc.setdefault(key, {}).setdefault(node, value)

    def column(self, column: int) -> Values:
        values: Values = {}
        for node in range(1, len(self.sentence.tree.heads)):
            value = self.cells.peek(node, column)
            if value != "_":
                values[node] = value
        return values

    def set_column(self, column: int, values: Values) -> None:
        """Give these nodes these cells."""
        for node, value in values.items():
            if node in self._lines and value != self.cells.peek(node, column):
                self.cells.set(node, column, value)

    def set_items(self, key: str, values: Values) -> None:
        """Give these nodes these values under a key of MISC, and all others none."""
        old = self.misc.get(key, {})
        for node in {*old, *values}:
            value = values.get(node) or None
            if value != old.get(node) and node in self._lines:
                self.cells.set(node, MISC, with_item(self.cells.peek(node, MISC), key, value))

    def items_on_words(self, key: str) -> Values:
        """The values under a key, where that of a multiword token counts as its first word's."""
        values = self.misc[key].copy()
        for token in self.sentence.tokens:
            if token.node in values and token.first not in values:
                values[token.first] = values.pop(token.node)
        return values
