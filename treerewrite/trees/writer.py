"""From a `Sentence` back to its lines. All that depends on word numbers and order is repaired here, once.

Only the lines that differ are made anew. The others are the input's own bytes.
"""

from treerewrite.errors import ActionError
from treerewrite.trees import enhanced, references, spacing
from treerewrite.trees.layout import COLUMNS, DEPS, FORM, MISC
from treerewrite.trees.reader import numerals
from treerewrite.trees.sentence import GONE, Sentence


def write_sentence(s: Sentence) -> bytes:
    """The sentence's lines, without the last line break. One that no edit altered is as it came."""
    if not s.edits:
        return s.block
    head, layout, size, ranges = s.head, s.layout, s.size, s.ranges
    added = len(head) - 1 - size
    # The nodes whose lines are out of date, and those among them that have a new ID.
    stale, shifted = set(s.touched), []
    ids = numerals(len(head))
    nodes = s.order
    reshaped = False
    if s.reordered:
        fresh, kids = ids.copy(), s.kids
        for number, word in enumerate(nodes, 1):
            if number != word:
                ids[word] = fresh[number]
                shifted.append(word)
                stale.update(kids[word])
        stale.update(shifted)
        reshaped = bool(shifted) or len(nodes) != size
    misc, deps = s.misc.copy(), s.cells[DEPS :: layout.stride]
    has_deps = deps.count("_") < size
    deps += ["_"] * added
    if s.empty_nodes:
        # Empty nodes take the numbers after the last word's, so that one list serves for both.
        nodes = _with_empty_nodes(s, ids)
        misc += [node.cells[MISC] for node in s.empty_nodes]
        deps += [node.cells[DEPS] for node in s.empty_nodes]

    # Word 0 keeps the place of the comments.
    lines = s.block.split(b"\n")
    comments = lines[: len(lines) - size - len(ranges) - len(s.empty_nodes)]
    lines[: len(comments)] = [b""]
    if ranges or s.empty_nodes:
        for row in sorted([token.first for token in ranges] + [node.after + 1 for node in s.empty_nodes]):
            del lines[row]
    lines += [b""] * (len(ids) - len(lines))

    if reshaped or s.respelt or s.spaced:
        ranges = spacing.respace(s, misc, comments, stale)
    if has_deps:
        enhanced.repair(s, deps, ids, nodes, shifted, stale)
    if reshaped:
        references.repair(s, misc, ids, nodes, stale)

    if layout.plain:
        form, lemma, upos, xpos, feats, deprel = s.form, s.lemma, s.upos, s.xpos, s.feats, s.deprel
        for w in stale:
            if w < len(head):
                lines[w] = (
                    f"{ids[w]}\t{form[w]}\t{lemma[w]}\t{upos[w]}\t{xpos[w]}\t{feats[w]}\t"
                    f"{ids[head[w]]}\t{deprel[w]}\t{deps[w]}\t{misc[w]}"
                ).encode()
    else:
        for w in stale.intersection(s.order):
            lines[w] = layout.outward(_cells(s, w, ids, deps, misc))
    if s.empty_nodes:
        for w, (_, cells) in enumerate(s.empty_nodes, len(head)):
            lines[w] = layout.outward([ids[w], *cells[FORM:DEPS], deps[w], misc[w], *cells[MISC + 1 :]])
    for first, last, cells in ranges:
        lines[first] = layout.outward([f"{ids[first]}-{ids[last]}", *cells[FORM:]]) + b"\n" + lines[first]
    comments += [lines[node] for node in nodes]
    return b"\n".join(comments)


def _with_empty_nodes(s: Sentence, ids: list[str]) -> list[int]:
    """Words and empty nodes in order. The empty nodes' IDs are added to `ids`."""
    following: dict[int, list[int]] = {}
    for node, (word, _) in enumerate(s.empty_nodes, len(s.head)):
        while word and s.head[word] == GONE:
            word -= 1
        following.setdefault(word, []).append(node)
        ids.append(f"{ids[word]}.{len(following[word])}")
    return [node for word in [0, *s.order] for node in (word, *following.get(word, ())) if node]


def _cells(s: Sentence, w: int, ids: list[str], deps: list[str], misc: list[str]) -> list[str]:
    """A word's cells in a CoNLL-U Plus file."""
    layout = s.layout
    cells = [ids[w], s.form[w], s.lemma[w], s.upos[w], s.xpos[w], s.feats[w], ids[s.head[w]], s.deprel[w]]
    cells += [deps[w], misc[w]]
    start = min(w, s.size) * layout.stride + len(COLUMNS)
    extras = s.cells[start : start + len(layout.extras)]
    if w > s.size:
        # In a .cupt file, "*" is "in no expression" and "_" is "not annotated".
        pairs = zip(layout.extras, extras, strict=True)
        return cells + ["*" if name == "PARSEME:MWE" and cell != "_" else "_" for name, cell in pairs]
    for name, cell in zip(COLUMNS, cells, strict=True):
        if cell != "_" and name not in layout.names:
            cause = f"the rules write to {name}, but global.columns gives this file no such column"
            raise ActionError(cause, sent_id=s.sent_id)
    return cells + extras
