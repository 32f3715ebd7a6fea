import json
import lzma

import pytest
from support import conllu, rows, table, validator_errors

from treerewrite.corpus.chunks import parse_text
from treerewrite.errors import DataError, TreerewriteError
from treerewrite.formats.lines import read_lines
from treerewrite.formats.parsing import Parser, Reading, to_udpipe, unvowel
from treerewrite.formats.training import NONE, Recipe, train_model, unvowelled
from treerewrite.trees.writer import write_sentence

SMALL = ["--preset", "quick", "--tokeniser", "epochs=2;dimension=16", "--tagger", "iterations=2"]
TEXT = "The cat sleeps. It is tired.\n\n \t\n# not a comment\nTwo\u2028lines\x0c in\rone  cafe\u0301\n"


@pytest.fixture(scope="module")
def trained(cli, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    blocks = lzma.decompress((data / "ud/pud/en.conllu.xz").read_bytes()).split(b"\n\n")
    (folder / "train.conllu").write_bytes(b"\n\n".join(blocks[:150]) + b"\n\n")
    options = [*SMALL, "--parser", "iterations=2;hidden_layer=40", "--set-aside", "10", "--json"]
    done = cli("train-parser", folder / "train.conllu", "-o", folder / "en.udpipe", *options)
    assert done.returncode == 0, done.err
    return json.loads(done.out)


@pytest.fixture
def model(trained):
    return trained["model"]


def test_training_reports_on_what_was_set_aside(trained):
    (scores,) = trained["accuracy"].values()
    assert trained["sentences"] == 135
    assert 0.7 < scores["upos"] < 1
    assert 0.25 < scores["las"] < scores["uas"] < 0.9
    assert scores["raw_words"] > 0.85


def test_each_line_is_one_valid_tree(cli, model):
    out = cli("parse", "--model", model, input=TEXT).out
    assert [tree.sent_id for tree in parse_text(out)] == ["1", "2", "3", "4", "5"]
    assert not validator_errors(out)
    assert cli("export", "--to", "text", "--detokenised", input=out).out == (
        "The cat sleeps. It is tired.\n\n\n# not a comment\nTwo lines in one café\n"
    )


def test_workers_and_several_files_keep_the_lines_in_order(model, tmp_path):
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    files[0].write_text("".join(f"Line {n} is here.\n" for n in range(1, 100)))
    files[1].write_text("Line 100 is here.")
    for jobs in (1, 2):
        Parser(model).parse_file(files, tmp_path / str(jobs), jobs=jobs)
    out = (tmp_path / "2").read_text()
    assert out == (tmp_path / "1").read_text()
    assert [(s.sent_id, s.comment("text")) for s in parse_text(out)] == [
        (str(n), f"Line {n} is here.") for n in range(1, 101)
    ]


def test_colour_codes_are_no_words(model):
    (tree,) = Parser(model).parse("The \x1b[01;31m\x1b[Kcat\x1b[m\x1b[Ks sleep")
    assert tree.comment("text") == "The cats sleep"


def test_tokenised_text_keeps_its_words(model):
    (tree,) = Parser(model, Reading(tokenised=True)).parse("It sleeps. Yes, x")
    assert tree.form[1:] == ["It", "sleeps.", "Yes,", "x"]


def test_tokenised_text_may_be_what_export_wrote(model):
    (tree,) = Parser(model, Reading(tokenised=True)).parse("in New&#32;York &#32;")
    assert tree.form[1:] == ["in", "New York", "&#32;"]


def test_splitting_sentences(model):
    text = "\nThe man went to the city. The woman was in the house."
    assert [tree.sent_id for tree in Parser(model, Reading(split_sentences=True)).parse(text)] == [
        "2-1",
        "2-2",
    ]


def test_vowel_signs_go_from_forms_and_lemmas(model):
    (tree,) = parse_text(conllu("ٱلْبَيْتُ/NOUN/0/root ـ/PUNCT/1/punct"))
    assert rows(write_sentence(unvowelled(tree)).decode())[0][1:3] == ["البيت", "البيت"]
    assert unvowelled(tree).form[2] == "ـ"
    assert unvowel("שָׁלוֹם schön") == "שלום schön"
    assert Parser(model, Reading(unvowel=True)).parse("أَشْيَاءُ")[0].comment("text") == "أشياء"


def test_udpipe_gets_tokens_and_spacing():
    text = table("1-2 du _ _ _ _ _ _ _ SpaceAfter=No\n1 de _ X _ _ 2 case _ _\n2 le _ X _ _ 0 root _ _")
    tree = to_udpipe(parse_text(text)[0])
    assert [(t.idFirst, t.idLast, t.form, t.getSpaceAfter()) for t in tree.multiwordTokens] == [
        (1, 2, "du", False)
    ]
    assert [word.head for word in tree.words[1:]] == [2, 0]


def test_a_model_that_lacks_a_part_says_which(tmp_path):
    trees = parse_text(conllu("a/DET/2/det cat/NOUN/0/root") * 5)
    (tmp_path / "m").write_bytes(train_model(trees, Recipe(NONE, NONE, "iterations=1")))
    with pytest.raises(TreerewriteError, match="no tokeniser"):
        Parser(tmp_path / "m").parse("a cat")
    with pytest.raises(TreerewriteError, match="no tagger"):
        Parser(tmp_path / "m", Reading(tokenised=True)).parse("a cat")


def test_later_options_replace_earlier_ones():
    assert Recipe("a=1;b=2", "c=3", "").overlaid(Recipe("b=5", NONE, "d=4")) == ("a=1;b=5", NONE, "d=4")


@pytest.mark.parametrize(
    ("options", "text", "status", "message"),
    [
        (["-o", "missing/m.udpipe"], "a/X/0/root", 2, "cannot be written"),
        (["-o", "in.conllu"], "a/X/0/root", 2, "would replace in.conllu"),
        (["-o", "m"], "a/X/0/root b/X/0/root", 1, "exactly one word"),
        (["-o", "m", "--tokeniser", "epochs=many"], "a/X/0/root", 1, "many"),
        (["-o", "m", "--parser", "iteration=3"], "a/X/0/root", 1, "Did you mean 'iterations'"),
        (["-o", "m"], "", 1, "no sentences"),
    ],
)
def test_training_refuses_before_it_starts(cli, tmp_path, options, text, status, message):
    (tmp_path / "in.conllu").write_text(conllu(text))
    done = cli("train-parser", "in.conllu", *options, cwd=tmp_path)
    assert (done.returncode, message in done.err) == (status, True), done.err
    assert [path.name for path in tmp_path.iterdir()] == ["in.conllu"]


@pytest.mark.parametrize(
    ("name", "message"), [("missing", "no model file"), (__file__, "not a UDPipe 1 model")]
)
def test_a_bad_model(cli, name, message):
    done = cli("parse", "--model", name, input="a\n")
    assert (done.returncode, message in done.err) == (1, True)


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (b"\xc3\xa9\n\nb\n", "utf-8"),
        (b"\xef\xbb\xbf\xc3\xa9\r\n\r\nb", "utf-8"),
        ("é\n\nb\n".encode("utf-16"), "utf-16"),
    ],
)
def test_lines_as_people_save_them(tmp_path, data, encoding):
    (tmp_path / "in").write_bytes(data)
    assert [t.strip() for lines in read_lines(tmp_path / "in", encoding) for t in lines.texts] == [
        "é",
        "",
        "b",
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"a\n\xe9\n", "in:2: the byte 0xE9"), (b"a\0b\0", "utf-16"), (b"a\rb\r", "carriage return")],
)
def test_lines_that_would_be_misread(tmp_path, data, message):
    (tmp_path / "in").write_bytes(data)
    with pytest.raises(DataError, match=message):
        list(read_lines(tmp_path / "in"))
