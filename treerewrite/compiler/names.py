"""A pattern with its names resolved: which slot each line fills, and which its word must differ from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import assert_never

from treerewrite.language import syntax as ast
from treerewrite.matcher.state import HEAD_SLOT


@dataclass(eq=False)
class Find:
    """A line. `slots` has the names that it can see; `new` is false where it only tests a known word."""

    line: ast.Line
    slot: int
    new: bool
    base: int
    """The slot of the word that the line is relative to."""
    slots: dict[str, int]
    unsure: list[int]
    """The slots that it mentions and that may be unbound."""
    apart: list[int]
    """The required words above it."""
    waits: bool
    """It mentions a `maybe` name, so it can be judged only once that is bound."""
    edge: int = 0
    """On an edge line, the slot of the edge."""

    @property
    def required(self) -> bool:
        """Whether it chooses something for each match: a word or, for a known word, an edge."""
        return (self.new or bool(self.edge)) and not self.line.prefix

    @property
    def own_slots(self) -> list[int]:
        return [self.slot] * self.new + [self.edge] * bool(self.edge)


@dataclass
class Absent:
    """`no`, or `count`."""

    clauses: list[Clause]
    count: ast.Count | None = None


@dataclass
class Branch:
    """`either`. The slot `taken` says which alternative matched, from 1."""

    taken: int
    alternatives: list[list[Clause]]
    merged: dict[int, list[int]]
    """A name that is required in one alternative and optional in another has a slot for each, and a third."""


Clause = Find | Absent | Branch


def finds(clauses: list[Clause], absent: bool = False) -> Iterator[Find]:
    """The lines at any depth; those under `no` only if asked."""
    for clause in clauses:
        if isinstance(clause, Find):
            yield clause
        elif isinstance(clause, Branch):
            for alternative in clause.alternatives:
                yield from finds(alternative, absent)
        elif absent:
            yield from finds(clause.clauses, absent)


def branches(clauses: list[Clause]) -> Iterator[Branch]:
    """The `either` blocks at any depth, apart from those under `no`."""
    for clause in clauses:
        if isinstance(clause, Branch):
            yield clause
            for alternative in clause.alternatives:
                yield from branches(alternative)


def waits(clause: Clause) -> bool:
    """Whether a condition in this clause depends on a `maybe` name."""
    return any(find.waits and not find.line.prefix for find in finds([clause], absent=True))


def required_slots(clauses: list[Clause]) -> list[int]:
    """The words that other names must differ from. An edge may lead to any word, so its end is not one."""
    return list(dict.fromkeys(find.slot for find in finds(clauses) if find.required and not find.edge))


def match_slots(clauses: list[Clause]) -> list[int]:
    """The slots that make up a match: its required words and edges, and the alternatives taken."""
    chosen = (slot for find in finds(clauses) if find.required for slot in find.own_slots)
    return list(dict.fromkeys(chosen)) + [branch.taken for branch in branches(clauses)]


OWN_EDGE = ast.edge_name("")
"""Among the names that a line can see, its own edge."""


@dataclass
class Scope:
    """What is known of the names at one point of a rule."""

    unused: Iterator[int] = field(default_factory=lambda: count(HEAD_SLOT + 1))
    slots: dict[str, int] = field(default_factory=dict)
    required: list[int] = field(default_factory=lambda: [HEAD_SLOT])
    unsure: set[int] = field(default_factory=set)
    late: set[int] = field(default_factory=set)
    """The slots of `maybe` and `every` names."""
    groups: set[int] = field(default_factory=set)
    """The slots of `every` names."""

    def new_slot(self) -> int:
        return next(self.unused)

    def copy(self) -> Scope:
        sets = set(self.unsure), set(self.late), set(self.groups)
        return Scope(self.unused, dict(self.slots), list(self.required), *sets)


def resolve(pattern: ast.Pattern, scope: Scope, shared: dict[str, int] | None = None) -> list[Clause]:
    """The clauses of a pattern. `shared` gives a name the same slot in every alternative."""
    shared = {} if shared is None else shared
    clauses: list[Clause] = []
    for line in pattern:
        match line:
            case ast.Line():
                clauses.append(_find(line, scope, shared))
            case ast.Count():
                inner = scope.copy()
                inner.required = []  # Words that have a name count too.
                clauses.append(Absent(resolve(line.lines, inner), line))
            case ast.No():
                clauses.append(Absent(resolve(line.lines, scope.copy())))
            case ast.Either():
                clauses.append(_branch(line, scope, shared))
            case ast.Match():
                raise AssertionError("loading replaces 'match' with the template's lines")
            case _:
                assert_never(line)
    return clauses


def _branch(either: ast.Either, scope: Scope, shared: dict[str, int]) -> Branch:
    inner = [scope.copy() for _ in either.alternatives]
    alternatives = [resolve(a, s, shared) for a, s in zip(either.alternatives, inner, strict=True)]
    branch = Branch(scope.new_slot(), alternatives, {})
    changed = (name for each in inner for name, slot in each.slots.items() if slot != scope.slots.get(name))
    for name in dict.fromkeys(changed):
        sources = sorted({each.slots[name] for each in inner if name in each.slots})  # The newest is last.
        scope.slots[name] = slot = sources[0] if len(sources) == 1 else scope.new_slot()
        if len(sources) > 1:
            branch.merged[slot] = sources
            scope.unsure.add(slot)
            scope.late.add(slot)
        if any(name not in each.slots for each in inner):
            scope.unsure.add(slot)
    for each in inner:
        scope.required += [slot for slot in each.required if slot not in scope.required]
        scope.unsure |= each.unsure
        scope.late |= each.late
        scope.groups |= each.groups
    return branch


def _find(line: ast.Line, scope: Scope, shared: dict[str, int]) -> Find:
    name = line.name
    new = line.names_a_node and line.relation != "head" and name not in scope.slots
    if not new:
        slot = scope.slots.get(name or "", HEAD_SLOT)
    elif name:
        slot = shared.setdefault(f"{line.prefix} {name}", scope.new_slot())
    else:
        slot = scope.new_slot()
    if name:
        scope.slots[name] = slot
    mentioned = {scope.slots[other] for other in line.mentions()} - {slot} | (set() if new else {slot})
    base = scope.slots[line.of] if line.of else HEAD_SLOT
    unsure = sorted(mentioned & scope.unsure)
    waiting = bool(mentioned & scope.late)
    edge = 0
    if line.follows_an_edge:
        key = f"{line.prefix} {ast.edge_name(name or '')}"
        is_first = name and ast.edge_name(name) not in scope.slots
        edge = shared.setdefault(key, scope.new_slot()) if is_first else scope.new_slot()
        if name:
            scope.slots[ast.edge_name(name)] = edge
    slots = {**scope.slots, OWN_EDGE: edge}
    find = Find(line, slot, new, base, slots, unsure, list(scope.required), waiting, edge)
    if line.prefix:
        scope.late.update(find.own_slots)
        (scope.groups if line.prefix == "every" else scope.unsure).update(find.own_slots)
    elif new and not edge:
        scope.required.append(slot)
    return find
