"""`treerewrite parse`: raw text to CoNLL-U."""

import sys

import click

from treerewrite.cli.options import (
    encoding_option,
    input_files,
    inputs_argument,
    jobs_option,
    output_option,
    progress_bar,
    refuse_to_replace,
    total_bytes,
)


@click.command(epilog="Example: treerewrite parse --model ar.udpipe corpus.ar -o corpus.conllu")
@inputs_argument
@click.option(
    "-m", "--model", required=True, metavar="FILE", help="A UDPipe 1 model: published, or your own."
)
@click.option("--tokenised", is_flag=True, help="The words are already between spaces.")
@click.option("--split-sentences", is_flag=True, help="A line is a paragraph: give each sentence its tree.")
@click.option("--unvowel", is_flag=True, help="Take Arabic and Hebrew vowel signs out of the text first.")
@output_option
@encoding_option
@jobs_option
def command(
    inputs: tuple[str, ...],
    model: str,
    tokenised: bool,
    split_sentences: bool,
    unvowel: bool,
    output: str | None,
    encoding: str,
    jobs: int | None,
) -> None:
    """Parse raw text into CoNLL-U, one tree for each line.

    An empty line gets a tree too, so parallel text stays aligned. A tree's sent_id is its line's number.
    """
    from treerewrite.formats.parsing import Parser, Reading

    if tokenised and split_sentences:
        raise click.UsageError("Sentences are split by the tokeniser, so choose one of those two options.")
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a text file, or pipe one in.")
    files = input_files(inputs)
    refuse_to_replace(output, [*files, model])
    parser = Parser(model, Reading(tokenised, split_sentences, unvowel))
    with progress_bar("Parsing", total_bytes(files)) as advance:
        parser.parse_file(files, output, encoding=encoding, jobs=jobs, progress=advance)
