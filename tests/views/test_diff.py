import json

import pytest
from support import conllu

import treerewrite
from treerewrite.authoring.diffing.changes import Edit
from treerewrite.authoring.diffing.dry_run import difference
from treerewrite.corpus.chunks import parse_text

RULES = """
rule swap { head n; dep a [deprel=amod] before n; MOVE a after n }
rule drop { head n; dep d [deprel=det]; CHANGE n [Definite=Def]; DELETE d }
rule verb { head n [deprel=root, upos=NOUN]; ADD be [form=is, upos=VERB] above n }
"""
CAR = conllu("the/DET/3/det red/ADJ/3/amod car/NOUN/0/root", "car")
CORPUS = CAR + conllu("go/VERB/0/root", "go")


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "my.rules").write_text(RULES)
    return tmp_path / "my.rules"


def test_changes():
    [sentence] = parse_text(CAR)
    found = difference(treerewrite.compile(RULES), sentence)
    assert found.changes[:4] == ({4}, {1}, {2}, {3})
    assert found.changes.edits == {3: [Edit("deprel", "root", "dep"), Edit("Definite", None, "Def")]}
    assert found.matches[-1] == {"n": 3, "be": 4}
    assert not sentence.edits


def test_one_rules_part():
    found = difference(treerewrite.compile(RULES), parse_text(CAR)[0], "drop")
    assert [[word.form for word in s.words()] for s in found[:2]] == [["the", "car", "red"], ["car", "red"]]
    assert (found.counts, found.changes.moved) == ({"drop": 1}, set())


def test_terminal(cli, rules):
    done = cli("diff", rules, "--rule", "drop", input=CORPUS)
    assert done.out.split("\n")[:5] == [
        "car  drop",
        "before                      after",
        "- 1  ╭─ the DET  det  ‹d›   ~ 1 ─┬─ car NOUN root ‹n› Definite=Def",
        "~ 2 ─┼─ car NOUN root ‹n›     2  ╰─ red ADJ  amod",
        "  3  ╰─ red ADJ  amod",
    ]
    assert "1 of 2 sentences would change." in done.out
    assert "Did you mean 'drop'" in cli("diff", rules, "--rule", "dorp", input=CORPUS).err


def test_counts_cover_all_and_agree_with_apply(cli, rules):
    report = json.loads(cli("diff", rules, "--json", "-n", 2, "-j", 2, input=CORPUS * 3000).out)
    applied = cli("apply", rules, "--json", input=CORPUS * 3000)
    assert {key: report[key] for key in ("rules", "changed", "words")}.items() < json.loads(
        applied.err
    ).items()
    assert [each["line"] for each in report["shown"]] == [1, 11]
    assert applied.out.startswith(report["shown"][0]["after"])
    assert cli("diff", rules, "--all", input=CORPUS * 30).out.count("before ") == 30


def test_sentences_and_a_rule_are_chosen_as_in_explain(cli, rules):
    corpus = CORPUS + "# a note\n\n" + conllu("dog/NOUN/0/root")
    report = json.loads(cli("diff", rules, "-s", 3, "-s", "go", "-r", "verb", "--json", input=corpus).out)
    assert (report["sentences"], report["changed"]) == (2, 1)
    assert [(each["line"], each["rules"]) for each in report["shown"]] == [(13, {"verb": 1})]


def test_the_name_of_the_output_says_what_it_holds(cli, rules, tmp_path):
    for name, start in (("x.txt", "car  swap"), ("x.json", "{"), ("x.HTML", "<!doctype html>")):
        assert cli("diff", rules, "-o", tmp_path / name, input=CORPUS).out == ""
        assert (tmp_path / name).read_text("utf-8").startswith(start)
    assert cli("diff", rules, "--to", "html", input=CORPUS).out.endswith("</html>\n")
    done = cli("diff", rules, "-o", tmp_path / "new.conllu", input=CORPUS)
    assert done.returncode == 2 and "treerewrite apply" in done.err


def test_two_treebanks_are_sent_to_infer_and_score(cli, rules, tmp_path):
    old, new = tmp_path / "old.txt", tmp_path / "new.conllu"
    for path in (old, new):
        path.write_text(CORPUS)
    done = cli("diff", old, new)
    assert done.returncode == 2 and "treerewrite infer" in done.err and "treerewrite score" in done.err
    assert "The rules come before the input" in cli("diff", old, rules).err


def test_apply_writes_its_counts_as_diff_does(cli, rules):
    row = ["swap", "1,001", "1,001"]
    assert cli("apply", rules, "--stats", input=CAR * 1001).err.split("\n")[1].split() == row
    assert cli("diff", rules, "-n", 0, input=CAR * 1001).out.split("\n")[1].split() == row


def test_a_failed_action_is_listed_and_the_rest_goes_on(cli, rules):
    rules.write_text("rule gone { head x [upos=VERB|DET]; DELETE x }")
    done = cli("diff", rules, input=conllu("go/VERB/0/root", "go") + CAR)
    assert done.returncode == 1 and "<stdin>:1: sentence go: rule 'gone'" in done.err
    assert "1 of 2 sentences would change" in done.out


def test_the_page_never_replaces_an_input(cli, rules, tmp_path):
    for name in ("in.conllu", "in.txt"):
        (tmp_path / name).write_text(CORPUS)
        assert cli("diff", rules, tmp_path / name, "-o", tmp_path / name).returncode == 2
        assert (tmp_path / name).read_text() == CORPUS


def test_the_page_filters_and_turns(cli, rules, tmp_path, page):
    bare = conllu("dog/NOUN/0/root", "dog")
    assert cli("diff", rules, "-o", tmp_path / "out.html", "-n", 25, input=bare * 30 + CAR).returncode == 0
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_text("the first 25 of 31").wait_for()
    assert page.locator(".card").count() == 20
    page.get_by_role("button", name="Next").click()
    page.get_by_text("Page 2 of 2").wait_for()
    assert page.locator(".card").count() == 5
    page.get_by_role("button", name="drop").click()
    page.get_by_text("Page 1 of 1").wait_for()
    assert page.locator(".form.deleted").all_text_contents() == ["the"]
    assert page.locator(".form.added").count() == 0
