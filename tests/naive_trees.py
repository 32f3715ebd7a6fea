"""The sentences of the naive interpreter: docs/language.md and docs/beyond-the-tree.md the slow and obvious way."""

import copy
import re
import unicodedata


class Refused(Exception):
    """An action or a `repeat` could not finish."""


def nfc(text):
    return unicodedata.normalize("NFC", text)


def pairs(field):
    return {} if field == "_" else dict(item.split("=", 1) for item in field.split("|"))


def universal(relation):
    return relation.split(":")[0]


class Node:
    """A word, an empty node or a token. An edge is a pair of a head, which is None for 0, and a relation."""

    def __init__(self, form, lemma, upos, xpos="_", feats="_", deprel="dep", misc="_"):
        self.column = {"form": form, "lemma": lemma, "upos": upos, "xpos": xpos, "deprel": deprel}
        self.feature, self.misc = pairs(feats), pairs(misc)
        self.head = None
        self.edges = set()
        self.mirrored = None
        """The basic edge that the graph knows of."""

    def get(self, field):
        if field.name == "feats":
            return "|".join(sorted((f"{k}={v}" for k, v in self.feature.items()), key=str.lower)) or "_"
        if field.name == "udeprel":
            return universal(self.column["deprel"])
        found = getattr(self, field.kind, {}).get(field.name)
        return found and nfc(found)

    def value(self, field):
        found = self.get(field)
        return None if found == "_" and field.kind != "misc" and field.name != "form" else found


class Tree:
    def __init__(self, text):
        lines = text.strip().split("\n")
        self.comments = dict(line[2:].partition(" = ")[::2] for line in lines if line.startswith("#"))
        self.document = dict(self.comments) if "newdoc" in self.comments else {}
        rows = {row[0]: row for row in (line.split("\t") for line in lines if not line.startswith("#"))}
        nodes = {name: Node(*row[1:6], row[7], row[9]) for name, row in rows.items()} | {"0": None}
        self.words = [nodes[name] for name in rows if name.isdigit()]
        self.empty = [nodes[name] for name in rows if "." in name]
        self.tokens = [nodes[name] for name in rows if "-" in name]
        for name, row in rows.items():
            node = nodes[name]
            edges = [edge.split(":", 1) for edge in row[8].split("|") if edge != "_"]
            node.edges = {(nodes[head], relation) for head, relation in edges}
            if "." in name:
                node.after = nodes[name.split(".")[0]]
            elif "-" in name:
                first, last = map(int, name.split("-"))
                self.spell(node, self.words[first - 1 : last], row[1])
            else:
                node.head = nodes[row[6]]
                node.mirrored = node.head, row[7]
        self.has_graph = any(word.edges for word in self.words)
        self.promotions, self.heirs, self.parts = [], {}, []
        self.altered = self.is_deleted = self.joins = False
        self.most = len(self.nodes()) + 8
        """A tree that outgrows this is given up, as too slow."""

    def summary(self):
        """All that rules decide: spacing and brackets are the writer's business."""
        nodes = [None, *self.nodes()]
        place = {node: at for at, node in enumerate(nodes)}
        lines = [
            (dict(n.column), dict(n.feature), n.misc.get("Note"), place[n.head], n in self.empty)
            for n in nodes[1:]
        ]
        edges = [sorted((place.get(head, -1), relation) for head, relation in n.edges) for n in nodes[1:]]
        tokens = sorted(
            ([place[w] for w in t.words], self.form_of(t), t.misc.get("Note")) for t in self.whole()
        )
        return lines, edges, tokens, {key: value for key, value in self.comments.items() if key != "text"}

    def state(self):
        return self.summary(), [dict(node.misc) for node in self.nodes()], self.is_deleted, self.joins

    # The basic tree

    def nodes(self):
        """The words and the empty nodes."""
        if not self.empty:
            return list(self.words)
        return [
            n for w in [None, *self.words] for n in [w] * bool(w) + [e for e in self.empty if e.after is w]
        ]

    def has(self, node):
        return node in self.words or node in self.empty or node in self.tokens

    def dependents(self, head):
        return [word for word in self.words if word.head is head]

    def phrase(self, top):
        def under(word):
            return word is not None and (word is top or under(word.head))

        return list(filter(under, self.words)) or [top]

    def top_down(self):
        words = self.dependents(None)
        for word in words:
            words += self.dependents(word)
        return words

    def require_words(self, *nodes):
        if any(node not in self.words for node in nodes):
            raise Refused

    def put(self, words, anchors, after):
        self.require_words(*anchors)
        anchors = [word for word in anchors if word not in words]
        if anchors:
            self.words = [word for word in self.words if word not in words]
            at = self.words.index(anchors[-1]) + 1 if after else self.words.index(anchors[0])
            self.words[at:at] = words

    def promote(self, word):
        old = word.head
        if old is None:
            raise Refused
        word.head, word.column["deprel"] = old.head, old.column["deprel"]
        old.head, old.column["deprel"] = word, "dep"
        self.promotions.append((word, old))

    def delete(self, word, phrase):
        orphans = [] if phrase else self.dependents(word)
        heir = word.head or next(iter(orphans), None)
        self.remove(self.phrase(word) if phrase else [word], heir)
        for orphan in orphans:
            orphan.head = word.head
            if word.head is None:
                orphan.column["deprel"] = "root"
        if len(self.dependents(None)) != 1:
            raise Refused

    def remove(self, gone, heir):
        self.empty = [node for node in self.nodes() if node in self.empty]
        for node in self.empty:
            while node.after in gone:
                node.after = [None, *self.words][self.words.index(node.after)]
        self.words = [word for word in self.words if word not in gone]
        self.heirs |= dict.fromkeys(gone, heir)

    # The enhanced graph

    def follow(self):
        """Let the graph catch up with the basic tree."""
        for word, old in self.promotions if self.has_graph else ():
            if old.mirrored and old.edges:
                own = word.edges - {self.mirror(word)}
                word.edges = own | {edge for edge in old.edges if edge[0] is not word}
                old.edges = {(word, "dep")} | {edge for edge in old.edges if edge[0] is word}
                word.mirrored, old.mirrored = old.mirrored, (word, "dep")
        self.promotions = []
        for word in self.words:
            basic = word.head, word.column["deprel"]
            if self.has_graph and word.mirrored is None and not word.edges:
                word.edges = {basic}
            elif word.edges and word.mirrored not in (basic, None):
                if mirror := self.mirror(word):
                    word.edges = word.edges - {mirror} | {
                        (word.head, relabelled(mirror[1], word.mirrored[1], basic[1]))
                    }
                elif word.head is None:
                    word.edges |= {basic}
            word.mirrored = basic
        for node in self.nodes():
            passed = {(self.heir(head), relation, head) for head, relation in node.edges}
            node.edges = {
                (new, relation) for new, relation, old in passed if new is not node and (new or not old)
            }

    def heir(self, node):
        return self.heir(self.heirs[node]) if node in self.heirs else node

    def mirror(self, word):
        """The edge from the basic head whose relation is most like the basic one."""
        head, basic = word.mirrored or (0, "")
        alike = [r for h, r in word.edges if h is head and universal(r) == universal(basic)]
        alike.sort(key=lambda r: (r != basic, not r.startswith(basic + ":"), r))
        return (head, alike[0]) if alike else None

    def settle(self):
        self.follow()
        reached = {None}
        for node in self.top_down() + self.empty if self.has_graph else ():
            while found := {
                n for n in self.nodes() if n not in reached and any(h in reached for h, _ in n.edges)
            }:
                reached |= found
            if node not in reached:
                node.edges |= {
                    (node.head, node.column["deprel"]) if node in self.words else (self.top_down()[0], "dep")
                }
                reached.add(node)

    def start_graph(self):
        self.follow()
        self.has_graph = True
        for word in self.words:
            word.edges = word.edges or {word.mirrored}

    def remove_graph(self):
        self.empty, self.has_graph = [], False
        for word in self.words:
            word.edges = set()

    def edit_graph(self):
        if not self.has_graph:
            raise Refused
        self.follow()

    def put_empty(self, node, anchors, after):
        anchor = anchors[-1] if after else anchors[0]
        if anchor is not node:
            self.empty = [each for each in self.empty if each is not node]
            if anchor in self.empty:
                node.after, at = anchor.after, self.empty.index(anchor) + after
            else:
                node.after = anchor if after else [None, *self.words][self.words.index(anchor)]
                at = 0 if after else len(self.empty)
            self.empty.insert(at, node)

    def delete_empty(self, node):
        self.follow()
        order = [None, *self.nodes()]
        self.heirs[node] = min((head for head, _ in node.edges), key=order.index, default=None)
        self.empty.remove(node)

    # Tokens

    def whole(self):
        text = " ".join(f"<{id(word)}>" for word in self.words)
        return [token for token in self.tokens if " ".join(f"<{id(word)}>" for word in token.words) in text]

    def token_of(self, word):
        return next((token for token in self.whole() if word in token.words), None)

    def spell(self, token, words, form):
        token.words, token.column["form"] = words, form
        token.is_joined = form == "".join(word.column["form"] for word in words)

    def form_of(self, token):
        return (
            "".join(word.column["form"] for word in token.words) if token.is_joined else token.column["form"]
        )

    def require_neighbours(self, words):
        self.require_words(*words)
        at = self.words.index(words[0])
        if self.words[at : at + len(words)] != words:
            raise Refused

    def make_token(self, words, form):
        self.require_neighbours(words)
        token = self.token_of(words[0])
        if not token or token.words != words:
            token = Node(form, "_", "_", deprel="_")
            self.tokens = [each for each in self.tokens if not set(each.words) & set(words)] + [token]
        self.spell(token, words, form)
        return token

    def join(self, survivor, others):
        self.require_words(survivor, *others)
        words = sorted([survivor, *others], key=self.words.index)
        self.require_neighbours(words)
        token = self.token_of(survivor)
        if any(self.token_of(word) is not token for word in others):
            raise Refused
        form = token and self.form_of(token)
        survivor.column["form"] = "".join(word.column["form"] for word in words)
        for word in others:
            if survivor in self.phrase(word):
                survivor.head = word
                self.promote(survivor)
            for orphan in self.dependents(word):
                orphan.head = survivor
            self.remove([word], survivor)
        if token and len(token.words) == len(words):
            self.tokens.remove(token)
        elif token:
            self.spell(token, [word for word in token.words if word not in others], form)

    def cut_off(self, word, new, after, token, form):
        whole, part = word.column["form"], new.column["form"]
        word.column["form"] = whole.removesuffix(part) if after else whole.removeprefix(part)
        if word.column["form"] in (whole, ""):
            raise Refused
        if token:
            self.spell(token, sorted([*token.words, new], key=self.words.index), form)

    # Sentences

    def split_off(self, top):
        self.require_words(top)
        if top.head is None:
            raise Refused
        self.follow()
        words = self.phrase(top)
        inside = words + [node for node in self.empty if node.after in words]
        for node in self.nodes():
            stays = [top.head] * (node is top)
            node.edges = {(h, r) for h, r in node.edges if (h in inside) == (node in inside) or h in stays}
        parts, self.parts = self.parts, []
        part, own_top, own_inside = copy.deepcopy((self, top, inside))
        for node in [node for node in part.empty if node not in own_inside]:
            part.delete_empty(node)
        for node in [node for node in self.empty if node in inside]:
            self.delete_empty(node)
        while old := own_top.head:
            part.promote(own_top)
            part.delete(old, phrase=True)
        part.settle()
        part.tokens = part.whole()
        part.comments = {"sent_id": f"{self.comments['sent_id']}-{len(parts) + 2}"}
        part.is_deleted = part.joins = False
        self.delete(top, phrase=True)
        self.parts = [*parts, part]
        return part

    def results(self):
        """In no particular order."""
        return [self] * (not self.is_deleted) + [each for part in self.parts for each in part.results()]


def relabelled(enhanced, old, new):
    """Only for the relations of tests/generators.py, of which nmod alone takes a suffix."""
    if old == new:
        return enhanced
    if universal(old) != universal(new):
        return new
    subtypes = "|".join(old.split(":")[1:] + new.split(":")[1:]) or "-"
    return new + re.sub(f"^(:({subtypes})(?=:|$))*", "", enhanced.removeprefix(universal(old)))
