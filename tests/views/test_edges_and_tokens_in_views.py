import json
import re
from itertools import islice, pairwise
from xml.etree import ElementTree

import pytest
from every_kind import CLAUSES, CORPUS, FUSED, GAPPED, RULES, SHARED, rule
from support import conllu

import treerewrite
from treerewrite.authoring.diffing.dry_run import DryRun, difference
from treerewrite.authoring.diffing.edge_changes import Arc
from treerewrite.corpus.chunks import parse_text, read_sentences, text_chunks
from treerewrite.language.examples import to_sentence
from treerewrite.views import svg, terminal
from treerewrite.views.tikz import tikz


def changed(name):
    run = DryRun(treerewrite.compile(rule(name)))
    [change] = run.changes(text_chunks(CORPUS), jobs=1)
    assert run.report.changed == 1
    return change


def changes_by(lines, text):
    return difference(treerewrite.compile(f"rule r {{ {lines} }}"), parse_text(text)[0]).changes


def texts(diagram, *classes):
    """Those in elements that have these classes."""
    found = ElementTree.fromstring(diagram.svg()).iter()
    owners = (node for node in found if set(classes) <= set(node.get("class", "").split()))
    return [each.text for owner in owners for each in owner.iter() if each.tag.endswith("text")]


@pytest.mark.parametrize(
    ("name", "in_terminal", "classes", "in_picture"),
    [
        ("link", "2:obl:on +5:obl", "edge added", "obl"),
        ("unlink", "2:nsubj -5:nsubj", "edge deleted", "nsubj"),
        ("relabel", "+2:obl:upon -2:obl:on", "edge added", "obl:upon"),
        ("start", "+ the graph is started", "remark added", "the graph is started"),
        ("strip", "- the graph is removed", "edge deleted", "conj"),
        ("add_empty", "+ 5.1 home X (empty) ‹e› +5:obj", "form added", "home"),
        ("change_empty", "drank VERB (empty) ‹e› 2:conj !Tense", "form changed", "drank"),
        ("move_empty", "> 2.1", "form moved", "had"),
        ("delete_empty", "+2:obj -had:obj", "form deleted", "had"),
        ("make_token", "+ 1-2 wecame (token)", "token added", "wecame"),
        ("change_token", "~ 2-3 │ zom (token) ‹t›", "token changed", "zom"),
        ("delete_token", "- 2-3 │ zum (token) ‹t›", "token deleted", "zum"),
        ("join_words", "we came VERB", "form deleted", "we"),
        ("split_word", "+ 5", "form added", "s"),
        ("comments", "+ # s_type = imp", "remark deleted", "# genre is removed"),
        ("document", "misc.Genre=news", "note changed", "misc.Genre=news"),
        ("delete", "- the sentence is deleted", "form deleted", "mats"),
        ("split", "+ split off as clauses-2 1 ╭─ we", "split-off", "saw"),
        ("join", "joined on, as parataxis", "remark changed", "the next sentence is joined on, as parataxis"),
    ],
)
def test_each_kind_of_change_shows(name, in_terminal, classes, in_picture):
    before, after, matches, *_ = changed(name).difference
    assert in_terminal in " ".join(terminal.before_and_after(before, after, *matches, width=1).plain.split())
    assert in_picture in texts(svg.stacked(svg.before_and_after(before, after, *matches)), *classes.split())


@pytest.mark.parametrize("name", sorted(RULES.keys() - {"join"}))
def test_json_has_what_apply_writes(name):
    told = json.loads(json.dumps(changed(name).as_json()))
    expected = CORPUS.replace(told["before"] + "\n\n", told["after"] + "\n\n" * bool(told["after"]))
    assert treerewrite.compile(rule(name)).apply(CORPUS) == expected


def test_json_names_each_change():
    ends = {"head": {"form": "left", "id": 5}, "dependent": {"form": "mats", "id": 4}}
    assert changed("link").as_json()["edges"] == [{"kind": "added", "relation": "obl", **ends}]
    [node] = changed("change_empty").as_json()["empty_nodes"]
    assert (node["id"], node["fields"]) == ("4.1", {"form": ["had", "drank"], "Tense": ["Past", None]})
    [token] = changed("make_token").as_json()["tokens"]
    assert (token["id"], token["form"], token["kind"]) == (None, "wecame", "added")
    comments = {"newdoc id": ["second", "x"], "genre": ["news", None], "s_type": [None, "imp"]}
    assert changed("comments").as_json()["comments"] == comments
    deleted = changed("delete").as_json()
    assert (deleted["sentence_deleted"], deleted["words"], deleted["after"]) == (True, [], "")
    assert changed("split").as_json()["split_off"][0].startswith("# sent_id = clauses-2\n# text = we saw\n")
    assert changed("join").as_json()["joins_next_as"] == "parataxis"
    assert changed("start").as_json()["graph"] == "started"


@pytest.mark.parametrize(
    "lines",
    [
        "head v; dep o [deprel=obl]; dep c [deprel=conj]; CHANGE o [head=c]",
        "head o [deprel=obl]; CHANGE o [deprel=nmod]",
        "head o [deprel=obl]; CHANGE o [deprel=obj]",
        "head o [deprel=obl]; ADD [form=the, head=o, deprel=det]",
        "head o [deprel=obl]; DELETE phrase o",
    ],
)
def test_edges_that_follow_the_tree_are_left_out(lines):
    changes = changes_by(lines, SHARED)
    assert changes and not changes.linked and not changes.unlinked
    before = parse_text(SHARED)[0]
    assert not texts(svg.diagram(before, changes=changes, after=False), "edge")


def test_edges_that_do_more_than_follow_are_told():
    changes = changes_by(
        "head v; edep o [edge=obl:on]; CHANGE o [edge=nmod:at]; CHANGE o [deprel=nmod]", SHARED
    )
    assert (changes.unlinked, changes.linked) == ({Arc(2, 4, "obl:on")}, {Arc(2, 4, "nmod:at")})
    changes = changes_by(
        "head n [upos=NOUN]; dep d [deprel=det]; LINK sentence; LINK n [head=d, edge=x]", FUSED
    )
    assert (changes.graph, changes.linked) == ("started", {Arc(3, 4, "x")})


def test_a_new_text_is_told_and_one_that_follows_the_words_is_not():
    assert changes_by("CHANGE sentence [text]", conllu("a/X/0/root b/X/1/dep")).comments == [
        ("text", None, "a b")
    ]
    assert not changes_by("head v [form=came]; CHANGE v [form=went]", CLAUSES).comments


def test_a_token_that_is_split_off_is_not_dissolved():
    changes = changes_by("head n [upos=NOUN]; SPLIT phrase n", FUSED)
    assert changes.parts and not changes.dissolved


def test_a_rule_that_matches_in_a_part_shows_the_whole_change():
    rules = treerewrite.compile(rule("split") + "rule late { head v [form=saw]; CHANGE v [form=see] }")
    found = difference(rules, parse_text(CLAUSES)[0], "late")
    assert found.counts == {"late": 1}
    assert [part.sentence.form[1:] for part in found.changes.parts] == [["we", "see"]]


def test_diff_counts_and_draws_them_in_a_page(cli, tmp_path, page):
    (tmp_path / "my.rules").write_text("".join(map(rule, ["make_token", "delete", "split", "join"])))
    done = cli("diff", tmp_path / "my.rules", "-o", tmp_path / "out.html", input=CORPUS)
    assert "3 of 4 sentences would change" in done.err
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_text("Page 1 of 1").wait_for()
    assert page.locator(".remark").all_text_contents() == [
        "the next sentence is joined on, as parataxis", "the sentence is deleted", "split off as clauses-2",
    ]  # fmt: skip
    assert page.locator(".token-form.added").all_text_contents() == ["wecame"]


def test_terminal_trees():
    gapped, shared, fused = (terminal.tree(s).plain.split("\n") for s in parse_text(GAPPED + SHARED + FUSED))
    assert gapped[3:] == [
        "4    ╰─┬─ Jo   PROPN conj    4.1:nsubj",
        "4.1    │  had  VERB  (empty) 2:conj",
        "5      ╰─ milk NOUN  orphan  4.1:obj",
    ]
    assert [line[25:] for line in shared] == ["2:nsubj 5:nsubj", "", "", "2:obl:on", ""]
    assert fused[1] == "2-3  │    zum       (token)"


def test_pictures():
    gapped, shared, fused = parse_text(GAPPED + SHARED + FUSED)
    assert sorted(texts(svg.diagram(shared), "edge")) == ["nsubj", "obl:on"]
    assert texts(svg.diagram(gapped), "empty-node") == ["had", "VERB"]
    assert texts(svg.diagram(fused), "token") == ["zum"]
    assert r"\depedge[edge below, edge height=3ex]{5}{6}{obj}" in tikz(gapped)
    assert r"{\textcolor{gray}{[had]}}" in tikz(gapped)
    assert re.search(r"wordref\{3\}\{2\}.*\{zum\}.*wordref\{3\}\{3\}", tikz(fused))


def test_an_example_has_the_tokens_and_with_features_the_graph(cli):
    def shown(*options):
        text = cli("show", "--to", "example", *options, input=GAPPED + FUSED).out
        return [to_sentence(each.words) for each in treerewrite.compile(text).file.examples]

    gapped, fused = shown()
    assert not gapped.graph().exists and terminal.tree(fused) == terminal.tree(parse_text(FUSED)[0])
    gapped, _ = shown("--features")
    assert terminal.tree(gapped, features=True) == terminal.tree(parse_text(GAPPED)[0], features=True)


BOXES = """(diagrams) => diagrams.map((diagram) => {
  const box = (node) => {
    const b = node.getBoundingClientRect();
    return [b.top, b.left, b.bottom, b.right];
  };
  return [box(diagram), [...diagram.querySelectorAll(".edge text, .token-form")].map(box)];
})"""


@pytest.mark.parametrize("name", ["en_ewt", "he_htb"])
def test_nothing_overlaps_below_the_words(data, page, name):
    sentences = list(islice(read_sentences(data / "ud" / "v2" / f"{name}-ud-dev.conllu.xz"), 40))
    page.set_content("".join(svg.diagram(sentence).svg() for sentence in sentences))
    diagrams = page.eval_on_selector_all("svg", BOXES)
    assert sum(len(boxes) for _, boxes in diagrams) > 100
    for (top, left, bottom, right), boxes in diagrams:
        assert all(a[3] < b[1] or a[2] <= b[0] for a, b in pairwise(sorted(boxes)))
        assert all(top <= b[0] and left <= b[1] and b[2] <= bottom and b[3] <= right for b in boxes)
