"""The keys of a settings file for `experiment transfer`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.experiments.parsers.options import NetworkSettings, SvmSettings
from treerewrite.experiments.settings import within

PARTS = ("monolingual", "selection", "pairs", "rewriting")
PARSERS = ("svm", "network", "udpipe")
LEVELS = ("high", "middle", "low")


@dataclass(frozen=True)
class Files:
    """Patterns in the data folder, in which `{language}` stands for a language's code."""

    trees: str
    test: str
    features: str = ""
    """Where Jaccard finds the features, such as a `stats.xml`. By default they are those of `trees`."""


@dataclass(frozen=True)
class Monolingual:
    languages: list[str] = field(default_factory=list)
    parsers: list[str] = field(default_factory=lambda: list(PARSERS))


@dataclass(frozen=True)
class Selection:
    targets: dict[str, list[str]] = field(default_factory=dict)
    """Each target's high, middle and low source. For an empty list they are chosen by Jaccard."""
    parsers: list[str] = field(default_factory=lambda: ["svm", "network"])


@dataclass(frozen=True)
class Pairs:
    parser: str = "svm"
    sentences: int = within(500, 1)
    test_sentences: int = within(0, 0)


@dataclass(frozen=True)
class Case:
    rules: str
    source: str
    target: str


@dataclass(frozen=True)
class Rewriting:
    cases: list[Case] = field(default_factory=list)
    parsers: list[str] = field(default_factory=lambda: ["svm", "network"])


@dataclass(frozen=True)
class Settings:
    files: Files
    languages: dict[str, str]
    """Each language's code, and its `Family/Genus`."""
    parts: list[str] = field(default_factory=lambda: list(PARTS))
    seeds: list[int] = field(default_factory=lambda: [1])
    sentences: int = within(0, 0)
    """The most sentences to train on. Here and below, 0 is no limit."""
    test_sentences: int = within(0, 0)
    monolingual: Monolingual = field(default_factory=Monolingual)
    selection: Selection = field(default_factory=Selection)
    pairs: Pairs = field(default_factory=Pairs)
    rewriting: Rewriting = field(default_factory=Rewriting)
    svm: SvmSettings = field(default_factory=SvmSettings)
    network: NetworkSettings = field(default_factory=NetworkSettings)
    udpipe: str = ""
    """Options for UDPipe's parser."""

    def __post_init__(self) -> None:
        _check("part", self.parts, PARTS)
        for parsers in (self.monolingual.parsers, self.selection.parsers, self.rewriting.parsers):
            if not parsers:
                raise TreerewriteError("a list of parsers is empty")
            _check("parser", [*parsers, self.pairs.parser], PARSERS)
        if (
            not self.seeds
            or len(set(self.seeds)) < len(self.seeds)
            or not all(0 <= s < 1 << 32 for s in self.seeds)
        ):
            raise TreerewriteError("seeds must be one or more different numbers, from 0 to 4294967295")
        _check("language", [*self.monolingual.languages, *self.selection.targets], self.languages)
        for target, sources in self.selection.targets.items():
            _check("language", sources, self.languages)
            if target in sources or len(sources) not in (0, len(LEVELS)):
                raise TreerewriteError(f"selection.targets.{target} must be three other languages, or [ ]")
            if not sources and len(self.languages) <= len(LEVELS):
                raise TreerewriteError(f"there are too few languages to choose three sources for {target}")
        if "pairs" in self.parts and len(self.languages) < 3:
            raise TreerewriteError("the part 'pairs' needs three languages or more")


def _check(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise TreerewriteError(
                f"there is no {what} '{name}'.{did_you_mean(name, known)} Choose from {', '.join(known)}"
            )
