"""Span tags, expressions, marks on first words, XML, predicted heads, and the ends of paragraphs."""

import re
from random import Random
from xml.etree import ElementTree

import conllu
import pytest
from annotated import flat, rules, unflat
from hypothesis import given
from hypothesis import strategies as st
from support import rows, table, validator_errors

import treerewrite
from treerewrite.corpus import chunks
from treerewrite.formats.arcs import projectivise

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
ADD = "ADD [form=n, head=root]"


def in_misc(key, values):
    return flat(
        " ".join(
            form + f"={key}={value}" * (value != "_")
            for form, value in zip("ABCDE", values.split(), strict=False)
        )
    )


def in_column(name, values):
    lines = flat(" ".join("ABCDE"[: len(values.split())]), None).strip().split("\n")
    body = "".join(f"{line}\t{value}\n" for line, value in zip(lines, values.split(), strict=True))
    return f"# global.columns = {COLUMNS} {name}\n{body}\n"


def last_cells(text, key=""):
    return " ".join(row[-1].removeprefix(f"{key}=") for row in rows(text))


@pytest.mark.parametrize(
    ("before", "actions", "after"),
    [
        ("B-org I-org I-org O", "DELETE A; MOVE B after C", "B-org I-org O"),
        ("B-org I-org O O", "MOVE C after A", "B-org O B-org O"),
        ("B-org I-org B-org I-org O", "DELETE C", "B-org I-org B-org O"),
        ("B-org I-org O", f"{ADD} after A", "B-org I-org I-org O"),
        ("B-org I-org O", f"{ADD} before A", "O B-org I-org O"),
        ("O O", f"{ADD} after A", "O O O"),
        ("B-org I-org _", f"{ADD} after B; DELETE A", "B-org _ _"),
        ("B_org I_org O", "DELETE A", "B_org O"),
        ("I-org O I-org O", "DELETE B", "I-org B-org O"),
        ("B-org I-org E-org O", "DELETE C", "B-org E-org O"),
        ("B-org E-org O", "DELETE A", "S-org O"),
        ("B-org E-org O", f"{ADD} after A", "B-org I-org E-org O"),
        ("B-org I-org L-org O", "MOVE A after D", "B-org L-org O U-org"),
        ("B-org M-org E-org S-per", "MOVE A after B", "B-org M-org E-org S-per"),
        ("B I O", "MOVE A after B", "B I O"),
        ("B I B I", f"DELETE A; {ADD} after B", "B B B I"),
        ("B I _", "DELETE A", "I _"),
        ("E-mail B-side X-ray", "MOVE A after B", "B-side E-mail X-ray"),
    ],
)
def test_span_tags(before, actions, after):
    assert last_cells(rules(actions).apply(in_misc("NER", before)), "NER") == after
    assert last_cells(rules(actions).apply(in_column("CONLL:NER", before))) == after


def test_a_rule_may_tag_the_word_that_it_adds():
    add = 'ADD [form=n, head=root, misc.NER="{}"]'
    for before, actions, after in [
        ("B-org I-org O", add.format("O") + " after A", "B-org O B-org O"),
        ("B-org E-org O", add.format("E-org") + " after B", "B-org I-org E-org O"),
        ("B-org O", add.format("B-org") + ' before A; CHANGE A [misc.NER="I-org"]', "B-org I-org O"),
    ]:
        assert last_cells(rules(actions).apply(in_misc("NER", before)), "NER") == after


def test_glosses_are_not_tags():
    assert unflat(rules("DELETE A").apply(in_misc("Gloss", "B-side I-side _"))) == "B=Gloss=I-side C"


@pytest.mark.parametrize(
    ("before", "actions", "after"),
    [
        ("1:VID 1 * 1", "DELETE A", "1:VID * 1"),
        ("1:VID;2:IRV 2 1 *", "MOVE A after C", "2:IRV 1:VID 1;2 *"),
        ("1:VID 1 *", f"{ADD} after A", "1:VID * 1 *"),
        ("_ _", f"{ADD} after A", "_ _ _"),
    ],
)
def test_multiword_expressions(before, actions, after):
    text = in_column("PARSEME:MWE", before)
    assert last_cells(rules(actions).apply(text)) == after
    assert last_cells(rules(actions).apply(conllu.parse(text)[0]).serialize()) == after
    result = rules(actions).apply(in_misc("ParsemeMWE", before.replace("*", "_")))
    assert last_cells(result, "ParsemeMWE") == after.replace("*", "_")


@pytest.mark.parametrize(
    ("key", "before", "actions", "after"),
    [
        ("NewPar", "_ Yes _ _", "DELETE B", "_ Yes _"),
        ("NewPar", "_ Yes _ _", "MOVE B after C", "_ Yes _ _"),
        ("NewPar", "_ _ Yes _ _", "MOVE C before A", "_ _ _ Yes _"),
        ("NewPar", "_ Yes _", "MOVE A after C", "_ _ Yes"),
        ("NewPar", "_ Yes _", "ADD [form=n, head=B] before B", "_ Yes _ _"),
        ("NewPar", "_ Yes _", "ADD [form=n, head=A] before B", "_ _ Yes _"),
        ("NewPar", "_ Yes Yes", "DELETE B", "_ Yes"),
        ("Discourse", "one _ two _", "DELETE A; DELETE C", "one two"),
        ("Discourse", "one _ two _", "MOVE A after D; MOVE B after A", "two _ one _"),
        ("Discourse", "one two", f"{ADD} before A", "one _ two"),
        ("PDTB", "one _ _", "DELETE A", "one _"),
        ("PDTB", "one two _", "DELETE A", "one;two _"),
        ("PDTB", "one _ _", "MOVE A after B", "_ one _"),
        ("XML", "<q> _ </q> _", "DELETE A", "<q> </q> _"),
        ("XML", "<q><w> </w> </q> _", "MOVE A after B; DELETE C", "<q><w> </w></q> _"),
        ("XML", "<q> </q> _ _", "MOVE C after A", "<q></q> _ <q></q> _"),
        ("XML", "<q> </q> _", f"{ADD} after A", "<q> _ </q> _"),
        ("XML", "<sic></sic> _", "DELETE A", "_"),
        ("XML", "<gap/> _", "DELETE A", "<gap/>"),
        ("XML", "<q> _ _", "MOVE A after B", "<q> _ _"),
        ("XML", "_ </q> <p> _", "DELETE B; DELETE C", "</q> <p>"),
        ("CopiedFrom", "_ 3 _", "DELETE A", "2 _"),
    ],
)
def test_marks(key, before, actions, after):
    assert last_cells(rules(actions).apply(in_misc(key, before)), key) == after


TOKEN = table("""
    1    A   A  X  _  _  4  dep   _  _
    2    B   B  X  _  _  4  dep   _  {}
    3-4  CD  _  _  _  _  _  _     _  {}
    3    C   C  X  _  _  4  dep   _  _
    4    D   D  X  _  _  0  root  _  _
""")


def test_a_paragraph_may_start_with_a_multiword_token():
    assert unflat(rules("DELETE B").apply(TOKEN.format("NewPar=Yes", "_"))) == "A CD=NewPar=Yes C D"
    on_token = TOKEN.format("_", "NewPar=Yes")
    assert unflat(rules("DELETE B").apply(on_token)) == "A CD=NewPar=Yes C D"
    assert unflat(rules("DELETE C").apply(on_token)) == "A B D=NewPar=Yes"
    assert unflat(rules("CHANGE C [form=c]").apply(on_token)) == "A B cD=NewPar=Yes c D"


@given(st.integers(0, 2**48).map(Random))
def test_xml_stays_well_formed_around_the_same_words(random):
    forms = "ABCDEFGHJKLM"
    tags, unclosed = [], []
    for form in forms:
        names = [f"{form}{nth}" for nth in range(random.choice([0, 0, 1, 2]))]
        unclosed += names
        count = len(unclosed) if form == forms[-1] else min(len(unclosed), random.choice([0, 0, 1, 2]))
        tags.append("".join([f"<{name}>" for name in names] + [f"</{unclosed.pop()}>" for _ in range(count)]))
    words = [form + f"=XML={xml}" * bool(xml) for form, xml in zip(forms, tags, strict=True)]
    text = flat(" ".join(words[:6])) + flat(" ".join(words[6:]))
    for half in (forms[:6], forms[6:]):
        gone, moved = random.sample(half[:-1], 2)
        anchor = random.choice([form for form in half if form not in (gone, moved)])
        text = rules(f"DELETE {gone}; MOVE {moved} after {anchor}; {ADD} before {anchor}").apply(text)

    def around(cells):
        """For each word, the elements that it is in."""
        body = "".join(re.sub(r"(?=</)|$", form, xml, count=1) for form, xml in cells)
        inside = {form: set() for form, _ in cells}
        for element in ElementTree.fromstring(f"<all>{body}</all>").iter():
            for form in "".join(element.itertext()):
                inside[form].add(element.tag)
        return inside

    before = around(list(zip(forms, tags, strict=True)))
    after = around([(row[1], row[9].removeprefix("XML=").strip("_")) for row in rows(text)])
    crossing = before[forms[5]] & before[forms[6]]
    for form in after.keys() - {"n"}:
        assert after[form] - crossing == before[form] - crossing


# CoNLL-2009

PREDICTED = "# global.columns = ID FORM HEAD PHEAD DEPREL PDEPREL\n"


@pytest.mark.parametrize(
    ("actions", "after"),
    [
        ("DELETE A", "B:3:obj C:1:iobj D:0:root"),
        ("DELETE B", "A:3:det C:3:iobj D:0:root"),
        ("MOVE D before A", "D:0:root A:3:det B:1:obj C:3:iobj"),
        ("ADD [form=n, head=C, deprel=case] before C", "A:2:det B:5:obj n:4:case C:2:iobj D:0:root"),
        ("CHANGE A [head=C, deprel=amod]", "A:3:amod B:4:obj C:2:iobj D:0:root"),
        ("CHANGE C [head=A]", "A:2:det B:4:obj C:2:iobj D:0:root"),
        ("CHANGE B [head=C]", "A:2:det B:3:obj C:4:iobj D:0:root"),
    ],
)
def test_predicted_heads(actions, after):
    text = table(PREDICTED + "1 A 2 2 det det\n2 B 4 4 nsubj obj\n3 C 4 2 obl iobj\n4 D 0 0 root root")
    assert " ".join(f"{row[1]}:{row[3]}:{row[5]}" for row in rows(rules(actions).apply(text))) == after


def test_projectivising_leaves_predicted_heads_alone(tmp_path):
    text = table(PREDICTED + "1 A 3 3 dep dep\n2 B 0 0 root root\n3 C 2 2 dep dep")
    (tmp_path / "in.conllu").write_text(text)
    projectivise(tmp_path / "in.conllu", tmp_path / "out")
    assert rows((tmp_path / "out").read_text())[0][2:4] == ["2", "3"]


def test_argument_columns_follow_their_predicates():
    header = "# global.columns = ID FORM HEAD DEPREL PRED APRED1 APRED2\n"
    text = table(header + "1 A 3 dep a.01 _ A1\n2 B 3 dep _ A0 _\n3 C 0 root c.01 _ _")
    moved = header + "1 B 2 dep _ _ A0\n2 C 0 root c.01 _ _\n3 A 2 dep a.01 A1 _"
    assert rules("MOVE A after C").apply(text) == table(moved)
    assert rules("DELETE A").apply(text) == table(header + "1 B 2 dep _ _ _\n2 C 0 root c.01 _ _")


# The ends of paragraphs

TIGHTEN = treerewrite.compile("rule r { head x [form=D]; CHANGE x [misc.SpaceAfter=No] }")


@pytest.mark.parametrize("size", [1, 1 << 18])
@pytest.mark.parametrize("start", ["# newpar\n", "# newdoc\n", "# note\n# newpar id = 2\n"])
def test_a_paragraph_ends_with_a_space(start, size, monkeypatch):
    monkeypatch.setattr(chunks, "PIECE_BYTES", size)
    with_empty_node = flat("A D")[:-1] + "2.1\te\te\tX\t_\t_\t_\t_\t_\t_\n\n"
    for sentence in (flat("A=SpaceAfter=No D"), TOKEN.format("_", "_"), with_empty_node):
        text = sentence + start + flat("Z", "z")
        assert TIGHTEN.apply(text) == text
        assert TIGHTEN.apply(text.replace("newpar", "newpar_block").replace("newdoc", "x")).count("=No") > (
            text.count("=No")
        )


def test_a_paragraph_may_end_with_its_file(tmp_path):
    (tmp_path / "a.conllu").write_text(flat("D", "a"))
    (tmp_path / "b.conllu").write_text("# newdoc\n" + flat("D", "b"))
    TIGHTEN.apply_file([tmp_path / "a.conllu", tmp_path / "b.conllu"], tmp_path / "out")
    assert unflat((tmp_path / "out").read_text()) == "D D=SpaceAfter=No"


def test_a_fault_of_the_input_stays():
    text = flat("A D=SpaceAfter=No") + "# newpar\n" + flat("Z")
    assert unflat(rules("DELETE A").apply(text)) == "D=SpaceAfter=No Z"


def test_a_hit_may_come_to_end_a_paragraph(cli):
    text = flat("D=SpaceAfter=No", "a") + flat("Z", "b") + "# newpar\n" + flat("D=SpaceAfter=No", "c")
    result = cli("search", "[form=D]", "--to", "conllu", input=text).out
    assert unflat(result) == "D D=SpaceAfter=No"
    assert not validator_errors(result)
