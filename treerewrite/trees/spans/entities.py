"""CorefUD mentions, redrawn around just the words that they have left."""

import re
from typing import Final

from treerewrite.trees.layout import ENTITY_DECLARATION, UPOS
from treerewrite.trees.spans import brackets
from treerewrite.trees.spans.brackets import Mention
from treerewrite.trees.spans.draft import Draft, Order, Values
from treerewrite.trees.spans.links import BRIDGE, SPLIT_ANTECEDENT, ends_of

KEY: Final = "Entity"
_COUNTING: Final = ("head", "minspan")
"""The attributes that count a mention's words. The first that a file has tells the mention's head."""
_USUAL_HEAD: Final = 2
"""Where CorefUD has `head`. Before it come the entity's name and type."""
_POSITIONS: Final = re.compile(r"[0-9]{1,6}(?:(?:,|%2C)[0-9]{1,6})*")


def repair(draft: Draft) -> None:
    """Brackets that cannot be made out are left alone."""
    nodes, values = draft.nodes, draft.misc[KEY]
    own = draft.sentence.comment(ENTITY_DECLARATION)
    declared = tuple(own.split("-")) if own else draft.cells.layout.entity_attributes
    name_at = brackets.name_position(declared)
    mentions = brackets.read(values, nodes.given, name_at)
    if mentions is None:
        return
    for node in nodes.written:
        if nodes.is_added(node) and node in values:
            found = brackets.read(values, [node], name_at) or []
            mentions += [mention for mention in found if mention.opens and mention.closes]
    of_entity: dict[str, list[Mention]] = {}
    for mention in mentions:
        _locate(mention, nodes)
        if len(mention.runs) > 1 and not _has_head_attribute(mention, declared):
            _drop_lone_last_words(mention, declared, nodes)
        of_entity.setdefault(mention.entity, []).append(mention)
    for group in of_entity.values():
        if len(group) > 1:
            _untangle(group, declared, nodes)
    successors = _drop_doubles(mentions, declared, nodes)
    left = [mention for mention in mentions if mention.runs]
    for mention in left:
        _recount(mention, declared, draft)
    draft.set_items(KEY, brackets.write(left, nodes.written, name_at))
    for key in (BRIDGE, SPLIT_ANTECEDENT):
        if key in draft.misc:
            _move_links(key, of_entity, successors, draft)


def _locate(mention: Mention, nodes: Order) -> None:
    mention.runs = nodes.runs(mention.nodes())
    # Its other bracket is in another sentence, so it can neither go nor be split.
    if not mention.opens:
        mention.runs = [(0, mention.runs[-1][1] if mention.runs else 0)]
    elif not mention.closes:
        last = len(nodes.written) - 1
        mention.runs = [(mention.runs[0][0] if mention.runs else last, last)]


def _places(mention: Mention) -> list[int]:
    return [at for start, end in mention.runs for at in range(start, end + 1)]


def _size(mention: Mention) -> int:
    return len(_places(mention))


# Heads


def _counting(mention: Mention, declared: tuple[str, ...]) -> list[int]:
    """Which of its attributes count its words. Away from its file, a sentence has only their shape."""
    attributes = mention.attributes
    if declared:
        known = [declared.index(name) for name in _COUNTING if name in declared]
        return [nth for nth in known if nth < len(attributes) and _POSITIONS.fullmatch(attributes[nth])]
    size = len(mention.nodes())
    shaped = [nth for nth in range(_USUAL_HEAD, len(attributes)) if _POSITIONS.fullmatch(attributes[nth])]
    return [nth for nth in shaped if max(_numbers(attributes[nth])) <= size]


def _has_head_attribute(mention: Mention, declared: tuple[str, ...]) -> bool:
    if declared and "head" not in declared:
        return False
    return (declared.index("head") if declared else _USUAL_HEAD) in _counting(mention, declared)


def _numbers(attribute: str) -> list[int]:
    return [int(number) for number in attribute.replace("%2C", ",").split(",")]


def _counted(mention: Mention, nth: int) -> list[int]:
    """The nodes that an attribute means."""
    nodes = mention.nodes()
    return [nodes[number - 1] for number in _numbers(mention.attributes[nth]) if 0 < number <= len(nodes)]


def _head_places(mention: Mention, declared: tuple[str, ...], nodes: Order) -> list[int]:
    heads = [node for nth in _counting(mention, declared)[:1] for node in _counted(mention, nth)]
    return [nodes.place[node] for node in heads if node in nodes.place]


def _recount(mention: Mention, declared: tuple[str, ...], draft: Draft) -> None:
    new = [draft.nodes.written[at] for at in _places(mention)]
    if new == mention.nodes() or not (mention.opens and mention.closes):
        return
    for nth in _counting(mention, declared):
        meant = set(_counted(mention, nth)).intersection(new) or {_top(new, draft)}
        comma = "%2C" if "%2C" in mention.attributes[nth] else ","
        mention.attributes[nth] = comma.join([str(n) for n, node in enumerate(new, 1) if node in meant])


def _top(members: list[int], draft: Draft) -> int:
    """The head of a mention that has lost its own: the first word that depends on none of the others."""
    inside = set(members)
    tops = [n for n in members if n in draft.words.place and draft.sentence.tree.heads[n] not in inside]
    return ([word for word in tops if draft.cells.text(word, UPOS) != "PUNCT"] or tops or members)[0]


# What the notation cannot say


def _drop_lone_last_words(mention: Mention, declared: tuple[str, ...], nodes: Order) -> None:
    """Udapi cannot read a last part of one word unless the mention has a `head`, which GUM's do not."""
    if _stand_as_given(mention, mention, nodes):
        return
    heads = _head_places(mention, declared, nodes)
    while len(mention.runs) > 1 and mention.runs[-1][0] == mention.runs[-1][1]:
        last = mention.runs.pop()
        if heads and min(heads) == last[0]:
            mention.runs = [last]


def _untangle(group: list[Mention], declared: tuple[str, ...], nodes: Order) -> None:
    """Of two mentions of one entity whose parts alternate, the smaller keeps only the part with its head.

    Nothing in a bracket says which of them it continues.
    """
    settled: list[Mention] = []
    for mention in sorted([each for each in group if each.runs], key=_size, reverse=True):
        if len(mention.runs) > 1 and any(_are_tangled(other, mention, nodes) for other in settled):
            heads = _head_places(mention, declared, nodes)
            with_head = [run for run in mention.runs if any(run[0] <= at <= run[1] for at in heads)]
            mention.runs = (with_head or mention.runs)[:1]
        settled.append(mention)


def _are_tangled(larger: Mention, smaller: Mention, nodes: Order) -> bool:
    first, last = smaller.runs[0][0], smaller.runs[-1][1]
    if last < larger.runs[0][0] or first > larger.runs[-1][1]:
        return False
    if any(start <= first and last <= end for start, end in larger.runs):
        return False
    if len(larger.runs) == 1:
        shared = set(_places(larger)).intersection(_places(smaller))
        if len(shared) in (0, _size(smaller)):
            return False
    return not _stand_as_given(larger, smaller, nodes)


def _stand_as_given(one: Mention, other: Mention, nodes: Order) -> bool:
    for mention in (one, other):
        if [nodes.written[start : end + 1] for start, end in mention.runs] != mention.parts:
            return False
    members = {*one.nodes(), *other.nodes()}
    return [n for n in nodes.given if n in members] == [n for n in nodes.written if n in members]


def _drop_doubles(mentions: list[Mention], declared: tuple[str, ...], nodes: Order) -> dict[Mention, Mention]:
    """Of mentions that have shrunk to the same words, keep the one that those words are most about.

    Without `book`, `his` is a mention of the man alone. Give, for each that goes, the one that stays.
    """
    with_span: dict[tuple[tuple[int, int], ...], list[Mention]] = {}
    for mention in mentions:
        if mention.runs and mention.opens and mention.closes:
            with_span.setdefault(tuple(mention.runs), []).append(mention)
    successors: dict[Mention, Mention] = {}
    for doubles in with_span.values():
        if len(doubles) > 1:
            ranks = [(not _head_places(each, declared, nodes), len(each.nodes())) for each in doubles]
            best = doubles[ranks.index(min(ranks))]
            for mention in doubles:
                if mention.parts != best.parts:
                    mention.runs, successors[mention] = [], best
    return successors


# Links


def _move_links(
    key: str, of_entity: dict[str, list[Mention]], successors: dict[Mention, Mention], draft: Draft
) -> None:
    """A link such as `Bridge=e1<e2` stands on the first word of a mention of e2, and goes with it."""
    moved: dict[int, list[str]] = {}
    for node, listed in draft.misc[key].items():
        for link in listed.split(","):
            group = of_entity.get(ends_of(link)[1], [])
            owners = [successors.get(each, each) for each in group if each.parts[0][0] == node]
            if owners and key == SPLIT_ANTECEDENT:  # It is said of the entity, so any mention will do.
                owners += group
            holders = [draft.nodes.written[each.runs[0][0]] for each in owners if each.runs and each in group]
            for holder in holders[:1] if owners else [node]:
                if link not in moved.setdefault(holder, []):
                    moved[holder].append(link)
    new: Values = {holder: ",".join(links) for holder, links in moved.items()}
    draft.set_items(key, new)
