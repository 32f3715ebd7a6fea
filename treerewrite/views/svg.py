"""Arc diagrams in SVG: the basic tree above the words, and tokens and the enhanced graph below them.

Colours are attributes, so that a file looks right in any program. A page overrides them through the classes.
"""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from treerewrite.authoring.diffing.changes import Changes, Names, Part, compare, form_of, labels
from treerewrite.authoring.diffing.edge_changes import Arc
from treerewrite.trees import fields
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.layout import FEATS, FORM, LEMMA, MISC, UPOS, XPOS
from treerewrite.trees.nodes import Token
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.tree import GONE
from treerewrite.views.arcs import Storey, basic_arcs, direction, ems, is_right_to_left
from treerewrite.views.marks import (
    edges_to_draw,
    hidden_edits,
    part_changes,
    part_title,
    sentence_notes,
    visible,
)

FONTS = "'Noto Sans', 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
INK, FAINT, NAME = "#1d2433", "#5d6779", "#6b3fc9"
COLOURS = {"added": "#0d7a43", "deleted": "#c4292f", "changed": "#a85a00", "moved": "#1766c9"}

_HALO = 'stroke="#fff" stroke-width="3" paint-order="stroke"'
_FORM, _TOKEN, _SMALL = 16, 13, 11
_STEP, _ROW, _PILL, _MARGIN, _GAP = 21, 15, 18, 8, 12
_TOKEN_ROW = 26


class Diagram(NamedTuple):
    body: str
    width: float
    height: float
    title: str
    right_to_left: bool = False

    def svg(self) -> str:
        """One element, for a page or a file of its own."""
        width, height = round(self.width), round(self.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="diagram" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{_SMALL}" text-anchor="middle" '
            f'direction="ltr" role="group" aria-label="{_safe(self.title)}">'
            f'<rect class="paper" width="{width}" height="{height}" fill="#fff"/>{self.body}</svg>'
        )


def diagram(
    sentence: AnySentence,
    *matches: Names,
    changes: Changes | None = None,
    after: bool = True,
    features: bool = False,
    right_to_left: bool | None = None,
) -> Diagram:
    """The sentence as it now is, with the arguments of `terminal.tree`. Its script sets the direction."""
    sentence = as_sentence(sentence)
    mirrored = is_right_to_left(sentence) if right_to_left is None else right_to_left
    return _Drawing(sentence, matches, changes or Changes(), after, features, mirrored).with_notes()


def before_and_after(before: Sentence, after: Sentence, *matches: Names) -> list[Diagram]:
    """Two states of one sentence with the changes coloured, or one diagram if nothing changed."""
    changes = compare(before, after)
    mirrored = is_right_to_left(before)
    states = [(before, False), (after, True)][: 1 + bool(changes)]
    drawings = [_Drawing(s, matches, changes, later, False, mirrored) for s, later in states]
    for drawing in drawings:
        drawing.floor = max(each.floor for each in drawings)
    return [drawing.with_notes() for drawing in drawings]


def stacked(diagrams: Sequence[Diagram], gap: float = _MARGIN) -> Diagram:
    """Several diagrams as one, each below the last."""
    width, top, parts = max(each.width for each in diagrams), 0.0, []
    for each in diagrams:
        left = (width - each.width) * each.right_to_left
        parts.append(f'<g transform="translate({left:.0f} {top:.0f})">{each.body}</g>')
        top += each.height + gap
    return Diagram("".join(parts), width, top - gap, diagrams[0].title, diagrams[0].right_to_left)


def _safe(text: str) -> str:
    return escape(visible(text))


def _paint(kind: str | None, plain: str, role: str) -> str:
    return f'class="{role} {kind}" fill="{COLOURS[kind]}"' if kind else f'class="{role}" fill="{plain}"'


def _notes(notes: Sequence[tuple[str, str]], mirrored: bool) -> Diagram:
    """Lines about a whole sentence."""
    width = max(_TOKEN * ems(visible(text)) for text, _ in notes) + 2 * _MARGIN
    start = (
        f'x="{width - _MARGIN:.0f}" text-anchor="end"' if mirrored else f'x="{_MARGIN}" text-anchor="start"'
    )
    body = "".join(
        f'<text {_paint(kind, INK, "remark")} {start} y="{nth * _PILL + 4}" font-size="{_TOKEN}">'
        f"{_safe(text)}</text>"
        for nth, (text, kind) in enumerate(notes, 1)
    )
    return Diagram(body, width, len(notes) * _PILL + 12, notes[0][0], mirrored)


class _Drawing:
    def __init__(
        self,
        s: Sentence,
        matches: Sequence[Names],
        changes: Changes,
        after: bool,
        features: bool,
        mirrored: bool,
    ) -> None:
        self.s, self.named, self.changes, self.mirrored = s, labels(*matches), changes, mirrored
        self.after, self.features = after, features
        self.word_role = "word"
        """The class of a word, by which a page lets it be picked."""
        self.nodes, self.tokens = list(s.numbering().nodes), whole_tokens(s)
        self.rows = {node: self._rows(node) for node in self.nodes}
        self.rows |= {token.node: self._token_rows(token.node) for token in self.tokens}
        self.widths = self._widths()
        self.tree = Storey(basic_arcs(s), self.nodes, self.widths)
        self.graph = Storey(edges_to_draw(s, matches, changes), self.nodes, self.widths)
        self.matched = self._matched_arcs(matches)
        self.floor = _MARGIN + 20 + _STEP * self.tree.height + 8
        self.x, self.width = self._spread()
        for storey in (self.tree, self.graph):
            storey.settle(self.x, mirrored)

    def _matched_arcs(self, matches: Sequence[Names]) -> set[Arc]:
        """Those that have both ends in one match."""
        arcs_to = defaultdict(list)
        for arc in (*self.tree.arcs, *self.graph.arcs):
            arcs_to[arc.node].append(arc)
        return {
            a for bound in map(labels, matches) for node in bound for a in arcs_to[node] if a.head in bound
        }

    def _rows(self, node: int) -> list[tuple[str, str | None]]:
        """The small lines under a form, each with its kind of change."""
        cells, changes = self.s.cells, self.changes
        rows = [(cells.text(node, UPOS), "changed" if changes.edited(node, "upos") else None)]
        if self.features:
            rows += [(text, None) for text in (cells.text(node, LEMMA), *self._items(node, FEATS))]
        elif node in changes.added:
            rows += [(text, "added") for text in self._items(node, FEATS)]
        return rows + [(note, "changed") for note in hidden_edits(changes, node, self.after)]

    def _token_rows(self, node: int) -> list[tuple[str, str | None]]:
        rows: list[tuple[str, str | None]] = [
            (text, None) for text in self._items(node, FEATS) * self.features
        ]
        return rows + [(note, "changed") for note in hidden_edits(self.changes, node, self.after)]

    def _items(self, node: int, column: int) -> list[str]:
        return fields.items(self.s.cells.text(node, column))

    def _depth(self, node: int) -> int:
        """The height of what stands under a form."""
        return len(self.rows[node]) * _ROW + len(self.named.get(node, ())) * _PILL

    def _width(self, node: int, size: int) -> float:
        small = [text for text, _ in self.rows[node]] + self.named.get(node, [])
        widest = max([size * ems(visible(form_of(self.s, node))), *(_SMALL * ems(visible(t)) for t in small)])
        return max(widest + 10, 24)

    def _widths(self) -> dict[int, float]:
        """The words of a token make room for its own form."""
        widths = {node: self._width(node, _FORM) for node in self.nodes}
        for token in self.tokens:
            words = list(token.words())
            lacking = self._width(token.node, _TOKEN) - sum(widths[word] for word in words)
            for word in words:
                widths[word] += max(lacking, 0) / len(words)
        return widths

    def _spread(self) -> tuple[dict[int, float], float]:
        """The middle of each node, with room for the labels of short arcs, and the width of the whole."""
        nodes, widths = self.nodes, self.widths
        apart = defaultdict(list)
        for storey in (self.tree, self.graph):
            for arc in storey.arcs:
                feet = abs(storey.feet[arc, False]) + abs(storey.feet[arc, True])
                room = _SMALL * ems(visible(arc.relation)) + feet + 8
                apart[arc.node].append((arc.head, room))
                apart[arc.head].append((arc.node, room))
        x = {nodes[0]: _MARGIN + widths[nodes[0]] / 2}
        for left, node in pairwise(nodes):
            beside = x[left] + (widths[left] + widths[node]) / 2 + _GAP - 6
            x[node] = max([beside, *(x[other] + room for other, room in apart[node] if other in x)])
        width = x[nodes[-1]] + widths[nodes[-1]] / 2 + _MARGIN
        return ({node: width - at for node, at in x.items()} if self.mirrored else x), width

    def with_notes(self) -> Diagram:
        """The sentence, with what happened to it as a whole, and the sentences that were split off."""
        notes = sentence_notes(self.changes, self.after)
        own = [] if self.after and self.changes.sentence_deleted else [self.draw()]
        own += [_notes(notes, self.mirrored)] if notes else []
        parts = self.changes.parts if self.after else ()
        first = [self._part(part) for part in parts if part.comes_first]
        whole = first + own + [self._part(part) for part in parts if not part.comes_first]
        return whole[0] if len(whole) == 1 else stacked(whole, 0)

    def _part(self, part: Part) -> Diagram:
        drawing = _Drawing(part.sentence, (), part_changes(part), True, self.features, self.mirrored)
        drawing.word_role = "split-off"  # Its words have numbers of their own.
        return stacked([_notes([(part_title(part), "added")], self.mirrored), drawing.draw()], -_MARGIN)

    def draw(self) -> Diagram:
        # High arcs come first, so that the labels of those that they cross lie on top.
        parts = [*map(self._basic_arc, self.tree.arcs), *map(self._node, self.nodes)]
        bottoms = {node: self.floor + 32 + self._depth(node) for node in self.nodes}
        for token in self.tokens:
            spanned = self.nodes[self.nodes.index(token.first) : self.nodes.index(token.last) + 1]
            top = max(bottoms[node] for node in spanned)
            parts.append(self._token(token, top))
            bottoms |= dict.fromkeys(spanned, top + _TOKEN_ROW + self._depth(token.node))
        bottom = max(bottoms.values())
        if self.graph.arcs:
            parts += self._leaders(bottoms, bottom)
            parts += [self._edge(edge, bottom + 3) for edge in self.graph.arcs]
            bottom += 3 + _STEP * max(self.graph.levels.values()) + 14
        title = " ".join(self.s.form[word] for word in self.s.order)
        return Diagram("".join(parts), self.width, bottom + _MARGIN, title, self.mirrored)

    def _basic_arc(self, arc: Arc) -> str:
        changes, word = self.changes, arc.node
        kind = changes.kind(word)
        if kind not in ("added", "deleted"):
            kind = "changed" if word in changes.reattached or changes.edited(word, "deprel") else None
        top = self.floor - _STEP * self.tree.levels[arc] if arc.head else _MARGIN + 12
        return self._arc(arc, self.tree, "arc", kind, self.floor, top)

    def _edge(self, edge: Arc, base: int) -> str:
        changes = self.changes
        is_gone = (
            edge in changes.unlinked or changes.kind(edge.node) == "deleted" or changes.graph == "removed"
        )
        kind = "added" if edge in changes.linked else "deleted" if is_gone else None
        return self._arc(edge, self.graph, "arc edge", kind, base, base + _STEP * self.graph.levels[edge])

    def _arc(self, arc: Arc, storey: Storey, role: str, kind: str | None, base: int, far: int) -> str:
        """It leaves the words at the height `base`, and runs along `far`, which may be above or below."""
        start, x = storey.ends(arc)
        out = 1 if far > base else -1
        label, path = x, f"M{x:.0f} {far}V{base + 5 * out}"
        if arc.head:
            label = storey.label(arc, _SMALL * ems(arc.relation) / 2)
            bend = (1 if x > start else -1) * min(9, abs(x - start) / 2)
            path = (
                f"M{start:.0f} {base}V{far - 9 * out}q0 {9 * out} {bend:.0f} {9 * out}H{x - bend:.0f}"
                f"q{bend:.0f} 0 {bend:.0f} {-9 * out}V{base + 5 * out}"
            )
        matched = not kind and arc in self.matched
        colour = COLOURS[kind] if kind else NAME if matched else FAINT
        dashes = ' stroke-dasharray="4 3"' * (kind == "deleted")
        return (
            f'<g class="{role} {kind or "matched" * matched}" fill="{colour}" color="{colour}">'
            f'<path d="{path}" fill="none" stroke="currentColor" '
            f'stroke-width="{1.8 if kind or matched else 1}"{dashes}/>'
            f'<path d="M{x:.0f} {base - out}l-3.5 {7 * out}h7z"/>'
            f'<text x="{label:.0f}" y="{far + 4 + 8 * out}" {_HALO}>{_safe(arc.relation)}</text></g>'
        )

    def _leaders(self, tops: dict[int, int], bottom: int) -> list[str]:
        """Dotted lines from the nodes down to their edges, where others have pushed those far away."""
        ends = {node for edge in self.graph.arcs for node in (edge.head, edge.node) if node}
        return [
            f'<path class="leader" d="M{self.x[node]:.0f} {tops[node]}V{bottom - 2}" color="{FAINT}" '
            'stroke="currentColor" stroke-dasharray="1 4"/>'
            for node in sorted(ends)
            if bottom - tops[node] > _ROW
        ]

    def _node(self, node: int) -> str:
        s, width, kind = self.s, self.widths[node], self.changes.kind(node)
        if kind == "changed" and node in self.changes.moved:
            kind = "moved"
        is_empty = s.tree.heads[node] == GONE
        about = [s.cells.text(node, column) for column in (FORM, LEMMA, UPOS, XPOS, FEATS, MISC)]
        about += ["empty node" * is_empty, kind or ""]
        tint = 0.13 if kind else 0.09 * (node in self.named)
        outline = f' color="{COLOURS[kind] if kind else NAME}" stroke="currentColor" stroke-dasharray="3 3"'
        return (
            f'<g class="{"empty-node" if is_empty else self.word_role}{" named" * (node in self.named)}" '
            f'data-word="{node}" transform="translate({self.x[node]:.0f} {self.floor + 3})">'
            f"<title>{' · '.join(_safe(text) for text in about if text and text != '_')}</title>"
            f'<rect {_paint(kind, NAME, "box")} x="{-width / 2:.0f}" width="{width:.0f}" height="25" rx="6" '
            f'fill-opacity="{tint}"{outline * is_empty}/>'
            f"{self._form(node, _paint(kind, INK, 'form'), _FORM)}{self._under(node, 24)}</g>"
        )

    def _token(self, token: Token, top: int) -> str:
        """A bracket under its words, and its form under that."""
        sides = [self.x[word] + side * self.widths[word] / 2 for word in token.words() for side in (-1, 1)]
        half, kind = (max(sides) - min(sides)) / 2, self.changes.kind(token.node)
        return (
            f'<g class="token {kind or ""}{" named" * (token.node in self.named)}" '
            f'color="{COLOURS[kind] if kind else FAINT}" '
            f'transform="translate({min(sides) + half:.0f} {top})">'
            f'<title>multiword token</title><path d="M{2 - half:.0f} 0v4H{half - 2:.0f}v-4" fill="none" '
            f'stroke="currentColor"/>{self._form(token.node, _paint(kind, INK, "token-form"), _TOKEN)}'
            f"{self._under(token.node, 20)}</g>"
        )

    def _form(self, node: int, paint: str, size: int) -> str:
        form = form_of(self.s, node)
        struck = ' text-decoration="line-through"' * (self.changes.kind(node) == "deleted")
        # Brackets and quotes face the other way in a right-to-left sentence.
        way = ' direction="rtl"' * ((direction(form) or "LR"[self.mirrored]) == "R")
        return f'<text {paint} y="18" font-size="{size}"{struck}{way}>{_safe(form)}</text>'

    def _under(self, node: int, y: int) -> str:
        """A node's small lines and its names, from this height down."""
        parts = []
        for text, change in self.rows[node]:
            y += _ROW
            parts.append(f'<text {_paint(change, FAINT, "note")} y="{y}">{_safe(text)}</text>')
        for name in self.named.get(node, ()):
            y += _PILL
            pill = _SMALL * ems(name) + 9
            parts.append(
                f'<rect class="pill" x="{-pill / 2:.0f}" y="{y - 12}" width="{pill:.0f}" height="16" rx="8" '
                f'fill="{NAME}"/><text class="name" y="{y}" fill="#fff">{_safe(name)}</text>'
            )
        return "".join(parts)
