"""The tables and plots of the transfer experiment, drawn from its results file alone."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from treerewrite.experiments.harness import Results
from treerewrite.experiments.plotting import COLOURS, figure
from treerewrite.experiments.tables import table, with_interval
from treerewrite.experiments.transfer.options import LEVELS
from treerewrite.experiments.transfer.parts import spread_of
from treerewrite.experiments.transfer.predictors import PREDICTORS, by_target, judge

_NAMES = {"svm": "SVM", "network": "Network", "udpipe": "UDPipe"}
_SCORES = ("uas", "las")


def tables(results: Results) -> Iterator[str]:
    if rows := results.get("monolingual"):
        yield _monolingual(rows)
    if rows := results.get("selection"):
        yield _selection(rows)
        yield _claims(rows, results.get("pairs"))
    if rows := results.get("pairs"):
        yield _predictors(rows)
    if rows := results.get("rewriting"):
        yield _rewriting(rows)


def plots(results: Results, folder: Path) -> None:
    if rows := results.get("selection"):
        _plot_selection(rows, folder / "transfer-selection.png")
    if rows := results.get("pairs"):
        _plot_pairs(rows, folder / "transfer-pairs.png")


def _distinct(rows: list[Results], key: str) -> list[str]:
    return list(dict.fromkeys(row[key] for row in rows))


def _over_seeds(scores: list[float]) -> str:
    return f"{fmean(scores):.1f}" + (f" ±{stdev(scores):.1f}" if len(scores) > 1 else "")


def _side_by_side(rows: list[Results], *keys: str) -> tuple[list[str], list[tuple[Results, list[str]]]]:
    """One line for the rows that differ only in parser: the scores' headings, and each line's scores."""
    lines: dict[tuple[str, ...], tuple[Results, list[str]]] = {}
    for row in rows:
        _, cells = lines.setdefault(tuple(row[key] for key in keys), (row, []))
        cells += [_over_seeds(row[name]) for name in _SCORES]
    headings = [
        f"{_NAMES[parser]} {name.upper()}" for parser in _distinct(rows, "parser") for name in _SCORES
    ]
    return headings, list(lines.values())


def _monolingual(rows: list[Results]) -> str:
    headings, lines = _side_by_side(rows, "language")
    body = [[row["language"], row["sentences"], *cells] for row, cells in lines]
    return table("Within one language", ["Language", "Sentences", *headings], body)


def _selection(rows: list[Results]) -> str:
    headings, lines = _side_by_side(rows, "target", "level")
    body = [
        [
            row["target"],
            row["level"],
            row["source"],
            f"{row['jaccard']:.2f}",
            row["sentences"],
            row["words"],
            *cells,
        ]
        for row, cells in lines
    ]
    return table(
        "Source selection", ["Target", "Level", "Source", "Jaccard", "Sentences", "Words", *headings], body
    )


def _triples(rows: list[Results], parser: str) -> list[list[Results]]:
    """The high, middle and low row of each target."""
    return by_target([row for row in rows if row["parser"] == parser])


def _claims(rows: list[Results], pairs: list[Results] | None) -> str:
    def count(label: str, scores: dict[str, list[float]]) -> list[str]:
        first = [target for target, (high, middle, low) in scores.items() if high > max(middle, low)]
        second = [target for target, (_, middle, low) in scores.items() if middle > low]
        return [label, *(_tally(held, list(scores)) for held in (first, second))]

    body = [
        count(
            f"{_NAMES[parser]} {name.upper()}",
            {three[0]["target"]: [fmean(row[name]) for row in three] for three in _triples(rows, parser)},
        )
        for parser in _distinct(rows, "parser")
        for name in _SCORES
    ]
    if pairs and len(_distinct(pairs, "source")) > len(LEVELS):
        scores = {}
        for group in by_target(pairs):
            las = {pair["source"]: pair["las"] for pair in group}
            sources = spread_of({pair["source"]: pair["jaccard"] for pair in group})
            scores[group[0]["target"]] = [las[source] for source in sources]
        body.append(count("All pairs, LAS", scores))
    return table("The paper's claims", ["Score", "High beats both others", "Middle beats low"], body)


def _tally(held: list[str], targets: list[str]) -> str:
    failed = sorted(set(targets) - set(held))
    return f"{len(held)} of {len(targets)}" + (f" (not {', '.join(failed)})" if failed else "")


def _predictors(pairs: list[Results]) -> str:
    body: list[list[object]] = []
    for predictor, name in PREDICTORS.items():
        verdict = judge(pairs, predictor)
        rhos = [None if rho is None else f"{rho:.2f}" for rho in (verdict.overall, verdict.within)]
        body.append([name, *rhos, verdict.picked, with_interval(verdict.gain)])
    scores = [[pair["las"] for pair in group] for group in by_target(pairs)]
    body.append(["Chance", "", "", fmean(map(fmean, scores)), ""])
    body.append(["The best source", "", "", fmean(map(max, scores)), ""])
    header = ["Predictor", "ρ, all pairs", "ρ, within a target", "LAS of its first choice", "Over chance"]
    return table(f"Predicting LAS over {len(pairs)} pairs", header, body)


def _rewriting(rows: list[Results]) -> str:
    body = [
        [
            row["rules"],
            _NAMES[row["parser"]],
            f"{row['changed']:.0f} of {row['after']['sentences']}",
            *(_over_seeds(row[side][name]) for name in _SCORES for side in ("before", "after")),
            with_interval(row["las"]),
        ]
        for row in rows
    ]
    header = [
        "Rules",
        "Parser",
        "Rewritten",
        "UAS before",
        "UAS after",
        "LAS before",
        "LAS after",
        "LAS change",
    ]
    return table("Rewriting the source", header, body)


def _plot_selection(rows: list[Results], path: Path) -> None:
    parsers, targets = _distinct(rows, "parser"), _distinct(rows, "target")
    with figure(path, max(5, 1.3 * len(targets)), 0.4 + 2.9 * len(parsers)) as drawn:
        for axes, parser in zip(
            drawn.subplots(len(parsers), sharey=True, squeeze=False).flat, parsers, strict=True
        ):
            triples = _triples(rows, parser)
            for nth, level in enumerate(LEVELS):
                places = np.arange(len(triples)) + 0.27 * (nth - 1)
                uas, las = ([fmean(three[nth][name]) for three in triples] for name in _SCORES)
                bars = axes.bar(places, uas, 0.25, color=COLOURS[nth], alpha=0.35)
                axes.bar(places, las, 0.25, color=COLOURS[nth], label=f"{level} Jaccard")
                axes.bar_label(bars, [three[nth]["source"] for three in triples], padding=2, fontsize=9)
            axes.set_xticks(range(len(triples)), [f"{t[0]['target']} ({t[0]['sentences']})" for t in triples])
            axes.set(title=_NAMES[parser], ylabel="LAS (solid) and UAS (pale)")
            axes.margins(y=0.1)
        axes.set_xlabel("Target (training sentences); the source is above each bar")
        drawn.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)


def _plot_pairs(pairs: list[Results], path: Path) -> None:
    kinships = ("unrelated", "same family", "same genus")
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(pairs))
    las, kin = (np.array([pair[key] for pair in pairs]) for key in ("las", "family"))
    kin = np.minimum(kin, len(kinships) - 1)
    with figure(path, 10, 3.8) as drawn:
        panels = drawn.subplots(1, len(PREDICTORS), sharey=True)
        for axes, (predictor, name) in zip(panels, PREDICTORS.items(), strict=True):
            places = kin + jitter if predictor == "family" else np.array([pair[predictor] for pair in pairs])
            for level, label in enumerate(kinships):
                shown = kin == level
                axes.scatter(places[shown], las[shown], 12, COLOURS[2 - level], alpha=0.7, lw=0, label=label)
            rho = judge(pairs, predictor).overall
            axes.set_xlabel(name + (" (less is nearer)" if predictor == "klcpos3" else ""))
            axes.set_title("" if rho is None else f"ρ = {rho:.2f}")
        panels[0].set_ylabel("LAS")
        panels[-1].set_xticks(range(len(kinships)), kinships)
        drawn.legend(
            *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
        )
