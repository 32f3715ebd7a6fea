"""Slips in arguments and in small files give the meant result, or a message that names the cause."""

from pathlib import Path

import pytest
from support import conllu

import treerewrite
from treerewrite.errors import RuleError

DOG = conllu("the/DET/2/det dog/NOUN/0/root", "s")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.conllu").write_text(DOG)


def compiled_with(definition, text):
    Path("list.txt").write_text(text)
    return treerewrite.compile(f'{definition} L from "list.txt"\nrule r {{ head w [form=@L]; DELETE w }}')


@pytest.mark.parametrize(
    ("definition", "text", "cause"),
    [
        ("words", "a\nthe # article\n", "a comment needs a line of its own"),
        ("words", "a\nthe,\n", "needs no commas"),
        ("table", "a\tun\nthe\tle # article\n", "a comment needs a line of its own"),
    ],
)
def test_an_entry_that_could_never_match_is_named(definition, text, cause):
    with pytest.raises(RuleError, match=rf"(?s)list\.txt:2.*{cause}"):
        compiled_with(definition, text)


def test_entries_that_are_meant_stay():
    rules = compiled_with("words", 'the\n,\n#\n#tag\nC#\n"etc,"\n"No # 1"\n# one, two,\n')
    assert "\tthe\t" not in rules.apply(DOG)


def test_a_wildcard_in_a_regular_expression_is_explained():
    with pytest.raises(RuleError, match=r"write \.\* as in /\.\*ing/"):
        treerewrite.compile("rule r { head w [form=/*ing/]; DELETE w }")


@pytest.mark.parametrize("arguments", [("search", "[upos=NOUN]", "-n"), ("show", "-n"), ("stats", "-j")])
def test_a_huge_number_is_refused(cli, arguments):
    done = cli(*arguments, "9" * 20, "in.conllu")
    assert done.returncode == 2 and "is too large" in done.err


@pytest.mark.parametrize("on_error", ["stop", "keep"])
def test_a_terminal_escape_in_a_sent_id_is_spelt_out(cli, on_error):
    done = cli("apply", "ar2nl.rules", "--on-error", on_error, input="# sent_id = \x1b]0;title\x07\n1\tx\n")
    assert "\x1b" not in done.err and r"sentence \x1b]0;title\x07:" in done.err


def test_a_number_that_is_no_character_stays_text(cli):
    done = cli("export", "--from", "brackets", input="(root (X &#55296;))\n")
    assert done.returncode == 0 and "\t&#55296;\t" in done.out


def test_a_text_comment_with_no_break_spaces_is_kept_up():
    rules = treerewrite.compile("rule r { head w [upos=DET]; DELETE w }")
    words = "1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_\n2\tdog\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"
    assert rules.apply("#\xa0text\xa0=\xa0the dog\n" + words).startswith("#\xa0text\xa0=\xa0dog\n")


def test_format_keeps_to_the_size_limit(cli):
    with open("big.rules", "wb") as file:
        file.truncate((64 << 20) + 1)
    done = cli("format", "big.rules")
    assert done.returncode == 1 and "larger than 64 MiB" in done.err
