"""Rules about comments, documents and chance, and rules that delete, split and join sentences."""

import lzma
import re

import conllu as library
import pytest
from support import brief, conllu, rows, table, validator_errors

import treerewrite


def run(rules, text):
    return treerewrite.compile(rules).apply(text)


def comments(text):
    return [line[2:] for line in text.split("\n") if line.startswith("#")]


def one(form, *above):
    return "".join(f"# {line}\n" for line in above) + conllu(f"{form}/X/0/root", form)


def test_comments_are_set_in_place_added_and_removed():
    text = one("a", "note = old", "checked")
    result = run('rule r { CHANGE sentence [note="{sentence.note}er", !checked, s_type=q, newpar] }', text)
    assert comments(result) == ["newpar", "note = older", "sent_id = a", "text = a", "s_type = q"]
    assert comments(run("rule r { CHANGE sentence [text] }", conllu("a/X/0/root b/X/1/dep"))) == [
        "text = a b"
    ]


def test_a_rule_without_a_head_runs_once_on_each_sentence():
    rules = treerewrite.compile('rule r { CHANGE sentence [sent_id="{sentence.sent_id}+"] }')
    assert "# sent_id = s+\n" in rules.apply(conllu("a/X/_/_ b/X/_/_ c/X/0/root", "s"))


@pytest.mark.parametrize(
    "name", ["sentence", "document", "token", "edge", "first", "last", "within", "count", "in"]
)
def test_a_word_may_have_the_name_of_a_newer_keyword(name):
    rules = f"""
        template named {{ head h; dep {name} [upos=DET] }}
        rule copy {{ match named; CHANGE h [lemma="{{{name}.form}}s"]; CHANGE {name} [Case=Nom, misc.A=h.form] }}
        rule drop {{ head h; dep {name} [upos=ADJ] before h; no dep right after {name}; DELETE {name} }}
    """
    result = rows(run(rules, conllu("the/DET/3/det old/ADJ/3/amod cat/NOUN/0/root")))
    assert [(row[2], row[5], row[9]) for row in result] == [("the", "Case=Nom", "A=cat"), ("thes", "_", "_")]


def test_a_deleted_sentence_passes_on_what_it_opened():
    text = one("a", "newdoc id = d1", "global.x = y", "meta::genre = bio", "newpar", "note = n") + one("b")
    text += one("aa", "newdoc id = d2", "meta::genre = news") + one("c", "newdoc id = d3")
    result = run("rule r { head [form=/a+/]; DELETE sentence }", text)
    opening = [line for line in comments(result) if not line.startswith(("sent_id", "text"))]
    assert opening == ["newdoc id = d1", "global.x = y", "meta::genre = bio", "newpar", "newdoc id = d3"]
    assert not validator_errors(result)


def test_the_sentence_that_now_ends_a_paragraph_gets_its_space():
    text = conllu("a/X/0/root/_/SpaceAfter=No", "a") + one("b") + one("c", "newpar")
    assert not validator_errors(run("rule r { head [form=b]; DELETE sentence }", text))


def test_documents_deletions_and_joins_reach_across_chunks(tmp_path):
    filler = "note = " + "x" * 2000
    text = "".join(
        one(f"w{n}", *["newdoc", f"genre = g{n // 300}"] * (n % 300 == 0), filler) for n in range(900)
    )
    (tmp_path / "in.conllu").write_text(text)

    def forms(rules):
        treerewrite.compile(rules).apply_file(tmp_path / "in.conllu", tmp_path / "out.conllu", jobs=2)
        return [" ".join(s.in_order(1)) for s in treerewrite.read_sentences(tmp_path / "out.conllu")]

    marked = forms("rule r { head x; CHANGE x [form=document.genre] }")
    assert marked == [f"g{n // 300}" for n in range(900)]
    assert forms("rule r { document [genre!=g2]; DELETE sentence }") == [f"w{n}" for n in range(600, 900)]
    assert forms("rule r { JOIN sentence }") == [
        " ".join(f"w{n}" for n in range(s, s + 300)) for s in (0, 300, 600)
    ]


def test_a_phrase_becomes_a_sentence_on_which_later_rules_run():
    text = "# newpar\n# text_en = t\n" + conllu(
        "Yes/INTJ/3/parataxis we/PRON/3/nsubj came/VERB/0/root bye/INTJ/3/parataxis", "s"
    )
    result = run(
        "rule a { head; dep x [deprel=parataxis]; SPLIT phrase x [s_type=frag] }\nrule b { head x; CHANGE x [form=upper(x.form)] }",
        text,
    )
    assert comments(result) == [
        "newpar", "sent_id = s-2", "text = YES", "s_type = frag",
        "text_en = t", "sent_id = s", "text = WE CAME",
        "sent_id = s-3", "text = BYE", "s_type = frag",
    ]  # fmt: skip
    assert not validator_errors(result)


def test_joined_sentences_keep_their_graphs_pointers_and_translations():
    text = table("""
        # sent_id = a
        # text = Go:
        # text_de = Geh:
        1    Go   go   VERB   _  _  0  root   0:root   SpaceAfter=No
        2    :    :    PUNCT  _  _  1  punct  1:punct  _
        2.1  go   go   VERB   _  _  _  _      1:conj   CopyOf=1
    """) + table("""
        # newpar
        # sent_id = b
        # text = im Nu
        # text_de = sofort
        0.1  be   be   VERB  _  _  _  _     3:dep            CopyOf=-1
        1-2  im   _    _     _  _  _  _     _                _
        1    in   in   ADP   _  _  3  case  3:case           _
        2    dem  der  DET   _  _  3  det   0.1:dep|3:det    CxnElt=3:A.B
        3    Nu   Nu   NOUN  _  _  0  root  0:root           _
    """)
    result = run('rule r { head [form=":"] last in sentence; JOIN sentence [deprel=obl] }', text)
    assert result == table("""
        # sent_id = a
        # text = Go: im Nu
        # text_de = Geh: sofort
        1    Go   go   VERB   _  _  0  root   0:root         SpaceAfter=No
        2    :    :    PUNCT  _  _  1  punct  1:punct        _
        2.1  go   go   VERB   _  _  _  _      1:conj         CopyOf=1
        2.2  be   be   VERB   _  _  _  _      5:dep          CopyOf=-1
        3-4  im   _    _      _  _  _  _      _              NewPar=Yes
        3    in   in   ADP    _  _  5  case   5:case         _
        4    dem  der  DET    _  _  5  det    2.2:dep|5:det  CxnElt=5:A.B
        5    Nu   Nu   NOUN   _  _  1  obl    1:obl          _
    """)


@pytest.mark.parametrize(
    "rules",
    [
        "rule r { chance 0.5; DELETE sentence }",
        "rule r { chance 0.5; JOIN sentence }",
        "repeat { rule r { head; dep x [deprel=conj|parataxis|advcl]; SPLIT phrase x } }",
    ],
)
def test_a_real_treebank_stays_valid(data, rules):
    text = lzma.decompress((data / "ud/v2/en_gum-ud-dev.conllu.xz").read_bytes()).decode()
    text = "\n\n".join(text.split("\n\n")[:120]) + "\n\n"
    result = run(rules, text)
    assert result.count("# sent_id") != 120
    assert (len(rows(result)) == len(rows(text))) == ("DELETE" not in rules)
    before, after = ({test for _, test in validator_errors(each, coref=True)} for each in (text, result))
    assert after <= before


def test_jobs_that_need_a_sentence_for_each_say_so():
    rules = treerewrite.compile("rule drop { DELETE sentence }")
    with pytest.raises(treerewrite.TreerewriteError, match="'drop' deletes, splits or joins"):
        treerewrite.stats(treerewrite.parse_text(one("a")), rules=rules)
    with pytest.raises(treerewrite.TreerewriteError, match="no one TokenList"):
        rules.apply(library.parse(one("a"))[0])
    with pytest.raises(treerewrite.RuleError, match="must come after all other rules"):
        treerewrite.compile("rule a { JOIN sentence }\nrule b { head x }")


def test_chance_has_its_share_and_follows_the_seed(cli, tmp_path):
    text = "".join(conllu("a/X/0/root b/X/1/dep", f"s{n}") for n in range(2000))
    (tmp_path / "r.rules").write_text(
        "rule a { head x; chance 0.3; CHANGE x [upos=SYM] }\nrule b { head x; chance 0.3; CHANGE x [xpos=B] }"
    )
    first, again, other = (
        cli("apply", tmp_path / "r.rules", *more, input=text).out for more in ([], ["-j2"], ["--seed", 1])
    )
    assert first == again != other
    assert 1100 < first.count("SYM") < 1300
    # Words and rules draw apart from one another.
    assert 300 < first.count("SYM\tB") < 420
    assert 140 < len(re.findall("SYM.*\n.*SYM", first)) < 220
    assert brief(run("rule r { head x; chance 0; CHANGE x [upos=SYM] }", one("a"))) == "a/X/0/root"
