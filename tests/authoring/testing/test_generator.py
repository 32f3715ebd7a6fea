import re
from random import Random

import pytest
from hypothesis import find, given, settings
from support import validator_errors

import treerewrite
from treerewrite import testing
from treerewrite.authoring.probes import alone
from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.generator.regexes import samples
from treerewrite.language.files import bundled_names
from treerewrite.resources import RULES
from treerewrite.trees.projectivity import non_projective

PRELUDE = 'words PETS { cat "guinea pig" قطة }\ntable ART { Masc: o, Fem: a }\ntable DO { Past-3: did }\n'
PATTERNS = [
    "head x [deprel=root]; dep a; dep b; dep c",
    "head x [deprel!=root, upos!=NOUN|VERB, !Case, Number, xpos, misc.Gloss]",
    "head x; no parent",
    "head x; parent p [upos=VERB]; parent q [deprel=root] of p; dep s [deprel=nsubj] of q",
    "head x; descendant d [lemma=@PETS]; parent p [deprel=acl:relcl] of d",
    "head x; descendant p [upos=PRON]; descendant c [deprel=ccomp]; descendant p of c",
    "head x; descendant p [upos=PRON]; no { descendant c [deprel=acl:relcl]; descendant p of c }",
    "head x [deprel=obj]; word r [deprel=root]; word w [upos=INTJ] right before x",
    "head x [upos=NOUN]; no dep [deprel=det|amod|nmod|case]; no word [upos=PUNCT]",
    "head x; no dep",
    "head x; dep a [deprel=obl]; no { dep b [deprel=obl]; no dep [deprel=case] of b }",
    "head x; no { no dep [lemma=only] }",
    "head x; either { dep a [Case=Erg] } or { parent a [Case=Abs] } or { word a [form=z] }; dep b of a",
    "head x; maybe dep a [deprel=obj]; dep b [deprel=det] of a; every dep c [deprel=punct]",
    "head x; dep a before x; dep b right after a; dep c right after b, right before x; dep d after x",
    "head x; dep a; dep [deprel=amod] of a; word w right before phrase a; word v right after phrase a",
    "head x; dep a; descendant d of a, before phrase x",
    "head x; dep a right after phrase x; dep b before phrase x",
    "head x; dep a before x; dep b of a, after x",
    "head x [form=/un(?P<stem>[a-z]{3,})(ing|ed)/, lemma=/[^u]\\w+\\d/]",
    "head x [form=/ال.+/, form!=/.*ة/, deprel=/nsubj.*/, Case=/N.*/]",
    "head x [form=/(?i)(?!no)(a|b)\\1/]",
    "head x [lemma=@PETS, lemma!=cat, form~THE, form!=THE]",
    "head x [deprel=nsubj:*, deprel!=nsubj|nsubj:pass]",
    "head x [PronType=Int, PronType=Rel, Number[psor]=Plur, misc.SpaceAfter=No]",
    "head x [upos=VERB] or [upos=AUX, VerbForm=Fin]; head x [upos=AUX]",
    "head x [Number=Dual]; dep a [Number=x.Number, Gender=x.Gender]; dep b [Gender=a.Gender, Case!=a.Case]",
    "head x; dep a [Case=x.Case, Case=Erg]; dep b [lemma=x.lemma, upos=x.upos]; dep c [deprel=b.deprel]",
    'head x; dep a [form=ART(x.Gender)]; dep b [form=DO("{x.Tense}-{x.Person}")]',
    'head x; dep p; dep a [lemma="{p.lemma}{x.lemma}", form=upper(x.form)]',
    "head x; sentence [sent_id=/n01\\d+/, genre=news|wiki]; no sentence [draft]",
]


def share_fired(rules, trees=100):
    """Run the rule itself, apart from anything that the grower checks."""
    grower, random = Grower(rules.file, rules.file.rules), Random(1)
    return sum(bool(rules.run(grower.tree(random))) for _ in range(trees)) / trees


@pytest.mark.parametrize("pattern", PATTERNS)
def test_trees_honour_the_pattern_language(pattern):
    assert share_fired(treerewrite.compile(f"{PRELUDE}rule r {{ {pattern} }}")) >= 0.8


def test_every_bundled_rule_fires_on_most_of_its_trees():
    # The files at the top fill in the word lists. The index has every construction, with empty ones.
    names = [name for name in bundled_names() if "/" not in name or name == "constructions/index.rules"]
    shares, places = {}, set()
    for name in names:
        file = treerewrite.load(RULES / name).file
        for rule in file.rules:
            place = (str((RULES / rule.at.file).resolve()), rule.at.line)
            if place not in places:
                places.add(place)
                shares[name, rule.name] = share_fired(alone(file, rule), 40)
    # Grown trees are valid, so a check for a wrong root has nothing to find in them.
    wrong_roots = ("error_0_is_not_root", "error_enhanced_root_is_not_0", "error_root_is_not_0")
    assert [shares["ud-checks.rules", rule] for rule in wrong_roots] == [0, 0, 0]
    for (name, rule), share in shares.items():
        # Two rules about paired marks ask for an order of words that the grower meets less often.
        least = 0.7 if rule in ("pair_on_enclosed_head", "passed_mark_joins") else 0.8
        assert share >= least or rule in wrong_roots, (name, rule)
    written = sum(len(re.findall(r"(?m)^\s*rule ", (RULES / n).read_text("utf-8"))) for n in bundled_names())
    assert len(shares) == written


@pytest.mark.parametrize(
    "pattern", [r"un(?P<a>.+)", r"[^\W\d]{2,4}s?", r"(a|bc)+\.\1", r"[א-ת]+ים", r"(x)?(?(1)y|z)"]
)
def test_samples_match_their_regular_expression(pattern):
    found = samples(pattern)
    assert len(found) > 1
    assert all(re.fullmatch(pattern, text) for text in found)


def test_trees_are_valid_and_varied():
    rules = treerewrite.compile("rule r { head v [upos=VERB]; maybe dep o [deprel=obj] before v }")
    grower, random = Grower(rules.file, rules.file.rules), Random(0)
    trees = [grower.tree(random) for _ in range(200)]
    text = "".join(
        f"# sent_id = {n}\n# text = {' '.join(tree.form[1:])}\n{testing.as_conllu(tree)}"
        for n, tree in enumerate(trees)
    )
    assert not validator_errors(text)
    assert {1, 5, 9} <= {tree.size for tree in trees}
    assert 5 < sum(bool(non_projective(tree.head[1:])) for tree in trees) < 60


PASSIVE = treerewrite.compile(
    "rule r { head v; dep p [deprel=nsubj:pass] before v; dep a [deprel=obl:agent]; CHANGE a [deprel=nsubj] }"
)


@settings(max_examples=40)
@given(testing.trees_matching(PASSIVE, "r", projective=True))
def test_the_strategy_gives_projective_trees_that_match(tree):
    assert not non_projective(tree.head[1:])
    after = testing.rewritten(PASSIVE, tree)
    assert after.edits
    assert testing.one_valid_tree(tree, after) is None
    testing.assert_invariants(PASSIVE, tree)


def test_hypothesis_shrinks_the_strategies():
    assert find(testing.trees_matching(PASSIVE), lambda tree: True).size == 3
    assert find(testing.trees(), lambda tree: tree.size > 2).size == 3


def test_assert_invariants_gives_an_example():
    rules = treerewrite.compile("rule r { head v [upos=VERB]; PROMOTE v }")
    tree = find(testing.trees_matching(rules), lambda tree: tree.upos[tree.head.index(0)] == "VERB")
    with pytest.raises(AssertionError, match=r"root already.*\nexample \{\n  \w+/VERB/0/root\n\}"):
        testing.assert_invariants(rules, tree)


def test_an_unknown_name_is_refused():
    with pytest.raises(treerewrite.TreerewriteError, match="no rule or template 'q'"):
        testing.trees_matching(PASSIVE, "q")


def test_the_example_in_the_docstring_runs():
    import doctest

    assert doctest.testmod(testing).failed == 0
