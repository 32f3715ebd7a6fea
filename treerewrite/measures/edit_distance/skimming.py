"""Heads and labels straight from the bytes of a chunk, for trees that no rule will touch.

Making a `Sentence` takes several times as long as comparing two trees. This is only a shortcut: it accepts
nothing that the reader would refuse or read otherwise, and leaves all that is unusual, and so every error
message, to the reader.
"""

from array import array

import numpy as np
from numpy import uint64 as unsigned

from treerewrite.corpus.chunks import Chunk
from treerewrite.measures.edit_distance.jit import compiled
from treerewrite.measures.edit_distance.kernel import Array
from treerewrite.measures.edit_distance.stages import Read
from treerewrite.measures.shapes import Flat, Shape, is_punctuation
from treerewrite.trees.layout import DEPREL, HEAD
from treerewrite.trees.sentence import comment_value

_TAB, _BREAK, _HASH, _DASH, _DOT, _ZERO = b"\t\n#-.0"
_MOST_ROWS = 1000
_SHORTEST_ROW = 20


def skim(chunk: Chunk, shape: Shape) -> Read | None:
    """What `read_stages` would give without rules, or None if the reader must look at this chunk."""
    data = chunk.data.replace(b"\r\n", b"\n") if b"\r" in chunk.data else chunk.data
    if shape.column is None or not chunk.layout.plain or b"\r" in data or not data.endswith(b"\n\n"):
        return None
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    raw, room = np.frombuffer(data, np.uint8), 2 * len(data) // _SHORTEST_ROW + 2
    stops, comments = np.empty(len(data) + 1, np.int32), np.empty((room, 2), np.int32)
    slots, heads, rows = np.empty((3, room), np.int32)
    sentences, words = _scan(raw, stops, comments, slots, heads, rows)
    if not sentences:
        return None

    def column(nth: int) -> tuple[Array, list[str]]:
        codes, spans = np.empty(words, np.int32), np.empty((words, 2), np.int32)
        distinct = _intern(
            raw, stops, rows, nth, np.full(2 << words.bit_length(), -1, np.int32), codes, spans
        )
        return codes, [data[start:end].decode() for start, end in spans[:distinct].tolist()]

    labels, values = column(shape.column)
    if not shape.punctuation:
        codes, deprels = column(DEPREL)
        labels[np.array(list(map(is_punctuation, deprels)))[codes]] = -1
    ids = [comment_value(data[start:end].decode(), "sent_id") for start, end in comments[:sentences].tolist()]
    packed = [array("i", numbers.tobytes()) for numbers in (slots[:sentences], heads[:words], labels)]
    flat = Flat(packed[0], packed[1], packed[2], shape.names(values), array("i", [0]) * sentences, array("i"))
    return Read(ids, flat, [])


@compiled
def _numeral(data: Array, at: int) -> tuple[int, int]:
    """The short number written here without a leading zero, or -1; and where its digits end."""
    value, end = 0, at
    while _ZERO <= data[end] <= _ZERO + 9 and end - at < 5:
        value = 10 * value + data[end] - _ZERO
        end += 1
    return (-1 if end == at or (data[at] == _ZERO and end > at + 1) else value), end


@compiled
def _scan(
    data: Array, stops: Array, comments: Array, slots: Array, heads: Array, rows: Array
) -> tuple[int, int]:
    """Give the numbers of sentences and of slots, or zeros. A word's row is the index of its first stop."""
    count = unsigned(0)
    for byte in range(unsigned(len(data))):
        stops[count] = byte
        count += unsigned(data[byte] <= _BREAK)
    sentences = slot = at = stop = 0
    while at < len(data):
        if data[at] == _BREAK:
            at, stop = at + 1, stop + 1
            continue
        comments[sentences, 0] = at
        while data[at] == _HASH:
            while data[stops[stop]] != _BREAK:
                stop += 1
            at, stop = stops[stop] + 1, stop + 1
        comments[sentences, 1] = at
        size = covered = empty = lines = 0
        while data[at] != _BREAK:
            lines += 1
            if stop + 10 > np.int64(count) or data[stops[stop + 9]] != _BREAK or lines > _MOST_ROWS:
                return 0, 0
            for cell in range(stop, stop + 9):
                if data[stops[cell]] != _TAB or stops[cell + 1] == stops[cell] + 1:
                    return 0, 0
            number, end = _numeral(data, at)
            second, last = _numeral(data, end + 1) if end < stops[stop] else (0, end)
            if last != stops[stop]:
                return 0, 0
            if data[end] == _TAB and number == size + 1:
                size, empty = number, 0
                head, end = _numeral(data, stops[stop + HEAD - 1] + 1)
                if head < 0 or end != stops[stop + HEAD]:
                    return 0, 0
                heads[slot + size], rows[slot + size] = head, stop
            elif data[end] == _DASH and covered <= size and size + 1 == number <= second:
                covered = second
            elif data[end] == _DOT and number == size and second == empty + 1:
                empty = second
            else:
                return 0, 0
            at, stop = stops[stop + 9] + 1, stop + 10
        if not size or covered > size:
            return 0, 0
        for word in range(1, size + 1):
            above, steps = word, 0
            while above:
                above, steps = heads[slot + above], steps + 1
                if above > size or steps > size:
                    return 0, 0
        heads[slot], rows[slot], slots[sentences] = 0, rows[slot + 1], size + 1
        sentences, slot = sentences + 1, slot + size + 1
    return sentences, slot


@compiled
def _intern(
    data: Array, stops: Array, rows: Array, column: int, table: Array, codes: Array, spans: Array
) -> int:
    """Number the distinct cells of a column, by open addressing. `spans` gets where each was first seen."""
    distinct, mask = 0, len(table) - 1
    for slot in range(len(codes)):
        start, end = stops[rows[slot] + column - 1] + 1, stops[rows[slot] + column]
        place = 0
        for at in range(start, end):
            place = (place * 1_000_003 + data[at]) & mask
        while table[place] >= 0:
            first, matched = spans[table[place], 0], 0
            if spans[table[place], 1] - first == end - start:
                while matched < end - start and data[first + matched] == data[start + matched]:
                    matched += 1
            if matched == end - start:
                break
            place = (place + 1) & mask
        else:
            table[place], spans[distinct, 0], spans[distinct, 1] = distinct, start, end
            distinct += 1
        codes[slot] = table[place]
    return distinct
