"""`treerewrite fetch`."""

import click

from treerewrite.cli import options


@click.command("fetch", epilog='Example: treerewrite apply ar2nl.rules "$(treerewrite fetch ar_pud)"')
@click.argument("name")
@click.option("--release", metavar="NUMBER", help="A release such as 2.16. By default the latest.")
@click.option("--refresh", is_flag=True, help="Download it again even if the cache has it.")
@click.option(
    "--mirror",
    metavar="URL",
    envvar="TREEREWRITE_MIRROR",
    help="Download from this copy of github.com. Also read from TREEREWRITE_MIRROR.",
)
@options.json_option
def command(name: str, release: str | None, refresh: bool, mirror: str | None, as_json: bool) -> None:
    """Download a UD treebank or WALS, and print its folder.

    NAME is wals, a treebank's full name (Arabic-PADT, Old_French-PROFITEROLE) or a short one (ar_pud,
    en_ewt, nl_alpino). What is in the cache is used as it is, with no network.
    """
    from treerewrite.corpus.fetching import OFFICIAL, fetch

    with options.progress_bar("Downloading", None) as progress:
        folder = fetch(name, release, refresh=refresh, mirror=mirror or OFFICIAL, progress=progress)
    files = sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
    if as_json:
        options.print_json({"folder": str(folder), "files": files})
        return
    if credits := [file for file in files if file.startswith(("README", "LICENSE"))]:
        click.echo(f"For its authors and its licence, see {' and '.join(credits)} in the folder.", err=True)
    click.echo(folder)
