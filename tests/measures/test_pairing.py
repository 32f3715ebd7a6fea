"""Which sentences are taken for translations of each other."""

import pytest
from support import conllu

import treerewrite
from treerewrite.measures.pairing import PairingError

TREES = {"one": "a/X/0/root", "two": "a/X/0/root b/X/1/obj", "three": "a/X/0/root b/X/1/obj c/X/2/det"}


def treebank(*names):
    """Its sent_ids count from 1 whatever the order, as those of unrelated treebanks often do."""
    blocks = [
        f"# parallel_id = set/{name}\n" + conllu(TREES[name], str(n)) for n, name in enumerate(names, 1)
    ]
    return treerewrite.parse_text("".join(blocks))


def test_a_shuffled_copy_is_paired_by_parallel_id():
    ours, shuffled = treebank("one", "two", "three"), treebank("three", "one", "two")
    assert treerewrite.distance(ours, shuffled).mean == 0
    assert treerewrite.distance(ours, shuffled, by_position=True).mean > 0


def test_a_missing_translation_is_named():
    with pytest.raises(PairingError, match="lacks set/two"):
        treerewrite.distance(treebank("one", "two"), treebank("one", "three"))
