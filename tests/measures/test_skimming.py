"""The shortcut past the reader must never accept what the reader refuses, nor read it otherwise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import table

from treerewrite import DataError
from treerewrite.corpus.chunks import cut, read_chunks
from treerewrite.corpus.treebank import Batch
from treerewrite.measures.edit_distance.forest import assemble
from treerewrite.measures.edit_distance.skimming import skim
from treerewrite.measures.edit_distance.stages import read_stages
from treerewrite.measures.shapes import LABELS, Shape

SAMPLE = (
    table("""
    # sent_id = s1
    0.1 _ _ _ _ _ _ _ _ _
    1-2 del _ _ _ _ _ _ _ _
    1 de de ADP p _ 3 case _ _
    2 él él DET d _ 3 det:x _ _
    3 mar mar NOUN n _ 0 root _ _
    3.1 _ _ _ _ _ _ _ _ _
    3.2 _ _ _ _ _ _ _ _ _
    4 . . PUNCT . _ 3 punct _ _
    """)
    + table("1 a a X x _ 0 root _ _\n2 b b X x _ 1 det _ _")
).encode()
shapes = st.builds(
    Shape, label=st.sampled_from([name for name in LABELS if "+" not in name]), punctuation=st.booleans()
)


def seen(read, shape):
    forest = assemble([read.trees], shape)
    names = {code: name for name, code in forest.codes.items()}
    nodes = slice(forest.starts[-1])
    labels = [names[code] for code in forest.label[0, nodes]]
    return (
        read.ids,
        forest.sizes.tolist(),
        forest.left[0, nodes].tolist(),
        forest.words[nodes].tolist(),
        labels,
    )


def agrees(chunk, shape):
    """Whether the shortcut took the chunk."""
    quick = skim(chunk, shape)
    if quick:
        assert seen(quick, shape) == seen(read_stages(shape, [], Batch(chunk)), shape)
    return bool(quick)


@given(shapes, st.sampled_from([b"\n", b"\r\n"]))
def test_takes_ordinary_files(shape, line_end):
    assert agrees(next(cut([SAMPLE.replace(b"\n", line_end)], "x")), shape)


PIECES = [b"", b"\t", b"\n", b"\n\n", b"\r", b" ", b"#", b"-", b".", b"\0", b"\xff", b"\x0b", b"_", b"100000"]
PIECES += [b"%d" % digit for digit in range(6)]


def test_every_single_slip():
    taken = 0
    for at in range(len(SAMPLE)):
        for damaged in {SAMPLE[:at] + piece + SAMPLE[at + gone :] for piece in PIECES for gone in (0, 1)}:
            taken += sum(agrees(chunk, Shape()) for chunk in cut([damaged], "x"))
    assert taken > len(SAMPLE)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 40), st.sampled_from(PIECES))), shapes)
def test_many_slips(slips, shape):
    damaged = SAMPLE
    for at, gone, piece in slips:
        damaged = damaged[:at] + piece + damaged[at + gone :]
    for chunk in cut([damaged], "x"):
        agrees(chunk, shape)


def test_the_validators_cases(data):
    taken = 0
    for path in sorted((data / "conllu-cases").glob("*/*.conllu")):
        try:
            chunks = list(read_chunks(path))
        except DataError:
            continue
        taken += sum(agrees(chunk, Shape(label="form")) for chunk in chunks)
    assert taken > 20


@pytest.mark.parametrize("name", ["en_ewt-ud-dev", "he_htb-ud-dev"])
def test_takes_real_treebanks(data, name):
    chunks = list(read_chunks(data / "ud" / "v2" / f"{name}.conllu.xz"))
    assert all(agrees(chunk, Shape(label="lemma", punctuation=False)) for chunk in chunks[:3])
