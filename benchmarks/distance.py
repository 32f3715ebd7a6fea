"""Tree edit distance beside x-ted and edist, and scoring beside the official scorer.

    python benchmarks/distance.py [--pairs 100000] [--rounds 3] [kernel] [files] [matrix] [score]

Needs the `bench` and `test` extras, and PUD as `ud/pud/LANGUAGE.conllu.xz` under TREEREWRITE_DATA. Each
figure is the best of some rounds, in which the contenders take turns. Results must agree, or the run fails.
"""

import argparse
import gc
import json
import lzma
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice, permutations
from pathlib import Path
from typing import Any

PUD = Path(os.environ.get("TREEREWRITE_DATA", Path(__file__).parents[2] / "shared" / "data"), "ud", "pud")
PEERS = [name for name, module in (("x-ted", "xted"), ("edist", "edist")) if find_spec(module)]
"""Those that are installed. x-ted 0.2.0 does not install on Python after 3.12."""
OURS = [sys.executable, "-m", "treerewrite"]
Tree = tuple[list[int], list[str]]
"""The HEAD and relation of each word."""


# The same job with a peer: stream both files, split each line once, check nothing.


def read_trees(path: Path) -> Iterator[Tree]:
    heads: list[int] = []
    labels: list[str] = []
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line == "\n":
                yield heads, labels
                heads, labels = [], []
            elif line[0] != "#":
                cells = line.split("\t", 8)
                if cells[6] != "_":
                    heads.append(int(cells[6]))
                    labels.append(cells[7].partition(":")[0])


def preorder(tree: Tree) -> tuple[list[int], list[str]]:
    """Parents and labels in preorder, as x-ted wants them."""
    heads, labels = tree
    kids: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word in range(len(heads), 0, -1):
        kids[heads[word - 1]].append(word)
    place = [-1] * len(kids)
    parents: list[int] = []
    ordered = []
    stack = kids[0]
    while stack:
        word = stack.pop()
        place[word] = len(parents)
        parents.append(place[heads[word - 1]])
        ordered.append(labels[word - 1])
        stack += kids[word]
    return parents, ordered


def peer(name: str) -> tuple[Callable[[Tree], Any], Callable[[Any, Any], int]]:
    """How to prepare a tree for a peer, and its quickest call: for x-ted, past the checks in Python."""
    if name == "x-ted":
        from xted.XTED_CPU import compute_tree_edit_distance_uniform as uniform

        return preorder, lambda a, b: uniform(a[1], a[0], b[1], b[0], 1)
    from edist.ted import standard_ted

    def adjacency(tree: Tree) -> tuple[list[str], list[list[int]]]:
        parents, labels = preorder(tree)
        below: list[list[int]] = [[] for _ in parents]
        for node in range(1, len(parents)):
            below[parents[node]].append(node)
        return labels, below

    return adjacency, lambda a, b: standard_ted(*a, *b)


def peer_job(name: str, a: Path, b: Path) -> None:
    gc.disable()
    prepare, distance = peer(name)
    pairs = total = shares = 0.0
    for one, other in zip(read_trees(a), read_trees(b), strict=True):
        found = distance(prepare(one), prepare(other))
        pairs, total, shares = pairs + 1, total + found, shares + found / (len(one[0]) + len(other[0]))
    print(json.dumps({"mean": total / pairs, "normalised": shares / pairs}))


# Timing


def race(
    title: str, jobs: dict[str, Callable[[], Any]], rounds: int, per: float = 1, unit: str = "s"
) -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    results = []
    for _ in range(rounds):
        for name, job in jobs.items():
            cpu, wall = time.process_time() + sum(os.times()[2:4]), time.perf_counter()
            results.append(job())
            times[name].append((time.process_time() + sum(os.times()[2:4]) - cpu, time.perf_counter() - wall))
    if any(result != results[0] for result in results):
        sys.exit(f"{title}: the results differ")
    print(f"\n{title}\n{'':24}{'CPU ' + unit:>12}{'wall ' + unit:>12}{'CPU ratio':>12}{'wall ratio':>12}")
    best = {name: [min(column) / per for column in zip(*runs, strict=True)] for name, runs in times.items()}
    first = next(iter(best.values()))
    for name, (cpu, wall) in best.items():
        print(f"{name:24}{cpu:12.2f}{wall:12.2f}{cpu / first[0]:12.1f}{wall / first[1]:12.1f}", flush=True)


def output(*command: object) -> str:
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, env=env).stdout


def means(*command: object) -> list[float]:
    report = json.loads(output(*command))
    return [round(report[key], 8) for key in ("mean", "normalised")]


# The benchmarks


def race_kernels(title: str, a: list[Tree], b: list[Tree], rounds: int) -> None:
    from treerewrite.measures import distances, prepare
    from treerewrite.trees.reader import build_sentence
    from treerewrite.trees.word import Word

    ours = [
        prepare(build_sentence(Word("w", head=h, deprel=d) for h, d in zip(*t, strict=True)) for t in side)
        for side in (a, b)
    ]
    distances(ours[0], ours[1], [0], [0])
    jobs: dict[str, Callable[[], Any]] = {"treerewrite": lambda: distances(ours[0], ours[1]).tolist()}
    for name in PEERS:
        ready, distance = peer(name)
        sides = list(map(ready, a)), list(map(ready, b))
        jobs[name] = partial(lambda call, trees: list(map(call, *trees, strict=True)), distance, sides)
    race(f"{title} ({len(a):,} pairs, prepared, one thread)", jobs, rounds, len(a) / 1e6, "µs")


def run_on(trees: list[Tree], chance: random.Random, size: int = 300) -> Tree:
    """A long sentence: real ones, each hung from a word of those before, cut off at `size` words."""
    heads: list[int] = []
    labels: list[str] = []
    while len(heads) < size:
        parents, names = preorder(chance.choice(trees))
        start = len(heads)
        above = chance.randint(1, start) if start else 0
        heads += [start + parent + 1 if parent >= 0 else above for parent in parents]
        labels += names
    return heads[:size], labels[:size]


def kernel(options: argparse.Namespace) -> None:
    pud = {path.name[:2]: list(read_trees(path)) for path in sorted(PUD.iterdir())}
    others = [trees for name, trees in pud.items() if name != "en"]
    race_kernels(
        "PUD against English", [t for ts in others for t in ts], pud["en"] * len(others), options.rounds
    )
    chance = random.Random(0)
    a, b = ([run_on(pud[name], chance) for _ in range(20)] for name in ("ar", "en"))
    race_kernels("300 words", a, b, options.rounds)


def write_pairs(folder: str, count: int) -> tuple[Path, Path]:
    """Two parallel files: PUD's language pairs in a fixed random order, with ids of their own."""
    blocks = [lzma.decompress(path.read_bytes()).split(b"\n\n")[:-1] for path in sorted(PUD.iterdir())]
    languages = list(permutations(blocks, 2))
    random.Random(0).shuffle(languages)
    pairs = islice(cycle(pair for a, b in languages for pair in zip(a, b, strict=True)), count)
    paths = Path(folder, "a.conllu"), Path(folder, "b.conllu")
    with paths[0].open("wb") as first, paths[1].open("wb") as second:
        for number, pair in enumerate(pairs):
            for file, block in zip((first, second), pair, strict=True):
                file.write(block.replace(b"# sent_id = ", b"# sent_id = %d-" % number) + b"\n\n")
    return paths


def files(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (500, options.pairs):
            a, b = write_pairs(folder, count)
            ours = [*OURS, "distance", a, b, "--json"]
            jobs = {"treerewrite": ours}
            jobs |= {name: [sys.executable, __file__, "--peer", name, a, b] for name in PEERS}
            if count == 500:
                output(*ours)  # Fills Python's own cache.
            calls: dict[str, Callable[[], Any]] = {name: partial(means, *job) for name, job in jobs.items()}
            race(f"From files to result, {count:,} pairs", calls, options.rounds)


def matrix(options: argparse.Namespace) -> None:
    job = partial(output, *OURS, "matrix", PUD, "--measure", "distance")
    job()
    race(f"The matrix of {len(list(PUD.iterdir()))} languages", {"treerewrite": job}, options.rounds)


def score(options: argparse.Namespace) -> None:
    from udtools.udeval import evaluate, load_conllu_file

    from treerewrite import measures

    def official(gold: Path, system: Path) -> float:
        return float(evaluate(load_conllu_file(str(gold)), load_conllu_file(str(system)))["LAS"].f1)

    with tempfile.TemporaryDirectory() as folder:
        gold, system = write_pairs(folder, options.pairs // 10)
        system.write_bytes(gold.read_bytes().replace(b"\tnmod\t", b"\tobl\t"))
        jobs = {
            "treerewrite, with HWCM": lambda: measures.score(gold, system).las,
            "udeval": partial(official, gold, system),
        }
        race(f"LAS from files, {options.pairs // 10:,} sentences", jobs, options.rounds)


def main() -> None:
    if sys.argv[1:2] == ["--peer"]:
        return peer_job(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
    parts = {part.__name__: part for part in (kernel, files, matrix, score)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if set(options.parts) - parts.keys():
        parser.error(f"the parts are: {', '.join(parts)}")
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
