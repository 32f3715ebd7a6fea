"""Which engine runs: the compiled one, unless it is out of date or unwanted."""

import os
import shutil
import subprocess
import sys

import pytest

from treerewrite import engine
from treerewrite.resources import PACKAGE

ASK = "import treerewrite.trees.tree as tree, treerewrite.engine as e; print(e.is_compiled(), tree.GONE)"
WITH_EXTENSIONS = {name: value for name, value in os.environ.items() if name != "TREEREWRITE_PURE"}


@pytest.fixture
def copy(tmp_path):
    if not (PACKAGE / engine.STAMP).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the engine was not compiled on installing")
    shutil.copytree(PACKAGE, tmp_path / "treerewrite", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def ask(folder, **variables):
    environment = {**WITH_EXTENSIONS, **variables}
    done = subprocess.run(
        [sys.executable, "-c", ASK], cwd=folder, env=environment, capture_output=True, text=True
    )
    return done.stdout.strip(), done.stderr


def test_the_compiled_engine_runs_unless_the_source_is_asked_for(copy):
    assert ask(copy) == ("True -1", "")
    assert ask(copy, TREEREWRITE_PURE="1") == ("False -1", "")


def test_an_edit_is_never_hidden_by_the_build(copy):
    source = copy / "treerewrite" / "trees" / "tree.py"
    source.write_text(source.read_text("utf-8").replace("GONE: Final = -1", "GONE: Final = -7"), "utf-8")
    printed, errors = ask(copy)
    assert printed == "False -7"
    assert "edited since it was compiled" in errors


def test_extensions_with_no_record_of_their_source_are_not_trusted(copy):
    (copy / "treerewrite" / engine.STAMP).unlink()
    assert ask(copy) == ("False -1", "")


def test_version_says_which_runs(cli):
    assert ("(compiled engine)" in cli("--version").out) == engine.is_compiled()
    assert "not compiled" in cli("--version", env={"TREEREWRITE_PURE": "1"}).out


def test_only_the_engine_has_constants_that_the_compiler_would_copy():
    """mypyc builds the value of a `Final` into the code that uses it, where no checksum would cover it."""
    compiled = {engine.source_of(module) for module in engine.MODULES}
    others = [path for path in PACKAGE.rglob("*.py") if str(path) not in compiled]
    assert [path.name for path in others if ": Final" in path.read_text("utf-8")] == []
