import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import brief, conllu, rows, table
from tree_shapes import crossing, heads_above, trees

from treerewrite.errors import TreerewriteError
from treerewrite.formats.projective import SCHEMES, lift, lower

HEARING = "a/DET/2/det hearing/NOUN/3/nsubj starts/VERB/0/root on/ADP/5/case it/PRON/2/nmod"


@pytest.mark.parametrize(
    ("scheme", "passed", "lifted"),
    [
        ("exact", "nsubj", "nmod↑nsubj"),
        ("head", "nsubj", "nmod↑nsubj"),
        ("path", "nsubj↓", "nmod↑"),
        ("head+path", "nsubj↓", "nmod↑nsubj"),
    ],
)
def test_each_scheme_marks_and_restores(cli, scheme, passed, lifted):
    out = cli("projectivise", "--scheme", scheme, input=conllu(HEARING)).out
    assert (
        brief(out)
        == f"a/DET/2/det hearing/NOUN/3/{passed} starts/VERB/0/root on/ADP/5/case it/PRON/3/{lifted}"
    )
    assert cli("deprojectivise", input=out).out == conllu(HEARING)


def test_exact_counts_where_the_head_scheme_guesses_wrong():
    tree = [3, 3, 0, 2], ["obl", "obl", "root", "acl"]
    assert lift(*tree)[1][3] == "acl↑obl↑2"
    assert lower(*lift(*tree, "head"))[0] == [3, 3, 0, 1]


@given(trees(), st.sampled_from(SCHEMES))
def test_no_arcs_cross_after_lifting(tree, scheme):
    heads, deprels = lift(*tree, scheme)
    assert not crossing(heads)
    assert lower(heads, deprels)[1] == tree[1]
    assert crossing(tree[0]) or (heads, deprels) == tree


@given(trees() | trees(several_roots=True))
def test_exact_is_always_undone(tree):
    assert lower(*lift(*tree)) == tree


@given(trees(labels=["a", "b↓", "a↑", "b↑a", "a↑b↓", "a↑b↑2", "a↑a↑0", "a↑a↑x", "↑"]))
def test_any_marks_of_a_parser_leave_a_tree(tree):
    heads, deprels = lower(*tree)
    assert not set("↑↓") & set("".join(deprels))
    assert heads.count(0) == 1
    for word in range(1, len(heads) + 1):
        for _ in heads:
            word = word and heads[word - 1]
        assert word == 0


def test_a_word_is_not_attached_in_another_clause(cli):
    parsed = (
        "I/PRON/2/nsubj read/VERB/0/root books/NOUN/2/obj and/CCONJ/6/cc "
        "she/PRON/6/nsubj sleeps/VERB/2/conj home/NOUN/6/nmod↑obj"
    )
    assert brief(cli("deprojectivise", input=conllu(parsed)).out) == parsed.replace("↑obj", "")


def test_a_count_that_is_too_high_takes_the_last_that_fits():
    assert lower([3, 3, 0, 3], ["obl", "obl", "root", "acl↑obl↑5"])[0] == [3, 3, 0, 2]


@given(trees(labels=["a", "b", "b↓", "a↑", "b↑a", "a↑b↓", "a↑b↑2"]))
def test_a_word_only_goes_down_from_its_head(tree):
    lowered = lower(*tree)[0]
    for word, head in enumerate(tree[0], 1):
        assert head in heads_above(lowered, word)


@pytest.mark.parametrize("scheme", ["exact", "head"])
def test_a_word_finds_a_head_that_was_lifted_further(scheme):
    heads = [3, 4, 0, 1]
    tree = heads, [f"r{word}" if head else "root" for word, head in enumerate(heads, 1)]
    assert lower(*lift(*tree, scheme)) == tree


def test_an_unknown_scheme_is_named():
    with pytest.raises(TreerewriteError, match="Did you mean 'head'"):
        lift([0], ["root"], "haed")


def test_other_columns_and_lines_stay(cli):
    text = "# global.columns = ID HEAD FORM DEPREL NOTE\n" + table(
        "1-2 _ ab _ _\n1 2 a nsubj x\n2 0 b root y\n2.1 _ e _ _\n3 1 c acl z"
    )
    out = cli("projectivise", input=text).out
    assert out == text.replace("3\t1\tc\tacl", "3\t2\tc\tacl↑nsubj")
    assert cli("deprojectivise", input=out).out == text


@pytest.mark.parametrize("name", ["nl_alpino-ud-test", "de_gsd-ud-dev"])
def test_dutch_and_german_come_back(cli, data, name):
    path = data / "ud" / "v2" / f"{name}.conllu.xz"
    text = lzma.decompress(path.read_bytes()).decode()
    lifted = cli("projectivise", path).out
    assert "↑" in lifted
    assert cli("deprojectivise", input=lifted).out == text
    guessed = cli("deprojectivise", input=cli("projectivise", "--scheme", "head", path).out).out
    assert sum(a == b for a, b in zip(rows(guessed), rows(text), strict=True)) > 0.99 * len(rows(text))


def test_a_fault_names_its_line_and_leaves_no_file(cli, tmp_path):
    done = cli("projectivise", "-o", tmp_path / "out", input=conllu(HEARING) + conllu("a/X/7/root"))
    assert done.returncode == 1
    assert "<stdin>:7" in done.err
    assert not list(tmp_path.iterdir())
