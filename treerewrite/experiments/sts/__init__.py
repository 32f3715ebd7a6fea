"""Cross-lingual sentence similarity with a TreeLSTM: Table 4 and Figure 4 of Ponti et al. (2018)."""

from treerewrite.experiments.sts.options import Settings
from treerewrite.experiments.sts.report import plots, tables
from treerewrite.experiments.sts.running import run

__all__ = ["Settings", "plots", "run", "tables"]
