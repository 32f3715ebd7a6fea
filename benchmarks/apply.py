"""Time `treerewrite apply` beside Udapi and DepEdit on the six workloads, and check that they agree.

Usage: python benchmarks/apply.py [--runs N] [--no-depedit] [--scale] [WORKLOAD...]

The input is the 17 PUD treebanks under TREEREWRITE_DATA, six times over: 1.04 million words. The rule files
are in the `workloads` folder beside that data. Each figure is the best of N runs of the whole process.
"""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from peers import DEPEDIT

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("TREEREWRITE_DATA", HERE.parent.parent / "shared" / "data")).resolve()
WORKLOADS = {path.name[:2]: path for path in sorted((DATA.parent / "workloads").glob("w*.rules"))}
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
}


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float


def measure(*command, quiet=False, statuses=(0,)):
    start = time.perf_counter()
    sink = subprocess.DEVNULL if quiet else None
    process = subprocess.Popen(
        [sys.executable, *map(str, command)], env=ENVIRONMENT, stdout=sink, stderr=sink
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


def best(runs, output, *command):
    costs = []
    for _ in range(runs):
        output.unlink(missing_ok=True)
        costs.append(measure(*command))
    return Cost(*map(min, zip(*costs, strict=True)))


def write_corpus(path, copies):
    with open(path, "wb") as out:
        for _ in range(copies):
            for treebank in sorted((DATA / "ud" / "pud").glob("*.xz")):
                out.write(lzma.decompress(treebank.read_bytes()))


def trees(path):
    """Each sentence's words, order, features and basic tree. Peers do not keep up the other columns."""
    words = []
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            cells = line.split("\t")
            if cells[0].isdigit():
                words.append((cells[1], cells[3], sorted(cells[5].split("|")), cells[6], cells[7]))
            elif words and line == "\n":
                yield words
                words = []
    if words:
        yield words


def agreement(ours, theirs):
    same = [one == other for one, other in zip(trees(ours), trees(theirs), strict=True)]
    return f"{sum(same) / len(same):.2%}"


def compare(folder, names, runs, with_depedit):
    corpus, ours, theirs = (folder / name for name in ("in.conllu", "ours.conllu", "theirs.conllu"))
    write_corpus(corpus, 6)
    print(
        "| Workload | CPU s | Wall s, all cores | MiB | Peer | Its CPU s | Its MiB | CPU ratio | Wall ratio | Same trees |"
    )
    print("|---" * 10 + "|")
    for name in names:
        command = ("-m", "treerewrite", "apply", WORKLOADS[name], corpus, "-o", ours)
        one, many = best(runs, ours, *command, "--jobs", 1), best(runs, ours, *command)
        for peer in ["udapi"] + ["depedit"] * (with_depedit and name in DEPEDIT):
            cost = best(runs if peer == "udapi" else 1, theirs, HERE / "peers.py", peer, name, corpus, theirs)
            print(
                f"| {WORKLOADS[name].stem} | {one.cpu:.2f} | {many.wall:.2f} | {max(one.mebibytes, many.mebibytes):.0f} "
                f"| {peer} | {cost.cpu:.2f} | {cost.mebibytes:.0f} | {cost.cpu / one.cpu:.1f}x "
                f"| {cost.wall / many.wall:.1f}x | {agreement(ours, theirs)} |",
                flush=True,
            )


def scale(folder):
    corpus, out = folder / "in.conllu", folder / "out.conllu"
    print("| Input | Rules | CPU s | Wall s | MiB |\n" + "|---" * 5 + "|")
    one = HERE.parent / "examples" / "possession.conllu"
    cost = best(10, out, "-m", "treerewrite", "apply", "ar2nl.rules", one, "-o", out)
    print(f"| one sentence | ar2nl | {cost.cpu:.3f} | {cost.wall:.3f} | {cost.mebibytes:.0f} |", flush=True)
    for millions in (1, 10, 30):
        write_corpus(corpus, 6 * millions)
        cost = measure("-m", "treerewrite", "apply", WORKLOADS["w2"], corpus, "-o", os.devnull)
        print(
            f"| {millions * 1.04:.1f} million words | w2 | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.mebibytes:.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-depedit", action="store_true")
    parser.add_argument("--scale", action="store_true", help="time one sentence up to thirty million words")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.scale:
            scale(Path(name))
        else:
            compare(Path(name), options.workloads, options.runs, not options.no_depedit)
