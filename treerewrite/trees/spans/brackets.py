"""CorefUD's `Entity` notation: from brackets to mentions, and back."""

import re
from typing import Final, final

from treerewrite.trees.spans.draft import Run, Values

_BRACKET: Final = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART: Final = re.compile(r"(.+)\[([0-9]{1,6})/([0-9]{1,6})\]")


@final
class Mention:
    def __init__(self, entity: str, attributes: list[str]) -> None:
        self.entity: Final = entity
        self.attributes: Final = attributes
        """All that its opening bracket has, with the entity's name but not the part's number."""
        self.parts: list[list[int]] = []
        """Its nodes in the input."""
        self.runs: list[Run] = []
        """Where it is in the output."""
        self.opens = True
        self.closes = True
        """Only one that crosses the edge of its sentence lacks a bracket."""

    def nodes(self) -> list[int]:
        return [node for part in self.parts for node in part]


def name_position(declared: tuple[str, ...]) -> int:
    """Which attribute names the entity. Early releases of GUM put its type first."""
    for name in ("eid", "GRP"):
        if name in declared:
            return declared.index(name)
    return 0


def read(values: Values, nodes: list[int], name_at: int) -> list[Mention] | None:
    """The mentions on these nodes, outer ones first. None if they cannot be made out."""
    mentions: list[Mention] = []
    unclosed: dict[str, list[tuple[Mention, int]]] = {}
    unfinished: dict[tuple[str, str], list[Mention]] = {}
    for at, node in enumerate(nodes):
        if node not in values:
            continue
        if _BRACKET.sub("", values[node]):
            return None
        for opened, also_closed, name in _BRACKET.findall(values[node]):
            if opened:
                attributes = opened.split("-")
                if name_at >= len(attributes):
                    return None
                name = attributes[name_at]
                part = _PART.fullmatch(name) if name.endswith("]") else None
                attributes[name_at] = part[1] if part else name
                mention = Mention(attributes[name_at], attributes)
                if not part or part[2] == "1":
                    mentions.append(mention)
                unclosed.setdefault(name, []).append((mention, at))
                if not also_closed:
                    continue
            if unclosed.get(name):
                mention, start = unclosed[name].pop()
            elif "-" in name or name.endswith("]"):
                return None
            else:
                mention, start = Mention(name, []), 0
                mention.opens = False
                mentions.insert(0, mention)
            if not _add_part(mention, name, nodes[start : at + 1], unfinished):
                return None
    for name, still_open in unclosed.items():
        for mention, start in still_open:
            if name != mention.entity:
                return None
            mention.parts, mention.closes = [nodes[start:]], False
    return None if any(unfinished.values()) else mentions


def _add_part(
    mention: Mention, name: str, nodes: list[int], unfinished: dict[tuple[str, str], list[Mention]]
) -> bool:
    """A later part continues the innermost mention that waits for it. Say whether there is one."""
    part = _PART.fullmatch(name) if name != mention.entity else None
    if part:
        waiting = unfinished.setdefault((mention.entity, part[3]), [])
        if part[2] == "1":
            waiting.append(mention)
        else:
            fitting = [other for other in waiting if len(other.parts) + 1 == int(part[2])]
            if not fitting:
                return False
            mention = fitting[-1]
        if part[2] == part[3]:
            waiting.remove(mention)
    mention.parts.append(nodes)
    return True


def write(mentions: list[Mention], nodes: list[int], name_at: int) -> Values:
    """The brackets for each mention's `runs`, in an order that the validator and Udapi both read right."""
    pieces: list[tuple[int, int, int, int, int]] = []
    for nth, mention in enumerate(mentions):
        size = sum([end - start + 1 for start, end in mention.runs])
        for number, (start, end) in enumerate(mention.runs, 1):
            pieces.append((start, -end, -size, nth, number))
    opening, single, continuing, closing = [[""] * len(nodes) for _ in range(4)]
    for start, minus_end, _, nth, number in sorted(pieces):
        mention, end = mentions[nth], -minus_end
        name = f"{mention.entity}[{number}/{len(mention.runs)}]" if len(mention.runs) > 1 else mention.entity
        attributes = [*mention.attributes[:name_at], name, *mention.attributes[name_at + 1 :]]
        bracket = "(" + "-".join(attributes)
        if start < end or not (mention.opens and mention.closes):
            opening[start] += bracket if mention.opens else ""
            closing[end] = f"{name}){closing[end]}" if mention.closes else closing[end]
        elif number > 1:
            continuing[start] += bracket + ")"
        else:
            single[start] += bracket + ")"
    values: Values = {}
    for at, node in enumerate(nodes):
        if opening[at] and closing[at]:
            # A mention in parts must be finished before one around it, of the same entity, is closed.
            values[node] = continuing[at] + closing[at] + opening[at] + single[at]
        elif opening[at] or closing[at] or single[at] or continuing[at]:
            values[node] = opening[at] + continuing[at] + single[at] + closing[at]
    return values
