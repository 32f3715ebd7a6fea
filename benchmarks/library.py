"""The figures of docs/library.md: distances, controls, and validity of the bundled pair files.

    python benchmarks/library.py distance | compose | validity | sample PAIR FILE

The treebanks are looked for in $TREEREWRITE_DATA, by default ../shared/data.
"""

import io
import os
import random
import tempfile
from itertools import permutations
from pathlib import Path
from typing import Any

import click

import treerewrite
from treerewrite.corpus.chunks import read_sentences
from treerewrite.corpus.sources import read_pieces
from treerewrite.measures.edit_distance.parallel import distance
from treerewrite.ruleset import RuleSet
from treerewrite.trees.sentence import Sentence
from treerewrite.typology import compose, profile
from treerewrite.views.tables import aligned, percent

DATA = Path(os.environ.get("TREEREWRITE_DATA", Path(__file__).parents[2] / "shared" / "data"))
PAIRS = ("ar2en", "ar2nl", "id2pt", "en2ar", "de2en")
LANGUAGES = ("ar", "de", "en", "id", "nl", "pt")
OTHER_TREEBANKS = {
    "ar": "v1-padt/ar-ud-test",
    "id": "v2/id_gsd-ud-test",
    "en": "v2/en_ewt-ud-dev",
    "de": "v2/de_gsd-ud-dev",
}


def text_of(name: str) -> str:
    text = b"".join(read_pieces(str(DATA / "ud" / f"{name}.conllu.xz"))).decode()
    if name.startswith("v1"):
        return treerewrite.load("ud1to2.rules").apply(text.replace("# sent_id ", "# sent_id = "))
    return text


def half(language: str, folder: str, held_out: bool) -> str:
    """A file with every second PUD sentence. The rules were written on the 1st, 3rd, 5th and so on."""
    language = "de" if language == "nl" else language  # There is no Dutch PUD.
    path = Path(folder, f"{language}-{held_out}.conllu")
    if not path.exists():
        blocks = text_of(f"pud/{language}").strip("\n").split("\n\n")
        path.write_text("".join(f"{block}\n\n" for block in blocks[held_out::2]), "utf-8")
    return str(path)


def effects(rules: RuleSet, source: str, target: str, folder: str, held_out: bool = True) -> list[Any]:
    """What the rules do to the plain and to the head-aware distance."""
    files = half(source, folder, held_out), half(target, folder, held_out)
    return [distance(*files, rules=rules, head_aware=aware).effects for aware in (False, True)]


def both(found: list[Any], figure: str, against: str = "paired") -> str:
    return " / ".join(percent(getattr(each[figure], against).relative, signed=True) for each in found)


@click.group()
def main() -> None:
    pass


@main.command("distance")
@click.option("--seen", is_flag=True, help="Measure on the sentences that the rules were written on.")
def distances(seen: bool) -> None:
    """Change in distance on PUD, plain / head-aware."""
    rows = [["", "normalised", "95% interval, plain", "raw", "unrelated, normalised", "unrelated, raw"]]
    with tempfile.TemporaryDirectory() as folder:
        for pair in (*PAIRS, "ar2nl-paper", "id2pt-paper"):
            found = effects(treerewrite.load(f"{pair}.rules"), pair[:2], pair[3:5], folder, not seen)
            plain = found[0]["normalised"].paired
            interval = " to ".join(
                percent(end / plain.before, signed=True) for end in (plain.low, plain.high)
            )
            controls = (both(found, figure, "unrelated") for figure in ("normalised", "mean"))
            rows.append([pair, both(found, "normalised"), interval, both(found, "mean"), *controls])
    click.echo(aligned(rows))


@main.command("compose")
def composed() -> None:
    """Change in normalised distance, plain / head-aware, for each composed pair that PUD can measure."""
    pairs = [*permutations(LANGUAGES, 2), ("tr", "en"), ("hi", "en")]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for source, target in pairs:
            rules = treerewrite.compile(compose(profile(source, DATA / "wals"), profile(target)))
            measurable = "nl" not in (source, target)
            change = both(effects(rules, source, target, folder), "normalised") if measurable else "no PUD"
            rows.append([f"{source}2{target}", f"{len(rules.names)} rules", change])
        for target in ("tr", "ko"):
            found = effects(treerewrite.load("head-final.rules"), "en", target, folder)
            rows.append([f"head-final, en to {target}", "", both(found, "normalised")])
    click.echo(aligned(rows))


@main.command()
def validity() -> None:
    """Sentences in which the official validator finds an error that the input did not have."""
    from udtools import Validator

    def errors(text: str, level: int) -> set[tuple[str, str]]:
        state = Validator(lang="ud", level=level, output=None).validate_file_handle(io.StringIO(text))
        return {(found.sentid, found.testid) for found in state.error_tracker if found.is_error()}

    rows = [["", "treebank", "sentences", "level 2", "level 3"]]
    for pair in PAIRS:
        for name in (f"pud/{pair[:2]}", OTHER_TREEBANKS[pair[:2]]):
            text = text_of(name)
            output, total = treerewrite.load(f"{pair}.rules").apply(text), text.count("\n\n")
            spoilt = [len({at for at, _ in errors(output, level) - errors(text, level)}) for level in (2, 3)]
            rows.append([pair, name, str(total), *(f"{n} ({percent(n / total)})" for n in spoilt)])
    click.echo(aligned(rows, left=(0, 1)))


class _Recorder:
    """Keeps each match, with the sentence as it then was."""

    def __init__(self) -> None:
        self.matches: list[tuple[int, list[int], Sentence]] = []

    def matched(self, rule: int, sentence: Sentence, names: dict[str, Any]) -> None:
        groups = (named if isinstance(named, list) else [named] for named in names.values())
        self.matches.append((rule, [word for group in groups for word in group if word], sentence.copy()))

    def acted(self, *_: object) -> None:
        pass


def _excerpt(sentence: Sentence, words: list[int]) -> str:
    places = [place for place, word in enumerate(sentence.order) if word in words]
    shown = sentence.order[max(0, min(places, default=0) - 3) : max(places, default=0) + 4]
    return " ".join(sentence.form[word] + f"/{sentence.deprel[word]}" * (word in words) for word in shown)


@main.command()
@click.argument("pair")
@click.argument("file")
@click.option("--seed", default=1)
def sample(pair: str, file: str, seed: int) -> None:
    """Fifty rewrites to read, drawn at random from all matches in the second half of FILE."""
    rules, sentences = treerewrite.load(pair), list(read_sentences([file]))
    rewrites = []
    for sentence in sentences[len(sentences) // 2 :]:
        recorder = _Recorder()
        rules.run(sentence, recorder)
        afters = [*(match[2] for match in recorder.matches[1:]), sentence]
        rewrites += [(*match, after) for match, after in zip(recorder.matches, afters, strict=False)]
    drawn = sorted(random.Random(seed).sample(rewrites, 50), key=lambda rewrite: rewrite[0])
    for nth, (rule, words, before, after) in enumerate(drawn, 1):
        words += range(len(before.head), len(after.head))
        click.echo(f"{nth} {rules.names[rule]}\n    {_excerpt(before, words)}\n  > {_excerpt(after, words)}")


if __name__ == "__main__":
    main()
