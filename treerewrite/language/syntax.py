"""The syntax tree of a rule file. Nodes are immutable, and compare equal whatever their positions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal as OneOf

from treerewrite.errors import Position

COLUMN_FIELDS = ("form", "lemma", "upos", "xpos", "deprel")
RECASINGS = ("lower", "upper", "capitalize")
PROMISES = (
    "idempotent",
    "keeps content words",
    "keeps order",
    "keeps projectivity",
    "at most one subject",
    "at most one object",
)


class Name(str):
    """A name that knows where it is written. A plain string serves wherever the tree holds a name."""

    at = Position()


@dataclass(frozen=True)
class Node:
    at: Position = field(default=Position(), compare=False, repr=False, kw_only=True)


def position(name: str, node: Node) -> Position:
    """Where a name of this node is written."""
    return name.at if isinstance(name, Name) else node.at


# Values


@dataclass(frozen=True)
class Field(Node):
    """`lemma`, `Case`, `misc.Gloss` or, in a `sentence` line, a comment's key."""

    kind: OneOf["column", "feature", "misc", "comment"]
    name: str

    def __str__(self) -> str:
        return f"misc.{self.name}" if self.kind == "misc" else self.name


@dataclass(frozen=True)
class Literal(Node):
    """Fixed text, in NFC. With `subtypes`, it was followed by `:*`."""

    text: str
    subtypes: bool = False
    quoted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class ListName(Node):
    name: str


@dataclass(frozen=True)
class Regex(Node):
    pattern: str

    @property
    def groups(self) -> list[str]:
        """The names of its groups."""
        import regex  # Most rules have none, and start sooner without the library.

        return list(regex.compile(self.pattern).groupindex)


@dataclass(frozen=True)
class Copy(Node):
    word: str
    field: Field


@dataclass(frozen=True)
class Group(Node):
    """A named group of a regular expression, inside a string."""

    name: str


@dataclass(frozen=True)
class Text(Node):
    """A string with parts in braces."""

    parts: tuple[Literal | Copy | Group, ...]


@dataclass(frozen=True)
class Call(Node):
    """A lookup in a table, or one of `RECASINGS`."""

    name: str
    argument: Value


Value = Literal | Copy | Group | Text | Call
Operand = Value | ListName | Regex


def parts_of(operand: Operand | None) -> Iterator[Operand]:
    """An operand and all that it is made of."""
    if operand is not None:
        yield operand
    if isinstance(operand, Text):
        yield from operand.parts
    elif isinstance(operand, Call):
        yield from parts_of(operand.argument)


# Patterns


@dataclass(frozen=True)
class Test(Node):
    """Holds if the field is one of the operands or, with none, if it is present. `loose` is `~`."""

    field: Field
    operands: tuple[Operand, ...] = ()
    negated: bool = False
    loose: bool = False

    __test__ = False  # Not one of pytest's.

    def copies(self) -> list[Copy]:
        """The fields of named words that it reads."""
        return [part for operand in self.operands for part in parts_of(operand) if isinstance(part, Copy)]

    def is_local(self) -> bool:
        """Whether it looks at no other word."""
        return not self.copies()

    def is_fixed(self) -> bool:
        """Whether its operands are known without a sentence."""
        return all(isinstance(operand, Literal | ListName | Regex) for operand in self.operands)


@dataclass(frozen=True)
class Place(Node):
    """`before y`, `right after phrase y` and so on."""

    after: bool
    word: str
    phrase: bool = False
    adjacent: bool = False


@dataclass(frozen=True)
class Line(Node):
    """One line of a pattern. Any one of its brackets must hold. `no dep …` is a `No` around a line."""

    relation: OneOf["head", "dep", "parent", "descendant", "word", "sentence"]
    name: str | None = None
    brackets: tuple[tuple[Test, ...], ...] = ()
    of: str | None = None
    places: tuple[Place, ...] = ()
    prefix: OneOf["", "maybe", "every"] = ""

    def tests(self) -> list[Test]:
        return [test for bracket in self.brackets for test in bracket]

    def mentions(self) -> list[str]:
        """The other words that the line refers to."""
        copied = [copy.word for test in self.tests() for copy in test.copies()]
        names = [self.of, *(place.word for place in self.places), *copied]
        return [name for name in names if name is not None]


@dataclass(frozen=True)
class No(Node):
    lines: Pattern


@dataclass(frozen=True)
class Either(Node):
    alternatives: tuple[Pattern, ...]


@dataclass(frozen=True)
class Match(Node):
    """`match TEMPLATE`. Loading replaces it with the template's lines."""

    template: str


Pattern = tuple[Line | No | Either | Match, ...]


def all_lines(pattern: Pattern) -> Iterator[Line]:
    """Every line, at any depth, in written order."""
    for line in pattern:
        if isinstance(line, Line):
            yield line
        elif isinstance(line, No):
            yield from all_lines(line.lines)
        elif isinstance(line, Either):
            for alternative in line.alternatives:
                yield from all_lines(alternative)


# Actions


@dataclass(frozen=True)
class Setting(Node):
    """`Case=Acc` in an action or an example. The value of `!Case` is None."""

    field: Field
    value: Value | None


@dataclass(frozen=True)
class Change(Node):
    word: str
    settings: tuple[Setting, ...] = ()
    head: str | None = None


@dataclass(frozen=True)
class Add(Node):
    word: str | None
    settings: tuple[Setting, ...] = ()
    head: str | None = None
    above: str | None = None
    place: Place | None = None


@dataclass(frozen=True)
class Delete(Node):
    word: str
    phrase: bool = False


@dataclass(frozen=True)
class Promote(Node):
    word: str


@dataclass(frozen=True)
class Move(Node):
    word: str
    place: Place
    phrase: bool = False


Action = Change | Add | Delete | Promote | Move


def settings_of(action: Action) -> tuple[Setting, ...]:
    return action.settings if isinstance(action, Change | Add) else ()


def mentions(action: Action) -> list[str]:
    """The words that an action refers to, apart from the one that it acts on."""
    parts = (part for setting in settings_of(action) for part in parts_of(setting.value))
    names: list[str | None] = [part.word for part in parts if isinstance(part, Copy)]
    if isinstance(action, Change | Add):
        names.append(action.head)
    if isinstance(action, Add):
        names.append(action.above)
    if isinstance(action, Add | Move) and action.place:
        names.append(action.place.word)
    return [name for name in names if name is not None]


# Rules and files


@dataclass(frozen=True)
class ExampleWord(Node):
    """`form/UPOS/head/deprel [lemma=…]`. The settings' values are literals, or None.

    A head of `_` is None. `quoted` names those of upos and deprel that stand in quotes.
    """

    form: str
    upos: str
    head: int | None
    deprel: str
    settings: tuple[Setting, ...] = ()
    quoted: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Example(Node):
    """`becomes` is a tree, a string of forms, or None."""

    words: tuple[ExampleWord, ...]
    becomes: tuple[ExampleWord, ...] | str | None = None
    counter: bool = False


@dataclass(frozen=True)
class Wals(Node):
    """`wals 117A Locational -> Have "a note"`: a strategy, or a change from one to another."""

    feature: str
    strategy: str
    target: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Promise(Node):
    """One of `PROMISES`, for `treerewrite test` to check."""

    text: str


@dataclass(frozen=True)
class Rule(Node):
    """A rule or a template; a template has no actions. `end` is where its closing brace is."""

    name: str
    pattern: Pattern
    actions: tuple[Action, ...] = ()
    once: bool = False
    description: str | None = None
    wals: tuple[Wals, ...] = ()
    yields: tuple[str, ...] = ()
    promises: tuple[Promise, ...] = ()
    examples: tuple[Example, ...] = ()
    end: Position = field(default=Position(), compare=False, repr=False)


@dataclass(frozen=True)
class Template(Node):
    rule: Rule


@dataclass(frozen=True)
class Import(Node):
    path: str


@dataclass(frozen=True)
class Repeat(Node):
    steps: tuple[Rule | Repeat | Import, ...]


@dataclass(frozen=True)
class WordList(Node):
    """Its entries are written in place, or are in the file at `path`."""

    name: str
    entries: tuple[Literal | ListName, ...] = ()
    path: str | None = None


@dataclass(frozen=True)
class Table(Node):
    name: str
    entries: tuple[tuple[Literal, Literal], ...] = ()
    path: str | None = None


Step = Rule | Repeat | Import
Statement = Step | Template | WordList | Table | Example | Wals | Promise


def rules_of(steps: Iterable[Step]) -> list[Rule]:
    """The rules in file order, also those under `repeat`."""
    nested = (
        rules_of(s.steps) if isinstance(s, Repeat) else [s] if isinstance(s, Rule) else [] for s in steps
    )
    return [rule for rules in nested for rule in rules]


@dataclass(frozen=True)
class RuleFile:
    """A loaded file: its imports are read in, `match` lines are replaced, and it has no mistakes.

    `examples` and `promises` are those outside any rule in the file itself; `wals` also has those of its
    imports. `lists` has the keys of the tables too. `texts` has each rule file as it was read.
    """

    name: str
    steps: tuple[Step, ...] = ()
    templates: dict[str, Rule] = field(default_factory=dict)
    lists: dict[str, frozenset[str]] = field(default_factory=dict)
    tables: dict[str, dict[str, str]] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    promises: tuple[Promise, ...] = ()
    wals: tuple[Wals, ...] = ()
    texts: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def rules(self) -> list[Rule]:
        return rules_of(self.steps)
