"""Rules that nobody wrote: from corrected trees (`infer`) and from parallel trees (`learn`).

Both give the text of an ordinary rule file. Names are imported on first use, so only `learn` loads numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from treerewrite.learning.induction.learning import Learned, LearnedRule, learn
    from treerewrite.learning.inference.elsewhere import Reach, elsewhere
    from treerewrite.learning.inference.inferring import Inference, InferredRule, infer

_HOMES = {
    "induction.learning": ("Learned", "LearnedRule", "learn"),
    "inference.elsewhere": ("Reach", "elsewhere"),
    "inference.inferring": ("Inference", "InferredRule", "infer"),
}
__all__ = ["Inference", "InferredRule", "Learned", "LearnedRule", "Reach", "elsewhere", "infer", "learn"]


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
