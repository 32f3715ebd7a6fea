"""`treerewrite deprojectivise`: put lifted arcs back."""

import click

from treerewrite.cli.options import (
    corpus_options,
    input_files,
    inputs_argument,
    jobs_option,
    output_option,
    progress_bar,
    total_bytes,
)


@click.command(epilog="Example: treerewrite deprojectivise parsed.conllu -o final.conllu")
@inputs_argument
@output_option
@corpus_options
@jobs_option
def command(inputs: tuple[str, ...], output: str | None, encoding: str, jobs: int | None) -> None:
    """Put back the arcs that `projectivise` lifted.

    The labels say which scheme was used. They may be a parser's: a mark that leads nowhere is dropped.
    """
    from treerewrite.formats.arcs import deprojectivise

    files = input_files(inputs)
    with progress_bar("Lowering", total_bytes(files)) as advance:
        deprojectivise(files, output, encoding=encoding, jobs=jobs, progress=advance)
