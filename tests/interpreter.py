"""A naive interpreter of the rule language: docs/language.md done the slow and obvious way.

It shares only the parser with the product.
"""

import re

from naive_trees import Node, Refused, Tree, nfc, pairs

from treerewrite.language import syntax as ast


def loose(text):
    return re.sub("[\u064b-\u0652\u0670\u0640`]", "", text.lower())


def interpret(file, text):
    """The tree after the file's rules, and how often each applied."""
    tree, counts = Tree(text), {}
    run_file(file, file.steps, tree, counts)
    return tree, counts


def run_file(file, steps, tree, counts):
    """The later rules run on each sentence that is split off, and so does the `repeat` that split it."""
    for nth, step in enumerate(steps):
        known = len(tree.parts)
        run_steps(file, [step], tree, counts)
        for part in tree.parts[known:]:
            run_file(file, steps[nth + isinstance(step, ast.Rule) :], part, counts)


def run_steps(file, steps, tree, counts):
    for step in steps:
        if isinstance(step, ast.Rule):
            for head in tree.top_down():
                if head in tree.words and not tree.is_deleted:
                    Visit(file, step, tree, head).run(counts)
            tree.settle()
            continue
        outer, seen = tree.altered, []
        while True:
            tree.altered = False
            run_steps(file, step.steps, tree, counts)
            if not tree.altered or tree.is_deleted:
                break
            if tree.state() in seen or len(seen) == 99:
                raise Refused
            if len(tree.nodes()) > tree.most:
                raise OverflowError
            seen.append(tree.state())
        tree.altered = outer or bool(seen)


class Visit:
    """One rule at one word. A match is a list of (line, choice) and (either, alternative) pairs.

    A choice is a node, and the edge that led to it or None. An edge is its head, its dependent and its relation.
    Among the names, "x.edge" has the edge by which x was found.
    """

    def __init__(self, file, rule, tree, head):
        self.file, self.rule, self.tree, self.head = file, rule, tree, head

    def run(self, counts):
        tree = self.tree
        matches = [m for m in self.choices(self.rule.pattern, [], set()) if self.bind(m) is not None]
        for match in matches[: 1 if self.rule.once else None]:
            self.names = None if tree.is_deleted else self.bind(match)
            if self.names is None:
                continue
            counts[self.rule.name] = counts.get(self.rule.name, 0) + 1
            self.capture()
            self.forms = {
                name: node.column["form"] for name, node in self.names.items() if isinstance(node, Node)
            }
            for action in self.rule.actions:
                before = tree.altered or (tree.state(), tree.nodes())
                self.act(action)
                tree.altered = tree.altered or before != (tree.state(), tree.nodes())
            if any(line.follows_an_edge for line in ast.all_lines(self.rule.pattern)):
                tree.settle()
            if len(tree.nodes()) > tree.most:
                raise OverflowError

    def candidates(self, line):
        """All that a line could choose, in order."""
        tree = self.tree
        if line.relation == "token":
            return [(token, None) for token in tree.whole()]
        if not line.follows_an_edge:
            return [(word, None) for word in tree.words]
        nodes, end = tree.nodes(), line.relation == "edep"
        edges = [(head, node, relation) for node in nodes for head, relation in node.edges if head]
        return [
            (edge[end], edge) for edge in sorted(edges, key=lambda edge: (nodes.index(edge[end]), edge[2]))
        ]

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
        elif chooses(line, known) and not line.prefix:
            for node, edge in self.candidates(line):
                if edge or node not in self.required(match):
                    yield from self.choices(
                        rest, [*match, (line, (node, edge))], known | {line.name} - {None}
                    )
        else:
            yield from self.choices(rest, match, known | declared(pattern[:1]))

    def required(self, match):
        """The words that other names must differ from."""
        return [self.head, *(c[0] for line, c in match if isinstance(line, ast.Line) and not c[1])]

    def bind(self, match, upto=None):
        """The names of a match that holds now, or None. With `upto`, only the lines up to that one count."""
        names, above, taken = {}, [self.head], self.required(match)

        def walk(pattern):
            for line in pattern:
                if isinstance(line, ast.Either):
                    holds = walk(line.alternatives[next(n for each, n in match if each is line)])
                    for name in declared([line]):
                        names.setdefault(name, None)
                    if holds is not True or line is upto:
                        return holds and "done"
                elif isinstance(line, ast.No):
                    if not self.allows(line, names, above):
                        return False
                elif line.prefix:
                    found = self.found(line, names, taken)[: 1 if line.prefix == "maybe" else None]
                    nodes, edges = list(dict.fromkeys(n for n, _ in found)), [e for _, e in found if e]
                    if line.prefix == "maybe":
                        nodes, edges = next(iter(nodes), None), next(iter(edges), None)
                    names.update({line.name: nodes, f"{line.name}.edge": edges})
                    taken.extend([] if line.follows_an_edge else listed(nodes))
                else:
                    chosen = next((choice for each, choice in match if each is line), None)
                    if not (self.found(line, names, above, chosen) if chosen else self.holds(line, names)):
                        return False
                    names.update(named(line, chosen or (self.known_word(line, names), None)))
                    above.extend([chosen[0]] if chosen and not chosen[1] else [])
            return True

        return names if walk(self.rule.pattern) else None

    def known_word(self, line, names):
        return names[line.name] if line.names_a_node and line.relation != "head" else self.head

    def holds(self, line, names):
        return self.fits(line, self.known_word(line, names), None, names)

    def found(self, line, names, apart, only=None):
        """The choices that fit a line now. With `only`, no other is of interest."""
        if only and line.nearest:
            return [only] * (only in self.found(line, names, apart))
        found = [
            (node, edge)
            for node, edge in self.candidates(line)
            if only in (None, (node, edge))
            and (edge or node not in apart)
            and names.get(line.name, node) is node
            and self.fits(line, node, edge, names)
        ]
        if not (line.nearest and found):
            return found
        tree = self.tree
        if line.relation == "ancestor":
            return [min(found, key=lambda choice: len(tree.phrase(choice[0])))]
        anchor = names[line.places[0].word] if line.places else names[line.of] if line.of else self.head
        at = (
            tree.words.index(anchor)
            if anchor in tree.words
            else [None, *tree.words].index(anchor.after) - 0.5
        )
        return [min(found, key=lambda choice: abs(tree.words.index(choice[0]) - at))]

    def allows(self, no, names, above):
        if isinstance(no, ast.Count):
            return no.allows(len(list(self.solutions(no.lines, names, []))))
        return not any(True for _ in self.solutions(no.lines, names, above))

    def solutions(self, pattern, names, above):
        """Every way to match the lines inside a `no`."""
        if not pattern:
            yield names, above
            return
        line, rest = pattern[0], pattern[1:]
        if isinstance(line, ast.No):
            ways = [(names, above)] * self.allows(line, names, above)
        elif isinstance(line, ast.Either):
            unbound = dict.fromkeys(declared([line]))
            each = (list(self.solutions(alternative, names, above)) for alternative in line.alternatives)
            ways = [(unbound | inner, taken) for inner, taken in next(filter(None, each), [])]
        elif chooses(line, names):
            ways = [
                (names | named(line, c), above + [c[0]] * (not c[1])) for c in self.found(line, names, above)
            ]
        else:
            ways = [(names, above)] * self.holds(line, names)
        for way in ways:
            yield from self.solutions(rest, *way)

    def fits(self, line, word, edge, names):
        tree, names = self.tree, names | named(line, (word, edge))
        if not tree.has(word) or not all(tree.has(names[name]) for name in line.mentions()):
            return False
        base = names[line.of] if line.of else self.head
        is_word = word in tree.words
        related = {
            "dep": lambda: is_word and word.head is base,
            "parent": lambda: base.head is word,
            "descendant": lambda: word is not base and word in tree.phrase(base),
            "ancestor": lambda: word is not base and base in tree.phrase(word),
            "edep": lambda: edge[0] is base,
            "eparent": lambda: edge[1] is base,
            "token": lambda: tree.token_of(base) is word,
            "chance": lambda: line.share == 1,
        }
        if word in tree.tokens:
            word.column["form"] = tree.form_of(word)
        ends = [
            (tree.phrase(names[end.word]) if end.word else tree.words)[-end.last] for end in line.extremes
        ]
        return (
            related.get(line.relation, lambda: is_word)()
            and all(end is word and is_word for end in ends)
            and all(self.stands(word, place, names[place.word]) for place in line.places)
            and any(
                all(self.test(t, word, edge, names) for t in bracket) for bracket in line.brackets or [()]
            )
        )

    def stands(self, word, place, other):
        tree = self.tree
        span = tree.phrase(other) if place.phrase else [other]
        if place.phrase and word in span:
            span = [w for w in span if w not in tree.phrase(word)]
        if not span:
            return False
        nodes = tree.nodes()
        first, second = map(nodes.index, (span[-1], word) if place.after else (word, span[0]))
        between = sum(node in tree.words for node in nodes[first + 1 : second])
        return first < second and (not place.reach or between < place.reach)

    def read(self, field, word, edge, as_value):
        tree = self.tree
        if field.is_comment:
            found = (tree.comments if field.kind == "comment" else tree.document).get(field.name)
            return (found or None) if as_value else found
        if field == ast.EDGE:
            return edge and edge[2]
        if field == ast.EMPTY:
            return word in tree.empty or None
        if field == ast.NONPROJECTIVE:
            first, last = sorted(map(tree.words.index, (word, word.head))) if word.head else (0, 0)
            return any(w not in tree.phrase(word.head) for w in tree.words[first:last]) or None
        return word.value(field) if as_value else word.get(field)

    def test(self, test, word, edge, names):
        found = self.read(test.field, word, edge, False)
        if not test.operands:
            return (self.read(test.field, word, edge, not test.field.is_comment) is not None) != test.negated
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
            one, other = self.read(test.field, word, edge, True), self.value(operand, names)
            return None not in (one, other) and see(one) == see(other)

        return any(map(holds, test.operands)) != test.negated

    def value(self, value, names):
        if isinstance(value, ast.Literal):
            return value.text
        if isinstance(value, ast.Copy):
            return self.read(value.field, names[value.word], names.get(f"{value.word}.edge"), True)
        if isinstance(value, ast.CommentValue):
            return self.read(value.field, None, None, True)
        if isinstance(value, ast.Group):
            return self.groups.get(value.name)
        if isinstance(value, ast.Text):
            parts = [self.value(part, names) for part in value.parts]
            return None if None in parts else nfc("".join(parts))
        arguments = [self.value(argument, names) for argument in (value.argument, *value.more)]
        if None in arguments:
            return None
        if value.table in self.file.tables:
            return self.file.tables[value.table].get("\t".join(arguments))
        return getattr(arguments[0], value.name)()

    def capture(self):
        """The named groups of the regular expressions in brackets that hold. The first to give one counts."""
        self.groups = {}
        for line in self.rule.pattern:
            word = self.names.get(line.name) if isinstance(line, ast.Line) else None
            for bracket in line.brackets if isinstance(word, Node) and not line.follows_an_edge else ():
                if all(self.test(test, word, None, self.names) for test in bracket):
                    for test, operand in ((t, o) for t in bracket for o in t.operands):
                        found = isinstance(operand, ast.Regex) and re.fullmatch(
                            operand.pattern, word.get(test.field) or ""
                        )
                        given = (
                            {name: text for name, text in found.groupdict().items() if text} if found else {}
                        )
                        self.groups = given | self.groups

    def act(self, action):
        tree, names = self.tree, self.names
        own = [] if isinstance(action, ast.Add | ast.SentenceAction) else [action.word]
        used = [listed(names[name]) for name in ast.mentions(action) + own]
        if not all(used):
            names.setdefault(action.word, None)
            return
        if not all(tree.has(word) for words in used for word in words):
            raise Refused
        self.values = [(s, s.value and self.value(s.value, names)) for s in ast.settings_of(action)]
        self.relation = next((text for s, text in self.values if s.field == ast.EDGE), None)
        if self.relation == "root":
            raise Refused
        getattr(self, f"act_{type(action).__name__}")(action, used[-1] if own else [])

    def anchors(self, place):
        return self.tree.phrase(self.names[place.word]) if place.phrase else [self.names[place.word]]

    def found_edges(self, name):
        edges = self.names.get(f"{name}.edge")
        return edges if isinstance(edges, list) else [edges] * bool(edges)

    def act_Add(self, action, _):
        tree, names, place = self.tree, self.names, action.place
        word = names[action.word] = Node("DUMMY", None, "X", deprel="_" if action.empty else "dep")
        head = names[action.head or action.above or place.word]
        anchors = self.anchors(place) if place else [head]
        token = action.split and tree.token_of(anchors[0])
        form = token and tree.form_of(token)
        if action.empty:
            if self.relation is None:
                raise Refused
            tree.edit_graph()
            tree.put_empty(word, anchors, bool(place and place.after))
            word.edges = {(head, self.relation)}
        else:
            tree.require_words(head)
            word.head = head
            tree.put([word], anchors, bool(place and place.after))
        if action.above:
            tree.promote(word)
        self.change(word)
        word.column["lemma"] = word.column["lemma"] or word.column["form"]
        if action.split:
            tree.cut_off(anchors[0], word, place.after, token, form)

    def act_Move(self, action, words):
        tree, anchors = self.tree, self.anchors(action.place)
        if len(words) == 1 and words[0] in tree.empty:
            return tree.put_empty(words[0], anchors, action.place.after)
        tree.require_words(*words)
        moving = [w for top in words for w in (tree.phrase(top) if action.phrase else [top])]
        tree.put([word for word in tree.words if word in moving], anchors, action.place.after)

    def act_Change(self, action, words):
        tree, names = self.tree, self.names
        if self.relation is not None and (edges := self.found_edges(action.word)):
            tree.follow()
            for head, node, old in edges:
                if (head, old) in node.edges:
                    node.edges = node.edges - {(head, old)} | {(head, self.relation)}
            new = [(head, node, self.relation) for head, node, _ in edges]
            names[f"{action.word}.edge"] = new if isinstance(names[action.word], list) else new[0]
        for word in words:
            if action.head:
                tree.require_words(word, names[action.head])
                if names[action.head] in tree.phrase(word):
                    raise Refused
                word.head = names[action.head]
            self.change(word)

    def act_Promote(self, action, words):
        for word in words:
            self.tree.promote(word)

    def act_Delete(self, action, words):
        tree = self.tree
        for word in words:
            if word in tree.tokens:
                tree.tokens.remove(word)
            elif word in tree.empty:
                tree.delete_empty(word)
            elif word in tree.words:
                tree.delete(word, action.phrase)

    def act_Link(self, action, words):
        if self.relation is not None:
            self.tree.edit_graph()
            for word in words:
                word.edges |= {(self.names[action.head], self.relation)} - {(word, self.relation)}

    def act_Unlink(self, action, words):
        if action.of or self.found_edges(action.word):
            self.tree.follow()
        for word in words if action.of else ():
            word.edges = {edge for edge in word.edges if edge[0] is not self.names[action.of]}
        for head, node, relation in () if action.of else self.found_edges(action.word):
            node.edges -= {(head, relation)}

    def act_MakeToken(self, action, _):
        named = (action.word, *action.others)
        words = [self.names[name] for name in named]
        form = "".join(self.forms.get(name, "") for name in named) or "".join(w.column["form"] for w in words)
        self.change(self.tree.make_token(words, form))

    def act_Join(self, action, words):
        others = [self.names[name] for name in action.others]
        self.tree.join(words[0], others)
        self.change(words[0])

    def act_SplitOff(self, action, words):
        for word in words:
            if self.tree.has(word):
                self.set_comments(self.tree.split_off(word))

    def act_SentenceAction(self, action, _):
        tree = self.tree
        match action.verb:
            case "change":
                self.set_comments(tree)
            case "delete":
                tree.is_deleted = True
            case "join":
                tree.joins = True
            case "link":
                tree.start_graph()
            case "unlink":
                tree.remove_graph()

    def set_comments(self, tree):
        for setting, value in self.values:
            if value is not None:
                tree.comments[setting.field.name] = value
            elif setting.value is None or isinstance(setting.value, ast.Copy | ast.CommentValue):
                tree.comments.pop(setting.field.name, None)

    def change(self, word):
        tree = self.tree
        for setting, value in self.values:
            field, is_copy = setting.field, isinstance(setting.value, ast.Copy | ast.CommentValue)
            can_be_absent = field.kind in ("feature", "misc") or field.name == "feats"
            removes = setting.value is None or (is_copy and can_be_absent and setting.operator == "=")
            if field == ast.EDGE or (value is None and not removes):
                continue
            if field.kind == "feature" and value and not re.fullmatch("[A-Z0-9][A-Za-z0-9,]*", value):
                raise Refused
            if field.name in ("deprel", "udeprel"):
                tree.require_words(word)
            if field.name == "feats":
                word.feature = (word.feature if setting.operator == "+=" else {}) | pairs(value or "_")
            elif field.name == "udeprel":
                word.column["deprel"] = re.sub("^[^:]*", value, word.column["deprel"])
            elif field.kind == "column":
                word.column[field.name] = value or "_"
                if word in tree.tokens:
                    tree.spell(word, word.words, value)
            else:
                items = getattr(word, field.kind)
                items[field.name] = amended(items.get(field.name), setting.operator, value, field.kind)
                if not items[field.name]:
                    del items[field.name]
        if word in tree.words and (word.column["deprel"].startswith("root")) != (word.head is None):
            raise Refused


def amended(old, operator, value, kind):
    if operator == "=":
        return value
    members, others = old.split(",") if old else [], value.split(",")
    members = dict.fromkeys(members + others if operator == "+=" else [m for m in members if m not in others])
    return ",".join(sorted(members) if kind == "feature" else members)


def named(line, choice):
    """What a line adds to the names."""
    node, edge = choice
    return {line.name: node} | ({f"{line.name}.edge": edge} if edge else {}) if line.name else {}


def listed(value):
    return value if isinstance(value, list) else [value] * (value is not None)


def chooses(line, known):
    """Whether a line chooses a word or an edge, and does not only test."""
    if not isinstance(line, ast.Line) or not line.names_a_node or line.relation == "head":
        return False
    return line.follows_an_edge or line.name not in known


def declared(pattern):
    names = set()
    for line in pattern:
        if isinstance(line, ast.Either):
            names |= {name for alternative in line.alternatives for name in declared(alternative)}
        elif isinstance(line, ast.Line) and line.name:
            names.add(line.name)
    return names
