"""Coverage-guided fuzzing of the reader and the rule parser. Anything but our own errors is a find.

Usage: pip install atheris; python tests/fuzz/fuzz.py reader|rules FOLDER -max_total_time=600

Compiled code gives the fuzzer no coverage. So run it with TREEREWRITE_PURE=1 first, which fills the folder with
inputs that reach far, and then without, which tries those and their mutations on the compiled engine.
"""

import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

import treerewrite.compiler.rules
import treerewrite.language.loader
import treerewrite.ruleset
from treerewrite.corpus.chunks import cut
from treerewrite.corpus.stitching import stitched
from treerewrite.ruleset.rewriting import Rewriter

sys.path.insert(0, str(Path(__file__).parent.parent))
from generators import PRELUDE, random_rules, random_sentence

EDITS = treerewrite.compile("""
rule drop { head h; dep d [deprel=det]; CHANGE h [Case=d.Case, lemma=d.form]; DELETE d }
rule grow { head h [upos=VERB]; ADD x [misc.SpaceAfter=No] above h }
rule move { head h; dep d [deprel=nmod:*] before h; MOVE phrase d after h; CHANGE d [deprel=obl] }
""")
SENTENCE = random_sentence(Random(4))


def reader(data):
    with suppress(treerewrite.TreerewriteError):
        for chunk in cut([data[:50], data[50:]], "fuzz"):
            written = b"".join(stitched(Rewriter(EDITS.program, trace=True)(chunk).passages))
            break
        else:
            return
        try:
            for again in cut([written], "written"):
                list(again.sentences())
        except treerewrite.DataError as error:
            raise AssertionError(f"what was written does not read back: {error}") from error


def rules(data):
    try:
        treerewrite.compile(data.decode(errors="replace"), name=folder / "fuzz.rules", within=[folder]).apply(
            SENTENCE
        )
    except treerewrite.TreerewriteError as error:
        str(error)


if __name__ == "__main__":
    target, folder = sys.argv.pop(1), Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for seed in range(40):
        if target == "reader":
            text = random_sentence(Random(seed))
            text = (
                "# global.columns = ID FORM LEMMA UPOS X:Y FEATS HEAD DEPREL DEPS MISC\n" * (seed < 5) + text
            )
        else:
            text = PRELUDE + "\n".join(random_rules(Random(seed), 1))
        (folder / f"seed{seed}").write_text(text, encoding="utf-8")
    if target == "rules":
        (folder / "all").write_text(
            'import "ud1to2.rules"\ntemplate t { wals 1A A -> B "c"; head x [form=/(?P<s>.)/] }\n'
            'rule r { "d"; match t; CHANGE x [form="{s}"]; yields t; promise idempotent\n'
            'example { a/X/0/root[lemma=b] } becomes "a"; counterexample { "/"/X/0/root } }'
        )
    # Our own finder loads the source of the engine, so `instrument_imports` would never see it.
    atheris.instrument_all()
    atheris.Setup(sys.argv, {"reader": reader, "rules": rules}[target])
    atheris.Fuzz()
