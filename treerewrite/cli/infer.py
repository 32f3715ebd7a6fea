"""`treerewrite infer`."""

from typing import TYPE_CHECKING

import click

from treerewrite.cli import measuring, options

if TYPE_CHECKING:
    from treerewrite.learning import Inference, Reach


@click.command(
    "infer", epilog="Example: treerewrite infer wrong.conllu right.conllu --corpus all.conllu -o fix.rules"
)
@click.argument("before")
@click.argument("after")
@options.output_option
@options.force_option
@click.option(
    "--corpus", multiple=True, metavar="FILE", help="Say where else the rules would fire. Repeat it for more."
)
@click.option(
    "--limit", type=options.Count(min=0), default=5, metavar="N", help="List N such places a rule (5)."
)
@click.option(
    "--max-rules", type=options.Count(min=1), default=100, metavar="N", help="Stop after N rules (100)."
)
@click.option(
    "--min-support",
    type=options.Count(min=1),
    default=1,
    metavar="N",
    help="Leave out rules with fewer than N matches (1).",
)
@measuring.by_position_option
@measuring.reading_options
def command(
    before: str,
    after: str,
    output: str | None,
    force: bool,
    corpus: tuple[str, ...],
    limit: int,
    max_rules: int,
    min_support: int,
    by_position: bool,
    encoding: str,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Write the rules that turn trees into their corrections.

    BEFORE and AFTER are two versions of the same sentences: one, a few or a whole treebank. The rules make
    the edits between them and leave all else in those sentences alone. The exit status is 1 if they do not
    reproduce every changed sentence; the rules that were found are still written.
    """
    from treerewrite.corpus.output import write_text
    from treerewrite.corpus.sources import expand
    from treerewrite.corpus.treebank import Treebank
    from treerewrite.learning import elsewhere, infer

    options.refuse_to_replace([output], [before, after, *corpus])
    options.keep_edited_rules(output, force)
    if [before, after, *corpus].count("-") > 1:
        raise click.UsageError("Standard input can stand for only one input.")
    files = expand(corpus) if corpus else []
    result = infer(
        Treebank(before, encoding=encoding),
        Treebank(after, encoding=encoding),
        max_rules=max_rules,
        min_support=min_support,
        by_position=by_position,
        progress=None if as_json else lambda rule: _say(f"{rule.name}: {rule.description}"),
    )
    reach = None
    if files and result.found:
        with options.progress_bar("Searching", options.total_bytes(files)) as progress:
            reach = elsewhere(result, files, limit=limit, encoding=encoding, jobs=jobs, progress=progress)
    if result.found and (output or not as_json):
        write_text(output, result.text)
    if as_json:
        options.print_json(result.as_dict() | ({"corpus": reach.as_dict()} if reach else {}))
    else:
        _report(result, max_rules)
        if reach:
            _report_reach(reach)
    raise SystemExit(bool(result.unexplained) or not result.changed)


def _say(text: str) -> None:
    from treerewrite.text_width import printable

    click.echo(printable(text), err=True)


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")


def _report(result: Inference, max_rules: int) -> None:
    from treerewrite.learning.wording import counted

    if result.unpaired:
        _say(f"Left out, as only one version has them: {_some(result.unpaired)}.")
    if not result.changed:
        _say(
            "There is nothing to infer: the versions have the same words, fields and basic trees. "
            "Comments, spacing, multiword tokens and DEPS are not compared."
        )
        return
    done = len(result.changed) - len(result.unexplained)
    changed, rules = counted(len(result.changed), "changed sentence"), counted(len(result.found), "rule")
    _say(f"Reproduced {done:,} of {changed} with {rules}.")
    if result.unexplained:
        more = " A higher --max-rules would go on." if len(result.found) == max_rules else ""
        _say(f"Not reproduced: {_some(result.unexplained)}.{more}")


def _report_reach(reach: Reach) -> None:
    from treerewrite.learning.wording import counted
    from treerewrite.views import terminal

    report = reach.report
    sentences = counted(report.sentences, "sentence")
    _say(f"In the corpus, the rules would change {report.changed:,} of {sentences}.")
    for name, changes in reach.changes.items():
        sentences = counted(report.sentences_matched[name], "sentence")
        _say(f"{name}: {counted(report.matches[name], 'match')} in {sentences}")
        for change in changes:
            before, _, matches, _, _ = change.difference
            own = [{name: words for name, words in match.items() if "#" not in name} for match in matches]
            _say(f"  {change.name}: {terminal.highlighted(before, *own).plain}")
    for failure in reach.failures:
        _say(f"would fail: {failure}")
