"""What a sentence has where a line or a test wanted something else, in plain words."""

from collections.abc import Iterable

from treerewrite.authoring.probes import read
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.trees.graph_edits import is_empty_node
from treerewrite.trees.layout import FORM
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import token_of

_NOUNS = {"dep": "dependent", "parent": "parent", "descendant": "descendant", "ancestor": "ancestor"}
_THOSE = {"dep": "its dependents have", "parent": "its parent has", "ancestor": "its ancestors have"}
NO_GRAPH = "the sentence has no enhanced graph. 'LINK sentence' in an earlier rule starts one"


def edges_at(s: Sentence, base: int, downwards: bool) -> list[tuple[int, str]]:
    """The far end and the relation of each edge that leads from a node, or else to it."""
    graph = s.graph()
    if not graph.exists:
        return []
    if not downwards:
        return [(edge.head, edge.relation) for edge in graph.edges(base) if edge.head]
    nodes = s.numbering().nodes
    return [(node, edge.relation) for node in nodes for edge in graph.edges(node) if edge.head == base]


def has(s: Sentence, word: int, field: ast.Field, is_there: bool = False) -> str:
    """`is_there` says that a field without a value is a bare key, and not absent."""
    if field == ast.EMPTY:
        return f"{s.quote(word)} is " + ("an empty node" if is_empty_node(s, word) else "a word")
    if field == ast.NONPROJECTIVE:
        return f"the arc to {s.quote(word)} is " + ("not projective" if is_there else "projective")
    if field.kind == "extra" and field.name not in s.layout.extras:
        return f"the file has no column {field.name}"
    if field.kind == "document" and not s.document:
        return "the sentence is in no document that starts with '# newdoc'"
    owner = {"comment": "the sentence", "document": "the document"}.get(field.kind) or s.quote(word)
    value = read(s, word, field)
    if value is None:
        return f"{owner} has {'no ' * (not is_there)}{field}"
    return f"{owner} has {field}={printing.word(value)}"


def why_none(line: ast.Line, s: Sentence, base: int) -> str:
    """Why no node fits a line that is relative to `base`."""
    who = s.quote(base)
    if line.relation == "word":
        return "the sentence has no such word"
    if line.follows_an_edge:
        if not s.graph().exists:
            return NO_GRAPH
        downwards = line.relation == "edep"
        relations = _values(relation for _, relation in edges_at(s, base, downwards))
        way = f"leads {'from' if downwards else 'to'} {who}"
        if relations:
            return f"no such edge {way} (those that do have edge={relations})"
        return f"no edge {way}" + " from another node" * (not downwards)
    if line.relation == "token":
        token = token_of(s, base)
        if token is None:
            return f"{who} is in no multiword token"
        return f"{who} is in the token '{s.cells.text(token.node, FORM)}'"
    if is_empty_node(s, base):
        return f"{who} has no place in the basic tree. Only 'edep' and 'eparent' lines lead on from it"
    if line.relation in ("parent", "ancestor") and not s.head[base]:
        return f"{who} has no head yet" if s.tree.is_unattached(base) else f"{who} is the root"
    reason = f"{who} has no such {_NOUNS[line.relation]}"
    field = next((test.field for test in line.tests() if test.field.is_in_cell), None)
    if field and (found := _values(read(s, word, field) for word in _related(line, s, base))):
        reason += f" ({_THOSE[line.relation]} {field}={found})"
    return reason


def _related(line: ast.Line, s: Sentence, base: int) -> list[int]:
    """The words that stand in the line's relation, if they are few enough to tell of."""
    if line.relation == "dep":
        return s.kids[base]
    above = []
    while base := s.head[base]:
        above.append(base)
    return {"parent": above[:1], "ancestor": above}.get(line.relation, [])


def _values(values: Iterable[str | None]) -> str:
    return "|".join(printing.word(value) for value in dict.fromkeys(values) if value)
