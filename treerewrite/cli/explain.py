"""`treerewrite explain`."""

import sys
from itertools import islice

import click

from treerewrite.cli import options
from treerewrite.errors import TreerewriteError


@click.command(
    "explain", epilog="Example: treerewrite explain my.rules in.conllu --sentence s12 --rule passive"
)
@click.argument("rules")
@options.inputs_argument
@click.option(
    "-s", "--sentence", "wanted", metavar="ID", help="The sentence's sent_id or, failing that, its number."
)
@click.option("-r", "--rule", metavar="NAME", help="Show only this rule or, if it did not fire, why not.")
@click.option("--features", is_flag=True, help="Show lemmas and features too.")
@options.only_option
@options.skip_option
@options.json_option
@options.encoding_option
def command(
    rules: str,
    inputs: tuple[str, ...],
    wanted: str | None,
    rule: str | None,
    features: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    as_json: bool,
    encoding: str,
) -> None:
    """Follow the rules through one sentence, or ask why not.

    It shows each rule that fired, the words that its names matched, and the tree after each action. For a
    rule that did not fire, --rule shows the nearest miss, or the earlier rule that took its match away.
    """
    from treerewrite.authoring.explaining import trace, why_not
    from treerewrite.authoring.picking import pick
    from treerewrite.corpus.chunks import read_sentences
    from treerewrite.views import explanations, terminal

    compiled = options.load_rules(rules, only, skip)
    files = options.input_files(inputs)
    found = pick(files, [wanted], encoding) if wanted else list(islice(read_sentences(files, encoding), 2))
    if not found:
        raise TreerewriteError("the input has no sentences")
    if len(found) > 1:
        raise click.UsageError(
            f"The input has several sentences. Choose one, as in --sentence {found[0].sent_id or 1}"
        )
    why = None if rule is None else why_not(compiled, rule, found[0])
    run = trace(compiled, found[0])
    if as_json:
        options.print_json(explanations.explanation_json(run, why))
    else:
        terminal.show(explanations.explanation_text(run, why, compiled.file, features))
    sys.exit(1 if run.error else 0)
