"""The shape of a tree in the making: which words it has, what is asked of each, and where they hang."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from treerewrite.language import syntax as ast

_IS_EMPTY, _CROSSES = ast.Test(ast.EMPTY), ast.Test(ast.NONPROJECTIVE)
_MOST_COUNTED = 100
"""A `count` line gets no more words than this."""

Bracket = tuple[ast.Test, ...]


def one_in(random: Random, times: int) -> bool:
    """False for the smallest draw, so that Hypothesis shrinks towards leaving things out."""
    return random.randrange(times) == times - 1


class Slot:
    """A word to be, or anything else that has fields: a token, an edge, or the comments."""

    __slots__ = ("brackets", "is_empty", "is_root", "loose", "parent", "values")

    def __init__(self, parent: Slot | None = None) -> None:
        self.parent = parent
        self.loose = False
        """Its line would be as content with another head."""
        self.is_root = False
        """It is to have no head, whatever its relation is called."""
        self.is_empty = False
        """It is an empty node. That hangs in the tree as a leaf, only so that it gets a place."""
        self.brackets: list[Bracket] = []
        self.values: dict[str, str | None] = {}

    def upwards(self) -> Iterator[Slot]:
        """Itself, its head, and so on."""
        slot: Slot | None = self
        while slot:
            yield slot
            slot = slot.parent


class Edge(Slot):
    __slots__ = ("dependent", "head")

    def __init__(self, head: Slot, dependent: Slot, bracket: Bracket) -> None:
        super().__init__()
        self.head = head
        self.dependent = dependent
        self.brackets.append(bracket)


Slots = dict[str, Slot]
"""By name. The edge by which a word was found is under `ast.edge_name`."""


class Sketch:
    """A forest until `join` makes it a tree."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.slots: list[Slot] = []
        self.places: list[tuple[Slot, ast.Place, Slot]] = []
        self.extremes: list[tuple[Slot, bool, Slot | None]] = []
        """A word, whether it is the last or the first, and of whose phrase if not of the sentence."""
        self.crossing: list[Slot] = []
        """The words whose arcs are not to be projective."""
        self.compared: list[tuple[Slot, ast.Test, Slots]] = []
        """The tests that look at another word."""
        self.has_graph = False
        self.edges: list[Edge] = []
        self.tokens: dict[Slot, list[Slot]] = {}
        """Each multiword token, with the words that it must take in."""
        self.comments = Slot()
        self.document = Slot()

    def add(self, parent: Slot | None = None) -> Slot:
        self.slots.append(Slot(parent))
        return self.slots[-1]

    def words(self) -> list[Slot]:
        return [slot for slot in self.slots if not slot.is_empty]

    def phrase(self, top: Slot) -> list[Slot]:
        return [slot for slot in self.slots if (not slot.is_empty or slot is top) and top in slot.upwards()]

    def link(self, head: Slot, dependent: Slot, bracket: Bracket) -> Edge:
        self.has_graph = True
        self.edges.append(Edge(head, dependent, bracket))
        return self.edges[-1]

    def follow(self, pattern: ast.Pattern, head: Slot, names: Slots) -> None:
        """Add the words that a pattern asks for. Whether its `no` lines hold is left to chance."""
        random = self.random
        for line in pattern:
            match line:
                case ast.Either():
                    self.follow(random.choice(line.alternatives), head, names)
                case ast.Count():
                    for _ in range(self._how_many(line)):
                        self.follow(line.lines, head, dict(names))
                case ast.No((ast.Line("parent" | "ancestor", brackets=(), places=(), extremes=()) as only,)):
                    base = names.get(only.of) if only.of else head
                    if base and not base.parent and only.name not in names:
                        base.is_root = True
                case ast.No():
                    # "None without a case marker" holds if there is a case marker.
                    inner = [each.lines for each in line.lines if isinstance(each, ast.No)]
                    if inner and random.randrange(2):
                        self.follow(random.choice(inner), head, dict(names))
                case ast.Line(prefix="every"):
                    for _ in range(random.randrange(3)):
                        self.line(line, head, dict(names))
                case ast.Line() if line.relation != "chance" and (not line.prefix or random.randrange(3)):
                    self.line(line, head, names)

    def _how_many(self, count: ast.Count) -> int:
        """Close to the limit, where mistakes show. At times fewer, as other lines' words count too."""
        allowed = [n for n in range(max(count.number - 1, 0), count.number + 3) if count.allows(n)]
        number = min(self.random.choice(allowed or [0]), _MOST_COUNTED)
        return max(number - self.random.randrange(1, 4), 0) if one_in(self.random, 2) else number

    def line(self, line: ast.Line, head: Slot, names: Slots) -> None:
        if any(name not in names and name != line.name for name in line.mentions()):
            return
        bracket = self.random.choice(line.brackets) if line.brackets else ()
        base = names[line.of] if line.of else head
        slot = edge = self._node(line, bracket, base, names)
        if line.follows_an_edge:
            edge = self.link(*((base, slot) if line.relation == "edep" else (slot, base)), bracket)
        if line.name:
            names[line.name] = slot
            if edge is not slot:
                names[ast.edge_name(line.name)] = edge
        self._place(line, slot, names)
        if bracket:
            slot.brackets.append(bracket)
        for test in bracket:
            if not test.is_fixed():
                self.compared.append((edge if test.field == ast.EDGE else slot, test, names))
            elif test.field.kind == "derived" and test == _CROSSES:
                self.crossing.append(slot)

    def _place(self, line: ast.Line, slot: Slot, names: Slots) -> None:
        for place in line.places:
            # Word order knows only "next to". Otherwise it is left to chance that a word is near enough.
            is_beside = place.within == 1 or (place.within and one_in(self.random, 3))
            self.places.append(
                (slot, replace(place, adjacent=True) if is_beside else place, names[place.word])
            )
        for end in line.extremes:
            top = names[end.word] if end.word else None
            if top and top not in slot.upwards():
                self._hang([*slot.upwards()][-1], self.random.choice(self.phrase(top)), loose=True)
            self.extremes.append((slot, end.last, top))

    def _node(self, line: ast.Line, bracket: Bracket, base: Slot, names: Slots) -> Slot:
        if not line.names_a_node:
            return self.comments if line.relation == "sentence" else self.document
        slot = names.get(line.name or "")
        if line.relation == "head":
            return base
        if line.relation == "token":
            slot = slot or next((token for token, words in self.tokens.items() if base in words), Slot())
            self.tokens.setdefault(slot, []).append(base)
            return slot
        if line.follows_an_edge:
            return slot or self._far_end(line, bracket, base)
        if line.relation == "ancestor":
            return self._ancestor(slot, base)
        if line.relation == "parent":
            if base.parent and not slot and not (base.loose and base.parent in names.values()):
                return base.parent
            slot = slot or self.add(base.parent)
            self._hang(base, slot)
            return slot
        slot = slot or self.add()
        if line.relation == "dep":
            self._hang(slot, base)
        elif line.relation == "descendant" and base not in slot.upwards():
            above = self.random.choice(self.phrase(base))
            self._hang(slot, self.add(above) if one_in(self.random, 3) else above, loose=True)
        return slot

    def _ancestor(self, slot: Slot | None, base: Slot) -> Slot:
        if slot:
            self._hang([*base.upwards()][-1], slot, loose=True)
            return slot
        below = self.random.choice([each for each in base.upwards() if each.loose or not each.parent])
        for _ in range(1 + one_in(self.random, 3)):
            slot = self.add(below.parent)
            slot.loose = True
            self._hang(below, slot, loose=True)
            below = slot
        return below

    def _far_end(self, line: ast.Line, bracket: Bracket, base: Slot) -> Slot:
        """Most edges run along the basic tree. Any edge line can find an empty node, unless it says not."""
        random = self.random
        if _IS_EMPTY in bracket or one_in(random, 8):
            slot = self.add()
            slot.is_empty = True
        elif base.is_empty or one_in(random, 3):
            slot = self.add()
        elif line.relation == "edep":
            slot = self.add(base)
            slot.loose = True
        elif base.parent:
            slot = base.parent
        else:
            slot = self.add()
            self._hang(base, slot, loose=True)
        return slot

    def _hang(self, slot: Slot, parent: Slot, loose: bool = False) -> None:
        if (slot.loose or not slot.parent) and slot not in parent.upwards():
            slot.parent, slot.loose = parent, loose
            slot.is_empty = parent.is_empty = False

    def make_room(self) -> None:
        """Add the words that crossing arcs and tokens need, besides those that the lines name."""
        for word in self.crossing:
            head = word.parent = word.parent or self.add()
            head.parent = head.parent or self.add()
            outsider = self.add(head.parent) if one_in(self.random, 2) else head.parent
            after = one_in(self.random, 2)
            self.places += [(word, ast.Place(after, ""), outsider), (outsider, ast.Place(after, ""), head)]
        while self.tokens and len(self.words()) < 2 * len(self.tokens):
            self.add()

    def join(self, top: Slot) -> None:
        """Hang every other tree of the forest somewhere under this one."""
        for slot in self.slots:
            if not slot.parent and slot is not top:
                slot.parent = self.random.choice(self.phrase(top))
