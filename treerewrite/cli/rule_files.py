"""Shared by the commands that take several rule files."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from treerewrite.cli import options
from treerewrite.errors import DataError, TreerewriteError

rules_argument = click.argument("paths", metavar="RULES...", nargs=-1, required=True)
corpus_option = click.option(
    "--corpus",
    multiple=True,
    metavar="FILE...",
    help="Use these CoNLL-U files or folders too. Name several after it, or repeat it.",
)


def expand(paths: Sequence[str]) -> list[str]:
    """The files meant: a folder stands for the `.rules` files in and below it."""
    files = []
    for path in paths:
        if not (found := _inside(path) if os.path.isdir(path) else [path]):
            raise TreerewriteError(f"the folder {path} has no .rules files")
        files += found
    return files


def _inside(folder: str) -> list[str]:
    return sorted(str(file) for file in Path(folder).rglob("[!.]*.rules") if file.is_file())


def is_treebank(path: str) -> bool:
    """Whether this is a CoNLL-U file, by its name or its first lines, or a folder with no rule files."""
    from treerewrite.corpus.sources import read_pieces
    from treerewrite.language.files import first_word_line

    if os.path.isdir(path):
        return not _inside(path)
    if path.endswith(".rules"):
        return False
    if ".conllu" in Path(path.lower()).suffixes:
        return True
    return os.path.isfile(path) and bool(first_word_line(next(read_pieces(path)).decode(errors="replace")))


def _rules_and_corpus(paths: Sequence[str], corpus: Sequence[str]) -> tuple[list[str], list[str]]:
    """The rule files and the corpus files. Of `--corpus *.conllu`, all but the first arrive among `paths`."""
    from treerewrite.corpus import sources

    treebanks = list(filter(is_treebank, paths))
    if not corpus and (stray := list(filter(os.path.isfile, treebanks))):
        raise click.UsageError(f"{stray[0]} is CoNLL-U, not a rule file. Put --corpus before it.")
    rules = expand([path for path in paths if not (corpus and path in treebanks)])
    if not rules:
        raise click.UsageError("Name a rule file, before --corpus.")
    files = sources.expand([*corpus, *treebanks])
    if len(rules) > 1 and not all(map(os.path.isfile, files)):
        raise click.UsageError(
            "A pipe can be read only once. For several rule files, name the corpus's files."
        )
    return rules, files


def judge_each(
    paths: Sequence[str],
    corpus: Sequence[str],
    judge: Callable[[str, list[str]], dict[str, object]],
    as_json: bool,
) -> None:
    """Judge each rule file with the corpus's files, and exit with 1 unless every report has `passed`."""
    from treerewrite.text_width import printable

    rules, files = _rules_and_corpus(paths, corpus)
    if len(rules) == 1 and rules[0] in paths:
        report = judge(rules[0], files)
    else:
        reports: list[dict[str, object]] = []
        for file in rules:
            if not as_json:
                click.echo(f"== {printable(file)}")
            try:
                reports.append({"file": file} | judge(file, files))
            except DataError:
                raise  # The corpus would fail in the same way for every file.
            except TreerewriteError as error:
                options.show_error(error)
                reports.append({"file": file, "passed": False, "error": str(error)})
            if not as_json:
                click.echo()
        passed = sum(bool(each["passed"]) for each in reports)
        report = {"passed": passed == len(rules), "files": reports}
        if not as_json:
            click.echo(f"Rule files that passed: {passed:,} of {len(rules):,}.")
    if as_json:
        options.print_json(report)
    sys.exit(0 if report["passed"] else 1)
