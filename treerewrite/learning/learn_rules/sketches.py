"""The edits that are tried in one sentence, each as a sketch, and the families that each one speaks for."""

from itertools import accumulate, chain
from typing import Any, NamedTuple

from treerewrite.authoring.testing.invariants import CONTENT_TAGS
from treerewrite.learning.learn_rules.families import Family
from treerewrite.learning.learn_rules.objectives import Numbers, Sketch, numbers
from treerewrite.learning.learn_rules.proposals import NewWord, Proposals, kind_of
from treerewrite.learning.learn_rules.target_order import Habits, family_of
from treerewrite.trees.fields import universal
from treerewrite.trees.sentence import Sentence

MAX_MEMBERS = 14
"""A head with more dependents is passed over: its trials grow with their square."""
MAX_WORDS = 150
"""So is a longer sentence, whose trials grow with the cube of its length."""
_WHOLE = ("fixed", "goeswith")
"""Relations within what is really one word, which no rule moves or reattaches."""
_CLAUSAL = ("acl", "advcl", "xcomp", "ccomp")
_OBLIQUE = ("nmod", "obl")


class Group(NamedTuple):
    """A head and its dependents. Gap n is before member n, and `cuts` has each gap's place in the order."""

    head: int
    members: list[int]
    centre: int
    cuts: list[int]


class Outline:
    """A sentence as the columns of a sketch. Each phrase is in one piece, so a move is a few slices."""

    def __init__(self, s: Sentence, codes: dict[str, int]) -> None:
        self.s, self.codes = s, codes
        self.relations = list(map(universal, s.deprel))
        self.heads, self.labels = numbers(s.head), numbers(map(codes.__getitem__, self.relations))
        members = {word: family_of(s, word) for word in s.order}
        phrases: dict[int, list[int]] = {}
        for head in reversed(list(s.tree.walk())):
            phrases[head] = list(chain.from_iterable(phrases.get(w, [w]) for w in members[head]))
        self.order = numbers(chain.from_iterable(phrases[root] for root in s.kids[0]))
        self.groups = []
        for head, words in members.items() if len(s.order) <= MAX_WORDS else ():
            if len(words) <= MAX_MEMBERS:
                sizes = (1 if word == head else len(phrases[word]) for word in words)
                cuts = list(accumulate(sizes, initial=self.order.index(phrases[head][0])))
                self.groups.append(Group(head, words, words.index(head), cuts))

    def moved(self, group: Group, at: int, gap: int) -> Numbers:
        order, start, end, to = self.order, group.cuts[at], group.cuts[at + 1], group.cuts[gap]
        if to < start:
            return order[:to] + order[start:end] + order[to:start] + order[end:]
        return order[:start] + order[end:to] + order[start:end] + order[to:]

    def added(self, order: Numbers, at: int) -> Numbers:
        longer = order[:]
        longer.insert(at, len(self.heads))
        return longer


def _changed(column: Numbers, changes: dict[int, int]) -> Numbers:
    """A copy with new values. The next free word number adds one."""
    copy = column[:]
    for word, value in changes.items():
        if word == len(copy):
            copy.append(value)
        else:
            copy[word] = value
    return copy


class Sketcher:
    """The keys of `sites` are `Family`s, or in the hot loops plain tuples of their first fields."""

    def __init__(
        self, outline: Outline, place: int, nth: int, first: int, sites: dict[tuple[Any, ...], list[int]]
    ) -> None:
        self.o, self.s, self.sites = outline, outline.s, sites
        self.place, self.nth, self.first = place, nth, first
        self.sketches: list[Sketch] = []
        self.fits: list[float] = []

    def try_all(self, habits: Habits, proposals: Proposals | None) -> None:
        """The first sketch is the sentence as it is."""
        o = self.o
        self._trial(o.heads, o.labels, o.order)
        for group in o.groups:
            if len(group.members) > 1:
                self._moves(group, habits.moves(self.s, group.head))
            if proposals:
                self._additions(group, proposals)
                for at, word in enumerate(group.members):
                    if word != group.head:
                        self._relabellings(group, at, proposals)
                        if o.relations[word] not in _WHOLE:
                            self._attachments(group, at)
                            self._promotions(group, word, proposals)

    def _trial(self, heads: Numbers, labels: Numbers, order: Numbers, fit: float = 0.0) -> int:
        self.sketches.append((self.place, heads, labels, order))
        self.fits.append(fit)
        return self.first + len(self.fits) - 1

    def _site(
        self,
        key: Family,
        word: int,
        heads: dict[int, int],
        labels: dict[int, int],
        order: Numbers | None = None,
        third: int = 0,
    ) -> None:
        o = self.o
        trial = self._trial(_changed(o.heads, heads), _changed(o.labels, labels), order or o.order)
        self.sites[key] += trial, self.nth, self.s.head[word], word, third

    def _share(self, key: Family, other: Family) -> None:
        """The last site of one family is a site of the other too."""
        self.sites[other] += self.sites[key][-5:]

    def _moves(self, group: Group, fits: list[list[float]]) -> None:
        o, sites, nth = self.o, self.sites, self.nth
        head, members, centre, _ = group
        ends = ("head", False, centre), ("head", True, centre + 1), ("phrase", False, 0), ("phrase", True, -1)
        for at, word in enumerate(members):
            relation = o.relations[word]
            if word != head and relation in ("punct", *_WHOLE):
                continue
            gaps = [
                0 if gap in (at, at + 1) else self._trial(o.heads, o.labels, o.moved(group, at, gap), fit)
                for gap, fit in enumerate(fits[at])
            ]
            for anchor, after, gap in ends if word != head else ():
                if gaps[gap]:
                    sites["move", relation, at > centre, anchor, after] += gaps[gap], nth, head, word, 0
            # A rule matches each sibling with a relation in turn, so the word ends up by the farthest.
            for follows, span in ((True, range(at - 1, -1, -1)), (False, range(at + 1, len(members)))):
                for name, other in {o.relations[members[n]]: n for n in span if n != centre}.items():
                    for after in (False, True):
                        trial, sibling = gaps[other + after], members[other]
                        if trial and word == head:
                            row = trial, nth, head, sibling, 0
                            sites["move head", name, not follows, "dep", after] += row
                        elif trial and name != relation:
                            key = "move", relation, follows, "sibling", after, name
                            sites[key] += trial, nth, head, word, sibling

    def _additions(self, group: Group, proposals: Proposals) -> None:
        o, sites, nth = self.o, self.sites, self.nth
        head, members, centre, cuts = group
        tag = self.s.upos[head]
        for new, after in proposals.add.get(tag, ()):
            relation = universal(new.deprel)
            if new.upos != "PUNCT" and any(o.relations[kid] == relation for kid in self.s.kids[head]):
                continue
            heads, labels = o.heads + numbers([head]), o.labels + numbers([o.codes[relation]])
            side = range(centre + 1, len(members)) if after else range(centre)
            gaps = {
                gap: self._trial(heads, labels, o.added(o.order, cuts[gap]))
                for gap in range(side.start, side.stop + 1)
            }
            rest = "", "", tag, "", new
            for anchor, gap in (("head", centre + after), ("phrase", len(members) * after)):
                sites[("add", "", None, anchor, after, *rest)] += gaps[gap], nth, head, 0, 0
            for name, at in {o.relations[members[at]]: at for at in reversed(side)}.items():
                for behind in (False, True):
                    row = gaps[at + behind], nth, head, members[at], 0
                    sites[("add", name, after, "dep", behind, *rest)] += row
            if not after and (leaders := proposals.leaders.get(relation)):
                leading = [at for at in side if o.relations[members[at]] in leaders]
                trial = gaps[len(leading)]
                if leading and leading[-1] >= len(leading):
                    front = [word for at in leading for word in o.order[cuts[at] : cuts[at + 1]]]
                    others = [word for word in o.order[cuts[0] :] if word not in front]
                    trial = self._trial(
                        heads, labels, o.order[: cuts[0]] + numbers([*front, len(o.heads), *others])
                    )
                sites[("add", "", None, "phrase", False, *rest, leaders)] += trial, nth, head, 0, 0

    def _relabellings(self, group: Group, at: int, proposals: Proposals) -> None:
        """Deleting a word is here too: a sketch leaves out a word whose label is -1."""
        word, follows = group.members[at], at > group.centre
        relation, tag = kind = kind_of(self.s, word)
        for label in proposals.relabel.get(kind, ()):
            self._relabel(Family("relabel", relation, tag=tag, label=label), word, self.o.order, proposals)
        for label in proposals.cross.get((kind, follows), ()):
            key = Family("relabel", relation, follows, "head", not follows, tag=tag, label=label)
            self._relabel(key, word, self.o.moved(group, at, group.centre + (not follows)), proposals)
        if proposals.deletable.allows(self.s, word):
            self._site(Family("delete", relation, tag=tag), word, {}, {word: -1})

    def _relabel(self, key: Family, word: int, order: Numbers, proposals: Proposals) -> None:
        """The new label alone, and with the adposition that it calls for or makes needless."""
        o, s = self.o, self.s
        label = {word: o.codes[key.label]}
        self._site(key, word, {}, label, order)
        marker = next((kid for kid in s.kids[word] if o.relations[kid] == "case"), 0)
        if marker and key.label in _CLAUSAL:
            self._site(
                key._replace(marker="mark"), word, {}, label | {marker: o.codes["mark"]}, order, marker
            )
        elif marker and key.label not in _OBLIQUE and proposals.deletable.allows(s, marker):
            self._site(key._replace(marker="drop"), word, {}, label | {marker: -1}, order, marker)
        elif not marker and key.label in _OBLIQUE and (new := _preposition(proposals, key.tag)):
            number, longer = len(o.heads), o.added(order, min(map(order.index, s.phrase(word))))
            labels = label | {number: o.codes["case"]}
            self._site(key._replace(marker="add", new=new), word, {number: word}, labels, longer)

    def _attachments(self, group: Group, at: int) -> None:
        relations, (head, members, centre, _) = self.o.relations, group
        word, follows = members[at], at > centre
        if above := self.s.head[head]:
            key = Family("lift", relations[word], follows, head_relation=relations[head])
            self._site(key, word, {word: above}, {})
            self._share(key, key._replace(head_relation=""))
        for other in (at - 1, at + 1):
            if (
                0 <= other < len(members)
                and other != centre
                and relations[sibling := members[other]] != "punct"
            ):
                key = Family("lower", relations[word], other < at, "", follows, relations[sibling])
                self._site(key, word, {word: sibling}, {}, third=sibling)

    def _promotions(self, group: Group, word: int, proposals: Proposals) -> None:
        o, s, head = self.o, self.s, group.head
        relation, tag = kind = kind_of(s, word)
        swap = [relation] if tag in CONTENT_TAGS and s.upos[head] != "VERB" else []
        for label in dict.fromkeys([*proposals.promote.get((s.upos[head], kind), ()), *swap]):
            key = Family("promote", relation, tag=tag, head_tag=s.upos[head], label=label)
            heads, labels = {word: s.head[head], head: word}, {word: o.labels[head], head: o.codes[label]}
            self._site(key, word, heads, labels)
            if len(group.members) > 2:
                self._site(
                    key._replace(gathers=True), word, dict.fromkeys(s.kids[head], word) | heads, labels
                )
            else:
                self._share(key, key._replace(gathers=True))


def _preposition(proposals: Proposals, tag: str) -> NewWord | None:
    return next(
        (new for new, after in proposals.add.get(tag, ()) if new.deprel == "case" and not after), None
    )
