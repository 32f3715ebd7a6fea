"""Changing an imported library without copying it, lexicons, and mistakes in the newer statements."""

import pytest
from support import conllu, rows

import treerewrite

LIBRARY = """
words SMALL { a b }
table SWAP { a: b }
template small { head x [form=@SMALL] }
rule first { match small; CHANGE x [misc.Seen+=first] }
repeat { rule verb_one { head x; CHANGE x [misc.Seen+=one] } }
rule verb_two { head x; CHANGE x [lemma=SWAP(x.form)] }
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "library.rules").write_text(LIBRARY)
    return lambda text: treerewrite.compile(f'import "library.rules"\n{text}', name=tmp_path / "my.rules")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("skip first, verb_two", "verb_one"),
        ("skip verb_*\nrule verb_mine { head }", "first verb_mine"),
        ("rule a before first { head }\nrule b before first { head }", "a b first verb_one verb_two"),
        ("rule a after first { head }\nrule b after first { head }", "first a b verb_one verb_two"),
        ("skip first\nrule a once after first { head }", "a verb_one verb_two"),
        ("replace rule first after verb_two { head }", "verb_one verb_two first"),
    ],
)
def test_the_order_of_rules(load, text, names):
    assert " ".join(load(text).names) == names


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("replace rule first { match first; CHANGE x [misc.Seen+=new] }", "new,one new,one one"),
        ("words SMALL += { c }\nwords SMALL -= { a }", "one first,one first,one"),
        ("replace words SMALL { c }", "one one first,one"),
        ("replace template small { match small; no dep }", "one first,one one"),
        (
            "rule mine after verb_one { head x [misc.Seen=one]; CHANGE x [misc.Seen+=mine] }",
            "first,one first,one one,mine",
        ),
    ],
)
def test_what_the_library_then_does(load, text, seen):
    result = load(text).apply(conllu("a/X/0/root b/X/1/dep c/X/1/dep"))
    assert " ".join(row[9].removeprefix("Seen=") for row in rows(result)) == seen


def test_an_adaptation_can_be_adapted(load, tmp_path):
    (tmp_path / "middle.rules").write_text('import "library.rules"\nskip first\ntable SWAP += { a: x, c: y }')
    rules = load('replace rule first { head }\nimport "middle.rules"')
    assert rules.names == ("first", "verb_one", "verb_two")
    assert [row[2] for row in rows(rules.apply(conllu("a/X/0/root c/X/1/dep")))] == ["x", "y"]


def test_the_bundled_library_can_be_adapted():
    whole = treerewrite.load("ar2nl").names
    rules = treerewrite.compile(
        f'import "ar2nl.rules"\nskip {whole[0]}\nreplace rule {whole[5]} {{ head x }}'
    )
    assert rules.names == whole[1:]
    assert rules.file.rules[4].actions == ()


LOOKUP = "rule r { head x; CHANGE x [Gender=LEX(x.lemma, x.upos).Gender, feats+=LEX(x.lemma, x.upos).feats] }"
ROWS = [
    ["lemma", "upos", "Gender", "feats"], ["Bank", "NOUN", "Fem", "Case=Acc,Nom"], ["See", "NOUN", "Fem", "A=B|C=D"],
    ["See", "NOUN", "Masc", "A=B"], ["Bank", "VERB", "_", ""],
]  # fmt: skip


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(map("\t".join, ROWS)),
        "\ufeff" + "".join(",".join(f'"{cell}"' for cell in row) + "\r\n" for row in ROWS) + ",,,\r\n",
        "# my lexicon\n\n" + "\n".join(map("; ".join, ROWS)),
    ],
)
def test_a_lexicon_as_people_save_it(tmp_path, saved):
    (tmp_path / "lexicon.csv").write_text(saved, "utf-8", newline="")
    rules = treerewrite.compile(
        f'table LEX from "lexicon.csv" by lemma, upos\n{LOOKUP}', name=tmp_path / "my.rules"
    )
    result = rules.apply(
        conllu("Bank/NOUN/0/root/Case=Gen|Number=Sing See/NOUN/1/dep Bank/VERB/1/dep/Gender=Neut")
    )
    assert [row[5] for row in rows(result)] == ["Case=Acc,Nom|Gender=Fem|Number=Sing", "A=B", "Gender=Neut"]
    assert "the rows for 'See, NOUN' differ in" in rules.warnings[0].message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("skip frist", "there is no rule 'frist'. Did you mean 'first'?"),
        ("replace rule last { head }", "there is no rule 'last'"),
        ("rule first { head }", "write 'replace rule'"),
        ("words SMALL { c }", "write '+=' after its name"),
        ("words SWAP += { c }", "'SWAP' is a table"),
        ("replace rule first { head }\nreplace rule first { head }", "already replaced on line 2"),
        ('table L from "lexicon.tsv" by lemmas', "no column 'lemmas'. Did you mean 'lemma'?"),
        ('table L from "lexicon.tsv"', 'table NAME from "…" by lemma'),
        ('table L from "lexicon.tsv" by lemma\nrule r { head x; CHANGE x [A=L(x.form)] }', "as in L(…).upos"),
        (
            'table L from "lexicon.tsv" by lemma\nrule r { head x; CHANGE x [A=L(x.form, a).upos] }',
            "each of: lemma",
        ),
        (
            'table L from "lexicon.tsv" by lemma\nrule r { head x; CHANGE x [A=L(x.form).gender] }',
            "'Gender'?",
        ),
        ("rule r { head x; CHANGE x [lemma=SWAP(x.form).a] }", "has one key and one value"),
        ("rule r { head x; dep y [edge=obj] }", "'edge' is tested on an 'edep'"),
        ("rule r { head x; dep y; UNLINK y }", "was not found by an 'edep'"),
        ("rule r { head x; dep y; LINK y [head=x] }", "LINK x [head=y, edge=nsubj]"),
        ("rule r { head x; dep y; LINK y [head=x, edge=root] }", "is not 'root'"),
        (
            "rule r { head x; token t; CHANGE t [upos=X] }",
            "a token's line has a form, MISC and Typo, but no upos",
        ),
        ("rule r { head x; token t; PROMOTE t }", "'t' is a token"),
        ("rule r { head x; ADD [empty, head=x] }", "an empty node hangs by an edge"),
        ("rule r { head x; SPLIT [form=a] }", "SPLIT y [form="),
        ("rule r { head x; CHANGE x [lemma+=s] }", "'+=' goes with a feature"),
        ('rule r { head x; CHANGE x [feats="Case=nom"] }', "starts with a capital"),
        ("rule r { CHANGE sentence [text=a] }", "follows the words by itself"),
        ("rule r { CHANGE document [genre=a] }", "a document can only be tested"),
        ("rule r { head x; chance 30 }", "for 30%, write 0.3"),
        ("rule r { head x; every nearest dep y }", "'nearest' chooses one new word"),
        ("rule r { head x; dep y; MOVE y within 2 before x }", "'within' cannot stand here"),
    ],
)
def test_a_mistake_is_named(load, tmp_path, text, message):
    (tmp_path / "lexicon.tsv").write_text("\n".join(map("\t".join, ROWS)))
    with pytest.raises(treerewrite.RuleError) as caught:
        load(text)
    assert message in next(found.message for found in caught.value.diagnostics if found.severity == "error")
