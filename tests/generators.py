"""Random rule files and random valid sentences, over so few values that rules often match."""

from itertools import count
from pathlib import Path

TAGS = ["NOUN", "VERB", "PUNCT"]
RELATIONS = ["nmod", "nmod:poss", "det", "dep"]
FORMS = ["a", "b", "B", "é"]
LEXICON = Path(__file__).with_name("lexicon.tsv").as_posix()
PRELUDE = (
    f'table LEX from "{LEXICON}" by lemma, upos\n'
    + """import "languages/codes.rules"
words SOME { a é }
table SWAP { a: b, b: a, Nom: Acc }
template noun { head h [upos=NOUN] }
template determined { head h }
replace template determined { match determined; dep [deprel=det] }
rule unwanted { head h; CHANGE h [upos=SYM] }
skip unwanted
"""
)
NOTES = ['"A description."', "wals 1A One -> Other", "promise idempotent", "yields noun"]
NOTES += ['example { a/X/0/root[lemma=b] } becomes "a"', "counterexample { a/X/2/det b/X/0/root }"]


def random_sentence(random, most=7, graphs=0.5):
    """CoNLL-U that passes the validator, with ranges, empty nodes, DEPS, spacing and Entity brackets."""
    size = random.randint(1, most)
    words = range(1, size + 1)
    attached = random.sample(words, size)
    heads = {word: random.choice(attached[:nth]) if nth else 0 for nth, word in enumerate(attached)}
    enhanced = random.random() < graphs
    empty = {w: random.randint(1, 2) for w in range(size + 1) if enhanced and random.random() < 0.15}
    empty_ids = [f"{word}.{nth + 1}" for word, many in empty.items() for nth in range(many)]
    entity = dict.fromkeys(words, "")
    if size > 1 and random.random() < 0.3:
        first, last = sorted(random.sample(words, 2))
        entity[first], entity[last] = f"(e1-person-{last - first + 1}", "e1)"

    def empty_nodes(word):
        for name in empty_ids:
            if name.startswith(f"{word}."):
                yield [
                    name,
                    "e",
                    "e",
                    "VERB",
                    "_",
                    "_",
                    "_",
                    "_",
                    f"{attached[0]}:conj",
                    f"CopyOf={random.choice(words)}",
                ]

    rows, text, token_end = list(empty_nodes(0)), "", 0
    for word in words:
        form, tight = random.choice(FORMS), random.random() < 0.25
        if token_end < word < size and random.random() < 0.2:
            token_end = random.randint(word + 1, min(size, word + 2))
            rows.append([f"{word}-{token_end}", "tok", *"_______", "SpaceAfter=No" if tight else "_"])
            text += "tok" + " " * (not tight)
        elif word > token_end:
            text += form + " " * (not tight)
        deprel = random.choice(RELATIONS) if heads[word] else "root"
        edges = {(str(heads[word]), deprel + random.choice(["", ":of"] if "nmod" in deprel else [""]))}
        if heads[word] and random.random() < 0.3:
            other = (random.choice([*map(str, words), *empty_ids]), "nsubj")
            only = other[0] in empty_ids and random.random() < 0.5
            edges = edges if other[0] == str(word) else {other} if only else {*edges, other}
        deps = "|".join(map(":".join, sorted(edges, key=lambda edge: (float(edge[0]), edge[1]))))
        misc = [f"Entity={entity[word]}"] * bool(entity[word]) + ["Note=a"] * (random.random() < 0.3)
        misc += ["SpaceAfter=No"] * (tight and word > token_end)
        feats = random.choice(["_", "Case=Nom", "Case=Acc|Number=Sing", "Case=Acc,Nom"])
        lemma = random.choice([*FORMS, "_"])
        tag, head = random.choice(TAGS), str(heads[word])
        rows.append(
            [
                str(word),
                form,
                lemma,
                tag,
                "_",
                feats,
                head,
                deprel,
                deps if enhanced else "_",
                "|".join(misc) or "_",
            ]
        )
        rows += empty_nodes(word)
    comments = (
        f"# global.Entity = eid-etype-head\n# sent_id = s{random.randint(1, 2)}\n# text = {text.strip()}\n"
    )
    comments = "# newdoc\n# meta::genre = bio\n" * (random.random() < 0.3) + comments
    return comments + "".join("\t".join(row) + "\n" for row in rows) + "\n"


def random_rules(random, most=3, beyond=0.0):
    """The text of each step of a rule file that starts with PRELUDE.

    `beyond` is the share of lines and actions that reach beyond the basic tree or use its rarer tests.
    """
    steps = [_Rule(random, beyond).text(f"r{nth}") for nth in range(random.randint(1, most))]
    if random.random() < beyond / 10:
        steps.append("rule joining { head [upos=NOUN]; JOIN sentence }")
    return [f"repeat {{ {step} }}" if random.random() < 0.1 else step for step in steps]


class _Rule:
    """`single` and `several` have the names that can be used. Those of tokens are kept apart."""

    def __init__(self, random, beyond):
        self.random, self.pick, self.beyond = random, random.choice, beyond
        self.fresh = (f"x{nth}" for nth in count())
        self.tokens, self.by_edge = [], []

    def chance(self, share):
        return self.random.random() < share

    def text(self, name):
        single, several = ["h"], []
        self.has_group = self.chance(0.15)
        lines = [self.pick(NOTES)] * self.chance(0.2) + [f"head h {self.brackets([])}"]
        lines += [f"match {self.pick(['noun', 'determined'])}"] * self.chance(0.1)
        if self.has_group:
            lines.append(f"{self.pick(['', 'maybe'])} dep g [form=/(?P<letter>[ab])|B/] or [upos=VERB]")
            single.append("g")
        lines += self.lines(single, several, 0, False)
        if self.chance(self.beyond / 2):
            single.append(beside := next(self.fresh))
            lines.append(f"word {beside} right after {self.pick(single[:-1])}")
        for _ in range(self.pick([0, 1, 1, 1, 2, 2, 3])):
            act = self.rarer_action if self.chance(self.beyond) else self.action
            lines += [act(single, several)] if single else []
        return f"rule {name} {'once' * self.chance(0.15)} {{\n" + "\n".join(lines) + "\n}"

    def lines(self, single, several, depth, negated):
        found = []
        for _ in range(self.pick([1, 1, 2] if depth else [0, 1, 1, 2, 2, 3])):
            kind = self.pick(["word"] * 7 + ["no", "no", "either", "sentence"] if depth < 2 else ["word"])
            if self.chance(self.beyond):
                found.append(self.rarer_line(single, several, negated, depth))
            elif kind == "word":
                found.append(self.line(single, several, negated, next(self.fresh)))
            elif kind == "no":
                found.append(f"no {{ {'; '.join(self.lines(list(single), [], depth + 1, True))} }}")
            elif kind == "sentence":
                found.append(
                    self.pick(["sentence [sent_id=s1]", "sentence [sent_id=/s./]", "no sentence [genre]"])
                )
            else:
                shared, blocks, known = next(self.fresh), [], list(single)
                for _ in range(2):
                    inner = list(known)
                    block = [self.line(inner, None, negated, shared)] if self.chance(0.5) else []
                    block += self.lines(inner, several, depth + 1, negated) if self.chance(0.6) else []
                    blocks.append(f"{{ {'; '.join(block)} }}")
                    single += [name for name in inner if name not in single]
                found.append("either " + " or ".join(blocks))
        return found

    def line(self, single, several, negated, name):
        relation = self.pick(["dep"] * 5 + ["parent", "descendant", "word"])
        prefix = "" if negated else self.pick(["", "", "", "maybe", "maybe" if several is None else "every"])
        if not prefix and self.chance(0.2):
            name = self.pick([*single, ""])
        others = [other for other in single if other != name]
        clauses = [f"of {self.pick(others)}"] if others and relation != "word" and self.chance(0.25) else []
        clauses += (
            [self.pick(["", "", "right "]) + self.place(others)] if others and self.chance(0.25) else []
        )
        text = f"{prefix} {relation} {name} {self.brackets(others)} {', '.join(clauses)}"
        if name and name not in single:
            (several if prefix == "every" else single).append(name)
        return text

    def rarer_line(self, single, several, negated, depth):
        name, other = next(self.fresh), self.pick(single)
        of, edge = (
            self.pick(["", f"of {other}"]),
            self.pick(["", "", "[edge=nmod:*|nsubj]", "[empty]", "[edge!=det, !empty]"]),
        )
        prefix = "" if negated else self.pick(["", "", "", "maybe", "every"])
        match self.pick(["edge"] * 5 + ["token", "token", "place", "place", "place", "count", "sentence"]):
            case "edge":
                is_known = not prefix and len(single) > 1 and self.chance(0.2)
                name = self.pick([each for each in single if each != other]) if is_known else name
                place = self.pick(["", "", "", self.place([other]), f"right {self.place([other])}"])
                line = f"{prefix} {self.pick(['edep', 'eparent'])} {name} {edge} {f'of {other}' if is_known else of} {place}"
                self.by_edge += [name] * (not negated)
            case "token":
                self.tokens += [name] * (not negated and prefix != "every")
                return f"{prefix} token {name} {self.pick(['', '[form=tok]', '[form=/../]', '[!misc.Note]'])} {of}"
            case "place":
                nearest = "nearest" * (prefix != "every" and self.chance(0.5))
                relation = self.pick(["word", "word", "ancestor", "dep", "descendant"])
                end = f"{self.pick(['first', 'last'])} in {self.pick(['sentence', f'phrase {other}', f'phrase {name}'])}"
                place = self.pick(["", end, self.place([other]), f"within 2 {self.place([other])}"])
                line = f"{prefix} {nearest} {relation} {name} {self.brackets([other])} {of * (relation != 'word')} {place}"
            case "count":
                counted = self.pick(
                    [f"dep {self.brackets([])} {of}", f"word {self.brackets([other])}", f"edep {edge} {of}"]
                )
                return (
                    f"count {counted} {self.pick(['=', '!=', '<', '<=', '>', '>='])} {self.pick([0, 1, 2])}"
                )
            case "sentence":
                lines = [
                    "document [meta::genre=bio]",
                    "no document [newdoc]",
                    "sentence [!s_type]",
                    "sentence [s_type=h.lemma]",
                ]
                return self.pick([*lines[: 3 + ("h" in single)], "chance 1", "chance 1", "chance 0"])
        if name not in single:
            (several if prefix == "every" else single).append(name)
        return line

    def rarer_action(self, single, several):
        word, other = self.pick(single + several), self.pick(single)
        by_edge = [name for name in self.by_edge if name in single + several]
        relation = self.pick(
            ["nsubj", "nmod:of", f"{other}.deprel", *(f"{x}.edge" for x in by_edge if x in single)]
        )
        kinds = ["link"] * 3 + [
            "unlink",
            "empty",
            "token",
            "token",
            "join",
            "split",
            "part",
            "sentence",
            "sentence",
        ]
        match self.pick(kinds + ["found"] * 6 * bool(by_edge) + ["on token"] * 6 * bool(self.tokens)):
            case "link" if word != other:
                return f"LINK {word} [head={other}, edge={relation}]"
            case "unlink":
                return f"UNLINK {word} of {other}"
            case "found":
                return self.pick(["UNLINK {}", f"CHANGE {{}} [edge={relation}, misc.Note=a]"]).format(
                    self.pick(by_edge)
                )
            case "empty":
                place = self.pick(["", self.place(single)])
                single.append(name := next(self.fresh))
                return f"ADD {name} [empty, form=e, head={other}, edge={relation}] {place}"
            case "on token":
                token = self.tokens.pop()
                return self.pick(
                    [
                        f"DELETE {token}",
                        f"CHANGE {token} [form=ab, misc.Note=t]",
                        f"CHANGE {other} [lemma={token}.form]",
                    ]
                )
            case "token" if len(single) > 1:
                return f"TOKEN {self.pick(single[:-1])}, {single[-1]} {self.pick(['', '[form=tok]'])}"
            case "join" if len(single) > 1:
                pair = self.random.sample([self.pick(single[:-1]), single[-1]], 2)
                single.remove(pair[1])
                return f"JOIN {', '.join(pair)} [form=ab]"
            case "split":
                single.append(name := next(self.fresh))
                side = self.pick([f"[form=b] after {other}", f"[form=a] before {other}"])
                return f"CHANGE {other} [form=ab]; SPLIT {name} {side}"
            case "part" if word != "h":
                (single if word in single else several).remove(word)
                return f"SPLIT phrase {word} {self.pick(['', '[s_type=frag]'])}"
        comments = [
            "s_type=a",
            "!s_type",
            "seen",
            f"s_type={other}.lemma",
            's_type="{sentence.sent_id}x"',
            "s_type=document.meta::genre",
        ]
        return self.pick(
            [f"CHANGE sentence [{self.pick(comments)}]"] * 4
            + ["LINK sentence"] * 3
            + ["UNLINK sentence", "DELETE sentence"]
        )

    def place(self, names):
        return f"{self.pick(['before', 'after'])} {self.pick(['', 'phrase'])} {self.pick(names)}"

    def brackets(self, names):
        tests = [f"upos={self.pick(TAGS)}", f"deprel={self.pick(RELATIONS)}"] * 6 + [
            "upos=NOUN|VERB", "upos=X", "upos!=NOUN", "deprel=nmod:*", "deprel=nmod:*|det", "deprel!=det",
            "deprel=root", "Case=Nom", "Case!=Acc", "Case=Nom|Acc", "Number", "!Case", "lemma=@SOME", "lemma~B",
            "form=/[ab]/", "misc.Note=a", "!misc.Note", "!lemma", "form=e\u0301", "lemma=@SWAP", "Case~nom", "lemma=a",
        ]  # fmt: skip
        tests += [
            f"{field}{self.pick(['=', '!='])}{name}.{field}" for name in names for field in ("Case", "lemma")
        ]
        if self.chance(self.beyond):
            tests = [
                "nonprojective",
                "!nonprojective",
                "udeprel=nmod",
                "!feats",
                'feats="Case=Nom"',
                "!column.NER",
                "lemma=@LEX",
            ]
            tests += [f"{field}={name}.{field}" for name in names for field in ("feats", "udeprel")]
        brackets = (
            self.random.sample(tests, self.pick([1, 1, 1, 2])) for _ in range(self.pick([0, 0, 1, 1, 1, 2]))
        )
        return " or ".join(f"[{', '.join(bracket)}]" for bracket in brackets)

    def settings(self, names):
        other = self.pick(names)
        choices = [
            [f"deprel={self.pick(RELATIONS)}"], [f"deprel={self.pick(RELATIONS)}", f"deprel={other}.deprel"],
            [f"upos={self.pick(TAGS)}"], ["Case=Nom", "!Case", f"Case={other}.Case", f"Case=SWAP({other}.Case)"],
            ["form=a", f"form=upper({other}.form)", f"form=SWAP({other}.lemma)"],
            ["lemma=b", "!lemma", f'lemma="{{{other}.lemma}}s"', f"lemma={other}.form"],
            ["misc.Note=a", "!misc.Note", f"misc.Note={other}.lemma"], ["misc.SpaceAfter=No", "!misc.SpaceAfter"],
        ]  # fmt: skip
        if self.chance(self.beyond):
            lookup = f"LEX({other}.lemma, {other}.upos)"
            choices = [
                [f"feats={other}.feats", "!feats", 'feats="Number=Sing|Case=Acc"', f"feats+={lookup}.feats"],
                ["Case+=Nom", "Case-=Acc", f"Case={lookup}.Case"], ["misc.Note+=b", "misc.Note-=a"],
            ]  # fmt: skip
        choices += [['form="{letter}x"', 'misc.Note=upper("{letter}")']] * 3 * self.has_group
        chosen = list(
            {
                s.strip("!").split("=")[0].rstrip("+-"): s
                for s in map(self.pick, self.random.sample(choices, 2))
            }.values()
        )
        # In a `repeat`, a value that is set and then wiped would count as a change.
        return chosen[:1] if any("feats" in setting for setting in chosen) else chosen

    def action(self, single, several):
        word, other, phrase = self.pick(single + several), self.pick(single), self.pick(["", "", "phrase"])
        kind = self.pick(
            ["change", "change", "attach", "add", "add", "delete", "delete", "promote", "move", "move"]
        )
        settings = self.settings(single)
        if kind == "change" and self.chance(self.beyond / 4):
            settings = ["udeprel=det"]
        if kind == "delete":
            (single if word in single else several).remove(word)
            return f"DELETE {phrase} {word}"
        if kind == "add":
            clauses = [self.place(single)] * self.chance(0.6)
            (clauses if self.chance(0.3) else settings).append("?")
            single.append(name := next(self.fresh))
            settings, clauses = ", ".join(settings), ", ".join(clauses)
            return f"ADD {name} [{settings.replace('?', f'head={other}')}] {clauses.replace('?', f'above {other}')}"
        if kind == "attach" and word != other:
            return f"CHANGE {word} [{', '.join([f'head={other}', *settings[1:]])}]"
        if kind == "move":
            return f"MOVE {phrase} {word} {self.place(single)}"
        return f"PROMOTE {word}" if kind == "promote" else f"CHANGE {word} [{', '.join(settings)}]"
