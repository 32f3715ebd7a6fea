import json
import re
from xml.etree import ElementTree

import psutil
import pytest
from playwright.sync_api import expect

from treerewrite.resources import EXAMPLES

expect.set_options(timeout=60_000)

SWAP = "rule swap {\n  head n [upos=NOUN]\n  dep a [deprel=amod] before n\n  MOVE a after n\n}\n"


@pytest.fixture
def opened(play, page):
    def open_with(text=""):
        play.rules.write_text(text, "utf-8")
        page.goto(play.url)
        expect(page.locator("#saved")).to_have_text("Saved")
        page.locator("#editor").click()
        return page.keyboard

    return open_with


def text(page):
    return "\n".join(page.locator("#editor > div").all_text_contents())


def put(page, new):
    page.locator("#editor").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(new)


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).first.click()


def test_from_an_empty_file_to_a_tested_rule(play, page, opened, cli):
    keys = opened()
    keys.type("rule swap {\nhead n [upos=NUON]\ndep a [deprel=amod] before n\nMOVE a after n\n}\n")
    expect(page.locator("#editor .mark.error")).to_have_text("NUON")
    expect(page.locator("#problems")).to_contain_text("Did you mean 'NOUN'?")

    page.locator("#editor .mark").dblclick()
    keys.type("NO")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["NOUN2"])
    keys.press("Enter")
    assert text(page) == SWAP
    expect(page.locator(".card .form.moved")).to_have_text(["red", "red"])
    expect(page.locator(".card .name")).to_have_text(["a", "n", "n", "a"])
    expect(page.locator("#editor .mark")).to_have_count(0)
    press(page, "+ Example")
    expect(page.locator("#editor")).to_contain_text("becomes")

    page.locator("#which").select_option("unmatched")
    page.get_by_role("button", name="big Paris").click()
    press(page, "Why not swap?")
    expect(page.locator(".answer")).to_contain_text(re.compile("line 2.*PROPN"))
    press(page, "+ Counterexample", page.locator(".answer"))
    note = re.compile(r"1 match  ✓ 2 examples  ✓ \d+ trees")
    expect(page.locator("#editor > div").first).to_have_attribute("data-note", note)

    keys.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert play.rules.read_text() == text(page)
    done = cli("test", play.rules)
    assert done.returncode == 0 and "2 of 2" in done.out


def test_lint_and_failed_examples_show_by_their_lines(page, opened):
    opened("rule r {\n head n [Number=Sign]\n example { a/X/0/root }\n}")
    expect(page.locator("#editor > div").first).to_have_attribute("data-verdict", "failed")
    expect(page.locator("#editor > div").nth(1).locator(".mark").last).to_contain_text("Sign")
    expect(page.locator("#problems")).to_contain_text("Sing")


def test_steps_and_starting_a_rule_by_keyboard(page, opened):
    keys = opened(SWAP.replace("MOVE", "CHANGE n [Case=Nom]\n  MOVE"))
    page.locator(".sentence").focus()
    keys.press("Enter")
    expect(page.locator(".details")).to_contain_text(re.compile(r"Step 1 of 2.*CHANGE n \[Case=Nom\]"))
    page.get_by_role("button", name="Next step").press("Enter")
    expect(page.locator(".details")).to_contain_text(re.compile("Step 2 of 2.*line 5.*MOVE a after n"))
    page.get_by_role("button", name="SVG").focus()
    for key in ("Tab", "Space", "ArrowRight", "ArrowRight", "Enter", "Tab", "Tab", "Enter"):
        keys.press(key)
    expect(page.locator("#rules [aria-pressed=true]")).to_have_text("noun_with_determiner1")
    assert "dep  determiner [deprel=det, upos=DET]" in text(page)


def test_text_that_looks_like_html_stays_text(page, opened):
    keys = opened('# <b>\nrule r { head x [upos=X]; CHANGE x [misc.A="<i>"] }\nrule no { head [form="<u>"] }')
    expect(page.locator(".card .form").first).to_have_text("<b>x<b>")
    expect(page.locator(".card .id")).to_have_text("<i>html")
    page.locator(".sentence").click()
    press(page, "Why not no?")
    expect(page.locator(".answer")).to_contain_text("<u>")
    page.locator("#editor").press("Control+End")
    keys.type("\nrule s { head [form=")
    expect(page.locator("#choices")).to_contain_text('"<img>"')
    assert page.locator(":is(#cards, #editor, #choices, #problems) :is(b, i, u, s, img)").count() == 0


def test_right_to_left_words_keep_their_order_in_a_line(page, opened):
    opened(
        "words AT { لدى عند של }\nrule r { head [lemma=لدى|عند, form=/ال(ب|ت)/] }\n"
        "example { لدى/ADP/2/case هما/X/0/root }"
    )
    starts = """(line) => {
      const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), range = new Range(), found = [];
      while (texts.nextNode()) {
        range.selectNode(texts.currentNode);
        found.push(range.getBoundingClientRect().left);
      }
      return found;
    }"""
    for line in page.locator("#editor > div").all():
        found = line.evaluate(starts)
        assert len(found) > 5 and found == sorted(found)


def test_editing(page, opened):
    keys = opened("one\ntwo 😀\n")
    for key in ("Control+End", "Backspace", "Backspace", "Control+Home", "End", "Delete"):
        keys.press(key)
    assert text(page) == "onetwo "
    for key in ("Shift+Home", "Control+x", "End", "Control+v", "Control+/"):
        keys.press(key)
    assert text(page) == "# two one"
    keys.press("Control+z")
    keys.press("Control+z")
    assert text(page) == "two "
    keys.press("Control+Shift+z")
    composer = page.context.new_cdp_session(page)
    composer.send("Input.imeSetComposition", {"text": "shu", "selectionStart": 3, "selectionEnd": 3})
    composer.send("Input.insertText", {"text": "書"})
    keys.type("!")
    assert text(page) == "two one書!"
    put(page, "rule  r {head x}")
    press(page, "Tidy")
    expect(page.locator("#editor > div")).to_have_text(["rule r {", "  head x", "}", ""])
    keys.press("Tab")
    expect(page.locator("#editor")).not_to_be_focused()


def test_a_draft_survives_a_reload_and_never_replaces_an_outside_change(play, page, opened):
    keys = opened("# one")
    keys.type(" mine")
    play.rules.write_text("# theirs")
    page.reload()
    expect(page.locator("#editor")).to_have_text("# one mine")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    assert play.rules.read_text() == "# theirs"
    press(page, "Load the file")
    assert text(page) == "# theirs"
    keys.press("Control+z")
    assert text(page) == "# one mine"


def test_a_runaway_is_cut_off_and_the_page_goes_on(page, opened):
    opened("rule slow {\n head x [form=/(a|aa)+\\d/]\n}")
    expect(page.locator("#problems")).to_contain_text(re.compile("sentence long, rule 'slow'.*cut off"))
    put(page, SWAP)
    expect(page.locator("#totals")).to_have_text("1 of 5 sentences change")


@pytest.mark.parametrize("question", ["build", "scan", "cards"])
def test_a_stale_answer_never_replaces_a_newer_one(page, opened, question):
    opened()
    # Here the browser cannot call a request off, so the old answer really does arrive, and last.
    page.evaluate(
        """(question) => {
          const real = fetch;
          window.fetch = async (url, { signal, ...rest }) => {
            const response = await real(url, rest);
            if (url.endsWith(question) && rest.body.includes("older")) {
              await new Promise((go) => { window.release = go; });
            }
            return response;
          };
        }""",
        question,
    )
    put(page, "rule older { head x [upos=PROPN] }")
    page.wait_for_function("() => Boolean(window.release)")
    put(page, SWAP)
    expect(page.locator(".card .chip")).to_have_text(["swap"])
    page.evaluate("() => (window.release(), new Promise((done) => setTimeout(done, 300)))")
    assert page.locator("#rules button, .card .chip").all_text_contents() == ["All rules1", "swap1", "swap"]


def test_the_bundled_example(start, page, cli, tmp_path):
    rules, english, spanish = (
        EXAMPLES / "playground" / name for name in ("en2es.rules", "en.conllu", "es.conllu")
    )
    measured = json.loads(cli("distance", english, spanish, "--rules", rules, "--json").out)
    with start(tmp_path) as play:
        page.goto(play.url)
        figures = f"{measured['before']['mean']:.2f} → {measured['mean']:.2f}"
        expect(page.locator("#distance")).to_contain_text(figures)
        expect(page.locator("#status")).to_have_text("No problems")
        with page.expect_download() as corpus:
            press(page, "Download corpus")
        assert corpus.value.path().read_text("utf-8") == cli("apply", rules, english).out
        with page.expect_download() as picture:
            press(page, "SVG")
        assert len(ElementTree.parse(picture.value.path()).getroot()) == 2

        page.locator("#which").select_option("all")
        expect(page.locator("#page")).to_have_text("1–10 of 14")
        press(page, "Next page")
        expect(page.locator(".card")).to_have_count(4)
        page.locator("#find").fill("NIGHT tr")
        expect(page.locator(".sentence")).to_have_text(["The night train leaves at midnight."])
        light = page.evaluate("() => getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        expect(page.locator("body")).not_to_have_css("background-color", light)

        press(page, "Save")
        expect(page.locator("#saved")).to_have_text("Saved")
        workers = psutil.Process(play.process.pid).children()
    assert [path.name for path in tmp_path.iterdir()] == ["playground.rules"]
    assert workers and not psutil.wait_procs(workers, 30)[1]
