import json
import lzma
import pickle
import re
from collections import Counter

import pytest
from support import conllu, rows, table, validator_errors

from treerewrite.corpus.chunks import parse_text
from treerewrite.errors import TreerewriteError
from treerewrite.formats.escapes import unescape
from treerewrite.formats.export import export
from treerewrite.formats.factors import marian_vocabulary
from treerewrite.formats.subwords import Subwords, train_subwords
from treerewrite.formats.writers import FORMATS, Writer
from treerewrite.measures import score

CAR = conllu("the/DET/3/det red/ADJ/3/amod car/NOUN/4/nsubj:pass/Number=Sing|Case=Nom sold/VERB/0/root", "s1")
RULES = """
rule reshape {
  head noun [upos=NOUN]
  dep adjective [deprel=amod]
  dep article [deprel=det]
  MOVE adjective after noun
  DELETE article
  ADD new [form=a, upos=DET, head=noun, deprel=det] before noun
}
"""
AWKWARD = table("1 a|b x&#124; X _ _ 0 root _ _\n2 H~N <unk> X _ _ 1 flat:name _ _").replace("~", " ")


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "reshape.rules"
    path.write_text(RULES)
    return path


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    path = tmp_path_factory.mktemp("subwords") / "pieces.model"
    path.write_bytes(train_subwords(["the the the the red car sold"] * 20, 19))
    return path


def line(text, to, **options):
    return Writer(to, **options)(parse_text(text)[0])


def test_reordered_text_with_its_permutation(cli, rules):
    assert cli("export", "--to", "text", "--rules", rules, input=CAR).out == "a car red sold\n"
    out = cli("export", "--to", "text", "--permutation", "--rules", rules, input=CAR).out
    assert out == "a car red sold\t-1 2 1 3\n"
    assert line(AWKWARD, "text", permutation=True) == "a|b H&#32;N\t0 1"


WORDS_OF_LINE = {
    "text": str.split,
    "factors": lambda line: [token.split("|")[0] for token in line.split()],
    "marian": lambda line: [token.split("|")[0] for token in line.split()],
    "brackets": lambda line: re.findall(r"\(\S+ ([^\s()]+)\)", line),
    "actions": lambda line: re.findall(r"GEN\((\S+)\)", line),
    "chains": lambda line: [chain for chain in line.split("\t") if len(chain.split()) == 1],
}


@pytest.mark.parametrize("to", WORDS_OF_LINE)
def test_each_word_is_one_token(to):
    forms = ["Hà Nội", "10\xa0000", "a\u3000b\u2028c", " ", "&#32;", "", "x"]
    text = "".join(f"{n + 1}\t{form}\t_\tX\t_\t_\t{n}\tdep\t_\t_\n" for n, form in enumerate(forms))
    assert list(map(unescape, WORDS_OF_LINE[to](line(text, to)))) == [form or "_" for form in forms]


def test_links_between_exported_tokens_fit_the_trees(cli, data, tmp_path):
    trees = data / "ud/v2/vi_vtb-ud-dev.conllu.xz"
    with open(tmp_path / "links", "w") as links:
        for text in cli("export", "--to", "text", trees).out.splitlines():
            print(*(f"{n}-{n}" for n in range(len(text.split()))), file=links)
    report = json.loads(cli("stats", trees, "--alignments", tmp_path / "links", "--json").out)
    assert report["links"] == report["words"]


def test_each_piece_of_a_word_with_a_space_has_its_place(pieces):
    text = conllu("the/X/0/root the~the/X/1/dep").replace("~", " ")
    assert line(text, "text", subwords=Subwords(pieces), permutation=True) == "▁the ▁the ▁the\t0 1 1"


def test_detokenised_text():
    text = table(
        "1-2 du _ _ _ _ _ _ _ _\n1 de _ X _ _ 3 case _ _\n2 le _ X _ _ 3 det _ _\n"
        "3 pain _ X _ _ 0 root _ SpaceAfter=No\n4 ! _ X _ _ 3 punct _ _"
    )
    assert (line(text, "text"), line(text, "text", detokenised=True)) == ("de le pain !", "du pain!")


def test_factors():
    assert line(CAR, "factors").split()[2] == "car|car|NOUN|nsubj:pass"
    chosen = line(CAR, "factors", factors=["form", "Case", "feats", "deprel"], no_subtypes=True)
    assert chosen.split()[1:3] == ["red|_|_|amod", "car|Nom|Number=Sing&#124;Case=Nom|nsubj"]


def test_separators_in_words_are_escaped():
    tokens = [token.split("|") for token in line(AWKWARD, "factors").split(" ")]
    assert [list(map(unescape, token)) for token in tokens] == [
        ["a|b", "x&#124;", "X", "root"],
        ["H N", "<unk>", "X", "flat:name"],
    ]


def test_marian_and_its_vocabulary(cli, tmp_path):
    out = cli("export", "--to", "marian", "--vocabulary", tmp_path / "v.fsv", input=AWKWARD).out
    assert out == "a&124;b|upos=X|deprel=root H&32;N|upos=X|deprel=flat&58;name\n"
    assert [row for row in (tmp_path / "v.fsv").read_text().split("\n") if row] == [
        "_lemma",
        *["_upos=", "upos=X : _upos=", "_has_upos="],
        *["_deprel=", "deprel=flat&58;name : _deprel=", "deprel=root : _deprel=", "_has_deprel="],
        *["</s> : _lemma", "<unk> : _lemma"],
        *[f"{word} : _lemma _has_upos= _has_deprel=" for word in ("H&32;N", "a&124;b")],
    ]


def test_the_largest_vocabulary_that_marian_loads():
    def tokens(words):
        return [f"w{n % words}|a={n % 65536}|b={n % 256}|c={n % 16}" for n in range(65536)]

    # With one spare value in each group, and </s> and <unk>: 15 * 65,537 * 257 * 17 is just 2³² - 1.
    assert marian_vocabulary(tokens(12))
    with pytest.raises(TreerewriteError, match=r"4,581,298,448 combinations \(words 15, a 65,536, b 256"):
        marian_vocabulary(tokens(13))


def test_a_vocabulary_that_marian_would_refuse_leaves_no_file(cli, tmp_path):
    text = "".join(f"1\tw{n}\tl{n}\tX\tx{n}\t_\t0\troot\t_\t_\n\n" for n in range(2000))
    files = ["--vocabulary", tmp_path / "v.fsv", "-o", tmp_path / "out"]
    done = cli("export", "--to", "marian", "--factors", "form,lemma,xpos", *files, input=text)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "lemma 2,000" in done.err


def test_subwords_inherit_factors_and_carry_tags(cli, pieces):
    out = cli("export", "--to", "factors", "--factors", "form,upos", "--subwords", pieces, input=CAR).out
    forms, tags, places = zip(*(token.split("|") for token in out.split()), strict=True)
    assert "".join(forms) == "▁the▁red▁car▁sold"
    assert (forms[0], places[0]) == ("▁the", "O")
    sold = [place for tag, place in zip(tags, places, strict=True) if tag == "VERB"]
    assert len(sold) > 2
    assert sold == ["B", *"I" * (len(sold) - 2), "E"]
    assert line(CAR, "text", subwords=Subwords(pieces)).split() == list(forms)


def test_a_word_that_sentencepiece_drops_is_kept(pieces):
    assert pickle.loads(pickle.dumps(Subwords(pieces))).pieces("\u200b") == ("\u200b",)


def test_chains_are_those_that_score_counts():
    chains = line(CAR, "chains").split("\t")
    assert chains[4:] == ["car the", "car red", "sold car", "sold car the", "sold car red"]
    counted = [tally.gold for tally in score(parse_text(CAR), parse_text(CAR)).chains]
    assert list(Counter(len(chain.split()) for chain in chains).values()) == counted
    assert line(CAR, "chains", chain_length=2, factors=["upos"]).endswith("NOUN ADJ\tVERB NOUN")


def test_json_lines(cli, rules):
    record = json.loads(cli("export", "--to", "jsonl", "--rules", rules, input=CAR).out)
    assert record["sent_id"] == "s1"
    assert (record["form"], record["head"]) == (["a", "car", "red", "sold"], [2, 4, 2, 0])
    assert (record["deprel"][0], record["origin"]) == ("det", [-1, 2, 1, 3])


def test_delexicalised_trees_are_valid_and_hold_no_word(cli, data):
    gold = "\n\n".join(
        lzma.decompress((data / "ud/v2/en_ewt-ud-dev.conllu.xz").read_bytes()).decode().split("\n\n")[:60]
    )
    out = cli("export", "--to", "delexicalised", input=gold).out
    assert not validator_errors(out)
    assert rows(out) == [[r[0], "_", "_", r[3], "_", *r[5:8], "_", "_"] for r in rows(gold)]
    assert "Bush" in gold
    assert "Bush" not in out


@pytest.mark.parametrize("to", [name for name in FORMATS if name != "delexicalised"])
def test_an_empty_line_stays_empty_whatever_the_rules(tmp_path, to):
    (tmp_path / "in.conllu").write_text(CAR + conllu("_/X/0/root/_/EmptyLine=Yes") + CAR)
    (tmp_path / "add.rules").write_text("rule add { head top [deprel=root]; ADD x [upos=VERB] above top }")
    export(tmp_path / "in.conllu", tmp_path / "out", to, rules=tmp_path / "add.rules")
    first, empty, last = (tmp_path / "out").read_text().splitlines()
    assert "DUMMY" in first
    assert first == last
    assert (json.loads(empty)["form"] if to == "jsonl" else list(empty)) == []


def test_workers_give_the_same(data, tmp_path, rules, pieces):
    for jobs in (1, 2):
        writer = Writer("factors", subwords=Subwords(pieces))
        export(data / "ud/pud/en.conllu.xz", tmp_path / str(jobs), writer, rules=rules, jobs=jobs)
    assert (tmp_path / "1").read_text().count("\n") == 500
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_the_papers_table_of_features(cli):
    sentence = table(
        """
        1-2 لديهما _ _ _ _ _ _ _ _
        1 لدي لدى ADP _ _ 2 case _ _
        2 هما هو PRON _ Case=Gen|Number=Dual|Person=3 0 root _ _
        3 أشياء شيء NOUN _ Case=Nom|Definite=Ind|Number=Plur 2 nsubj _ _
        4 مشتركة مشترك ADJ _ Case=Nom|Definite=Ind 3 amod _ _
        """
    )
    options = ("export", "--to", "factors", "--factors", "form,upos,deprel")
    before, paper, dutch = (
        cli(*options, *more, input=sentence).out.split()
        for more in ([], ["--rules", "ar2nl-paper.rules"], ["--rules", "ar2nl.rules"])
    )
    assert before == ["لدي|ADP|case", "هما|PRON|root", "أشياء|NOUN|nsubj", "مشتركة|ADJ|amod"]
    assert paper == ["هما|PRON|nsubj", "DUMMY|VERB|root", "أشياء|NOUN|obj", "مشتركة|ADJ|amod"]
    assert dutch == [*paper[:2], paper[3], paper[2]]  # The whole rule set puts adjectives first, too.


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 2, "Choose a format"),
        (["--to", "jsonl", "--permutation"], 2, "only for --to text"),
        (["--to", "factors", "--factors", "form,lema"], 2, "Did you mean 'lemma'"),
        (["--to", "factors", "--factors", "form,UPOS"], 2, "lower case"),
        (["--to", "text", "--from", "brackets"], 2, "--from writes"),
        (["--to", "text", "--subwords", "missing.model"], 1, "cannot read missing.model"),
        (["--to", "text", "--subwords", __file__], 1, "not a SentencePiece model"),
    ],
)
def test_bad_usage(cli, options, status, message):
    done = cli("export", *options, input=CAR)
    assert (done.returncode, done.out) == (status, "")
    assert message in done.err


def test_the_output_never_replaces_the_trees(cli, tmp_path):
    path = tmp_path / "in.conllu"
    path.write_text(CAR)
    assert cli("export", "--to", "text", path, "-o", path).returncode == 2
    assert path.read_text() == CAR
