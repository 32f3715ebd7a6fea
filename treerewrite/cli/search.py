"""`treerewrite search`."""

import sys
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

import click

from treerewrite.cli import options

if TYPE_CHECKING:
    from treerewrite.authoring.searching.search import Key, Tally

_KINDS = ("text", "tree", "conllu", "tsv", "json")


@click.command(
    "search",
    epilog="\b\nExample: treerewrite search 'head n [upos=NOUN]; dep a [deprel=amod]' in.conllu --by a.side",
)
@click.argument("pattern")
@options.inputs_argument
@click.option("--rules", metavar="FILE", help="Let the pattern use this file's word lists and templates.")
@click.option(
    "--to",
    type=click.Choice(_KINDS),
    help="How to print the matches. By default as the name after -o says, or else as text.",
)
@options.json_option
@click.option("-c", "--count", is_flag=True, help="Print only the number of matches.")
@click.option(
    "--by",
    multiple=True,
    metavar="KEY",
    help="Count by n.lemma, n.Case, n.misc.Gloss, n.edge, n.side (of its head), sentence.KEY, "
    "document.KEY or file. "
    "A head with no name is head, as in head.Case. Two keys give a two-way table.",
)
@options.limit_option("Show the first N sentences, or rows of a table.")
@click.option("--features", is_flag=True, help="Show lemmas and features in trees.")
@options.output_option
@options.corpus_options
@options.jobs_option
def command(
    pattern: str,
    inputs: tuple[str, ...],
    rules: str | None,
    to: str | None,
    as_json: bool,
    count: bool,
    by: tuple[str, ...],
    limit: int | None,
    features: bool,
    output: str | None,
    encoding: str,
    jobs: int | None,
) -> None:
    """Find or count the matches of a pattern.

    PATTERN is the lines of a pattern, with ; between them, or FILE.rules:NAME for a rule or template. No
    action runs.
    """
    from treerewrite.authoring.searching.search import query
    from treerewrite.corpus.output import open_output, write_text

    kind = options.output_kind(_KINDS, to, as_json, output)
    names = [name for several in by for name in several.split(",")]
    if (count or names) and kind in ("tree", "conllu"):
        raise click.UsageError("Counts are printed as text, tsv or json.")
    found = query(pattern, rules)
    for warning in found.warnings:
        click.echo(str(warning), err=True)
    files = options.input_files(inputs)
    options.refuse_to_replace(output, [*files, rules or pattern.rpartition(":")[0], pattern])
    if count or names:
        with options.progress_bar("Searching", options.total_bytes(files)) as progress:
            tally = found.count(files, names, jobs=jobs, encoding=encoding, progress=progress)
        write_text(output, _counts(tally, [found.key(name) for name in names], kind, limit))
        return

    from treerewrite.views.hits import Printer

    watched = output is None and sys.stdout.isatty()
    printer = Printer(kind, found.names, watched, features, found.found_by_edge)
    texts = found.map(printer, files, jobs=1 if watched or limit is not None else jobs, encoding=encoding)
    with closing(texts), open_output(output) as stream:
        first = list(islice(texts, 1))
        for text in printer.joined(islice(chain(first, texts), limit)):
            stream.write(text.encode(errors="surrogateescape"))
            if watched:
                stream.flush()
    if not first:
        click.echo("No sentence matches.", err=True)


def _counts(tally: Tally, keys: list[Key], kind: str, limit: int | None) -> str:
    if not keys and kind != "json":
        return f"{tally.matches}\n"
    import json

    from treerewrite.views.hits import count_table, ranked_groups

    if kind != "json":
        return count_table(tally, keys, limit, kind == "tsv")
    report: dict[str, object] = {"matches": tally.matches, "sentences": tally.sentences}
    if keys:
        report["by"] = list(map(str, keys))
        report["groups"] = [{"values": values, "matches": n} for values, n in ranked_groups(tally)[:limit]]
    return json.dumps(report, ensure_ascii=False, indent=2) + "\n"
