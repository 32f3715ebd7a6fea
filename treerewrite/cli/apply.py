"""`treerewrite apply`."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import click

from treerewrite.cli import options
from treerewrite.errors import SentenceError
from treerewrite.text_width import printable

if TYPE_CHECKING:
    from treerewrite.ruleset import Report


@click.command("apply", epilog="Example: treerewrite apply ar2nl.rules in.conllu -o out.conllu --stats")
@click.argument("rules")
@options.inputs_argument
@options.output_option
@click.option("--in-place", is_flag=True, help="Replace each input with its rewrite.")
@click.option("--output-dir", metavar="FOLDER", help="Write each input's rewrite here, under the same name.")
@options.only_option
@options.skip_option
@click.option("--stats", is_flag=True, help="Show how often each rule applied, on standard error.")
@click.option("--json", "as_json", is_flag=True, help="Show those counts in JSON.")
@click.option("--trace", is_flag=True, help="Record in MISC which rules touched a word, as Rule=NAME.")
@click.option(
    "--on-error",
    type=click.Choice(["stop", "keep"]),
    default="stop",
    help="At a bad sentence or a failed action: stop (the default), or copy it unchanged and go on.",
)
@options.encoding_option
@options.recursive_option
@options.jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
def command(
    rules: str,
    inputs: tuple[str, ...],
    output: str | None,
    in_place: bool,
    output_dir: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    stats: bool,
    as_json: bool,
    trace: bool,
    on_error: Literal["stop", "keep"],
    encoding: str,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Rewrite CoNLL-U files with a rule file.

    RULES is a path or the name of a bundled file. An INPUT is a file (packed or not), a folder of
    .conllu files, or - for standard input, which is also the default.
    """
    from treerewrite.corpus.output import all_or_none
    from treerewrite.ruleset import Report

    if (output is not None) + in_place + (output_dir is not None) > 1:
        raise click.UsageError("Give only one of -o, --in-place and --output-dir.")
    compiled = options.load_rules(rules, only, skip)
    files = options.input_files(inputs)
    tasks = [(files, output)]
    if in_place or output_dir is not None:
        tasks = _each_by_itself(inputs or files, output_dir)
    total = Report(compiled.names)
    with options.progress_bar("Rewriting", options.total_bytes(files)) as progress, all_or_none() as drafts:
        for sources, target in tasks:
            report = compiled.apply_file(
                sources,
                target,
                jobs=jobs,
                trace=trace,
                encoding=encoding,
                on_error=on_error,
                on_kept=_report_kept,
                scheduler=scheduler,
                progress=progress,
            )
            total.add(report)
            if in_place and not report.changed and (draft := drafts.pop(os.path.realpath(sources[0]), None)):
                os.unlink(draft)
    if as_json:
        options.print_json(total.as_json(), err=True)
    elif stats:
        _show_counts(total)
    if total.unfinished and not as_json:
        note = f"{total.unfinished:,} of {total.sentences:,} sentences have no whole tree: a HEAD is '_'."
        click.echo(note, err=True)
    if total.kept and not as_json:
        click.echo(
            f"{total.kept:,} of {total.sentences:,} sentences were kept unchanged after an error.", err=True
        )


def _each_by_itself(inputs: Sequence[str], folder: str | None) -> list[tuple[list[str], str | None]]:
    if "-" in inputs:
        raise click.UsageError("--in-place and --output-dir need files, not standard input.")
    sources: dict[str, str] = {}
    tasks: list[tuple[list[str], str | None]] = []
    for file, name in _named_files(inputs):
        target = file if folder is None else os.path.join(folder, name)
        real, earlier = os.path.realpath(file), sources.get(os.path.realpath(target))
        if earlier is None:
            sources[os.path.realpath(target)] = real
            tasks.append(([file], target))
        elif earlier != real:
            raise click.UsageError(f"{earlier} and {real} would both be written to {target}.")
    if folder is not None:
        for target in sources.keys() & sources.values():
            raise click.UsageError(f"--output-dir would replace the input {target}. --in-place does that.")
        for target in sources:
            os.makedirs(os.path.dirname(target), exist_ok=True)
    return tasks


def _named_files(inputs: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each file, with its path from the folder that was named, so that subfolders keep their shape."""
    for named in inputs:
        for file in options.input_files([named]):
            yield file, os.path.basename(file) if file == named else os.path.relpath(file, named)


def _report_kept(error: SentenceError) -> None:
    print(printable(f"kept unchanged: {error}"), file=sys.stderr)


def _show_counts(report: Report) -> None:
    from treerewrite.views.tables import aligned

    rows = [[name, f"{n:,}", f"{report.sentences_matched[name]:,}"] for name, n in report.matches.items()]
    lines = [aligned([["rule", "matches", "sentences"], *rows])]
    lines.append(
        f"{report.changed:,} of {report.sentences:,} sentences changed ({report.words:,} words read)."
    )
    if report.dissolved:
        lines.append(f"Multiword tokens that were dissolved into their words: {report.dissolved:,}.")
    click.echo("\n".join(lines), err=True)
