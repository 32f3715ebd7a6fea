"""A pattern with its names resolved: which variable each line binds, and which others it must differ from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from treerewrite.compiler.code import Code, any_of
from treerewrite.language import syntax as ast

HEAD = "w0"


@dataclass
class Find:
    """A line. `words` has the names that it can see; `new` is false where it only tests a known word."""

    line: ast.Line
    word: str
    new: bool
    base: str
    words: dict[str, str]
    unsure: list[str]
    """The variables that it mentions and that may be unbound."""
    apart: list[str]
    """The required words above it."""
    waits: bool
    """It mentions a `maybe` name, so it can be judged only once that is bound."""

    @property
    def required(self) -> bool:
        return self.new and not self.line.prefix


@dataclass
class Absent:
    steps: "list[Step]"


@dataclass
class Branch:
    """`either`. The variable `taken` says which alternative matched."""

    taken: str
    alternatives: "list[list[Step]]"


Step = Find | Absent | Branch


def finds(steps: list[Step], absent: bool = False) -> Iterator[Find]:
    """The lines at any depth; those under `no` only if asked."""
    for step in steps:
        if isinstance(step, Find):
            yield step
        elif isinstance(step, Branch):
            for alternative in step.alternatives:
                yield from finds(alternative, absent)
        elif absent:
            yield from finds(step.steps, absent)


def head_lines(steps: list[Step]) -> list[Find]:
    """The lines that every match's head must satisfy."""
    return [s for s in steps if isinstance(s, Find) and s.word == HEAD and s.line.relation != "sentence"]


def waits(step: Step) -> bool:
    """Whether a condition in this step depends on a `maybe` name."""
    return any(find.waits and not find.line.prefix for find in finds([step], absent=True))


def required_words(steps: list[Step]) -> list[str]:
    return list(dict.fromkeys(find.word for find in finds(steps) if find.required))


def match_variables(steps: list[Step]) -> list[str]:
    """The variables that make up a match: its required words, and the alternatives taken."""
    found: list[str] = []
    for step in steps:
        if isinstance(step, Branch):
            found += [step.taken, *(name for each in step.alternatives for name in match_variables(each))]
        elif isinstance(step, Find) and step.required:
            found.append(step.word)
    return list(dict.fromkeys(found))


@dataclass
class Scope:
    words: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=lambda: [HEAD])
    unsure: set[str] = field(default_factory=set)
    late: set[str] = field(default_factory=set)
    """The variables of `maybe` and `every` names."""
    groups: set[str] = field(default_factory=set)
    """The variables of `every` names, which hold lists."""

    def copy(self) -> "Scope":
        return Scope(
            dict(self.words), list(self.required), set(self.unsure), set(self.late), set(self.groups)
        )


def resolve(
    pattern: ast.Pattern, scope: Scope, code: Code, shared: dict[str, str] | None = None
) -> list[Step]:
    """The steps of a pattern. `shared` gives a name the same variable in every alternative."""
    shared = {} if shared is None else shared
    steps: list[Step] = []
    for line in pattern:
        if isinstance(line, ast.Line):
            steps.append(_find(line, scope, code, shared))
        elif isinstance(line, ast.No):
            steps.append(Absent(resolve(line.lines, scope.copy(), code)))
        elif isinstance(line, ast.Either):
            inner = [scope.copy() for _ in line.alternatives]
            alternatives = [
                resolve(a, s, code, shared) for a, s in zip(line.alternatives, inner, strict=True)
            ]
            steps.append(Branch(code.fresh("taken"), alternatives))
            for name in [name for each in inner for name in each.words if name not in scope.words]:
                # One that is required in one alternative and optional in another has two variables.
                variables = sorted({each.words[name] for each in inner if name in each.words})
                scope.words[name] = word = any_of(variables)
                if len(variables) > 1:
                    scope.unsure.add(word)
                    scope.late.add(word)
            for each in inner:
                scope.required += [word for word in each.required if word not in scope.required]
                scope.unsure |= each.unsure
                scope.late |= each.late
                scope.groups |= each.groups
            scope.unsure |= {
                word for name, word in scope.words.items() if any(name not in s.words for s in inner)
            }
    return steps


def _find(line: ast.Line, scope: Scope, code: Code, shared: dict[str, str]) -> Find:
    name = line.name
    new = line.relation not in ("head", "sentence") and name not in scope.words
    if not new:
        word = scope.words.get(name or "", HEAD)
    else:
        word = shared.setdefault(f"{line.prefix} {name}", code.fresh("w")) if name else code.fresh("w")
    if name:
        scope.words[name] = word
    mentioned = {scope.words[other] for other in line.mentions()} - {word} | (set() if new else {word})
    base = scope.words[line.of] if line.of else HEAD
    unsure = sorted(mentioned & scope.unsure)
    find = Find(
        line, word, new, base, dict(scope.words), unsure, list(scope.required), bool(mentioned & scope.late)
    )
    if find.required:
        scope.required.append(word)
    elif new:
        scope.late.add(word)
        (scope.groups if line.prefix == "every" else scope.unsure).add(word)
    return find
