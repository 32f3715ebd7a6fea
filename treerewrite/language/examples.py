"""Between sentences and the notation of examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, LEMMA, UPOS, XPOS
from treerewrite.language.settings import value_kind
from treerewrite.language.spelling import literal_for
from treerewrite.language.values import is_field
from treerewrite.trees import fields
from treerewrite.trees.comments import comment_value, with_comment
from treerewrite.trees.layout import COLUMNS, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

DEPS, TOKEN = (ast.Field("derived", name) for name in ast.EXAMPLE_FIELDS)


def spelt(word: ast.ExampleWord, field: ast.Field) -> str | None:
    """The value that a word's bracket gives a field: "" for a bare key."""
    values = (setting.value for setting in word.settings if setting.field == field)
    return next((value.text for value in values if isinstance(value, ast.Literal)), None)


def is_empty_node(word: ast.ExampleWord) -> bool:
    return spelt(word, ast.EMPTY) is not None


def node_ids(nodes: Sequence[ast.ExampleWord]) -> list[str]:
    ids, number, decimal = [], 0, 0
    for node in nodes:
        number, decimal = (number, decimal + 1) if is_empty_node(node) else (number + 1, 0)
        ids.append(f"{number}.{decimal}" if decimal else str(number))
    return ids


def extra_columns(rules: Iterable[ast.Rule]) -> list[str]:
    """Those that the rules write to, and that a sentence for them must therefore have."""
    settings = (setting for rule in rules for action in rule.actions for setting in ast.settings_of(action))
    return [setting.field.name for setting in settings if setting.field.kind == "extra"]


def needs_graph(rules: Iterable[ast.Rule]) -> bool:
    """Whether the rules add edges to a graph that they have not started."""
    for action in (action for rule in rules for action in rule.actions):
        if isinstance(action, ast.SentenceAction) and action.verb == "link":
            return False
        if isinstance(action, ast.Link) or (isinstance(action, ast.Add) and action.empty):
            return True
    return False


def to_sentence(
    nodes: Sequence[ast.ExampleWord], columns: Iterable[str] = (), with_graph: bool = False
) -> Sentence:
    """`columns` are the extra ones that it has besides the ones that it spells out."""
    settings = [setting for node in nodes for setting in node.settings]
    extras = tuple(dict.fromkeys([*(s.field.name for s in settings if s.field.kind == "extra"), *columns]))
    has_graph, ids = with_graph or any(spelt(node, DEPS) for node in nodes), node_ids(nodes)
    lines = []
    for nth, node in enumerate(nodes):
        if form := spelt(node, TOKEN):
            lines.append([f"{ids[nth]}-{ids[_token_end(nodes, nth)]}", form, *"_" * (8 + len(extras))])
        lines.append(
            _cells(ids[nth], node, has_graph) + [spelt(node, ast.Field("extra", e)) or "_" for e in extras]
        )
    text = _comments(settings, "comment") + "\n".join("\t".join(cells) for cells in lines)
    sentence = parse_sentence(text.encode(), Layout(COLUMNS + extras))
    sentence.document = _comments(settings, "document").encode()
    return sentence


def _comments(settings: list[ast.Setting], kind: str) -> str:
    comments = ""
    for setting in settings:
        if setting.field.kind == kind and isinstance(setting.value, ast.Literal):
            comments = with_comment(comments, setting.field.name, setting.value.text)
    return comments


def _token_end(nodes: Sequence[ast.ExampleWord], first: int) -> int:
    last = first
    for nth in range(first + 1, len(nodes)):
        if not is_empty_node(nodes[nth]):
            if spelt(nodes[nth], TOKEN) != "":
                break
            last = nth
    return last


def _cells(name: str, node: ast.ExampleWord, has_graph: bool) -> list[str]:
    head = "_" if node.head is None else str(node.head)
    deps = spelt(node, DEPS) or (f"{head}:{node.deprel}" if has_graph and node.head is not None else "_")
    cells = [name, node.form, node.form, node.upos, "_", "_", head, node.deprel, deps, "_"]
    for setting in node.settings:
        field, value = setting.field, setting.value
        if field.is_in_cell:
            text = fields.writable(value_kind(field), value.text) if isinstance(value, ast.Literal) else None
            column, key = fields.address(str(field))
            cells[column] = fields.with_value(cells[column], column, key, text)
    return cells


def from_sentence(sentence: Sentence, keep: Iterable[ast.Field] | None = None) -> tuple[ast.ExampleWord, ...]:
    """The sentence as it would be written.

    It spells out the fields in `keep`, among which may be DEPS, TOKEN and comments; or else the lemma and the
    features. Empty nodes come with DEPS.
    """
    wanted = None if keep is None else list(dict.fromkeys(keep))
    lines = write_sentence(sentence).decode().split("\n")
    rows = [dict(zip(sentence.layout.names, x.split("\t"), strict=True)) for x in lines if x[:1] != "#"]
    has_graph = DEPS in (wanted or ()) and any(row.get("DEPS", "_") != "_" for row in rows)
    marks: dict[str, str] = {}
    nodes = []
    for row in rows:
        first, dash, last = row["ID"].partition("-")
        if dash:
            marks |= {str(word): "" for word in range(int(first), int(last) + 1)} | {
                first: row.get("FORM", "_")
            }
        elif has_graph or "." not in first:
            nodes.append(_example_word(row, wanted, marks.get(first), has_graph))
    for place in [place for place, node in enumerate(nodes) if node.head == 0][1:]:
        nodes[place] = replace(nodes[place], head=None)  # An example has at most one root.
    comments = {
        "comment": "\n".join(x for x in lines if x[:1] == "#"),
        "document": sentence.document.decode(),
    }
    found = [(f, comment_value(comments[f.kind], f.name)) for f in wanted or () if f.is_comment]
    spelt_comments = [ast.Setting(f, ast.Literal(text)) for f, text in found if text is not None]
    return (replace(nodes[0], settings=(*spelt_comments, *nodes[0].settings)), *nodes[1:])


def _example_word(
    row: dict[str, str], wanted: list[ast.Field] | None, token: str | None, has_graph: bool
) -> ast.ExampleWord:
    names = ("FORM", "LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL", "DEPS")
    form, lemma, upos, xpos, head, deprel, deps = (row.get(name) or "_" for name in names)
    found = [(LEMMA, lemma)] * (lemma != form) + [(XPOS, xpos)] * (xpos != "_")
    found += [
        (ast.Field("feature", key), text) for key, text in fields.named_items(row.get("FEATS", "_"), "")
    ]
    found += [(ast.Field("misc", key), text) for key, text in fields.named_items(row.get("MISC", "_"), "")]
    found += [(ast.Field("extra", name), text) for name, text in row.items() if name not in COLUMNS]
    values = {
        field: literal_for(field, text)
        for field, text in found
        if (field in wanted if wanted is not None else field.kind == "feature" or field == LEMMA)
        and fields.is_writable(value_kind(field), text)
        and is_field(field)
    }
    if "." in row["ID"]:
        values = {ast.EMPTY: ast.Literal(""), **values}
    if token is not None and TOKEN in (wanted or ()):
        values[TOKEN] = ast.Literal(token)
    # One word must spell its edges for the example to have a graph.
    if has_graph and deps != "_" and (deps != f"{head}:{deprel}" or head == "0"):
        values[DEPS] = ast.Literal(deps, quoted=True)
    quoted = tuple(f.name for f, text in ((UPOS, upos), (DEPREL, deprel)) if literal_for(f, text).quoted)
    settings = tuple(ast.Setting(field, value) for field, value in values.items())
    return ast.ExampleWord(
        fields.nfc(form), upos, None if head == "_" else int(head), deprel, settings, quoted
    )
