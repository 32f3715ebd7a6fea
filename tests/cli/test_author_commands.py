"""`check`, `test` and `explain` as users run them."""

import json

import pytest
from support import conllu

import treerewrite
from treerewrite.authoring.explaining.traces import trace, why_not
from treerewrite.authoring.lint import check, lint
from treerewrite.authoring.testing.examples import run_examples
from treerewrite.corpus.chunks import parse_text, text_chunks
from treerewrite.language.files import bundled_names
from treerewrite.resources import EXAMPLES

SENTENCES = EXAMPLES / "tutorial" / "sentences.conllu"
CAT = conllu("the/DET/3/det red/ADJ/3/amod cat/NOUN/4/nsubj:pass slept/VERB/0/root", "c1")
CHAIN = """
rule early { head n; dep [deprel=amod:post]; CHANGE n [misc.Early=Yes] }
rule drop {
  head n [upos=NOUN]
  dep d [deprel=det]
  maybe dep c [deprel=case]
  CHANGE n [Definite=Def, upos=NOUN]
  DELETE c
  DELETE d
}
rule relabel { head n; dep a [deprel=amod]; CHANGE a [deprel="amod:post"] }
rule late { head n; dep d [deprel=det]; CHANGE d [Case=Nom] }
"""


@pytest.fixture
def write(tmp_path):
    def written(text, name="my.rules"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


def why(pattern, text=CAT, word=None, once=""):
    return why_not(treerewrite.compile(f"rule r {once} {{\n{pattern}\n}}"), "r", parse_text(text)[0], word)


# test


@pytest.mark.parametrize(
    ("example", "outcome", "message"),
    [
        ("example { a/NOUN/0/root }", "passed", ""),
        ("example { a/NOUN/0/root } becomes { a/NOUN/0/root }", "passed", ""),
        ("example { a/NOUN/0/root } becomes { a/NOUN/0/root [Case=Acc, !Number, lemma=b] }", "passed", ""),
        (
            "example { a/NOUN/0/root } becomes { a/NOUN/0/root [Case=Nom] }",
            "wrong output",
            "Case=Acc, not Nom",
        ),
        ("example { a/NOUN/0/root } becomes { a/NOUN/0/root [!Case] }", "wrong output", "should have none"),
        ("example { a/NOUN/0/root } becomes { a/VERB/0/root }", "wrong output", "upos=NOUN, not VERB"),
        (
            "example { a/NOUN/0/root b/X/1/dep } becomes { a/NOUN/2/dep b/X/0/root }",
            "wrong output",
            "head 0, not 2",
        ),
        ('example { "a b"/NOUN/0/root } becomes "a b"', "passed", ""),
        ("example { a/VERB/0/root }", "missed", "upos=VERB"),
        ("counterexample { a/VERB/0/root }", "passed", ""),
        ("counterexample { a/NOUN/0/root }", "fired wrongly", "n = 'a'"),
    ],
)
def test_example_outcomes(example, outcome, message):
    rules = treerewrite.compile(f"rule r {{ head n [upos=NOUN]; CHANGE n [Case=Acc, lemma=b]\n{example}\n}}")
    (result,) = run_examples(rules)
    assert result.outcome == outcome
    assert message in result.message


def test_an_example_runs_its_own_rule_and_one_outside_runs_the_file():
    rules = treerewrite.compile(
        'rule a { head x [form=a]; CHANGE x [form=b]\nexample { a/X/0/root } becomes "b"\n}\n'
        "rule b { head x [form=b]; CHANGE x [form=c] }\n"
        "template t { head x [upos=X]\ncounterexample { a/X/0/root }\n}\n"
        'example { a/X/0/root } becomes "c"\n'
    )
    found = [(result.rule, result.outcome) for result in run_examples(rules)]
    assert found == [("a", "passed"), ("t", "fired wrongly"), (None, "passed")]


def test_a_failure_pasted_as_an_example_fails_in_the_same_way(cli, write):
    rule = 'rule r { head x [form="a \\"b\\"", Case=Erg, misc.Gloss="to go"]; dep a; dep b; DELETE x\n%s\n}'
    done = cli("test", write(rule % ""), "--json")
    (failure,) = json.loads(done.out)["rules"][0]["failures"]
    assert done.returncode == 1
    (again,) = run_examples(treerewrite.compile(rule % failure["example"]))
    assert (again.outcome, again.message) == ("action failed", failure["message"])


def test_the_seed_alone_decides_the_trees(cli, write):
    path = write("rule a { head x; dep y; DELETE x }\nrule b { head x [upos=ADP]; PROMOTE x }")
    one, two, other = (cli("test", path, *more).out for more in (["-j1"], ["-j2"], ["--seed", "7"]))
    assert one == two != other.replace("seed 7", "seed 0")


def test_a_rule_that_cannot_fire_does_not_pass(cli, write):
    done = cli("test", write("rule r { head x [upos=NOUN, upos=VERB]; CHANGE x [Case=Nom] }"))
    assert done.returncode == 1
    assert "never fired" in done.out
    assert "0 of 200 trees" in done.out


def test_a_promise_of_the_file_is_checked_on_the_whole_file(cli, write):
    path = write(
        "promise idempotent\nrule a { head x [Case=Acc]; CHANGE x [Case=Dat] }\n"
        "rule b { head x [Case=Nom]; CHANGE x [Case=Acc] }"
    )
    results = json.loads(cli("test", path, "--json").out)["rules"]
    assert [(each["name"], each["passed"]) for each in results] == [("a", True), ("b", True), (None, False)]
    assert cli("test", path, "--only", "a").returncode == 0


def test_a_corpus_failure_is_counted_named_and_shrunk(cli, write):
    path = write("rule r { head n; dep a [deprel=amod]; MOVE a after n; promise keeps projectivity }")
    done = cli("test", path, "--trees", "0", "--corpus", SENTENCES, "--json")
    corpus = json.loads(done.out)["corpus"]
    (failure,) = corpus["failures"]
    assert (done.returncode, corpus["fired"], failure["sent_id"], failure["sentences"]) == (
        1,
        {"r": 3},
        "s2",
        1,
    )
    assert "very/ADV/2/advmod  old/ADJ/3/amod  dog/NOUN/0/root\n" in failure["example"]


# check


@pytest.mark.parametrize("name", [name for name in bundled_names() if "/" not in name])
def test_check_finds_no_error_in_the_bundled_rules(name):
    assert [found for found in lint(treerewrite.load(name)) if found.severity == "error"] == []


@pytest.mark.parametrize(
    "text",
    [
        'rule r { head x [deprel="nsbj", Case="Nomm"]; CHANGE x [deprel=obl:prep] }',
        "rule r { head x [deprel=obj|dobj, Number[psor]=Plur, deprel!=nsubj:*]; CHANGE x [Case=Acc] }",
        "rule r { head x [deprel=dobj]; CHANGE x [deprel=obj] }",
        "rule r { head x [form=/a.*/, form=/.*z/, form~THE] or [form~the, form!=the]; CHANGE x [Case=Acc] }",
        "rule r { head x; dep d [deprel=det]; no dep [deprel=det]; CHANGE d [Case=Acc] }",
        "rule r { head x; maybe dep first [deprel=conj]; every dep rest [deprel=conj]; DELETE phrase rest }",
        "rule r { head x; dep c [deprel=cop]; PROMOTE c; CHANGE x [deprel=xcomp] }",
        "rule a { head x [upos=NOUN]; no dep [lemma=rare]; CHANGE x [upos=PROPN] }\n"
        "rule b { head x [upos=NOUN]; CHANGE x [upos=X] }",
        "rule a { head x [upos=NOUN, deprel=root]; CHANGE x [upos=PROPN] }\n"
        "rule b { head x [upos=NOUN]; CHANGE x [upos=X] }",
    ],
)
def test_check_is_silent_on_sound_rules(text):
    assert check(treerewrite.compile(text)) == []


def test_a_corpus_vouches_for_its_own_labels_and_suggests_them():
    corpus = conllu("a/NOUN/2/subj/Evidence=Seen b/VERB/0/root")
    sound = treerewrite.compile("rule r { head x [deprel=subj, Evidence=Seen]; CHANGE x [Case=Nom] }")
    assert lint(sound)
    assert check(sound, text_chunks(corpus)) == []
    slip = treerewrite.compile("rule r { head x [Evidence=Sene]; CHANGE x [Case=Nom] }")
    assert any("Did you mean 'Seen'?" in found.message for found in check(slip, text_chunks(corpus)))


def test_check_looks_past_its_sample(cli, write):
    corpus = write(conllu("a/X/0/root") * 60_000 + CAT, "big.conllu")
    path = write(
        "rule rare { head x [form=cat]; CHANGE x [Case=Nom] }\n"
        "rule near { head v; dep s [deprel=nsubj]; CHANGE s [Case=Nom] }"
    )
    report = json.loads(cli("check", path, "--corpus", corpus, "--json", "-j2").out)
    (found,) = report["diagnostics"]
    assert (report["sentences"], found["line"]) == (60_001, 2)
    assert "deprel=nsubj:* would match" in found["message"]


def test_check_fails_on_errors_and_with_strict_on_warnings(cli, write):
    warned = write("rule r { head x [deprel=dobj]; CHANGE x [Case=Acc] }")
    assert (cli("check", warned).returncode, cli("check", warned, "--strict").returncode) == (0, 1)
    done = cli("check", write("rule r { head x [upos=NUON] }"), "--json")
    assert (done.returncode, json.loads(done.out)["diagnostics"][0]["column"]) == (1, 23)


def test_check_reports_an_action_that_fails_on_the_corpus(cli, write):
    done = cli("check", write("rule r { head v [upos=VERB]; DELETE v }"), "--corpus", SENTENCES)
    assert done.returncode == 1
    assert "this fails in 4 sentences, first in s1: deleting the root" in done.out


def test_the_word_lists_of_a_profile_are_there_for_the_library():
    text = "words MONTHS { mayo }\nwords MINE { a }\nrule r { head x; CHANGE x [Case=Nom] }\n"

    def unused(more):
        return [found.message.split("'")[1] for found in lint(treerewrite.compile(text + more))]

    assert unused("wals language spa") == ["MINE"]
    assert unused("") == unused("wals language source spa") == ["MONTHS", "MINE"]


# check and test

SOUND = "rule r { head x [upos=NOUN]; CHANGE x [Case=Nom] }"
COMMANDS = pytest.mark.parametrize("command", [["check"], ["test", "--trees", 3]], ids=["check", "test"])


@COMMANDS
def test_several_rule_files_and_folders(cli, write, tmp_path, command):
    bad, good = write("rule r { haed x }", "a.rules"), write(SOUND, "b.rules")
    done = cli(*command, tmp_path, "--json")
    found = [(each["file"], each["passed"]) for each in json.loads(done.out)["files"]]
    assert (done.returncode, found) == (1, [(str(bad), False), (str(good), True)])
    done = cli(*command, good, write(SOUND, "c.rules"))
    assert done.returncode == 0 and f"== {good}\n" in done.out and done.out.endswith("passed: 2 of 2.\n")


@COMMANDS
def test_a_corpus_can_be_a_shell_glob(cli, write, tmp_path, command):
    (tmp_path / "more").mkdir()
    first, second, _ = (write(CAT, name) for name in ("a.conllu", "b.conll", "more/c.conllu"))
    report = json.loads(
        cli(*command, write(SOUND), "--corpus", first, second, tmp_path / "more", "--json").out
    )
    assert report.get("corpus", report)["sentences"] == 3


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["check", "my.rules", "a.conllu"], 2, "Put --corpus before it"),
        (["check", "--corpus", "a.conllu", "a.conllu"], 2, "Name a rule file"),
        (["check", "my.rules", "ud1to2", "--corpus", "-"], 2, "read only once"),
        (["check", "empty"], 1, "the folder empty has no .rules files"),
        (["apply", "empty", "a.conllu"], 1, "'empty' is a folder"),
        (["rank", "a.conllu", "a.conllu", "--by", "jaccard"], 2, "No such option"),
        (["matrix", "a.conllu", "a.conllu", "--plot", "m.svg"], 2, "No such option"),
    ],
)
def test_arguments_in_the_wrong_place(cli, write, tmp_path, arguments, status, message):
    write(SOUND)
    write(CAT, "a.conllu")
    (tmp_path / "empty").mkdir()
    done = cli(*arguments, cwd=tmp_path)
    assert done.returncode == status and message in done.err


# explain


def test_a_trace_has_the_tree_after_each_action():
    rules, sentence = treerewrite.compile(CHAIN), parse_text(CAT)[0]
    run = trace(rules, sentence)
    assert [firing.rule.name for firing in run.firings] == ["drop", "relabel"]
    drop = run.firings[0]
    assert drop.names == {"n": 3, "d": 1, "c": 0}
    assert [(s.outcome, len(s.after.order)) for s in drop.steps] == [
        ("changed", 4),
        ("skipped", 4),
        ("changed", 3),
    ]
    assert run.after.words() == parse_text(rules.apply(CAT))[0].words()
    assert not sentence.edits


@pytest.mark.parametrize(
    ("name", "reason", "culprit"),
    [("late", "taken", "drop"), ("early", "too early", "relabel"), ("drop", "fired", None)],
)
def test_why_not_blames_another_rule(name, reason, culprit):
    found = why_not(treerewrite.compile(CHAIN), name, parse_text(CAT)[0])
    assert (found.reason, found.culprit and found.culprit.rule.name) == (reason, culprit)


@pytest.mark.parametrize(
    ("pattern", "line", "message"),
    [
        ("head v [upos=VERB]\ndep s [deprel=nsubj]", 3, "has deprel=nsubj:pass. deprel=nsubj:* would match"),
        ("head n [upos=PROPN]\ndep [deprel=amod]", 2, "'cat' (word 3) has upos=NOUN"),
        ("head n [upos=NOUN, Case=Nom]", 2, "has no Case"),
        ("head n [upos=NOUN]\nno dep [deprel=det]", 3, "there is 'the' (word 1)"),
        ("head n [upos=NOUN]\ndep d [deprel=det] right before n", 3, "'the' (word 1) is not next to 'cat'"),
        ("head n [upos=NOUN]\ndep [deprel=case]", 3, "its dependents have deprel=det|amod"),
        ("head v [upos=VERB]\nparent p", 3, "'slept' (word 4) is the root"),
        ("head a [upos=ADJ]\ndep b\ndep c of b", 3, "'red' (word 2) has no such dependent"),
        ("head n [upos=NOUN]\ndep d [deprel=det, Number=n.Number]", 3, "and 'cat' (word 3) has no Number"),
        (
            "head n [upos=NOUN]\neither { dep [upos=NUM, Case=Gen] } or {\ndep [form=Red] }",
            4,
            "form~Red would match",
        ),
        ("head n [upos=X, Case=Gen] or [form=cats]", 2, "has form=cat"),
        ("head n [upos=NOUN]\nmaybe dep c [deprel=case]\ndep d before c", 4, "'c' names no word"),
        ("head n\nsentence [sent_id=c2]", 3, "the sentence has sent_id=c1"),
        ("no sentence [sent_id=c1]\nhead n", 2, "'no sentence [sent_id=c1]' fails"),
    ],
)
def test_the_nearest_miss(pattern, line, message):
    (obstacle,) = why(pattern).misses[0].obstacles
    assert obstacle.at.line == line
    assert message in obstacle.message


def test_a_miss_by_several_tests_names_them_all():
    miss = why("head n [upos=NOUN, Case=Nom]\ndep a [deprel=amod] after n").misses[0]
    assert (miss.names, [each.at.line for each in miss.obstacles]) == ({"n": 3, "a": 2}, [2, 3])


ARTICLES = conllu(
    "the/DET/2/det/Definite=Def cat/NOUN/3/nsubj saw/VERB/0/root la/X/5/det mer/NOUN/3/obj "
    "a/DET/7/det day/NOUN/3/obl"
)
MEND = "head n [upos=NOUN]\ndep d [deprel=det, upos=DET, !Definite]\nCHANGE d [Definite=Ind]"


@pytest.mark.parametrize(
    ("pattern", "word", "names", "failed"),
    [
        (MEND, 1, {"n": 2, "d": 1}, ["!Definite"]),
        (MEND, 4, {"n": 5, "d": 4}, ["upos=DET"]),
        (MEND, 5, {"n": 5, "d": 4}, ["upos=DET"]),
        ("head [upos=NOUN, Case]; dep [deprel=det, upos=DET]", 5, {}, ["Case", "upos=DET"]),
        (
            "head v [upos=VERB]; dep n [Case]; dep d [upos=DET] of n",
            4,
            {"v": 3, "n": 5, "d": 4},
            ["Case", "upos=DET"],
        ),
    ],
)
def test_the_nearest_miss_for_one_word(pattern, word, names, failed):
    found = why(pattern, ARTICLES, word)
    assert (found.reason, found.misses[0].names) == ("missed", names)
    assert [each.message.split()[0] for each in found.misses[0].obstacles] == failed


@pytest.mark.parametrize(
    ("pattern", "once", "word", "reason", "message"),
    [
        (MEND, "", 6, "fired", "fired"),
        ("head v [!Mood]; dep n [upos=NOUN]; CHANGE v [Mood=Ind]", "", 5, "taken", "its own matches"),
        ("head v; dep n [upos=NOUN]; CHANGE n [Case=Nom]", "once", 5, "passed over", "'once'"),
        ("head x [upos=VERB]; dep n [upos=NOUN]; DELETE x", "", 7, "not reached", "failed before"),
        ("head x [upos=DET]; parent n [!Case]; no dep [form=a] of n", "", 5, "missed", "for 'mer' (word 5)"),
        ("head v; dep n [upos=DET]; CHANGE v [upos=DET]", "", 3, "passed over", "too late"),
    ],
)
def test_a_rule_that_fires_elsewhere_in_the_sentence(pattern, once, word, reason, message):
    found = why(pattern, ARTICLES, word, once)
    assert found.reason == reason and message in found.message


def test_explain_keeps_to_one_word(cli, write):
    path = write("rule r { head n; dep d [deprel=det]; CHANGE d [Case=Nom] }")
    report = json.loads(cli("explain", path, "--word", 4, "--json", input=ARTICLES).out)
    assert [each["names"]["d"] for each in report["fired"]] == [[{"number": 4, "form": "la"}]]
    assert "No rule fired on 'saw' (word 3)" in cli("explain", path, "--word", 3, input=ARTICLES).out


def test_explain_in_json(cli, write):
    report = json.loads(cli("explain", write(CHAIN), "--rule", "late", "--json", input=CAT).out)
    assert report["why_not"]["culprit"]["names"]["d"] == [{"number": 1, "form": "the"}]
    assert "# text = red cat slept" in report["result"]


def test_explain_shows_the_action_that_fails(cli, write):
    path = write("rule a { head v [upos=VERB]; CHANGE v [Mood=Ind]; PROMOTE v }\nrule b { head x }")
    done = cli("explain", path, input=CAT)
    assert done.returncode == 1
    assert "PROMOTE v: failed" in done.out
    assert "as 'a' failed before it" in cli("explain", path, "-r", "b", input=CAT).out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "--sentence s1"),
        (["-s", "s1", "--word", "6"], 1, "no word 6"),
        (["-s", "s1", "-s", "s2"], 2, "one sentence at a time"),
        (["-s", "s11"], 1, "no sentence 's11'"),
        (["-s", "s1", "-r", "drpo"], 1, "Did you mean 'drop'?"),
    ],
)
def test_explain_refuses_what_is_not_there(cli, write, arguments, status, message):
    done = cli("explain", write(CHAIN), SENTENCES, *arguments)
    assert done.returncode == status
    assert message in done.err


def test_markup_and_control_codes_stay_text(cli, write):
    path = write("rule r { head x [upos=VERB]; dep a; dep b; DELETE x }")
    corpus = write(
        conllu("[red]/NOUN/2/nsubj \x1b[2J/VERB/0/root [bold]/NOUN/2/obj", "\x1b[1m"), "odd.conllu"
    )
    for arguments in (
        ["explain", path, corpus],
        ["test", path, "--corpus", corpus],
        ["check", path, "--corpus", corpus],
    ):
        out = cli(*arguments).out
        assert "[2J" in out
        assert "\x1b" not in out
    assert "[red]" in cli("explain", path, corpus).out
