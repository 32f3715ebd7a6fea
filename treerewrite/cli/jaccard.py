"""`treerewrite jaccard`."""

import click

from treerewrite.cli import measuring, options


@click.command("jaccard", epilog="Example: treerewrite jaccard UD_Spanish-GSD UD_French-GSD/stats.xml")
@click.argument("a")
@click.argument("b")
@measuring.as_published_option
@measuring.rules_options("A")
@measuring.reading_options
def command(
    a: str,
    b: str,
    as_published: bool,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    encoding: str,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Compare the morphological features of two treebanks.

    The Jaccard index is the share of all attested Feature=Value pairs that both have. A and B are CoNLL-U
    files, treebank folders or UD stats.xml files.
    """
    from textwrap import fill

    from treerewrite.measures.morphology import FEW_FEATURES, jaccard
    from treerewrite.text_width import printable
    from treerewrite.views.tables import figure

    compiled = measuring.rules_of(rules, only, skip)
    with measuring.treebanks([a, b], encoding, jobs) as (first, second):
        result = jaccard(first, second, rules=compiled, as_published=as_published)
    for name, size in zip((first.name, second.name), result.sizes, strict=True):
        if result.jaccard is not None and size < FEW_FEATURES:
            options.note(f"{name} has {size or 'no'} features, too few to judge the language by.")
    if as_json:
        if result.jaccard is None:
            options.note("the index is undefined: neither side has any features.")
        options.print_json(result.as_dict())
        return

    def index(value: float | None) -> str:
        return "undefined (neither side has any features)" if value is None else figure(value)

    groups = {"Shared": result.shared, f"Only in {first.name}": result.only_a}
    groups[f"Only in {second.name} "] = result.only_b
    if result.before:
        click.echo(f"Jaccard index before: {index(result.before.jaccard)}")
        click.echo(f"Jaccard index after:  {index(result.jaccard)}")
        click.echo(f"Change: {figure(result.change, signed=True)}")
        old, new = ({*stage.shared, *stage.only_a} for stage in (result.before, result))
        groups |= {"Added by the rules": sorted(new - old), "Removed by the rules": sorted(old - new)}
    else:
        click.echo(f"Jaccard index: {index(result.jaccard)}")
    for title, members in groups.items():
        click.echo(f"\n{printable(title.rstrip())} ({len(members)})")
        if members:
            text = printable(" ".join(members))
            click.echo(fill(text, 100, initial_indent="  ", subsequent_indent="  ", break_long_words=False))
