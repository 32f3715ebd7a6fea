"""Figures that look alike in every experiment."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from treerewrite.corpus.output import open_output
from treerewrite.resources import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#0072b2", "#e69f00", "#999999", "#009e73", "#d55e00")
"""Told apart with any colour vision."""
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 10}


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    """An empty figure, sized in inches, that is saved as PNG when the block ends."""
    with require("matplotlib", "experiments").rc_context(_STYLE):
        from matplotlib.figure import Figure

        drawn = Figure((width, height), layout="constrained")
        yield drawn
        with open_output(path) as stream:
            drawn.savefig(stream, format="png", dpi=120)
