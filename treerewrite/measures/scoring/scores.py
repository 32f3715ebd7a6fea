"""A system's trees against the gold standard."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import fsum
from typing import TYPE_CHECKING, Any

from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import TreerewriteError
from treerewrite.measures.before_after import with_change
from treerewrite.measures.in_step import in_step
from treerewrite.measures.pairing import PairingError, pair
from treerewrite.measures.scoring.attachment import (
    Attachment,
    Stretch,
    Tally,
    TextError,
    attachment,
    stretches,
    tallies,
)
from treerewrite.measures.scoring.chains import LONGEST, count_chains
from treerewrite.measures.scoring.parses import Parse, parses
from treerewrite.measures.shapes import Shape
from treerewrite.ruleset import Rules, rule_set

if TYPE_CHECKING:
    from treerewrite.ruleset import RuleSet

FIGURES = (
    "tokens", "sentences", "words", "upos", "xpos", "ufeats", "alltags", "lemmas", "uas", "las",
    "las_subtypes", "clas", "mlas", "blex", "elas", "eulas", "hwcm", "hwcm_recall", "hwcm_f1",
)  # fmt: skip


class _F1:
    """An attribute of `Score`: the F1 of the counts that have its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, score: Score | None, owner: type | None = None) -> float | None:
        tally = score.counts.get(self._name) if score else None
        return tally.f1 if tally and (tally.gold or tally.system) else None


@dataclass(frozen=True)
class Score:
    """Figures from 0 to 1.

    All but HWCM are F1 scores. They are None if the texts differ, or if neither side has anything to count,
    as for ELAS without DEPS.
    """

    counts: dict[str, Tally]
    """What is behind each F1 score. It is empty if the texts differ."""
    chains: list[Tally]
    """For each length of chain, from 1."""
    mismatch: str | None
    """Where the texts differ, if they do."""
    before: Score | None = None
    """The same before the rules, if there were any."""

    tokens = _F1()
    sentences = _F1()
    words = _F1()
    upos = _F1()
    xpos = _F1()
    ufeats = _F1()
    alltags = _F1()
    lemmas = _F1()
    uas = _F1()
    las = _F1()
    las_subtypes = _F1()
    clas = _F1()
    mlas = _F1()
    blex = _F1()
    elas = _F1()
    eulas = _F1()

    @property
    def attachment(self) -> Attachment | None:
        return Attachment.among(self.counts) if self.counts else None

    @property
    def hwcm(self) -> float:
        return fsum(tally.precision for tally in self.chains) / len(self.chains)

    @property
    def hwcm_recall(self) -> float:
        return fsum(tally.recall for tally in self.chains) / len(self.chains)

    @property
    def hwcm_f1(self) -> float:
        precision, recall = self.hwcm, self.hwcm_recall
        return 2 * precision * recall / (precision + recall) if precision else 0.0

    @property
    def change(self) -> dict[str, float | None] | None:
        return self.as_dict().get("change")

    def as_dict(self) -> dict[str, Any]:
        report: dict[str, Any] = {name: getattr(self, name) for name in FIGURES}
        report["counts"] = {name: tally.as_dict() for name, tally in self.counts.items()}
        report["chains"] = [{"length": n, **tally.as_dict()} for n, tally in enumerate(self.chains, 1)]
        report["mismatch"] = self.mismatch
        return with_change(report, self.before.as_dict() if self.before else None, FIGURES)


def score(
    gold: Source,
    system: Source,
    *,
    rules: Rules = None,
    chain_length: int = LONGEST,
    chain_label: str = "form",
    by_position: bool = False,
) -> Score:
    """The metrics of `udeval`, LAS with subtypes, and the head-word-chain metric. Rules rewrite `system`."""
    if chain_length < 1:
        raise TreerewriteError(f"chain_length must be 1 or more, not {chain_length}")
    gold, system = in_step([treebank(gold), treebank(system)], by_position).treebanks
    (truth,) = _read(gold, None, chain_label)
    result = None
    for stage in _read(system, rule_set(rules), chain_label):
        try:
            parts, mismatch = _same_text(truth, stage), None
        except TextError as error:
            mismatch = str(error)
            try:
                fellows = pair(_ids(truth), _ids(stage), gold.name, system.name, by_position).fellows
            except PairingError as unpaired:
                raise PairingError(f"{unpaired} Also, {mismatch}.") from None
            parts = [([parse], [stage[fellow]]) for parse, fellow in zip(truth, fellows, strict=True)]
        chains = [Tally(*counts) for counts in count_chains(parts, chain_length)]
        result = Score({} if mismatch else tallies(parts), chains, mismatch, result)
    assert result
    return result


def attachment_scores(gold: Source, system: Source) -> Attachment:
    """Only the tallies behind UAS and LAS: `attachment_scores(gold, system).las.f1`. The texts must agree."""
    return attachment(_same_text(_read(treebank(gold), None)[0], _read(treebank(system), None)[0]))


def _read(source: Treebank, rules: RuleSet | None, label: str = "form") -> list[list[Parse]]:
    stages = source.survey(partial(parses, Shape(label=label)), rules)
    return [list(chain.from_iterable(stage)) for stage in stages]


def _ids(sentences: Sequence[Parse]) -> list[str | None]:
    return [parse.sent_id for parse in sentences]


def _same_text(gold: list[Parse], system: list[Parse]) -> list[Stretch]:
    """The stretches of the files as they are or, failing that, with the system's put in the gold order."""
    try:
        return stretches(gold, system)
    except TextError:
        with suppress(PairingError):
            return stretches(gold, [system[nth] for nth in pair(_ids(gold), _ids(system), "", "").fellows])
        raise
