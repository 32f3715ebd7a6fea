"""`treerewrite train-parser`: a UDPipe model from treebanks."""

import os
from typing import TYPE_CHECKING

import click

from treerewrite.cli.options import (
    Count,
    corpus_options,
    input_files,
    inputs_argument,
    json_option,
    print_json,
    refuse_to_replace,
)
from treerewrite.corpus.archives import ending_of

if TYPE_CHECKING:
    from treerewrite.trees.sentence import Sentence

_PART = "UDPipe's options for the {}, as 'name=value;name=value'{}."
_LINES = {
    "from gold words": {"upos": "UPOS", "feats": "features", "lemma": "lemmas", "uas": "UAS", "las": "LAS"},
    "from raw text": {"raw_words": "words", "raw_uas": "UAS", "raw_las": "LAS"},
}


@click.command(epilog="Example: treerewrite train-parser train.conllu --test dev.conllu -o en.udpipe")
@inputs_argument
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option(
    "--preset",
    type=click.Choice(["full", "quick"]),
    default="full",
    show_default=True,
    help="UDPipe's own settings, which take hours on a large treebank, or smaller ones that take minutes.",
)
@click.option("--tokeniser", default="", metavar="OPTIONS", help=_PART.format("tokeniser", ", or 'none'"))
@click.option("--tagger", default="", metavar="OPTIONS", help=_PART.format("tagger", ", or 'none'"))
@click.option("--parser", default="", metavar="OPTIONS", help=_PART.format("parser", ""))
@click.option("--test", "tests", multiple=True, metavar="FILE", help="Report accuracy on these trees.")
@click.option(
    "--set-aside",
    type=Count(min=2),
    metavar="N",
    help="Keep every Nth sentence out of training, and report accuracy on those.",
)
@click.option("--unvowel", is_flag=True, help="Take Arabic and Hebrew vowel signs out of forms and lemmas.")
@corpus_options
@json_option
def command(
    inputs: tuple[str, ...],
    output: str,
    preset: str,
    tokeniser: str,
    tagger: str,
    parser: str,
    tests: tuple[str, ...],
    set_aside: int | None,
    unvowel: bool,
    encoding: str,
    as_json: bool,
) -> None:
    """Train a UDPipe model for `parse` from treebanks."""
    from treerewrite.corpus.chunks import read_sentences
    from treerewrite.corpus.output import open_output
    from treerewrite.corpus.sources import expand, shown
    from treerewrite.formats.accuracy import accuracy
    from treerewrite.formats.parsing import Parser
    from treerewrite.formats.training import NONE, PRESETS, Recipe, train_model, unvowelled

    def read(name: str) -> list[Sentence]:
        return [unvowelled(s) if unvowel else s for s in read_sentences(name, encoding, whole_trees=True)]

    if parser == NONE:
        raise click.UsageError("A model needs a parser.")
    files, test_files = input_files(inputs), expand(tests)
    _check_output(output, files + test_files)
    training: list[Sentence] = []
    held = {shown(name): read(name) for name in test_files}
    count = 0
    for name in files:
        for sentence in read(name):
            count += 1
            aside = set_aside and count % set_aside == 0
            (held.setdefault(f"{shown(name)} (set aside)", []) if aside else training).append(sentence)
    model = train_model(training, PRESETS[preset].overlaid(Recipe(tokeniser, tagger, parser)))
    with open_output(output) as stream:
        stream.write(model)

    trained = Parser(output)
    scores = {name: accuracy(trained, trees) for name, trees in held.items() if trees}
    words = sum(sentence.size for sentence in training)
    if as_json:
        print_json({"model": output, "sentences": len(training), "words": words, "accuracy": scores})
        return
    click.echo(f"{output}: trained on {len(training):,} sentences, {words:,} words")
    for name, found in scores.items():
        click.echo(f"{name}: {len(held[name]):,} sentences")
        for title, keys in _LINES.items():
            parts = [f"{label} {100 * n:.1f}" for key, label in keys.items() if (n := found[key]) is not None]
            if parts:
                click.echo(f"  {title}: {', '.join(parts)}")


def _check_output(output: str, inputs: list[str]) -> None:
    """Training is too long to find out afterwards that the model has nowhere to go."""
    exists = os.path.exists(output)
    if output == "-" or ending_of(output) or (exists and not os.path.isfile(output)):
        raise click.UsageError(f"UDPipe reads its model from a plain file, which {output} would not be.")
    refuse_to_replace(output, inputs)
    folder = os.path.dirname(output) or "."
    if not os.access(folder, os.W_OK) or (exists and not os.access(output, os.W_OK)):
        raise click.UsageError(f"{output} cannot be written: its folder is missing, or it is read-only.")
