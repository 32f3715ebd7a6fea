"""`treerewrite projectivise`: lift the arcs that cross."""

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


@click.command(epilog="Example: treerewrite projectivise train.conllu -o train.projective.conllu")
@inputs_argument
@click.option(
    "--scheme",
    type=click.Choice(["exact", "head", "path", "head+path", "none"]),
    default="exact",
    show_default=True,
    help="What the labels record. 'exact' can always be undone, and 'none' never.",
)
@output_option
@corpus_options
@jobs_option
def command(
    inputs: tuple[str, ...], scheme: str, output: str | None, encoding: str, jobs: int | None
) -> None:
    """Lift crossing arcs, and note that in their labels.

    nmod↑obj is an nmod that was lifted from an obj. `deprojectivise` puts it back.
    """
    from treerewrite.formats.arcs import projectivise

    files = input_files(inputs)
    with progress_bar("Lifting", total_bytes(files)) as advance:
        projectivise(files, output, scheme=scheme, encoding=encoding, jobs=jobs, progress=advance)
