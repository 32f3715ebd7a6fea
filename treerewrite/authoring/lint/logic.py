"""Tests and lines that contradict each other."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from treerewrite.authoring.lint.labels import own_templates
from treerewrite.authoring.testing.generator.domains import Domain, Domains, takes_subtypes
from treerewrite.authoring.testing.generator.word_fields import is_root
from treerewrite.errors import Position
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks

Bracket = tuple[ast.Test, ...]


def check_logic(file: ast.RuleFile, remarks: Remarks) -> set[str]:
    """Gives the names of the rules that it found fault with."""
    domains = Domains(file)
    faulty = set()
    for rule in file.rules + own_templates(file):
        logic = _Logic(domains, remarks)
        logic.check(rule.pattern)
        if logic.faulty:
            faulty.add(str(rule.name))
    return faulty


def _is_listed(domain: Domain) -> bool:
    """Whether `values` would have a value if there were one."""

    def has_regex(test: ast.Test) -> bool:
        return any(isinstance(operand, ast.Regex) for operand in test.operands)

    tests = [test for test in domain.tests if test.operands]
    if any(not (test.negated or test.loose or has_regex(test)) for test in tests):
        subtypes = any(takes_subtypes(test, operand) for test in tests for operand in test.operands)
        return not (subtypes and any(map(has_regex, tests)))
    return not any(map(has_regex, tests)) and len({test.loose for test in tests}) < 2


def _owner(field: ast.Field) -> str:
    return (
        "edge"
        if field == ast.EDGE
        else {"comment": "sentence", "document": "document"}.get(field.kind, "word")
    )


def _banned(line: ast.No) -> list[ast.Line]:
    """The line of a `no` that forbids any word with its relation and tests, wherever that stands."""
    only = line.lines[0] if len(line.lines) == 1 and not isinstance(line, ast.Count) else None
    if not isinstance(only, ast.Line) or only.relation == "chance":
        return []
    return [] if only.name or only.places or only.extremes else [only]


class _Logic:
    def __init__(self, domains: Domains, remarks: Remarks) -> None:
        self.domains = domains
        self.remarks = remarks
        self.faulty = False

    def error(self, at: Position, message: str) -> None:
        self.faulty = True
        self.remarks.error(at, message)

    def check(self, pattern: ast.Pattern) -> None:
        required = [line for line in pattern if isinstance(line, ast.Line) and not line.prefix]
        for line in ast.all_lines(pattern):
            for bracket in line.brackets:
                self.together([bracket], needed=line in required and len(line.brackets) == 1)
            self.alternatives(line)
            if line.relation in ("dep", "descendant") and (test := self.root_test(line)):
                self.error(
                    test.at,
                    f"a {line.relation} has a head, so it is never the root. Use a 'head' or 'word' line",
                )
        if not self.faulty:
            self.words(required)
            self.order(required)
            self.shadows(pattern)

    def together(self, brackets: list[Bracket], needed: bool) -> None:
        """Report tests on one field of one word that no value passes."""
        # Each line has an edge of its own, so the tests of two lines on `edge` are not about one thing.
        edges = [self.domains.of_edge(brackets[0])] if len(brackets) == 1 else []
        for domain in [*self.domains.of(brackets).values(), *edges]:
            field, tests, lists = domain.field, domain.tests, self.domains.file.lists
            positive = [test for test in tests if test.operands and not test.negated]
            empty = [
                test
                for test in positive
                if all(isinstance(o, ast.ListName) and not lists[o.name] for o in test.operands)
            ]
            if empty and needed:
                self.faulty = True
                self.remarks.warning(
                    empty[0].at, f"{printing.test(empty[0])} never holds, as the word list is empty"
                )
            if empty or len(tests) < 2 or not _is_listed(domain):
                continue
            shown = " and ".join(map(printing.test, tests))
            either = "|".join(printing.operand(operand) for test in positive for operand in test.operands)
            is_plain = len(positive) == len(tests) and all(test.field == field for test in tests)
            advice = f". For one or the other, write {field}={either}" * is_plain
            if not domain.values:
                self.error(
                    tests[-1].at, f"no {_owner(field)} can have both {shown}{advice * (len(brackets) == 1)}"
                )
            elif (
                all(value and "," in value for value in domain.values) and field.kind == "feature" and advice
            ):
                self.remarks.warning(
                    tests[-1].at, f"{shown} hold only for {field}={domain.values[0]}{advice}"
                )

    def alternatives(self, line: ast.Line) -> None:
        """`[upos!=A] or [upos!=B]` is how "neither" is said aloud."""
        lone = [b[0] for b in line.brackets if len(b) == 1 and b[0].negated and b[0].field.kind == "column"]
        if len(lone) == 2 and lone[0].field == lone[1].field and lone[0].operands and lone[1].operands:
            both = ast.Test(lone[0].field, lone[0].operands + lone[1].operands, True, lone[0].loose)
            if len(set(both.operands)) == len(both.operands):
                message = (
                    f"every word passes one of these brackets. For neither, write [{printing.test(both)}]"
                )
                self.remarks.error(lone[1].at, message)

    def root_test(self, line: ast.Line) -> ast.Test | None:
        """The test that makes a line's word the root, if it must be."""
        domains = [self.domains.of([bracket]).get("deprel") for bracket in line.brackets]
        rooted = [d for d in domains if d and d.closed and d.values and all(map(is_root, d.values))]
        return rooted[0].tests[0] if rooted and len(rooted) == len(domains) else None

    def words(self, required: list[ast.Line]) -> None:
        """Look at all the lines about one word together."""
        head = next((line.name for line in required if line.relation == "head" and line.name), "")
        about: dict[str, list[ast.Line]] = {}
        for line in required:
            if line.name or line.relation == "head":
                about.setdefault(line.name or head, []).append(line)
        for lines in about.values():
            if len(brackets := [line.brackets[0] for line in lines if len(line.brackets) == 1]) > 1:
                self.together(brackets, needed=False)
        parents: dict[str, ast.Line] = {}
        for line in (line for line in required if line.relation == "parent"):
            base = line.of or head
            if any(map(self.root_test, about.get(base, ()))):
                self.error(line.at, f"{f'{base!r}' if base else 'the head'} is the root, so it has no parent")
            first = parents.setdefault(base, line)
            if first is not line and (first.name != line.name or not line.name):
                advice = "For the parent of that word, add 'of' and its name"
                self.error(line.at, f"a word has one parent, and line {first.at.line} has taken it. {advice}")

    def order(self, required: list[ast.Line]) -> None:
        sorter: TopologicalSorter[str] = TopologicalSorter()
        places: dict[tuple[str, str], ast.Place] = {}
        for line in required:
            name = line.name or f"the word of line {line.at.line}"
            for place in line.places:
                first, second = (place.word, name) if place.after else (name, place.word)
                sorter.add(second, first)
                places[first, second] = place
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = error.args[1]
            last = max(places[pair].at for pair in pairwise(cycle))
            self.error(last, f"the positions contradict each other: {' before '.join(cycle)}")

    def shadows(self, pattern: ast.Pattern) -> None:
        """A `no` line spares only the words that are named above it."""
        bans: list[ast.Line] = []
        named: set[str | None] = set()
        for line in pattern:
            if isinstance(line, ast.No):
                bans += _banned(line)
            elif isinstance(line, ast.Line) and (not line.name or line.name not in named):
                for ban in bans:
                    banned = all(
                        any(set(ban_bracket) <= set(bracket) for ban_bracket in ban.brackets or [()])
                        for bracket in line.brackets or [()]
                    )
                    if banned and (ban.relation, ban.of) == (line.relation, line.of):
                        advice = " To forbid only other such words, move the 'no' line below this one"
                        advice *= line.names_a_node and not line.follows_an_edge
                        self.error(line.at, f"the 'no' on line {ban.at.line} forbids this word.{advice}")
            named.update(each.name for each in ast.all_lines((line,)) if not isinstance(line, ast.No))
