"""Time `treerewrite apply` beside Udapi and DepEdit, and the other commands beside Udapi's reading.

Usage: python benchmarks/apply.py [--runs N] [--unseen] [--no-depedit] [--scale] [JOB...]

The jobs are the six workloads w0 to w5, whose results must agree with the peers', and `ar2nl`, `enhance`,
`commands`, `tokenlists` and `archives`. The input is the 17 PUD treebanks under TREEREWRITE_DATA, six times over: 1.04
million words. With --unseen it is the treebanks of `ud/v2`, twice over, which the engine was not tuned on. The
rule files are in the `workloads` folder beside that data. Each figure is the best of N runs of the whole process.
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
OURS = ("-m", "treerewrite")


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


def best(runs, output, *command, quiet=False):
    costs = []
    for _ in range(runs):
        output.unlink(missing_ok=True)
        costs.append(measure(*command, quiet=quiet))
    return Cost(*map(min, zip(*costs, strict=True)))


def write_corpus(path, copies, files="pud/*.xz"):
    with open(path, "wb") as out:
        for _ in range(copies):
            for treebank in sorted((DATA / "ud").glob(files)):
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


def beside(name, ours, peer, theirs):
    print(
        f"| {name} | {ours.cpu:.2f} | {ours.mebibytes:.0f} | {peer} | {theirs:.2f} | {theirs / ours.cpu:.1f}x |",
        flush=True,
    )


def ar2nl(folder, runs):
    corpus, out = folder / "ar.conllu", folder / "out.conllu"
    write_corpus(corpus, 97, "pud/ar.*.xz")
    udapi = best(runs, out, HERE / "peers.py", "udapi", "copy", corpus, out)
    for name in ("ar2nl", "ar2nl-paper"):
        ours = best(runs, out, *OURS, "apply", f"{name}.rules", corpus, "-o", out, "--jobs", 1)
        beside(f"`{name}`, Arabic PUD", ours, "Udapi reads and writes", udapi.cpu)


def enhance(folder, runs):
    """English EWT's training file five times over, 1.02 million words, without its graph."""
    gold, corpus, out = (folder / name for name in ("ewt.conllu", "basic.conllu", "out.conllu"))
    write_corpus(gold, 5, "v2/en_ewt-ud-train.*.xz")
    (folder / "basic.rules").write_text("rule basic { UNLINK sentence }")
    measure(*OURS, "apply", folder / "basic.rules", gold, "-o", corpus)
    udapi = best(runs, out, HERE / "peers.py", "udapi", "copy", corpus, out)
    # No enhancer written for DepEdit can be quicker than one rule that matches nothing.
    depedit = best(1, out, HERE / "peers.py", "depedit", "w0", corpus, out)
    for name in ("enhance", "enhance-en"):
        ours = best(runs, out, *OURS, "apply", f"{name}.rules", corpus, "-o", out, "--jobs", 1)
        beside(f"`{name}`, English EWT", ours, "Udapi reads and writes", udapi.cpu)
        beside(f"`{name}`, English EWT", ours, "DepEdit runs w0", depedit.cpu)


def commands(folder, runs):
    corpus, other, out = (folder / name for name in ("in.conllu", "other.conllu", "out"))
    measure(*OURS, "apply", WORKLOADS["w1"], corpus, "-o", other)
    reading = best(runs, out, HERE / "peers.py", "udapi", "read", corpus, out).cpu
    exports = [f"export --to {kind}" for kind in ("text", "factors", "brackets", "jsonl")]
    for command in ("stats", "jaccard", "score", *exports, "projectivise"):
        files = [corpus, other] if command in ("jaccard", "score") else [corpus]
        ours = best(runs, out, *OURS, *command.split(), *files, "--jobs", 1, quiet=True)
        beside(f"`{command}`", ours, "Udapi reads", reading * len(files))


def tokenlists(folder, runs):
    """The time in `rules.apply` beside the time in conllu's parser, within one process."""
    for name in ("w0", "w2", "w4"):
        command = [sys.executable, HERE / "peers.py", "tokenlists", WORKLOADS[name], folder / "in.conllu"]
        times = [subprocess.check_output(command, env=ENVIRONMENT).split() for _ in range(runs)]
        ours, parsing, mebibytes = (min(map(float, column)) for column in zip(*times, strict=True))
        beside(f"TokenLists through {name}", Cost(ours, ours, mebibytes), "conllu parses", parsing)


def archives(folder, runs):
    print("| Copy to | CPU s | Wall s, all cores | MB |")
    for ending in ("", ".zst", ".gz", ".bz2", ".xz"):
        out = folder / f"out.conllu{ending}"
        cost = best(
            1 if ending in (".bz2", ".xz") else runs,
            out,
            *OURS,
            "apply",
            WORKLOADS["w0"],
            folder / "in.conllu",
            "-o",
            out,
        )
        print(
            f"| {out.name} | {cost.cpu:.2f} | {cost.wall:.2f} | {out.stat().st_size / 1e6:.1f} |", flush=True
        )


OTHER_JOBS = {job.__name__: job for job in (ar2nl, enhance, commands, tokenlists, archives)}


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
    parser.add_argument("jobs", nargs="*", default=[*WORKLOADS, *OTHER_JOBS])
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-depedit", action="store_true")
    parser.add_argument("--scale", action="store_true", help="time one sentence up to thirty million words")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.scale:
            scale(Path(name))
            sys.exit()
        write_corpus(Path(name, "in.conllu"), *((2, "v2/*.xz") if options.unseen else (6,)))
        compare(
            Path(name),
            [job for job in options.jobs if job in WORKLOADS],
            options.runs,
            not options.no_depedit,
        )
        print("\n| Job | CPU s | MiB | Peer | Its CPU s | Ratio |\n" + "|---" * 6 + "|")
        for job in options.jobs:
            if job not in WORKLOADS:
                OTHER_JOBS[job](Path(name), options.runs)
