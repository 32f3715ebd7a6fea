"""The changes to one sentence, as `diff --json` gives them."""

from treerewrite.authoring.diffing.changes import Changes, compare, form_of, head_name
from treerewrite.authoring.diffing.edge_changes import Arc
from treerewrite.trees.layout import ID
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.writer import write_sentence


def changes_as_json(before: Sentence, after: Sentence) -> dict[str, object]:
    """An `id` is that of the input, and None for what rules have added."""
    changes = compare(before, after)
    nodes = changes._replace(sentence_deleted=False)  # That is said once, and not of each word.
    words = {*before.order, *after.order}
    empty_nodes = {empty.node for s in (before, after) for empty in s.empty_nodes}
    tokens = {token.node for s in (before, after) for token in whole_tokens(s)}

    def listed(numbers: set[int]) -> list[dict[str, object]]:
        return [_node(before, after, nodes, node) for node in sorted(numbers) if nodes.kind(node)]

    return {
        "words": listed(words),
        "empty_nodes": listed(empty_nodes),
        "tokens": listed(tokens),
        "dissolved": list(changes.dissolved.values()),
        "graph": changes.graph,
        "edges": [
            _edge(after, edge, kind)
            for kind, edges in (("deleted", changes.unlinked), ("added", changes.linked))
            for edge in sorted(edges)
        ],
        "comments": {key: [old, new] for key, old, new in changes.comments},
        "sentence_deleted": changes.sentence_deleted,
        "split_off": [write_sentence(part.sentence).decode() for part in changes.parts],
        "joins_next_as": changes.joins_as or None,
        "before": write_sentence(before).decode(),
        "after": "\n\n".join(write_sentence(each).decode() for each in results(after)),
    }


def _identity(s: Sentence, node: int) -> dict[str, object]:
    given_id = node if node <= s.size else s.cells.given(node, ID) if node < s.cells.given_rows else None
    return {"form": form_of(s, node) if node else None, "id": given_id}


def _node(before: Sentence, after: Sentence, changes: Changes, node: int) -> dict[str, object]:
    return _identity(before if node in changes.lost_tokens else after, node) | {
        "kind": changes.kind(node),
        "moved": node in changes.moved,
        "new_head": head_name(after, node) if node in changes.reattached else None,
        "fields": {field: [old, new] for field, old, new in changes.edits.get(node, ())},
    }


def _edge(s: Sentence, edge: Arc, kind: str) -> dict[str, object]:
    ends = {"head": _identity(s, edge.head), "dependent": _identity(s, edge.node)}
    return {"kind": kind, "relation": edge.relation, **ends}
