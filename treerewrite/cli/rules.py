"""`treerewrite rules`."""

from typing import Any

import click

from treerewrite.cli import options


@click.command("rules", epilog="Example: treerewrite rules ar2nl --list")
@click.argument("name", required=False)
@click.option("--all", "everything", is_flag=True, help="List the construction files too.")
@click.option("--list", "as_list", is_flag=True, help="List the rules that NAME runs, with its imports'.")
@options.json_option
def command(name: str | None, everything: bool, as_list: bool, as_json: bool) -> None:
    """List the bundled rule files, or print one.

    NAME is a path, a bundled file such as ar2nl or languages/ar, or one bundled rule such as have_possession.
    """
    from treerewrite.typology import browsing
    from treerewrite.views.tables import aligned

    if as_list and name is None:
        raise click.UsageError("--list needs the name of a file, as in: treerewrite rules ar2nl --list")
    report: Any
    if name is None:
        report = browsing.files(everything)
        text = aligned([[file["name"], file["summary"]] for file in report], left=(0, 1)) + "\n"
    else:
        report = browsing.look_up(name)
        listed = [[rule["name"], rule["description"] or ""] for rule in report["rules"]]
        text = aligned(listed, left=(0, 1)) + "\n" if as_list else report["text"]
    if as_json:
        options.print_json(report)
    else:
        click.echo(text, nl=False)
