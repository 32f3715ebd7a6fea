"""From a `Sentence` back to its lines. Only the cells that differ are made anew; the rest is copied."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from treerewrite.trees import references
from treerewrite.trees.cells import Cells
from treerewrite.trees.layout import COLUMNS, DEPS, FIRST_EXTRA, HEAD, ID, LACKING
from treerewrite.trees.nodes import Token
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.scanning import DASH, NEWLINE, TAB, UNDERSCORE, copy, write_number
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spacing import Spacing
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.tree import GONE


def write_sentence(s: Sentence) -> bytes:
    """The sentence's lines, without the last line break. One that no edit altered is as it came."""
    if not s.edits:
        return s.cells.block
    out = BytesWriter()
    numbering = Numbering(s.tree, s.size, s.empty_nodes)
    cells, tokens = s.cells, s.tokens
    if numbering.reshaped or s.respelt or s.spaced:
        spacing = Spacing(s)
        spacing.write_comments(out)
        cells, tokens = spacing.cells, spacing.tokens
    else:
        out.write(s.comment_bytes())
    cells = references.repaired(s, cells, numbering, tokens)
    _Lines(out, s, cells, numbering).write(tokens)
    out.truncate(len(out) - 1)
    return out.getvalue()


def written_nodes(s: Sentence) -> list[int]:
    """The node of each line that `write_sentence` writes, apart from the comments."""
    token_before = {token.first: token.node for token in whole_tokens(s)}
    nodes: list[int] = []
    for node in Numbering(s.tree, s.size, s.empty_nodes).nodes:
        if node in token_before:
            nodes.append(token_before[node])
        nodes.append(node)
    return nodes


@final
class _Lines:
    """Writes lines, each with its line break. Input that stays is copied in the longest runs possible."""

    def __init__(self, out: BytesWriter, s: Sentence, cells: Cells, numbering: Numbering) -> None:
        self._out: Final = out
        self._s: Final = s
        self._cells: Final = cells
        self._numbering: Final = numbering
        self._graph: Final = s.graph()
        self._block: Final = cells.block + b"\n"
        self._run_start: i64 = 0
        self._run_end: i64 = 0
        self._is_revised = vec[u8]([0] * len(s.tree.heads))
        for word in s.revised:
            self._is_revised[word] = 1

    def write(self, tokens: list[Token]) -> None:
        token_before = vec[i64]([-1] * len(self._is_revised))
        for nth, token in enumerate(tokens):
            token_before[token.first] = nth
        for node in self._numbering.nodes:
            if token_before[node] >= 0:
                self._write_token(tokens[token_before[node]])
            if node < self._cells.given_rows:
                self._write_given(node)
            else:
                self._write_added(node)
        self._flush()

    def _write_token(self, token: Token) -> None:
        cells, numbers = self._cells, self._numbering.numbers
        self._begin_line(token.node)
        for column in cells.layout.columns:
            if column == ID and numbers[token.first] != token.first:
                self._skip_cell(token.node, ID)
                write_number(self._out, numbers[token.first])
                self._out.append(DASH)
                write_number(self._out, numbers[token.last])
            elif cells.is_set(token.node, column):
                self._skip_cell(token.node, column)
                cells.write(self._out, token.node, column)
        self._end_line(token.node)

    def _write_given(self, node: i64) -> None:
        cells, numbering = self._cells, self._numbering
        head = self._s.tree.heads[node]
        new_id = numbering.is_renumbered(node)
        new_head = head != GONE and (self._is_revised[node] != 0 or numbering.is_renumbered(head))
        new_deps = self._graph.exists and self._graph.is_stale(node, numbering)
        self._begin_line(node)
        if new_id or new_head or new_deps or cells.has_set(node):
            for column in cells.layout.columns:
                if column == ID:
                    differs = new_id
                elif column == HEAD:
                    differs = new_head
                elif column == DEPS:
                    differs = new_deps
                else:
                    differs = cells.is_set(node, column)
                if differs:
                    self._skip_cell(node, column)
                    self._write_cell(node, column)
            if not cells.layout.plain:
                self._refuse_lacking_columns(node)
        self._end_line(node)

    def _write_added(self, word: i64) -> None:
        self._flush()
        for column in self._cells.layout.columns:
            if column == DEPS and not (self._graph.exists and self._graph.edges(word)):
                self._out.write(b"_")
            else:
                self._write_cell(word, column)
            self._out.append(TAB)
        self._out[len(self._out) - 1] = NEWLINE

    def _write_cell(self, node: i64, column: i64) -> None:
        if column == ID:
            self._numbering.write(self._out, node)
        elif column == HEAD and self._s.tree.is_unattached(node):
            self._out.append(UNDERSCORE)
        elif column == HEAD:
            write_number(self._out, self._numbering.numbers[self._s.tree.heads[node]])
        elif column == DEPS:
            self._graph.write(self._out, node, self._numbering)
        else:
            self._cells.write(self._out, node, column)

    def _refuse_lacking_columns(self, node: i64) -> None:
        cells = self._cells
        for column in range(FIRST_EXTRA):
            if cells.layout.positions[column] == LACKING and cells.text(node, column) != "_":
                raise self._s.failure(
                    f"the rules write to {COLUMNS[column]}, but global.columns gives this file no such column"
                )

    # The run of input that is yet to be copied

    def _begin_line(self, node: i64) -> None:
        start = self._cells.line_start(node)
        if start != self._run_end:
            self._flush()
            self._run_start = start

    def _skip_cell(self, node: i64, column: i64) -> None:
        """Copy the input up to a cell, and go on after it."""
        self._run_end = self._cells.start(node, column)
        self._flush()
        self._run_start = self._cells.end(node, column)

    def _end_line(self, node: i64) -> None:
        self._run_end = self._cells.line_end(node)

    def _flush(self) -> None:
        if self._run_start < self._run_end:
            copy(self._out, self._block, self._run_start, self._run_end)
        self._run_start = self._run_end
