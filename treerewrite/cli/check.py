"""`treerewrite check`."""

import click

from treerewrite.cli import options, rule_files
from treerewrite.errors import RuleError


@click.command("check", epilog="Example: treerewrite check my.rules --corpus treebank.conllu")
@rule_files.rules_argument
@rule_files.corpus_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.json_option
@options.corpus_options
@options.jobs_option
def command(
    paths: tuple[str, ...],
    corpus: tuple[str, ...],
    strict: bool,
    as_json: bool,
    encoding: str,
    jobs: int | None,
) -> None:
    """Find slips in rule files, and rules that never fire.

    It looks for unknown tags, relations, features and values, tests that contradict each other, unused
    names, and rules whose matches an earlier rule takes. With a corpus, it knows that corpus's labels, and
    says which test stops a rule that never fires there. A folder stands for the .rules files in and below it.
    """
    from treerewrite.authoring.lint import check, survey
    from treerewrite.corpus.chunks import read_chunks
    from treerewrite.ruleset import load
    from treerewrite.views import diagnostics, terminal

    def judge(rules: str, files: list[str]) -> dict[str, object]:
        seen, count = None, None
        try:
            compiled = load(rules)
        except RuleError as error:
            found = error.diagnostics
        else:
            if files:
                with options.progress_bar("Checking", options.total_bytes(files)) as progress:
                    seen = survey(compiled, read_chunks(files, encoding, progress), jobs)
            found, count = check(compiled, seen), len(compiled.names)
        passed = not any(strict or each.severity == "error" for each in found)
        sentences = seen.sentences if seen else None
        if not as_json:
            terminal.show(diagnostics.check_text(found, count, sentences))
        listed = list(map(diagnostics.diagnostic_json, found))
        return {"passed": passed, "rules": count, "sentences": sentences, "diagnostics": listed}

    rule_files.judge_each(paths, corpus, judge, as_json)
