"""`treerewrite rank`."""

from typing import Any

import click

from treerewrite.cli import measuring, options


@click.command(
    "rank", epilog="Example: treerewrite rank da.conllu sv.conllu sk.conllu eu.conllu --measure klcpos3"
)
@click.argument("target")
@click.argument("candidates", metavar="CANDIDATE...", nargs=-1, required=True)
@measuring.measure_options
@measuring.rules_options("the candidates")
@measuring.reading_options
def command(
    target: str,
    candidates: tuple[str, ...],
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    encoding: str,
    jobs: int | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Rank source languages for transfer to a target.

    Each argument is one treebank: a CoNLL-U file, a folder or, for Jaccard, a UD stats.xml. The best source
    comes first: it has the highest Jaccard index, or the lowest distance or KLcpos3.
    """
    from treerewrite.measures.comparison import rank
    from treerewrite.views.tables import aligned, figure

    settings = measuring.measure_settings(**chosen)
    compiled = measuring.rules_of(rules, only, skip)
    with measuring.treebanks([target, *candidates], encoding, jobs) as (goal, *sources):
        ranking = rank(goal, sources, rules=compiled, **settings)
    if ranking.target.too_few_features:
        options.note(
            f"the target has {ranking.target.features or 'no'} features, too few to judge by. "
            "Try --measure klcpos3."
        )
    if as_json:
        options.print_json(ranking.as_dict())
        return
    digits = 2 if ranking.measure == "distance" else 3
    figures = [f"{ranking.measure} before", "after", "change"] if ranking.rewritten else [ranking.measure]
    counted = ranking.measure == "jaccard"
    rows = [["rank", "source", *figures, *["features", ""] * counted]]
    for place, one in enumerate(ranking.candidates, 1):
        figures = [figure(one.value, digits)]
        if ranking.rewritten:
            figures = [figure(one.before, digits), *figures, figure(one.change, digits, signed=True)]
        flag = "too few features to judge" if one.too_few_features else ""
        rows.append([str(place), one.name, *figures, *[str(one.features), flag] * counted])
    click.echo(aligned(rows, left=(1,)))
