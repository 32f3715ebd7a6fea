"""`treerewrite diff`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

import click

from treerewrite.cli import options, rule_files

if TYPE_CHECKING:
    from treerewrite.authoring.diffing.dry_run import Change, DryRun

_IN_A_TERMINAL, _IN_A_VIEW, _IN_A_PAGE = 20, 200, 2500
_KINDS = ("text", "html", "json")


@click.command("diff", epilog="Example: treerewrite diff ar2nl.rules in.conllu -o changes.html")
@click.argument("rules")
@options.inputs_argument
@options.rule_option("Show only what this rule does. The others still run.")
@options.sentence_option
@options.output_option
@click.option(
    "--to",
    type=click.Choice(_KINDS),
    help="Terminal trees (the default), one page of arc diagrams with a view for each rule "
    "(also by -o x.html), or JSON.",
)
@options.limit_option(
    f"Show the first N sentences: by default {_IN_A_TERMINAL}, or up to {_IN_A_VIEW} in each view of a page. "
    "The counts always cover all."
)
@click.option("--all", "everything", is_flag=True, help="Show every changed sentence.")
@click.option("--features", is_flag=True, help="Show lemmas and features in terminal trees.")
@options.only_option
@options.skip_option
@options.json_option
@options.corpus_options
@options.jobs_option
@click.pass_context
def command(
    context: click.Context,
    rules: str,
    inputs: tuple[str, ...],
    rule: str | None,
    wanted: tuple[str, ...],
    output: str | None,
    to: str | None,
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
    Repeat --sentence for more than one.
    """
    from treerewrite.authoring.diffing.dry_run import DryRun
    from treerewrite.corpus.chunks import chunk_of, read_chunks
    from treerewrite.corpus.lookup import pick
    from treerewrite.corpus.output import open_output

    if everything and limit is not None:
        raise click.UsageError("Give only one of --limit and --all.")
    _refuse_other_jobs(rules, inputs, output)
    kind = options.output_kind(_KINDS, to, as_json, output)
    compiled = options.load_rules(rules, only, skip)
    files = options.input_files(inputs)
    options.refuse_to_replace(output, [*files, rules])
    views = [rule] if rule or kind != "html" else [None, *compiled.names]
    if limit is None and not everything:
        limit = max(_IN_A_TERMINAL, min(_IN_A_VIEW, _IN_A_PAGE // len(views)) * (kind == "html"))
    run = DryRun(compiled, views, limit)
    watched = output in (None, "-") and sys.stdout.isatty()
    with ExitStack() as stack:
        bar = options.progress_bar("Comparing", options.total_bytes(files))
        progress = stack.enter_context(bar) if output not in (None, "-") else None
        chunks = (
            map(chunk_of, pick(files, wanted, encoding)) if wanted else read_chunks(files, encoding, progress)
        )
        changes = stack.enter_context(closing(run.changes(chunks, jobs)))
        stream = stack.enter_context(open_output(output))
        if kind == "html":
            from treerewrite.views.page import page

            parts = page(run, changes, rules, files)
        else:
            parts = _json(run, changes) if kind == "json" else _text(run, changes, rule, features, watched)
        for part in parts:
            stream.write(part.encode(errors="replace"))
            if watched:
                stream.flush()
    if kind == "html":
        click.echo(_summary(run, rule, None), err=True)
    for failure in run.failures if kind != "json" else ():
        options.show_error(failure)
    context.exit(bool(run.failures))


def _refuse_other_jobs(rules: str, inputs: tuple[str, ...], output: str | None) -> None:
    if inputs and all(map(rule_files.is_treebank, (rules, *inputs))):
        raise click.UsageError(
            f"diff shows what a rule file would change, and {rules} is not one. To compare two treebanks, "
            "use 'treerewrite infer', which sums up their differences as rules, "
            "or 'treerewrite score', which counts them."
        )
    if options.suffix_of(output) in ("conllu", "rules", "svg", "tex", "png", "pdf"):
        raise click.UsageError(
            f"diff writes a report, as .html, .txt or .json, not {output}. "
            "To write the new trees, use 'treerewrite apply'."
        )


def _json(run: DryRun, changes: Iterable[Change]) -> Iterator[str]:
    import json

    shown = [each.as_json() for each in changes]
    report = run.report.as_json()
    report |= {"failed": report.pop("kept"), "errors": list(map(str, run.failures)), "shown": shown}
    yield json.dumps(report, ensure_ascii=False, indent=2) + "\n"


def _text(
    run: DryRun, changes: Iterable[Change], rule: str | None, features: bool, watched: bool
) -> Iterator[str]:
    from treerewrite.views import terminal

    shown = 0
    for change in changes:
        shown += 1
        before, after, matches, counts, _ = change.difference
        fired = ", ".join(name + f" ×{count}" * (count > 1) for name, count in counts.items())
        width = None if watched else 160
        trees = terminal.before_and_after(before, after, *matches, features=features, width=width)
        yield terminal.rendered(terminal.heading(change.name, fired) + "\n" + trees + "\n", watched)
    yield _summary(run, rule, shown) + "\n"


def _summary(run: DryRun, rule: str | None, shown: int | None) -> str:
    from treerewrite.views import terminal
    from treerewrite.views.diagnostics import counted
    from treerewrite.views.tables import aligned

    report = run.report
    rows = [[name, f"{n:,}", f"{report.sentences_matched[name]:,}"] for name, n in report.matches.items()]
    lines = [terminal.LEGEND.plain + "\n"] * bool(shown) + [
        aligned([["rule", "matches", "sentences"], *rows])
    ]
    lines.append(f"{report.changed:,} of {counted(report.sentences, 'sentence')} would change.")
    if report.dissolved:
        lines.append(f"{counted(report.dissolved, 'multiword token')} would be dissolved.")
    if report.kept:
        lines.append(f"An action fails in {counted(report.kept, 'sentence')}.")
    if shown and shown < (report.sentences_matched[rule] if rule else report.changed):
        lines.append(f"Shown: the first {shown:,}. For others, use --rule NAME, --all or -o FILE.html.")
    return "\n".join(lines)
