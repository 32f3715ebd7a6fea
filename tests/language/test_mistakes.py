"""Each message about a rule file, with a small broken file that gets it. `^` marks where it should point."""

import pickle
import re

import pytest
from support import conllu

import treerewrite
from treerewrite.language.keywords import ACTIONS
from treerewrite.language.parser import parser

IN_A_RULE = [
    ("head x\ncount dep^", "ends in a sign and a number"),
    ("head x\ncount dep > ^many", "ends in a sign and a number"),
    ("head x\ndep y [upos=X] ^> 1", "only a 'count' line"),
    ("head x\nno ^count dep > 1", "takes no prefix"),
    ("head x\nchance 30^%", "write chance 0.3"),
    ("head x\ndep y ^within three before x", "within 3 before y"),
    ("head x\ndep y last in ^x", "last in phrase y"),
    ("head x\ndep nearest ^y", "nearest dep x"),
    ("head x; dep y\nLINK x ^to y", "LINK x [head=y, edge=nsubj]"),
    ("head x; dep y\nUNLINK x ^from y", "UNLINK x of y"),
    ("head x; dep y\nTOKEN x ^y", "TOKEN x, y"),
    ("head x; dep y\nJOIN x ^and y", "JOIN x, y"),
    ("head x\nSPLIT x ^at 3", "SPLIT phrase x"),
    ("head x; dep y\nno { TOKEN x, ^y }", "an action cannot stand inside"),
    ("head x\n^frob x", "SPLIT, TOKEN, UNLINK"),
    ("head x\nCHANGE x [Case=L(x.lemma,^)]", "missing after the comma"),
    ("^haed x", "Did you mean 'head'"),
    ("head x\n^child y", "Did you mean 'dep'"),
    ("head x\n^REMOVE x", "Did you mean 'DELETE'"),
    ("head x ^[upos=NOUN\ndep y", "is not closed"),
    ("head x [upos=NOUN ^Case=Nom]", "comma"),
    ("head x [upos=NOUN^; Case=Nom]", "comma"),
    ("head x [upos=NOUN ^or upos=X]", "NOUN|PROPN"),
    ("head x [upos=^=NOUN]", "not an operator"),
    ("head x [upos=^]", "value is missing"),
    ("head x [form=^.]", "quotes"),
    ("head x [form=un^*]", "/un.*/"),
    ("head x [form=^/un]", "no closing"),
    ("head x [form=/a(b^/]", "regular expression is faulty"),
    ('head x [form=^"a]', "quote is not closed"),
    ('head x [form="a^\\tb"]', "backslash"),
    ("head x [form=^“a”]", "left double quotation mark"),
    ("head x [form=^'a']", "straight quotes"),
    ("head x [upos=NOUN، ^Case=Nom]", "arabic comma"),
    ("head x ^upos=NOUN", "'['"),
    ("head x [upos=^noun]", "Did you mean 'NOUN'"),
    ("head x [upos=^NUON]", "Did you mean 'NOUN'"),
    ("head x [deprel=^NSUBJ]", "Did you mean 'nsubj'"),
    ("head x [Case=^nom]", "Did you mean 'Nom'"),
    ("head x [^case=Nom]", "Did you mean 'Case'"),
    ("head x [^UPOS=NOUN]", "Did you mean 'upos'"),
    ("head x [^lema=a]", "Did you mean 'lemma'"),
    ("head x [^pos=NOUN]", "Did you mean 'upos'"),
    ("head x [lemma=^@NONE]", "no word list 'NONE'"),
    ("head x [lemma~^/a/]", "not with '~'"),
    ("^dep x", "starts with its 'head' line"),
    ("head x\n^head y", "exactly one head"),
    ("head noun\nDELETE ^nuon", "Did you mean 'noun'"),
    ("head x\ndep y before ^z\ndep z", "from its own line on"),
    ("head x\nno dep y\nDELETE ^y", "inside 'no'"),
    ("head x\nevery dep y\nMOVE x after ^y", "only be what an action acts on"),
    ("head x\nevery dep y\nCHANGE x [Case=^y.Case]", "only be what an action acts on"),
    ("head x\nevery dep c\ndep y of ^c", "Leave out 'every', and the rule matches each such word in turn"),
    ("head v\ndep x [deprel=v.deprel^:*]", "':*' follows only a relation that is written out"),
    ("head v\ndep x [deprel=/a/^:*]", "':*' follows only a relation that is written out"),
    ("head a\ndep b ^not right before a", "no { dep b right before a }"),
    ("head a\ndep b\ndep x before a ^or after b", "either { dep x before a } or { dep x after b }"),
    ("head a\ndep b ^near a", "where '[', 'after', 'before', 'first', 'last', 'of', 'right', 'within' or"),
    ("head a\nword b ^near a", "where '[', 'after', 'before', 'first', 'last', 'right', 'within' or"),
    ("head a\nADD b ^near a", "where '[', 'above', 'after', 'before', 'right' or the end"),
    ("head x\nno { ^maybe dep y }", "means nothing inside"),
    ("head x\ndep y\nDELETE y\nCHANGE x [Case=^y.Case]", "deleted on line 4"),
    ("head x\ndep y\n^CHANGE x [head=y]", "cycle"),
    ("head x\ndep y\n^CHANGE y [deprel=root]", "cannot be 'root'"),
    ("head x [deprel=root]\n^CHANGE x [deprel=obj]", "is the root"),
    ("head x\nCHANGE x [^head=0]", "PROMOTE"),
    ("head x\nCHANGE x [^Case=Nom|Acc]", "one value"),
    ("head x\nCHANGE x [^Case]", "needs a value"),
    ("head x\nCHANGE x [^!form]", "cannot be removed"),
    ("head x\nCHANGE x [Case=Nom, ^Case=Acc]", "twice"),
    ('head x\nCHANGE x [form=^""]', "empty"),
    ('head x\nCHANGE x [form=^"a\tb"]', "no tabs"),
    ('head x\nCHANGE x [misc.A=^"a|b"]', "no '|'"),
    ('head x\nCHANGE x [form="{^x}"]', "{x.form}"),
    ("head x\nCHANGE x [form=^lowr(x.form)]", "Did you mean 'lower'"),
    ("head x\n^ADD y [form=a]", "needs a head"),
    ("head x\nADD ^x [head=x]", "already names"),
    ("head x\nMOVE x^\n", "MOVE x after y"),
    ("head x\nDELETE^\nPROMOTE x", "a name"),
    ("head ^misc", "cannot be the name"),
    ("head x\nDELETE x\n^dep y", "pattern comes before"),
    ("head x [^SpaceAfter=No]", "misc.SpaceAfter"),
    ("head x [lemma=^1.5]", '"1.5"'),
    ('head x\nCHANGE x [form="^{lower(x.form)}"]', "whole string"),
    ("head x\nCHANGE x [PronType=Int,^Rel]", '"Int,Rel"'),
    ("head right^\n", "cannot be the name"),
    ("match ^nothing", "no template"),
    ("head x\nyields ^nothing", "no template"),
    ("head x\npromise ^keeps the order", "Did you mean 'keeps order'"),
    ("head x\nexample { ^a/NOUN/root }", "form/UPOS/head/deprel"),
    ("head x\nexample { ^a/NOUN/3/obj b/VERB/0/root }", "out of range"),
]
IN_A_FILE = [
    ("rule r ^{\nhead x\n", "is not closed"),
    ("rule r ^{\nhead x\nrule s { head y }", "is not closed"),
    ("rule r { head x }\n^}", "closes nothing"),
    ("^head x", "belongs inside a rule"),
    ("^rul r { head x }", "Did you mean 'rule'"),
    ("rule r { head x }\nrule ^r { head x }", "already at"),
    ("^rule r { }", "no 'head' line"),
    ("template t { head x; ^match t }", "cycle"),
    ("template t { head x; ^DELETE x }", "no actions"),
    ("table T { a: b, ^a: c }", "already in the table"),
    ("table T { a:b^, c:d }", "needs a colon"),
    ("words W { a^. }", "quotes"),
    ('import ^"ar2ln.rules"', "Did you mean 'ar2nl.rules'"),
    ("rule r { head x; " + "no { " * 19 + "no ^{ dep" + " }" * 21, "limit"),
]


@pytest.mark.parametrize(("text", "words"), [(f"rule r {{\n{t}\n}}", w) for t, w in IN_A_RULE] + IN_A_FILE)
def test_the_place_and_the_words(text, words):
    before = text[: text.index("^")]
    with pytest.raises(treerewrite.RuleError) as caught:
        treerewrite.compile(text.replace("^", ""), name="my.rules")
    first = caught.value.diagnostics[0]
    assert first.at == ("my.rules", before.count("\n") + 1, len(before) - before.rfind("\n"))
    assert words in first.message
    actions = {action.upper() for action in (*ACTIONS, "token")}
    terminals = {terminal.name for terminal in parser().terminals} - actions
    assert not terminals & set(re.findall(r"\w+", first.message))


def test_all_mistakes_come_at_once_with_a_caret():
    text = "rule a {\n  head x [upos=NUON]\n  dpe y\n  DELETE y\n}\nrule b {\n  head x [\n}\nrule c { head x; DELETE z }"
    with pytest.raises(treerewrite.RuleError) as caught:
        treerewrite.compile(text, name="my.rules")
    assert [found.at.line for found in caught.value.diagnostics] == [2, 3, 7, 9]
    assert "my.rules:3:3: error: " in str(caught.value)
    assert "\n      dpe y\n      ^\n" in str(pickle.loads(pickle.dumps(caught.value)))


@pytest.mark.parametrize(
    "text", ["skip", "words A", "rule r { head x; dep y before x within 2 }", "table A by x"]
)
def test_no_message_has_the_name_of_a_terminal(text):
    with pytest.raises(treerewrite.RuleError) as caught:
        treerewrite.compile(text)
    assert not re.search("'(number|comparison|amendment|rule_names|make_token)'", str(caught.value), re.I)


def test_an_unknown_tag_is_a_warning_and_quotes_silence_it():
    assert "not a UD tag" in str(treerewrite.compile("rule r { head x [upos=NNS] }").warnings[0])
    assert not treerewrite.compile('rule r { head x [upos="NUON"|CONJ] }').warnings


def test_likely_slips_are_warnings():
    slips = treerewrite.compile(
        "rule r { head x [deprel=nsbj|mod, form=/(?P<stem>.)s/]; CHANGE x [form=stem] }"
    )
    assert ["Did you mean 'nsubj'" in slips.warnings[0].message, '"{stem}"' in slips.warnings[1].message] == [
        True
    ] * 2
    assert len(slips.warnings) == 2


def test_import_cycles_and_depth(tmp_path):
    for nth in range(60):
        (tmp_path / f"{nth}.rules").write_text(f'import "{(nth + 1) % 60}.rules"')
    with pytest.raises(treerewrite.RuleError, match=r"50\.rules:1:1: .* more than 50 deep"):
        treerewrite.load(tmp_path / "0.rules")
    (tmp_path / "2.rules").write_text('import "1.rules"')
    with pytest.raises(treerewrite.RuleError, match=r"cycle: .*1\.rules -> .*2\.rules -> .*1\.rules"):
        treerewrite.load(tmp_path / "0.rules")


def test_a_pattern_that_is_too_large_is_refused():
    largest = treerewrite.compile(
        "rule r { head x0; " + "".join(f"dep x{n + 1} of x{n}; " for n in range(199)) + "}"
    )
    chain = conllu(" ".join(f"w/X/{n}/{'dep' if n else 'root'}" for n in range(201)))
    assert pickle.loads(pickle.dumps(largest)).run(treerewrite.parse_text(chain)[0]) == {0: 2}
    doubling = "".join(f"template t{n + 1} {{ match t{n}; match t{n} }}\n" for n in range(40))
    with pytest.raises(treerewrite.RuleError, match="more than 200 lines"):
        treerewrite.compile("template t0 { head x }\n" + doubling)


def test_wrong_bytes_in_a_rule_file(tmp_path):
    (tmp_path / "r.rules").write_bytes("\n# schön".encode("latin-1"))
    with pytest.raises(treerewrite.RuleError, match=r"r\.rules:2:6: .*not UTF-8"):
        treerewrite.load(tmp_path / "r.rules")


def test_imports_can_be_confined(tmp_path):
    (tmp_path / "secret.txt").write_text("a")
    (tmp_path / "rules").mkdir()
    with pytest.raises(treerewrite.RuleError, match="outside the folder"):
        treerewrite.compile(
            'words W from "../secret.txt"', name=tmp_path / "rules" / "r.rules", within=[tmp_path / "rules"]
        )
