"""`treerewrite test`."""

import os

import click

from treerewrite.cli import options, rule_files


@click.command("test", epilog="Example: treerewrite test my.rules --corpus treebank.conllu")
@rule_files.rules_argument
@rule_files.corpus_option
@options.only_option
@options.skip_option
@click.option(
    "--trees",
    type=options.Count(min=0),
    default=200,
    show_default=True,
    metavar="N",
    help="Trees to generate for each rule. With 0, only the examples run.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Another number gives other trees.")
@options.json_option
@options.corpus_options
@options.jobs_option
def command(
    paths: tuple[str, ...],
    corpus: tuple[str, ...],
    only: tuple[str, ...],
    skip: tuple[str, ...],
    trees: int,
    seed: int,
    as_json: bool,
    encoding: str,
    jobs: int | None,
) -> None:
    """Test rules on their examples and on generated trees.

    Each rule, and then the whole file, runs on trees that are built from its own pattern. No action may
    fail, the result must be one valid tree, and each `yields` and `promise` must hold. A failure is shrunk
    and printed as an example to paste. A folder stands for the .rules files in and below it.
    """
    from treerewrite.resources import cache_folder

    # Hypothesis would otherwise leave a folder beside the user's files.
    os.environ.setdefault(
        "HYPOTHESIS_STORAGE_DIRECTORY", os.path.join(cache_folder() or os.devnull, "hypothesis")
    )
    from treerewrite.authoring.testing.suite import run_suite
    from treerewrite.corpus.chunks import read_chunks
    from treerewrite.views import terminal, verdicts

    def judge(rules: str, files: list[str]) -> dict[str, object]:
        compiled = options.load_rules(rules, only, skip)
        with options.progress_bar("Testing", len(compiled.names) + 1) as progress:
            suite = run_suite(
                compiled,
                trees=trees,
                seed=seed,
                corpus=read_chunks(files, encoding) if files else None,
                whole_file=not (only or skip),
                jobs=jobs,
                progress=progress,
            )
        if not as_json:
            terminal.show(verdicts.suite_text(suite, compiled.file))
        return verdicts.suite_json(suite)

    rule_files.judge_each(paths, corpus, judge, as_json)
