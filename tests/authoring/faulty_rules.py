"""Rules with one mistake each. The line that should be blamed ends in `# <--`.

Each is (the command that catches it, what its message must say, the rule file). "corpus" is `check --corpus`.
"""


def rule(*lines, before="", name="r"):
    return before + f"rule {name} {{\n" + "\n".join(lines) + "\n}\n"


HERE = "  # <--"
NOUN, VERB = "head n [upos=NOUN]", "head v [upos=VERB]"
MARK = "CHANGE n [misc.Seen=Yes]"
DROP_DET = rule(NOUN, "dep d [deprel=det]", "DELETE d", name="first")
HAVE = "template have { head v [upos=VERB]; dep s [deprel=nsubj]; dep o [deprel=obj] }\n"

FAULTS = {
    "misspelt tag": ("check", "Did you mean 'NOUN'?", rule("head n [upos=NUON]" + HERE, MARK)),
    "misspelt relation": ("check", "Did you mean 'nsubj'?", rule(NOUN, "dep s [deprel=nsbj]" + HERE, MARK)),
    "misspelt relation in an action": (
        "check",
        "Did you mean 'advmod'?",
        rule(NOUN, "dep s [deprel=obl]", "CHANGE s [deprel=advmd]" + HERE),
    ),
    "misspelt subtype": ("check", "'nsubj:pass'?", rule(NOUN, "dep s [deprel=nsubj:pas]" + HERE, MARK)),
    "misspelt value": ("check", "Did you mean 'Nom'?", rule("head n [Case=Nomm]" + HERE, MARK)),
    "value spelt out": ("check", "Did you mean 'Plur'?", rule("head n [Number=Plural]" + HERE, MARK)),
    "value as in a gloss": ("check", "Did you mean 'Sing'?", rule("head n [Number=Sg]" + HERE, MARK)),
    "value of another feature": ("check", "Aspect=Perf", rule("head n [Tense=Perf]" + HERE, MARK)),
    "No for an absent feature": ("check", "!Poss", rule("head n [Poss=No]" + HERE, MARK)),
    "misspelt feature": ("check", "Did you mean 'Gender'?", rule("head n [Gendr=Fem]" + HERE, MARK)),
    "Stanford relation": ("check", "'nmod:poss'?", rule(NOUN, "dep s [deprel=poss]" + HERE, MARK)),
    "tag for a relation": ("check", "upos=NOUN", rule("head n [deprel=NOUN]" + HERE, MARK)),
    "v1 relation": ("check", "Since v2 it is 'obj'", rule(VERB, "dep n [deprel=dobj]" + HERE, MARK)),
    "comma for or": ("check", "write upos=NOUN|PROPN", rule("head n [upos=NOUN, upos=PROPN]" + HERE, MARK)),
    "comma for or, in a feature": (
        "check",
        "write Case=Nom|Acc",
        rule("head n [Case=Nom, Case=Acc]" + HERE, MARK),
    ),
    "present and absent": ("check", "no word can have both", rule("head n [Case=Nom, !Case]" + HERE, MARK)),
    "or for neither": (
        "check",
        "[upos!=NOUN|VERB]",
        rule("head n [upos!=NOUN] or [upos!=VERB]" + HERE, MARK),
    ),
    "against the template": (
        "check",
        "both deprel=obj and deprel=obl",
        rule("match have", "dep o [deprel=obl]" + HERE, "DELETE o", before=HAVE),
    ),
    "root as a dependent": ("check", "never the root", rule(NOUN, "dep s [deprel=root]" + HERE, MARK)),
    "parent of the root": ("check", "has no parent", rule("head n [deprel=root]", "parent p" + HERE, MARK)),
    "grandparent without of": ("check", "one parent", rule(NOUN, "parent p", "parent q" + HERE, MARK)),
    "impossible order": (
        "check",
        "positions contradict",
        rule(NOUN, "dep a before n", "dep b before a, after n" + HERE, MARK),
    ),
    "no above its exception": (
        "check",
        "move the 'no' line below",
        rule(NOUN, "no dep [deprel=det]", "dep d [deprel=det]" + HERE, MARK),
    ),
    "two words in one place": (
        "check",
        "matches no tree",
        rule(NOUN, "dep a right before n" + HERE, "dep b right before n", MARK),
    ),
    "word list without @": (
        "check",
        "@PETS",
        rule("head n [lemma=PETS]" + HERE, MARK, before="words PETS { cat dog }\n"),
    ),
    "empty word list": (
        "check",
        "is empty",
        rule("head n [lemma=@PETS]" + HERE, MARK, before="words PETS {}\n"),
    ),
    "unused word list": (
        "check",
        "no rule uses",
        rule(NOUN, MARK, before="words PETS { cat }" + HERE + "\n"),
    ),
    "unused maybe": ("check", "nothing uses 'a'", rule(NOUN, "maybe dep a [deprel=amod]" + HERE, MARK)),
    "group without braces": (
        "check",
        '"{stem}"',
        rule("head n [form=/(?P<stem>.+)s/]", "CHANGE n [lemma=stem]" + HERE),
    ),
    "name for its form": ("check", "a.form", rule(NOUN, "dep a", "CHANGE n [form=a]" + HERE)),
    "old head not relabelled": (
        "check",
        "leaves 'n' with the relation 'dep'",
        rule(NOUN, "dep c [deprel=cop]", "PROMOTE c" + HERE),
    ),
    "sets what it tests": (
        "check",
        "changes nothing",
        rule("head n [Case=Acc]", "CHANGE n [Case=Acc]" + HERE),
    ),
    "starved": (
        "check",
        "earlier rule 'first'",
        DROP_DET + "rule r {" + HERE + f"\n{NOUN}\ndep [deprel=det]\n{MARK}\n}}",
    ),
    "v1 relation on v2 data": (
        "corpus",
        "Did you mean 'obj'?",
        rule(VERB, "dep n [deprel=dobj]" + HERE, MARK),
    ),
    "forgotten subtype": (
        "corpus",
        "deprel=nsubj:* would match",
        rule("head v [Voice=Pass]", "dep n [deprel=nsubj]" + HERE, MARK),
    ),
    "letter case": ("corpus", "form~paris would match", rule("head n [form=paris]" + HERE, MARK)),
    "form for lemma": ("corpus", "lemma=chase would match", rule("head n [form=chase]" + HERE, MARK)),
    "regex for a prefix": ("corpus", "form=/ch.*/ would match", rule("head n [form=/ch/]" + HERE, MARK)),
    "misspelt lemma": ("corpus", "Did you mean 'garden'?", rule("head n [lemma=gardn]" + HERE, MARK)),
    "feature that the corpus lacks": (
        "corpus",
        "no word has Animacy=Anim",
        rule("head n [Animacy=Anim]" + HERE, MARK),
    ),
    "wrong side": ("corpus", "'after n' fails", rule(NOUN, "dep [deprel=det] after n" + HERE, MARK)),
    "starved on the corpus": (
        "corpus",
        "earlier rule 'first'",
        DROP_DET + "rule r {" + HERE + f"\n{NOUN}\ndep [deprel=det]\n{MARK}\n}}",
    ),
    "deletes a root with two dependents": (
        "test",
        "would leave 2 roots",
        rule("head be [lemma=be]", "dep [deprel=nsubj]", "DELETE be" + HERE),
    ),
    "cycle in rare trees": (
        "test",
        "makes a cycle",
        rule(
            VERB,
            "dep o [deprel=obj]",
            "descendant c [deprel=acl:relcl]",
            "dep [upos=PRON] of c",
            "CHANGE o [head=c]" + HERE,
        ),
    ),
    "relabels the root": (
        "test",
        "is the root, not 'obl'",
        rule(NOUN, "dep [deprel=case]", "CHANGE n [deprel=obl]" + HERE),
    ),
    "promotes the root": ("test", "root already", rule("head a [upos=AUX]", "PROMOTE a" + HERE)),
    "uses a word inside a deleted phrase": (
        "test",
        "after this match deleted it",
        rule(
            VERB,
            "dep o [deprel=obl]",
            "descendant p [upos=PRON]",
            "DELETE phrase o",
            "MOVE p before v" + HERE,
        ),
    ),
    "group that can be empty": (
        "test",
        "would be empty",
        rule("head n [form=/un(?P<stem>.*)/]", 'CHANGE n [form="{stem}"]' + HERE),
    ),
    "table value that is no feature value": (
        "test",
        "cannot be written",
        rule(
            "head n [upos=NOUN]", "CHANGE n [Case=T(n.lemma)]" + HERE, before="table T { xylophone: nom }\n"
        ),
    ),
    "does not yield its template": (
        "test",
        "deprel=obj fails",
        rule(
            VERB,
            "dep s [deprel=obl]",
            "dep o [deprel=nsubj]",
            "CHANGE s [deprel=nsubj]",
            "CHANGE o [deprel=iobj]",
            "yields have" + HERE,
            before=HAVE,
        ),
    ),
    "yields with the names swapped": (
        "test",
        "does not match 'have'",
        rule(
            VERB,
            "dep s [deprel=obl]",
            "dep o [deprel=nsubj]",
            "CHANGE s [deprel=obj]",
            "yields have" + HERE,
            before=HAVE,
        ),
    ),
    "adds on every run": (
        "test",
        "second run",
        rule(NOUN, "ADD [form=the, head=n, deprel=det]", "promise idempotent" + HERE),
    ),
    "deletes content words": (
        "test",
        "is deleted",
        rule(NOUN, "dep c [upos=ADP]", "DELETE phrase c", "promise keeps content words" + HERE),
    ),
    "moves a word without its phrase": (
        "test",
        "crosses",
        rule(NOUN, "dep a [deprel=amod] before n", "MOVE a after n", "promise keeps projectivity" + HERE),
    ),
    "makes a second subject": (
        "test",
        "two subjects",
        rule(
            VERB, "dep a [deprel=obl:agent]", "CHANGE a [deprel=nsubj]", "promise at most one subject" + HERE
        ),
    ),
    "makes a second object": (
        "test",
        "two objects",
        rule(VERB, "dep a [deprel=iobj]", "CHANGE a [deprel=obj]", "promise at most one object" + HERE),
    ),
    "moves though it promised not to": (
        "test",
        "now comes before",
        rule(NOUN, "dep a before n", "MOVE a after n", "promise keeps order" + HERE),
    ),
    "rules that undo each other": (
        "test",
        "cannot end",
        "repeat {"
        + HERE
        + "\n"
        + rule("head n [Case=Nom]", "CHANGE n [Case=Acc]", name="a")
        + rule("head n [Case=Acc]", "CHANGE n [Case=Nom]", name="b")
        + "}",
    ),
    "example is missed": (
        "test",
        "has upos=PROPN",
        rule(NOUN + HERE, MARK, "example { Paris/PROPN/0/root }"),
    ),
    "counterexample matches": (
        "test",
        "n = 'cat'",
        rule(NOUN, MARK, "counterexample { cat/NOUN/0/root }" + HERE),
    ),
    "wrong output": (
        "test",
        'is "cat the", not "the cat"',
        rule(
            NOUN,
            "ADD [form=the, head=n, deprel=det] after n",
            'example { cat/NOUN/0/root } becomes "the cat"' + HERE,
        ),
    ),
}
