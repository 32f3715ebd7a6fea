"""The punctuation grammar against Udapi, and the checks against the validator, on text that neither was tuned on.

With `-s --whole`, the tests print the figures of docs/grammars.md. Without `--whole`, they take the start of each file.
"""

import io
import lzma
import random
import re
from collections import Counter
from functools import cache
from itertools import combinations

import pytest
from support import brief, conllu, rows, validator_errors
from udapi.block.ud.fixpunct import FixPunct
from udapi.core.document import Document
from udtools import Validator

import treerewrite
from treerewrite.errors import DataError

PUD = ["ar", "cs", "de", "en", "es", "fi", "fr", "hi", "id", "it", "ko", "pl", "pt", "ru", "sv", "tr", "zh"]
SET_ASIDE = [
    "v2/en_ewt-ud-dev",
    *(f"v2/{name}-ud-test" for name in ("id_gsd", "nl_alpino", "nl_lassysmall", "pt_bosque")),
    *(f"pud/{language}" for language in PUD),
]
TAGS = [
    "ADJ",
    "ADP",
    "ADV",
    "AUX",
    "CCONJ",
    "DET",
    "INTJ",
    "NOUN",
    "NUM",
    "PART",
    "PRON",
    "PROPN",
    "PUNCT",
    "SCONJ",
    "SYM",
    "VERB",
    "X",
]
RELATIONS = [
    "acl",
    "advcl",
    "advmod",
    "amod",
    "appos",
    "aux",
    "case",
    "cc",
    "ccomp",
    "clf",
    "compound",
    "conj",
    "cop",
    "csubj",
    "dep",
    "det",
    "discourse",
    "dislocated",
    "expl",
    "fixed",
    "flat",
    "goeswith",
    "iobj",
    "list",
    "mark",
    "nmod",
    "nsubj",
    "nummod",
    "obj",
    "obl",
    "orphan",
    "parataxis",
    "punct",
    "reparandum",
    "root",
    "vocative",
    "xcomp",
]
# The validator decides the first three by what it saw in other sentences, and no rule can see an edge from 0.
OUT_OF_REACH = {
    "pron_det_without_prontype",
    "goeswith_missing_typo",
    "eorphan_with_empty_node",
    "enhanced_0_is_not_root",
}

load = cache(treerewrite.load)
validator = cache(Validator)


def blocks(text):
    return [f"{block}\n\n" for block in text.strip().split("\n\n")]


@cache
def set_aside(data, name):
    sentences = blocks(lzma.decompress((data / "ud" / f"{name}.conllu.xz").read_bytes()).decode())
    return sentences[1::2] if name.startswith("pud/") else sentences


@pytest.fixture
def sample(data, request):
    def sentences(name, size):
        return set_aside(data, name)[: None if request.config.getoption("--whole") else size]

    return sentences


def edited(block, edit):
    """The sentence after `edit` has changed the cells of its words, which it gets by ID."""
    lines = [line.split("\t") for line in block.split("\n")]
    edit({cells[0]: cells for cells in lines if cells[0].isdigit()})
    return "\n".join("\t".join(cells) for cells in lines)


def marks_on_root(words):
    root = next(cells[0] for cells in words.values() if cells[6] == "0")
    for cells in words.values():
        if cells[7] == "punct":
            cells[6] = root


def by_udapi(text):
    document = Document()
    document.from_conllu_string(text)
    FixPunct().process_document(document)
    return document.to_conllu_string()


def crossings(text):
    """Pairs of arcs that cross, with the arc from 0 to the root."""
    count = 0
    for block in blocks(text):
        arcs = sorted(sorted((int(row[0]), int(row[6]))) for row in rows(block))
        count += sum(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))
    return count


def test_marks_come_as_near_the_treebank_as_with_udapi(sample):
    total = Counter()
    for name in SET_ASIDE:
        sentences = sample(name, 80)
        gold = "".join(sentences)
        start = "".join(edited(block, marks_on_root) for block in sentences)
        found = Counter(marks=sum(row[7] == "punct" for row in rows(gold)))
        for who, text in [
            ("rules", load("fix-punctuation").apply(start)),
            ("udapi", by_udapi(start)),
            ("gold", gold),
        ]:
            pairs = zip(rows(text), rows(gold), strict=True)
            found[who] = sum(row[6] == wanted[6] for row, wanted in pairs if wanted[7] == "punct")
            found[f"{who} crossings"] = crossings(text)
        print(name, dict(found))
        total += found
    print("all", dict(total))
    assert total["rules"] >= max(total["udapi"], 0.89 * total["marks"])
    assert total["rules crossings"] <= total["udapi crossings"]


@pytest.mark.parametrize("name", ["v2/en_ewt-ud-dev", "v2/nl_alpino-ud-test", "pud/ar", "pud/zh"])
def test_only_the_heads_of_marks_change_and_the_result_is_valid(data, name):
    source = "".join(set_aside(data, name)[:100])
    fixed = load("fix-punctuation").apply(source)
    for old, new in zip(rows(source), rows(fixed), strict=True):
        if old[7] == "punct":
            old[6], old[8] = new[6], new[8]
        assert new == old
    assert load("fix-punctuation").apply(fixed) == fixed
    assert not validator_errors(fixed, level=3) - validator_errors(source, level=3)


@pytest.mark.parametrize(("opening", "closing"), ["“”", "„“", "„”", "»«", '""', "「」", "¿?"])
def test_a_pair_hangs_from_the_head_of_what_it_encloses(opening, closing):
    words = (
        f"ask/VERB/0/root {opening}/PUNCT/@/punct why/ADV/1/ccomp not/PART/3/advmod {closing}/PUNCT/@/punct"
    )
    assert brief(load("fix-punctuation").apply(conllu(words.replace("@", "1")))) == words.replace("@", "3")


def corrupted(block, chance):
    """With one to three words relabelled, retagged or reattached. It is still a tree."""

    def corrupt(words):
        for _ in range(chance.randint(1, 3)):
            cells, kind = chance.choice(list(words.values())), chance.randrange(3)
            basic = f"{cells[6]}:{cells[7]}"
            if kind == 0:
                # The validator stops with an exception at a root that is an orphan.
                cells[7] = chance.choice([one for one in RELATIONS if (cells[6], one) != ("0", "orphan")])
            elif kind == 1:
                cells[3] = chance.choice(TAGS)
            else:
                head = above = chance.choice(list(words))
                while above not in ("0", cells[0]):
                    above = words[above][6]
                cells[6] = head if above == "0" else cells[6]
            if cells[8] == basic and chance.random() < 0.5:
                cells[8] = f"{cells[6]}:{cells[7]}"

    return edited(block, corrupt)


def by_validator(text):
    """The sent_id and check of each error and warning of level 3, with the checks named as the rules are."""
    state = validator(lang="ud", level=3, output=None).validate_file_handle(io.StringIO(text))
    found = set()
    for one in state.error_tracker:
        if one.level == 3:
            check = re.sub("^right-to-left.*", "right-to-left", one.testid)
            check = re.sub(".*eorphan.*", "eorphan-with-empty-node", check)
            found.add((one.sentid, check.replace("-", "_")))
    return found


def by_rules(text, *kinds):
    rules = load("ud-checks", only=kinds)
    return {
        (sentence.sent_id, rules.names[index].partition("_")[2])
        for sentence in treerewrite.parse_text(text)
        for index in rules.run(sentence)
    }


@pytest.mark.parametrize("corrupt", [False, True], ids=["clean", "corrupted"])
def test_the_checks_find_what_the_validator_finds(sample, corrupt):
    both, missed, extra = Counter(), Counter(), Counter()
    for name in SET_ASIDE:
        chance = random.Random(name)
        text = "".join(corrupted(block, chance) if corrupt else block for block in sample(name, 30))
        ours, theirs = by_rules(text, "error_*", "warning_*"), by_validator(text)
        for counts, finds in [(both, ours & theirs), (missed, theirs - ours), (extra, ours - theirs)]:
            counts.update(check for _, check in finds)
    for check in sorted(both + missed + extra):
        print(f"{check}: {both[check]} by both, {missed[check]} missed, {extra[check]} extra")
    print(f"all: {both.total()} by both, {missed.total()} missed, {extra.total()} extra")
    for check in OUT_OF_REACH:
        del both[check], missed[check]
    assert both.total() > 10
    assert missed.total() + extra.total() <= 0.005 * both.total()


def test_the_checks_agree_on_the_validators_own_files(data):
    compared = 0
    for path in sorted((data / "conllu-cases").glob("*/*.conllu")):
        text = path.read_text("utf-8")
        try:
            ours = by_rules(text, "error_*", "warning_*")
        except DataError:
            assert path.parent.name != "valid"
            continue
        theirs = by_validator(text)
        print(
            path.parent.name, path.name, len(ours & theirs), "missed", theirs - ours, "extra", ours - theirs
        )
        if path.parent.name == "valid":
            compared += 1
            assert ours <= theirs, path.name
            assert {check for _, check in theirs - ours} <= OUT_OF_REACH, path.name
    assert compared >= 9


@pytest.mark.parametrize("other", ["2.1:nsubj", "1:conj"])
def test_an_orphan_edge_is_wrong_only_beside_an_empty_node(other):
    lines = conllu("had/VERB/0/root Jo/PROPN/1/conj milk/NOUN/2/orphan", "s").split("\n")
    for number, edge in enumerate(["0:root", other, "2:orphan"], 2):
        lines[number] = lines[number].removesuffix("_\t_") + f"{edge}\t_"
    if "." in other:
        lines.insert(4, "2.1\thad\t_\tVERB\t_\t_\t_\t_\t1:conj\t_")
    text = "\n".join(lines)
    wanted = {("s", "eorphan_with_empty_node")} if "." in other else set()
    assert by_rules(text, "error_*") == by_validator(text) == wanted


def test_no_doubt_is_noisy(data):
    size = sum(len(set_aside(data, name)) for name in SET_ASIDE)
    counts = Counter()
    for name in SET_ASIDE:
        counts.update(check for _, check in by_rules("".join(set_aside(data, name)), "doubt_*"))
    print(size, "sentences:", counts.most_common())
    assert 0 < max(counts.values()) <= 0.005 * size


def test_every_check_is_a_query_of_one_of_three_kinds():
    for rule in load("ud-checks").file.rules:
        assert not rule.actions, rule.name
        assert rule.name.startswith(("error_", "warning_", "doubt_"))
