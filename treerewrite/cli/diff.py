"""`treerewrite diff`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import click

from treerewrite.cli import options

if TYPE_CHECKING:
    from treerewrite.authoring.diffing import Change, DryRun

_IN_A_TERMINAL, _IN_A_VIEW, _IN_A_PAGE = 20, 200, 2500


@click.command("diff", epilog="Example: treerewrite diff ar2nl.rules in.conllu --html changes.html")
@click.argument("rules")
@options.inputs_argument
@click.option("--rule", metavar="NAME", help="Show only what this rule does. The others still run.")
@click.option("--html", metavar="FILE", help="Write one page of arc diagrams, with a view for each rule.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Show N sentences: by default {_IN_A_TERMINAL}, or up to {_IN_A_VIEW} in each view of a page. "
    "The counts always cover all.",
)
@click.option("--all", "everything", is_flag=True, help="Show every changed sentence.")
@click.option("--features", is_flag=True, help="Show lemmas and features in terminal trees.")
@options.only_option
@options.skip_option
@options.json_option
@options.encoding_option
@options.jobs_option
@click.pass_context
def command(
    context: click.Context,
    rules: str,
    inputs: tuple[str, ...],
    rule: str | None,
    html: str | None,
    limit: int | None,
    everything: bool,
    features: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    as_json: bool,
    encoding: str,
    jobs: int | None,
) -> None:
    """Show what rules would change, without writing it.

    It ends with a count for each rule. If an action fails, it goes on, lists the sentences and exits with 1.
    """
    from treerewrite.authoring.diffing import DryRun
    from treerewrite.corpus.chunks import read_chunks
    from treerewrite.corpus.output import open_output

    if everything and limit is not None:
        raise click.UsageError("Give only one of --limit and --all.")
    if html and html.lower().endswith((".conllu", ".conllu.gz", ".rules")):
        raise click.UsageError(
            f"--html takes the name of the page to write, such as changes.html, not {html}."
        )
    if html == "-" and as_json:
        raise click.UsageError("The page and the JSON cannot both go to standard output.")
    compiled = options.load_rules(rules, only, skip)
    files = options.input_files(inputs)
    options.refuse_to_replace(html, [*files, rules])
    views = [rule] if rule or not html else [None, *compiled.names]
    if limit is None and not everything:
        limit = max(_IN_A_TERMINAL, min(_IN_A_VIEW, _IN_A_PAGE // len(views)) * bool(html))
    run = DryRun(compiled, views, limit)
    shown: list[object] = []
    if html:
        from treerewrite.views.page import page

        with options.progress_bar("Comparing", options.total_bytes(files)) as progress:
            changes = run.changes(read_chunks(files, encoding, progress), jobs)
            with closing(changes), open_output(html) as stream:
                stream.writelines(part.encode(errors="replace") for part in page(run, changes, rules, files))
    else:
        with closing(run.changes(read_chunks(files, encoding), jobs)) as changes:
            shown = [each.as_json() for each in changes] if as_json else list(_print(changes, features))

    if as_json:
        report = run.report.as_json()
        report |= {"failed": report.pop("kept"), "errors": list(map(str, run.failures))}
        options.print_json(report if html else {**report, "shown": shown})
    else:
        click.echo(_summary(run, rule, None if html else len(shown)), err=html == "-")
        for failure in run.failures:
            click.echo(f"error: {failure}", err=True)
    context.exit(bool(run.failures))


def _print(changes: Iterable["Change"], features: bool) -> Iterator[None]:
    from treerewrite.views import terminal

    for change in changes:
        before, after, matches, counts, _ = change.difference
        fired = ", ".join(name + f" ×{count}" * (count > 1) for name, count in counts.items())
        width = None if sys.stdout.isatty() else 160
        trees = terminal.before_and_after(before, after, *matches, features=features, width=width)
        terminal.show(terminal.heading(change.name, fired) + "\n" + trees + "\n")
        yield None


def _summary(run: "DryRun", rule: str | None, shown: int | None) -> str:
    from treerewrite.views import terminal
    from treerewrite.views.remarks import counted
    from treerewrite.views.tables import aligned

    report = run.report
    rows = [[name, f"{n:,}", f"{report.sentences_matched[name]:,}"] for name, n in report.matches.items()]
    lines = [terminal.LEGEND.plain + "\n"] * bool(shown) + [
        aligned([["rule", "matches", "sentences"], *rows])
    ]
    lines.append(f"{report.changed:,} of {counted(report.sentences, 'sentence')} would change.")
    if report.kept:
        lines.append(f"An action fails in {counted(report.kept, 'sentence')}.")
    if shown and shown < (report.sentences_matched[rule] if rule else report.changed):
        lines.append(f"Shown: the first {shown:,}. For others, use --rule NAME, --all or --html FILE.")
    return "\n".join(lines)
