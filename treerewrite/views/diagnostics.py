"""Remarks about a place in a rule file, in the shape of the compiler's own messages."""

from rich.text import Text

from treerewrite.errors import Diagnostic, Position
from treerewrite.language.syntax import RuleFile
from treerewrite.views.marks import visible

_STYLES = {
    "warning": "bold yellow",
    "here": "dim",
    "nearest miss": "bold yellow",
    "as near": "bold yellow",
    "also": "bold yellow",
}


def diagnostic_text(found: Diagnostic) -> Text:
    """`file:line:column: severity: message`, and the line with a caret under it."""
    heading, *rest = str(found._replace(message=visible(found.message))).split("\n")
    text = Text("\n".join([visible(heading).removesuffix(" "), *map(visible, rest)]))
    start = text.plain.find(f"{found.severity}:", len(str(found.at)))
    text.stylize(_STYLES.get(found.severity, "bold red"), start, start + len(found.severity))
    return text


def remark(file: RuleFile, at: Position, label: str, message: str, quote: bool = True) -> Text:
    """Anything said of a place, with `label` where an error has the word "error"."""
    source = "".join(file.texts.get(at.file, "").split("\n")[at.line - 1 : at.line]) if quote else ""
    return diagnostic_text(Diagnostic(at, message, source, label))


def check_text(found: list[Diagnostic], rules: int | None, sentences: int | None) -> Text:
    """The report of `check`. `rules` is None for a file that does not compile."""
    errors = sum(each.severity == "error" for each in found)
    counts = [counted(n, noun) for n, noun in ((errors, "error"), (len(found) - errors, "warning")) if n]
    scope = [counted(n, noun) for n, noun in ((rules, "rule"), (sentences, "sentence")) if n is not None]
    style = "bold red" if errors else "bold yellow" if found else "bold green"
    total = Text.assemble(
        (" and ".join(counts) or "No problems", style), f" ({', '.join(scope)})" * bool(scope), "."
    )
    return Text("\n").join([*map(diagnostic_text, found), total])


def indented(text: Text, spaces: int = 4) -> Text:
    return Text("\n").join(Text(" " * spaces) + line for line in text.split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")


def place_json(at: Position) -> dict[str, object]:
    return {"file": at.file, "line": at.line, "column": at.column}


def diagnostic_json(found: Diagnostic) -> dict[str, object]:
    return place_json(found.at) | {"severity": found.severity, "message": found.message}
