"""Times `export` and `projectivise` beside Udapi and, given a model, `parse` beside UDPipe's own pipeline.

    python benchmarks/formats.py [--model en.udpipe]

Whole commands are timed on one core, and the best run of each is reported in seconds of CPU.
"""

import argparse
import tempfile
from pathlib import Path

from apply import DATA, best, measure, write_corpus

from treerewrite.formats.writers import FORMATS

UDAPI = """
import gc, os, sys
from udapi.block.transform.deproj import Deproj
from udapi.block.transform.proj import Proj
from udapi.core.document import Document
job, source, target = sys.argv[1:]
gc.disable()
document = Document(source)
if job.endswith("projectivise"):
    (Proj() if job == "projectivise" else Deproj()).process_document(document)
    document.store_conllu(target)
else:
    with open(target, "w") as out:
        for tree in document.trees:
            if job == "text":
                words = [w.form for w in tree.descendants]
            else:
                words = [f"{w.form}|{w.lemma}|{w.upos}|{w.deprel}" for w in tree.descendants]
            print(" ".join(words), file=out)
os._exit(0)
"""
UDPIPE = """
import sys
from ufal.udpipe import Model, Pipeline
model = Model.load(sys.argv[1])
pipeline = Pipeline(model, "tokenizer=presegmented", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
open(sys.argv[3], "w").write(pipeline.process(open(sys.argv[2]).read()))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="a UDPipe model for English")
    parser.add_argument("--copies", type=int, default=6, help="of PUD; six are a million words")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus, lifted, text, output = (
            Path(folder, name) for name in ("a.conllu", "b.conllu", "text", "out")
        )

        def row(name, ours, *peer):
            costs = [best(options.runs, output, "-m", "treerewrite", *ours, "-j1", "-o", output).cpu]
            costs += [best(options.runs, output, "-c", *peer, output).cpu] if peer else []
            print(f"{name:16}" + "".join(f"{cost:12.2f}" for cost in costs), flush=True)

        write_corpus(corpus, options.copies)
        print(f"{'':16}{'treerewrite':>12}{'peer':>12}")
        for name in FORMATS:
            peer = (UDAPI, name, corpus) if name in ("text", "factors") else ()
            row(name, ("export", "--to", name, corpus), *peer)
        row("projectivise", ("projectivise", corpus), UDAPI, "projectivise", corpus)
        output.rename(lifted)  # The peer's own, for it to undo.
        measure("-m", "treerewrite", "projectivise", corpus, "-o", corpus)
        row("deprojectivise", ("deprojectivise", corpus), UDAPI, "deprojectivise", lifted)
        if options.model:
            english = DATA / "ud" / "v2" / "en_ewt-ud-dev.conllu.xz"
            measure("-m", "treerewrite", "export", "--to", "text", "--detokenised", english, "-o", text)
            row("parse", ("parse", "--model", options.model, text), UDPIPE, options.model, text)


if __name__ == "__main__":
    main()
