"""The jobs in examples/ and the rule in docs/from-other-tools.md, run as a user would run them."""

import json
import lzma
import re
import runpy
import shutil
from pathlib import Path

import pytest
from support import conllu, rows, validator_errors

ROOT = Path(__file__).parents[2]
HEADS = ROOT / "examples" / "function-heads.rules"
MEND = ROOT / "examples" / "mend-definiteness.rules"
SPANISH = ROOT / "examples" / "spanish"
CONTRACTIONS = ROOT / "examples" / "german-contractions.rules"
TYPES = ROOT / "examples" / "sentence-types.rules"
LEXICON = ROOT / "examples" / "lexicon.rules"
AUGMENT = ROOT / "examples" / "augment.rules"
FUNCTION_RELATIONS = {"case", "mark", "aux", "cop"}


def unpacked(path):
    return lzma.decompress(path.read_bytes()).decode()


def words(text):
    """Each word's columns, with those of its head; the root has None."""
    for sentence in text.split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n")]
        by_id = {row[0]: row for row in rows if row[0].isdigit()}
        yield from ((row, by_id.get(row[6])) for row in by_id.values())


def block(language):
    page = (ROOT / "docs" / "from-other-tools.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)
    return code


@pytest.fixture
def run(cli):
    def succeed(*arguments, **options):
        done = cli(*arguments, **options)
        assert done.returncode == 0, done.out + done.err
        return done.out

    return succeed


@pytest.mark.parametrize(
    "rules",
    [HEADS, MEND, SPANISH / "es2en.rules", SPANISH / "spa.rules", CONTRACTIONS, TYPES, LEXICON, AUGMENT],
    ids=lambda path: path.stem,
)
def test_rules_pass_check_and_test(run, rules):
    assert "No problems" in run("check", rules, "--strict")
    assert "All passed" in run("test", rules, "--trees", 20, "--jobs", 1)


def test_every_french_function_word_becomes_a_head(run, data):
    source = data / "ud" / "pud" / "fr.conllu.xz"
    before = [row for row, _ in words(unpacked(source))]
    after = list(words(run("apply", HEADS, source, "--jobs", 1)))

    assert [row[:6] for row, _ in after] == [row[:6] for row in before]
    assert [row for row, _ in after if row[7].split(":")[0] in FUNCTION_RELATIONS] == []
    # The function words, and no others, have one complement each.
    governors = [id(head) for row, head in after if row[7].startswith("comp:")]
    function_words = [
        id(new)
        for old, (new, _) in zip(before, after, strict=True)
        if old[7].split(":")[0] in FUNCTION_RELATIONS
    ]
    assert sorted(governors) == sorted(function_words)
    assert len(governors) == 2472


def test_mending_adds_the_feature_and_nothing_else(run, data, tmp_path):
    old = {
        tmp_path / f"{part}.conllu": unpacked(data / "ud" / "v2" / f"pt_bosque-ud-{part}.conllu.xz")
        for part in ("dev", "test")
    }
    for path, text in old.items():
        path.write_bytes(text.encode())
    run("apply", MEND, *old, "--in-place", "--jobs", 1)

    changed = [
        (was, now)
        for path, text in old.items()
        for was, now in zip(text.split("\n"), path.read_bytes().decode().split("\n"), strict=True)
        if was != now
    ]
    assert len(changed) == 19
    for was, now in changed:
        value = "Ind" if was.split("\t")[2] == "um" else "Def"
        assert now.replace(f"Definite={value}|", "") == was


def without_tokens(sentence):
    """Each multiword token as one word: its first, with the token's form and MISC, and no lemma or features."""
    lines = [line.split("\t") for line in sentence.split("\n")]
    tokens = {row[0].split("-")[0]: row for row in lines if re.fullmatch(r"\d+-\d+", row[0])}
    kept = [row for row in lines if row[0].isdigit() and str(int(row[0]) - 1) not in tokens]
    numbers = {"0": "0"} | {row[0]: str(number) for number, row in enumerate(kept, 1)}
    for row in kept:
        if token := tokens.get(row[0]):
            row[1], row[2], row[4], row[5], row[9] = token[1], "_", "APPRART", "_", token[9]
        row[0], row[6] = numbers[row[0]], numbers[row[6]]
    return "".join("\t".join(row) + "\n" for row in [row for row in lines if row[0][0] == "#"] + kept) + "\n"


def test_german_contractions_come_back(run, data):
    gold = unpacked(data / "ud" / "v2" / "de_gsd-ud-dev.conllu.xz")
    undone = "".join(map(without_tokens, gold.strip().split("\n\n")))
    assert len(rows(gold)) - len(rows(undone)) == 164

    lines = zip(run("apply", CONTRACTIONS, input=undone).split("\n"), gold.split("\n"), strict=True)
    different = [(line, wanted) for line, wanted in lines if line != wanted]
    assert len(different) <= 18
    assert {line.split("\t")[2] for line, _ in different} == {"der", "zu"}


def test_sentence_types_agree_with_gum(run, data):
    # The rules were written with the other half in view.
    sentences = unpacked(data / "ud" / "v2" / "en_gum-ud-dev.conllu.xz").strip().split("\n\n")[1::2]
    gold = "".join(f"{sentence}\n\n" for sentence in sentences)
    comment = re.compile(r"^# s_type = (.*)\n", re.M)
    typed = run("apply", TYPES, input=comment.sub("", gold))

    pairs = list(zip(comment.findall(typed), comment.findall(gold), strict=True))
    agreed = sum(found == wanted for found, wanted in pairs)
    assert agreed >= 0.88 * len(pairs)
    assert comment.sub("", typed) == comment.sub("", gold)


def test_the_lexicon_fills_gaps_and_overwrites_nothing(run):
    text = conllu(
        "Las/DET/2/det gatas/NOUN/4/nsubj la/PRON/4/obj/Case=Dat beben/VERB/0/root hoy/ADV/4/advmod"
    )
    text = re.sub(r"(?m)^(\d\t\w+)\t\w+", r"\1\t_", text)
    assert [(row[2], row[5]) for row in rows(run("apply", LEXICON, input=text))] == [
        ("el", "Definite=Def|Gender=Fem|Number=Plur|PronType=Art"),
        ("gata", "Gender=Fem|Number=Plur"),
        ("él", "Case=Dat|Gender=Fem|Number=Sing|Person=3|PronType=Prs"),
        ("beber", "Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin"),
        ("_", "_"),
    ]


@pytest.mark.parametrize("name", ["v2/en_ewt-ud-dev", "v2/en_gum-ud-dev", "v2/he_htb-ud-dev", "pud/zh"])
def test_copies_are_valid_beside_their_originals(run, data, name):
    sentences = unpacked(data / "ud" / f"{name}.conllu.xz").split("\n\n")[:100]
    source = "".join(f"{sentence}\n\n" for sentence in sentences)
    copies = run("apply", AUGMENT, input=source)

    ids = re.findall(r"(?m)^# sent_id = .*?((?:-cropped)?(?:-shuffled)?)$", copies)
    assert set(ids) == {"-cropped", "-shuffled", "-cropped-shuffled"}
    assert not validator_errors(source + copies) - validator_errors(source)


def test_a_seed_decides_the_copies(run, data):
    source = data / "ud" / "pud" / "en.conllu.xz"
    first, again, other = (run("apply", AUGMENT, source, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_the_composed_file_is_what_compose_writes(run, tmp_path):
    shutil.copy(SPANISH / "spa.rules", tmp_path)
    run("compose", tmp_path / "spa.rules", "en", "-o", tmp_path / "composed.rules")
    assert (tmp_path / "composed.rules").read_bytes() == (SPANISH / "composed.rules").read_bytes()


def test_spanish_comes_nearer_to_english(run, data, tmp_path):
    halves = [tmp_path / "es.conllu", tmp_path / "en.conllu"]
    for half in halves:
        source = data / "ud" / "pud" / f"{half.name}.xz"
        run("search", "sentence [sent_id=/w.*/]", source, "-o", half)
    found = json.loads(run("distance", *halves, "--head-aware", "--rules", SPANISH / "es2en.rules", "--json"))

    assert found["pairs"] == 249
    assert found["effects"]["normalised"]["paired"]["relative"] < -0.10
    assert found["effects"]["normalised"]["net"]["high"] < 0


def test_the_rule_for_other_tools_passes_its_examples(run, tmp_path):
    (tmp_path / "agent.rules").write_text(block("rules"), encoding="utf-8")
    assert "All passed: 2 examples" in run("test", tmp_path / "agent.rules", "--trees", 0)


def test_udapi_writes_the_same_bytes(run, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = unpacked(data / "ud" / "pud" / "fr.conllu.xz")
    Path("in.conllu").write_bytes(source.encode())
    Path("agent.rules").write_text(block("rules"), encoding="utf-8")
    Path("agent.py").write_text(block("python"), encoding="utf-8")

    ours = run("apply", "agent.rules", "in.conllu")
    runpy.run_path("agent.py")

    assert ours.count("\tobl:agent\t") - source.count("\tobl:agent\t") == 21
    assert Path("out.conllu").read_bytes().decode() == ours
