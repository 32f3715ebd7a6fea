"""The keys of a settings file for `experiment nmt`."""

from dataclasses import dataclass, field

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.settings import within
from treerewrite.formats.factors import check_factors

CONDITIONS = ("words", "factors", "rewritten")


@dataclass(frozen=True)
class Pair:
    source: str
    """The column of the corpus, as is `target`."""
    target: str
    parser: str
    rules: str
    unvowel: bool = False


@dataclass(frozen=True)
class Corpus:
    file: str
    section: str
    """The column that says, up to its first full stop, which book or document a row is from."""
    dev: list[str]
    test: list[str]
    rows: int = within(0, 0)
    """The most rows in each of the three parts; 0 is no limit."""
    longest: int = within(60, 1)
    """A training pair with more words than this on either side is left out."""

    def __post_init__(self) -> None:
        if both := sorted({*self.dev} & {*self.test}):
            raise TreerewriteError(f"{both[0]} is in both corpus.dev and corpus.test")


@dataclass(frozen=True)
class Architecture:
    embedding: int = within(280, 2)
    """All factors together, so that every condition has an input of one size."""
    factor_embedding: int = within(12, 1)
    hidden: int = within(1000, 2)
    layers: int = within(2, 1)
    attention: int = within(1000, 1)
    embedding_dropout: float = within(0.1, 0, 1)
    dropout: float = within(0.2, 0, 1)


@dataclass(frozen=True)
class Schedule:
    batch: int = within(80, 1)
    updates: int = within(500_000, 1)
    learning_rate: float = within(0.0005, 1e-9)
    warmup: int = within(1000, 1)
    label_smoothing: float = within(0.1, 0, 1)
    check_every: int = within(5000, 1)
    """Updates between two checkpoints, at each of which the dev loss is measured."""
    patience: int = within(10, 1)
    """Stop after this many checkpoints with no better dev loss."""


@dataclass(frozen=True)
class Settings:
    corpus: Corpus
    pairs: list[Pair]
    seed: int = within(1, 0, 2**31)
    factors: list[str] = field(default_factory=lambda: ["upos", "deprel"])
    subwords: int = within(4000, 10)
    beam: int = within(5, 1)
    model: Architecture = Architecture()
    training: Schedule = Schedule()

    def __post_init__(self) -> None:
        check_factors(["form", *self.factors])
        if not self.pairs:
            raise TreerewriteError("name at least one of the pairs")
        if self.model.embedding <= (len(self.factors) + 1) * self.model.factor_embedding:
            raise TreerewriteError("model.embedding leaves no room for the words beside the factors")
