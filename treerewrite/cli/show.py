"""`treerewrite show`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import click

from treerewrite.cli import options
from treerewrite.errors import TreerewriteError

if TYPE_CHECKING:
    from treerewrite.trees.sentence import Sentence

_SUFFIXES = {"svg": "svg", "tex": "tikz", "tikz": "tikz"}
_MOST_IN_A_PICTURE = 100


@click.command("show", epilog="Example: treerewrite show in.conllu --sentence n01001011 -o tree.svg")
@options.inputs_argument
@options.sentence_option
@options.limit_option("Show the first N sentences.")
@click.option(
    "--to",
    type=click.Choice(["tree", "svg", "tikz", "example"]),
    help="A terminal tree (the default), an arc diagram (also by -o x.svg), LaTeX for tikz-dependency "
    "(also by -o x.tex), or an example to paste into a rule.",
)
@click.option(
    "--features",
    is_flag=True,
    help="Show lemmas and features too. An example has those anyway, and gets the enhanced graph.",
)
@click.option(
    "--direction", type=click.Choice(["ltr", "rtl"]), help="Lay diagrams out this way, whatever the script."
)
@options.output_option
@options.corpus_options
def command(
    inputs: tuple[str, ...],
    wanted: tuple[str, ...],
    limit: int | None,
    to: str | None,
    features: bool,
    direction: str | None,
    output: str | None,
    encoding: str,
) -> None:
    """Draw sentences as trees, SVG, LaTeX or examples.

    Repeat --sentence for more than one.
    """
    from treerewrite.corpus.chunks import read_sentences
    from treerewrite.corpus.lookup import pick
    from treerewrite.corpus.output import open_output

    suffix = options.suffix_of(output)
    if to is None and suffix in ("png", "pdf", "jpg", "html"):
        raise click.UsageError(f"A diagram is written as .svg or .tex, not .{suffix}.")
    files = options.input_files(inputs)
    options.refuse_to_replace(output, files)
    sentences = islice(pick(files, wanted, encoding) if wanted else read_sentences(files, encoding), limit)
    kind = to or _SUFFIXES.get(suffix, "tree")
    mirrored = None if direction is None else direction == "rtl"
    with open_output(output) as stream:
        for text in _texts(sentences, kind, features, mirrored, output is None and sys.stdout.isatty()):
            stream.write(text.encode())


def _texts(
    sentences: Iterator[Sentence], kind: str, features: bool, mirrored: bool | None, colour: bool
) -> Iterator[str]:
    if kind == "svg":
        from treerewrite.views import svg

        few = list(islice(sentences, _MOST_IN_A_PICTURE + 1))
        if not 0 < len(few) <= _MOST_IN_A_PICTURE:
            raise TreerewriteError(
                f"one picture holds 1 to {_MOST_IN_A_PICTURE} sentences, but there are "
                + ("more. Choose some with --sentence or --limit" if few else "none to draw")
            )
        yield (
            svg.stacked([svg.diagram(s, features=features, right_to_left=mirrored) for s in few]).svg() + "\n"
        )
    elif kind == "tikz":
        from treerewrite.views.tikz import tikz

        yield from (tikz(s, features, mirrored) + "\n\n" for s in sentences)
    elif kind == "example":
        yield from (_example(s, features) for s in sentences)
    else:
        from treerewrite.views import terminal

        for nth, s in enumerate(sentences, 1):
            title = terminal.heading(s.sent_id or f"sentence {nth}", s.comment("text") or "")
            yield terminal.rendered(title + "\n" + terminal.tree(s, features=features) + "\n", colour)


def _example(s: Sentence, with_graph: bool) -> str:
    from treerewrite.language import examples, printing, syntax
    from treerewrite.language.effects import LEMMA
    from treerewrite.views.marks import visible
    from treerewrite.views.spelt_fields import features_of

    spelt = [LEMMA, *features_of(s), examples.TOKEN, *[examples.DEPS] * with_graph]
    words = tuple(replace(word, form=visible(word.form)) for word in examples.from_sentence(s, spelt))
    return "\n".join(map(visible, printing.example(syntax.Example(words)).split("\n"))) + "\n"
