import json

import pytest
from every_kind import CORPUS, RULES, rule
from playwright.sync_api import expect

import treerewrite
from treerewrite.authoring.testing.examples import run_examples
from treerewrite.language.examples import to_sentence
from treerewrite.trees.writer import write_sentence

LATE = "rule late { head v [form=saw, deprel=root]; CHANGE v [form=see] }\n"


@pytest.fixture(scope="module")
def play(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    (folder / "in.conllu").write_text(CORPUS, "utf-8")
    with start(folder, "my.rules", "in.conllu", "--target", "in.conllu") as running:
        yield running


def download(play, text):
    body = json.dumps({"text": text, "tab": "test", "version": next(play.versions)})
    return play.request(f"{play.path}api/corpus", body).body.decode()


def kept(play, text, sentence, name=None):
    """The example that the page writes, and its text."""
    made = play.ask("keep", text, sentence=sentence, rule=name, counter=False)["text"]
    [result] = run_examples(treerewrite.compile(made))
    assert result.passed, result.message
    return result.example, made


@pytest.mark.parametrize("name", RULES)
def test_cards_steps_examples_and_downloads(play, name):
    text = rule(name)
    found = play.ask("scan", text, start=0, eager=False)
    [number] = found["matched"]
    [card] = play.ask("cards", text, sentences=[number], rule=name)["cards"]
    assert found["changed"] == 1 and card["counts"] == {name: 1} and card["trees"].count("<svg") == 2
    assert play.ask("step", text, sentence=number, step=0)["trees"].count("<svg") == 2
    example, _ = kept(play, text, number)
    assert (example.becomes is None) == (name == "join")
    assert download(play, text) == treerewrite.compile(text).apply(CORPUS) != CORPUS


def test_why_not_draws_the_graph_and_tokens(play):
    text = "rule r { head [upos=VERB]; dep [deprel=ccomp] }"
    for sentence, drawn in ((0, "empty-node"), (1, "arc edge"), (2, "token-form")):
        assert drawn in play.ask("why", text, sentence=sentence, rule="r")["trees"]


def test_an_example_keeps_only_what_its_rule_uses(play):
    def written(name, sentence):
        return write_sentence(to_sentence(kept(play, rule(name), sentence)[0].words)).decode()

    assert "2:nsubj|5:nsubj" in written("link", 1) and "5:nsubj" not in written("split_word", 1)
    assert "zum" in written("change_token", 2) and "zum" not in written("feats", 2)
    assert "!genre" in kept(play, rule("comments"), 2)[1].partition("becomes")[2]
    assert "!Case" in kept(play, rule("feats"), 2)[1].partition("becomes")[2]
    assert kept(play, rule("split"), 3)[0].becomes == "we came\nwe saw"


def test_an_example_of_a_rule_with_chance_shows_it_firing(play):
    example, _ = kept(play, "rule r { head v [form=saw]; chance 0.001; CHANGE v [form=see] }", 3)
    assert example.becomes[-1].form == "see"


def test_a_rule_that_meets_a_part_or_nothing(play):
    text = rule("delete") + rule("split") + LATE
    assert play.ask("step", text, sentence=3, step=0)["idle"] == ["delete"]
    assert [word.form for word in kept(play, text, 3, "late")[0].becomes] == ["we", "see"]
    assert "deletes" in play.ask("keep", text, sentence=1, rule="late", counter=True)["error"]


def test_a_new_rule_goes_before_one_that_joins(play):
    made = play.ask("start", rule("join"), sentence=3, rule=None, words=[2], after=False)
    assert treerewrite.compile(made["text"]).names == ("verb", "join")


def test_sentences_that_are_regrouped_are_not_measured(play):
    assert play.ask("scan", rule("split"), start=0, eager=False)["gain"] == 0
    assert play.ask("scan", rule("join_words"), start=0, eager=False)["gain"] > 0


def test_a_download_joins_across_chunks(start, tmp_path):
    corpus, text = CORPUS * 500, "rule all { sentence [sent_id=gapped|fused]; JOIN sentence }"
    (tmp_path / "in.conllu").write_text(corpus, "utf-8")
    with start(tmp_path, "my.rules", "in.conllu") as play:
        assert download(play, text) == treerewrite.compile(text).apply(corpus)


@pytest.fixture
def editor(play, page):
    play.rules.write_text(rule("split"))
    page.goto(play.url)
    expect(page.locator(".card .remark")).to_have_text("split off as clauses-2", timeout=60_000)
    return page.locator("#editor")


def put(editor, text):
    editor.press("Control+a")
    editor.page.keyboard.insert_text(text)


def test_only_the_sentences_own_words_can_be_picked(editor, page):
    expect(page.locator(".card svg").last.get_by_role("button")).to_have_count(2)


def test_names_are_not_painted_as_keywords(editor):
    put(
        editor,
        "rule r { head first first in sentence; nearest dep token within 2 after first\nTOKEN first, token",
    )
    keywords = editor.locator("[class^=keyword], [class^=storage]").all_text_contents()
    assert keywords == ["rule", "head", "first in sentence", "nearest", "dep", "within", "after", "TOKEN"]
    assert editor.locator(".constant-numeric").all_text_contents() == ["2"]


def test_suggestions(editor, page):
    start = "rule r { head v; maybe nearest word last after v; edep s; dep first in sentence\n"
    for typed, wanted in {
        "skip s": ["split"],
        "replace t": ["template", "table"],
        start + "ede": ["edep"],
        start + "maybe n": ["nearest"],
        start + "count ep": ["eparent"],
        start + "dep x w": ["within"],
        start + "dep x within 2 ": ["before", "after"],
        start + "dep x first ": ["in"],
        start + "dep x [upos=X] last in ": ["phrase", "sentence"],
        start + "dep first b": ["before"],
        start + "LINK ": ["v", "last", "s", "sentence"],
        start + "JOIN v, ": ["v", "last", "s"],
        start + "edep [em": ["empty"],
        start + "edep [edge=obl:": ["obl:on"],
        start + "dep [ud": ["udeprel"],
        start + "CHANGE v [Case+=Da": ["Dat"],
        start + "CHANGE v [misc.A=document.g": ["genre"],
        start + "document [genre=": ["bio", "news"],
        start + "CHANGE sentence [n": ['"newdoc id"'],
        "rule r { head sentence; CHANGE sentence [le": ["lemma"],
    }.items():
        put(editor, typed)
        editor.press("Control+Space")
        offered = page.locator("#choices bdi").all_text_contents() * page.locator("#choices").is_visible()
        assert offered == wanted, typed
