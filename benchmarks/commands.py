"""Time each command and the Python API on two sentences, on a corpus, and on ten times that corpus.

Usage: python benchmarks/commands.py [--model FILE.udpipe] [WORD...]

Only the jobs that have one of the WORDs in their name are run. The corpus is 100,000 words from the UD 1.4 test
files under TREEREWRITE_DATA, brought up to version 2. No code was tuned on them. Each figure is one run of the
whole process on one core, with compiled rules in the cache.
"""

import argparse
import os
import shlex
import tempfile
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

from apply import DATA, HERE, WORKLOADS, measure

WORDS = 100_000
PATTERN = "'head n [upos=NOUN]; dep a [deprel=amod] before n'"
COMMANDS = [
    "apply w4.rules A",
    "apply de2en.rules A",
    "apply ar2nl.rules A",
    "diff w4.rules A",
    "diff w4.rules A -o out.html",
    "search PATTERN A --count",
    "search PATTERN A --by a.lemma",
    "search PATTERN A --to tsv",
    "search PATTERN A",
    "show A -s last",
    "explain w4.rules A -s last",
    "check w4.rules --corpus A -j1",
    "check de2en.rules --corpus A -j1",
    "test w4.rules --corpus A -j1",
    "distance A B",
    "distance A B --rules w4.rules",
    "jaccard A B",
    "rank A B C",
    "matrix A B C --measure distance",
    "stats A",
    "score A B",
    "export --to factors A",
    "export --to brackets A",
    "projectivise A",
    "deprojectivise A",
]
WITHOUT_JOBS = ("show", "explain", "check", "test", "infer")
WITHOUT_CORPUS = [
    "--help",
    "check ar2nl.rules",
    "test ar2nl.rules -j1",
    "format w4-copy.rules",
    "rules",
    "wals ar nl",
    "compose ar nl",
]
CALLS = {
    "rules.apply_file(A)": "rules.apply_file(A, os.devnull, jobs=1)",
    "rules.apply(text)": "rules.apply(open(A, encoding='utf-8').read())",
    "rules.apply(sentence) for each, as text": "for text in open(A, encoding='utf-8').read().split('\\n\\n'): rules.apply(text)",
    "rules.apply(sentence) for each, with conllu's reading": "import conllu\nfor tokens in conllu.parse_incr(open(A, encoding='utf-8')): rules.apply(tokens)",
    "conllu's reading alone": "import conllu\nfor tokens in conllu.parse_incr(open(A, encoding='utf-8')): pass",
}
SIZES = ("tiny", "large", "tenfold")


def prepare():
    """A, and B and C as its rewrites, in each size. The last sentence is called `last`."""
    import treerewrite
    from treerewrite.corpus.chunks import read_sentences
    from treerewrite.formats.export import export

    files = sorted(DATA.glob("ud/v1.4/*/*-test.conllu*"))
    blocks = []
    for file in files:
        sentences = list(read_sentences(file))
        taken = takewhile(lambda total: total <= WORDS / len(files), accumulate(s.size for s in sentences))
        blocks += [s.block[len(s.comments.encode()) :] for s, _ in zip(sentences, taken, strict=False)]
    for name in ("w4.rules", "w4-copy.rules"):
        Path(name).write_bytes(WORKLOADS["w4"].read_bytes())
    for size, chosen in zip(SIZES, (blocks[:2], blocks, blocks * 10), strict=True):
        names = [b"%d" % n for n in range(1, len(chosen))] + [b"last"]
        Path("old.conllu").write_bytes(
            b"".join(b"# sent_id = %s\n%s\n\n" % pair for pair in zip(names, chosen, strict=True))
        )
        steps = [
            ("old", "A", "ud1to2.rules"),
            (f"{size}-A", "B", "w4.rules"),
            (f"{size}-A", "C", WORKLOADS["w2"]),
        ]
        for source, name, rules in steps:
            treerewrite.load(rules).apply_file(f"{source}.conllu", f"{size}-{name}.conllu")
        export(f"{size}-A.conllu", f"{size}.txt", "text")


def row(name, commands):
    # `infer` ends with status 1 if it leaves even one of a corpus's changes out.
    run = partial(measure, quiet=True, statuses=(0, 1) if "infer" in name else (0,))
    run(*commands[0])
    costs = [run(*command) for command in commands]
    cells = [f"{cost.cpu:.2f} s, {cost.mebibytes:.0f} MiB" for cost in costs]
    print(f"| {name} | {' | '.join([*cells, '', ''][:3])} |", flush=True)


def spelt(command, size):
    words = shlex.split(command.replace("PATTERN", PATTERN))
    words += ["-j1"] * (words[0] not in WITHOUT_JOBS)
    return [
        "-m",
        "treerewrite",
        *(f"{size}-{word}.conllu" if word in ("A", "B", "C") else word for word in words),
    ]


def jobs(model):
    for command in COMMANDS:
        yield f"`{command.removesuffix(' -j1')}`", [spelt(command, size) for size in SIZES]
    for name, code in CALLS.items():
        start = "import os, treerewrite; rules = treerewrite.load('w4.rules')\n"
        yield f"Python: {name}", [["-c", f"{start}A = '{size}-A.conllu'\n{code}"] for size in SIZES]
    for command in WITHOUT_CORPUS:
        yield f"`{command.removesuffix(' -j1')}`", [["-m", "treerewrite", *command.split()]]
    yield "`infer A B`", [spelt("infer A B -j1", size) for size in SIZES[:2]]
    if model:
        yield (
            "`parse`",
            [["-m", "treerewrite", "parse", "-m", model, f"{size}.txt", "-j1"] for size in SIZES[:2]],
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--model", type=os.path.abspath, help="time `parse` too, with this model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A child starts with its parent's peak memory, so the parent must stay small.
        measure("-c", f"import sys; sys.path.insert(0, {str(HERE)!r}); import commands; commands.prepare()")
        print("| Job | Two sentences | 100,000 words | A million words |\n" + "|---" * 4 + "|")
        for name, commands in jobs(options.model):
            if not options.words or any(word in name for word in options.words):
                row(name, commands)
