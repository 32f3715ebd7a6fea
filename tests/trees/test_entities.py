"""Coreference stays true to its words, and acceptable to the validator and to Udapi."""

import gzip
import lzma
import re
from random import Random

import conllu
import pytest
from annotated import HEADER, flat, random_document, rules, udapi_mentions, unflat
from generators import PRELUDE, random_rules
from hypothesis import given, reject
from hypothesis import strategies as st
from support import validator_errors

import treerewrite
from treerewrite.corpus import chunks, held_document


def assert_accepted(text):
    """Only some of the random sentences have DEPS."""
    assert {test for _, test in validator_errors(text, coref=True)} <= {"edeps-only-sometimes"}
    udapi_mentions(text)


MENTIONS = {
    "a word moved in is not swallowed": (
        "A=Entity=(e1-place-2 B=Entity=e1) C Z", "MOVE C after A",
        "A=Entity=(e1[1/2]-place-2) C B=Entity=(e1[2/2]-place-2) Z",
    ),
    "a word moved out takes its part along": (
        "A=Entity=(e1-place-3(e2-place-2 B=Entity=e2) C=Entity=e1) Z", "MOVE A after C",
        "B=Entity=(e1-place-2(e2[1/2]-place-1) C A=Entity=(e2[2/2]-place-1)e1) Z",
    ),
    "parts that meet are one": (
        "A=Entity=(e1[1/2]-place-2) B C=Entity=(e1[2/2]-place-2) Z", "DELETE B",
        "A=Entity=(e1-place-2 C=Entity=e1) Z",
    ),
    "a word added inside is in": (
        "A=Entity=(e1-place-2 B=Entity=e1) Z", "ADD [form=n, head=B] after A",
        "A=Entity=(e1-place-3 n B=Entity=e1) Z",
    ),
    "an added word keeps its own mention": (
        "A=Entity=(e1-place-1) Z", 'ADD [form=n, head=A, misc.Entity="(e2-person-1)"] after A',
        "A=Entity=(e1-place-1) n=Entity=(e2-person-1) Z",
    ),
    "one entity's mentions do not cross": (
        "A=Entity=(e1-place-1 B=Entity=e1) C=Entity=(e1-place-1 D=Entity=e1) Z", "MOVE C before B",
        "A=Entity=(e1[1/2]-place-1) C=Entity=(e1-place-1) B=Entity=(e1[2/2]-place-1) D Z",
    ),
    "of two with one span, the one with its head stays": (
        "A=Entity=(e1-object-2(e2-person-1) B=Entity=e1) Z", "DELETE B", "A=Entity=(e2-person-1) Z",
    ),
    "even if it is the outer one": (
        "A=Entity=(e1-object-2 B=Entity=(e2-person-2 C=Entity=e2)e1) Z", "DELETE A; DELETE C",
        "B=Entity=(e1-object-1) Z",
    ),
    "a lost head passes to the top word": (
        "A=Entity=(e1-place-3 B C=Entity=e1) Z", "CHANGE A [head=B]; DELETE C",
        "A=Entity=(e1-place-2 B=Entity=e1) Z",
    ),
    "a link goes with its antecedent": (
        "A=Entity=(e1-place-1) B=Bridge=e1<e2|Entity=(e2-place-1) Z", "DELETE A", "B=Entity=(e2-place-1) Z",
    ),
    "a link goes with its mention": (
        "A=Bridge=e3<e1|Entity=(e1-object-2(e2-person-1) B=Entity=e1) Z=Entity=(e3-place-1)", "DELETE B",
        "A=Entity=(e2-person-1) Z=Entity=(e3-place-1)",
    ),
    "split antecedents pass to another mention": (
        "A=Entity=(e3-person-1)|SplitAnte=e1<e3,e2<e3 B=Entity=(e3-person-1) C=Entity=(e1-person-1) "
        "Z=Entity=(e2-person-1)", "DELETE A",
        "B=Entity=(e3-person-1)|SplitAnte=e1<e3,e2<e3 C=Entity=(e1-person-1) Z=Entity=(e2-person-1)",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("before", "actions", "after"), MENTIONS.values(), ids=MENTIONS)
def test_mentions(before, actions, after):
    text = HEADER + flat(before)
    assert_accepted(text)
    result = rules(actions).apply(text)
    assert unflat(result) == after
    assert_accepted(result)
    assert unflat(rules(actions).apply(conllu.parse(text)[0]).serialize()) == after


def test_a_mention_that_crosses_the_sentence_keeps_its_bracket():
    text = flat("A B=Entity=e1) C D=Entity=(e2-event-1 E Z")
    assert unflat(rules("DELETE B; DELETE D").apply(text)) == "A=Entity=e1) C E=Entity=(e2-event-1 Z"


@pytest.mark.parametrize(
    ("declared", "before", "after"),
    [
        ("GRP-etype-infstat-minspan-link-identity", "1-time-new-2,3-sgl-2", "1-time-new-1,2-sgl-2"),
        ("GRP-etype-infstat-salience-centering-minspan", "1-time-new-2-cf1-3", "1-time-new-2-cf1-2"),
        ("eid-etype-head-other-infstat-minspan", "1-time-3--new-2%2C3", "1-time-2--new-1%2C2"),
        ("entity-GRP-infstat-minspan", "time-1-new-3", "time-1-new-2"),
    ],
)
def test_the_declaration_says_which_attributes_count_words(declared, before, after):
    first = f"# global.Entity = {declared}\n{flat('Y', 'first')}"
    result = rules("DELETE A").apply(first + flat(f"A=Entity=({before} B C=Entity=1) Z"))
    assert unflat(result) == f"Y B=Entity=({after} C=Entity=1) Z"


@pytest.mark.parametrize(
    ("minspan", "actions", "after"),
    [
        (1, "MOVE Y after B", "A=Entity=(1-time-1 B=Entity=1) Y C Z"),
        (3, "MOVE Y after B", "A B Y C=Entity=(1-time-1) Z"),
        (3, "MOVE Y after A", "A=Entity=(1[1/2]-time-3) Y B=Entity=(1[2/2]-time-3 C=Entity=1[2/2]) Z"),
    ],
)
def test_a_mention_without_a_head_attribute_does_not_end_in_a_part_of_one_word(minspan, actions, after):
    text = "# global.Entity = GRP-etype-minspan\n" + flat(f"A=Entity=(1-time-{minspan} B C=Entity=1) Y Z")
    result = rules(actions).apply(text)
    assert unflat(result) == after
    udapi_mentions(result)


def test_a_token_list_has_only_the_shape_of_its_attributes():
    (sentence,) = conllu.parse(flat("A=Entity=(1-time-new-3-sgl-1984 B C=Entity=1) Z"))
    assert rules("DELETE A").apply(sentence)[0]["misc"]["Entity"] == "(1-time-new-2-sgl-1984"


def test_files_that_were_joined_may_declare_late_and_differently():
    text = flat("Y") + "# global.Entity = eid-etype-head\n" + flat("Y")
    text += (
        flat("A=Entity=(e1-time-3 B C=Entity=e1) Z") + "# global.Entity = GRP-etype-n-minspan\n" + flat("Y")
    )
    text += flat("A=Entity=(1-time-3-3 B C=Entity=1) Z")
    assert re.findall(r"time-\S+", rules("DELETE A").apply(text)) == ["time-2", "time-3-2"]


# Links between sentences

LOST, KEPT = (
    flat("A=Entity=(e1-person-1) Z", "lost"),
    flat("B=Entity=(e2-person-1) C=Entity=(e3-person-1)", "kept"),
)
FILLER = flat("F " * 30, "filler")


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Bridge=e1<e4:part|", ""),
        ("Bridge=e1<e4,e2<e4|", "Bridge=e2<e4|"),
        ("SplitAnte=e1<e4,e2<e4|", ""),
        ("SplitAnte=e1<e4,e2<e4,e3<e4|", "SplitAnte=e2<e4,e3<e4|"),
    ],
)
def test_links_to_an_entity_that_is_gone(before, after, backwards):
    def document(lost, links):
        sentences = [lost, KEPT, flat(f"L={links}Entity=(e4-person-1)", "link")]
        return HEADER + "".join(sentences[::-1] if backwards else sentences)

    result = rules("DELETE A").apply(document(LOST, before))
    assert result == document(flat("Z", "lost"), after)
    assert_accepted(result)


def test_a_link_stays_if_its_entity_has_a_mention_left_or_never_had_one():
    rest = flat("L=Bridge=e1<e4,e9<e4|Entity=(e4-person-1)") + flat("M=Entity=(e1-person-1)")
    assert rules("DELETE A").apply(HEADER + LOST + rest).endswith(rest)


def linked_documents(fillers):
    """Input and output. Each document has an e1 of its own, and every other one loses it."""
    before = after = ""
    for nth, count in enumerate(fillers):
        linked = flat("L=Bridge=e1<e4|Entity=(e4-person-1)")
        first = LOST.replace("A", "B") if nth % 2 else LOST
        before += HEADER + linked + first + FILLER * count + linked
        linked, first = (linked, first) if nth % 2 else (flat("L=Entity=(e4-person-1)"), flat("Z", "lost"))
        after += HEADER + linked + first + FILLER * count + linked
    return before, after


def test_documents_of_any_size_give_the_same_bytes_for_any_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr(held_document, "_IN_MEMORY", 1000)
    before, after = linked_documents([0, 0, 0, 900, 1, 400, 0, 0, 2])
    (tmp_path / "in.conllu").write_text(before)
    for jobs in (1, 2):
        rules("DELETE A").apply_file(tmp_path / "in.conllu", tmp_path / f"{jobs}.gz", jobs=jobs)
    assert (tmp_path / "1.gz").read_bytes() == (tmp_path / "2.gz").read_bytes()
    assert gzip.decompress((tmp_path / "1.gz").read_bytes()).decode() == after


@pytest.mark.parametrize("size", [1, 150, 400, 1000])
def test_chunks_may_end_anywhere(size, monkeypatch):
    monkeypatch.setattr(chunks, "PIECE_BYTES", size)
    before, after = linked_documents([0, 0, 1, 0, 0])
    assert rules("DELETE A").apply(before) == after
    assert rules("DELETE A").apply(before.replace("\n", "\r\n")) == after


def test_a_file_ends_its_document(tmp_path):
    header, linked = HEADER.partition("\n")[2], flat("L=Bridge=e1<e4|Entity=(e4-person-1)")
    (tmp_path / "a.conllu").write_text(header + LOST + linked)
    (tmp_path / "b.conllu").write_text(header + LOST.replace("A", "B") + linked)
    rules("DELETE A").apply_file([tmp_path / "a.conllu", tmp_path / "b.conllu"], tmp_path / "out")
    assert re.findall(r"\tL\t.*\t(.)", (tmp_path / "out").read_text()) == ["E", "B"]


# Filtered output


def found(cli, text, *options):
    return cli("search", "[form=L|M]", "--to", "conllu", *options, input=text).out


def test_hits_keep_the_declaration_and_only_the_links_that_hold(cli):
    linked, last = flat("L=Bridge=e1<e4,e2<e4|Entity=(e4-person-1)", "l"), flat("M=Entity=(e2-person-1)", "m")
    header = "# global.Entity = eid-etype-head-other\n# newdoc id = d\n"
    result = found(cli, HEADER + LOST + linked + last)
    assert result == header + linked.replace("e1<e4,", "") + last
    assert_accepted(result)
    assert found(cli, HEADER + LOST + linked + last, "-n", 1) == header + flat("L=Entity=(e4-person-1)", "l")
    assert found(cli, HEADER + last) == HEADER + last


def test_hits_keep_their_documents_apart(cli):
    hit = flat("M=Entity=(1-person-1)", None)
    text = "# global.Entity = GRP-etype-minspan\n"
    text += "".join(f"# newdoc id = {nth}\n" + FILLER * 500 + hit * (nth != 1) * 2 for nth in range(3))
    result = found(cli, text)
    assert re.findall("newdoc id = (.)", result) == ["0", "2"]
    assert len({mention.entity for mention in udapi_mentions(result)}) == 2


# At random, and on a treebank


@given(st.integers(0, 2**48).map(Random))
def test_any_rules_keep_coreference_valid_and_swallow_no_word(random):
    shuffle = "rule shuffle { head h; dep d [form=a|b]; word w [form=B|é]; MOVE d before w }"
    drop = "rule drop { head h; dep d [upos=PUNCT]; DELETE d }"
    steps = random_rules(random) + [step for step in (shuffle, drop) if random.random() < 0.6]
    text = random_document(random, "a") + random_document(random, "b")
    assert_accepted(text)
    try:
        result = treerewrite.compile(PRELUDE + "\n".join(steps)).apply(text)
    except treerewrite.RuleError, treerewrite.ActionError:
        reject()
    assert_accepted(result)
    for mention in udapi_mentions(result):
        nodes = {word.misc["Node"] for word in mention.words} - {""}
        assert nodes
        assert nodes <= set(mention.other["of"].split("+"))


@pytest.mark.parametrize("name", ["head-final", "en2ar"])
def test_gum(data, name):
    whole = lzma.decompress((data / "ud" / "v2" / "en_gum-ud-dev.conllu.xz").read_bytes()).decode()
    text = "".join(re.split(r"(?m)^(?=# newdoc)", whole)[1::8])
    result = treerewrite.load(f"{name}.rules").apply(text)
    assert sorted(re.findall(r"Discourse=[^|\n]*", result)) == sorted(re.findall(r"Discourse=[^|\n]*", text))
    assert len(udapi_mentions(result)) > 0.8 * len(udapi_mentions(text))
    for mark in (r"(?:Explicit|Implicit|EntRel):", r"</w>"):
        assert len(re.findall(mark, result)) >= len(re.findall(mark, text))
