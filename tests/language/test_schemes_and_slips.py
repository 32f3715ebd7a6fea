"""Labels of other schemes, and slips that would otherwise match nothing in silence."""

import json

import pytest
from support import brief, conllu, rows

import treerewrite
from treerewrite.authoring.testing.generator.regexes import samples

SUD = conllu("a/NOUN/0/root b/VERB/1/mod@relcl c/ADJ/1/mod d/VERB/2/comp:aux@tense e/PRON/2/subj@pass")


def found(test, text=SUD):
    rules = treerewrite.compile(f"rule r {{ head x [{test}]; CHANGE x [misc.Hit=Yes] }}")
    return "".join(row[1] for row in rows(rules.apply(text)) if "Hit" in row[9])


@pytest.mark.parametrize(
    ("test", "forms"),
    [
        ("deprel=mod:*", "bc"), ("deprel=comp:aux:*", "d"), ("deprel=mod@relcl", "b"), ("deprel=mod", "c"),
        ('deprel="subj:*"', "e"), ('deprel="subj":*', "e"),
    ],
)  # fmt: skip
def test_a_deep_feature_is_a_subtype(test, forms):
    assert found(test) == forms


def test_commands_drop_deep_features_with_the_subtypes(cli):
    assert set(json.loads(cli("stats", "--json", input=SUD).out)["relations"]) == {"mod", "comp", "subj"}
    assert "@" not in cli("export", "--to", "brackets", "--no-subtypes", input=SUD).out


def test_a_root_of_another_scheme_can_be_relabelled():
    rules = treerewrite.compile("rule r { head x [deprel=Pred]; CHANGE x [deprel=PRED] }")
    assert brief(rules.apply(conllu("a/N/2/Sb b/V/0/Pred"))) == "a/N/2/Sb b/V/0/PRED"
    rules = treerewrite.compile("rule r { head x [deprel=root]; CHANGE x [deprel=ROOT] }")
    assert brief(rules.apply(conllu("b/V/0/root"))) == "b/V/0/ROOT"


@pytest.mark.parametrize(
    "tests",
    [
        "deprel=Sb|Obj|Pred|Atr", "deprel=SBJ|NMOD|PMOD|VC|OBJ|LGS", "upos=NN|VBZ|Noun|JJ", "deprel=subj:*|comp:obj|udep",
        "deprel=Sb|Obj|Pred|Atr|obj|nsubj",
    ],
)  # fmt: skip
def test_another_scheme_needs_no_quotes(cli, tmp_path, tests):
    path = tmp_path / "r.rules"
    path.write_text(f"rule r {{ head x [{tests}] }}")
    assert treerewrite.load(path).warnings == []
    assert "quotes" not in cli("check", path).out


def test_slips_are_still_caught():
    with pytest.raises(treerewrite.RuleError, match="Did you mean 'NOUN'"):
        treerewrite.compile("rule r { head x [upos=noun|verb|adj] }")
    (warning,) = treerewrite.compile("rule r { head x [deprel=subj|comp:obj|nsubj|nsbuj] }").warnings
    assert "no relation 'nsbuj'" in warning.message


@pytest.mark.parametrize(
    ("test", "advice"),
    [
        ("PronType=Int,Rel", 'PronType=Int|Rel. For both at once, write PronType="Int,Rel"'),
        ("upos=NOUN,PROPN", "upos=NOUN|PROPN"),
        ("Number=Sing, Plur", "Number=Sing|Plur"),
        ("deprel=nsubj, obj", "deprel=nsubj|obj"),
        ("Person=1,2", "Person=1|2"),
        ("lemma=a,the", "lemma=a|the"),
    ],
)
def test_a_comma_between_values_is_named(cli, test, advice):
    done = cli("search", f"[{test}]", input=SUD)
    assert done.returncode == 1
    assert advice in done.err


def test_a_comma_before_a_feature_is_fine():
    assert treerewrite.compile("rule r { head x [PronType=Prs,Poss, upos=X, Mine] }").warnings == []
    assert "xpos=NN|NNS" in treerewrite.compile("rule r { head x [xpos=NN, NNS] }").warnings[0].message


def test_a_table_is_read_as_loosely_as_it_was_tested():
    rule = "rule r { head x [form~@T]; CHANGE x [lemma=T(x.form)] }"
    text = conllu("Le/DET/0/root LA/DET/1/dep la/DET/1/dep")
    result = treerewrite.compile(f"table T {{ le: m, la: f, LA: city }}\n{rule}").apply(text)
    assert [row[2] for row in rows(result)] == ["m", "city", "f"]
    with pytest.raises(treerewrite.ActionError, match="'Le' is not in the table, and could be 'le' or 'LE'"):
        treerewrite.compile(f"table T {{ le: m, LE: x }}\n{rule}").apply(text)


@pytest.mark.parametrize(("old", "new"), [("No\n", "No \n"), ("NOUN", "NOUN  "), ("\tnsubj", "\t nsubj")])
def test_spaces_at_the_edge_of_a_cell_are_dropped(old, new):
    text = conllu("a/NOUN/2/nsubj/_/SpaceAfter=No b/VERB/0/root", "s")
    rules = treerewrite.compile(
        "rule r { head x [upos=NOUN, deprel=nsubj, misc.SpaceAfter=No]; CHANGE x [form=c] }"
    )
    assert rules.apply(text.replace(old, new)) == rules.apply(text) != text


def test_a_form_can_be_a_space():
    text = "1\t \t \tSPACE\t_\t_\t0\troot\t_\t_\n\n"
    assert treerewrite.compile("rule r { head x [upos=X] }").apply(text) == text


def test_regular_expressions_know_unicode_properties():
    text = conllu("Ωμέγα/X/0/root 42/X/1/dep कुत्ता/X/1/dep")
    assert found(r"form=/\p{Lu}\p{L}+/", text) == "Ωμέγα"
    assert found(r"form=/[^\W\d]+/", text) == "Ωμέγαकुत्ता"


def test_a_regular_expression_that_runs_away_is_stopped(cli, tmp_path):
    path = tmp_path / "r.rules"
    path.write_text("rule slow {\n  head x [form=/(a|aa)+(?<!b)\\1{2}[bc]/]\n}")
    done = cli("apply", path, input=conllu("a" * 80 + "/X/0/root", "long"))
    assert done.returncode == 1
    assert "sentence long: rule 'slow'" in done.err and "r.rules:2" in done.err and "was cut off" in done.err


@pytest.mark.parametrize(
    "pattern",
    [r"un(?P<stem>.+)", r".*ing", r"\p{Greek}+ς", r".+[\u0660-\u0669]{2}", r"(ab|cd)\1", r"(?i)x[^a-z]\d{3}", r"a.*b.*c", r"cats?"],
)  # fmt: skip
def test_the_tree_generator_can_spell_a_match(pattern):
    import regex

    texts = samples(pattern)
    assert texts and all(regex.fullmatch(pattern, text) for text in texts)
