"""`treerewrite distance`."""

from typing import TYPE_CHECKING

import click

from treerewrite.cli import measuring, options

if TYPE_CHECKING:
    from treerewrite.measures.before_after import Change
    from treerewrite.measures.edit_distance.parallel import Distance, Effect, RuleEffect

_DIGITS = {"mean": 2, "normalised": 3}


@click.command(
    "distance", epilog="Example: treerewrite distance ar.conllu en.conllu --rules ar2en.rules --by-rule"
)
@click.argument("a")
@click.argument("b")
@measuring.tree_options
@click.option("--per-pair", is_flag=True, help="Give each pair's figures: as CSV, or within the JSON.")
@measuring.rules_options("A")
@click.option("--by-rule", is_flag=True, help="Show what each rule gains or loses, after those before it.")
@click.option("--verify", is_flag=True, help="Compute a sample again with zss, and fail if it differs.")
@click.option(
    "--verify-pairs", type=options.Count(min=1), metavar="N", help="The size of that sample; 50 by default."
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For all that is drawn at random."
)
@measuring.reading_options
def command(
    a: str,
    b: str,
    label: str,
    head_aware: bool,
    no_punct: bool,
    by_position: bool,
    per_pair: bool,
    rules: str | None,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    by_rule: bool,
    verify: bool,
    verify_pairs: int | None,
    seed: int,
    encoding: str,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Measure the tree edit distance of parallel treebanks.

    The mean Zhang-Shasha distance with unit costs, raw and over the sum of both trees' sizes. A and B are
    CoNLL-U files or folders. Sentences are paired by sent_id if both have the same ones, else by position.
    """
    from treerewrite.corpus.output import write_text
    from treerewrite.measures.edit_distance.parallel import distance
    from treerewrite.views.tables import as_csv

    if by_rule and rules is None:
        raise click.UsageError("--by-rule needs --rules.")
    compiled = measuring.rules_of(rules, only, skip)
    with measuring.treebanks([a, b], encoding, jobs) as (source, target):
        result = distance(
            source,
            target,
            rules=compiled,
            label=label,
            head_aware=head_aware,
            punctuation=not no_punct,
            by_position=by_position,
            by_rule=by_rule,
            verify=verify_pairs or 50 * verify,
            seed=seed,
        )
    columns = result.each_pair() if per_pair else {}
    rows = zip(*columns.values(), strict=True)
    if as_json:
        each = {"per_pair": [dict(zip(columns, row, strict=True)) for row in rows]} if per_pair else {}
        options.print_json({**result.as_dict(), **each})
        return
    if per_pair:
        write_text(None, as_csv([list(columns), *rows]))
    click.echo(_summary(result), err=per_pair)


def _summary(result: Distance) -> str:
    from treerewrite.views.tables import aligned, figure

    blocks = [f"{result.pairs:,} pair{'s' * (result.pairs != 1)}, by {result.paired_by}; {result.shape}"]
    if result.effects:
        blocks.append(_effects(result.effects))
    else:
        blocks.append(aligned([name, figure(getattr(result, name), n)] for name, n in _DIGITS.items()))
    if result.by_rule is not None:
        blocks.append(_by_rule(result.by_rule))
    if result.verified:
        blocks.append(f"zss agrees on all {result.verified:,} pairs that it was given.")
    return "\n\n".join(blocks)


def _change(change: Change, digits: int) -> list[str]:
    from treerewrite.views.tables import figure

    value, low, high = (figure(number, digits, True) for number in (change.change, change.low, change.high))
    return [value, f"[{low}, {high}]"]


def _effects(effects: dict[str, Effect]) -> str:
    from treerewrite.views.tables import aligned, figure, percent

    rows = [["", "against", "before", "after", "", "change", "95% interval"]]
    for name, (paired, control, net) in effects.items():
        digits = _DIGITS[name]
        for title, against, change in ((name, "translations", paired), ("", "unrelated targets", control)):
            if change:
                means = [figure(change.before, digits), figure(change.after, digits)]
                rows.append(
                    [
                        title,
                        against,
                        *means,
                        percent(change.relative, signed=True),
                        *_change(change, digits + 1),
                    ]
                )
        if net:
            rows.append(["", "net of that", "", "", "", *_change(net, digits + 1)])
    return aligned(rows, left=(0, 1))


def _by_rule(steps: list[RuleEffect]) -> str:
    from treerewrite.views.tables import UNDEFINED, aligned, figure

    rows = [["rule", "matches", "changed"]]
    rows[0] += [title for name in _DIGITS for title in (name, "95% interval", "unrelated")]
    for step in steps:
        rows.append([step.rule, f"{step.matches:,}", f"{step.sentences:,}"])
        for name, (paired, control, _) in step.effects.items():
            digits = _DIGITS[name] + 1
            rows[-1] += [
                *_change(paired, digits),
                figure(control.change, digits, True) if control else UNDEFINED,
            ]
    return aligned(rows)
