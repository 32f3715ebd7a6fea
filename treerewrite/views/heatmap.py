"""A matrix as a heatmap, with like languages side by side under a dendrogram."""

from pathlib import Path
from typing import Any

from treerewrite.corpus.output import open_output
from treerewrite.corpus.sources import PathLike
from treerewrite.errors import TreerewriteError
from treerewrite.measures.comparison import Matrix, Table
from treerewrite.resources import require
from treerewrite.text_width import printable

FORMATS = ("png", "svg", "pdf")
_TITLES = {
    "jaccard": "Jaccard index of morphological features",
    "distance": "Mean tree edit distance",
    "normalised": "Mean normalised tree edit distance",
    "klcpos3": "KLcpos3",
}
_CELL = 0.36
"""Inches."""
_MOST_LABELLED = 40
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.hashsalt": "treerewrite",
    "pdf.fonttype": 42,
}


def picture_format(path: PathLike) -> str:
    """The format that a name asks for. Call it before long work: it also checks for the libraries."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise TreerewriteError(f"cannot draw {path}: a heatmap's name ends in .png, .svg or .pdf")
    require("matplotlib", "plot")
    require("scipy", "plot")
    return ending


def save_heatmap(matrix: Matrix, path: PathLike) -> None:
    """Draw the matrix. With rules there are three panels: before, after and the change."""
    kind = picture_format(path)
    import matplotlib

    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    with matplotlib.rc_context(_STYLE), open_output(path) as stream:
        _draw(matrix).savefig(stream, format=kind, dpi=130, bbox_inches="tight", metadata=undated)


def clusters(matrix: Matrix) -> Any:
    """SciPy's average linkage of the treebanks before any rules, with the leaves in their best order."""
    import numpy as np

    hierarchy = require("scipy.cluster.hierarchy", "plot")
    values = np.array(matrix.before or matrix.values, float)
    apart = np.nan_to_num(1 - values, nan=0) if matrix.measure == "jaccard" else values
    both_ways = ((apart + apart.T) / 2).clip(0)[np.triu_indices(len(apart), 1)]
    return hierarchy.linkage(both_ways, "average", optimal_ordering=True)


def _draw(matrix: Matrix) -> Any:
    import numpy as np
    from matplotlib import colormaps
    from matplotlib.colors import Normalize
    from matplotlib.figure import Figure
    from scipy.cluster.hierarchy import dendrogram

    tree = dendrogram(clusters(matrix), no_plot=True)
    order, count = tree["leaves"], len(matrix.names)
    names = [printable(matrix.names[nth]) for nth in order]

    def arranged(table: Table | None) -> Any:
        return np.array(table, float)[np.ix_(order, order)]

    def between(*tables: Any) -> Any:
        """The values that set the colours. A treebank against itself would flatten the rest."""
        values = np.concatenate([table[~np.eye(count, dtype=bool)] for table in tables])
        return values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)

    title, after = _TITLES[matrix.measure], arranged(matrix.values)
    tables = {title: after}
    if matrix.before:
        tables = {f"{title}\nbefore the rules": arranged(matrix.before), "after the rules": after}
    flip = "" if matrix.measure == "jaccard" else "_r"  # Dark, or blue, is always nearer.
    shown = between(*tables.values())
    panels = [(name, t, f"YlGnBu{flip}", Normalize(shown.min(), shown.max())) for name, t in tables.items()]
    if matrix.before:
        change = arranged(matrix.change)
        reach = abs(between(change)).max() or 1
        panels.append(("change", change, f"RdBu{flip}", Normalize(-reach, reach)))

    side = max(count * _CELL, 2.2) if count <= _MOST_LABELLED else count * _CELL / 2.4
    step = side + 1.3 + 0.08 * max(map(len, names))
    figure = Figure(figsize=(step * len(panels), side + 0.9))

    def place(x: float, y: float, width: float, height: float) -> Any:
        across, up = figure.get_size_inches()
        return figure.add_axes((x / across, y / up, width / across, height / up))

    for nth, (name, table, colours, scale) in enumerate(panels):
        cells, branches = place(nth * step, 0, side, side), place(nth * step, side + 0.04, side, 0.8)
        palette = colormaps[colours].with_extremes(bad="#e4e4e4")
        np.fill_diagonal(table, np.nan)
        mesh = cells.pcolormesh(table, cmap=palette, norm=scale, edgecolors="white", linewidth=0.5)
        cells.invert_yaxis()
        cells.set_xticks(np.arange(count) + 0.5, names, rotation=90 if max(map(len, names)) > 3 else 0)
        cells.set_yticks(np.arange(count) + 0.5, names)
        cells.tick_params(length=0)
        cells.spines[:].set_visible(False)
        if matrix.before or matrix.measure == "klcpos3":
            cells.set(xlabel="target", ylabel="source")
        if count <= _MOST_LABELLED:
            _label(
                cells,
                table,
                mesh,
                {"distance": 1 + (name == "change"), "normalised": 3}.get(matrix.measure, 2),
            )
        figure.colorbar(mesh, cax=place(nth * step + side + 0.15, 0, 0.14, side)).outline.set_visible(False)
        for xs, ys in zip(tree["icoord"], tree["dcoord"], strict=True):
            branches.plot(xs, ys, color="#555555", linewidth=0.9)
        heights = [y for ys in tree["dcoord"] for y in ys[1:3]]
        low, high = min(heights), max(heights)
        margin = (high - low) * 0.12 or 0.1
        branches.set(xlim=(0, 10 * count), ylim=(low - margin, high + margin), title=name)
        branches.axis("off")
    return figure


def _label(cells: Any, table: Any, mesh: Any, digits: int) -> None:
    import numpy as np

    for (row, column), value in np.ndenumerate(table):
        if not np.isnan(value):
            red, green, blue, _ = mesh.cmap(mesh.norm(value))
            ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.52 else "white"
            text = f"{value:z.{digits}f}"
            text = text.replace("0.", ".", 1) if abs(value) < 1 else text
            cells.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, fontsize=7.5)
