"""Compiled code must not crash, hang, or keep Ctrl-C waiting, whatever it is given."""

import signal
import subprocess
import sys
from random import Random

import psutil
import pytest
from generators import random_sentence
from hypothesis import given, settings
from hypothesis import strategies as st
from support import conllu, rows

import treerewrite
from treerewrite.trees import faults
from treerewrite.trees.layout import PLAIN
from treerewrite.trees.reader import Reader
from treerewrite.trees.writer import write_sentence

EDITS = treerewrite.compile("""
rule drop { head h; dep d [deprel=det]; CHANGE h [Case=d.Case]; DELETE d }
rule grow { head h [upos=VERB]; ADD x [head=h, misc.SpaceAfter=No] after h }
rule move { head h; dep d [deprel=nmod:*] before h; MOVE phrase d after h; CHANGE d [deprel=obl] }
""")
PIECES = [b"\t", b"\n", b"\n\n", b"#", b"0", b"1", b"7", b"-", b".", b":", b"|", b"_", b" ", b"\r", b"\0"]
PIECES += [b"\xff", b"\xc3", b"\xef\xbb\xbf", b"9" * 30, b""]


def chain(size, rare=()):
    return conllu(
        " ".join(f"{'rare' if n in rare else 'w'}/X/{n}/{'dep' if n else 'root'}" for n in range(size))
    )


@settings(max_examples=10 * settings().max_examples)
@given(st.integers(0, 2**48).map(Random))
def test_the_reader_takes_just_what_has_no_fault(random):
    data = random_sentence(random).encode()
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        data = data[:at] + random.choice(PIECES) + data[at + random.randint(0, 2) :]
    reader = Reader(data + b"\n\n")
    while True:
        try:
            sentence = reader.read()
        except treerewrite.DataError:
            continue
        if sentence is None:
            break
        faults.refuse(sentence.block.replace(b"\r", b"?"), PLAIN)  # Within a tree, CR is only a character.
        assert sentence.size or all(line.startswith(b"#") for line in sentence.block.split(b"\n"))
        try:
            EDITS.run(sentence)
        except treerewrite.ActionError:
            continue
        assert Reader(write_sentence(sentence) + b"\n\n").read().size == sentence.tree.length


@pytest.mark.parametrize("column", [0, 6])
def test_a_number_of_thirty_digits(column):
    cells = ["1", "a", "_", "X", "_", "_", "0", "root", "_", "_"]
    cells[column] = "9" * 30
    with pytest.raises(treerewrite.DataError, match="9" * 30):
        EDITS.apply("\t".join(cells) + "\n")


def test_a_chain_of_fifty_thousand_words():
    (sentence,) = treerewrite.parse_text(chain(50_000, rare={40_000}))
    rules = treerewrite.compile("""
        rule anywhere { head h; word x [form=rare] }
        rule below { head h; descendant x [form=rare] }
        rule beside { head h; word x [form=rare] before phrase h }
        rule turn { head h [form=rare]; parent p; MOVE phrase h before p }
    """)
    assert rules.run(sentence) == {0: 49_999, 1: 40_000, 2: 9_999, 3: 1}
    assert rows(write_sentence(sentence).decode())[39_999][1] == "rare"
    assert treerewrite.stats([sentence]).non_projective_arcs == 0


def zigzag(size):
    """A deep tree with many keyroots, whichever way it is read: the worst for the edit distance."""
    middle = size // 2
    spine = [middle + (n + 1) // 2 * 2 * (-1) ** n for n in range(size // 2 - 2)]
    heads = dict(zip(spine, [0, *spine], strict=False))
    return conllu(
        " ".join(f"w/X/{heads.get(n, n - 1 if n - 1 in heads else middle)}/dep" for n in range(1, size + 1))
    )


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (lambda: zigzag(1800), ["distance", "in.conllu", "in.conllu"]),
        (
            lambda: chain(130) * 3000,
            ["search", "-c", "head h; no { word a; word b [form=a.upos] }", "in.conllu"],
        ),
        (
            lambda: conllu(" ".join(["w/X/0/root"] + ["w/X/1/dep"] * 49_000)),
            ["apply", "r.rules", "in.conllu"],
        ),
    ],
    ids=["distance", "search", "apply"],
)
def test_ctrl_c_stops_a_long_computation(tmp_path, text, arguments):
    (tmp_path / "in.conllu").write_text(text())
    (tmp_path / "r.rules").write_text("rule r { head h; dep a; no dep [form=a.upos] }")
    process = subprocess.Popen(
        [sys.executable, "-m", "treerewrite", *arguments, "-j1"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        busy = psutil.Process(process.pid)
        while process.poll() is None and busy.cpu_times().user < 2:
            psutil.wait_procs([busy], timeout=0.05)
        process.send_signal(signal.SIGINT)
        # Left alone, each would go on for far longer than this.
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"Interrupted.\n", 130)
    finally:
        process.kill()
