"""Tables and a plot from the results of `experiment nmt`."""

from pathlib import Path
from typing import Any

from treerewrite.experiments.harness import Results
from treerewrite.experiments.plotting import COLOURS, figure
from treerewrite.experiments.tables import table, with_interval

_PAPER = {
    "ar-nl": {"words": "7.01", "factors": "14.40", "rewritten": "15.40"},
    "id-pt": {"words": "14.79", "factors": "23.70", "rewritten": "24.12"},
}


def tables(results: Results) -> list[str]:
    pairs = results["pairs"]
    scores = [
        [
            pair["pair"],
            name,
            _PAPER.get(pair["pair"], {}).get(name),
            *(
                f"{found[metric]['score']:.1f} ±{found[metric]['interval']:.1f}"
                for metric in ("BLEU", "chrF")
            ),
            *(found[key] for key in ("RIBES", "shuffled", "scrambled")),
        ]
        for pair in pairs
        for name, found in pair["scores"].items()
    ]
    changes = [
        [
            pair["pair"],
            f"{change['from']} to {change['to']}",
            *(
                f"{change[metric]['change']:+z.2f} (p = {change[metric]['p']:.3f})"
                for metric in ("BLEU", "chrF")
            ),
            with_interval(change["RIBES"]),
        ]
        for pair in pairs
        for change in pair["changes"]
    ]
    training = [
        [pair["pair"], name, *_effort(run)] for pair in pairs for name, run in pair["training"].items()
    ]
    rows = [[pair["pair"], *pair["rows"].values()] for pair in pairs]
    controls = ["BLEU, shuffled sources", "BLEU, scrambled words"]
    effort = ["Parameters", "Source tokens", "Updates", "Best at", "Dev loss", "CPU minutes"]
    return [
        table(
            "Translation", ["Pair", "Input", "The paper's BLEU", "BLEU", "chrF", "RIBES", *controls], scores
        ),
        table("Differences", ["Pair", "Input", "BLEU", "chrF", "RIBES"], changes),
        table("Training", ["Pair", "Input", *effort], training),
        table("Rows of the corpus", ["Pair", *map(str.capitalize, pairs[0]["rows"])], rows),
        table("Signatures", ["Metric", "sacreBLEU's signature"], pairs[0]["signatures"].items()),
    ]


def _effort(run: dict[str, Any]) -> list[object]:
    history = run["history"]
    best = min(history, key=lambda entry: entry["dev_loss"])
    counts = (run["parameters"], run["source_tokens"], history[-1]["update"], best["update"])
    minutes = sum(entry["seconds"] for entry in history) / 60
    return [*(f"{count:,}" for count in counts), f"{best['dev_loss']:.3f}", minutes]


def plots(results: Results, folder: Path) -> None:
    pairs = results["pairs"]
    with figure(folder / "nmt-loss.png", 4.2 * len(pairs), 3.4) as drawn:
        for axes, pair in zip(drawn.subplots(1, len(pairs), squeeze=False)[0], pairs, strict=True):
            for (name, run), colour in zip(pair["training"].items(), COLOURS, strict=False):
                updates, losses = ([entry[key] for entry in run["history"]] for key in ("update", "dev_loss"))
                axes.plot(updates, losses, ".-", color=colour, label=name)
            axes.set(title=pair["pair"], xlabel="updates", ylabel="dev loss for each target token")
            axes.legend(frameon=False)
