import csv
import io
import json
import lzma
import os
import sys
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import conllu

from treerewrite.authoring.searching import query, search, validated_files
from treerewrite.authoring.searching.prefilter import steady_part
from treerewrite.errors import DataError

CORPUS = (
    conllu("the/DET/3/det red/ADJ/3/amod car/NOUN/0/root/Number=Sing", "one")
    + conllu("cars/NOUN/0/root/Number=Plur red/ADJ/1/amod fast/ADJ/1/amod", "two")
    + conllu("go/VERB/0/root")
)
ADJECTIVE = "head n [upos=NOUN]; dep a [deprel=amod]"
FILLER = conllu("nothing/NOUN/0/root", "filler") * 5000


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in.conllu").write_text(CORPUS)
    return tmp_path / "in.conllu"


@pytest.fixture
def settled(monkeypatch):
    """Files count as unchanged as soon as they are written."""
    monkeypatch.setattr(validated_files, "SETTLED_NS", -(10**9))


def test_text_marks_the_names(cli):
    assert cli("search", ADJECTIVE, input=CORPUS).out == (
        "one  the [a red] [n car]\ntwo  [n cars] [a red] [a fast]\n"
    )
    assert cli("search", "[upos=VERB]", input=CORPUS).out == "<stdin>:13  [go]\n"


def test_other_outputs(cli):
    assert (
        cli("search", ADJECTIVE + " before n", "--to", "conllu", input=CORPUS).out
        == CORPUS.split("# sent_id = two")[0]
    )
    assert "‹a›" in cli("search", ADJECTIVE, "--to", "tree", input=CORPUS).out
    table = cli("search", ADJECTIVE, "--to", "tsv", input=CORPUS).out
    rows = list(csv.DictReader(io.StringIO(table), delimiter="\t"))
    assert [(row["sentence"], row["a.id"], row["a.form"]) for row in rows] == [
        ("one", "2", "red"), ("two", "2", "red"), ("two", "3", "fast"),
    ]  # fmt: skip
    pattern = "head n [upos=NOUN]; maybe dep d [deprel=det]; every dep a [deprel=amod]"
    found = json.loads(cli("search", pattern, "--json", input=CORPUS).out)
    assert [hit["sent_id"] for hit in found] == ["one", "two"]
    assert found[1]["matches"][0]["d"] is None
    assert [word["form"] for word in found[1]["matches"][0]["a"]] == ["red", "fast"]
    assert json.loads(cli("search", "[upos=SYM]", "--json", input=CORPUS).out) == []
    assert cli("search", ADJECTIVE, "-n", 1, input=CORPUS).out.count("\n") == 1


def test_other_columns_are_declared_once(cli):
    columns, rows = "# global.columns = ID FORM HEAD DEPREL\n", "1\tb\t0\troot\n\n" * 2
    done = cli("search", "[form=b]", "--to", "conllu", input=f"{columns}1\ta\t0\troot\n\n{rows}")
    assert done.out == columns + rows


def test_counts(cli):
    assert cli("search", ADJECTIVE, "--count", input=CORPUS).out == "3\n"
    assert cli("search", ADJECTIVE, "--by", "a.lemma", input=CORPUS).out.split() == (
        ["a.lemma", "matches", "share", "red", "2", "66.7%", "fast", "1", "33.3%"]
    )
    table = cli("search", ADJECTIVE, "--by", "a.side,n.Number", "--to", "tsv", input=CORPUS).out
    assert table.split("\n")[1:] == ["after\t2\t0\t2", "before\t0\t1\t1", "total\t2\t1\t3", ""]
    report = json.loads(cli("search", ADJECTIVE, "--by", "sentence.sent_id", "--json", input=CORPUS).out)
    assert (report["sentences"], report["groups"][0]) == (2, {"values": ["two"], "matches": 2})


def test_a_pattern_of_sentence_lines_finds_each_sentence_once(cli, corpus):
    assert cli("search", "sentence [sent_id=/.*o.*/]", "-c", corpus).out == "2\n"
    corpus.write_text(CORPUS.replace("root", "ROOT"))
    assert query("no sentence [sent_id=one]").count(corpus, ["sentence.sent_id"]).groups == {
        ("two",): 1,
        ("_",): 1,
    }


@pytest.mark.parametrize(
    ("pattern", "key"),
    [
        ("[upos=NOUN]", "head.Number"),
        ("[upos=NOUN]", "Number"),
        ("sentence [sent_id]; head; dep a [form=red]", "head.Number"),
    ],
)
def test_a_head_without_a_name_can_be_counted_by_a_field(corpus, pattern, key):
    assert query(pattern).count(corpus, [key]).groups == {("Sing",): 1, ("Plur",): 1}


def test_no_sentences_or_rows_can_be_asked_for(cli):
    for command in (["search", ADJECTIVE], ["show"]):
        done = cli(*command, "-n", 0, input=CORPUS)
        assert (done.returncode, done.out, done.err) == (0, "", "")


def test_rules_and_templates_of_a_file(cli, corpus):
    rules = corpus.with_name("my.rules")
    rules.write_text(
        "words HUES { red }\ntemplate hue { head n; dep a [lemma=@HUES] }\nrule drop { match hue; DELETE a }"
    )
    for arguments, count in [
        ([f"{rules}:drop"], 2),
        ([f"{rules}:hue"], 2),
        (["hue", "--rules", rules], 2),
        (["match hue; dep [deprel=det]", "--rules", rules], 1),
    ]:
        assert cli("search", *arguments, corpus, "-c").out == f"{count}\n"
    assert "hue, drop" in cli("search", rules, corpus).err
    assert "Did you mean 'drop'" in cli("search", f"{rules}:dorp", corpus).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["head n [upos=NUON]"], "<pattern>:1:14: error"),
        (["head n; DELETE n"], "no actions"),
        ([ADJECTIVE, "--by", "x.lemma"], "Its names are: n, a"),
        (["[upos=NOUN]", "--by", "x.lemma"], "Its names are: head"),
        (["sentence [sent_id=one]; dep a"], "starts with its 'head' line"),
        ([ADJECTIVE, "--by", "n.lema"], "Did you mean 'lemma'"),
        ([ADJECTIVE, "--by", "n.UPOS"], "Did you mean 'upos'"),
    ],
)
def test_mistakes(cli, arguments, message):
    done = cli("search", *arguments, input=CORPUS)
    assert done.returncode == 1 and message in done.err


def test_the_output_never_replaces_the_input(cli, corpus):
    assert cli("search", ADJECTIVE, corpus, "-o", corpus).returncode == 2
    assert corpus.read_text() == CORPUS


@pytest.mark.parametrize(
    "data",
    [CORPUS.replace("\t", " ").encode(), (FILLER + conllu("café/NOUN/0/root")).encode("cp1252")],
    ids=["spaces", "cp1252"],
)
def test_a_wrong_file_does_not_pass_for_one_without_matches(cli, data):
    done = cli("search", "[lemma=café]", "-c", input=data)
    assert (done.returncode, done.out) == (1, "")


CYCLE = conllu("a/X/2/dep b/X/1/dep c/X/0/root", "broken")


@pytest.mark.parametrize("options", [["-c"], ["-c", "-j", 2], ["--to", "tsv"]])
def test_a_broken_sentence_is_refused_though_it_could_not_match(cli, corpus, options):
    corpus.write_text(CORPUS + FILLER * 3 + CYCLE + FILLER)
    done = cli("search", "[lemma=car]", corpus, *options)
    assert done.returncode == 1 and "broken" in done.err and "cycle" in done.err


def test_a_file_is_read_in_full_until_it_is_known_to_be_sound(corpus, settled, monkeypatch):
    read, run, zebra = [], search.run_chunk, query("[lemma=zebra]")
    monkeypatch.setattr(search, "run_chunk", lambda *given: read.append(given) or run(*given))

    def chunks_read(**options):
        read.clear()
        assert zebra.count(corpus, **options).matches == 0
        return len(read)

    next(query("[lemma=car]").hits(corpus))  # Stopping early vouches for nothing.
    assert [chunks_read(), chunks_read(), chunks_read(encoding="cp1252")] == [1, 0, 1]
    assert query("[lemma=car]").count(corpus).matches == 1

    times = corpus.stat()
    corpus.write_text(CORPUS.replace("VERB\t_\t_\t0", "VERB\t_\t_\t1"))
    os.utime(corpus, ns=(times.st_atime_ns, times.st_mtime_ns + 1))
    for _ in range(2):
        with pytest.raises(DataError, match="cycle"):
            zebra.count(corpus)


def test_a_file_that_was_only_just_written_is_not_trusted(corpus, monkeypatch):
    monkeypatch.setattr(validated_files, "SETTLED_NS", 10**12)
    query("[lemma=car]").count(corpus)
    assert not validated_files.ValidatedFiles([str(corpus)], "utf-8").known


@pytest.mark.parametrize(
    "pattern",
    [
        "head [lemma=café]", "head [lemma=Kelvin]", "head [lemma~CAFÉ]", "head [lemma=한]", "head [lemma=更]",
        "head [PronType=Rel]", "head [!Case, lemma!=nothing]", "head [lemma=zzz] or [PronType]",
        "head [lemma=zzz] or [form=/c.*/]", "head; either { dep [lemma=zzz] } or { dep [lemma=café] }",
        "head [PronType]; maybe dep m [lemma=zzz]; no dep [lemma=yyy]", "head [deprel=acl:*]",
    ],
)  # fmt: skip
def test_sentences_are_passed_over_only_if_they_cannot_match(tmp_path, pattern, settled):
    words = "who/PRON/0/root/PronType=Int,Rel café/NOUN/1/acl:relcl \u212aelvin/X/1/dep 한/X/1/dep"
    odd = unicodedata.normalize("NFD", words).replace("Kelvin", "\u212aelvin") + " \uf901/X/1/dep"
    (tmp_path / "in.conllu").write_text(FILLER + conllu(odd))
    found = query(pattern)
    count = replace(found, needs=[]).count(tmp_path / "in.conllu").matches
    assert found.count(tmp_path / "in.conllu").matches == count > 0


def test_the_steady_part_is_in_every_spelling_of_any_character():
    for character in map(chr, range(sys.maxunicode + 1)):
        if not unicodedata.is_normalized("NFD", character):
            assert steady_part(unicodedata.normalize("NFC", character)) in character


@given(st.text("aeK\u212a\u0301\u0323é\u1112\u1161\u11ab하\u0627\u0653\u0622\u09c7\u09be\u09cb", max_size=6))
def test_the_steady_part_is_in_every_spelling_of_a_word(text):
    assert steady_part(unicodedata.normalize("NFC", text)) in text


def _pairs(node, deprel):
    return sum(child.deprel == deprel for child in node.children)


WORKLOADS = {
    "head w [upos=INTJ, deprel=expl, Case=Abl]": lambda n: (
        (n.upos, n.deprel, n.feats["Case"]) == ("INTJ", "expl", "Abl")
    ),
    "head n [deprel=obl]; dep p [deprel=case]": lambda n: n.deprel == "obl" and _pairs(n, "case"),
    "head n; dep a [deprel=det, upos=DET, PronType=Art]": lambda n: (
        (n.deprel, n.upos) == ("det", "DET") and "Art" in n.feats["PronType"].split(",")
    ),
    "head n [upos=NOUN, Definite=Def]; no dep [deprel=det]": lambda n: (
        (n.upos, n.feats["Definite"]) == ("NOUN", "Def") and not _pairs(n, "det")
    ),
    "head n [upos=NOUN]; dep a [deprel=amod] before n": lambda n: (
        n.deprel == "amod" and n.parent.upos == "NOUN" and n.precedes(n.parent)
    ),
    "head v; dep p [deprel=nsubj:pass]; dep a [deprel=obl:agent]": lambda n: (
        _pairs(n, "nsubj:pass") * _pairs(n, "obl:agent")
    ),
}


def test_counts_agree_with_udapi(data, tmp_path):
    from udapi.core.document import Document

    files = [data / "ud" / "pud" / f"{language}.conllu.xz" for language in ("ar", "cs", "fr", "sv")]
    joined = tmp_path / "joined.conllu"
    joined.write_bytes(b"".join(lzma.decompress(file.read_bytes()) for file in files))
    nodes = list(Document(str(joined)).nodes)
    theirs = [sum(map(count, nodes)) for count in WORKLOADS.values()]
    assert all(theirs[1:])
    assert [query(pattern).count(joined).matches for pattern in WORKLOADS] == theirs
    assert query(list(WORKLOADS)[1]).count(joined, jobs=2).matches == theirs[1]
