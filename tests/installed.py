"""Run from outside the checkout, on an installed wheel: the engine is compiled, and the bundled rules work."""

import subprocess
import sys

import treerewrite
from treerewrite.resources import EXAMPLES, PACKAGE


def output(*arguments):
    command = [sys.executable, "-m", "treerewrite", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


if __name__ == "__main__":
    sample = EXAMPLES / "possession.conllu"
    assert EXAMPLES.parent == PACKAGE, f"{PACKAGE} is a checkout"
    assert "(compiled engine)" in output("--version")
    assert "\tDUMMY\tDUMMY\tVERB\t" in output("apply", "ar2nl.rules", sample)
    assert treerewrite.distance(sample, sample, rules="ar2nl.rules").mean > 0
