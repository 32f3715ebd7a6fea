"""What each form of the language means, on small sentences."""

import pickle

import conllu as conllu_library
import pytest
from support import brief, conllu, rows

import treerewrite

CAR = "the/DET/4/det big/ADJ/4/amod red/ADJ/4/amod car/NOUN/5/nsubj stops/VERB/0/root"


def run(rule, words=CAR, prelude=""):
    return treerewrite.compile(f"{prelude}\nrule r {{ {rule} }}").apply(conllu(words, "s"))


def forms(text):
    return " ".join(row[1] for row in rows(text))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("head; dep x [upos=ADJ]", "big red"),
        ("head n; dep x right before n", "red car"),
        ("head [upos=ADJ]; parent x", "car"),
        ("head [upos=VERB]; descendant x [upos!=ADJ]", "the car"),
        ("head d [upos=DET]; word x right after d", "big"),
        ("head x; no dep", "the big red"),
        ("head x; dep [upos=ADJ]; no dep [upos=ADJ]", ""),
        ("head x; dep [upos=DET]; no dep [upos=DET]", "car"),
        ("head x; no { dep n; dep [upos=DET] of n }", "the big red car"),
        ("head n [upos=NOUN]; maybe dep x [upos=ADJ]", "big"),
        ("head n [upos=NOUN]; maybe dep x [upos=ADJ]; dep [form=big]", "red"),
        ("head n [upos=NOUN]; dep [form=big]; every dep x", "the red"),
        ("head n; either { dep x [upos=DET] } or { dep x }", "the car"),
        ("head n; maybe dep d [upos=DET]; dep x after d", "big red"),
        ("head n [upos=NOUN]; word x after phrase n", "stops"),
        ("head n [upos=NOUN]; dep x before phrase n", "the"),
        ("head x [upos=VERB] or [upos=DET]", "the stops"),
        ("head x [form=/.+e./]", "red"),
        ("head x [form~THE]; sentence [sent_id=/s/]", "the"),
        ("head x; sentence [sent_id=other]", ""),
        ("HEAD dep [upos=NOUN]; Dep x [deprel=det] OF dep", "the"),
        ("head n; dep a; dep x [upos=a.upos] after a", "red"),
    ],
)
def test_patterns(pattern, expected):
    marked = run(f"{pattern}; CHANGE x [Hit=Yes]")
    assert " ".join(row[1] for row in rows(marked) if row[5] != "_") == expected


@pytest.mark.parametrize(
    ("test", "word", "holds"),
    [
        ("PronType=Rel", "a/X/0/root/PronType=Int,Rel", True),
        ('PronType="Int,Rel"', "a/X/0/root/PronType=Int,Rel", True),
        ("Case!=Nom", "a/X/0/root", True),
        ("Number[psor]=Plur", "a/X/0/root/Number=Sing|Number[psor]=Plur", True),
        ("Number", "a/X/0/root/Number[psor]=Plur", False),
        ("Form=Len", "a/X/0/root/Form=Len", True),
        ("misc.Odd", "a/X/0/root/_/Odd|B=1", True),
        ('misc.B="x=y"', "a/X/0/root/_/B=1|B=x=y", True),
        ("misc.SpaceAfter=No", "a/X/0/root/_/CorrectSpaceAfter=No", False),
        ("lemma~لدى", "لَدَى/X/0/root", True),
        ("lemma~هذا", "ه`ذا/X/0/root", True),
        ("lemma~שלום", "שָׁלוֹם/X/0/root", True),
        ("lemma~ان", "أن/X/0/root", False),
        ("lemma~istanbul", "İstanbul/X/0/root", True),
        ("lemma~schon", "schön/X/0/root", False),
        ("lemma~masse", "Maße/X/0/root", False),
        ("lemma=schön", "scho\u0308n/X/0/root", True),
        ("lemma=scho\u0308n", "schön/X/0/root", True),
        ("form=/sch.n/", "scho\u0308n/X/0/root", True),
        ("form=/a/", "ab/X/0/root", False),
        ("form=/a#;/", "a#;/X/0/root", True),
        ('form="\\"{{"', '"{/X/0/root', True),
        ("lemma=no|before|lower", "before/X/0/root", True),
        ("deprel=root:*", "a/X/0/root", True),
        ("deprel=roo:*", "a/X/0/root", False),
        ("form=किताब", "किताब/X/0/root", True),
    ],
)
def test_tests(test, word, holds):
    assert ("Hit=Yes" in run(f"head x [{test}]; CHANGE x [Hit=Yes]", word)) is holds


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("head n; dep a [upos=ADJ] before n; MOVE a after n", "the car red big stops"),
        ("head n; every dep a [upos=ADJ]; MOVE a after n", "the car big red stops"),
        ("head v; dep s [deprel=nsubj]; MOVE phrase s after v", "stops the big red car"),
        ("head n [upos=NOUN]; MOVE n before phrase n", "car the big red stops"),
        ("head n [upos=NOUN]; dep d [upos=DET]; MOVE phrase n before d", "the big red car stops"),
        ("head n [upos=NOUN]; ADD x [head=n] before phrase n", "DUMMY the big red car stops"),
        ("head n [upos=NOUN]; ADD x [head=n]", "the big red DUMMY car stops"),
        ("head n [upos=NOUN]; DELETE phrase n", "stops"),
        ("head n; ADD x [upos=NOUN, head=n] after n", "the DUMMY big DUMMY red DUMMY car DUMMY stops DUMMY"),
        ("head n [upos=NOUN]; maybe dep c [upos=NUM]; ADD x [head=c]; DELETE x", "the big red car stops"),
        (
            'head x [form=/(?P<stem>.+)s/]; CHANGE x [form="{stem}ped-{x.upos}"]',
            "the big red car stopped-VERB",
        ),
        ("head n; dep d [upos=DET]; CHANGE n [form=capitalize(d.form)]", "the big red The stops"),
        ('head x [upos=DET]; CHANGE x [form="{x.Case}s"]', "the big red car stops"),
        ("head x; CHANGE x [form=NL(x.lemma)]", "de big rode car stops"),
    ],
)
def test_order_and_forms(rule, expected):
    assert forms(run(rule, prelude="table NL { the: de, red: rode }")) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("head b [form=b]; DELETE b", "a/X/2/det c/X/0/root"),
        ("head c [form=c]; DELETE c", "a/X/2/det b/X/0/root"),
        ("head b [form=b]; PROMOTE b", "a/X/2/det b/X/0/root c/X/2/dep"),
        ("head b [form=b]; ADD x above b", "a/X/3/det DUMMY/X/4/obj b/X/2/dep c/X/0/root"),
        ("head b; dep a; parent c; CHANGE a [head=c, deprel=obl]", "a/X/3/obl b/X/3/obj c/X/0/root"),
    ],
)
def test_shapes(rule, expected):
    assert brief(run(rule, "a/X/2/det b/X/3/obj c/X/0/root")) == expected


def test_a_bracket_reads_before_it_writes():
    swapped = run(
        "head x; CHANGE x [Case=x.Number, Number=x.Case, Mood=x.Tense]", "a/X/0/root/Case=A|Mood=C|Number=B"
    )
    assert rows(swapped)[0][5] == "Case=B|Number=A"


def test_once_applies_the_first_match_at_each_word():
    rules = treerewrite.compile("rule r once { head; dep a [upos=ADJ]; DELETE a }")
    assert forms(rules.apply(conllu(CAR))) == "the red car stops"


def test_a_match_is_checked_again_at_its_turn():
    rule = "head n; dep a [upos=ADJ]; no dep [deprel=acl]; CHANGE a [deprel=acl]"
    assert [row[7] for row in rows(run(rule))] == ["det", "acl", "amod", "nsubj", "root"]


def test_the_walk_is_top_down_and_sees_its_own_changes():
    spread = run(
        "head h [Case=Nom]; every dep d; CHANGE d [Case=Nom]", "a/X/2/dep b/X/3/dep c/X/0/root/Case=Nom"
    )
    assert [row[5] for row in rows(spread)] == ["Case=Nom"] * 3


def test_repeat_runs_until_nothing_changes():
    rule = "rule up { head h; dep d [Case=Nom]; CHANGE h [Case=Nom] }"
    sentence = conllu("a/X/2/dep/Case=Nom b/X/3/dep c/X/0/root")
    assert treerewrite.compile(rule).apply(sentence).count("Case=Nom") == 2
    assert treerewrite.compile(f"repeat {{ {rule} }}").apply(sentence).count("Case=Nom") == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "rule r {\nhead x [upos=NOUN]; PROMOTE x\nDELETE x }",
            "rule 'r' .<rules>:3.: deleting the root 'car'",
        ),
        ("rule r { head x [upos=VERB]; DELETE phrase x }", "would leave no word"),
        ("rule r { head x [upos=VERB]; word y [upos=DET]; CHANGE x [head=y, deprel=dep] }", "makes a cycle"),
        ("rule r { head x [upos=VERB]; CHANGE x [deprel=obj] }", "is the root"),
        ("rule r { head x [upos=DET]; CHANGE x [deprel=root] }", "has a head"),
        ("rule r { head x [upos=VERB]; PROMOTE x }", "root already"),
        ("rule r { head n; dep d [upos=DET]; DELETE phrase n; CHANGE d [Case=Nom] }", "used after"),
        ("rule r { head x; CHANGE x [Case=x.form] }", "starts with a capital"),
        ('rule r { head x [form=/(?P<e>z*).+/]; CHANGE x [form="{e}"] }', "would be empty"),
        ('table T { car: "a|b" }\nrule r { head x; CHANGE x [misc.K=T(x.form)] }', "has no '|'"),
        ('table T { car: "a\tb" }\nrule r { head x; CHANGE x [form=T(x.form)] }', "no tabs"),
        (
            "repeat { rule a { head x; CHANGE x [K=A] } rule b { head x; CHANGE x [K=B] } }",
            "coming back.*a, b",
        ),
        ('repeat { rule a { head x; CHANGE x [form="{x.form}s"] } }', "after 100 rounds"),
        ('repeat { rule a { head x; CHANGE x [form="{x.form}{x.form}"] } }', "10,000 characters"),
        ("repeat { rule a { head x; ADD [head=x] } }", "rule 'a'.*has grown"),
    ],
)
def test_actions_that_cannot_finish_name_the_rule_and_the_sentence(text, cause):
    with pytest.raises(treerewrite.ActionError, match=cause) as caught:
        treerewrite.compile(text).apply(conllu(CAR, "s7"))
    assert "sentence s7" in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_too_many_matches_are_refused():
    flat = " ".join(["a/X/0/root"] + ["b/X/1/dep"] * 200)
    with pytest.raises(treerewrite.ActionError, match=r"rule 'r'.*more than 200,000 matches"):
        run("head h; dep a; dep b; dep c; dep d", flat)


def test_imports_lists_tables_and_templates(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "colours.txt").write_bytes("\ufeff\u200fred \r\n\r\nblue\r\n".encode())
    (tmp_path / "lib" / "nl.tsv").write_bytes("\ufeff# English, Dutch\r\nred\trode\t\r\n".encode())
    (tmp_path / "lib" / "base.rules").write_text(
        'words COLOURS from "colours.txt"\ntable NL from "nl.tsv"\nwords MORE {}\n'
        "template coloured { head n; dep a [lemma=@COLOURS|@MORE] }\n"
        'rule first { head x [upos=VERB]; CHANGE x [form="{x.form}!"] }'
    )
    (tmp_path / "main.rules").write_text(
        'import "lib/base.rules"\nimport "lib\\base.rules"\nwords MORE { big @NL }\n'
        "rule second { match coloured; word a [form!=big]; CHANGE a [form=NL(a.lemma)] }"
    )
    rules = treerewrite.load(tmp_path / "main.rules")
    assert rules.names == ("first", "second")
    assert rules.file.lists["MORE"] == {"big", "red"}
    assert forms(rules.apply(conllu(CAR))) == "the big rode car stops!"
    assert forms(rules.select(skip="f*").apply(conllu(CAR))) == "the big rode car stops"

    (tmp_path / "lib" / "nl.tsv").write_text('"red"\t"roze"\n')
    assert "roze" in treerewrite.load(tmp_path / "main.rules").apply(conllu(CAR)), "the cache is stale"


def test_a_rule_file_as_an_editor_saves_it(tmp_path):
    text = "\ufeffrule\u00a0r\t{\r\n\thead x [lemma~\u202bلدى\u202c,\u00a0upos=ADP\u200e]\r\n\tCHANGE x [Hit=Yes]\r\n}"
    (tmp_path / "r.rules").write_bytes(text.encode())
    assert "Hit=Yes" in treerewrite.load(tmp_path / "r.rules").apply(conllu("لدى/ADP/0/root"))


def test_line_breaks_are_free_where_no_line_can_end():
    rules = treerewrite.compile(
        "rule r\n{\n head x [upos=DET,  # comment\n  form=the\n ]\n or [upos=VERB]\n either { dep }\n or { parent }\n"
        ' CHANGE x [Hit=Yes]\n example { a/DET/2/det [lemma=b]\n ./PUNCT/0/root }\n becomes\n "a ."\n}'
    )
    assert rules.apply(conllu(CAR)).count("Hit") == 2
    assert rules.file.rules[0].examples[0].becomes == "a ."


def test_text_of_a_rule_file_never_becomes_code():
    nasty = "'); raise SystemExit #"
    rules = treerewrite.compile(
        f'table K0 {{ "{nasty}": x }}\nrule __import__ {{ "{nasty}"\n head s [form!="{nasty}", "misc.a\'b"!=/\'/]\n'
        f'CHANGE s [lemma="{nasty}"] }}'
    )
    assert rows(rules.apply(conllu(CAR)))[0][2] == nasty


def test_token_lists_go_in_and_new_ones_come_out():
    (sentence,) = conllu_library.parse(conllu(CAR.replace("amod", "amod/Degree=Pos"), "s"))
    before = sentence.serialize()
    rules = treerewrite.compile("rule r { head n; dep d [upos=DET]; CHANGE n [Definite=Def]; DELETE d }")
    result = pickle.loads(pickle.dumps(rules)).apply(sentence)
    assert result == conllu_library.parse(rules.apply(before))[0]
    assert result.metadata == {"sent_id": "s", "text": "big red car stops"}
    assert (result[2]["feats"], result[2]["head"]) == ({"Definite": "Def"}, 4)

    untouched = rules.apply(result)
    assert untouched == result
    untouched[0]["feats"]["Degree"] = "Cmp"
    assert result[0]["feats"] == {"Degree": "Pos"}
    assert sentence.serialize() == before


def test_a_token_list_that_is_no_tree_is_refused():
    (sentence,) = conllu_library.parse(conllu("a/X/2/dep b/X/1/dep", "s"))
    with pytest.raises(treerewrite.DataError, match="cycle"):
        treerewrite.compile("").apply(sentence)
