"""What the engine keeps right without being asked."""

import pytest
from support import conllu, rows, table, validator_errors

import treerewrite


def run(rule, text, **options):
    return treerewrite.compile(f"rule r {{ {rule} }}").apply(text, **options)


def text_of(sentence):
    assert not validator_errors(sentence)
    return sentence.split("# text = ")[1].split("\n")[0]


def column(sentence, nth):
    return [line.split("\t")[nth] for line in sentence.split("\n") if "\t" in line]


def spaced(pattern):
    """A flat sentence in which `+` stands for no space."""
    words = []
    for form in pattern.replace("+", "+ ").split():
        tag = "NOUN" if form[0].isalpha() else "PUNCT"
        link = "1/dep" if words else "0/root"
        words.append(f"{form.strip('+')}/{tag}/{link}" + "/_/SpaceAfter=No" * form.endswith("+"))
    return conllu(" ".join(words), "s")


@pytest.mark.parametrize(
    ("before", "rule", "after"),
    [
        (
            "a large account+.",
            "head x [form=large]; word y [form=account]; MOVE x after y",
            "a account large.",
        ),
        ("a (+the cat+) b", "head x [form=the]; DELETE x", "a (cat) b"),
        ("a (+cat+) b", "head x [form=cat]; ADD [form=the, head=x]", "a (the cat) b"),
        ('a "+big+"+, he', 'head x [form=","]; DELETE x', 'a "big" he'),
        ("a l+homme", "head x [form=homme]; ADD [form=bon, head=x]", "a l bon homme"),
        ("a b+.", "head x [form=b]; ADD [form=c, head=x] after x", "a b c."),
        ("Hello+!", "head x [form=Hello]; ADD [form=Oh, head=x]", "Oh Hello!"),
        ("我+看+大+书+。", "head x [form=大]; word y [form=书]; MOVE x after y", "我看书大。"),
        ("a b", "head x [form=b]; ADD [form=l, head=x, misc.SpaceAfter=No]", "a lb"),
        ("a b+c", "head x [form=b]; CHANGE x [!misc.SpaceAfter]", "a b c"),
        ("a b+c", "head x [form=b]; CHANGE x [form=d]", "a dc"),
    ],
)
def test_spacing(before, rule, after):
    assert text_of(run(rule, spaced(before))) == after


def test_the_last_word_takes_the_sentences_own_ending():
    assert "SpaceAfter" not in run('head x [form="."]; DELETE x', spaced("a b+."))


def test_a_no_break_space_stays_in_the_text():
    sentence = spaced("a b c d").replace("a b", "a\u00a0b")
    assert text_of(run("head x [form=c]; DELETE x", sentence)) == "a\u00a0b d"


TOKEN = table("""
    # sent_id = s
    # text = geht zum, Haus
    1    geht  gehen  VERB   _  _  0  root   _  _
    2-3  zum   _      _      _  _  _  _      _  Gloss=to|SpaceAfter=No
    2    zu    zu     ADP    _  _  5  case   _  _
    3    dem   der    DET    _  _  5  det    _  _
    4    ,     ,      PUNCT  _  _  5  punct  _  _
    5    Haus  Haus   NOUN   _  _  1  obl    _  _
""")


@pytest.mark.parametrize(
    ("rule", "ids", "text"),
    [
        ("head x [upos=VERB]; DELETE x", "1-2 1 2 3 4", "zum, Haus"),
        ("head x [upos=DET]; CHANGE x [lemma=das]", "1 2-3 2 3 4 5", "geht zum, Haus"),
        ("head x [upos=PUNCT]; DELETE x", "1 2-3 2 3 4", "geht zum Haus"),
        ("head x [upos=DET]; DELETE x", "1 2 3 4", "geht zu, Haus"),
        ("head x [upos=ADP]; DELETE x", "1 2 3 4", "geht dem, Haus"),
        ("head x [upos=DET]; CHANGE x [form=der]", "1 2-3 2 3 4 5", "geht zum, Haus"),
        ("head x [upos=DET]; ADD [head=x]", "1 2 3 4 5 6", "geht zu DUMMY dem, Haus"),
        ("head x [upos=DET]; word y [upos=ADP]; MOVE x before y", "1 2 3 4 5", "geht dem zu, Haus"),
        ("head x [upos=DET]; CHANGE x [!misc.SpaceAfter]", "1 2-3 2 3 4 5", "geht zum , Haus"),
    ],
)
def test_multiword_tokens(rule, ids, text):
    result = run(rule, TOKEN)
    assert (" ".join(column(result, 0)), text_of(result)) == (ids, text)
    assert ("Gloss=to" in result) == ("-" in ids)


GRAPH = table("""
    # sent_id = s
    # text = she sits in sun sings
    0.1  so     so     ADV   _  _  _  _      2:advmod         CopyOf=-1
    1    she    she    PRON  _  _  2  nsubj  2:nsubj|5:nsubj  _
    2    sits   sit    VERB  _  _  0  root   0:root           _
    3    in     in     ADP   _  _  4  case   4:case           _
    3.1  sits   sit    VERB  _  _  _  _      2:conj           CopyOf=2
    4    sun    sun    NOUN  _  _  2  obl    2:obl:in|3.1:obl:in  CxnElt=2:A.B,5:C.D
    5    sings  sing   VERB  _  _  2  conj   2:conj           _
""")


@pytest.mark.parametrize(
    ("rule", "deps"),
    [
        ("head x [form=sun]; CHANGE x [deprel=obl:lmod]", "2:advmod 2:nsubj|5:nsubj 0:root 4:case 2:conj 2:obl:lmod:in|3.1:obl:in 2:conj"),
        ("head x [form=sun]; CHANGE x [deprel=obj]", "2:advmod 2:nsubj|5:nsubj 0:root 4:case 2:conj 2:obj|3.1:obl:in 2:conj"),
        ("head x [form=sun]; word y [form=sings]; CHANGE x [head=y]", "2:advmod 2:nsubj|5:nsubj 0:root 4:case 2:conj 3.1:obl:in|5:obl:in 2:conj"),
        ("head x [form=sings]; DELETE x", "2:advmod 2:nsubj 0:root 4:case 2:conj 2:obl:in|3.1:obl:in"),
        ("head x [form=in]; DELETE x", "2:advmod 2:nsubj|4:nsubj 0:root 2:conj 2:obl|2.1:obl 2:conj"),
        ("head x [form=sun]; ADD [head=x, deprel=det]", "2:advmod 2:nsubj|6:nsubj 0:root 5:case 2:conj 5:det 2:obl:in|3.1:obl:in 2:conj"),
    ],
)  # fmt: skip
def test_the_enhanced_graph(rule, deps):
    result = run(rule, GRAPH)
    assert " ".join(column(result, 8)) == deps
    assert not validator_errors(result)


def test_word_numbers_in_misc():
    shifted = run("head x [form=she]; DELETE x", GRAPH)
    assert [misc for misc in column(shifted, 9) if misc != "_"] == [
        "CopyOf=-1",
        "CopyOf=1",
        "CxnElt=1:A.B,4:C.D",
    ]
    assert "CxnElt=2:A.B\n" in run("head x [form=sings]; DELETE x", GRAPH)


def test_the_tenth_empty_node_is_not_the_first():
    empty = "".join(f"2.{n}\te{n}\t_\tX\t_\t_\t_\t_\t2:dep\t_\n" for n in range(1, 11))
    text = table("1 a a X _ _ 2 dep 2:dep _\n2 b b X _ _ 0 root 0:root _")[:-1] + empty
    text += table("3 c c X _ _ 2 obj 2.1:obj|2.9:obj|2.10:obj _")
    result = run("head x [form=a]; DELETE x", text)
    assert column(result, 0)[-3:] == ["1.9", "1.10", "2"]
    assert column(result, 8)[-1] == "1.1:obj|1.9:obj|1.10:obj"


MENTIONS = table("""
    # global.Entity = eid-etype-head
    # sent_id = s
    # text = the old car of Jo
    1  the  the  DET    _  _  3  det   _  Bridge=e9<e1|Entity=(e1-object-3
    2  old  old  ADJ    _  _  3  amod  _  _
    3  car  car  NOUN   _  _  0  root  _  _
    4  of   of   ADP    _  _  5  case  _  _
    5  Jo   Jo   PROPN  _  _  3  nmod  _  Entity=(e2-person-1)e1)
""")


@pytest.mark.parametrize(
    ("rule", "misc"),
    [
        ("head x [form=the]; DELETE x", "Bridge=e9<e1|Entity=(e1-object-2 _ _ Entity=(e2-person-1)e1)"),
        ("head x [form=Jo]; DELETE phrase x", "Bridge=e9<e1|Entity=(e1-object-3 _ Entity=e1)"),
        ("head x [form=Jo]; word y [form=the]; MOVE x before y", "Entity=(e1-object-4(e2-person-1)|Bridge=e9<e1 _ _ _ Entity=e1)"),
    ],
)  # fmt: skip
def test_entity_brackets(rule, misc):
    result = run(rule, MENTIONS)
    assert [sorted(cell.split("|")) for cell in column(result, 9)] == [
        sorted(cell.split("|")) for cell in misc.split()
    ]
    assert not validator_errors(result, coref=True)


def test_only_what_must_change_does():
    text = "#odd  comment\n# text=a\n1\ta\ta\tX\t_\tZ=1|A=1\t0\troot\t_\tZ=1|bare|A=x=y|Z=2|B=two words\n\n"
    assert run("head x; CHANGE x [upos=SYM, misc.A=z]", text) == text.replace("X", "SYM").replace("x=y", "z")


def test_features_are_sorted_without_case():
    result = run("head x; CHANGE x [NumType=Card]", conllu("a/X/0/root/Number=Sing|Number[psor]=Sing", "s"))
    assert rows(result)[0][5] == "Number=Sing|Number[psor]=Sing|NumType=Card"
    assert not validator_errors(result)


def test_trace_marks_the_words_that_were_really_changed():
    rules = treerewrite.compile(
        "rule same { head x; CHANGE x [upos=X] }\nrule drop { head; dep d [form=a]; DELETE d }\n"
        "rule tag { head x [!misc.Rule, deprel=root]; CHANGE x [upos=SYM] }"
    )
    result = rules.apply(conllu("a/X/2/dep b/X/0/root c/X/2/dep"), trace=True)
    assert column(result, 9) == ["Rule=drop,tag", "_"]
