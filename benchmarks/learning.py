"""How well `infer` recovers planted rules, and what `learn` gains on pairs that it has not seen.

    python benchmarks/learning.py [infer] [whole] [learn] [written] [alignments] [time] [--languages ar,de]

Needs PUD as `ud/pud/LANGUAGE.conllu.xz` and English EWT in `ud/v2/` under TREEREWRITE_DATA, and `workloads/`
beside that folder. Rules come from four PUD sentences in five, and are measured on every fifth. Seconds are
CPU time.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import treerewrite
from treerewrite.authoring.lint import lint
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.corpus.chunks import read_sentences
from treerewrite.learning import infer, learn
from treerewrite.measures import crossings, distance
from treerewrite.measures.alignments import follow
from treerewrite.trees.sentence import Sentence

DATA = Path(os.environ.get("TREEREWRITE_DATA", Path(__file__).parents[2] / "shared" / "data"))
PUD = DATA / "ud" / "pud"
LANGUAGES = "ar,cs,de,es,fi,fr,hi,id,it,ko,pl,pt,ru,sv,tr,zh"
# There is no Dutch PUD, so German stands in for it.
WRITTEN = {"ar2nl": "ar de", "id2pt": "id pt", "ar2en": "ar en", "en2ar": "en ar", "de2en": "de en"}
WORKLOADS = sorted((DATA.parent / "workloads").glob("w[1-5]*.rules"))
DRAWS = 10


@cache
def pud(language: str) -> list[Sentence]:
    return list(read_sentences(PUD / f"{language}.conllu.xz"))


def split(language: str) -> tuple[list[Sentence], list[Sentence]]:
    return [s for n, s in enumerate(pud(language)) if n % 5 != 4], pud(language)[4::5]


def rewritten(rules: treerewrite.RuleSet, sentences: Sequence[Sentence]) -> list[Sentence]:
    copies = [s.copy() for s in sentences]
    for s in copies:
        rules.run(s)
    return copies


def agreement(
    rules: treerewrite.RuleSet, sentences: Sequence[Sentence], goals: Sequence[Sentence]
) -> list[bool]:
    return [a.words() == b.words() for a, b in zip(rewritten(rules, sentences), goals, strict=True)]


def of_changed(agreed: Sequence[bool], goals: Sequence[Sentence]) -> list[bool]:
    """Most sentences agree anyway if a workload seldom fires."""
    return [same for same, goal in zip(agreed, goals, strict=True) if goal.edits]


def planted(languages: list[str]) -> None:
    """Infer from 400 sentences, or from five changed ones, and compare on the other 100."""
    for path in WORKLOADS:
        rules, whole, few, hits = treerewrite.load(path), {}, {}, []
        for language in [*languages, "en"]:
            seen, unseen = split(language)
            after, goals = rewritten(rules, seen), rewritten(rules, unseen)
            changed = [n for n, s in enumerate(after) if s.edits]
            if not changed:
                continue
            agreed = agreement(infer(seen, after).rules, unseen, goals)
            whole[language] = fmean(agreed)
            hits += of_changed(agreed, goals)
            for draw in range(DRAWS if len(changed) >= 5 else 0):
                picks = random.Random(draw).sample(changed, 5)
                found = infer([seen[n] for n in picks], [after[n] for n in picks]).rules
                few[f"{language} {draw}"] = fmean(agreement(found, unseen, goals))
        print(f"{path.stem}: from 400, {sum(hits)} of {len(hits)} changed sentences are reproduced")
        for name, shares in (("400", whole), ("five", few)):
            short = {run: f"{share:.0%}" for run, share in shares.items() if share < 0.98}
            if shares:
                print(
                    f"  from {name:4}  {len(shares):3} runs  mean {fmean(shares.values()):.1%}  "
                    f"worst {min(shares.values()):.0%}  {len(short)} under 98% {short or ''}",
                    flush=True,
                )


def whole_treebank(_: list[str]) -> None:
    """Infer from the training file of English EWT, and compare on its dev file."""
    seen, unseen = (
        list(read_sentences(DATA / "ud" / "v2" / f"en_ewt-ud-{part}.conllu.xz")) for part in ("train", "dev")
    )
    for path in WORKLOADS:
        rules = treerewrite.load(path)
        after, goals = rewritten(rules, seen), rewritten(rules, unseen)
        if any(s.edits for s in after):
            start = time.process_time()
            found = infer(seen, after).rules
            seconds = time.process_time() - start
            hits = of_changed(agreed := agreement(found, unseen, goals), goals)
            print(
                f"{path.stem:14}{len(found.names)} rules from {len(seen):,} sentences in {seconds:.1f} s: "
                f"{sum(agreed):,} of {len(agreed):,}, and {sum(hits)} of {len(hits)} changed",
                flush=True,
            )


def changes(rules: treerewrite.RuleSet, source: str, target: str) -> list[float]:
    """Raw and normalised, then both against unrelated targets."""
    effects = distance(split(source)[1], split(target)[1], rules=rules, head_aware=True, samples=1).effects
    return [getattr(effects[name], kind).relative for kind in ("paired", "unrelated") for name in effects]


@cache
def learned(
    source: str, target: str, start_from: str | None = None
) -> tuple[treerewrite.RuleSet, int, float]:
    start = time.process_time()
    result = learn(split(source)[0], split(target)[0], start_from=start_from)
    seconds = time.process_time() - start
    if not start_from and (lint(result.rules) or not run_suite(result.rules, trees=20).passed):
        print(f"The rules from {source} to {target} FAIL check or test:", *lint(result.rules))
    return result.rules, len(result.found), seconds


def into_english(languages: list[str]) -> None:
    print("source  rules  seconds      raw  normalised   unrelated: raw  normalised")
    rows = []
    for name in [*languages, "mean"]:
        if name == "mean":
            row = [fmean(column) for column in zip(*rows, strict=True)]
        else:
            rules, count, seconds = learned(name, "en")
            rows.append(row := [count, seconds, *changes(rules, name, "en")])
        print("{:6} {:6.0f} {:8.1f} {:8.1%} {:11.1%} {:16.1%} {:11.1%}".format(name, *row), flush=True)


def against_written(_: list[str]) -> None:
    print("raw / normalised       written          learned   --start-from")
    for name, pair in WRITTEN.items():
        source, target = pair.split()
        sets = treerewrite.load(name), learned(source, target)[0], learned(source, target, name)[0]
        cells = ["{:8.1%} {:7.1%}".format(*changes(rules, source, target)) for rules in sets]
        print(f"{name:14}", *cells, flush=True)


def reordering(_: list[str]) -> None:
    """PUD has no alignments, so these are of English to its own rewrite by `head-final.rules`."""
    sides = split("en")
    links = [
        [sorted((word - 1, at) for at, word in enumerate(s.order) if word <= s.size) for s in after]
        for after in (rewritten(treerewrite.load("head-final"), side) for side in sides)
    ]
    start = time.process_time()
    result = learn(sides[0], alignments=links[0])
    seconds = time.process_time() - start
    after = [
        follow(found, s.order) for found, s in zip(links[1], rewritten(result.rules, sides[1]), strict=True)
    ]
    old, new = (fmean(map(crossings, found)) for found in (links[1], after))
    print(f"{len(result.found)} rules in {seconds:.1f} s: {old:.1f} crossings a sentence, then {new:.1f}")


def timed(languages: list[str]) -> None:
    """All 500 pairs through the command line, and then `check` and `test` on the result."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "learned.rules")
        for language in languages:
            commands = [["learn", PUD / f"{language}.conllu.xz", PUD / "en.conllu.xz", "-o", path, "--force"]]
            commands += [["check", "--strict", path], ["test", path]]
            for command in commands:
                start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
                done = subprocess.run([sys.executable, "-m", "treerewrite", *command], capture_output=True)
                used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
                print(
                    f"{language} {command[0]:5}  exit {done.returncode}  {len(treerewrite.load(path).names)} rules  "
                    f"{used:.1f} s  ({time.perf_counter() - start:.1f} s by the clock)",
                    flush=True,
                )


PARTS = {
    "infer": planted,
    "whole": whole_treebank,
    "learn": into_english,
    "written": against_written,
    "alignments": reordering,
    "time": timed,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--languages", default=LANGUAGES)
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        if part not in PARTS:
            parser.error(f"there is no part '{part}'")
        PARTS[part](arguments.languages.split(","))
