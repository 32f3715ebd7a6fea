import csv
import io
import json
from itertools import islice, pairwise
from xml.etree import ElementTree

import pytest
from support import conllu

import treerewrite
from treerewrite.corpus.chunks import parse_text, read_sentences
from treerewrite.views import svg

CROSSING = conllu(
    "A/DET/2/det man/NOUN/3/nsubj came/VERB/0/root today/NOUN/3/obl who/PRON/6/nsubj sang/VERB/2/acl", "x"
)
AWKWARD = ["<b>", "[red]", "\\input", "=1+1", "&", "{%$#_^~|}", '"=2"', "]]>", "a--b", "\x1b[2J", "\u202e"]
HOSTILE = conllu(
    " ".join(f"{form}/X/{min(n, 1)}/{'dep' if n else 'root'}" for n, form in enumerate(AWKWARD)), "<i>"
)
SHOWN = [*AWKWARD[:-2], "\\x1b[2J", "\\u202e"]


def test_a_tree_with_crossing_arcs(cli):
    assert cli("show", input=CROSSING).out.split("\n")[1:7] == [
        "1    ╭─── A     DET  det",
        "2  ╭─┼─── man   NOUN nsubj",
        "3 ─┼─│─── came  VERB root",
        "4  ╰─│─── today NOUN obl",
        "5    │ ╭─ who   PRON nsubj",
        "6    ╰─┴─ sang  VERB acl",
    ]


def test_choosing_sentences(cli):
    corpus = conllu("a/X/0/root", "2") + conllu("b/X/0/root", "first") + conllu("c/X/0/root")
    shown = cli("show", "-s", 3, "-s", 2, "-s", "first", "--to", "example", input=corpus).out
    assert [word[0] for word in shown.split() if "/" in word] == ["c", "a", "b"]
    done = cli("show", "-s", "frist", input=corpus)
    assert done.returncode == 1 and "Did you mean 'first'" in done.err
    assert "Choose some" in cli("show", "--to", "svg", input=corpus * 40).err


def test_awkward_forms_stay_text_in_a_terminal_and_in_tables(cli, tmp_path):
    rules = tmp_path / "my.rules"
    rules.write_text("rule r { head x; CHANGE x [upos=SYM] }")
    for arguments in (["show"], ["search", "head x"], ["search", "head x", "--by", "x"], ["diff", rules]):
        out = cli(*arguments, input=HOSTILE, env={"FORCE_COLOR": "1"}).out
        assert all(form in out for form in SHOWN) and "\x1b[2J" not in out and "\u202e" not in out
    for more in ([], ["--by", "x"]):
        table = cli("search", "head x", "--to", "tsv", *more, input=HOSTILE).out
        cells = {cell for row in csv.reader(io.StringIO(table), delimiter="\t") for cell in row}
        assert {"'=1+1", '"=2"', "<b>"} < cells and not any(cell.startswith("=") for cell in cells)
    [hit] = json.loads(cli("search", "head x", "--json", input=HOSTILE).out)
    assert [match["x"]["form"] for match in hit["matches"]] == AWKWARD
    example = treerewrite.compile(cli("show", "--to", "example", input=HOSTILE).out).file.examples[0]
    assert [word.form for word in example.words][:-2] == AWKWARD[:-2]


def test_awkward_forms_stay_text_in_diagrams(cli, tmp_path, page):
    picture = ElementTree.fromstring(cli("show", "--to", "svg", input=HOSTILE).out)
    assert [node.text for node in picture.iter() if node.get("class") == "form"] == SHOWN
    rules = tmp_path / "<u>.rules"
    rules.write_text("rule r { head x; CHANGE x [upos=SYM] }")
    cli("diff", rules, "-o", tmp_path / "out.html", input=HOSTILE)
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_text("Page 1 of 1").wait_for()
    assert page.locator(".form").all_text_contents() == SHOWN * 2
    assert page.locator("b, i, u").count() == 0


def test_awkward_forms_stay_text_in_latex(cli):
    code = cli("show", "--to", "tikz", input=HOSTILE + CROSSING).out
    assert r"{\textbackslash{}input}" in code and r"\input" not in code
    assert r"\depedge[edge height=6ex]{2}{6}{acl}" in code
    assert r"{\symbol{38}} \& {\{\%\$\#\_\textasciicircum{}" in code and "{a-{}-b}" in code


BOXES = """(diagrams) => diagrams.map((diagram) => {
  const box = (node) => {
    const b = node.getBoundingClientRect();
    return [b.left, b.right, b.top, b.bottom];
  };
  const all = (selector) => [...diagram.querySelectorAll(selector)].map(box);
  return { frame: box(diagram), forms: all(".form"), labels: all(".arc text") };
})"""


@pytest.mark.parametrize(
    ("name", "mirrored"),
    [("pud/ar", True), ("v2/he_htb-ud-dev", True), ("pud/zh", False), ("pud/hi", False), ("pud/cs", False)],
)
def test_nothing_overlaps_in_a_browser(data, page, name, mirrored):
    sentences = list(islice(read_sentences(data / "ud" / f"{name}.conllu.xz"), 25))
    page.set_content("".join(svg.diagram(sentence).svg() for sentence in sentences))
    diagrams = page.eval_on_selector_all("svg", BOXES)
    assert len(diagrams) == 25
    for found in diagrams:
        forms = found["forms"][:: -1 if mirrored else 1]
        assert all(one[1] < other[0] for one, other in pairwise(forms))
        labels = sorted(found["labels"], key=lambda box: (box[2], box[0]))
        assert all(one[1] < other[0] or one[3] <= other[2] for one, other in pairwise(labels))
        left, right, top, bottom = found["frame"]
        assert all(left <= b[0] and b[1] <= right and top <= b[2] and b[3] <= bottom for b in forms + labels)


def test_no_crossing_arc_runs_through_a_label(page):
    words = "First/ADJ/4/acl began/VERB/0/root crying/VERB/2/xcomp one/NUM/2/nsubj ./PUNCT/2/punct"
    page.set_content(svg.diagram(parse_text(conllu(words))[0]).svg())
    struck = """() => [...document.querySelectorAll(".arc text")].filter((label) => {
      const { x, y, width, height } = label.getBBox();
      const across = Array.from({ length: width }, (_, n) => new DOMPoint(x + n, y + height / 2));
      return [...document.querySelectorAll("path[stroke]")].some((arc) => across.some((at) => arc.isPointInStroke(at)));
    }).map((label) => label.textContent)"""
    assert page.evaluate(struck) == []
