"""A naive interpreter of the rule language: docs/language.md done the slow and obvious way.

It shares only the parser with the product.
"""

import re
import unicodedata

from treerewrite.language import syntax as ast


class Refused(Exception):
    """An action or a `repeat` could not finish."""


class Word:
    def __init__(self, form, lemma, upos, xpos="_", feats="_", deprel="dep", misc="_"):
        self.column = {"form": form, "lemma": lemma, "upos": upos, "xpos": xpos, "deprel": deprel}
        self.feature, self.misc = pairs(feats), pairs(misc)
        self.head = None

    def get(self, field):
        found = getattr(self, field.kind).get(field.name)
        return found and nfc(found)

    def value(self, field):
        found = self.get(field)
        return None if found == "_" and field.kind == "column" and field.name != "form" else found


def pairs(field):
    return {} if field == "_" else dict(item.split("=", 1) for item in field.split("|"))


def nfc(text):
    return unicodedata.normalize("NFC", text)


def loose(text):
    return re.sub("[\u064b-\u0652\u0670\u0640`]", "", text.lower())


class Tree:
    def __init__(self, text):
        lines = text.strip().split("\n")
        self.comments = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("#"))
        rows = [line.split("\t") for line in lines if line.split("\t")[0].isdigit()]
        self.words = [Word(*row[1:6], row[7], row[9]) for row in rows]
        for word, row in zip(self.words, rows, strict=True):
            word.head = self.words[int(row[6]) - 1] if row[6] != "0" else None
        self.altered = False
        self.most = len(rows) + 8
        """A tree that outgrows this is given up, as too slow."""

    def summary(self):
        """All that rules decide: spacing and brackets are the writer's business."""
        return [
            (dict(w.column), dict(w.feature), w.misc.get("Note"), w.head and self.words.index(w.head) + 1)
            for w in self.words
        ]

    def state(self):
        return self.summary(), [dict(word.misc) for word in self.words]

    def dependents(self, head):
        return [word for word in self.words if word.head is head]

    def phrase(self, top):
        def under(word):
            return word is not None and (word is top or under(word.head))

        return list(filter(under, self.words))

    def top_down(self):
        words = self.dependents(None)
        for word in words:
            words += self.dependents(word)
        return words

    def put(self, words, anchors, after):
        anchors = [word for word in anchors if word not in words]
        if anchors:
            self.words = [word for word in self.words if word not in words]
            at = self.words.index(anchors[-1]) + 1 if after else self.words.index(anchors[0])
            self.words[at:at] = words


def interpret(file, text):
    """The tree after the file's rules, and how often each applied."""
    tree, counts = Tree(text), {}
    run_steps(file, file.steps, tree, counts)
    return tree, counts


def run_steps(file, steps, tree, counts):
    for step in steps:
        if isinstance(step, ast.Rule):
            for head in tree.top_down():
                if head in tree.words:
                    Visit(file, step, tree, head).run(counts)
            continue
        outer, seen = tree.altered, []
        while True:
            tree.altered = False
            run_steps(file, step.steps, tree, counts)
            if not tree.altered:
                break
            if tree.state() in seen or len(seen) == 99:
                raise Refused
            if len(tree.words) > tree.most:
                raise OverflowError
            seen.append(tree.state())
        tree.altered = outer or bool(seen)


class Visit:
    """One rule at one word. A match is a list of (line, word) and (either, alternative) pairs."""

    def __init__(self, file, rule, tree, head):
        self.file, self.rule, self.tree, self.head = file, rule, tree, head

    def run(self, counts):
        matches = [m for m in self.choices(self.rule.pattern, [], set()) if self.bind(m) is not None]
        for match in matches[: 1 if self.rule.once else None]:
            self.names = self.bind(match)
            if self.names is not None:
                counts[self.rule.name] = counts.get(self.rule.name, 0) + 1
                self.capture()
                for action in self.rule.actions:
                    before = (self.tree.state(), list(self.tree.words))
                    self.act(action)
                    self.tree.altered |= before != (self.tree.state(), self.tree.words)
                if len(self.tree.words) > self.tree.most:
                    raise OverflowError

    def choices(self, pattern, match, known):
        """Every way to give each required line a word, in order."""
        if not pattern:
            yield match
            return
        line, rest = pattern[0], pattern[1:]
        if isinstance(line, ast.Either):
            after = known | declared(pattern[:1])
            for nth, alternative in enumerate(line.alternatives):
                ways = self.choices(alternative, [*match, (line, nth)], known)
                ways = [way for way in ways if self.bind(way, upto=line) is not None]
                for way in ways:
                    yield from self.choices(rest, way, after)
                if ways:
                    return
        elif is_new(line, known) and not line.prefix:
            for word in self.tree.words:
                if word is not self.head and all(word is not taken for _, taken in match):
                    yield from self.choices(rest, [*match, (line, word)], known | {line.name} - {None})
        else:
            yield from self.choices(rest, match, known | declared(pattern[:1]))

    def bind(self, match, upto=None):
        """The names of a match that holds now, or None. With `upto`, only the lines up to that one count."""
        names, above = {}, [self.head]
        required = [self.head, *(word for _, word in match)]

        def walk(pattern):
            for line in pattern:
                if isinstance(line, ast.Either):
                    holds = walk(line.alternatives[next(n for each, n in match if each is line)])
                    for name in declared([line]):
                        names.setdefault(name, None)
                    if holds is not True or line is upto:
                        return holds and "done"
                elif isinstance(line, ast.No):
                    if any(True for _ in self.solutions(line.lines, names, above)):
                        return False
                elif line.prefix:
                    taken = required + [w for value in names.values() for w in listed(value)]
                    found = [w for w in self.tree.words if w not in taken and self.fits(line, w, names)]
                    names[line.name] = found if line.prefix == "every" else next(iter(found), None)
                else:
                    chosen = [word for each, word in match if each is line]
                    word = chosen[0] if chosen else self.known_word(line, names)
                    above.extend(chosen)
                    if not self.fits(line, word, names):
                        return False
                    names[line.name] = word
                    names.pop(None, None)
            return True

        return names if walk(self.rule.pattern) else None

    def known_word(self, line, names):
        return self.head if line.relation in ("head", "sentence") else names[line.name]

    def solutions(self, pattern, names, above):
        """Every way to match the lines inside a `no`."""
        if not pattern:
            yield names, above
            return
        line, rest = pattern[0], pattern[1:]
        if isinstance(line, ast.No):
            ways = [] if any(True for _ in self.solutions(line.lines, names, above)) else [(names, above)]
        elif isinstance(line, ast.Either):
            unbound = dict.fromkeys(declared([line]))
            each = (list(self.solutions(alternative, names, above)) for alternative in line.alternatives)
            ways = [(unbound | inner, taken) for inner, taken in next(filter(None, each), [])]
        elif is_new(line, names):
            words = [word for word in self.tree.words if word not in above and self.fits(line, word, names)]
            ways = [(names | ({line.name: word} if line.name else {}), [*above, word]) for word in words]
        else:
            ways = [(names, above)] * self.fits(line, self.known_word(line, names), names)
        for way in ways:
            yield from self.solutions(rest, *way)

    def fits(self, line, word, names):
        tree, names = self.tree, names | {line.name: word}
        if word not in tree.words or any(names[name] not in tree.words for name in line.mentions()):
            return False
        base = names[line.of] if line.of else self.head
        related = {
            "dep": word.head is base,
            "parent": base.head is word,
            "descendant": word is not base and word in tree.phrase(base),
        }
        return (
            related.get(line.relation, True)
            and all(self.stands(word, place, names[place.word]) for place in line.places)
            and any(all(self.test(t, word, names) for t in bracket) for bracket in line.brackets or [()])
        )

    def stands(self, word, place, other):
        span = self.tree.phrase(other) if place.phrase else [other]
        if place.phrase and word in span:
            span = [w for w in span if w not in self.tree.phrase(word)]
        if not span:
            return False
        index = self.tree.words.index
        distance = index(word) - index(span[-1]) if place.after else index(span[0]) - index(word)
        return distance == 1 if place.adjacent else distance > 0

    def test(self, test, word, names):
        comment = test.field.kind == "comment"
        found = self.tree.comments.get(test.field.name) if comment else word.get(test.field)
        if not test.operands:
            return ((found if comment else word.value(test.field)) is not None) != test.negated
        see = loose if test.loose else str
        own = [] if found is None else [found, *(found.split(",") if test.field.kind == "feature" else ())]

        def holds(operand):
            if isinstance(operand, ast.Regex):
                return found is not None and re.fullmatch(operand.pattern, found)
            if isinstance(operand, ast.ListName):
                return {*map(see, own)} & {*map(see, self.file.lists[operand.name])}
            if isinstance(operand, ast.Literal):
                start = (see(operand.text) + ":", see(operand.text) + "@")
                return any(
                    see(o) == see(operand.text) or (operand.subtypes and see(o).startswith(start))
                    for o in own
                )
            one, other = word.value(test.field), self.value(operand, names)
            return None not in (one, other) and see(one) == see(other)

        return any(map(holds, test.operands)) != test.negated

    def value(self, value, names):
        if isinstance(value, ast.Literal):
            return value.text
        if isinstance(value, ast.Copy):
            return names[value.word].value(value.field)
        if isinstance(value, ast.Group):
            return self.groups.get(value.name)
        if isinstance(value, ast.Text):
            parts = [self.value(part, names) for part in value.parts]
            return None if None in parts else nfc("".join(parts))
        argument = self.value(value.argument, names)
        if value.name in self.file.tables:
            return self.file.tables[value.name].get(argument)
        return argument and getattr(argument, value.name)()

    def capture(self):
        """The named groups of the regular expressions in brackets that hold. The first to give one counts."""
        self.groups = {}
        for line in self.rule.pattern:
            word = self.names.get(line.name) if isinstance(line, ast.Line) else None
            for bracket in line.brackets if isinstance(word, Word) else ():
                if all(self.test(test, word, self.names) for test in bracket):
                    for test, operand in ((t, o) for t in bracket for o in t.operands):
                        found = isinstance(operand, ast.Regex) and re.fullmatch(
                            operand.pattern, word.get(test.field)
                        )
                        given = (
                            {name: text for name, text in found.groupdict().items() if text} if found else {}
                        )
                        self.groups = given | self.groups

    def act(self, action):
        tree, names = self.tree, self.names
        adding = isinstance(action, ast.Add)
        used = [listed(names[name]) for name in ast.mentions(action) + [action.word] * (not adding)]
        if not all(used):
            names.setdefault(action.word, None)
            return
        if any(word not in tree.words for words in used for word in words):
            raise Refused
        values = [(s, s.value and self.value(s.value, names)) for s in ast.settings_of(action)]
        place = getattr(action, "place", None)
        anchors = place and (tree.phrase(names[place.word]) if place.phrase else [names[place.word]])
        if adding:
            word = names[action.word] = Word("DUMMY", None, "X")
            word.head = names[action.head or action.above]
            tree.put([word], anchors or [word.head], bool(place and place.after))
            if action.above:
                self.promote(word)
            self.change(word, values)
            word.column["lemma"] = word.column["lemma"] or word.column["form"]
        elif isinstance(action, ast.Move):
            moving = [w for top in used[-1] for w in (tree.phrase(top) if action.phrase else [top])]
            tree.put([word for word in tree.words if word in moving], anchors, place.after)
        for word in () if adding or isinstance(action, ast.Move) else used[-1]:
            if isinstance(action, ast.Change):
                if action.head:
                    if names[action.head] in tree.phrase(word):
                        raise Refused
                    word.head = names[action.head]
                self.change(word, values)
            elif isinstance(action, ast.Promote):
                self.promote(word)
            elif word in tree.words:
                self.delete(word, action.phrase)

    def change(self, word, values):
        for setting, value in values:
            field = setting.field
            removes = setting.value is None or (
                isinstance(setting.value, ast.Copy) and field.kind != "column"
            )
            if value is not None:
                if field.kind == "feature" and not re.fullmatch("[A-Z0-9][A-Za-z0-9,]*", value):
                    raise Refused
                getattr(word, field.kind)[field.name] = value
            elif removes and field.kind == "column":
                word.column[field.name] = "_"
            elif removes:
                getattr(word, field.kind).pop(field.name, None)
        if (word.column["deprel"] == "root") != (word.head is None):
            raise Refused

    def promote(self, word):
        old = word.head
        if old is None:
            raise Refused
        word.head, word.column["deprel"] = old.head, old.column["deprel"]
        old.head, old.column["deprel"] = word, "dep"

    def delete(self, word, phrase):
        gone = self.tree.phrase(word) if phrase else [word]
        self.tree.words = [w for w in self.tree.words if w not in gone]
        for orphan in self.tree.dependents(word):
            orphan.head = word.head
            if word.head is None:
                orphan.column["deprel"] = "root"
        if len(self.tree.dependents(None)) != 1:
            raise Refused


def listed(value):
    return value if isinstance(value, list) else [value] * (value is not None)


def is_new(line, known):
    return isinstance(line, ast.Line) and line.relation not in ("head", "sentence") and line.name not in known


def declared(pattern):
    names = set()
    for line in pattern:
        if isinstance(line, ast.Either):
            names |= {name for alternative in line.alternatives for name in declared(alternative)}
        elif isinstance(line, ast.Line) and line.name:
            names.add(line.name)
    return names
