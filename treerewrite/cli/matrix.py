"""`treerewrite matrix`."""

from typing import Any

import click

from treerewrite.cli import measuring, options


@click.command(
    "matrix", epilog="Example: treerewrite matrix pud/ --measure distance --csv ted.csv --heatmap ted.png"
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--csv", metavar="FILE", help="Write the matrix as CSV; - is standard output.")
@click.option("--heatmap", metavar="FILE", help="Draw a clustered heatmap: .png, .svg or .pdf.")
@measuring.measure_options
@measuring.rules_options("the treebank of each row")
@measuring.reading_options
def command(
    files: tuple[str, ...],
    csv: str | None,
    heatmap: str | None,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    encoding: str,
    jobs: int | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Compare every two treebanks: table, CSV and heatmap.

    Each FILE is one treebank: a CoNLL-U file, a folder or, for Jaccard, a UD stats.xml. A folder by itself
    stands for its CoNLL-U files or, if it has none, its subfolders. Rows are sources and columns targets.
    """
    from treerewrite.corpus.output import write_text
    from treerewrite.measures.comparison import matrix, treebanks_in
    from treerewrite.views.heatmap import picture_format, save_heatmap
    from treerewrite.views.tables import aligned, as_csv, figure

    settings = measuring.measure_settings(**chosen)
    if as_json and csv == "-":
        raise click.UsageError("--json and --csv - would both write to standard output.")
    if heatmap is not None:
        picture_format(heatmap)
    compiled = measuring.rules_of(rules, only, skip)
    names = treebanks_in(files[0]) if len(files) == 1 else files
    options.refuse_to_replace([csv, heatmap], [*names, rules])
    with measuring.treebanks(names, encoding, jobs) as sources:
        result = matrix(sources, rules=compiled, **settings)
    tables = {result.measure: result.values}
    if result.before and result.change:
        tables = {"before": result.before, "after": result.values, "change": result.change}
    if any(None in row for row in result.values):
        options.note("the index is undefined where neither treebank has any features.")
    if csv is not None:
        staged = len(tables) > 1
        rows: list[list[object]] = [[*["stage"] * staged, "source", *result.names]]
        for stage, table in tables.items():
            rows += [[*[stage] * staged, name, *row] for name, row in zip(result.names, table, strict=True)]
        write_text(csv, as_csv(rows))
    if heatmap is not None:
        save_heatmap(result, heatmap)
    if as_json:
        options.print_json(result.as_dict())
    elif csv != "-":
        digits = 3 if result.measure == "normalised" else 2
        blocks = []
        for stage, table in tables.items():
            cells = [[figure(value, digits, stage == "change") for value in row] for row in table]
            lines = [[name, *row] for name, row in zip(result.names, cells, strict=True)]
            blocks.append(aligned([[stage, *result.names], *lines]))
        click.echo("\n\n".join(blocks))
