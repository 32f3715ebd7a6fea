"""`treerewrite export`: trees as the input of a model."""

from typing import Any

import click

from treerewrite.cli.options import (
    Count,
    corpus_options,
    input_files,
    inputs_argument,
    jobs_option,
    load_rules,
    only_option,
    output_option,
    progress_bar,
    refuse_to_replace,
    skip_option,
    total_bytes,
)
from treerewrite.errors import TreerewriteError

_FORMATS = ("text", "factors", "marian", "brackets", "actions", "chains", "jsonl", "delexicalised")


@click.command(epilog="Example: treerewrite export --to factors --rules ar2nl.rules train.conllu -o train.ar")
@inputs_argument
@click.option("--to", type=click.Choice(_FORMATS), metavar="FORMAT", help="One of the formats above.")
@click.option(
    "--from",
    "back",
    type=click.Choice(["brackets", "actions"]),
    help="Go the other way: read this format, and write CoNLL-U.",
)
@click.option("--rules", metavar="FILE", help="Rewrite each tree with these rules first.")
@only_option
@skip_option
@click.option(
    "--factors",
    metavar="LIST",
    help="With commas between: form, lemma, upos, xpos, feats, deprel, or a feature such as Case.",
)
@click.option("--subwords", metavar="MODEL", help="Cut words with this SentencePiece model.")
@click.option("--permutation", is_flag=True, help="After a tab, each token's word's old position, from 0.")
@click.option("--detokenised", is_flag=True, help="Write text with its own spacing and multiword tokens.")
@click.option("--chain-length", type=Count(min=1), metavar="N", help="The longest chain; by default 4.")
@click.option("--no-subtypes", is_flag=True, help="Write nsubj for nsubj:pass.")
@click.option("--vocabulary", metavar="FILE", help="Also write the .fsv file that Marian needs.")
@output_option
@corpus_options
@jobs_option
def command(
    inputs: tuple[str, ...],
    to: str | None,
    back: str | None,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    factors: str | None,
    subwords: str | None,
    vocabulary: str | None,
    output: str | None,
    encoding: str,
    jobs: int | None,
    **options: Any,
) -> None:
    """Write trees as text, factors, brackets and more.

    \b
    Each tree gives one line, except in the last format.
      text           the words in their order
      factors        cats|cat|NOUN|nsubj, for Nematus or Moses
      marian         cats|upos=NOUN|deprel=nsubj
      brackets       (root (nsubj (NOUN cats)) (VERB sleep))
      actions        NT(root) NT(nsubj) GEN(cats) REDUCE GEN(sleep) REDUCE
      chains         head-word chains, with tabs between
      jsonl          an object with a list for each column, heads too
      delexicalised  CoNLL-U without the words
    """
    from treerewrite.formats.export import export, read_back
    from treerewrite.formats.subwords import Subwords
    from treerewrite.formats.writers import Writer

    if (only or skip) and not rules:
        raise click.UsageError("--only and --skip choose among --rules.")
    if back:
        if any((to, rules, factors, subwords, vocabulary, *options.values())):
            raise click.UsageError("--from writes plain CoNLL-U. Pipe that into another export for more.")
        files = input_files(inputs)
        refuse_to_replace(output, files)
        with progress_bar("Reading", total_bytes(files)) as advance:
            read_back(files, output, back, encoding=encoding, jobs=jobs, progress=advance)
        return
    if not to:
        raise click.UsageError(f"Choose a format with --to: {', '.join(_FORMATS)}.")
    if vocabulary and to != "marian":
        raise click.UsageError("--vocabulary is only for --to marian.")
    if vocabulary and not vocabulary.endswith(".fsv"):
        raise click.UsageError("Marian knows a factored vocabulary by its name, which must end in .fsv.")
    names = None if factors is None else factors.replace(",", " ").split()
    cutter = Subwords(subwords) if subwords else None
    try:
        writer = Writer(to, names, cutter, **options)
    except TreerewriteError as error:
        raise click.UsageError(str(error)) from None
    loaded = load_rules(rules, only, skip) if rules else None
    files = input_files(inputs)
    refuse_to_replace([output or "-", vocabulary], [*files, subwords])
    with progress_bar("Exporting", total_bytes(files)) as advance:
        export(
            files,
            output,
            writer,
            rules=loaded,
            vocabulary=vocabulary,
            encoding=encoding,
            jobs=jobs,
            progress=advance,
        )
