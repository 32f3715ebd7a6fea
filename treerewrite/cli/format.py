"""`treerewrite format`."""

import sys

import click

from treerewrite.cli import options, rule_files
from treerewrite.errors import TreerewriteError


@click.command("format", epilog="Example: treerewrite format my.rules")
@rule_files.rules_argument
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file is untidy.")
@click.option("--diff", "as_diff", is_flag=True, help="Like --check, and show what would change.")
@options.json_option
@click.pass_context
def command(
    context: click.Context, paths: tuple[str, ...], check: bool, as_diff: bool, as_json: bool
) -> None:
    """Tidy rule files in place, keeping their comments.

    A folder stands for the .rules files in and below it, and - tidies standard input to standard output.
    """
    from difflib import unified_diff

    from treerewrite.corpus.output import write_text
    from treerewrite.corpus.sources import read_pieces, shown
    from treerewrite.language.files import decode, joined_within_limit
    from treerewrite.language.formatter import format_rules

    dry = check or as_diff
    if as_json and (as_diff or ("-" in paths and not dry)):
        raise click.UsageError("--json cannot share standard output with a diff or with tidied rules.")
    untidy, errors = [], []
    for file in rule_files.expand(paths):
        try:
            data = joined_within_limit(read_pieces(file), shown(file))
            decode(data, shown(file))
            text = data.decode()
            tidy = format_rules(text, shown(file))
            if not dry and (tidy != text or file == "-"):
                write_text(file, tidy)
        except TreerewriteError as error:
            errors.append(str(error))
            options.show_error(error)
            continue
        if tidy != text:
            untidy.append(file)
            if as_diff:
                sys.stdout.writelines(unified_diff(text.splitlines(True), tidy.splitlines(True), file, file))
            elif not as_json and (dry or file != "-"):
                click.echo(f"{'untidy' if dry else 'tidied'}: {shown(file)}", err=True)
    if as_json:
        options.print_json({"untidy" if dry else "tidied": untidy, "errors": errors})
    context.exit(bool(errors or (dry and untidy)))
