"""Times `treerewrite search --count` beside treesearch-ud, and checks that both count the same.

    python benchmarks/search.py big.conllu --peer /path/to/python3.12

The peer's Python needs `pip install treesearch-ud`. Whole commands are timed, in turns, and the best run of
each is reported. The peer refuses enhanced dependencies, so both read a copy of the corpus without them.
A first search of a file checks every sentence and a later one need not, so both are timed.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time

from treerewrite.authoring.searching.validated_files import SETTLED_NS

SEARCH = [sys.executable, "-m", "treerewrite", "search", "--count"]
PEER = "import sys, treesearch; print(sum(1 for _ in treesearch.search(*sys.argv[1:], ordered=False)))"


def patterns(lemma: str) -> dict[str, tuple[str, str]]:
    return {
        "nothing (w0)": (
            "head w [upos=INTJ, deprel=expl, Case=Abl]",
            'W [upos="INTJ" & deprel="expl" & feats.Case="Abl"];',
        ),
        "obl with case (w1)": (
            "head n [deprel=obl]; dep p [deprel=case]",
            'N [deprel="obl"]; P []; N -[case]-> P;',
        ),
        "article (w2)": (
            "head n; dep a [deprel=det, upos=DET, PronType=Art]",
            'N []; A [upos="DET" & feats.PronType="Art"]; N -[det]-> A;',
        ),
        "no determiner (w3)": (
            "head n [upos=NOUN, Definite=Def]; no dep [deprel=det]",
            'N [upos="NOUN" & feats.Definite="Def"]; N !-[det]-> _;',
        ),
        "adjective first (w4)": (
            "head n [upos=NOUN]; dep a [deprel=amod] before n",
            'N [upos="NOUN"]; A []; N -[amod]-> A; A << N;',
        ),
        "passive (w5)": (
            "head v; dep p [deprel=nsubj:pass]; dep a [deprel=obl:agent]",
            "V []; P []; A []; V -[nsubj:pass]-> P; V -[obl:agent]-> A;",
        ),
        "rare lemma": (f'head w [lemma="{lemma}"]', f'W [lemma="{lemma}"];'),
    }


def timed(command: list[str]) -> tuple[float, float, int]:
    """Seconds on the clock, seconds of CPU, and the count."""
    quiet = {k: v for k, v in os.environ.items() if k not in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")}
    used, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    count = int(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=quiet).stdout)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--peer", default=sys.executable, help="a Python that has treesearch-ud")
    parser.add_argument("--lemma", default="unprecedented", help="a lemma that is rare in the corpus")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus = os.path.join(folder, "basic.conllu")
        copy_basic_trees(options.corpus, corpus)
        compare(corpus, options)


def copy_basic_trees(source: str, target: str) -> None:
    with open(source, "rb") as lines, open(target, "wb") as out:
        for cells in (line.split(b"\t") for line in lines):
            if len(cells) != 10:
                out.write(b"\t".join(cells))
            elif b"." not in cells[0]:
                out.write(b"\t".join([*cells[:8], b"_", cells[9]]))


def compare(corpus: str, options: argparse.Namespace) -> None:
    unseen = shutil.copy(corpus, corpus + ".unseen")
    time.sleep(SETTLED_NS / 1e9)
    timed([*SEARCH, "[lemma=a]", corpus])
    titles = ("first", "first, -j 1", "later", "later, -j 1", "treesearch")
    print(f"{'seconds: clock (CPU)':22}{'matches':>9}{''.join(f'{title:>14}' for title in titles)}")
    for name, (ours, theirs) in patterns(options.lemma).items():
        commands = [[*SEARCH, ours, file, *jobs] for file in (unseen, corpus) for jobs in ([], ["-j1"])]
        commands.append([options.peer, "-c", PEER, corpus, f"MATCH {{ {theirs} }}"])
        runs: list[list[tuple[float, float, int]]] = [[] for _ in range(options.runs)]
        for run in runs:
            for command in commands:
                os.utime(unseen)
                run.append(timed(command))
        cells = [
            f"{min(run[0] for run in each):.2f} ({min(run[1] for run in each):.2f})"
            for each in zip(*runs, strict=True)
        ]
        counts = [count for _, _, count in runs[0]]
        note = "" if len(set(counts)) == 1 else f"  the counts differ: {counts}"
        print(f"{name:22}{counts[0]:9}{''.join(f'{cell:>14}' for cell in cells)}{note}", flush=True)


if __name__ == "__main__":
    main()
