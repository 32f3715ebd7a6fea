"""How unlike two treebanks are, and what rules do about it.

Each function takes paths, folders, `Sentence`s or `conllu.TokenList`s. Names are imported on first use, so
only the tree edit distance loads numpy and numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from treerewrite.measures.alignments import crossings, kendall_tau, read_alignments
    from treerewrite.measures.comparison import matrix, rank
    from treerewrite.measures.forest import (
        Forest,
        distances,
        mappings,
        normalised,
        prepare,
        tree_distance,
        tree_mapping,
    )
    from treerewrite.measures.morphology import features, jaccard, jaccard_index
    from treerewrite.measures.order import non_projective, stats
    from treerewrite.measures.parallel import distance
    from treerewrite.measures.reference import Costs, zss_distance
    from treerewrite.measures.scoring import attachment_scores, score
    from treerewrite.measures.shapes import Shape
    from treerewrite.measures.significance import paired_bootstrap, unrelated
    from treerewrite.measures.treebank import Treebank
    from treerewrite.measures.trigrams import klcpos3

_HOMES = {
    "alignments": "crossings kendall_tau read_alignments",
    "comparison": "matrix rank",
    "forest": "Forest distances mappings normalised prepare tree_distance tree_mapping",
    "morphology": "features jaccard jaccard_index",
    "order": "non_projective stats",
    "parallel": "distance",
    "reference": "Costs zss_distance",
    "scoring": "attachment_scores score",
    "shapes": "Shape",
    "significance": "paired_bootstrap unrelated",
    "treebank": "Treebank",
    "trigrams": "klcpos3",
}
__all__ = [
    "Costs", "Forest", "Shape", "Treebank", "attachment_scores", "crossings", "distance", "distances",
    "features", "jaccard", "jaccard_index", "kendall_tau", "klcpos3", "mappings", "matrix", "non_projective",
    "normalised", "paired_bootstrap", "prepare", "rank", "read_alignments", "score", "stats",
    "tree_distance", "tree_mapping", "unrelated", "zss_distance",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
