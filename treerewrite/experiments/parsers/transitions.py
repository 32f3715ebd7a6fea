"""The arc-standard transition system, for many sentences at once. A parser's state is one row of an array.

Action 0 is SHIFT. With R relations, 1 + r makes the second word of the stack a dependent of the top one, and
1 + R + r the reverse. A sentence of n words takes 2n - 1 actions, and the word left on the stack is the root.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from treerewrite.experiments.parsers.trees import Tree
from treerewrite.formats.projective import lift
from treerewrite.trees.fields import items

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

SHIFT = 0
NOTHING, UNKNOWN = 0, 1
"""The numbers of an empty slot, and of a tag that the training trees lack."""

WORD_SLOTS = (
    "s0", "s1", "b0", "s2", "b1", "b2", "b3", "s0-1", "s1+1", "s1-1",
    "s0.l1", "s0.r1", "s1.l1", "s1.r1", "s0.l2", "s0.r2", "s1.l2", "s1.r2",
)  # fmt: skip
"""The words that a parser looks at: on the stack, in the buffer, beside those, and outermost dependents."""
DEPENDENT_SLOTS = 8
DISTANCES = 7
_DISTANCE = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6], np.int32)
_STACK, _HEAD, _LABEL, _LEFT, _RIGHT, _LEFT2, _RIGHT2 = range(7)
_MARGIN = 5
"""Room in a row for looking past either end of the stack and the buffer."""


class Vocabulary:
    """Numbers for the tags, `Feature=Value` pairs and relations of the training trees."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        tags = sorted({tag for tree in trees for tag in tree.upos})
        self.tags = {tag: number for number, tag in enumerate(tags, UNKNOWN + 1)}
        self.tag_count = len(tags) + UNKNOWN + 1
        features = Counter(item for tree in trees for feats in tree.feats for item in items(feats))
        self.features = {item: number for number, item in enumerate(sorted(features))}
        below = {
            label for tree in trees for label, head in zip(tree.deprels, tree.heads, strict=True) if head
        }
        self.relations = sorted(below) or ["dep"]
        self.action_count = 1 + 2 * len(self.relations)


class Batch:
    """Sentences as arrays. Words count from 1, and word 0 and the padding are NOTHING."""

    def __init__(self, trees: Sequence[Tree], vocabulary: Vocabulary) -> None:
        self.trees, self.vocabulary = trees, vocabulary
        self.sizes = np.array([len(tree.upos) for tree in trees], np.int32)
        self.steps = 2 * self.sizes - 1
        self.width = int(self.sizes.max()) + _MARGIN
        self.tags = np.zeros((len(trees), self.width), np.int32)
        self.bundles = np.zeros_like(self.tags)
        """For each word, its row of `features`."""
        bundles = {"_": NOTHING}
        for nth, tree in enumerate(trees):
            words = slice(1, len(tree.upos) + 1)
            self.tags[nth, words] = [vocabulary.tags.get(tag, UNKNOWN) for tag in tree.upos]
            self.bundles[nth, words] = [bundles.setdefault(feats, len(bundles)) for feats in tree.feats]
        self.features = np.zeros((len(bundles), max(len(vocabulary.features), 1)), np.float32)
        for feats, row in bundles.items():
            self.features[row, [vocabulary.features[i] for i in items(feats) if i in vocabulary.features]] = 1

    def gold_actions(self) -> Ints:
        """The actions that build each tree, once its crossing arcs are lifted; padded with SHIFT."""
        actions = np.zeros((len(self.trees), int(self.steps.max())), np.int32)
        for nth, tree in enumerate(self.trees):
            actions[nth, : self.steps[nth]] = _oracle(tree, self.vocabulary.relations)
        return actions


def batches(trees: Sequence[Tree], vocabulary: Vocabulary, size: int) -> Iterator[tuple[list[int], Batch]]:
    """Batches of like length, longest sentence first, each with the positions of its trees."""
    order = sorted(range(len(trees)), key=lambda nth: -len(trees[nth].upos))
    for start in range(0, len(order), size):
        chosen = order[start : start + size]
        yield chosen, Batch([trees[nth] for nth in chosen], vocabulary)


class States:
    """Parser states. Several may belong to one sentence of the batch, as in a beam."""

    def __init__(self, batch: Batch, sentence: Ints, depth: Ints, following: Ints, rows: Ints) -> None:
        self.batch, self.sentence, self.depth, self.following, self.rows = (
            batch,
            sentence,
            depth,
            following,
            rows,
        )

    @classmethod
    def start(cls, batch: Batch, each: int = 1) -> States:
        sentence = np.repeat(np.arange(len(batch.trees), dtype=np.int32), each)
        rows = np.zeros((len(sentence), _RIGHT2 + 1, batch.width), np.int32)
        return cls(batch, sentence, np.zeros_like(sentence), np.ones_like(sentence), rows)

    def __getitem__(self, chosen: Ints | slice) -> States:
        """Some of the states: copies for an array of positions, the states themselves for a slice."""
        return States(
            self.batch, *(part[chosen] for part in (self.sentence, self.depth, self.following, self.rows))
        )

    def allowed(self) -> NDArray[np.bool_]:
        """Which actions each state can take."""
        allowed = np.repeat((self.depth > 1)[:, None], self.batch.vocabulary.action_count, 1)
        allowed[:, SHIFT] = self.following <= self.batch.sizes[self.sentence]
        return allowed

    def advance(self, actions: Ints) -> None:
        rows, depth = self.rows, self.depth
        (at,) = np.nonzero(actions == SHIFT)
        depth[at] += 1
        rows[at, _STACK, depth[at]] = self.following[at]
        self.following[at] += 1
        (at,) = np.nonzero(actions)
        rightward, label = np.divmod(actions[at] - 1, len(self.batch.vocabulary.relations))
        head, word = rows[at, _STACK, depth[at] - rightward], rows[at, _STACK, depth[at] - 1 + rightward]
        rows[at, _HEAD, word], rows[at, _LABEL, word] = head, label + 1
        rows[at, _LEFT2 + rightward, head] = rows[at, _LEFT + rightward, head]
        rows[at, _LEFT + rightward, head] = word
        depth[at] -= 1
        rows[at, _STACK, depth[at]] = head

    def look(self) -> Ints:
        """For each state: the word slots' tags and bundles, the dependents' relations, and a distance."""
        rows, at = self.rows, np.arange(len(self.rows))[:, None]
        s0, s1, s2 = rows[at, _STACK, np.maximum(self.depth[:, None] - np.arange(3), 0)].T
        b0 = self.following
        beside = np.maximum(s0 - 1, 0), (s1 + 1) * (s1 > 0), np.maximum(s1 - 1, 0)
        tops = np.stack([s0, s0, s1, s1] * 2, 1)
        dependents = rows[at, np.array([_LEFT, _RIGHT] * 2 + [_LEFT2, _RIGHT2] * 2), tops]
        words = np.column_stack([s0, s1, b0, s2, b0 + 1, b0 + 2, b0 + 3, *beside, dependents])
        sentence = self.sentence[:, None]
        distance = _DISTANCE[np.minimum(s0 - s1, len(_DISTANCE) - 1) * (s1 > 0)]
        seen = (
            self.batch.tags[sentence, words],
            self.batch.bundles[sentence, words],
            rows[at, _LABEL, dependents],
        )
        return np.column_stack([*seen, distance]).astype(np.int32)

    def tree(self, nth: int) -> Tree:
        """What a finished state has built."""
        tree = self.batch.trees[int(self.sentence[nth])]
        heads, labels = self.rows[nth, [_HEAD, _LABEL], 1 : len(tree.upos) + 1].tolist()
        names = ["root", *self.batch.vocabulary.relations]
        return tree._replace(heads=heads, deprels=[names[label] for label in labels])


def split_view(view: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The tags, bundles, relations and distance in what `States.look` gave."""
    slots = len(WORD_SLOTS)
    return view[:, :slots], view[:, slots : 2 * slots], view[:, 2 * slots : -1], view[:, -1]


def gold_states(batch: Batch) -> tuple[Ints, NDArray[np.bool_], Ints]:
    """Each state with a choice on the way to the gold trees: its view, its allowed actions and the right one.

    The batch must have its longest sentence first.
    """
    gold, states = batch.gold_actions(), States.start(batch)
    views, choices, actions = [], [], []
    for step in range(gold.shape[1]):
        active = states[: int((batch.steps > step).sum())]
        right, allowed = gold[: len(active.rows), step], active.allowed()
        choosing = active.depth > 1
        views.append(active.look()[choosing])
        choices.append(allowed[choosing])
        actions.append(right[choosing])
        active.advance(right)
    return np.concatenate(views), np.concatenate(choices), np.concatenate(actions)


def _oracle(tree: Tree, relations: list[str]) -> list[int]:
    root = tree.heads.index(0) + 1
    # Where a treebank has several roots, the first takes the others.
    single = [head or (root if word != root else 0) for word, head in enumerate(tree.heads, 1)]
    head = [0, *lift(single, tree.deprels, "none")[0]]
    label = [0] + [relations.index(name) if name in relations else 0 for name in tree.deprels]
    missing = Counter(head)
    stack: list[int] = []
    actions = []
    for word in range(1, len(head)):
        stack.append(word)
        actions.append(SHIFT)
        while len(stack) > 1:
            if head[stack[-2]] == stack[-1]:
                actions.append(1 + label[stack.pop(-2)])
            elif head[stack[-1]] == stack[-2] and not missing[stack[-1]]:
                actions.append(1 + len(relations) + label[stack.pop()])
            else:
                break
            missing[stack[-1]] -= 1
    return actions
