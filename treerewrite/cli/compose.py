"""`treerewrite compose`."""

import click

from treerewrite.cli import options
from treerewrite.cli.wals import wals_option


@click.command("compose", epilog="Example: treerewrite compose pt en -o pt2en.rules")
@click.argument("source")
@click.argument("target")
@options.output_option
@wals_option
@click.option("--paper", is_flag=True, help="Only the features of Ponti et al. (2018): no word order.")
@options.force_option
def command(source: str, target: str, output: str | None, wals: str | None, paper: bool, force: bool) -> None:
    """Write the rule file for a pair of languages.

    SOURCE and TARGET are bundled languages (ar, de, en, id, nl, pt), profiles of your own (FILE.rules) or,
    with --wals, any language in WALS, by its name or code. Such a language gets the rules that need no word
    lists, and a profile to fill in beside the output.
    """
    from treerewrite.corpus.output import write_text
    from treerewrite.text_width import printable
    from treerewrite.typology import compose, compose_file, profile

    pair = profile(source, wals), profile(target, wals)
    for language in pair:
        if not language.path:
            found = (
                f"{language.name} (wals:{language.code}): WALS gives {len(language.notes)} of its strategies."
            )
            click.echo(printable(found), err=True)
    if output is None or output == "-":
        write_text(None, compose(*pair, paper=paper))
        return
    for path, is_new in compose_file(*pair, output, paper=paper, force=force).items():
        news = f"Wrote the profile {path}. Fill it in and compose again, for more rules."
        click.echo(news if is_new else f"Used the profile {path}.", err=True)
