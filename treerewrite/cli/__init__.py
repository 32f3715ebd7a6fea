"""The `treerewrite` command. Each subcommand is the `command` of its own module, imported when called."""

import gc
import signal
import sys
from importlib import import_module

import click

from treerewrite import __version__, engine
from treerewrite.cli import streams
from treerewrite.cli.options import note, show_error
from treerewrite.corpus.reading_options import reading
from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.file_guard import FileClash, guarding

SECTIONS = {
    "Rewrite and search": ("apply", "diff", "search", "show"),
    "Write rules": ("tutorial", "play", "check", "test", "explain", "format", "infer", "learn"),
    "Use the rule library": ("rules", "wals", "compose", "fetch"),
    "Measure": ("distance", "jaccard", "rank", "matrix", "stats", "score"),
    "Feed models": ("parse", "train-parser", "export", "projectivise", "deprojectivise", "experiment"),
}
_READ_WHAT_THEY_WRITE = ("play", "format", "compose", "experiment")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if not any(cmd_name in names for names in SECTIONS.values()):
            ctx.fail(f"There is no command '{cmd_name}'.{did_you_mean(cmd_name, self.list_commands(ctx))}")
        command: click.Command = import_module(f"treerewrite.cli.{cmd_name.replace('-', '_')}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            rows = [(f"{n:14}", self.get_command(ctx, n).get_short_help_str(62)) for n in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except FileClash as clash:
            raise click.UsageError(str(clash)) from None
        except BrokenPipeError:  # The reader of the result has all that it wants.
            ctx.exit(0)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except (TreerewriteError, OSError) as error:
            show_error(error)
        ctx.exit(1)


def _show_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        kind = "compiled engine" if engine.is_compiled() else "engine not compiled, so it is slow"
        click.echo(f"treerewrite, version {__version__} ({kind})")
        ctx.exit()


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: treerewrite apply ar2nl.rules in.conllu -o out.conllu",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the engine is compiled.",
)
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Rewrite, search and compare Universal Dependencies trees."""
    ctx.with_resource(reading(tell=note))
    if ctx.invoked_subcommand not in _READ_WHAT_THEY_WRITE:
        ctx.with_resource(guarding())


def main() -> None:
    streams.set_up()
    # Leave by an exception, so that unfinished files and workers are cleared away.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    gc.set_threshold(100_000)  # Sentences make many lists and no cycles.
    cli(prog_name="treerewrite")
