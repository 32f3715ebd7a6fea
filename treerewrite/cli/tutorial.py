"""`treerewrite tutorial`."""

import click

from treerewrite.errors import TreerewriteError


@click.command("tutorial", epilog="Example: treerewrite tutorial my-first-rules")
@click.argument("folder", default="tutorial")
def command(folder: str) -> None:
    """Make a folder with the tutorial's files.

    It gets five parsed sentences and a rule file to start from. No file is replaced.
    """
    import shutil
    from pathlib import Path

    from treerewrite.resources import EXAMPLES

    copies = {source: Path(folder, source.name) for source in sorted((EXAMPLES / "tutorial").iterdir())}
    for target in copies.values():
        if target.exists():
            raise TreerewriteError(f"{target} is there already. Name another folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for source, target in copies.items():
        shutil.copyfile(source, target)
        click.echo(f"Wrote {target}", err=True)
