"""The shape of a tree in the making: which words it has, what is asked of each, and where they hang."""

from collections.abc import Iterator
from random import Random

from treerewrite.language import syntax as ast

_ROOT = (ast.Test(ast.Field("column", "deprel"), (ast.Literal("root"),)),)


def one_in(random: Random, times: int) -> bool:
    """False for the smallest draw, so that Hypothesis shrinks towards leaving things out."""
    return random.randrange(times) == times - 1


class Slot:
    """A word to be."""

    __slots__ = ("brackets", "loose", "parent", "values")

    def __init__(self, parent: Slot | None = None) -> None:
        self.parent = parent
        self.loose = False
        """Its line would be as content with another head."""
        self.brackets: list[tuple[ast.Test, ...]] = []
        self.values: dict[str, str | None] = {}

    def upwards(self) -> Iterator[Slot]:
        """Itself, its head, and so on."""
        slot: Slot | None = self
        while slot:
            yield slot
            slot = slot.parent


Slots = dict[str, Slot]


class Sketch:
    """A forest until `join` makes it a tree."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.slots: list[Slot] = []
        self.places: list[tuple[Slot, ast.Place, Slot]] = []
        self.compared: list[tuple[Slot, ast.Test, Slots]] = []
        """The tests that look at another word."""
        self.comments = Slot()

    def add(self, parent: Slot | None = None) -> Slot:
        self.slots.append(Slot(parent))
        return self.slots[-1]

    def phrase(self, top: Slot) -> list[Slot]:
        return [slot for slot in self.slots if top in slot.upwards()]

    def follow(self, pattern: ast.Pattern, head: Slot, names: Slots) -> None:
        """Add the words that a pattern asks for. Whether its `no` lines hold is left to chance."""
        random = self.random
        for line in pattern:
            match line:
                case ast.Either():
                    self.follow(random.choice(line.alternatives), head, names)
                case ast.No((ast.Line("parent", brackets=(), places=(), of=of),)):
                    base = names.get(of) if of else head
                    if base and not base.parent:
                        base.brackets.append(_ROOT)
                case ast.No():
                    # "None without a case marker" holds if there is a case marker.
                    inner = [each.lines for each in line.lines if isinstance(each, ast.No)]
                    if inner and random.randrange(2):
                        self.follow(random.choice(inner), head, dict(names))
                case ast.Line(prefix="every"):
                    for _ in range(random.randrange(3)):
                        self.line(line, head, dict(names))
                case ast.Line() if not line.prefix or random.randrange(3):
                    self.line(line, head, names)

    def line(self, line: ast.Line, head: Slot, names: Slots) -> None:
        mentioned = line.mentions()
        if any(name not in names and name != line.name for name in mentioned):
            return
        slot = self._word(line, head, names)
        if line.name:
            names[line.name] = slot
        self.places += [(slot, place, names[place.word]) for place in line.places]
        if line.brackets:
            bracket = self.random.choice(line.brackets)
            slot.brackets.append(bracket)
            if len(mentioned) > len(line.places) + bool(line.of):
                self.compared += [(slot, test, names) for test in bracket if not test.is_local()]

    def _word(self, line: ast.Line, head: Slot, names: Slots) -> Slot:
        if line.relation in ("head", "sentence"):
            return head if line.relation == "head" else self.comments
        base = names[line.of] if line.of else head
        slot = names.get(line.name or "")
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

    def _hang(self, slot: Slot, parent: Slot, loose: bool = False) -> None:
        if (slot.loose or not slot.parent) and slot not in parent.upwards():
            slot.parent, slot.loose = parent, loose

    def join(self, top: Slot) -> None:
        """Hang every other tree of the forest somewhere under this one."""
        for slot in self.slots:
            if not slot.parent and slot is not top:
                slot.parent = self.random.choice(self.phrase(top))
