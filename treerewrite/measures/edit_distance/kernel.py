"""Zhang and Shasha's tree edit distance with unit costs.

The recurrence is turned round to maximise a score. Mapping two nodes saves a deletion and an insertion, less
a relabelling if their labels differ, so the distance is both sizes less the best score. `gains[x, y]` is the
best score of two subtrees given that x maps to y. That has three benefits:

- With a leaf on either side the gain is known at once, so only keyroots with children need a table.
- A row of gains depends only on the row before. So the tables of one keyroot against *all* keyroots of the
  other tree lie side by side, and a row of them is one long loop. Each table starts from a floor above all
  that its left neighbour can reach, which restarts the running maximum.
- Only rows from before a subtree that is still open are needed again, so rows form a short stack.

Two roots with the same label can always map to one another, so only the forests below them are compared.
Mirroring both trees keeps their distance, and each pair is taken in the direction that has fewer cells.
"""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from treerewrite.errors import TreerewriteError
from treerewrite.interrupts import poll
from treerewrite.measures.edit_distance.postorder import MARK, Postorder, Side, find_tops

MAX_CELLS: Final = 1 << 28
"""The most that the sizes of two trees may multiply to. Their table then takes 1 GiB."""
_CELLS_BETWEEN_POLLS: Final = 1 << 22
_NO_LABEL: Final = -1


@final
class Comparison:
    """Compares trees of `a` with trees of `b`, in buffers that are large enough for each of some pairs."""

    def __init__(self, a: Postorder, b: Postorder, trees_a: list[int], trees_b: list[int]) -> None:
        self._a, self._b = a, b
        self._pairs = list(zip(trees_a, trees_b, strict=True))
        self._renamed = vec[i32]([MARK] * (len(b.codes) + 1))
        """The labels of b in a's numbering."""
        for label, code in b.codes.items():
            self._renamed[code] = i32(a.codes.get(label, _NO_LABEL))
        most_nodes = most_cells = most_columns = i64(1)
        for x, y in self._pairs:
            if not (0 <= x < a.count() and 0 <= y < b.count()):
                raise IndexError(f"there is no pair of trees {x} and {y}")
            n, m = a.size(x) + 1, b.size(y) + 1
            width = m + max(b.plain.widths[y], b.mirrored.widths[y])
            if n * m > MAX_CELLS or n * width > 4 * MAX_CELLS:
                raise TreerewriteError(
                    f"sentence {x + 1:,} and its fellow have {n - 1:,} and {m - 1:,} nodes, "
                    "too many to compare in memory. Is the text split into sentences?"
                )
            most_nodes, most_cells = max(most_nodes, max(n, m)), max(most_cells, n * m)
            most_columns = max(most_columns, width)
        self._gains = vec[i32]([0] * most_cells)
        self._rows = vec[i32]([0] * (2 * most_columns))
        self._column_nodes = vec[i64]([0] * most_columns)
        """The node of b that each column adds to its table's forest."""
        self._column_backs = vec[i64]([0] * most_columns)
        """The column of the forest without that node's subtree."""
        self._labels = vec[i32]([0] * most_nodes)
        self._below = vec[i64]([0] * most_nodes)
        """For each node of b, the column of the forest of all that is below it."""
        self._floors = vec[i32]([0] * most_nodes)
        self._tops = vec[i64]([0] * most_nodes)
        self._levels = vec[i64]([0] * most_nodes)
        self._cells_done: i64 = 0

    def distances(self) -> list[int]:
        a, b = self._a, self._b
        found: list[int] = []
        for x, y in self._pairs:
            n, m = a.size(x), b.size(y)
            if self._have_equal_roots(x, y):
                n, m = n - 1, m - 1
            side_a, side_b = a.plain, b.plain
            if a.mirrored.widths[x] * b.mirrored.widths[y] < side_a.widths[x] * side_b.widths[y]:
                side_a, side_b = a.mirrored, b.mirrored
            self._find_gains(side_a, a.starts[x], n, side_b, b.starts[y], m)
            found.append(n + m - self._forest_score(side_a, a.starts[x], n, side_b, b.starts[y], m))
        return found

    def mappings(self) -> list[dict[int, int]]:
        """For each pair, the word of b that each word of a maps to."""
        a, b = self._a, self._b
        table = vec[i32]([0] * len(self._gains))
        found: list[dict[int, int]] = []
        for x, y in self._pairs:
            self._find_gains(a.plain, a.starts[x], a.size(x), b.plain, b.starts[y], b.size(y))
            lefts_a = a.plain.lefts[a.starts[x] : a.starts[x + 1]]
            lefts_b = b.plain.lefts[b.starts[y] : b.starts[y + 1]]
            pairs: list[tuple[int, int]] = []
            for node, image in self._trace(lefts_a, lefts_b, table):
                word, other = a.words[a.starts[x] + node], b.words[b.starts[y] + image]
                if word and other:
                    pairs.append((int(word), int(other)))
            found.append(dict(sorted(pairs)))
        return found

    def _have_equal_roots(self, tree_a: i64, tree_b: i64) -> bool:
        """False also if either has no root, or several."""
        a, b = self._a, self._b
        if not a.size(tree_a) or not b.size(tree_b):
            return False
        x, y = a.starts[tree_a + 1] - 1, b.starts[tree_b + 1] - 1
        are_roots = a.plain.lefts[x] == 0 and b.plain.lefts[y] == 0
        return are_roots and a.plain.labels[x] == self._renamed[i64(b.plain.labels[y])]

    def _find_gains(self, side_a: Side, start_a: i64, n: i64, side_b: Side, start_b: i64, m: i64) -> None:
        """For the first n nodes of a tree of a, and the first m of one of b."""
        width = self._lay_out_tables(side_b, start_b, m)
        self._start_gains(side_a.labels, start_a, n, m)
        tops = self._tops
        find_tops(side_a.lefts, start_a, n, tops)
        for first in range(n - 1, -1, -1):
            if tops[first] > first and width:
                self._fill_tables(side_a.lefts, start_a, first, tops[first], m, width)

    def _forest_score(self, side_a: Side, start_a: i64, n: i64, side_b: Side, start_b: i64, m: i64) -> i64:
        """The best score of the two forests, from the gains of their subtrees."""
        width = self._lay_out_table(side_b.lefts, start_b, 0, m, m, 0)
        previous: i64 = 0
        for x in range(n):
            previous = self._add_node(x, i64(side_a.lefts[start_a + x]), previous, m, width)
        return i64(self._rows[previous + m])

    def _lay_out_tables(self, side: Side, start: i64, m: i64) -> i64:
        """Give each keyroot of b its columns, and say how many there are."""
        lefts, tops, levels = side.lefts, self._tops, self._levels
        find_tops(lefts, start, m, tops)
        width: i64 = 0
        for first in range(m):
            if tops[first] > first:
                levels[first] = width
                width = self._lay_out_table(lefts, start, first, tops[first], m, width)
        for y in range(m):
            self._labels[y] = self._renamed[i64(side.labels[start + y])]
            first = i64(lefts[start + y])
            self._below[y] = levels[first] + y - first if first < y else 0
            self._floors[y] = i32(2 * levels[first]) if first < y else 0
        return width

    def _lay_out_table(self, lefts: vec[i32], start: i64, first: i64, end: i64, m: i64, column: i64) -> i64:
        """The columns and first row for the nodes from `first` to `end`. Give the next free column.

        The first column is for the empty forest. Its node is a spare one with no gain.
        """
        nodes, backs, rows, floor = self._column_nodes, self._column_backs, self._rows, i32(2 * column)
        nodes[column], backs[column], rows[column] = m, column, floor
        for y in range(first, end):
            at = column + 1 + y - first
            nodes[at], backs[at], rows[at] = y, column + i64(lefts[start + y]) - first, floor
        return column + 1 + end - first

    def _start_gains(self, labels_a: vec[i32], start: i64, n: i64, m: i64) -> None:
        """What mapping two nodes gains by itself."""
        gains, labels_b = self._gains, self._labels[:m]
        cell: i64 = 0
        for x in range(n):
            own = labels_a[start + x]
            for label in labels_b:
                gains[cell] = 2 if label == own else 1
                cell += 1
            gains[cell] = 0
            cell += 1
            self._count(m)

    def _fill_tables(self, lefts: vec[i32], start: i64, first: i64, top: i64, m: i64, width: i64) -> None:
        """One keyroot of a against all of b."""
        previous: i64 = 0
        for x in range(first, top + 1):
            left = i64(lefts[start + x])
            if left == first and x != first:
                self._add_gains_below(x * (m + 1), previous, m)
            if x != top:
                previous = self._add_node(x, left, previous, m, width)

    def _add_gains_below(self, line: i64, row: i64, m: i64) -> None:
        gains, rows, below, floors = self._gains, self._rows, self._below, self._floors
        for y in range(m):
            gains[line + y] += rows[row + below[y]] - floors[y]

    def _add_node(self, x: i64, left: i64, previous: i64, m: i64, width: i64) -> i64:
        """From the row of a forest of a, make that of the forest with x too. Give where it starts."""
        if left == x:
            self._levels[x] = previous
        before = self._levels[left]  # The row from before x's subtree. Those after it are done with.
        current, line = before + width, x * (m + 1)
        if current + width > len(self._rows):
            self._rows = extend(self._rows, self._rows[:])
        gains, rows, nodes, backs = self._gains, self._rows, self._column_nodes, self._column_backs
        best: i32 = 0
        for column in range(width):
            mapped = rows[before + backs[column]] + gains[line + nodes[column]]
            best = max(best, max(rows[previous + column], mapped))
            rows[current + column] = best
        self._count(width)
        return current

    def _count(self, cells: i64) -> None:
        self._cells_done += cells
        if self._cells_done > _CELLS_BETWEEN_POLLS:
            self._cells_done = 0
            poll()

    def _trace(self, lefts_a: vec[i32], lefts_b: vec[i32], table: vec[i32]) -> list[tuple[int, int]]:
        """From the gains of the last pair, the nodes that map to one another."""
        gains, stride = self._gains, len(lefts_b) + 1
        mapped: list[tuple[int, int]] = []
        forests: list[tuple[i64, i64, i64, i64]] = [(0, len(lefts_a), 0, len(lefts_b))]
        while forests:
            x_start, x_end, y_start, y_end = forests.pop()
            for y in range(y_start, y_end + 1):
                table[x_start * stride + y] = 0
            for x in range(x_start, x_end):
                line, before = (x + 1) * stride, i64(lefts_a[x]) * stride
                table[line + y_start] = 0
                for y in range(y_start, y_end):
                    score = table[before + i64(lefts_b[y])] + gains[x * stride + y]
                    table[line + y + 1] = max(score, max(table[line + y], table[line - stride + y + 1]))
                self._count(y_end - y_start)
            while x_end > x_start and y_end > y_start:
                x, y, best = x_end - 1, y_end - 1, table[x_end * stride + y_end]
                left_x, left_y = i64(lefts_a[x]), i64(lefts_b[y])
                if best == table[left_x * stride + left_y] + gains[x * stride + y]:
                    mapped.append((x, y))
                    forests.append((left_x, x, left_y, y))
                    x_end, y_end = left_x, left_y
                elif best == table[x * stride + y_end]:
                    x_end = x
                else:
                    y_end = y
        return mapped
