import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treerewrite.language.formatter import format_rules
from treerewrite.resources import EXAMPLES, RULES

MESSY = """

# About.\t
WORDS AT{ at   on ,"#1" }
table T { a : b , c:  d }
Rule one
{   # why


 "A # in a string."
wals   117A   Locational  ->  Have
HEAD  owner[ upos = NOUN | PROPN,lemma ~ @AT, !Case ];dep at [form=/a; #b/, deprel=case:*]
or [Number[psor]=owner.Number] # first
      no{dep x [deprel=det] ; dep y;}   # second
either {dep z} or {
parent z }
change owner [form=T( at.form ),
misc.X="{at.form}"]
 delete at

example{a/NOUN/0/root  ;/PUNCT/1/punct [lemma=x]
# inside
b/X/1/dep}
becomes "a b"

}
repeat { rule two once { head x; DELETE x } }
# The end."""

TIDY = """\
# About.
words AT { at on, "#1" }
table T { a: b, c: d }
rule one {  # why
  "A # in a string."
  wals 117A Locational -> Have
  head owner [upos=NOUN|PROPN, lemma~@AT, !Case]
  dep  at    [form=/a; #b/, deprel=case:*]
    or [Number[psor]=owner.Number]  # first
  no { dep x [deprel=det]; dep y }  # second
  either { dep z } or {
    parent z }
  CHANGE owner [form=T(at.form),
    misc.X="{at.form}"]
  DELETE at

  example { a/NOUN/0/root  ;/PUNCT/1/punct [lemma=x]
    # inside
    b/X/1/dep }
  becomes "a b"
}

repeat {
  rule two once {
    head x
    DELETE x
  }
}

# The end.
"""


def test_layout():
    assert format_rules(MESSY) == TIDY
    assert format_rules(TIDY) == TIDY
    assert format_rules(" \n") == ""


def test_graphs_tokens_and_sentences():
    tidy = """\
skip a_*, b
words A += { a }
table L from "l.tsv" by lemma, upos
replace rule a before b {
  head noun    [upos=NOUN] last in sentence
  dep          [deprel=case]
  edep subject [edge=nsubj:*]
  token t
  count dep [deprel=conj] >= 2
  nearest word w within 3 before noun, first in phrase noun
  chance 0.3
  LINK   subject [head=noun, edge=L(noun.lemma, w.upos).edge]
  UNLINK subject of noun
  TOKEN  noun, w
  ADD            [form=a, head=noun]
  CHANGE noun    [feats+=w.feats]
  example { document [genre=bio]  a/X/0/root } becomes "a", "b"
}
"""
    messy = re.sub(r" *([\[,]|[+>]=) *", r"\1", re.sub(" +", " ", tidy))
    for keyword in ("skip", "by", "replace", "last in", "token t", "count", "within", "LINK", "TOKEN n"):
        first, *rest = keyword.split()
        messy = messy.replace(keyword, " ".join([first.swapcase(), *rest]))
    assert format_rules(messy) == format_rules(tidy) == tidy


def test_windows_line_ends_and_direction_marks_stay():
    assert format_rules("\ufeff" + MESSY.replace("\n", "\r\n")) == TIDY.replace("\n", "\r\n")
    marked = "words A { \u2067لدى\u2069 عند\u200e }  # \u200fهنا\u200e\n"
    assert format_rules(marked.replace(" ", "  ", 3)) == marked


@given(
    st.lists(
        st.sampled_from(["\n", "\n\n\n", " # note\n", "\n\t# note\n", "\n   "]), min_size=31, max_size=31
    )
)
def test_comments_stay_wherever_they_are(ends):
    text = "".join(line + end for line, end in zip(TIDY.split("\n"), ends, strict=True))
    tidy = format_rules(text)
    assert re.sub(r"\s", "", tidy) == re.sub(r"\s", "", text)
    assert format_rules(tidy) == tidy


@pytest.mark.parametrize("path", [*RULES.rglob("*.rules"), *EXAMPLES.rglob("*.rules")], ids=lambda p: p.name)
def test_bundled_files_lose_nothing(path):
    text = path.read_text("utf-8")
    tidy = format_rules(text)
    assert re.sub(r"[\s;]", "", tidy).lower() == re.sub(r"[\s;]", "", text).lower()
    assert format_rules(tidy) == tidy


def test_command(cli, tmp_path):
    good, bad = tmp_path / "good.rules", tmp_path / "bad.rules"
    good.write_text(MESSY)
    assert cli("format", "--check", good).returncode == 1
    assert "+words AT" in cli("format", "--diff", good).out
    assert good.read_text() == MESSY
    bad.write_text("rule  x { head [")
    done = cli("format", tmp_path)
    assert done.returncode == 1 and "bad.rules:1:" in done.err
    assert (good.read_text(), bad.read_text()) == (TIDY, "rule  x { head [")
    assert cli("format", "--check", good).returncode == 0
    assert cli("format", "-", input=MESSY).out == TIDY
    assert cli("format", tmp_path / "missing.rules").returncode == 1
