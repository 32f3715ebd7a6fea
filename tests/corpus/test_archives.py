"""Packed output is made chunk by chunk, and must read as one archive."""

import importlib

import pytest
from support import conllu

import treerewrite
from treerewrite.corpus import archives

DROP = treerewrite.compile("rule drop { head; dep d [deprel=det]; DELETE d }")
COUNT = 9000
BEFORE = "".join(conllu("the/DET/2/det cat/NOUN/0/root", f"s{n}") for n in range(COUNT))


def unpacked(path):
    return (
        importlib.import_module(archives._FORMATS[path.suffix].module).decompress(path.read_bytes()).decode()
    )


@pytest.mark.parametrize("ending", archives.ENDINGS)
def test_the_same_bytes_from_any_number_of_workers(tmp_path, ending):
    source, one, two = (tmp_path / name for name in ("in.conllu", f"1.conllu{ending}", f"2.conllu{ending}"))
    source.write_text(BEFORE)
    DROP.apply_file(source, one, jobs=1)
    DROP.apply_file(source, two, jobs=2)
    assert one.read_bytes() == two.read_bytes()
    assert unpacked(one) == DROP.apply(BEFORE)
    treerewrite.export(one, tmp_path / f"words{ending}", "text", jobs=2)
    assert unpacked(tmp_path / f"words{ending}") == "cat\n" * COUNT


@pytest.mark.parametrize("ending", archives.ENDINGS)
def test_nothing_is_an_archive_too_and_half_of_one_is_refused(tmp_path, ending):
    packed = tmp_path / f"out.conllu{ending}"
    (tmp_path / "empty.conllu").write_text("")
    DROP.apply_file(tmp_path / "empty.conllu", packed)
    assert packed.stat().st_size > 0
    assert unpacked(packed) == ""
    packed.write_bytes(archives.pack(ending, BEFORE.encode())[:-20])
    with pytest.raises(treerewrite.DataError, match="truncated"):
        list(treerewrite.read_sentences(packed))
