"""`treerewrite check`."""

import sys

import click

from treerewrite.cli import options
from treerewrite.errors import RuleError


@click.command("check", epilog="Example: treerewrite check my.rules --corpus treebank.conllu")
@click.argument("rules")
@click.option("--corpus", multiple=True, metavar="FILE", help="Check against this file or folder too.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.json_option
@options.encoding_option
@options.jobs_option
def command(
    rules: str, corpus: tuple[str, ...], strict: bool, as_json: bool, encoding: str, jobs: int | None
) -> None:
    """Find slips in a rule file, and rules that never fire.

    It looks for unknown tags, relations, features and values, tests that contradict each other, unused
    names, and rules whose matches an earlier rule takes. With a corpus, it knows that corpus's labels, and
    says which test stops a rule that never fires there.
    """
    from treerewrite.authoring.lint import check, survey
    from treerewrite.corpus.chunks import read_chunks
    from treerewrite.ruleset import load
    from treerewrite.views import remarks, terminal

    seen, count = None, None
    try:
        compiled = load(rules)
    except RuleError as error:
        found = error.diagnostics
    else:
        if corpus:
            files = options.input_files(corpus)
            with options.progress_bar("Checking", options.total_bytes(files)) as progress:
                seen = survey(compiled, read_chunks(files, encoding, progress), jobs)
        found, count = check(compiled, seen), len(compiled.names)
    passed = not any(strict or each.severity == "error" for each in found)
    sentences = seen.sentences if seen else None
    if as_json:
        listed = list(map(remarks.diagnostic_json, found))
        options.print_json({"passed": passed, "rules": count, "sentences": sentences, "diagnostics": listed})
    else:
        terminal.show(remarks.check_text(found, count, sentences))
    sys.exit(0 if passed else 1)
