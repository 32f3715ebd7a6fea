"""Real treebanks, and the official validator's own test files."""

import lzma
import re
from itertools import pairwise

import pytest
from support import validator_errors

import treerewrite

# The line at which each file is refused. All the others hold usable trees, and are kept.
REFUSED = {
    "invalid-level1": {
        "columns-format": 4,
        "duplicate-id": 5,
        "empty-head": 4,
        "empty-sentence": 1,
        "id-starting-from-2": 9,
        "id-with-extra-0": 4,
        "invalid-line": 5,
        "invalid-range": 5,
        "invalid-word-id": 4,
        "invalid-word-interval": 5,
        "misindexed-empty-node": 5,
        "misordered-multiword": 7,
        "misplaced-comment-mid": 6,
        "misplaced-comment": 4,
        "misplaced-empty-node": 7,
        "misplaced-range": 7,
        "misplaced-word-interval": 7,
        "nan-id": 9,
        "nonsequential-empty-node-id": 5,
        "nonsequential-id": 5,
        "out-of-bounds-range": 7,
        "overlapping-multiword": 7,
        "overlapping-range": 7,
        "overlapping-word-interval": 7,
        "reversed-word-interval": 5,
        "tanl-broken": 16,
        "trailing-tab": 4,
        "word-id-sequence-2": 4,
        "word-id-sequence": 5,
    },
    "invalid-level2": {
        "cyclic-deps": 5,
        "extra-field": 4,
        "invalid-head": 5,
        "invalid-range-format": 5,
        "self-cycle-head": 5,
    },
}
PUD = ["ar", "cs", "de", "en", "es", "fi", "fr", "hi", "id", "it", "ko", "pl", "pt", "ru", "sv", "tr", "zh"]
V2 = [
    "de_gsd-ud-dev", "en_ewt-ud-dev", "en_ewt-ud-train", "en_gum-ud-dev", "he_htb-ud-dev", "id_gsd-r2.0-ud-train",
    "id_gsd-ud-dev", "id_gsd-ud-test", "nl_alpino-ud-dev", "nl_alpino-ud-test", "nl_lassysmall-ud-dev",
    "nl_lassysmall-ud-test", "pt_bosque-ud-dev", "pt_bosque-ud-test", "vi_vtb-ud-dev",
]  # fmt: skip


def workloads(data):
    return [treerewrite.load(path) for path in sorted((data.parent / "workloads").glob("w*.rules"))]


def unpadded(data):
    """Spaces at the edge of a cell are dropped on reading."""
    return re.sub(rb" *([\t\n]) *", rb"\1", data)


def test_each_validator_case_is_kept_or_refused_at_its_line(data, tmp_path):
    nothing = workloads(data)[0]
    change = treerewrite.compile("rule r { head x; ADD [head=x] }")
    cases = sorted((data / "conllu-cases").glob("*/*.conllu"))
    assert len(cases) > 80
    for case in cases:
        line = REFUSED.get(case.parent.name, {}).get(case.stem)
        if line:
            with pytest.raises(treerewrite.DataError, match=re.escape(f"{case}:{line}: ")):
                nothing.apply_file(case, tmp_path / "out")
            continue
        report = change.apply_file(case, tmp_path / "out")
        assert (tmp_path / "out").read_bytes().count(b"\tDUMMY\tDUMMY\t") == report.words
        nothing.apply_file(case, tmp_path / "out")
        given, kept = case.read_bytes(), (tmp_path / "out").read_bytes()
        assert list(filter(bytes.strip, unpadded(kept).splitlines())) == list(
            filter(bytes.strip, unpadded(given).splitlines())
        )
        assert kept == given or case.parent.name != "valid"


def test_every_treebank_comes_back_byte_for_byte(data, tmp_path):
    nothing = workloads(data)[0]
    treebanks = sorted((data / "ud").rglob("*.conllu.xz"))
    assert len(treebanks) > 80
    for treebank in treebanks:
        nothing.apply_file(treebank, tmp_path / "out", jobs=1)
        assert (tmp_path / "out").read_bytes() == lzma.decompress(treebank.read_bytes()), treebank


def glued(sentence):
    """The pairs of neighbouring tokens, neither of them punctuation, that have no space between."""
    tokens, covered = [], 0
    for row in (line.split("\t") for line in sentence.split("\n") if re.match(r"[\d-]+\t", line)):
        if "-" in row[0] or int(row[0]) > covered:
            tokens.append(row)
            covered = int(row[0].split("-")[-1])
    tight = (pair for pair in pairwise(tokens) if "SpaceAfter=No" in pair[0][9].split("|"))
    return {(one[1], other[1]) for one, other in tight if "PUNCT" not in (one[3], other[3])}


@pytest.mark.parametrize("name", [f"pud/{name}" for name in PUD] + [f"v2/{name}" for name in V2])
def test_the_workloads_add_no_validator_error_and_glue_no_words(data, name, request):
    """The validator is slow, so by default it sees a sample of the changed sentences. `--whole` gives it all."""
    text = lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode()
    header = "".join(re.findall(r"# global\.Entity.*\n", text)[:1])

    def errors(sentences):
        return validator_errors(header + "".join(s + "\n\n" for s in sentences), coref=bool(header))

    for rules in workloads(data)[1:]:
        pairs = zip(text.split("\n\n"), rules.apply(text).split("\n\n"), strict=True)
        changed = [(before, after) for before, after in pairs if before != after]
        for before, after in changed if name != "pud/zh" else ():
            # A token that dissolves leaves one of its own words where it stood.
            was, forms = glued(before), re.findall(r"^\d+-\d+\t(.*?)\t", before, re.MULTILINE)
            for left, right in glued(after) - was:
                assert any((a == left or a in forms) and (b == right or b in forms) for a, b in was), after
        sample = changed if request.config.getoption("whole") else changed[:: len(changed) // 25 + 1]
        assert not errors(after for _, after in sample) - errors(before for before, _ in sample)
