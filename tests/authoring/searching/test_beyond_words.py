import csv
import io
import json

import pytest
from every_kind import CORPUS

from treerewrite.authoring.searching import query
from treerewrite.corpus.chunks import text_chunks
from treerewrite.errors import TreerewriteError
from treerewrite.views.hits import Printer

EMPTY, TOKEN = "head v; edep e [empty]", "head a [upos=ADP]; token t"
PLUS = "# global.columns = ID FORM FEATS HEAD DEPREL NER\n1\tOslo\tb=1|A=2\t0\troot\tLOC\n\n"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in.conllu").write_text(CORPUS)
    return tmp_path / "in.conllu"


def printed(pattern, kind, corpus):
    found = query(pattern)
    printer = Printer(kind, found.names, found_by_edge=found.found_by_edge)
    return "".join(printer.joined(map(printer, found.hits(corpus))))


def test_empty_nodes_and_tokens_are_marked_in_every_form(corpus):
    assert printed(EMPTY, "text", corpus) == "gapped  I [v had] tea Jo [e ∅had] milk\n"
    assert printed(TOKEN, "text", corpus) == "fused  geh [t zum = [a zu] dem] Haus\n"
    assert "(empty) ‹e›" in printed(EMPTY, "tree", corpus) and "(token) ‹t›" in printed(TOKEN, "tree", corpus)
    [row] = csv.DictReader(io.StringIO(printed(EMPTY, "tsv", corpus)), delimiter="\t")
    assert (row["e.id"], row["e.lemma"], row["e.edge"], "v.edge" in row) == ("4.1", "have", "conj", False)
    [[match]] = [hit["matches"] for hit in json.loads(printed(TOKEN, "json", corpus))]
    assert [match["t"][key] for key in ("id", "form", "head")] == ["2-3", "zum", None]
    assert (match["a"]["id"], match["a"]["head"]) == (2, 4)


def test_the_command_gives_edges(cli):
    [hit] = json.loads(cli("search", "head [form=Kim]; every eparent p", "--json", input=CORPUS).out)
    assert [(p["form"], p["edge"]) for p in hit["matches"][0]["p"]] == [("sat", "nsubj"), ("left", "nsubj")]


def test_a_pattern_about_sentences_matches_at_their_roots(corpus):
    assert (
        printed("document [genre=news]", "text", corpus)
        == "fused  [geh] zu dem Haus\nclauses  we [came] we saw\n"
    )
    assert [query(f"chance {share}").count(corpus).matches for share in ("0.000001", "0.999999")] == [0, 4]


@pytest.mark.parametrize(
    ("pattern", "key", "groups"),
    [
        ("head; edep x [upos=NOUN]", "x.edge", {"obj": 1, "obl:on": 1}),
        ("head [upos=ADP]; maybe eparent x", "x.edge", {"case": 1, "(none)": 1}),
        ("head [lemma=sit]; every edep x", "x.edge", {"nsubj obl:on conj": 1}),
        ("head [lemma=sit|gehen]; either { edep x [upos=NOUN] } or { dep x }", "x.edge", {"obl:on": 1, "(none)": 1}),
        ("head x [deprel=obl]", "x.udeprel", {"obl": 2}),
        ("[upos=DET]", "feats", {"Case=Dat": 1}),
        (EMPTY, "e.feats", {"Tense=Past": 1}),
        (EMPTY, "e.side", {"_": 1}),
        (TOKEN, "t", {"zum": 1}),
        ("head [upos=PRON]", "document.genre", {"bio": 1, "news": 2}),
        ("sentence [sent_id]", "document.newdoc id", {"first": 2, "second": 2}),
        ("head document [upos=DET]", "document.lemma", {"der": 1}),
    ],
)  # fmt: skip
def test_keys(corpus, pattern, key, groups):
    assert query(pattern).count(corpus, [key], jobs=1).groups == {(value,): n for value, n in groups.items()}


def test_an_extra_column_is_a_key(tmp_path):
    (tmp_path / "plus.conllu").write_text(PLUS)
    for pattern, key in (("head x", "x.column.NER"), ("head", "column.NER")):
        assert query(pattern).count(tmp_path / "plus.conllu", [key], jobs=1).groups == {("LOC",): 1}


def test_keys_that_a_pattern_lacks():
    with pytest.raises(TreerewriteError, match=r"x\.deprel"):
        query("head; dep x").key("x.edge")
    assert str(query("sentence [genre]").key("lemma")) == "head.lemma"


@pytest.mark.parametrize(
    "pattern",
    [
        "head [form=saw]; document [genre=news]",
        "either { document [genre=news] } or { sentence [genre=none] }",
        "head; edep [empty, edge=conj:*]",
        "head; either { eparent [edge=obl:on] } or { dep [lemma=absent] }",
        "head; token [form=zum]",
        "head; count dep [lemma=absent] < 1",
        "head; count edep [lemma=absent] = 0",
        "head x; maybe nearest word y [lemma=absent] after x",
        "head x; nearest ancestor [lemma=gehen]",
        "head x last in sentence; word [form=we] within 2 before x",
        "head [udeprel=obl, !nonprojective]",
        'head [feats="Case=Dat"]',
        "head [feats]",
        "head [feats.b=1, column.NER=LOC]",
        'head [feats="b=1|A=2"]',
        "chance 0.9",
    ],
)
def test_the_prefilter_passes_each_chunk_that_matches(pattern):
    found = query(pattern)
    whole = [*text_chunks(CORPUS), *text_chunks(PLUS)]
    # A chunk for each sentence, so that no other supplies what is looked for.
    chunks = [
        chunk._replace(data=s.block + b"\n\n", document_comments=s.document)
        for chunk in whole
        for s in chunk.sentences()
    ]
    matching = [chunk for chunk in chunks if found._hits(chunk)]
    assert matching and all(map(found._may_match, matching))
