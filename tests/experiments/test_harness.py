import json
from dataclasses import dataclass, field

import pytest

from treerewrite.errors import TreerewriteError
from treerewrite.experiments.harness import Checkpoints, Run, Stage, read_results
from treerewrite.experiments.settings import load_settings, within
from treerewrite.experiments.tables import table
from treerewrite.ruleset import load

calls = []


def double(number, **_):
    calls.append(number)
    return 2 * number


def count_to_two(folder):
    """Stops the first time, as a killed run does, after leaving a checkpoint."""
    if not (folder / "checkpoint").exists():
        (folder / "checkpoint").write_text("1")
        raise KeyboardInterrupt
    return int((folder / "checkpoint").read_text()) + 1


@dataclass(frozen=True)
class Inner:
    rate: float = within(0.5, 0, 1)
    layers: int = 2


@dataclass(frozen=True)
class Outer:
    name: str
    seeds: list[int] = field(default_factory=list)
    inner: Inner = field(default_factory=Inner)


def test_finished_stages_are_not_run_again(tmp_path):
    calls.clear()
    assert Run(tmp_path).stages(Stage("a/b", double, number=n) for n in (1, 2, 1)) == [2, 4, 2]
    assert Run(tmp_path).stages(Stage("a/b", double, number=n) for n in (3, 2)) == [6, 4]
    assert calls == [1, 2, 3]


def test_a_stopped_stage_finds_its_checkpoint(tmp_path):
    stage = Stage("long", count_to_two, folder=Checkpoints())
    with pytest.raises(KeyboardInterrupt):
        Run(tmp_path).stage(stage)
    assert Run(tmp_path).stage(stage) == 2
    assert (Run(tmp_path).checkpoints(stage) / "checkpoint").exists()


def test_a_key_follows_what_a_file_holds_and_not_its_name(tmp_path):
    for name, text in {"a": "x", "b": "x", "c": "y"}.items():
        (tmp_path / name).write_text(text)
    a, b, c = (Stage("s", double, files=[tmp_path / name]).key for name in "abc")
    assert a == b != c
    assert Stage("s", double, options=Inner()).key != Stage("s", double, options=Inner(layers=3)).key


def test_a_key_follows_the_rules_with_their_imports_and_lists(tmp_path):
    def key(rule="deprel=obj", words="a b", comment=""):
        (tmp_path / "words.txt").write_text(words.replace(" ", "\n"))
        (tmp_path / "part.rules").write_text(
            f'words W from "words.txt"\nrule r {{ head x [lemma=@W]; CHANGE x [{rule}] }}'
        )
        (tmp_path / "main.rules").write_text(comment + 'import "part.rules"')
        return Stage("s", double, rules=load(tmp_path / "main.rules")).key

    assert key() == key(words="b a", comment="# A note.\n")
    assert len({key(), key(rule="deprel=iobj"), key(words="a b c")}) == 3


def test_the_results_file_has_settings_and_versions(tmp_path):
    record = Run(tmp_path).finish("demo", Outer("n", [1]), {"score": 3})
    assert record == read_results(tmp_path)
    assert record["settings"] == {"name": "n", "seeds": [1], "inner": {"rate": 0.5, "layers": 2}}
    assert {"treerewrite", "python", "numpy"} <= record["versions"].keys()
    (tmp_path / "results.json").write_text(json.dumps({**record, "format": 99}))
    with pytest.raises(TreerewriteError, match="later treerewrite"):
        read_results(tmp_path)


def test_settings_extend_and_are_overridden(tmp_path):
    (tmp_path / "base.toml").write_text('name = "a"\nseeds = [1]\n[inner]\nrate = 0\nlayers = 5')
    (tmp_path / "mine.toml").write_bytes(b'\xef\xbb\xbfextends = "base.toml"\r\ninner.layers = 7\r\n')
    settings = load_settings(Outer, tmp_path / "mine.toml", ["seeds=[3, 4]", "name=bare words"])
    assert settings == Outer("bare words", [3, 4], Inner(0.0, 7))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "'name' is missing"),
        ('name = "a"\ninner.layer = 1', "no setting 'inner.layer'. Did you mean 'layers'"),
        ('name = "a"\nseeds = 1', "seeds must be a list"),
        ('name = "a"\nseeds = [true]', r"seeds\[1\] must be a whole number"),
        ('name = "a"\ninner.rate = nan', "inner.rate must be at least 0 and below 1"),
        ("name = a", "not valid TOML.*line 1"),
        ('extends = "bad.toml"', "extends itself"),
    ],
)
def test_mistakes_in_settings(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(TreerewriteError, match=message):
        load_settings(Outer, tmp_path / "bad.toml")


def test_names_stay_text_in_a_table():
    assert table("T", ["a", "b"], [["x|<b>\x1b", 1.25]]).split("\n")[4] == r"| x\|\<b\>  | 1.2 |"
