"""`treerewrite stats`."""

from typing import TYPE_CHECKING

import click

from treerewrite.cli import measuring, options

if TYPE_CHECKING:
    from treerewrite.measures.order import Stats

# For each figure, its title and its decimals.
_FIGURES = {
    "sentences": ("sentences", 0),
    "words": ("words", 0),
    "non_projective_arcs": ("non-projective arcs", 0),
    "non_projective_sentences": ("sentences with one", 0),
    "links": ("alignment links", 0),
    "crossings": ("crossings", 0),
    "crossings_per_sentence": ("crossings per sentence", 2),
    "kendall_tau": ("Kendall's tau", 3),
}


@click.command(
    "stats", epilog="Example: treerewrite stats de.conllu --alignments de-en.align --rules de2en.rules"
)
@options.inputs_argument
@click.option(
    "--alignments",
    metavar="FILE",
    help="Word alignments in Pharaoh format (0-0 1-2), a line for each sentence.",
)
@click.option("--subtypes", is_flag=True, help="Count nsubj:pass apart from nsubj, and so on.")
@measuring.rules_options("the input")
@measuring.reading_options
def command(
    inputs: tuple[str, ...],
    alignments: str | None,
    subtypes: bool,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    encoding: str,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Count word orders, non-projective arcs and crossings.

    For each relation, how often the dependent comes before its head. With alignments to a translation,
    also how many links cross, and Kendall's tau. Links follow the words that rules move.
    """
    from treerewrite.corpus.treebank import Treebank
    from treerewrite.measures.order import stats

    compiled = measuring.rules_of(rules, only, skip)
    files = options.input_files(inputs)
    if alignments == "-" and "-" in files:
        raise click.UsageError("Standard input can stand for only one input.")
    with options.progress_bar("Counting", options.total_bytes(files)) as progress:
        source = Treebank(files, encoding=encoding, jobs=jobs, progress=progress)
        result = stats(source, rules=compiled, alignments=alignments, subtypes=subtypes)
    if as_json:
        options.print_json(result.as_dict())
    else:
        click.echo(f"{_totals(result)}\n\n{_relations(result)}")


def _totals(result: Stats) -> str:
    from treerewrite.views.tables import aligned, figure

    report = result.as_dict()
    stages = {name: report[name] for name in ("before", "after", "change")} if result.before else {"": report}
    rows = [["", *stages]] if result.before else []
    for key, (title, digits) in _FIGURES.items():
        if key in report:
            rows.append(
                [title, *(figure(stage[key], digits, name == "change") for name, stage in stages.items())]
            )
    return aligned(rows)


def _relations(result: Stats) -> str:
    from treerewrite.measures.before_after import difference
    from treerewrite.measures.order import Relation
    from treerewrite.views.tables import aligned, percent

    if not result.before:
        rows = [["relation", "arcs", "dependent first", "head first", "non-projective"]]
        for name, one in result.relations.items():
            shares = percent(one.share), percent(difference(one.share, 1))
            rows.append([name, f"{one.arcs:,}", *shares, f"{one.non_projective:,}"])
        return aligned(rows)
    rows = [["relation", "arcs", "after", "dependent first", "after", "change", "non-projective", "after"]]
    for name in {**result.before.relations, **result.relations}:
        old, new = (stage.relations.get(name, Relation()) for stage in (result.before, result))
        shares = percent(old.share), percent(new.share)
        change = percent(difference(old.share, new.share), signed=True)
        tangled = f"{old.non_projective:,}", f"{new.non_projective:,}"
        rows.append([name, f"{old.arcs:,}", f"{new.arcs:,}", *shares, change, *tangled])
    return aligned(rows)
