"""The syntax tree of a rule file. Nodes are immutable, and compare equal whatever their positions."""

import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal as OneOf

from treerewrite.errors import Position

COLUMN_FIELDS = ("form", "lemma", "upos", "xpos", "deprel")
DERIVED_FIELDS = ("udeprel", "edge", "empty", "nonprojective")
"""They are worked out from the sentence, and have no cell of their own."""
EXAMPLE_FIELDS = ("deps", "token")
"""Only an example can spell them out."""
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
    """`lemma`, `feats`, `Case`, `misc.Gloss`, `column.NER`, `edge`, or the key of a comment."""

    kind: OneOf["column", "feature", "misc", "extra", "derived", "comment", "document"]
    name: str

    def __str__(self) -> str:
        if self.kind == "feature" and not is_feature_name(self.name):
            return f"feats.{self.name}"
        return {"misc": "misc.", "extra": "column."}.get(self.kind, "") + self.name

    @property
    def is_comment(self) -> bool:
        return self.kind in ("comment", "document")

    @property
    def is_in_cell(self) -> bool:
        """Whether one of the ten standard cells of a word's line has all there is to know of it."""
        return self.kind in ("column", "feature", "misc") or (self.kind, self.name) == ("derived", "udeprel")


def is_feature_name(name: str) -> bool:
    """Whether it can stand without `feats.` before it."""
    is_spelt_so = re.fullmatch(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?", name) is not None
    return is_spelt_so and (name == "Form" or name.lower() not in (*COLUMN_FIELDS, "pos"))


EDGE, EMPTY, NONPROJECTIVE, UDEPREL = (
    Field("derived", name) for name in ("edge", "empty", "nonprojective", "udeprel")
)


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
class CommentValue(Node):
    """`sentence.sent_id` or `document.genre`."""

    field: Field

    @property
    def subject(self) -> str:
        return "document" if self.field.kind == "document" else "sentence"


@dataclass(frozen=True)
class Group(Node):
    """A named group of a regular expression, inside a string."""

    name: str


@dataclass(frozen=True)
class Text(Node):
    """A string with parts in braces."""

    parts: tuple[Literal | Copy | CommentValue | Group, ...]


@dataclass(frozen=True)
class Call(Node):
    """A lookup in a table, or one of `RECASINGS`. A lexicon takes `more` arguments, and a `column`."""

    name: str
    argument: Value
    more: tuple[Value, ...] = ()
    column: str | None = None

    @property
    def table(self) -> str:
        """Its key in `RuleFile.tables`."""
        return self.name if self.column is None else f"{self.name}.{self.column}"


KEY_SEPARATOR = "\t"
"""Between the parts of a lexicon's key."""

Value = Literal | Copy | CommentValue | Group | Text | Call
Operand = Value | ListName | Regex


def parts_of(operand: Operand | None) -> Iterator[Operand]:
    """An operand and all that it is made of."""
    if operand is not None:
        yield operand
    if isinstance(operand, Text):
        yield from operand.parts
    elif isinstance(operand, Call):
        for argument in (operand.argument, *operand.more):
            yield from parts_of(argument)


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
        """Whether it looks at nothing but its own word's line or, for a comment, its own value."""
        parts = (part for operand in self.operands for part in parts_of(operand))
        is_own = self.field.kind != "derived" or self.field.is_in_cell
        return is_own and not any(isinstance(part, Copy | CommentValue) for part in parts)

    def is_fixed(self) -> bool:
        """Whether its operands are known without a sentence."""
        return all(isinstance(operand, Literal | ListName | Regex) for operand in self.operands)


@dataclass(frozen=True)
class Place(Node):
    """`before y`, `right after phrase y`, `within 3 before y` and so on. A `within` of 0 is any distance."""

    after: bool
    word: str
    phrase: bool = False
    adjacent: bool = False
    within: int = 0

    @property
    def reach(self) -> int:
        """How many words away it may be; 0 for any number."""
        return 1 if self.adjacent else self.within


@dataclass(frozen=True)
class Extreme(Node):
    """`first in phrase y` or, without a word, `last in sentence`."""

    last: bool
    word: str | None = None


@dataclass(frozen=True)
class Line(Node):
    """One line of a pattern. Any one of its brackets must hold. `no dep …` is a `No` around a line."""

    relation: OneOf[
        "head", "dep", "parent", "descendant", "ancestor", "word", "edep", "eparent", "token",
        "sentence", "document", "chance",
    ]  # fmt: skip
    name: str | None = None
    brackets: tuple[tuple[Test, ...], ...] = ()
    of: str | None = None
    places: tuple[Place, ...] = ()
    prefix: OneOf["", "maybe", "every"] = ""
    extremes: tuple[Extreme, ...] = ()
    nearest: bool = False
    share: float = 1.0
    draw: str = field(default="", compare=False)
    """Of a `chance` line: how often it holds, and what tells its draws from those of other lines."""

    @property
    def names_a_node(self) -> bool:
        return self.relation not in ("sentence", "document", "chance")

    @property
    def follows_an_edge(self) -> bool:
        return self.relation in ("edep", "eparent")

    def tests(self) -> list[Test]:
        return [test for bracket in self.brackets for test in bracket]

    def mentions(self) -> list[str]:
        """The other words that the line refers to."""
        copied = [copy.word for test in self.tests() for copy in test.copies()]
        names = [
            self.of,
            *(place.word for place in self.places),
            *(end.word for end in self.extremes),
            *copied,
        ]
        return [name for name in names if name is not None]


@dataclass(frozen=True)
class No(Node):
    lines: Pattern


COMPARISONS = {
    "=": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


@dataclass(frozen=True)
class Count(No):
    """`count dep … > 1`, around one line. It is like `no`, which asks for a count of 0, in all else."""

    comparison: str = "="
    number: int = 0

    def allows(self, count: int) -> bool:
        return bool(COMPARISONS[self.comparison](count, self.number))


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
    """`Case=Acc` in an action or an example. The value of `!Case` is None, and that of a bare key is ""."""

    field: Field
    value: Value | None
    operator: OneOf["=", "+=", "-="] = "="


@dataclass(frozen=True)
class Change(Node):
    word: str
    settings: tuple[Setting, ...] = ()
    head: str | None = None


@dataclass(frozen=True)
class Add(Node):
    """With `split`, it is SPLIT: the new word is cut off the word of `place`. `empty` makes an empty node."""

    word: str | None
    settings: tuple[Setting, ...] = ()
    head: str | None = None
    above: str | None = None
    place: Place | None = None
    empty: bool = False
    split: bool = False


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


@dataclass(frozen=True)
class Link(Node):
    """Its only setting is `edge`."""

    word: str
    settings: tuple[Setting, ...] = ()
    head: str | None = None


@dataclass(frozen=True)
class Unlink(Node):
    """Without `of`, it removes the edge by which the word was found."""

    word: str
    of: str | None = None


@dataclass(frozen=True)
class MakeToken(Node):
    word: str
    others: tuple[str, ...]
    settings: tuple[Setting, ...] = ()


@dataclass(frozen=True)
class Join(Node):
    """`word` stays, and takes in the others."""

    word: str
    others: tuple[str, ...]
    settings: tuple[Setting, ...] = ()


@dataclass(frozen=True)
class SplitOff(Node):
    """`SPLIT phrase x`. The settings are the new sentence's comments."""

    word: str
    settings: tuple[Setting, ...] = ()


@dataclass(frozen=True)
class SentenceAction(Node):
    """`CHANGE sentence […]` and the like. Loading makes it an action on a word if one has that name."""

    verb: OneOf["change", "delete", "link", "unlink", "join"]
    settings: tuple[Setting, ...] = ()
    subject: str = "sentence"
    head: str | None = None

    word = None


Action = Change | Add | Delete | Promote | Move | Link | Unlink | MakeToken | Join | SplitOff | SentenceAction


def settings_of(action: Action) -> tuple[Setting, ...]:
    return () if isinstance(action, Delete | Promote | Move | Unlink) else action.settings


def mentions(action: Action) -> list[str]:
    """The words that an action refers to, apart from the one that it acts on."""
    parts = (part for setting in settings_of(action) for part in parts_of(setting.value))
    names: list[str | None] = [part.word for part in parts if isinstance(part, Copy)]
    if isinstance(action, Change | Add | Link):
        names.append(action.head)
    if isinstance(action, Add):
        names.append(action.above)
    if isinstance(action, Add | Move) and action.place:
        names.append(action.place.word)
    if isinstance(action, Unlink):
        names.append(action.of)
    if isinstance(action, MakeToken | Join):
        names += action.others
    return [name for name in names if name is not None]


def edge_name(word: str) -> str:
    """Among the names of a rule, the one for the edge by which a word was found."""
    return f"{word}.edge"


# Rules and files


@dataclass(frozen=True)
class ExampleWord(Node):
    """`form/UPOS/head/deprel [lemma=…]`. The settings' values are literals, or None.

    The first word's settings have the sentence's comments too. A head of `_` is None.
    `quoted` names those of upos and deprel that stand in quotes.
    """

    form: str
    upos: str
    head: int | None
    deprel: str
    settings: tuple[Setting, ...] = ()
    quoted: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Example(Node):
    """`becomes` is a tree, the forms of the sentences with a line for each, or None."""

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
    """A rule or a template; a template has no actions. `end` is where its closing brace is.

    `turn` says before or after which other rule it runs, if not where it is written.
    """

    name: str
    pattern: Pattern
    actions: tuple[Action, ...] = ()
    once: bool = False
    description: str | None = None
    wals: tuple[Wals, ...] = ()
    yields: tuple[str, ...] = ()
    promises: tuple[Promise, ...] = ()
    examples: tuple[Example, ...] = ()
    turn: Place | None = None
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
    """Its entries are written in place, or are in the file at `path`. `+=` and `-=` amend another."""

    name: str
    entries: tuple[Literal | ListName, ...] = ()
    path: str | None = None
    amendment: str = ""


@dataclass(frozen=True)
class Table(Node):
    """With a `key`, it is a lexicon, and these are the names of its key columns."""

    name: str
    entries: tuple[tuple[Literal, Literal], ...] = ()
    path: str | None = None
    amendment: str = ""
    key: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skip(Node):
    patterns: tuple[str, ...]


@dataclass(frozen=True)
class Replacement(Node):
    statement: Rule | Template | WordList | Table


Step = Rule | Repeat | Import
Statement = Step | Template | WordList | Table | Example | Wals | Promise | Skip | Replacement


def rules_of(steps: Iterable[Step]) -> list[Rule]:
    """The rules in file order, also those under `repeat`."""
    nested = (
        rules_of(s.steps) if isinstance(s, Repeat) else [s] if isinstance(s, Rule) else [] for s in steps
    )
    return [rule for rules in nested for rule in rules]


def values_of(rule: Rule) -> Iterator[Operand]:
    """Every operand of the rule's tests and every value of its actions, with their parts."""
    for line in all_lines(rule.pattern):
        yield from (part for test in line.tests() for operand in test.operands for part in parts_of(operand))
    for action in rule.actions:
        yield from (part for setting in settings_of(action) for part in parts_of(setting.value))


@dataclass(frozen=True)
class RuleFile:
    """A loaded file: its imports are read in, `match` lines are replaced, and it has no mistakes.

    `examples` and `promises` are those outside any rule in the file itself; `wals` also has those of its
    imports. `lists` has the keys of the tables too. `texts` has each rule file as it was read.
    `tables` has each column that rules read of a lexicon, as "LEX.Gender". `seed` is for `chance`, which
    always holds if it is None.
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
    seed: int | None = 0

    @property
    def rules(self) -> list[Rule]:
        return rules_of(self.steps)
