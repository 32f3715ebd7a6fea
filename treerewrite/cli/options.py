"""Options and habits that commands share, so that each means the same everywhere."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from treerewrite import file_guard
from treerewrite.corpus import reading_options
from treerewrite.corpus.archives import without_ending
from treerewrite.errors import RuleError, TreerewriteError
from treerewrite.text_width import printable

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet


class Count(click.IntRange):
    """A number of things. There is no useful upper limit, but Python's slices and arrays have one."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number: int = super().convert(value, param, ctx)
        if number >= 1 << 31:
            self.fail(f"{number} is too large.", param, ctx)
        return number


inputs_argument = click.argument("inputs", metavar="[INPUT]...", nargs=-1)
output_option = click.option("-o", "--output", metavar="FILE", help="Write here instead of standard output.")
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
encoding_option = click.option(
    "--encoding", default="utf-8", metavar="NAME", help="The encoding of the input, if it is not UTF-8."
)


def _read_subfolders(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    reading_options.current().recursive = wanted


def _keep_going(context: click.Context, parameter: click.Parameter, choice: str) -> None:
    reading_options.current().keeps_going = choice == "keep"


recursive_option = click.option(
    "--recursive", is_flag=True, expose_value=False, callback=_read_subfolders, help="Read subfolders too."
)
_on_error_option = click.option(
    "--on-error",
    type=click.Choice(["stop", "keep"]),
    default="stop",
    expose_value=False,
    callback=_keep_going,
    help="At a bad sentence: stop (the default), or name it and keep going.",
)


def corpus_options[Command: Callable[..., Any]](command: Command) -> Command:
    """How CoNLL-U input is read. Only `encoding` is passed to the command."""
    return encoding_option(recursive_option(_on_error_option(command)))


jobs_option = click.option(
    "-j",
    "--jobs",
    type=Count(min=1),
    metavar="N",
    help="Processes to use. By default all cores for large input, and one for small.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Report in JSON.")
only_option = click.option(
    "--only", multiple=True, metavar="NAME", help="Run only this rule. Repeat it, or use commas or *."
)
skip_option = click.option(
    "--skip", multiple=True, metavar="NAME", help="Leave this rule out. Repeat it, or use commas or *."
)
sentence_option = click.option(
    "-s",
    "--sentence",
    "wanted",
    multiple=True,
    metavar="ID",
    help="Only the sentence with this sent_id or, failing that, this number.",
)


def rule_option(help: str) -> Callable[[Any], Any]:
    return click.option("-r", "--rule", metavar="NAME", help=help)


def limit_option(help: str) -> Callable[[Any], Any]:
    return click.option("-n", "--limit", type=Count(min=0), metavar="N", help=help)


def suffix_of(output: str | None) -> str:
    """The ending that says what an output holds, such as "tsv" for hits.tsv.gz."""
    return os.path.splitext(without_ending(output or ""))[1][1:].lower()


def output_kind(kinds: Sequence[str], to: str | None, as_json: bool, output: str | None) -> str:
    """What --to or --json asks for, or else what the output's name says, or else the first of the kinds."""
    if as_json and to not in (None, "json"):
        raise click.UsageError("Give only one of --json and --to.")
    return "json" if as_json else to or (suffix_of(output) if suffix_of(output) in kinds else kinds[0])


def show_error(error: TreerewriteError | OSError) -> None:
    if isinstance(error, RuleError):
        click.echo(error, err=True)
    else:  # The message may quote a corpus.
        click.echo("\n".join(map(printable, f"error: {error}".split("\n"))), err=True)


def note(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


def load_rules(name: str, only: Sequence[str] = (), skip: Sequence[str] = ()) -> RuleSet:
    """Load a rule file, and show its warnings."""
    from treerewrite.ruleset import load

    rules = load(name, only=only, skip=skip)
    for warning in rules.warnings:
        click.echo(str(warning), err=True)
    return rules


def input_files(inputs: Sequence[str]) -> list[str]:
    """The files named or, for none, standard input."""
    from treerewrite.corpus.sources import STANDARD, expand

    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a CoNLL-U file or folder, or pipe one in.")
    return expand(inputs or [STANDARD])


def refuse_to_replace(outputs: str | Sequence[str | None] | None, inputs: Sequence[str | None]) -> None:
    """Tell the file guard what the arguments name, so that a clash stops the command before its work."""
    from treerewrite.corpus.sources import expand

    files = [name for name in inputs if name]
    for folder in list(filter(os.path.isdir, files)):
        try:
            files += expand(folder)
        except TreerewriteError:
            files.append(os.path.join(folder, "stats.xml"))
    for file in files:
        file_guard.will_read(file)
    file_guard.will_write(*filter(None, [outputs] if isinstance(outputs, str) else outputs or ()))


def keep_edited_rules(output: str | None, force: bool) -> None:
    """A rule file that a command wrote is there to be edited, so a second run must not replace it unasked."""
    if output and not force and os.path.isfile(output) and os.path.getsize(output):
        raise TreerewriteError(f"{output} exists. Choose another name, or give --force to replace it")


def print_json(report: object, err: bool = False) -> None:
    import json

    click.echo(json.dumps(report, ensure_ascii=False, indent=2), err=err)


@contextmanager
def progress_bar(description: str, total: float | None) -> Iterator[Callable[[int], None]]:
    """A function that advances a bar on a terminal's standard error. Quick jobs never show the bar."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from contextlib import ExitStack
    from time import monotonic

    due, done = monotonic() + 0.3, 0
    show: Callable[[int], None] | None = None

    def start() -> Callable[[int], None]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        bar = stack.enter_context(
            Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        )
        task = bar.add_task(escape(description), total=total)
        return lambda completed: bar.update(task, completed=completed)

    def advance(amount: int) -> None:
        nonlocal done, show
        done += amount
        if monotonic() > due:
            show = show or start()
            show(done)

    with ExitStack() as stack:
        yield advance


def total_bytes(files: Sequence[str]) -> int | None:
    """The total for a bar that is advanced by the bytes read, if all inputs are files."""
    return sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) else None
