"""CorefUD `Entity` brackets, redrawn around the words of each mention that remain."""

import re

from treerewrite.trees.fields import item_value, with_item
from treerewrite.trees.sentence import Sentence

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[([0-9]{1,6})/[0-9]{1,6}\]")
_POSITIONS = re.compile(r"[0-9]{1,6}(,[0-9]{1,6})*")
_LINKS = ("Bridge", "SplitAnte")

Span = tuple[int, int]


class _Mention:
    def __init__(self, entity: str, attributes: list[str], first: int) -> None:
        self.entity = entity
        self.attributes = attributes
        self.first = first
        self.parts: list[list[int]] = []
        self.spans: list[Span] = []


def repair(s: Sentence, misc: list[str], nodes: list[int]) -> None:
    """Rewrite the brackets in `misc`. Brackets that did not balance in the input are left alone."""
    empty = [(empty.after, empty.node) for empty in s.empty_nodes]
    before = [node for _, node in sorted([(word, word) for word in range(1, s.size + 1)] + empty)]
    mentions = _read(misc, before)
    if not mentions:
        return
    place = {node: at for at, node in enumerate(nodes)}
    for mention in mentions:
        _locate(mention, place, nodes)
    _move_links(mentions, misc, before, nodes)

    pieces = [
        (start, end, m, m.entity + (f"[{nth}/{len(m.spans)}]" if len(m.spans) > 1 else ""))
        for m in mentions
        for nth, (start, end) in enumerate(m.spans, 1)
    ]
    pieces.sort(key=lambda piece: (piece[0], -piece[1]))
    opening, single, closing = ([""] * len(nodes) for _ in range(3))
    for start, end, mention, name in pieces:
        bracket = "(" + "-".join([name, *mention.attributes])
        if start == end:
            single[start] += bracket + ")"
        else:
            opening[start] += bracket
            closing[end] = f"{name}){closing[end]}"
    for node, opens, alone, closes in zip(nodes, opening, single, closing, strict=True):
        brackets = (closes + opens + alone if opens else alone + closes) or None
        if (brackets or "Entity=" in misc[node]) and brackets != item_value(misc[node], "Entity"):
            misc[node] = with_item(misc[node], "Entity", brackets)


def _read(misc: list[str], nodes: list[int]) -> list[_Mention]:
    mentions: list[_Mention] = []
    unclosed: dict[str, list[tuple[_Mention, int]]] = {}
    latest: dict[str, _Mention] = {}
    for at, node in enumerate(nodes):
        if "Entity=" not in misc[node]:
            continue
        for opened, also_closed, closed in _BRACKET.findall(item_value(misc[node], "Entity") or ""):
            if opened:
                name, *attributes = opened.split("-")
                part = _PART.fullmatch(name)
                entity = part[1] if part else name
                if part and part[2] != "1" and entity in latest:
                    mention = latest[entity]
                else:
                    mentions.append(mention := _Mention(entity, attributes, node))
                    if part:
                        latest[entity] = mention
                unclosed.setdefault(name, []).append((mention, at))
                closed = name if also_closed else ""
            if closed:
                if not unclosed.get(closed):
                    return []
                mention, start = unclosed[closed].pop()
                mention.parts.append(nodes[start : at + 1])
    return [] if any(unclosed.values()) else mentions


def _locate(mention: _Mention, place: dict[int, int], nodes: list[int]) -> None:
    """Find the mention's new spans, and renumber the attributes that count its words."""
    remaining = ([place[node] for node in part if node in place] for part in mention.parts)
    for start, end in sorted((min(places), max(places)) for places in remaining if places):
        if mention.spans and start <= mention.spans[-1][1]:
            earlier = mention.spans.pop()
            start, end = earlier[0], max(end, earlier[1])
        mention.spans.append((start, end))
    old = [node for part in mention.parts for node in part]
    new = [node for start, end in mention.spans for node in nodes[start : end + 1]]
    if old == new:
        return
    # CorefUD's `head` is the third attribute, counting the entity; GUM's `minspan` is the sixth.
    # Only a document's first sentence declares them, so they are known here by their shape.
    for nth in (1, 4):
        if nth < len(mention.attributes) and _POSITIONS.fullmatch(mention.attributes[nth]):
            meant = {old[n - 1] for n in map(int, mention.attributes[nth].split(",")) if 0 < n <= len(old)}
            mention.attributes[nth] = (
                ",".join(str(n) for n, node in enumerate(new, 1) if node in meant) or "1"
            )
            return


def _move_links(mentions: list[_Mention], misc: list[str], before: list[int], nodes: list[int]) -> None:
    """A link such as `Bridge=e1<e2` stands on the first word of its mention of e2."""
    starts = {(m.first, m.entity): nodes[m.spans[0][0]] if m.spans else None for m in mentions}
    for key in _LINKS:
        old = {node: item_value(misc[node], key) for node in before if key in misc[node]}
        new: dict[int | None, list[str]] = {}
        for node, links in old.items():
            for link in links.split(",") if links else ():
                entity = link.partition("<")[2].partition(":")[0]
                new.setdefault(starts.get((node, entity), node), []).append(link)
        for holder in {*old, *new}:
            if holder is not None and (links := ",".join(new.get(holder, ())) or None) != old.get(holder):
                misc[holder] = with_item(misc[holder], key, links)
