"""What rules did to a sentence, node by node. Nodes keep their numbers, so nothing is guessed."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from treerewrite.authoring.diffing.edge_changes import Arc, changed_edges
from treerewrite.trees.comments import comment_keys, comment_value
from treerewrite.trees.layout import FORM
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import token_form, whole_tokens
from treerewrite.trees.writer import write_sentence

Names = Mapping[str, int | Sequence[int]]
"""The words of a match by name, as a watcher is given them."""


class Edit(NamedTuple):
    """One field of one node, or one comment. A field is named as in rules, and an absent value is None."""

    field: str
    old: str | None
    new: str | None


class Part(NamedTuple):
    """A sentence that was split off, and whether it is written before the rest."""

    sentence: Sentence
    comes_first: bool


class Changes(NamedTuple):
    """What differs between two states of one sentence. Words, empty nodes and tokens go by their numbers."""

    added: frozenset[int] = frozenset()
    deleted: frozenset[int] = frozenset()
    """Words and empty nodes that are gone, also into a sentence of their own."""
    moved: frozenset[int] = frozenset()
    reattached: frozenset[int] = frozenset()
    edits: Mapping[int, Sequence[Edit]] = {}
    dissolved: Mapping[int, str] = {}
    """The forms of the multiword tokens that fell apart, each by the first of its words that is left."""
    lost_tokens: frozenset[int] = frozenset()
    """The numbers of those tokens, and of those that left with their words."""
    linked: frozenset[Arc] = frozenset()
    unlinked: frozenset[Arc] = frozenset()
    """These two leave out the edges that merely follow the basic tree."""
    graph: Literal["started", "removed"] | None = None
    comments: Sequence[Edit] = ()
    """A `# text` that only follows the words is not among them."""
    sentence_deleted: bool = False
    parts: Sequence[Part] = ()
    joins_as: str = ""
    """If the next sentence is now to be joined on, the relation of its root."""

    def __bool__(self) -> bool:
        return any(self)

    def kind(self, node: int) -> str | None:
        """The first that applies of "deleted", "added", "changed" and "moved"."""
        if self.sentence_deleted or node in self.deleted or node in self.lost_tokens:
            return "deleted"
        if node in self.added:
            return "added"
        if node in self.reattached or node in self.edits or self.relinked(node):
            return "changed"
        return "moved" if node in self.moved else None

    def edited(self, node: int, field: str) -> bool:
        return any(edit.field == field for edit in self.edits.get(node, ()))

    def relinked(self, node: int) -> bool:
        return any(edge.node == node for edges in (self.linked, self.unlinked) for edge in edges)


def compare(before: Sentence, after: Sentence) -> Changes:
    """The changes from a sentence to a copy of it that was edited later."""
    old_nodes, new_nodes = set(before.numbering().nodes), set(after.numbering().nodes)
    old_tokens, new_tokens = ({token.node for token in whole_tokens(s)} for s in (before, after))
    words = [word for word in before.order if word in new_nodes]
    reordered = words != [word for word in after.order if word in old_nodes]
    moved = [word for word in words if reordered and before.rank[word] != after.rank[word]]
    revised = (old_nodes & new_nodes & {*before.revised, *after.revised}) | (old_tokens & new_tokens)
    linked, unlinked = changed_edges(before, after)
    parts = _new_parts(before, after)
    had_graph, has_graph = before.graph().has_relations(), after.graph().has_relations()
    return Changes(
        added=frozenset((new_nodes - old_nodes) | (new_tokens - old_tokens)),
        deleted=frozenset(old_nodes - new_nodes),
        moved=frozenset(moved + _moved_empty_nodes(before, after)),
        reattached=frozenset(word for word in words if _head(before, word) != _head(after, word)),
        edits={node: edits for node in sorted(revised) if (edits := _edits(before, after, node))},
        dissolved=_dissolved(before, after, new_tokens, parts),
        lost_tokens=frozenset(old_tokens - new_tokens),
        linked=linked,
        unlinked=unlinked,
        graph=None if had_graph == has_graph else "started" if has_graph else "removed",
        comments=_comment_edits(before, after),
        sentence_deleted=after.is_deleted() and not before.is_deleted(),
        parts=parts,
        joins_as=_joins_as(after) if _joins_as(after) != _joins_as(before) else "",
    )


def form_of(sentence: Sentence, node: int) -> str:
    """The form of a word, an empty node or a token, as it would be written."""
    token = next((token for token in sentence.current_tokens if token.node == node), None)
    return token_form(sentence, token) if token else sentence.cells.text(node, FORM)


def head_name(sentence: Sentence, word: int) -> str:
    """The form of a word's head: "0" for the root, and "_" if it has none yet."""
    return "_" if sentence.tree.is_unattached(word) else sentence.form[sentence.head[word]] or "0"


def _head(sentence: Sentence, word: int) -> int | None:
    return None if sentence.tree.is_unattached(word) else sentence.head[word]


def _moved_empty_nodes(before: Sentence, after: Sentence) -> list[int]:
    """One that goes along with its word, or whose word is deleted, has not been moved."""
    left = {empty.node for empty in after.empty_nodes}
    kept = {e.node for e in before.empty_nodes if e.node in left and not after.tree.is_deleted(e.after)}

    def places(s: Sentence) -> dict[int, tuple[int, int]]:
        """The word that each follows, and how many others stand between."""
        nodes = [empty for empty in s.empty_nodes if empty.node in kept]
        anchors = [empty.after for empty in nodes]
        return {empty.node: (empty.after, anchors[:n].count(empty.after)) for n, empty in enumerate(nodes)}

    old, new = places(before), places(after)
    return [node for node in kept if old[node] != new[node]]


def _dissolved(before: Sentence, after: Sentence, kept: set[int], parts: Sequence[Part]) -> dict[int, str]:
    found = {}
    split_off = {token_form(s, token) for s, _ in parts for token in whole_tokens(s)}
    for token in whole_tokens(before):
        if token.node not in kept:
            left = [word for word in token.words() if not after.tree.is_deleted(word)]
            if left or token_form(before, token) not in split_off:
                found[left[0] if left else token.first] = token_form(before, token)
    return found


def _edits(before: Sentence, after: Sentence, node: int) -> list[Edit]:
    was, now = (s.fields_of(node) | {"form": form_of(s, node)} for s in (before, after))
    return _differences(was, now)


def _differences(was: Mapping[str, str | None], now: Mapping[str, str | None]) -> list[Edit]:
    return [Edit(key, was.get(key), now.get(key)) for key in {**was, **now} if was.get(key) != now.get(key)]


def _comment_edits(before: Sentence, after: Sentence) -> list[Edit]:
    if before.comments == after.comments:
        return []
    was, now = ({key: s.comment(key) for key in comment_keys(s.comments)} for s in (before, after))
    if "text" in now and "text" not in was:
        # A new `# text` is filled in only on writing.
        now["text"] = comment_value(write_sentence(after).decode(), "text")
    return _differences(was, now)


def _new_parts(before: Sentence, after: Sentence) -> list[Part]:
    known = len(before.regrouping.parts) if before.regrouping else 0
    new = sorted(after.regrouping.parts[known:], key=lambda part: part[1]) if after.regrouping else []
    return [Part(each, comes_first) for comes_first, _, part in new for each in results(part)]


def _joins_as(sentence: Sentence) -> str:
    return sentence.regrouping.joins_as if sentence.regrouping else ""


def labels(*matches: Names) -> dict[int, list[str]]:
    """For each node that the matches bound, its names. A line without a name marks its node with none."""
    found: dict[int, list[str]] = {}
    for match in matches:
        for name, bound in match.items():
            if name.startswith("sentence#"):  # A rule about whole sentences marks no word.
                continue
            for word in filter(None, [bound] if isinstance(bound, int) else bound):
                names = found.setdefault(word, [])
                if "#" not in name and name not in names:
                    names.append(name)
    return found
