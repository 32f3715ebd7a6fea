"""The keys of a settings file for `experiment sts`."""

from dataclasses import dataclass, field

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.settings import within

ENCODERS = ("TreeLSTM", "average")


@dataclass(frozen=True)
class Target:
    """The language that is only tested on. Its files have the columns score, sentence1 and sentence2."""

    language: str
    """Its column in the dictionary."""
    parser: str
    rules: str
    """They rewrite this language towards the other."""
    test: str
    unvowel: bool = False
    vectors: str = ""
    """A fastText or word2vec file. Without one for both languages, the vectors are from `vectors.model`."""


@dataclass(frozen=True, kw_only=True)
class Source(Target):
    train: str
    dev: str


@dataclass(frozen=True)
class Vectors:
    dictionary: str
    model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """A name on Hugging Face, or a folder."""
    seed_words: int = within(5000, 1)
    test_words: int = within(1500, 1)
    """The dictionary's first source words start the mapping, and the next ones test it."""
    frequent_words: int = within(20_000, 0)
    """So many words from the top of each file take part in the mapping, with those that are needed."""
    iterations: int = within(10, 1)


@dataclass(frozen=True)
class Training:
    hidden: int = within(300, 1)
    classifier: int = within(50, 1)
    batch: int = within(25, 1)
    epochs: int = within(5, 1)
    learning_rate: float = within(0.001, 1e-9)
    dropout: float = within(0.0, 0, 1)


@dataclass(frozen=True)
class Settings:
    source: Source
    target: Target
    vectors: Vectors
    seeds: list[int] = field(default_factory=lambda: [1, 2, 3, 4, 5])
    rows: int = within(0, 0)
    """The most pairs to take from each file; 0 is no limit."""
    training: Training = field(default_factory=Training)

    def __post_init__(self) -> None:
        if not self.seeds:
            raise TreerewriteError("give at least one of the seeds")
        if bool(self.source.vectors) != bool(self.target.vectors):
            raise TreerewriteError("give both source.vectors and target.vectors, or neither")
