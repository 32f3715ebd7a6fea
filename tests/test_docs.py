"""What the manual shows is run."""

import re
import shutil
from pathlib import Path

import pytest

import treerewrite
from treerewrite.authoring.testing.suite import run_suite
from treerewrite.cli import SECTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


# The tutorial's rules have slips on purpose, and its own test runs them.
RULE_BLOCKS = [
    pytest.param(text, id=f"{page.stem}-{nth}")
    for page in PAGES
    if page.name != "tutorial.md"
    for nth, text in enumerate(blocks(page, "rules"), 1)
]


@pytest.mark.parametrize("text", RULE_BLOCKS)
def test_rules_pass_their_examples(text):
    rules = treerewrite.compile(text)
    examples = [example for result in run_suite(rules, trees=0).results for example in result.examples]
    own = [example for example in examples if example.at.file == rules.file.name]
    assert len(own) == len(re.findall(r"^ *(?:counter)?example \{", text, re.M)) > 0
    assert [example.message for example in examples if not example.passed] == []
    assert not rules.warnings


def test_python_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    assert (tmp_path / "out.conllu").exists()


def test_every_command_is_in_the_manual():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for names in SECTIONS.values() for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
