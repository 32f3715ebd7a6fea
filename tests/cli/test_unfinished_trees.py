"""Treebanks that are still being made: words without a head, bad sentences, and files in subfolders."""

import json

import pytest
from support import brief, conllu, rows, table

import treerewrite

WHOLE = conllu("Cows/NOUN/2/nsubj moo/VERB/0/root", "one")
PARTLY = conllu("Hens/NOUN/2/nsubj cluck/VERB/0/root !/PUNCT/_/_", "two")
TAGGED = conllu("the/DET/_/_ bees/NOUN/_/_ hum/VERB/_/_", "three")
BROKEN = conllu("Ants/NOUN/9/nsubj dig/VERB/0/root", "four")


def run(rule, text):
    return treerewrite.compile(f"rule r {{ {rule} }}").apply(text)


@pytest.mark.parametrize(
    ("rule", "text", "after"),
    [
        ("head x [form=bees]; CHANGE x [form=wasps]", TAGGED, "the/DET/_/_ wasps/NOUN/_/_ hum/VERB/_/_"),
        ("head x [upos=DET]; DELETE x", TAGGED, "bees/NOUN/_/_ hum/VERB/_/_"),
        ("head x [upos=NOUN]; word y [upos=DET]; CHANGE y [head=x]", TAGGED, "the/DET/2/dep bees/NOUN/_/_ hum/VERB/_/_"),
        ("head x [upos=VERB]; CHANGE x [deprel=root]", TAGGED, "the/DET/_/_ bees/NOUN/_/_ hum/VERB/0/root"),
        ("head x [upos=DET]; ADD [form=all] above x", TAGGED, "all/X/_/_ the/DET/1/dep bees/NOUN/_/_ hum/VERB/_/_"),
        ("head x [upos=NOUN]; DELETE x", PARTLY, "cluck/VERB/0/root !/PUNCT/_/_"),
        (
            "head x [!deprel]; word y [deprel=root]; CHANGE x [head=y, deprel=punct]",
            PARTLY,
            "Hens/NOUN/2/nsubj cluck/VERB/0/root !/PUNCT/2/punct",
        ),
        (
            "head x [form=a]; DELETE x",
            conllu("a/X/_/_ b/X/1/obj c/X/1/obj d/X/0/root"),
            "b/X/_/obj c/X/_/obj d/X/0/root",
        ),
    ],
)  # fmt: skip
def test_rules_work_on_words_without_a_head(rule, text, after):
    assert brief(run(rule, text)) == after


def test_a_sentence_gets_no_second_root():
    with pytest.raises(treerewrite.ActionError, match="cannot be the root, as 'cluck'"):
        run("head x [upos=PUNCT]; CHANGE x [deprel=root]", PARTLY)


def test_a_word_that_is_attached_joins_the_graph():
    text = table("1 go go VERB _ _ 0 root 0:root _\n2 ! ! PUNCT _ _ _ _ _ _")
    result = run("head x [upos=VERB]; word y; CHANGE y [head=x, deprel=punct]", text)
    assert rows(result)[1][6:9] == ["1", "punct", "1:punct"]


def test_token_lists_keep_their_missing_heads():
    import conllu as library

    result = treerewrite.compile("rule r { head x [upos=DET]; DELETE x }").apply(library.parse(TAGGED)[0])
    assert [(token["id"], token["head"]) for token in result] == [(1, None), (2, None)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "draft.conllu").write_text(WHOLE + PARTLY + TAGGED)
    (tmp_path / "r.rules").write_text("rule r { head x [upos=NOUN]; CHANGE x [upos=PROPN] }")
    return tmp_path


def test_commands_that_need_no_tree_read_a_draft(cli, folder):
    assert cli("search", "[upos=NOUN]", "draft.conllu", "-c").out == "3\n"
    assert json.loads(cli("stats", "draft.conllu", "--json").out)["words"] == 8
    assert "3 of 3 sentences would change" in cli("diff", "r.rules", "draft.conllu").out
    assert cli("export", "--to", "text", "draft.conllu").out.endswith("the bees hum\n")
    assert cli("show", "draft.conllu", "-s", "three").out.count("?") == 3
    assert cli("show", "draft.conllu", "-s", "two", "--to", "svg").out.count('class="arc') == 2
    assert cli("test", "r.rules", "--corpus", "draft.conllu").returncode == 0
    done = cli("apply", "r.rules", "draft.conllu")
    assert (done.returncode, done.err) == (0, "2 of 3 sentences have no whole tree: a HEAD is '_'.\n")


def test_a_printed_example_compiles_and_reads_the_same(cli):
    other = conllu("Ptáci/Noun/2/Obj pějí/N(x)/0/Pred /_/2/mod@relcl !/_/_/_".replace(" /", " a/"))
    example = cli("show", "--to", "example", input=other).out
    rules = treerewrite.compile(f"rule r {{ head x\n{example}}}")
    words = rules.file.rules[0].examples[0].words
    assert " ".join(f"{w.form}/{w.upos}/{w.head}/{w.deprel}" for w in words) == brief(other).replace(
        "/_/_/_", "/_/None/_"
    )


@pytest.mark.parametrize(
    "command",
    [
        "distance draft.conllu",
        "score draft.conllu",
        "projectivise",
        "export --to brackets",
        "infer draft.conllu",
    ],
)
def test_commands_that_need_a_tree_name_the_sentence(cli, folder, command):
    done = cli(*command.split(), "draft.conllu")
    assert done.returncode == 1
    assert "draft.conllu:10: sentence two: '!' (word 3) has no head yet" in done.err


@pytest.mark.parametrize(
    "command",
    [
        "search [upos=NOUN]", "show", "stats", "diff r.rules", "explain r.rules -s one", "jaccard good.conllu",
        "distance good.conllu", "score good.conllu", "matrix --measure distance good.conllu", "projectivise",
        "rank --measure distance good.conllu", "deprojectivise", "export --to actions", "check r.rules --corpus",
        "test r.rules --corpus", "infer good.conllu",
    ],
)  # fmt: skip
def test_every_reading_command_can_go_on(cli, folder, command):
    (folder / "bad.conllu").write_text(BROKEN + WHOLE)
    (folder / "good.conllu").write_text(BROKEN.replace("\t9\t", "\t2\t") + WHOLE.replace("VERB", "AUX"))
    assert cli(*command.split(), "bad.conllu").returncode == 1
    done = cli(*command.split(), "bad.conllu", "--on-error", "keep")
    assert done.returncode == 0, done.err
    assert done.err.count("passed over: bad.conllu:3: sentence four: the HEAD 9 is out of range") == 1


def test_going_on_keeps_parallel_files_parallel(cli, folder):
    one, two, three = "a/X/0/root", "a/X/0/root b/X/1/obj", "a/X/0/root b/X/1/obj c/X/2/det"
    (folder / "a.conllu").write_text(conllu("a/X/5/dep") + conllu(two) + conllu(three))
    (folder / "b.conllu").write_text(conllu(one) + conllu("a/X/_/_") + conllu(three))
    (folder / "links").write_text("0-0\n0-1 1-0\n0-0 2-2\n")
    keep = ["--on-error", "keep"]
    report = json.loads(cli("distance", "a.conllu", "b.conllu", "--json", *keep).out)
    assert (report["pairs"], report["mean"]) == (1, 0)
    report = json.loads(cli("stats", "a.conllu", "--alignments", "links", "--json", *keep).out)
    assert (report["links"], report["crossings"]) == (4, 1)
    assert cli("export", "--to", "text", "a.conllu", *keep).out == "\na b\na b c\n"
    assert cli("projectivise", "a.conllu", *keep).out == (folder / "a.conllu").read_text()


def test_python_can_go_on_too(folder):
    (folder / "bad.conllu").write_bytes(BROKEN.encode() + b"1\t\xff\n\n" + WHOLE.encode())
    with pytest.warns(UserWarning, match="passed over"), treerewrite.reading(on_error="keep") as read:
        assert treerewrite.stats("bad.conllu").sentences == 1
    assert [error.line for error in read.bad_sentences] == [3, 6]
    with pytest.raises(treerewrite.DataError):
        treerewrite.stats("bad.conllu")


def test_a_folder_says_what_it_leaves_out(cli, folder):
    for name in ("c/a.conllu", "c/old.conll", "c/more/a.conllu", "c/notes/todo.txt", "c/.git/a.conllu"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(WHOLE)
    done = cli("search", "[upos=NOUN]", "c", "-c")
    assert done.out == "1\n"
    assert [line.split()[3] for line in done.err.splitlines()] == ["c/more.", "c/old.conll."]
    assert cli("search", "[upos=NOUN]", "c", "-c", "--recursive").out == "2\n"
    assert cli("apply", "r.rules", "c", "--recursive", "--output-dir", "out").returncode == 0
    assert "PROPN" in (folder / "out/more/a.conllu").read_text()
    with pytest.warns(UserWarning, match="left out"):
        assert len(list(treerewrite.read_sentences("c"))) == 1
