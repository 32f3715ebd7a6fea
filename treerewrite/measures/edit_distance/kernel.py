"""Zhang and Shasha's tree edit distance with unit costs.

The recurrence is turned round to maximise a score. Mapping two nodes saves a deletion and an insertion, less
a relabelling if their labels differ, so the distance is both sizes less the best score. `gains[x, y]` is the
best score of two subtrees given that x maps to y. That has three benefits:

- With a leaf on either side the gain is known at once, so only keyroots with children need a table.
- A row of gains depends only on the row before. So the tables of one keyroot against *all* keyroots of the
  other tree lie side by side, and a row of them is one long loop. Each table starts from a floor above all
  that its left neighbour can reach, which restarts the running maximum.
- Only rows from before a subtree that is still open are needed again, so rows form a short stack.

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
            width = max(b.plain.widths[y], b.mirrored.widths[y])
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
            if a.mirrored.widths[x] * b.mirrored.widths[y] < a.plain.widths[x] * b.plain.widths[y]:
                found.append(self._distance(a.mirrored, x, b.mirrored, y))
            else:
                found.append(self._distance(a.plain, x, b.plain, y))
        return found

    def mappings(self) -> list[dict[int, int]]:
        """For each pair, the word of b that each word of a maps to."""
        a, b = self._a, self._b
        table = vec[i32]([0] * len(self._gains))
        found: list[dict[int, int]] = []
        for x, y in self._pairs:
            self._distance(a.plain, x, b.plain, y)
            lefts_a = a.plain.lefts[a.starts[x] : a.starts[x + 1]]
            lefts_b = b.plain.lefts[b.starts[y] : b.starts[y + 1]]
            pairs: list[tuple[int, int]] = []
            for node, image in self._trace(lefts_a, lefts_b, table):
                word, other = a.words[a.starts[x] + node], b.words[b.starts[y] + image]
                if word and other:
                    pairs.append((int(word), int(other)))
            found.append(dict(sorted(pairs)))
        return found

    def _distance(self, side_a: Side, tree_a: i64, side_b: Side, tree_b: i64) -> i64:
        start, n, m = self._a.starts[tree_a], self._a.size(tree_a), self._b.size(tree_b)
        if not n or not m:
            return n + m
        width = self._lay_out_tables(side_b, self._b.starts[tree_b], m)
        self._start_gains(side_a.labels, start, n, m)
        tops = self._tops
        find_tops(side_a.lefts, start, n, tops)
        last_row: i64 = 0
        for first in range(n - 1, -1, -1):
            if tops[first] > first:
                last_row = self._fill_tables(side_a.lefts, start, first, tops[first], n, m, width)
        # The first table is that of the imagined root.
        return n + m - i64(self._rows[last_row + m])

    def _lay_out_tables(self, side: Side, start: i64, m: i64) -> i64:
        """Give each keyroot of b its columns, fill the first row, and say how many columns there are.

        Each table has a column for the empty forest, whose node is a spare one with no gain.
        """
        lefts, tops, levels, rows = side.lefts, self._tops, self._levels, self._rows
        nodes, backs = self._column_nodes, self._column_backs
        find_tops(lefts, start, m, tops)
        width: i64 = 0
        for first in range(m):
            if tops[first] > first:
                floor = i32(2 * width)
                levels[first] = width
                nodes[width], backs[width], rows[width] = m, width, floor
                width += 1
                for y in range(first, tops[first]):
                    nodes[width], rows[width] = y, floor
                    backs[width] = levels[first] + i64(lefts[start + y]) - first
                    width += 1
        for y in range(m):
            self._labels[y] = self._renamed[i64(side.labels[start + y])]
            first = i64(lefts[start + y])
            self._below[y] = levels[first] + y - first if first < y else 0
            self._floors[y] = i32(2 * levels[first]) if first < y else 0
        return width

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

    def _fill_tables(
        self, lefts: vec[i32], start: i64, first: i64, top: i64, n: i64, m: i64, width: i64
    ) -> i64:
        """One keyroot of a against all of b. Give where the last row starts."""
        levels = self._levels
        previous: i64 = 0
        for x in range(first, min(top + 1, n)):
            begin, line = i64(lefts[start + x]), x * (m + 1)
            if begin == x:
                levels[x] = previous
            elif begin == first:
                self._add_gains_below(line, previous, m)
                if x == top:
                    break
            before = levels[begin]
            self._fill_row(line, before, previous, before + width, width)
            previous = before + width
            self._count(width)
        return previous

    def _add_gains_below(self, line: i64, row: i64, m: i64) -> None:
        gains, rows, below, floors = self._gains, self._rows, self._below, self._floors
        for y in range(m):
            gains[line + y] += rows[row + below[y]] - floors[y]

    def _fill_row(self, line: i64, before: i64, previous: i64, current: i64, width: i64) -> None:
        """`before` is the row from before the node's subtree, and `previous` the one from before the node."""
        if current + width > len(self._rows):
            self._rows = extend(self._rows, self._rows[:])
        gains, rows, nodes, backs = self._gains, self._rows, self._column_nodes, self._column_backs
        best: i32 = 0
        for column in range(width):
            mapped = rows[before + backs[column]] + gains[line + nodes[column]]
            best = max(best, max(rows[previous + column], mapped))
            rows[current + column] = best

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
