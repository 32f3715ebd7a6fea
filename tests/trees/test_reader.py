"""Files as people really have them, and files that are broken."""

import gzip
import lzma
import pickle
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import brief, conllu, rows, table

import treerewrite
from treerewrite.corpus import chunks

DROP = treerewrite.compile("rule drop { head; dep d [deprel=det]; DELETE d }")
NOTHING = treerewrite.compile("")
ONE = conllu("the/DET/2/det café/NOUN/0/root", "one")
TWO = conllu("go/VERB/0/root", "two")
CLEAN = ONE + TWO
EXPECTED = conllu("café/NOUN/0/root", "one") + TWO


def through_file(tmp_path, data, rules=DROP, name="in.conllu", **options):
    (tmp_path / name).write_bytes(data)
    rules.apply_file(tmp_path / name, tmp_path / "out.conllu", **options)
    return (tmp_path / "out.conllu").read_bytes().decode(errors="replace")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        "\ufeff" + ONE + "\ufeff" + TWO,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN[:-1],
        CLEAN[:-2],
        "\n \n" + ONE + "\n\n" + TWO + "\n\n \t",
        CLEAN.replace("\n\n", "\n  \n"),
        CLEAN.replace("\n\n", "\r\n" + "\t" * 9 + "\r\n"),
    ],
)
def test_saved_another_way_gives_the_same(tmp_path, text):
    assert through_file(tmp_path, text.encode()) == EXPECTED
    assert DROP.apply(text) == EXPECTED


@given(st.lists(st.integers(3, 40), min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_where_a_read_ends_makes_no_difference(sizes, newline):
    data = ("\ufeff\n" + ONE + " \n\n" + TWO + ONE).replace("\n", newline).encode()
    pieces = []
    while data:
        size = sizes[len(pieces) % len(sizes)]
        pieces.append(data[:size])
        data = data[size:]
    found = [(s.line, s.block) for chunk in chunks.cut(pieces, "f") for s in chunk.sentences()]
    assert found == [(2, ONE.strip().encode()), (9, TWO.strip().encode()), (13, ONE.strip().encode())]


@pytest.mark.parametrize("text", ["", "\n\n", "\ufeff"])
def test_an_empty_file(tmp_path, text):
    assert through_file(tmp_path, text.encode()) == ""


@pytest.mark.parametrize(
    "comments", ["", "# newdoc\n", "# sentid 7\n#\n", "# a note by itself\n\n", "# a\ttab\n"]
)
def test_comments_of_any_kind_are_kept(comments):
    assert DROP.apply(comments + conllu("the/DET/2/det a/X/0/root")) == comments + conllu("a/X/0/root")


@pytest.mark.parametrize(
    "form", ["_", "#", "a b", "a  b", "a\u00a0b", "a\u2028b", "a\x85b", "e\u0301", "a\x0cb", '"']
)
def test_odd_forms_are_kept(form):
    before = f"# text = the {form}\n1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_\n2\t{form}\t{form}\tX\t_\t_\t0\troot\t_\t_\n\n"
    assert DROP.apply(before) == f"# text = {form}\n1\t{form}\t{form}\tX\t_\t_\t0\troot\t_\t_\n\n"


def test_flaws_that_leave_a_tree_pass_and_rules_apply():
    flawed = conllu("the/ART/2/det/Z=1|A=2 a/noun/0/ROOT the/DET/4/det b/X/0/root c/X/4/dobj")
    assert brief(DROP.apply(flawed)) == "a/noun/0/ROOT b/X/0/root c/X/2/dobj"
    join = treerewrite.compile(
        "rule r { head a [deprel=ROOT]; word b [deprel=root]; CHANGE b [head=a, deprel=conj] }"
    )
    assert rows(join.apply(flawed))[3][6:8] == ["2", "conj"]


def test_malformed_deps_are_left_alone():
    text = table("1 the _ X _ _ 2 det 2:det _\n2 a _ X _ _ 0 root junk _\n3 b _ X _ _ 2 obj 9:obj _")
    assert [row[8] for row in rows(DROP.apply(text))] == ["junk", "9:obj"]


def test_conll_x_keeps_its_projective_heads():
    text = table("1 the _ D DT _ 2 det 2 det\n2 cat _ N NN sg|nom 3 SBJ 3 SBJ\n3 sat _ V VB _ 0 ROOT 0 ROOT")
    assert DROP.apply(text) == table("1 cat _ N NN sg|nom 2 SBJ 2 SBJ\n2 sat _ V VB _ 0 ROOT 0 ROOT")


def test_extra_columns_travel_with_their_word():
    header = "# global.columns = FORM ID PARSEME:MWE UPOS HEAD DEPREL\n"
    text = table(header + "a 1 * DET 2 det\nnap 2 1:LVC NOUN 3 obj\ntake 3 1 VERB 0 root")
    rules = treerewrite.compile("rule r { head v; dep o [deprel=obj]; MOVE v before phrase o; ADD [head=v] }")
    after = "DUMMY 1 * X 2 dep\ntake 2 1:LVC VERB 0 root\na 3 * DET 4 det\nnap 4 1 NOUN 2 obj"
    assert rules.apply(text * 2) == table(header + after) * 2
    with pytest.raises(treerewrite.ActionError, match="FEATS"):
        treerewrite.compile("rule r { head x; CHANGE x [Case=Nom] }").apply(text)


def test_files_with_different_columns_are_not_mixed(tmp_path):
    (tmp_path / "a.conllu").write_text(TWO)
    (tmp_path / "b.conllu").write_text(table("# global.columns = ID HEAD DEPREL\n1 0 root"))
    with pytest.raises(treerewrite.TreerewriteError, match="other columns"):
        DROP.apply_file(tmp_path, tmp_path / "out")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "cp1252"])
def test_other_encodings_need_naming(tmp_path, encoding):
    assert through_file(tmp_path, CLEAN.encode(encoding), encoding=encoding) == EXPECTED
    with pytest.raises(treerewrite.DataError, match="--encoding") as caught:
        through_file(tmp_path, CLEAN.encode(encoding))
    assert caught.value.line == (1 if encoding == "utf-16" else 2)


def test_wrong_bytes_in_a_named_encoding(tmp_path):
    with pytest.raises(treerewrite.DataError, match=r"in\.conllu:40002: .*not ascii"):
        through_file(tmp_path, (TWO * 10_000 + ONE).encode(), encoding="ascii")
    with pytest.raises(treerewrite.TreerewriteError, match="no text encoding"):
        through_file(tmp_path, b"", encoding="rot13")


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("1 a _ X _ _ 0 root _", 1, "9 columns, not 10"),
        ("1 a _ X _ _ 0 root _ _ 2\nb _ X _ _ 1 dep _ _", 1, "11 columns"),
        ("1 a _ X _ _ 0 root _ _\n2 b _ X\n_ 1 dep _ _ _", 2, "4 columns"),
        ("1 a _ X _ _ 0 root _ _\n3 b _ X _ _ 1 dep _ _", 2, "ID 3 where 2 is due"),
        ("1 a _ X _ _ 0 root _ _\n1 b _ X _ _ 1 dep _ _", 2, "ID 1 is repeated"),
        ("١ a _ X _ _ 0 root _ _", 1, "the ID '١'"),
        ("1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 3 dep _ _", 2, "HEAD 3 is out of range"),
        ("1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 999 dep _ _", 2, "HEAD 999 is out of range"),
        ("1 a _ X _ _ 0 root _ _\n2 b _ X _ _ -1 dep _ _", 2, "HEAD '-1'"),
        ("1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 3 dep _ _\n3 c _ X _ _ 2 dep _ _", 2, "cycle: 2 -> 3 -> 2"),
        ("1 a _ X _ _ 2 dep _ _\n2 b _ X _ _ 1 dep _ _", 1, "no root"),
        ("1-3 ab _ _ _ _ _ _ _ _\n1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 1 dep _ _", 1, "range ends at 3"),
        ("0.1 a _ _ _ _ _ _ _ _", 1, "no words"),
        ("1 a _ X _ _ 0 root _ _\n# sent_id = next", 2, "blank line missing"),
    ],
)
def test_a_broken_sentence_is_refused_with_its_place(tmp_path, lines, line, cause):
    with pytest.raises(treerewrite.DataError, match=cause) as caught:
        through_file(tmp_path, (ONE + "\n# sent_id = bad\n" + table(lines)).encode(), NOTHING)
    assert f"in.conllu:{line + 7}: sentence bad: " in str(pickle.loads(pickle.dumps(caught.value)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ONE.replace("\t", "    "), "spaces stand where tabs should"),
        (ONE.replace("\n", "\r"), "carriage return"),
        ("Just some running text.\n", "a line for each word"),
    ],
)
def test_the_cause_is_named(text, cause):
    with pytest.raises(treerewrite.DataError, match=cause):
        NOTHING.apply(text)


@pytest.mark.parametrize(("pack", "name"), [(gzip.compress, "in.conllu.gz"), (lzma.compress, "in.conllu.xz")])
def test_archives(tmp_path, pack, name):
    packed = pack(CLEAN.encode())
    assert through_file(tmp_path, packed, name=name) == EXPECTED
    with pytest.raises(treerewrite.DataError, match=f"{name}:1: .*truncated"):
        through_file(tmp_path, packed[:-12], name=name)
    with pytest.raises(treerewrite.DataError, match="cannot be read"):
        through_file(tmp_path, CLEAN.encode(), name=name)


def test_on_error_keep_copies_and_reports(tmp_path):
    broken, failing = "1\tbroken\n\n", conllu("a/X/2/dep b/X/0/root c/X/2/dep", "fails")
    rules = treerewrite.compile("rule r { head x [deprel=root]; dep; CHANGE x [Case=Nom]; DELETE x }")
    errors = []
    result = through_file(
        tmp_path, (broken + failing + ONE).encode(), rules, on_error="keep", on_kept=errors.append
    )
    assert result == broken + failing + conllu("the/DET/0/root", "one")
    assert [(type(error), error.line) for error in errors] == [
        (treerewrite.DataError, 1),
        (treerewrite.ActionError, 3),
    ]


def test_no_blank_line_is_refused_before_all_is_read():
    pieces = iter(repeat(TWO[:-1].encode() * 4000, 4000))
    with pytest.raises(treerewrite.DataError, match=r"no blank line in 8 MiB.*blank line missing"):
        list(chunks.cut(pieces, "endless"))
    assert len(list(pieces)) > 3900


@pytest.mark.parametrize("shape", ["chain", "flat"])
def test_five_thousand_words(shape):
    words = [
        f"w{n}/NOUN/{n - 1 if shape == 'chain' else 1}/{'det' if n % 2 else 'nmod'}" for n in range(2, 5001)
    ]
    text = conllu(" ".join(["w1/NOUN/0/root", *words]), "long")
    assert len(rows(DROP.apply(text))) == 2501
    grow = treerewrite.compile("rule r { head h; dep d [deprel=nmod]; ADD x [head=d]; MOVE x after h }")
    assert len(rows(grow.apply(text))) == 7500


def test_the_limit_on_words():
    with pytest.raises(treerewrite.DataError, match="more than 50,000 words"):
        NOTHING.apply(conllu(" ".join(["a/X/0/root"] + ["a/X/1/dep"] * 50_000)))
