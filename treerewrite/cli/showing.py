"""Shared by the commands that write a view of their input."""

import os
from collections.abc import Iterable

import click


def refuse_to_replace(output: str | None, sources: Iterable[str]) -> None:
    """A view is no substitute for the file that it was made from."""
    for source in sources if output and os.path.isfile(output) else ():
        if os.path.exists(source) and os.path.samefile(source, output or ""):
            raise click.UsageError(f"The output would replace {source}, which this command reads.")
