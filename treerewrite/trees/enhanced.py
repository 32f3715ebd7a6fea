"""Keeping the enhanced graph (DEPS) in step with the basic tree."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count
from operator import not_

from treerewrite.trees.fields import items, universal
from treerewrite.trees.layout import DEPREL, HEAD, ID
from treerewrite.trees.sentence import Sentence

Edges = list[tuple[int, str]]
"""A node's heads and relations."""

_EDGE = re.compile(r"(0|[1-9][0-9]{0,8})(\.[1-9][0-9]{0,8})?(?::(.+))?")
# What may follow a universal relation: a subtype, a case word, a case.
_SUFFIX = re.compile(r"(:[a-z]+)?(:[^:]+)?(:[a-z]+)?")


def repair(
    s: Sentence, deps: list[str], ids: list[str], nodes: list[int], shifted: list[int], stale: set[int]
) -> None:
    """Rewrite `deps`, which comes as the input had it, for the nodes that are left and their new `ids`."""
    size, head, heirs, touched = s.size, s.head, s.heirs, s.touched
    empty = {node.cells[ID]: n for n, node in enumerate(s.empty_nodes, len(head))} if s.empty_nodes else {}
    affected = set(touched)
    if s.reordered:
        gone: set[int | str] = {*shifted, *heirs, *empty}
        affected.update(compress(count(), map(not_, map(gone.isdisjoint, map(_sources, deps)))))
    graph: dict[int, Edges] = {}
    original, rewired = deps.copy(), False
    for node in affected.difference(heirs):
        listed = _edges(deps[node])
        if len(listed) == 1 and node not in touched:
            # Most words have one edge, which only needs its new number.
            source, relation = listed[0]
            if isinstance(source, int) and source <= size and source not in heirs and relation:
                deps[node] = f"{ids[source]}:{relation}"
                stale.add(node)
                continue
        given = _resolved(listed, size, empty)
        if size < node < len(head):
            if any(":" in field for field in original):
                graph[node] = [(head[node], s.deprel[node])]
        elif len(given) == 1 and not given[0][1]:
            # CoNLL-X: this column holds the word's projective head.
            deps[node] = ids[s.heir(given[0][0])]
            stale.add(node)
        elif given:
            edges = _updated(s, node, given)
            if edges != given or any(
                ids[source] != str(old) for (source, _), (old, _) in zip(given, listed, strict=True)
            ):
                graph[node] = edges
                rewired = rewired or [source for source, _ in edges] != [source for source, _ in given]
    if rewired:
        whole = {n: graph[n] if n in graph else _resolved(_edges(original[n]), size, empty) for n in nodes}
        _connect(s, whole, graph)
    for node, edges in graph.items():
        written = [(ids[source], relation) for source, relation in edges]
        if len(written) > 1:
            written = sorted(set(written), key=_in_order)
        deps[node] = "|".join([f"{source}:{relation}" for source, relation in written])
        stale.add(node)


@lru_cache(1 << 13)
def _edges(field: str) -> tuple[tuple[int | str, str], ...]:
    """The edges of a DEPS field, from a word's number or an empty node's ID.

    A field that is malformed has none, and so is left alone.
    """
    edges = [edge for item in items(field) if (edge := _EDGE.fullmatch(item))]
    if len(edges) < len(items(field)) or (len(edges) > 1 and not all(edge[3] for edge in edges)):
        return ()
    return tuple((edge[1] + edge[2] if edge[2] else int(edge[1]), edge[3] or "") for edge in edges)


@lru_cache(1 << 13)
def _sources(field: str) -> tuple[int | str, ...]:
    return tuple(source for source, _ in _edges(field))


def _resolved(listed: Iterable[tuple[int | str, str]], size: int, empty: dict[str, int]) -> Edges:
    """The edges with nodes as their heads; none if one points at nothing."""
    edges = []
    for source, relation in listed:
        node = empty.get(source) if isinstance(source, str) else source if source <= size else None
        if node is None:
            return []
        edges.append((node, relation))
    return edges


def _updated(s: Sentence, node: int, edges: Edges) -> Edges:
    """A node's edges after the edits."""
    if node <= s.size:
        row = node * s.layout.stride
        old_head, old = int(s.cells[row + HEAD]), s.cells[row + DEPREL]
        if old_head != s.head[node] or old != s.deprel[node]:
            edges = _follow(edges, old_head, old, s.head[node], s.deprel[node])
    if s.heirs:
        passed = [(s.heir(source), relation, source) for source, relation in edges]
        return [
            (heir, relation) for heir, relation, source in passed if heir != node and (heir or not source)
        ]
    return edges


def _in_order(edge: tuple[str, str]) -> tuple[list[int], str]:
    return [int(part) for part in edge[0].split(".")], edge[1]


def _follow(edges: Edges, old_head: int, old: str, new_head: int, new: str) -> Edges:
    """The edges, with the one that mirrors the basic edge moved after it."""
    mirrors = [edge for edge in edges if edge[0] == old_head and universal(edge[1]) == universal(old)]
    if not mirrors:
        return edges if new_head else [*edges, (0, new)]
    mirror = min(mirrors, key=lambda edge: (edge[1] != old, not edge[1].startswith(old + ":")))
    return [(new_head, _relabelled(mirror[1], old, new)) if edge is mirror else edge for edge in edges]


@lru_cache(1 << 10)
def _relabelled(enhanced: str, old: str, new: str) -> str:
    if old == new:
        return enhanced
    if universal(old) != universal(new):
        return new
    subtypes = old.split(":")[1:] + new.split(":")[1:]
    suffix = enhanced.split(":")[1:]
    while suffix and suffix[0] in subtypes:
        del suffix[0]
    while suffix and not _SUFFIX.fullmatch(":".join([new, *suffix]).removeprefix(universal(new))):
        del suffix[0]
    return ":".join([new, *suffix])


def _connect(s: Sentence, graph: dict[int, Edges], changed: dict[int, Edges]) -> None:
    """Give each node that the root does not reach its basic edge; an empty node goes under the root word."""
    below: dict[int, list[int]] = {}
    for node, edges in graph.items():
        for source, _ in edges:
            below.setdefault(source, []).append(node)
    reached: set[int] = set()
    for node in s.phrase(0) + [node for node in graph if node >= len(s.head)]:
        if node in reached:
            continue
        if node in changed or graph.get(node):
            edge = (s.head[node], s.deprel[node]) if node < len(s.head) else (s.kids[0][0], "dep")
            changed[node] = [*graph[node], edge]
        pending = [node]
        while pending:
            if (next_node := pending.pop()) not in reached:
                reached.add(next_node)
                pending += below.get(next_node, ())
