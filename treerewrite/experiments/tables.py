"""Tables of results, as Markdown that also lines up in a terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from treerewrite.views.tables import in_columns

_MARKUP = re.compile(r"[\\|<>*_`]|\](?=\()")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A heading and its table. Floats get one decimal; format others yourself."""
    lines = [list(map(_cell, row)) for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    lines = in_columns(lines, left=range(len(header)))
    lines[1] = [cell.replace(" ", "-") for cell in lines[1]]
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"### {title}\n\n{body}"


def with_interval(change: dict[str, Any], digits: int = 1) -> str:
    """A change from `measures.paired_bootstrap`, with its 95% interval."""
    return "{} ({} to {})".format(*(f"{change[key]:+z.{digits}f}" for key in ("change", "low", "high")))


def _cell(value: object) -> str:
    text = "n/a" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)
    return _CONTROL.sub(" ", _MARKUP.sub(r"\\\g<0>", text))
