"""Options and habits that the measuring commands share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from treerewrite.cli import options

if TYPE_CHECKING:
    from treerewrite.corpus.treebank import Treebank
    from treerewrite.ruleset import RuleSet


# Spelt out, so that `--help` loads no measure. A test keeps them in step.
LABELS = ("relation", "deprel", "upos", "upos+relation", "xpos", "lemma", "form", "none")
MEASURES = ("jaccard", "distance", "normalised", "klcpos3")


def _together[Command: Callable[..., Any]](*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def rules_options[Command: Callable[..., Any]](side: str) -> Callable[[Command], Command]:
    help = f"Rewrite {side} with this rule file, and report before, after and the change."
    return _together(
        click.option("--rules", metavar="FILE", help=help), options.only_option, options.skip_option
    )


reading_options = _together(options.corpus_options, options.jobs_option, options.json_option)
as_published_option = click.option(
    "--as-published", is_flag=True, help="Count '_' as a feature too, as Ponti et al. (2018) did."
)
by_position_option = click.option(
    "--by-position", is_flag=True, help="Pair sentences in order, whatever their ids."
)
tree_options = _together(
    click.option(
        "--label",
        type=click.Choice(LABELS),
        default="relation",
        help="What labels a node. The default, 'relation', is DEPREL without its subtype.",
    ),
    click.option("--head-aware", is_flag=True, help="Also count where a head stands among its dependents."),
    click.option("--no-punct", is_flag=True, help="Leave out words whose relation is punct."),
    by_position_option,
)
measure_options = _together(
    click.option(
        "--measure",
        type=click.Choice(MEASURES),
        default="jaccard",
        show_default=True,
        help="'distance' and 'normalised' are the tree edit distance, and need parallel treebanks.",
    ),
    as_published_option,
    tree_options,
)


def rules_of(rules: str | None, only: Sequence[str], skip: Sequence[str]) -> RuleSet | None:
    if rules is None and (only or skip):
        raise click.UsageError("--only and --skip need --rules.")
    return None if rules is None else options.load_rules(rules, only, skip)


def measure_settings(
    measure: str, as_published: bool, label: str, head_aware: bool, no_punct: bool, by_position: bool
) -> dict[str, Any]:
    """The keywords for `rank` and `matrix`. An option that the measure would ignore is refused."""
    from treerewrite.measures.shapes import PLAIN, Shape

    shape = Shape(label=label, head_aware=head_aware, punctuation=not no_punct)
    if as_published and measure != "jaccard":
        raise click.UsageError("--as-published goes with --measure jaccard.")
    if (shape != PLAIN or by_position) and measure not in ("distance", "normalised"):
        raise click.UsageError("--label, --head-aware, --no-punct and --by-position need --measure distance.")
    return {"measure": measure, "as_published": as_published, "shape": shape, "by_position": by_position}


@contextmanager
def treebanks(names: Sequence[str], encoding: str, jobs: int | None) -> Iterator[list[Treebank]]:
    """A treebank for each name, read under one progress bar."""
    from treerewrite.corpus.treebank import Treebank

    if list(names).count("-") > 1:
        raise click.UsageError("Standard input can stand for only one input.")
    with options.progress_bar("Measuring", options.total_bytes(names)) as progress:
        yield [Treebank(name, encoding=encoding, jobs=jobs, progress=progress) for name in names]
