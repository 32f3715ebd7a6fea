"""`treerewrite learn`."""

import click

from treerewrite.cli import measuring, options


@click.command("learn", epilog="Example: treerewrite learn ar.conllu en.conllu -o learned.rules")
@click.argument("source")
@click.argument("target", required=False)
@options.output_option
@options.force_option
@click.option("--start-from", metavar="RULES", help="Import this rule file, and learn what it leaves to do.")
@click.option(
    "--alignments", metavar="FILE", help="Only reorder, so that fewer of these Pharaoh links cross."
)
@click.option(
    "--max-rules", type=options.Count(min=1), default=60, metavar="N", help="Stop after N rules (60)."
)
@click.option(
    "--max-pairs",
    type=options.Count(min=20),
    default=5000,
    metavar="N",
    help="Of more pairs than N, draw N (5000).",
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For all that is drawn at random."
)
@measuring.by_position_option
@options.corpus_options
@options.json_option
def command(
    source: str,
    target: str | None,
    output: str | None,
    force: bool,
    start_from: str | None,
    alignments: str | None,
    max_rules: int,
    max_pairs: int,
    seed: int,
    by_position: bool,
    encoding: str,
    as_json: bool,
) -> None:
    """Learn rules from trees and their translations.

    SOURCE and TARGET are parallel treebanks. The rules reorder, relabel and reattach words, and add or delete
    function words, to lower the head-aware tree distance. With --alignments, TARGET may be left out.
    """
    from treerewrite.corpus.output import open_output
    from treerewrite.corpus.treebank import Treebank
    from treerewrite.learning.learn_rules.learner import LearnedRule, learn, summary
    from treerewrite.learning.wording import counted
    from treerewrite.text_width import printable

    def show(rule: LearnedRule) -> None:
        click.echo(printable(f"{rule.name}: {rule.description}"), err=True)

    if target is None and alignments is None:
        raise click.UsageError("Name a TARGET treebank, or give --alignments.")
    if [source, target, alignments].count("-") > 1:
        raise click.UsageError("Standard input can stand for only one input.")
    options.refuse_to_replace([output], [source, target, alignments, start_from])
    options.keep_edited_rules(output, force)
    # The output is opened first, so that a wrong path does not cost the whole run.
    with open_output(output) as stream:
        result = learn(
            Treebank(source, encoding=encoding),
            None if target is None else Treebank(target, encoding=encoding),
            alignments=alignments,
            start_from=start_from,
            saved_as=None if output == "-" else output,
            max_rules=max_rules,
            max_pairs=max_pairs,
            seed=seed,
            by_position=by_position,
            progress=None if as_json else show,
        )
        if output or not as_json:
            stream.write(result.text.encode())
    if as_json:
        options.print_json(result.as_dict())
        return
    click.echo(
        f"Learned {counted(len(result.found), 'rule')} from {result.pairs:,} pairs. On those pairs:", err=True
    )
    click.echo("\n".join(summary(result.figures, result.control)), err=True)
