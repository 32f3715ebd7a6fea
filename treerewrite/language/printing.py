"""From the syntax tree back to `.rules` text that reads as the same tree."""

import re
from collections.abc import Iterable

from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import is_bare
from treerewrite.language.spelling import example_labels

_INDENT = "  "
_WIDTH = 100


def quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


def _escaped(text: str) -> str:
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r'["\\]', r"\\\g<0>", text))


def word(text: str) -> str:
    """The text bare if it can be, and otherwise in quotes."""
    return text if all(map(is_bare, text)) and all(re.split("[:@]", text)) else quoted(text)


def field(node: ast.Field) -> str:
    stem = re.sub(r"\[[a-z0-9]+\]$", "", node.name)
    return str(node) if word(stem) == stem else quoted(str(node))


def operand(node: ast.Operand) -> str:
    match node:
        case ast.Literal():
            return (quoted(node.text) if node.quoted else word(node.text)) + ":*" * node.subtypes
        case ast.ListName():
            return f"@{node.name}"
        case ast.Regex():
            return f"/{node.pattern}/"
        case ast.Copy():
            return f"{node.word}.{field(node.field)}"
        case ast.Group():
            return f'"{{{node.name}}}"'
        case ast.Text():
            return f'"{"".join(map(_part, node.parts))}"'
        case ast.Call():
            return f"{node.name}({operand(node.argument)})"


def _part(node: ast.Literal | ast.Copy | ast.Group) -> str:
    if isinstance(node, ast.Literal):
        return _escaped(node.text)
    return "{" + (node.name if isinstance(node, ast.Group) else f"{node.word}.{node.field}") + "}"


def test(node: ast.Test) -> str:
    if not node.operands:
        return "!" * node.negated + field(node.field)
    operator = "!" * node.negated + ("~" if node.loose else "=")
    return field(node.field) + operator + "|".join(map(operand, node.operands))


def place(node: ast.Place) -> str:
    side = "after" if node.after else "before"
    return _words("right" * node.adjacent, side, "phrase" * node.phrase, node.word)


def _words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _bracket(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _settings(settings: tuple[ast.Setting, ...], head: str | None = None) -> list[str]:
    items = [f"{field(s.field)}={operand(s.value)}" if s.value else f"!{field(s.field)}" for s in settings]
    return items + [f"head={head}"] * bool(head)


def _block(opening: str, lines: Iterable[str]) -> str:
    inner = "".join((_INDENT + row).rstrip() + "\n" for line in lines for row in line.split("\n"))
    return f"{opening} {{\n{inner}}}".lstrip()


def _filled(items: Iterable[str], gap: str) -> list[str]:
    rows: list[str] = []
    for item in items:
        if rows and len(rows[-1]) + len(item) < _WIDTH:
            rows[-1] += gap + item
        else:
            rows.append(item)
    return rows


def line(node: ast.Line | ast.No | ast.Either | ast.Match) -> str:
    match node:
        case ast.Line():
            brackets = " or ".join(_bracket(map(test, bracket)) for bracket in node.brackets)
            clauses = ", ".join([f"of {node.of}"] * bool(node.of) + list(map(place, node.places)))
            return _words(node.prefix, node.relation, node.name, brackets, clauses)
        case ast.No((ast.Line() as only,)):
            return f"no {line(only)}"
        case ast.No():
            return _block("no", map(line, node.lines))
        case ast.Either():
            return "either " + " or ".join(_block("", map(line, each)) for each in node.alternatives)
        case ast.Match():
            return f"match {node.template}"


def action(node: ast.Action) -> str:
    match node:
        case ast.Change():
            return f"CHANGE {node.word} {_bracket(_settings(node.settings, node.head))}"
        case ast.Add():
            items = _settings(node.settings, node.head)
            clauses = [f"above {node.above}"] * bool(node.above) + ([place(node.place)] if node.place else [])
            return _words("ADD", node.word, _bracket(items) if items else None, ", ".join(clauses))
        case ast.Delete():
            return _words("DELETE", "phrase" * node.phrase, node.word)
        case ast.Promote():
            return f"PROMOTE {node.word}"
        case ast.Move():
            return _words("MOVE", "phrase" * node.phrase, node.word, place(node.place))


def example_word(node: ast.ExampleWord) -> str:
    spelt = _bracket(_settings(node.settings)) if node.settings else ""
    upos, deprel = (
        quoted(label.text) if label.quoted else word(label.text) for _, label in example_labels(node)
    )
    return f"{word(node.form)}/{upos}/{'_' if node.head is None else node.head}/{deprel}{spelt}"


def example_tree(words: Iterable[ast.ExampleWord]) -> list[str]:
    return _filled(map(example_word, words), "  ")


def example(node: ast.Example) -> str:
    text = _block("counterexample" if node.counter else "example", example_tree(node.words))
    if isinstance(node.becomes, str):
        return f"{text} becomes {quoted(node.becomes)}"
    return text if node.becomes is None else f"{text} {_block('becomes', example_tree(node.becomes))}"


def _rule(keyword: str, node: ast.Rule) -> str:
    about = [quoted(node.description)] if node.description else []
    paragraphs = [
        about + list(map(statement, node.wals)),
        list(map(line, node.pattern)),
        [
            *map(action, node.actions),
            *(f"yields {name}" for name in node.yields),
            *map(statement, node.promises),
        ],
        list(map(example, node.examples)),
    ]
    return _block(
        _words(keyword, node.name, "once" * node.once), ["\n\n".join("\n".join(p) for p in paragraphs if p)]
    )


def statement(node: ast.Statement) -> str:
    match node:
        case ast.Rule():
            return _rule("rule", node)
        case ast.Template():
            return _rule("template", node.rule)
        case ast.Repeat():
            return _block("repeat", ["\n\n".join(map(statement, node.steps))])
        case ast.Import():
            return f'import "{node.path}"'
        case ast.WordList(path=str()) | ast.Table(path=str()):
            return f'{"table" if isinstance(node, ast.Table) else "words"} {node.name} from "{node.path}"'
        case ast.WordList():
            return _block(f"words {node.name}", _filled(map(operand, node.entries), " "))
        case ast.Table():
            return _block(
                f"table {node.name}", _filled((f"{operand(k)}: {operand(v)}," for k, v in node.entries), " ")
            )
        case ast.Example():
            return example(node)
        case ast.Wals():
            change = f"-> {node.target}" if node.target else None
            return _words("wals", node.feature, node.strategy, change, node.note and quoted(node.note))
        case ast.Promise():
            return f"promise {node.text}"


def statements(nodes: Iterable[ast.Statement]) -> str:
    """A whole file."""
    return "\n\n".join(map(statement, nodes)) + "\n"
