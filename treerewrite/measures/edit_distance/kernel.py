"""Zhang and Shasha's tree edit distance with unit costs, compiled.

Trees are arrays in postorder: each node's `label`, and `left`, the first node of its subtree.

The recurrence is turned round to maximise a score. Mapping two nodes saves a deletion and an insertion, less
a relabelling if their labels differ, so the distance is both sizes less the best score. `gain[x, y]` is the
best score of two subtrees given that x maps to y. That has three benefits:

- With a leaf on either side the gain is known at once, so only keyroots with children need a table.
- A row of gains depends only on the row before. So the tables of one keyroot against *all* keyroots of the
  other tree lie side by side, and a row of them is one long loop without a branch. Each table starts from a
  floor above all that its left neighbour can reach, which restarts the running maximum.
- Only rows from before a subtree that is still open are needed again, so rows form a short stack.

Mirroring both trees keeps their distance, and each pair is taken in the direction that has fewer cells.
Indexes in the hot loops are unsigned, which spares numba's test for negative ones.
"""

from typing import Any

import numpy as np
from numpy import uint64 as unsigned
from numpy.typing import NDArray

from treerewrite.measures.edit_distance.jit import compiled

Array = NDArray[Any]

MARK = 0
"""The label of the leaf that marks a head's place among its dependents."""


@compiled
def build(
    slots: Array, heads: Array, labels: Array, listed: Array, orders: Array, head_aware: bool,
    starts: Array, label: Array, left: Array, words: Array, width: Array, work: Array,
) -> None:  # fmt: skip
    """Fill the arrays from `starts` on with the trees of a `Flat`. Row 1 of each is for the mirror image."""
    size, depth, first, order, marked = work[0], work[1], work[2], work[3], work[4]
    column = taken = node = 0
    for tree in range(len(slots)):
        count = listed[tree] or slots[tree] - 1
        for word in range(slots[tree]):
            size[word], depth[word], marked[word] = 1, -1, 0
        depth[0] = kept = 0
        for nth in range(count):
            word = orders[taken + nth] if listed[tree] else nth + 1
            if labels[column + word] >= 0:
                order[kept] = word
                kept += 1
                head = heads[column + word]
                while head and labels[column + head] < 0:
                    head = heads[column + head]
                heads[column + word] = head
                if head_aware and head:
                    marked[head] = 1
        for nth in range(kept):
            word = head = order[nth]
            size[word] += marked[word]
            depth[word] = 0
            while head:
                head = heads[column + head]
                size[head] += 1 + marked[word]
                depth[word] += 1
        # Where each subtree starts within its head's, and each mark. `filled` is the room given out.
        filled, offset, mark = work[5], work[6], work[7]
        for word in range(slots[tree]):
            filled[word] = 0
        for nth in range(kept):
            word = order[nth]
            head = heads[column + word]
            offset[word], mark[word] = filled[head], filled[word]
            filled[head] += size[word]
            filled[word] += marked[word]
        total = size[0] - 1
        for nth in range(kept):
            word = head = order[nth]
            first[word] = 0
            while head:
                first[word] += offset[head]
                head = heads[column + head]
            for is_mark in range(1 + marked[word]):
                begin = first[word] + is_mark * mark[word]
                extent = 1 if is_mark else size[word]
                at = begin + extent - 1
                mirrored = total - begin - depth[word] - is_mark  # Preorder, backwards.
                label[0, node + at] = label[1, node + mirrored] = MARK if is_mark else labels[column + word]
                left[0, node + at], left[1, node + mirrored] = begin, mirrored - extent + 1
                words[node + at] = 0 if is_mark else word
        for side in range(2):
            top, columns = work[5], 0
            for at in range(total):
                top[at] = top[left[side, node + at]] = at
            top[0] = total
            for at in range(total):
                if top[at] > at or not at:
                    columns += top[at] - at + 1
            width[side, tree] = max(columns, 1)
        column += slots[tree]
        taken += listed[tree]
        node += total
        starts[tree + 1] = node


@compiled
def compare(
    starts_a: Array, label_a: Array, left_a: Array, starts_b: Array, label_b: Array, left_b: Array,
    rename: Array, trees_a: Array, trees_b: Array, sides: Array,
    gain: Array, rows: Array, columns: Array, work: Array, found: Array,
) -> None:  # fmt: skip
    """The distance of each pair, into `found`. `rename` gives b's labels in a's numbering."""
    node, back = columns[0], columns[1]
    top, level, below, floor, label = work[0], work[1], work[2], work[3], work[4]
    for pair in range(len(found)):
        side = sides[pair]
        a, b = starts_a[trees_a[pair]], starts_b[trees_b[pair]]
        n, m = starts_a[trees_a[pair] + 1] - a, starts_b[trees_b[pair] + 1] - b
        if not n or not m:
            found[pair] = n + m
            continue

        # Lay out b's tables. Each has a column for the empty forest, whose node is a spare one with no gain.
        # An imagined root above each tree lets it be a forest, and makes the first table the answer's.
        for y in range(m):
            top[y] = top[left_b[side, b + y]] = y
            label[y] = rename[label_b[side, b + y]]
            below[y] = floor[y] = 0
        top[0] = m
        width = 0
        for first in range(m):
            last = top[first]
            if last > first:
                node[width], back[width], rows[width] = m, width, 2 * width
                for y in range(first, last):
                    at = unsigned(width + 1 + y - first)
                    node[at], rows[at] = y, 2 * width
                    back[at] = width + left_b[side, unsigned(b + y)] - first
                level[first] = width
                width += last - first + 1
        for y in range(m):
            first = left_b[side, b + y]
            if first < y:
                below[y], floor[y] = level[first] + y - first, 2 * level[first]

        stride = m + 1
        for x in range(n):
            top[x] = top[left_a[side, a + x]] = x
            own, line = label_a[side, a + x], unsigned(x * stride)
            for u in range(unsigned(m)):
                gain[line + u] = 1 + (label[u] == own)
            gain[line + unsigned(m)] = 0
        top[0] = n

        height = 0
        for first in range(n - 1, -1, -1):
            last = top[first]
            if last == first:
                continue
            height = 0
            for x in range(first, min(last + 1, n)):
                begin = left_a[side, a + x]
                line, previous = unsigned(x * stride), unsigned(height * width)
                if begin == x:
                    level[x] = height
                elif begin == first:
                    for u in range(unsigned(m)):
                        gain[line + u] += rows[previous + unsigned(below[u])] - floor[u]
                    if x == last:
                        break
                height = level[begin] + 1
                before, current = unsigned((height - 1) * width), unsigned(height * width)
                best = np.int32(0)
                for u in range(unsigned(width)):
                    mapped = np.int32(rows[before + back[u]] + gain[line + node[u]])
                    best = max(best, max(rows[previous + u], mapped))
                    rows[current + u] = best
        found[pair] = n + m - rows[height * width + m]


@compiled
def trace(left_a: Array, left_b: Array, gain: Array, table: Array, pending: Array, image: Array) -> None:
    """From the gains of one pair, unmirrored, write for each node of a the node of b that it maps to."""
    n, m = len(left_a), len(left_b)
    stride = m + 1
    pending[0, 0], pending[0, 1], pending[0, 2], pending[0, 3] = 0, n, 0, m
    count = 1
    while count:
        count -= 1
        x0, x1, y0, y1 = pending[count, 0], pending[count, 1], pending[count, 2], pending[count, 3]
        for y in range(y0, y1 + 1):
            table[x0 * stride + y] = 0
        for x in range(x0, x1):
            line = (x + 1) * stride
            table[line + y0] = 0
            for y in range(y0, y1):
                mapped = table[left_a[x] * stride + left_b[y]] + gain[x * stride + y]
                table[line + y + 1] = max(mapped, max(table[line + y], table[line - stride + y + 1]))
        while x1 > x0 and y1 > y0:
            x, y, best = x1 - 1, y1 - 1, table[x1 * stride + y1]
            if best == table[left_a[x] * stride + left_b[y]] + gain[x * stride + y]:
                image[x] = y
                x1, y1 = left_a[x], left_b[y]
                pending[count, 0], pending[count, 1], pending[count, 2], pending[count, 3] = x1, x, y1, y
                count += 1
            elif best == table[x * stride + y1]:
                x1 = x
            else:
                y1 = y
