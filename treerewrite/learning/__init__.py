"""Rules that nobody wrote: from corrected trees (`infer`) and from parallel trees (`learn`).

Both give the text of an ordinary rule file. Names are imported on first use, so only `learn` loads numpy.
"""

from typing import TYPE_CHECKING

from treerewrite.exports import on_first_use

if TYPE_CHECKING:
    from treerewrite.learning.infer_rules.inference import Inference, InferredRule, infer
    from treerewrite.learning.infer_rules.reach import Reach, elsewhere
    from treerewrite.learning.learn_rules.learner import Learned, LearnedRule, learn

__all__ = [
    "Inference", "InferredRule", "Learned", "LearnedRule", "Reach", "elsewhere", "infer", "learn",
]  # fmt: skip
__getattr__ = on_first_use(
    __name__,
    {
        "learning.infer_rules.inference": "Inference InferredRule infer",
        "learning.infer_rules.reach": "Reach elsewhere",
        "learning.learn_rules.learner": "Learned LearnedRule learn",
    },
)
