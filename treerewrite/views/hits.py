"""What `search` prints: each hit in one of several forms, and tables of counts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from treerewrite.authoring.searching.search import UNBOUND, Edges, Hit, Key, Tally, listed
from treerewrite.corpus.excerpts import Excerpt, as_file
from treerewrite.matcher.watchers import Names
from treerewrite.trees.layout import COLUMNS
from treerewrite.trees.sentence import Sentence
from treerewrite.views.marks import visible
from treerewrite.views.tables import aligned, as_csv, percent

_SHOWN = ("id", "form", "lemma", "upos", "deprel")
_IN_JSON = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def as_tsv(rows: Iterable[Sequence[object]]) -> str:
    return as_csv(rows, "\t")


@dataclass(frozen=True)
class Printer:
    """Turns a hit into the text for the method named `kind`."""

    kind: str
    names: tuple[str, ...]
    colour: bool = False
    features: bool = False
    found_by_edge: frozenset[str] = frozenset()

    def __call__(self, hit: Hit) -> str | Excerpt:
        text: str | Excerpt = getattr(self, self.kind)(hit)
        return text

    def joined(self, texts: Iterable[str | Excerpt]) -> Iterator[str]:
        """The hits' texts, with what goes before, between and after them."""
        if self.kind == "conllu":
            yield from map(bytes.decode, as_file(cast(Iterable[Excerpt], texts)))
            return
        if self.kind == "tsv":
            yield as_tsv([["sentence", *(f"{name}.{cell}" for name, cell in self._tsv_columns()), "text"]])
        yield "[" * (self.kind == "json")
        for nth, text in enumerate(cast(Iterable[str], texts)):
            yield "," * bool(nth) + "\n" + text if self.kind == "json" else text
        yield "\n]\n" * (self.kind == "json")

    def text(self, hit: Hit) -> str:
        from treerewrite.views import terminal

        line = terminal.heading(hit.name) + "  " + terminal.highlighted(hit.sentence, *hit.matches)
        return terminal.rendered(line, self.colour)

    def tree(self, hit: Hit) -> str:
        from treerewrite.views import terminal

        tree = terminal.tree(hit.sentence, *hit.matches, features=self.features)
        title = terminal.heading(hit.name, _text(hit.sentence))
        return terminal.rendered(title + "\n" + tree + "\n", self.colour)

    def conllu(self, hit: Hit) -> Excerpt:
        return Excerpt(hit.sentence.block, hit.sentence.layout, hit.document)

    def _tsv_columns(self) -> list[tuple[str, str]]:
        edge = dict.fromkeys(self.found_by_edge, ("edge",))
        return [(name, cell) for name in self.names for cell in _SHOWN + edge.get(name, ())]

    def tsv(self, hit: Hit) -> str:
        s, text, columns = hit.sentence, _text(hit.sentence), self._tsv_columns()

        def cells(match: Names, edges: Edges) -> Iterator[str]:
            for name, cell in columns:
                nodes = listed(match[name])
                yield " ".join(edges[name] if cell == "edge" else [_cell(s, node, cell) for node in nodes])

        return as_tsv([hit.name, *cells(*each), text] for each in zip(hit.matches, hit.edges, strict=True))

    def json(self, hit: Hit) -> str:
        s = hit.sentence

        def named(bound: int | list[int], relations: list[str]) -> object:
            nodes = [_json_node(s, node) for node in listed(bound)]
            for node, relation in zip(nodes, relations, strict=False):
                node["edge"] = relation
            return nodes if isinstance(bound, list) else next(iter(nodes), None)

        matches = [
            {name: named(match[name], edges.get(name, [])) for name in self.names}
            for match, edges in zip(hit.matches, hit.edges, strict=True)
        ]
        found = {
            "sent_id": s.sent_id,
            "file": hit.file,
            "line": hit.line,
            "text": _text(s),
            "matches": matches,
        }
        return json.dumps(found, ensure_ascii=False)


def _cell(s: Sentence, node: int, name: str) -> str:
    """A search changes nothing, so the input's cells serve, also for empty nodes and tokens."""
    return s.cells.given(node, COLUMNS.index(name.upper()))


def _json_node(s: Sentence, node: int) -> dict[str, object]:
    """An empty node or a token has its ID as text, and no head."""
    found: dict[str, object] = {name: _cell(s, node, name) for name in ("id", *_IN_JSON)}
    return found | ({"id": node, "head": s.head[node]} if node <= s.size else {"head": None})


def _text(s: Sentence) -> str:
    return s.comment("text") or " ".join(s.form[1:])


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda value: (value == UNBOUND, -counts[value], value))


def ranked_groups(tally: Tally) -> list[tuple[tuple[str, ...], int]]:
    return sorted(tally.groups.items(), key=lambda group: (-group[1], group[0]))


def count_table(tally: Tally, keys: Sequence[Key], limit: int | None, tsv: bool) -> str:
    """The commonest values first. Two keys give a two-way table, with the first down the side."""
    rows: list[list[str | int]]
    if len(keys) == 2:
        down, across = Counter[str](), Counter[str]()
        for (row, column), count in tally.groups.items():
            down[row] += count
            across[column] += count
        columns = _ranked(across)
        rows = [[f"{keys[0]} \\ {keys[1]}", *columns, "total"]]
        rows += [[row, *(tally.groups[row, c] for c in columns), down[row]] for row in _ranked(down)[:limit]]
        rows.append(["total", *(across[column] for column in columns), tally.matches])
    else:
        rows = [[*map(str, keys), "matches", "share"]]
        rows += [[*values, n, percent(n / tally.matches)] for values, n in ranked_groups(tally)[:limit]]
    if tsv:
        return as_tsv(rows)
    cells = [[f"{cell:,}" if isinstance(cell, int) else visible(cell) for cell in row] for row in rows]
    return aligned(cells, left=range(1 if len(keys) == 2 else len(keys))) + "\n"
