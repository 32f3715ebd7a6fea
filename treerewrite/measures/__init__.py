"""How unlike two treebanks are, and what rules do about it.

Each function takes paths, folders, `Sentence`s or `conllu.TokenList`s. Names are imported on first use, so
each loads only what it needs.
"""

from typing import TYPE_CHECKING

from treerewrite.exports import on_first_use

if TYPE_CHECKING:
    from treerewrite.corpus.treebank import Treebank
    from treerewrite.measures.alignments import crossings, kendall_tau, read_alignments
    from treerewrite.measures.comparison import matrix, rank
    from treerewrite.measures.edit_distance.forest import (
        Forest,
        distances,
        mappings,
        normalised,
        prepare,
        tree_distance,
        tree_mapping,
    )
    from treerewrite.measures.edit_distance.parallel import distance
    from treerewrite.measures.edit_distance.reference import Costs, zss_distance
    from treerewrite.measures.morphology import features, jaccard, jaccard_index
    from treerewrite.measures.order import stats
    from treerewrite.measures.scoring.scores import attachment_scores, score
    from treerewrite.measures.shapes import Shape
    from treerewrite.measures.significance import paired_bootstrap, unrelated
    from treerewrite.measures.trigrams import klcpos3
    from treerewrite.trees.projectivity import non_projective

__all__ = [
    "Costs", "Forest", "Shape", "Treebank", "attachment_scores", "crossings", "distance", "distances",
    "features", "jaccard", "jaccard_index", "kendall_tau", "klcpos3", "mappings", "matrix", "non_projective",
    "normalised", "paired_bootstrap", "prepare", "rank", "read_alignments", "score", "stats", "tree_distance",
    "tree_mapping", "unrelated", "zss_distance",
]  # fmt: skip
__getattr__ = on_first_use(
    __name__,
    {
        "corpus.treebank": "Treebank",
        "measures.alignments": "crossings kendall_tau read_alignments",
        "measures.comparison": "matrix rank",
        "measures.edit_distance.forest": (
            "Forest distances mappings normalised prepare tree_distance tree_mapping"
        ),
        "measures.edit_distance.parallel": "distance",
        "measures.edit_distance.reference": "Costs zss_distance",
        "measures.morphology": "features jaccard jaccard_index",
        "measures.order": "stats",
        "measures.scoring.scores": "attachment_scores score",
        "measures.shapes": "Shape",
        "measures.significance": "paired_bootstrap unrelated",
        "measures.trigrams": "klcpos3",
        "trees.projectivity": "non_projective",
    },
)
