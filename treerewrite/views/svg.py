"""Arc diagrams in SVG.

Colours are attributes, so that a file looks right in any program. A page overrides them through the classes.
"""

from bisect import bisect
from collections.abc import Container, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from treerewrite.authoring.diffing.changes import Changes, Names, compare, labels
from treerewrite.trees import fields
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.views.arcs import direction, ems, is_right_to_left, levels
from treerewrite.views.marks import hidden_edits, visible

FONTS = "'Noto Sans', 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
INK, FAINT, NAME = "#1d2433", "#5d6779", "#6b3fc9"
COLOURS = {"added": "#0d7a43", "deleted": "#c4292f", "changed": "#a85a00", "moved": "#1766c9"}

_HALO = 'stroke="#fff" stroke-width="3" paint-order="stroke"'
_FORM, _SMALL = 16, 11
_STEP, _ROW, _MARGIN, _GAP = 21, 15, 8, 12
_CROWDED = 200
"""Among so many legs of arcs there is no room for a label."""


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
    return _Drawing(sentence, matches, changes or Changes(), after, features, mirrored).draw()


def before_and_after(before: Sentence, after: Sentence, *matches: Names) -> list[Diagram]:
    """Two states of one sentence with the changes coloured, or one diagram if nothing changed."""
    changes = compare(before, after)
    mirrored = is_right_to_left(before)
    states = [(before, False), (after, True)][: 1 + bool(changes)]
    drawings = [_Drawing(s, matches, changes, later, False, mirrored) for s, later in states]
    for drawing in drawings:
        drawing.floor = max(each.floor for each in drawings)
    return [drawing.draw() for drawing in drawings]


def stacked(diagrams: Sequence[Diagram]) -> Diagram:
    """Several diagrams as one, each below the last."""
    width, top, parts = max(each.width for each in diagrams), 0.0, []
    for each in diagrams:
        left = (width - each.width) * each.right_to_left
        parts.append(f'<g transform="translate({left:.0f} {top:.0f})">{each.body}</g>')
        top += each.height + _MARGIN
    return Diagram("".join(parts), width, top - _MARGIN, diagrams[0].title)


def _safe(text: str) -> str:
    return escape(visible(text))


def _has_head(s: Sentence, word: int, among: Container[int]) -> bool:
    return word < len(s.head) and s.head[word] in among


def _paint(kind: str | None, plain: str, role: str) -> str:
    return f'class="{role} {kind}" fill="{COLOURS[kind]}"' if kind else f'class="{role}" fill="{plain}"'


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
        self.linked = {word for bound in map(labels, matches) for word in bound if _has_head(s, word, bound)}
        self.levels = levels(s)
        self.floor = _MARGIN + 20 + _STEP * max(self.levels.values(), default=0) + 8
        self.rows = {word: self._rows(word, after, features) for word in s.order}
        self.widths = {word: self._width(word) for word in s.order}
        self.feet = self._feet()
        self.x, self.width = self._spread()
        self.legs = sorted(
            (x, self.levels.get(word, len(s.order)))
            for word in s.order
            for x in (self.x[word], self._start(word))
        )

    def _rows(self, word: int, after: bool, features: bool) -> list[tuple[str, str | None]]:
        """The small lines under a form, each with its kind of change."""
        s, changes = self.s, self.changes
        rows = [(s.upos[word], "changed" if changes.edited(word, "upos") else None)]
        if features:
            rows += [(text, None) for text in (s.lemma[word], *fields.items(s.feats[word]))]
        elif word in changes.added:
            rows += [(text, "added") for text in fields.items(s.feats[word])]
        return rows + [(note, "changed") for note in hidden_edits(changes, word, after)]

    def _width(self, word: int) -> float:
        small = [text for text, _ in self.rows[word]] + self.named.get(word, [])
        widest = max(_FORM * ems(visible(self.s.form[word])), *(_SMALL * ems(visible(t)) for t in small))
        return max(widest + 10, 24)

    def _feet(self) -> dict[int, float]:
        """For each arc, how far from the middle of its head it starts. Higher ones start nearer to it."""
        s, feet = self.s, {}
        for head in s.order:
            for side in (-1, 1):
                kids = [kid for kid in s.kids[head] if (s.rank[kid] - s.rank[head]) * side > 0]
                step = min(4, (self.widths[head] / 2 - 3) / (len(kids) + 1))
                for nth, kid in enumerate(sorted(kids, key=self.levels.__getitem__, reverse=True)):
                    feet[kid] = side * (6 + nth * step)
        return feet

    def _spread(self) -> tuple[dict[int, float], float]:
        """The middle of each word, with room for the labels of short arcs, and the width of the whole."""
        s, widths = self.s, self.widths
        x = {s.order[0]: _MARGIN + widths[s.order[0]] / 2}
        for left, word in pairwise(s.order):
            x[word] = x[left] + (widths[left] + widths[word]) / 2 + _GAP - 6
            for other, kid in [(s.head[word], word), *((kid, kid) for kid in s.kids[word])]:
                if other in x:
                    room = _SMALL * ems(visible(s.deprel[kid])) + abs(self.feet[kid]) + 8
                    x[word] = max(x[word], x[other] + room)
        width = x[s.order[-1]] + widths[s.order[-1]] / 2 + _MARGIN
        return ({word: width - at for word, at in x.items()} if self.mirrored else x), width

    def _start(self, word: int) -> float:
        """Where the arc to a word leaves its head."""
        head = self.s.head[word]
        return self.x[head] + self.feet[word] * (-1 if self.mirrored else 1) if head else self.x[word]

    def _label(self, word: int) -> float:
        """The middle of an arc's label: near its word and, if there is room, clear of arcs that cross."""
        x, start, half = self.x[word], self._start(word), _SMALL * ems(self.s.deprel[word]) / 2
        usual = x - min(abs(x - start) / 2, half + 60) * (1 if x > start else -1)
        first, last = (bisect(self.legs, (usual + side * 2 * (half + 60),)) for side in (-1, 1))
        if last - first > _CROWDED:
            return usual
        legs = [leg for leg, level in self.legs[first:last] if level > self.levels[word]]
        clear = [
            spot
            for spot in (usual, *(leg + side * (half + 5) for leg in legs for side in (-1, 1)))
            if min(x, start) + half <= spot <= max(x, start) - half
            and all(abs(spot - leg) > half + 3 for leg in legs)
        ]
        return min(clear, key=lambda spot: abs(spot - usual), default=usual)

    def draw(self) -> Diagram:
        s = self.s
        lines = max(len(self.rows[word]) * _ROW + len(self.named.get(word, ())) * 18 for word in s.order)
        # High arcs come first, so that the labels of those that they cross lie on top.
        arcs = sorted(s.order, key=lambda word: -self.levels.get(word, len(s.order)))
        body = "".join([*map(self._arc, arcs), *map(self._word, s.order)])
        title = " ".join(s.form[word] for word in s.order)
        return Diagram(body, self.width, self.floor + 32 + lines + _MARGIN, title, self.mirrored)

    def _arc(self, word: int) -> str:
        s, changes, x, floor = self.s, self.changes, self.x[word], self.floor
        if s.tree.is_unattached(word):
            return ""
        head = s.head[word]
        kind = changes.kind(word)
        if kind not in ("added", "deleted"):
            kind = "changed" if word in changes.reattached or changes.edited(word, "deprel") else None
        label, top = x, _MARGIN + 12
        path = f"M{x:.0f} {top}V{floor - 5}"
        if head:
            start, label = self._start(word), self._label(word)
            top = floor - _STEP * self.levels[word]
            way = 1 if x > start else -1
            bend = way * min(9, abs(x - start) / 2)
            path = (
                f"M{start:.0f} {floor}V{top + 9}q0 -9 {bend:.0f} -9H{x - bend:.0f}"
                f"q{bend:.0f} 0 {bend:.0f} 9V{floor - 5}"
            )
        matched = not kind and word in self.linked
        colour = COLOURS[kind] if kind else NAME if matched else FAINT
        dashes = ' stroke-dasharray="4 3"' * (kind == "deleted")
        return (
            f'<g class="arc {kind or "matched" * matched}" fill="{colour}" color="{colour}">'
            f'<path d="{path}" fill="none" stroke="currentColor" '
            f'stroke-width="{1.8 if kind or matched else 1}"{dashes}/>'
            f'<path d="M{x:.0f} {floor + 1}l-3.5 -7h7z"/>'
            f'<text x="{label:.0f}" y="{top - 4}" {_HALO}>{_safe(s.deprel[word])}</text></g>'
        )

    def _word(self, word: int) -> str:
        s, width, kind = self.s, self.widths[word], self.changes.kind(word)
        if kind == "changed" and word in self.changes.moved:
            kind = "moved"
        about = (s.form[word], s.lemma[word], s.upos[word], s.xpos[word], s.feats[word], s.misc[word], kind)
        tint = 0.13 if kind else 0.09 * (word in self.named)
        struck = ' text-decoration="line-through"' * (kind == "deleted")
        # Brackets and quotes face the other way in a right-to-left sentence.
        way = ' direction="rtl"' * ((direction(s.form[word]) or "LR"[self.mirrored]) == "R")
        parts = [
            f'<g class="word{" named" * (word in self.named)}" data-word="{word}" '
            f'transform="translate({self.x[word]:.0f} {self.floor + 3})">'
            f"<title>{' · '.join(_safe(text) for text in about if text and text != '_')}</title>"
            f'<rect {_paint(kind, NAME, "box")} x="{-width / 2:.0f}" width="{width:.0f}" height="25" rx="6" '
            f'fill-opacity="{tint}"/><text {_paint(kind, INK, "form")} y="18" font-size="{_FORM}"{struck}'
            f"{way}>{_safe(s.form[word])}</text>"
        ]
        y = 24
        for text, change in self.rows[word]:
            y += _ROW
            parts.append(f'<text {_paint(change, FAINT, "note")} y="{y}">{_safe(text)}</text>')
        for name in self.named.get(word, ()):
            y += 18
            pill = _SMALL * ems(name) + 9
            parts.append(
                f'<rect class="pill" x="{-pill / 2:.0f}" y="{y - 12}" width="{pill:.0f}" height="16" rx="8" '
                f'fill="{NAME}"/><text class="name" y="{y}" fill="#fff">{_safe(name)}</text>'
            )
        return "".join(parts) + "</g>"
