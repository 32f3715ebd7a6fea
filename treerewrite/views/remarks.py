"""Remarks about a place in a rule file, in the shape of the compiler's own messages."""

from rich.text import Text

from treerewrite.errors import Diagnostic, Position
from treerewrite.language.syntax import RuleFile
from treerewrite.views.marks import visible

_STYLES = {"warning": "bold yellow", "here": "dim", "nearest miss": "bold yellow"}


def remark(file: RuleFile, at: Position, label: str, message: str, quote: bool = True) -> Text:
    """`file:line:column: label: message` and, with `quote`, that line with a caret under it."""
    source = "".join(file.texts.get(at.file, "").split("\n")[at.line - 1 : at.line]) if quote else ""
    heading, *rest = str(Diagnostic(at, visible(message), source, label)).split("\n")
    text = Text("\n".join([visible(heading).removesuffix(" "), *map(visible, rest)]))
    start = text.plain.find(f"{label}:", len(str(at)))
    text.stylize(_STYLES.get(label, "bold red"), start, start + len(label))
    return text


def indented(text: Text, spaces: int = 4) -> Text:
    return Text("\n").join(Text(" " * spaces) + line for line in text.split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")


def place_json(at: Position) -> dict[str, object]:
    return {"file": at.file, "line": at.line, "column": at.column}
