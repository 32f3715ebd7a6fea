"""The stage that scores one language pair's translations, and tests their differences."""

import logging
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any, cast

from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

from treerewrite.experiments.data import lines_of
from treerewrite.experiments.nmt.ribes import ribes
from treerewrite.measures.significance import paired_bootstrap, unrelated

COMPARISONS = (("words", "factors"), ("factors", "rewritten"), ("words", "rewritten"))


def score(reference: Path, translations: dict[str, Path], scrambled: dict[str, Path]) -> dict[str, Any]:
    """BLEU and chrF, with their intervals and p-values, are sacreBLEU's own."""
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    systems = {name: list(lines_of(path)) for name, path in translations.items()}
    truth = list(islice(lines_of(reference), len(systems["words"])))
    bleu = BLEU(references=[truth])
    metrics = {"BLEU": bleu, "chrF": CHRF(references=[truth])}
    orders = {name: _ribes(lines, truth) for name, lines in systems.items()}
    # A translation depends on its source alone, so to shuffle the sources is to shuffle the translations.
    others = unrelated([len(line) for line in truth])
    scores: dict[str, dict[str, Any]] = {
        name: {
            "RIBES": fmean(orders[name]),
            "shuffled": bleu.corpus_score([lines[other] for other in others], None).score,
            "scrambled": bleu.corpus_score(list(lines_of(scrambled[name])), None).score,
        }
        for name, lines in systems.items()
    }
    changes = []
    for names in COMPARISONS:
        test = PairedTest([(name, systems[name]) for name in names], metrics, None, test_type="bs", n_jobs=1)
        signatures, results = test()
        change = {"from": names[0], "to": names[1]}
        tested: dict[str, Any] = {"RIBES": paired_bootstrap(*(orders[name] for name in names)).as_dict()}
        for metric, key in zip(metrics, signatures, strict=True):
            before, after = cast(list[Any], results[key])
            for name, result in zip(names, (before, after), strict=True):
                scores[name][metric] = {"score": result.score, "interval": float(result.ci)}
            tested[metric] = {"change": after.score - before.score, "p": after.p_value}
        changes.append(change | tested)
    return {
        "scores": scores,
        "changes": changes,
        "signatures": {name: signature.format() for name, signature in signatures.items()},
    }


def _ribes(lines: list[str], truth: list[str]) -> list[float]:
    tokenise = BLEU().tokenizer
    return [
        100 * ribes(*(tokenise(text.lower()).split() for text in pair))
        for pair in zip(lines, truth, strict=True)
    ]
