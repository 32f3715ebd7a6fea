"""From a `Sentence` back to its lines. All that depends on word numbers and order is repaired here, once."""

from operator import itemgetter

from treerewrite.errors import ActionError
from treerewrite.trees import enhanced, references, spacing
from treerewrite.trees.layout import COLUMNS, DEPS, FORM, ID, MISC, STRIDE
from treerewrite.trees.reading import numerals
from treerewrite.trees.sentence import GONE, Range, Sentence


def write_sentence(sentence: Sentence) -> bytes:
    """The sentence's lines, without the last line break. One that no edit altered is as it came."""
    if not sentence.edits:
        return sentence.block
    s = sentence
    order = s.order
    added = len(s.head) - 1 - s.size
    reshaped = order != list(range(1, s.size + 1))
    ids = numerals(len(order) + 1)
    if reshaped:
        numbered = ["0"] * len(s.head)
        for word, numeral in zip(order, ids[1:], strict=True):
            numbered[word] = numeral
        ids = numbered
    # Empty nodes take the numbers after the last word's, so that one list serves for both.
    nodes, misc, deps = order, s.misc.copy(), s.original(DEPS) + ["_"] * added
    if s.empty_nodes:
        ids += ["0"] * (len(s.head) - len(ids))
        nodes = _with_empty_nodes(s, ids)
        misc += [node.cells[MISC] for node in s.empty_nodes]
        deps += [node.cells[DEPS] for node in s.empty_nodes]

    comments, ranges = s.comments, s.ranges
    if reshaped or s.spaced or s.form != s.original(FORM):
        comments, ranges = spacing.respace(s, misc)
    if deps.count("_") < len(deps) - 1:
        enhanced.repair(s, deps, ids, nodes, reshaped)
    if reshaped:
        references.repair(s, misc, ids, nodes)

    heads = itemgetter(*s.head)(ids)
    columns = [ids, s.form, s.lemma, s.upos, s.xpos, s.feats, heads, s.deprel, deps, misc]
    if not s.layout.plain:
        _refuse_missing_columns(s, columns)
        columns += [_extra_column(s, nth, added) for nth in range(len(s.layout.extras))]
    lines = list(map("\t".join, zip(*columns, strict=False)))
    for node, (_, cells) in enumerate(s.empty_nodes, len(lines)):
        lines.append("\t".join([ids[node], *cells[FORM:DEPS], deps[node], misc[node], *cells[MISC + 1 :]]))
    for token in ranges:
        lines[token.first] = f"{_range_line(token, ids)}\n{lines[token.first]}"
    body = "\n".join([lines[node] for node in nodes])
    if not s.layout.plain:
        body = "\n".join(map(s.layout.outward, body.split("\n")))
    return (comments + body).encode()


def _range_line(token: Range, ids: list[str]) -> str:
    return "\t".join([f"{ids[token.first]}-{ids[token.last]}", *token.cells[ID + 1 :]])


def _with_empty_nodes(s: Sentence, ids: list[str]) -> list[int]:
    """Words and empty nodes in order. The empty nodes' IDs are added to `ids`."""
    following: dict[int, list[int]] = {}
    for node, (word, _) in enumerate(s.empty_nodes, len(s.head)):
        while word and s.head[word] == GONE:
            word -= 1
        following.setdefault(word, []).append(node)
        ids.append(f"{ids[word]}.{len(following[word])}")
    return [node for word in [0, *s.order] for node in (word, *following.get(word, ())) if node]


def _extra_column(s: Sentence, nth: int, added: int) -> list[str]:
    column = s.original(STRIDE - 1 + nth)
    # In a .cupt file, "*" is "in no expression" and "_" is "not annotated".
    annotated = s.layout.extras[nth] == "PARSEME:MWE" and column[-1] != "_"
    return column + ["*" if annotated else "_"] * added


def _refuse_missing_columns(s: Sentence, columns: list[list[str]]) -> None:
    for name, column in zip(COLUMNS, columns, strict=True):
        if name not in s.layout.names and any(cell != "_" for cell in column[1 : s.size + 1]):
            cause = f"the rules write to {name}, but global.columns gives this file no such column"
            raise ActionError(cause, sent_id=s.sent_id)
