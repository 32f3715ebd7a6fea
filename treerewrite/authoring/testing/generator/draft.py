"""A sketch in order, as lines of CoNLL-U: its words, empty nodes, tokens, edges and comments."""

from treerewrite.authoring.testing.generator.sketch import Edge, Sketch, Slot, one_in
from treerewrite.trees import fields
from treerewrite.trees.layout import DEPREL, DEPS, FIRST_EXTRA, FORM, HEAD, ID, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence

_Edges = dict[Slot, list[Slot]]
"""For each node, the edges that lead to it. The node itself stands for its basic edge."""


class Draft:
    """Chance has its say once. After that, `sentence` follows the slots' values as they are changed."""

    def __init__(self, sketch: Sketch, order: list[Slot], layout: Layout) -> None:
        self.sketch = sketch
        self.order = order
        self.layout = layout
        self.words = [slot for slot in order if not slot.is_empty]
        self.ids: dict[Slot | None, tuple[int, int]] = {None: (0, 0)}
        number = decimal = 0
        for slot in order:
            number, decimal = (number, decimal + 1) if slot.is_empty else (number + 1, 0)
            self.ids[slot] = number, decimal
        self.tokens = self._tokens()
        self.edges = self._edges() if sketch.has_graph else {}

    def _tokens(self) -> dict[Slot, range]:
        """The word numbers of each token for which there is room, in reading order."""
        spans: dict[Slot, range] = {}
        free = set(range(1, len(self.words) + 1))
        for token, words in self.sketch.tokens.items():
            numbers = [self.ids[word][0] for word in words]
            first, last = min(numbers), max(numbers)
            choices = (
                [range(first, last + 1)]
                if first < last
                else [range(first, last + 2), range(first - 1, last + 1)]
            )
            if choices := [span for span in choices if free.issuperset(span)]:
                spans[token] = self.sketch.random.choice(choices)
                free.difference_update(spans[token])
        return dict(sorted(spans.items(), key=lambda item: item[1].start))

    def _edges(self) -> _Edges:
        """A basic edge gives way to one from the same head, and at times to any other that will do."""
        edges: _Edges = {slot: [slot] for slot in self.order}
        for edge in self.sketch.edges:
            if edge.head is not edge.dependent and edge.dependent in edges and edge.head in edges:
                edges[edge.dependent].append(edge)
        for slot, (_, *others) in list(edges.items()):
            mirrored = any(_head_of(edge) is slot.parent for edge in others)
            if others and (mirrored or slot.is_empty or one_in(self.sketch.random, 3)):
                without = edges | {slot: others}
                edges = without if _is_connected(without) else edges
        return edges

    def sentence(self) -> Sentence:
        starts = {(span.start, 0): token for token, span in self.tokens.items()}
        lines = []
        for slot in self.order:
            if token := starts.get(self.ids[slot]):
                lines.append(self._token_line(token))
            lines.append(self._node_line(slot))
        text = _comments(self.sketch.comments) + "\n".join(map("\t".join, lines))
        sentence = parse_sentence(text.encode(), self.layout)
        sentence.document = _comments(self.sketch.document).encode()
        return sentence

    def nodes(self, sentence: Sentence) -> dict[Slot, int]:
        """The number that each slot has in the draft's sentence."""
        nodes = {slot: number for number, slot in enumerate(self.words, 1)}
        nodes.update(zip(self.tokens, (token.node for token in sentence.tokens), strict=True))
        empty = [slot for slot in self.order if slot.is_empty]
        nodes.update(zip(empty, (each.node for each in sentence.empty_nodes), strict=True))
        return nodes

    def _cells(self, slot: Slot) -> list[str]:
        """The whole of FEATS comes first, and single features go on top of it."""
        cells = ["_"] * self.layout.width
        items = []
        for name, value in slot.values.items():
            if name in fields.COLUMN_OF:
                cells[fields.COLUMN_OF[name]] = value or "_"
            else:
                items.append((*fields.address(name), value))
        for column, key, value in items:
            if column == FIRST_EXTRA:
                cells[self.layout.extra_column(key)] = value or "_"
            else:
                cells[column] = fields.with_value(cells[column], column, key, value)
        return cells

    def _token_line(self, token: Slot) -> list[str]:
        cells, span = self._cells(token), self.tokens[token]
        joined = "".join(self.words[number - 1].values["form"] or "" for number in span)
        cells[ID], cells[FORM] = f"{span[0]}-{span[-1]}", token.values.get("form") or "".join(joined.split())
        return cells

    def _node_line(self, slot: Slot) -> list[str]:
        cells = self._cells(slot)
        cells[ID], cells[HEAD] = _spelt(self.ids[slot]), _spelt(self.ids[slot.parent])
        if self.edges:
            edges = {(self.ids[_head_of(edge)], _relation_of(edge)) for edge in self.edges[slot]}
            cells[DEPS] = "|".join(f"{_spelt(head)}:{relation}" for head, relation in sorted(edges))
        if slot.is_empty:
            cells[HEAD] = cells[DEPREL] = "_"
        return cells


def _spelt(node_id: tuple[int, int]) -> str:
    number, decimal = node_id
    return f"{number}.{decimal}" if decimal else str(number)


def _head_of(edge: Slot) -> Slot | None:
    return edge.head if isinstance(edge, Edge) else edge.parent


def _relation_of(edge: Slot) -> str:
    return edge.values["edge" if isinstance(edge, Edge) else "deprel"] or "dep"


def _is_connected(edges: _Edges) -> bool:
    reached: set[Slot | None] = {None}
    while new := [s for s in edges if s not in reached and reached.intersection(map(_head_of, edges[s]))]:
        reached.update(new)
    return len(reached) > len(edges)


def _comments(slot: Slot) -> str:
    return "".join(f"# {key} = {text}\n" for key, text in slot.values.items() if text is not None)
