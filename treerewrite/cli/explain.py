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
@options.sentence_option
@options.rule_option("Show only this rule or, if it did not fire, why not.")
@click.option(
    "--word",
    type=options.Count(min=1),
    metavar="N",
    help="Only matches and misses with the word of this ID.",
)
@click.option("--features", is_flag=True, help="Show lemmas and features too.")
@options.only_option
@options.skip_option
@options.json_option
@options.corpus_options
def command(
    rules: str,
    inputs: tuple[str, ...],
    wanted: tuple[str, ...],
    rule: str | None,
    word: int | None,
    features: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    as_json: bool,
    encoding: str,
) -> None:
    """Follow the rules through one sentence, or ask why not.

    It shows each rule that fired, the words that its names matched, and the tree after each action. For a
    rule that did not fire, --rule shows the nearest miss, or the earlier rule that took its match away.
    If several words come near, --word says which you mean.
    """
    from treerewrite.authoring.explaining.traces import trace, why_not
    from treerewrite.corpus.chunks import read_sentences
    from treerewrite.corpus.lookup import pick
    from treerewrite.views import explanations, terminal

    if len(wanted) > 1:
        raise click.UsageError("explain follows one sentence at a time. For several, use 'treerewrite diff'.")
    compiled = options.load_rules(rules, only, skip)
    files = options.input_files(inputs)
    found = pick(files, wanted, encoding) if wanted else list(islice(read_sentences(files, encoding), 2))
    if not found:
        raise TreerewriteError("the input has no sentences")
    if len(found) > 1:
        raise click.UsageError(
            f"The input has several sentences. Choose one, as in --sentence {found[0].sent_id or 1}"
        )
    if word and word > found[0].size:
        raise TreerewriteError(f"there is no word {word}: the sentence's last is {found[0].size}")
    why = None if rule is None else why_not(compiled, rule, found[0], word)
    run = trace(compiled, found[0])
    if as_json:
        options.print_json(explanations.explanation_json(run, why, word))
    else:
        terminal.show(explanations.explanation_text(run, why, compiled.file, features, word))
    sys.exit(1 if run.error else 0)
