"""`rules`, `wals` and `compose`, with a small WALS of their own."""

import json
import re

import pytest
from support import conllu, rows

import treerewrite
from treerewrite.errors import TreerewriteError
from treerewrite.resources import EXAMPLES, RULES
from treerewrite.typology import compare, compose, compose_file, library, profile
from treerewrite.typology.meanings import MEANINGS

LANGUAGES = """ID,Name,Glottocode,ISO639P3code
tur,Turkish,nucl1301,tur
tua,Turkish (Anatolian),anat0000,tur
hin,Hindi,hind1269,hin
gre,Greenlandic (East),tunu1234,kal
grw,Greenlandic (West),kala1399,kal
kal,Kalami,kala1373,gwc
eng,English,stan1293,eng
odd,"Odd ""one""
rule x {",odd00000,
family-turkic,Turkic,,
"""
VALUES = """ID,Language_ID,Parameter_ID,Value
1,tur,83A,1
2,tur,85A,1
3,tur,117A,2
4,tur,1A,3
5,tua,87A,2
6,hin,117A,1
7,odd,1A,1
"""
TURKISH = conllu("Ali/PROPN/3/nsubj kitabı/NOUN/3/obj okudu/VERB/0/root")


@pytest.fixture
def wals(tmp_path):
    folder = tmp_path / "wals" / "cldf"
    folder.mkdir(parents=True)
    (folder / "languages.csv").write_text(LANGUAGES)
    (folder / "values.csv").write_text(VALUES)
    return folder.parent


def test_rules_lists_and_prints(cli):
    assert "Arabic trees with the constructions of Dutch." in cli("rules").out
    assert "constructions/words.rules" in [
        file["name"] for file in json.loads(cli("rules", "--all", "--json").out)
    ]
    assert cli("rules", "ar2nl").out == (RULES / "ar2nl.rules").read_text("utf-8")
    assert "have_possession" in cli("rules", "ar2nl.rules", "--list").out
    rule = cli("rules", "have_possession").out
    assert rule.startswith("# In constructions/possession/locational-to-have.rules\nrule have_possession {")
    assert rule.endswith("\n}\n")


def test_rules_lists_a_file_of_the_user(cli):
    path = EXAMPLES / "spanish" / "es2en.rules"
    files = {
        rule["name"]: rule["file"] for rule in json.loads(cli("rules", path, "--list", "--json").out)["rules"]
    }
    assert files["existential_there"] == path.as_posix()
    assert files["adjective_before"] == "constructions/order/adjective-before.rules"


def test_rules_suggests_a_name(cli):
    done = cli("rules", "ar2n")
    assert done.returncode == 1
    assert "Did you mean 'ar2" in done.err


def test_wals_shows_bridges_and_gaps(cli):
    lines = {line.split()[0]: line for line in cli("wals", "ar", "nl").out.split("\n") if line[:1].isalnum()}
    assert lines["117A"].split()[3:] == ["Locational*", "Have", "possession_with_be"]
    assert lines["113A"].endswith("(no rule)")
    assert lines["85A"].split()[2:] == ["Preposition", "Preposition"]
    report = json.loads(cli("wals", "Arabic", "nl", "--differences", "--json").out)
    features = {row["feature"]: row for row in report["features"]}
    assert "85A" not in features
    assert "have_possession" in features["117A"]["rules"]
    assert features["117A"]["target_note"] == "WALS"


def test_wals_says_what_holds_a_rule_back(cli):
    out = cli("wals", EXAMPLES / "spanish" / "spa.rules", "en").out
    lines = {line.split()[0]: line for line in out.split("\n") if line[:1].isalnum()}
    for feature in ("compounds", "name_owner"):
        assert lines[feature].endswith("(only if genitive is Juxtaposed in Spanish)")
    assert lines["dates"].endswith("(no rule)")


def test_a_new_profile_says_which_lists_the_pair_reads(wals, tmp_path):
    compose_file(profile("tr", wals), profile("hi", wals), tmp_path / "tr2hi.rules")
    assert "only when Hindi is the source" in (tmp_path / "hin.rules").read_text("utf-8")
    (tmp_path / "tur.rules").unlink()
    compose_file(profile("tr", wals), profile("en"), tmp_path / "tr2en.rules")
    text = (tmp_path / "tur.rules").read_text("utf-8")
    read, perhaps, unread = (re.findall(r"(?m)^words (\w+)", part) for part in text.split("# ---- ")[1:])
    assert sorted(read + perhaps + unread) == sorted(library.word_lists())
    assert "EXISTENTIAL_VERBS" in read and "MODAL_VERBS" in perhaps and "POSSESSED_ADPOSITIONS" in unread
    assert "words CLAUSE_PARTICLES {}  # depends on particles\n" in text
    assert '#   WithArticle: "the his house"\n' in text


def test_each_strategy_that_wals_does_not_explain_has_a_meaning():
    named = {name: one.choices for name, one in library.features().items() if not one.in_wals}
    assert {name: list(meanings) for name, meanings in MEANINGS.items()} == named


def test_compose_writes_a_file_that_runs(cli, tmp_path):
    assert cli("compose", "pt", "en", "-o", "pt2en.rules", cwd=tmp_path).returncode == 0
    done = cli("apply", "pt2en.rules", input=conllu("casa/NOUN/0/root grande/ADJ/1/amod"), cwd=tmp_path)
    assert [row[1] for row in rows(done.out)] == ["grande", "casa"]
    again = cli("compose", "de", "en", "-o", "pt2en.rules", cwd=tmp_path)
    assert again.returncode == 1
    assert "--force" in again.err
    assert "Portuguese" in (tmp_path / "pt2en.rules").read_text("utf-8")


def test_a_language_without_a_profile_needs_wals(cli):
    done = cli("compose", "tr", "en")
    assert done.returncode == 1
    assert "--wals" in done.err


def test_compose_from_wals_to_standard_output(cli, wals):
    done = cli("compose", "tr", "en", "--wals", wals)
    assert "Turkish (wals:tur): WALS gives 3" in done.err
    assert [row[1] for row in rows(treerewrite.compile(done.out).apply(TURKISH))] == [
        "Ali",
        "okudu",
        "kitabı",
    ]


def test_a_filled_profile_brings_more_rules_and_is_never_replaced(wals, tmp_path):
    pair, output, own = (profile("tr", wals), profile("en")), tmp_path / "tr2en.rules", tmp_path / "tur.rules"
    assert compose_file(*pair, output) == {str(own): True}
    assert "genitive_to_have" not in treerewrite.load(output).names
    assert next(row for row in compare(*pair) if row.feature.name == "117A").lacks == ["EXISTENTIAL_VERBS"]
    filled = own.read_text("utf-8").replace("EXISTENTIAL_VERBS {}", "EXISTENTIAL_VERBS { var }")
    own.write_text(filled, "utf-8")
    assert compose_file(*pair, output, force=True) == {str(own): False}
    assert own.read_text("utf-8") == filled
    words = rows(
        treerewrite.load(output).apply(conllu("Ali/PROPN/2/nmod:poss atı/NOUN/3/nsubj var/VERB/0/root"))
    )
    assert [(row[1], row[7]) for row in words] == [("Ali", "nsubj"), ("var", "root"), ("atı", "obj")]
    with pytest.raises(TreerewriteError, match="is the profile of Turkish"):
        compose_file(profile(str(own)), profile("en"), own, force=True)


def test_a_variety_lends_nothing(wals):
    assert "87A" not in profile("tr", wals).strategies
    assert profile("wals:tua", wals).strategies == {"language": "tua", "87A": "After"}
    assert profile("stan1293", wals) == profile("en")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("kal", r"several languages.*Kalami \(wals:kal\)"),
        ("Greenlandic", r"only varieties.*\(East\).*\(West\)"),
        ("tua", "write wals:tua"),
        ("Turkisch", "Did you mean 'Turkish'"),
        ("Turkic", "no language"),
        ("", "no language"),
    ],
)
def test_an_unclear_language_is_refused(wals, query, message):
    with pytest.raises(TreerewriteError, match=message):
        profile(query, wals)


def test_a_name_from_wals_stays_text(wals):
    assert treerewrite.compile(compose(profile("wals:odd", wals), profile("en"))).names == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no column"), (VALUES.encode() + b"8,tur", "line 9 has 2 cells"), (b"\xff\xfe", "not in UTF-8")],
)
def test_a_broken_table_is_named(wals, content, message):
    (wals / "cldf" / "values.csv").write_bytes(content)
    with pytest.raises(TreerewriteError, match=f"values.csv.*{message}"):
        profile("tr", wals)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wals 83A OVS", "one of: OV, VO, Mixed"),
        ("wals pasive Affix", "Did you mean 'passive'"),
        ("wals 83A OV\nwals 83A VO", "already given on line 2"),
        ("words NEGATOR { no }", "Did you mean 'NEGATORS'"),
    ],
)
def test_a_slip_in_a_profile_is_named(tmp_path, line, message):
    (tmp_path / "own.rules").write_text(f"wals language tur\n{line}\n")
    with pytest.raises(TreerewriteError, match=message):
        profile(str(tmp_path / "own.rules"))


def test_a_value_that_wals_does_not_have_is_refused(wals):
    (wals / "cldf" / "values.csv").write_text(VALUES.replace("tur,83A,1", "tur,83A,1.0"))
    with pytest.raises(TreerewriteError, match=r"83A of Turkish .* is '1.0', not one of 1 to 3"):
        profile("tr", wals)


def test_one_language_is_no_pair():
    with pytest.raises(TreerewriteError, match="both Dutch"):
        compose(profile("nl"), profile("dutch"))
