"""`treerewrite wals`."""

from typing import TYPE_CHECKING

import click

from treerewrite.cli import options

if TYPE_CHECKING:
    from treerewrite.typology import Profile, Row

wals_option = click.option(
    "--wals", metavar="FOLDER", help="WALS in CLDF, for a language that has no profile (see: fetch wals)."
)


@click.command("wals", epilog="Example: treerewrite wals ar nl")
@click.argument("source")
@click.argument("target")
@wals_option
@click.option("--differences", is_flag=True, help="Leave out the features on which the two agree.")
@options.json_option
def command(source: str, target: str, wals: str | None, differences: bool, as_json: bool) -> None:
    """Compare two languages' strategies, and the rules between.

    SOURCE and TARGET are bundled languages (ar, de, en, id, nl, pt), profiles of your own (FILE.rules) or,
    with --wals, any language in WALS, by its name or code.
    """
    from treerewrite.typology import compare, profile
    from treerewrite.typology.profiles import CREDIT
    from treerewrite.views.tables import aligned

    first, second = profile(source, wals), profile(target, wals)
    rows = [row for row in compare(first, second) if row.status != "same" or not differences]
    if as_json:
        sides = {"source": first, "target": second}
        options.print_json(
            {
                **{side: {"name": one.name, "wals_code": one.code} for side, one in sides.items()},
                "features": [
                    row.as_dict()
                    | {f"{side}_note": one.notes.get(row.feature.name) for side, one in sides.items()}
                    for row in rows
                ],
            }
        )
        return
    table = [["feature", "", first.name, second.name, "bridged by"]]
    for row in rows:
        bridge, *more = _bridge(row)
        table.append([row.feature.name, row.feature.title, _cell(first, row), _cell(second, row), bridge])
        table += [["", "", "", "", line] for line in more]
    click.echo(aligned(table, left=range(5)))
    click.echo(f"\n* From the treebanks or the profile's author. The rest is from the\n  {CREDIT}.")


def _cell(language: Profile, row: Row) -> str:
    strategy = language.strategies.get(row.feature.name)
    return "?" if strategy is None else strategy + "*" * (language.notes[row.feature.name] != "WALS")


def _bridge(row: Row) -> list[str]:
    if row.status == "needs words":
        return [f"(needs {name})" for name in row.lacks]
    if row.status == "held back":
        return [f"(only if {wish})" for wish in row.only_if]
    return row.rules or [{"same": "", "unknown": "(not known)", "no rule": "(no rule)"}[row.status]]
