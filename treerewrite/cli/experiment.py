"""`treerewrite experiment`: run an experiment, or draw its tables and plots again."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from treerewrite.cli.options import Count, json_option, print_json
from treerewrite.errors import TreerewriteError

EXPERIMENTS = {
    "transfer": "Transfer delexicalised parsers between languages.",
    "sts": "Score sentence similarity across languages, with and without rewriting.",
    "nmt": "Train translators on words, on factors and on rewritten trees.",
}
"""Each is a module of `treerewrite.experiments` with `Settings`, `run`, `tables` and `plots`."""


@click.group(epilog="Example: treerewrite experiment transfer --data data -o runs/transfer")
def command() -> None:
    """Run the paper's experiments, and draw their results."""


def _runner(name: str, summary: str) -> click.Command:
    @click.command(
        name,
        help=f"""{summary}

        SETTINGS is a TOML file, or the name of a bundled one; by default, {name}. Stages that are finished
        stay in the output folder, so a run that is started again does only what is missing or has changed.
        """,
        epilog=f"Example: treerewrite experiment {name} {name}-tiny --data data --set 'seeds=[1,2]'",
    )
    @click.argument("settings", default=name)
    @click.option(
        "--data",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        default=".",
        envvar="TREEREWRITE_DATA",
        show_envvar=True,
        help="The folder that the settings' file names start from.",
    )
    @click.option(
        "-o",
        "--output",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder for stages and results. By default runs/ and the settings' name.",
    )
    @click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Override one setting.")
    @click.option(
        "-j",
        "--jobs",
        type=Count(min=1),
        metavar="N",
        help="Stages at a time. By default one a core.",
    )
    @json_option
    def run(
        settings: str,
        data: Path,
        output: Path | None,
        changes: tuple[str, ...],
        jobs: int | None,
        as_json: bool,
    ) -> None:
        from treerewrite.corpus.parallel import usable_cores
        from treerewrite.experiments.harness import Run
        from treerewrite.experiments.settings import find_settings, load_settings
        from treerewrite.resources import require

        jobs = jobs or usable_cores()
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, usable_cores() // jobs)))
        require("matplotlib", "experiments")
        experiment, path = import_module(f"treerewrite.experiments.{name}"), find_settings(settings)
        chosen = load_settings(experiment.Settings, path, changes)
        work = Run(output or Path("runs", path.stem), jobs, lambda news: click.echo(news, err=True))
        _show(work.finish(name, chosen, experiment.run(chosen, data, work)), work.folder, as_json)

    return run


for _name, _summary in EXPERIMENTS.items():
    command.add_command(_runner(_name, _summary))


@command.command(epilog="Example: treerewrite experiment report runs/transfer -o figures")
@click.argument("results", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for tables and plots. By default that of the results.",
)
@json_option
def report(results: Path, output: Path | None, as_json: bool) -> None:
    """Draw tables and plots from a run's folder or results file."""
    from treerewrite.experiments.harness import read_results

    record = read_results(results)
    try:
        _show(record, output or (results if results.is_dir() else results.parent), as_json)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise TreerewriteError(f"the results in {results} are damaged: {error!r}") from None


def _show(record: dict[str, Any], folder: Path, as_json: bool) -> None:
    from treerewrite.corpus.output import write_text

    name = record["experiment"]
    if name not in EXPERIMENTS:
        raise TreerewriteError(f"this treerewrite has no experiment {name!r}")
    experiment = import_module(f"treerewrite.experiments.{name}")
    text = "\n".join(experiment.tables(record["results"]))
    folder.mkdir(parents=True, exist_ok=True)
    write_text(folder / f"{name}-tables.md", text)
    experiment.plots(record["results"], folder)
    if as_json:
        print_json(record)
    else:
        click.echo(text, nl=False)
    click.echo(f"Tables and plots are in {folder}", err=True)
