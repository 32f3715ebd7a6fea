"""The commands of docs/tutorial.md, run in order. Each must print what the page shows."""

import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tutorial_runs_as_written(cli, tmp_path):
    folder, commands = tmp_path, []
    for kind, block in re.findall(r"(?ms)^```(rules|console)\n(.*?)^```$", PAGE.read_text("utf-8")):
        if kind == "rules":
            (folder / "my.rules").write_text(block, "utf-8")
            continue
        for line, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block):
            program, *arguments = shlex.split(line)
            if program == "cd":
                folder /= arguments[0]
                continue
            done = cli(*arguments, cwd=folder, env={"COLUMNS": "100"})
            assert (done.out + done.err).strip() == shown.strip(), line
            assert done.returncode == bool(re.search(r"(?m)^1 (error|failure)", shown)), line
            commands.append(arguments[0])
    assert {"check", "explain", "test", "apply"} <= set(commands)
    assert sorted(path.name for path in folder.iterdir()) == [
        "my.rules",
        "reordered.conllu",
        "sentences.conllu",
    ]


def test_the_tutorial_replaces_no_file(cli, tmp_path):
    (tmp_path / "my.rules").write_text("mine")
    done = cli("tutorial", tmp_path)
    assert (done.returncode, (tmp_path / "my.rules").read_text()) == (1, "mine")
    assert "is there already" in done.err


def test_the_python_example_of_the_manual_runs():
    (source,) = re.findall(r"(?ms)^```python\n(.*?)^```$", PAGE.with_name("testing.md").read_text("utf-8"))
    names = {}
    exec(source, names)
    names["test_drop"]()
