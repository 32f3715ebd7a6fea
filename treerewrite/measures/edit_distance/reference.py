"""The distance by zss: a check on the kernel, and the route for costs written in Python."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import zss

from treerewrite.measures.shapes import PLAIN, Shape, is_punctuation
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.word import Word


class Node(NamedTuple):
    """A node as cost functions see it. The mark of a head-aware tree has None for `label` and `word`."""

    label: str | None
    word: Word | None
    children: list[Node]


class Costs(NamedTuple):
    """The price of each edit. `relabel` is asked about every two nodes, equal ones too."""

    delete: Callable[[Node], float] = lambda node: 1
    insert: Callable[[Node], float] = lambda node: 1
    relabel: Callable[[Node, Node], float] = lambda a, b: a.label != b.label


UNIT_COSTS = Costs()


def zss_distance(a: AnySentence, b: AnySentence, shape: Shape = PLAIN, costs: Costs = UNIT_COSTS) -> float:
    """The least cost of turning one sentence's tree into the other's."""
    # A sentence may have several roots, so each gets a top that can only map to the other's.
    top_a, top_b = (Node(None, None, _roots(as_sentence(sentence), shape)) for sentence in (a, b))

    def relabel(x: Node, y: Node) -> float:
        if x is top_a or y is top_b:
            return 0 if x is top_a and y is top_b else inf
        return costs.relabel(x, y)

    cost = zss.distance(
        top_a,
        top_b,
        get_children=lambda node: node.children,
        insert_cost=lambda node: inf if node is top_b else costs.insert(node),
        remove_cost=lambda node: inf if node is top_a else costs.delete(node),
        update_cost=relabel,
    )
    return float(cost)


def _roots(sentence: Sentence, shape: Shape) -> list[Node]:
    words, labels = sentence.words(), shape.labels(sentence)
    nodes = {0: Node(None, None, [])}
    for place, (word, label) in enumerate(zip(words, labels, strict=True), 1):
        if shape.punctuation or not is_punctuation(word.deprel):
            nodes[place] = Node(label, word, [])
    mark = Node(None, None, [])
    for place, node in list(nodes.items())[1:]:
        head = words[place - 1].head or 0
        while head not in nodes:
            head = words[head - 1].head or 0
        nodes[head].children.append(node)
        if shape.head_aware:
            node.children.append(mark)
    for node in nodes.values():
        if len(node.children) == 1 and node.children[0] is mark:
            node.children.clear()
    return nodes[0].children
