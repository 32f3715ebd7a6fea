"""Tables and the t-SNE plot from the results of `experiment sts`."""

from pathlib import Path
from statistics import fmean, stdev

from treerewrite.experiments.harness import Results
from treerewrite.experiments.plotting import COLOURS, figure
from treerewrite.experiments.tables import table, with_interval

_PAPER = {
    "monolingual": "77.9 / 0.94",
    "cross-lingual": "44.7 / 1.82",
    "training trees rewritten": "48.0 / 1.64",
    "test trees rewritten": "48.0 / 1.64",
}
"""It has one figure for rewritten trees, and does not say which side they are."""


def tables(results: Results) -> list[str]:
    rows, vectors = results["scores"], results["vectors"]
    as_published = results["languages"] == ["en", "ar"]
    scores = [
        [
            row["encoder"],
            row["condition"],
            _PAPER[row["condition"]] if as_published and "trees" in row else "",
            _spread(row["pearson"], 1),
            f"{row['low']:.1f} to {row['high']:.1f}",
            _spread(row["mse"], 2),
        ]
        for row in rows
    ]
    changes = [
        [
            row["encoder"],
            row["condition"],
            base,
            with_interval(row[key]["pearson"]),
            with_interval(row[key]["mse"], 2),
        ]
        for key, base in (("rewriting", "cross-lingual"), ("trees", "average"))
        for row in rows
        if key in row
    ]
    mapping = [vectors["from"], vectors["seed_pairs"], vectors["test_words"], *vectors["precision"].values()]
    precisions = [f"Precision, {name}" for name in vectors["precision"]]
    return [
        table("Similarity", ["Encoder", "Condition", "The paper", "Pearson", "95% interval", "MSE"], scores),
        table("Differences", ["Encoder", "Condition", "Against", "Pearson", "MSE"], changes),
        table("Word vectors", ["From", "Seed pairs", "Unseen words", *precisions], [mapping]),
    ]


def _spread(values: list[float], digits: int) -> str:
    return f"{fmean(values):.{digits}f}" + (f" ±{stdev(values):.{digits}f}" if len(values) > 1 else "")


def plots(results: Results, folder: Path) -> None:
    with figure(folder / "sts-tsne.png", 6, 5) as drawn:
        axes = drawn.subplots()
        for name, marker, colour in (("original", "o", COLOURS[1]), ("rewritten", "^", COLOURS[0])):
            xs, ys = zip(*results["plane"][name], strict=True)
            axes.scatter(xs, ys, 22, marker=marker, facecolors="none", edgecolors=colour, label=name)
        axes.set(title=f"TreeLSTM root states of the test sentences, in {results['languages'][1]} (t-SNE)")
        axes.set_axis_off()
        drawn.legend(loc="outside lower center", ncols=2, frameon=False)
