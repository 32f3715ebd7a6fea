"""The parsers' settings, apart from the libraries that the parsers need. The defaults are the paper's."""

from dataclasses import dataclass

from treerewrite.experiments.settings import within


@dataclass(frozen=True)
class SvmSettings:
    gamma: float = within(0.18, 1e-6)
    coef0: float = within(0.4, 1e-6)
    c: float = within(0.4, 1e-6)
    tolerance: float = within(1.0, 1e-6)


@dataclass(frozen=True)
class NetworkSettings:
    layers: int = within(2, 1)
    hidden: int = within(512, 1)
    embedding: int = within(32, 1)
    dropout: float = within(0.3, 0, 1)
    batch: int = within(256, 1)
    """States in a step of greedy training."""
    epochs: int = within(12, 1)
    learning_rate: float = within(0.004, 1e-9)
    beam: int = within(8, 1)
    beam_batch: int = within(16, 1)
    """Sentences in a step of beam training."""
    beam_epochs: int = within(10, 0)
    beam_learning_rate: float = within(0.00005, 1e-9)
