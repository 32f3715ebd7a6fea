"""Keeping the enhanced graph (DEPS) in step with the basic tree."""

import re
from functools import lru_cache

from treerewrite.trees.fields import items, universal
from treerewrite.trees.layout import DEPREL, HEAD, ID
from treerewrite.trees.sentence import Sentence

Edges = list[tuple[int, str]]
"""A node's heads and relations."""

# What may follow a universal relation: a subtype, a case word, a case.
_SUFFIX = re.compile(r"(:[a-z]+)?(:[^:]+)?(:[a-z]+)?")


def repair(s: Sentence, deps: list[str], ids: list[str], nodes: list[int], reshaped: bool) -> None:
    """Rewrite `deps`, which comes as the input had it, for the nodes that are left and their new `ids`."""
    old_ids, old_heads, old_relations = s.original(ID), s.original(HEAD), s.original(DEPREL)
    node_of = dict(zip(old_ids, range(s.size + 1), strict=True))
    node_of.update((empty.cells[ID], node) for node, empty in enumerate(s.empty_nodes, len(s.head)))
    if not any(":" in field for field in deps):
        # CoNLL-X: this column holds each word's projective head.
        deps[:] = [ids[s.heir(node_of[field])] if field in node_of else field for field in deps]
        return

    size, head, relations, heirs = s.size, s.head, s.deprel, s.heirs
    graph: dict[int, Edges] = {}
    for node in nodes:
        if size < node < len(head):
            graph[node] = [(head[node], relations[node])]
            continue
        listed = _edges(deps[node])
        relinked = node <= size and (
            node_of[old_heads[node]] != head[node] or old_relations[node] != relations[node]
        )
        if len(listed) == 1 and not relinked and node <= size and listed[0][0] == old_heads[node]:
            # Most words have just the mirror of a basic edge that stays.
            deps[node] = f"{ids[head[node]]}:{listed[0][1]}"
        elif listed and all(source in node_of for source, _ in listed):
            edges = [(node_of[source], relation) for source, relation in listed]
            if relinked:
                edges = _follow(
                    edges, node_of[old_heads[node]], old_relations[node], head[node], relations[node]
                )
            if heirs:
                edges = [(s.heir(source), relation) for source, relation in edges]
            graph[node] = [(h, r) for h, r in edges if h != node and (h or universal(r).lower() == "root")]
    if any(node >= len(head) or all(h != head[node] for h, _ in edges) for node, edges in graph.items()):
        _connect(s, graph, nodes)
    for node, edges in graph.items():
        written = [(ids[source], relation) for source, relation in edges]
        if reshaped or tuple(written) != _edges(deps[node]):
            if len(written) > 1:
                written = sorted(set(written), key=_in_order)
            deps[node] = "|".join([f"{source}:{relation}" for source, relation in written])


@lru_cache(1 << 13)
def _edges(field: str) -> tuple[tuple[str, str], ...]:
    """The edges of a DEPS field. One that is malformed has none, and so is left alone."""
    edges = [item.partition(":") for item in items(field)]
    return tuple((source, relation) for source, _, relation in edges) if all(e[2] for e in edges) else ()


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


def _connect(s: Sentence, graph: dict[int, Edges], nodes: list[int]) -> None:
    """Give each node that the root does not reach its basic edge; an empty node goes under the root word.

    Nodes outside `graph` hang on their basic edge.
    """
    below: dict[int, list[int]] = {}
    empty = [node for node in nodes if node >= len(s.head)]
    for node in nodes:
        basic = [(s.head[node], "")] if node < len(s.head) else []
        for source, _ in graph.get(node, basic):
            below.setdefault(source, []).append(node)
    reached: set[int] = set()
    for node in s.phrase(0) + empty:
        if node in reached:
            continue
        if node in graph:
            graph[node].append(
                (s.head[node], s.deprel[node]) if node < len(s.head) else (s.kids[0][0], "dep")
            )
        pending = [node]
        while pending:
            if (next_node := pending.pop()) not in reached:
                reached.add(next_node)
                pending += below.get(next_node, ())
