import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import conllu, rows, validator_errors
from tree_shapes import trees

from treerewrite.errors import DataError
from treerewrite.formats.sequences import read_actions, read_brackets
from treerewrite.formats.tree_lines import write_actions, write_brackets

CAT = conllu("the/DET/2/det cat/NOUN/3/nsubj sleeps/VERB/0/root )/PUNCT/3/punct")
AWKWARD = [
    "(",
    ")",
    "-LRB-",
    "&#40;",
    "&40;",
    "&",
    "a b",
    "a\xa0b",
    "REDUCE",
    "NT(x)",
    "|",
    "_",
    "#",
    ":-)",
    "x",
    "\\",
]
words = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=2).map("".join)


def test_brackets_and_actions(cli):
    assert cli("export", "--to", "brackets", input=CAT).out == (
        "(root (nsubj (det (DET the)) (NOUN cat)) (VERB sleeps) (punct (PUNCT -RRB-)))\n"
    )
    assert cli("export", "--to", "actions", input=CAT).out == (
        "NT(root) NT(nsubj) NT(det) GEN(the) REDUCE GEN(cat) REDUCE GEN(sleeps) "
        "NT(punct) GEN(-RRB-) REDUCE REDUCE\n"
    )


@given(trees() | trees(several_roots=True), st.data())
def test_any_tree_and_any_words_read_back(tree, data):
    forms, tags = ([data.draw(words) for _ in tree[0]] for _ in "ab")
    read = read_brackets(write_brackets(forms, tags, *tree))
    assert [(w.form, w.upos, w.head, w.deprel) for w in read] == list(zip(forms, tags, *tree, strict=True))
    read = read_actions(write_actions(forms, *tree))
    assert [(w.form, w.head, w.deprel) for w in read] == list(zip(forms, *tree, strict=True))


def test_no_backslash_hides_a_bracket_from_nltk():
    line = write_brackets(["\\", ":\\"], ["SYM", "X\\"], [0, 1], ["root", "dep"])
    assert line == "(root (SYM &#92;) (dep (X&#92; :&#92;)))"


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("brackets", "(TOP (root (X a)) (root (X b) (dep (X c))))\n"),
        ("actions", "NT(TOP) NT(root) GEN(a) REDUCE NT(root) GEN(b) NT(dep) GEN(c) REDUCE REDUCE REDUCE\n"),
    ],
)
def test_two_roots_make_one_tree_and_read_back(cli, kind, line):
    assert cli("export", "--to", kind, input=conllu("a/X/0/root b/X/0/root c/X/2/dep")).out == line
    back = cli("export", "--from", kind, input=line).out
    assert [row[6:8] for row in rows(back)] == [["0", "root"], ["0", "root"], ["2", "dep"]]


@pytest.mark.parametrize("around", ["{}", "( {})", "({})", "(ROOT {})"])
def test_roots_are_read_bare_or_as_other_tools_wrap_them(around):
    read = read_brackets(around.format("(root (X a)) (ROOT (X b))"))
    assert [(w.form, w.head, w.deprel) for w in read] == [("a", 0, "root"), ("b", 0, "ROOT")]


def test_a_tree_deeper_than_python_recurses():
    heads = list(range(3000))
    read = read_actions(write_actions(["a"] * 3000, heads, ["root"] + ["dep"] * 2999))
    assert [word.head for word in read] == heads


@pytest.mark.parametrize(("kind", "columns"), [("brackets", (1, 3, 6, 7)), ("actions", (1, 6, 7))])
@pytest.mark.parametrize("name", ["nl_alpino-ud-test", "vi_vtb-ud-dev"])
def test_treebanks_read_back(cli, data, kind, columns, name):
    path = data / "ud" / "v2" / f"{name}.conllu.xz"
    back = cli("export", "--from", kind, input=cli("export", "--to", kind, path).out).out
    gold = lzma.decompress(path.read_bytes()).decode()
    assert [[row[n] for n in columns] for row in rows(back)] == [
        [row[n] for n in columns] for row in rows(gold)
    ]


def test_what_is_read_back_is_valid_and_keeps_empty_lines(cli):
    lines = "(root (X a))\n\n(root (X b) (dep (X c)))\n"
    back = cli("export", "--from", "brackets", input=lines).out
    assert not validator_errors(back)
    assert cli("export", "--to", "brackets", input=back).out == lines


@pytest.mark.parametrize(
    ("read", "line", "message"),
    [
        (read_brackets, "(root (X a)", "never closed"),
        (read_brackets, "(root (X a)))", "character 13"),
        (read_brackets, "(root (X a) (X b))", "two words"),
        (read_brackets, "(S (NP (X a)) (VP (X b)))", "no word of its own"),
        (read_brackets, "plain text", "'plain'"),
        (read_brackets, "(root (X a) (TOP (dep (X b))))", "no word of its own"),
        (read_brackets, "( (X a))", "no label"),
        (read_brackets, "()", "no word of its own"),
        (read_actions, "GEN(a)", "not part of a tree"),
        (read_actions, "NT(root) SHIFT REDUCE", "'SHIFT'"),
    ],
)
def test_a_sequence_that_is_no_tree(read, line, message):
    with pytest.raises(DataError, match=message):
        read(line)


def test_the_error_names_the_line(cli):
    done = cli("export", "--from", "actions", input="NT(root) GEN(a) REDUCE\nREDUCE\n")
    assert (done.returncode, "<stdin>:2" in done.err) == (1, True)
