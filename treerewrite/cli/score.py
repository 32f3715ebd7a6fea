"""`treerewrite score`."""

import click

from treerewrite.cli import measuring, options

_TITLES = {
    "tokens": "Tokens",
    "sentences": "Sentences",
    "words": "Words",
    "upos": "UPOS",
    "xpos": "XPOS",
    "ufeats": "UFeats",
    "alltags": "AllTags",
    "lemmas": "Lemmas",
    "uas": "UAS",
    "las": "LAS",
    "las_subtypes": "Subtyped LAS",
    "clas": "CLAS",
    "mlas": "MLAS",
    "blex": "BLEX",
    "elas": "ELAS",
    "eulas": "EULAS",
    "hwcm": "HWCM",
    "hwcm_recall": "HWCM recall",
    "hwcm_f1": "HWCM F1",
}


@click.command("score", epilog="Example: treerewrite score gold.conllu parsed.conllu")
@click.argument("gold")
@click.argument("system")
@click.option(
    "--chain-length",
    type=options.Count(min=1),
    default=4,
    metavar="N",
    help="HWCM's longest chain; 4 by default.",
)
@click.option(
    "--chain-label",
    type=click.Choice(measuring.LABELS),
    default="form",
    help="What HWCM's chains are made of; forms by default.",
)
@measuring.by_position_option
@measuring.rules_options("SYSTEM")
@measuring.reading_options
def command(
    gold: str,
    system: str,
    chain_length: int,
    chain_label: str,
    by_position: bool,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    encoding: str,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Score trees against gold ones: tags, LAS, ELAS and more.

    The F1 scores are those of udeval, the scorer of the UD shared tasks, and LAS with subtypes. The files may
    be split differently into words and sentences, but must spell the same text. The head-word-chain metric
    (HWCM) also scores other text, such as a translation against its reference.
    """
    from treerewrite.measures.scoring.scores import score
    from treerewrite.views.tables import aligned, figure

    compiled = measuring.rules_of(rules, only, skip)
    with measuring.treebanks([gold, system], encoding, jobs) as (truth, output):
        result = score(
            truth,
            output,
            rules=compiled,
            chain_length=chain_length,
            chain_label=chain_label,
            by_position=by_position,
        )
    stages = {"before": result.before, "after": result} if result.before else {"score": result}
    for name, stage in stages.items():
        if stage.mismatch:
            when = f" {name} the rules" if result.before else ""
            options.note(f"all scores but HWCM are undefined{when}: {stage.mismatch}.")
    if as_json:
        options.print_json(result.as_dict())
        return

    def points(value: float | None, signed: bool = False) -> str:
        return figure(None if value is None else 100 * value, 2, signed)

    change = result.change
    rows = [["", *stages, *["change"] * bool(change)]]
    for key, title in _TITLES.items():
        rows.append([title, *(points(getattr(stage, key)) for stage in stages.values())])
        rows[-1] += [points(change[key], True)] if change else []
    click.echo(aligned(rows))
