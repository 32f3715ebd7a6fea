"""Compiling a pattern into a search that lists its matches at one word, and a check of one at its turn."""

from collections.abc import Iterator
from typing import assert_never

from treerewrite.compiler.expressions import Expressions, address, all_of, any_of
from treerewrite.compiler.names import (
    Absent,
    Branch,
    Clause,
    Find,
    Scope,
    branches,
    match_slots,
    required_slots,
    waits,
)
from treerewrite.language import syntax as ast
from treerewrite.matcher import conditions, steps
from treerewrite.matcher.actions import Capture
from treerewrite.matcher.candidates import Candidates
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.state import HEAD_SLOT
from treerewrite.matcher.steps import Step
from treerewrite.matcher.text_tests import Regex

_SLOW_TEST = 10
"""How many tries it counts as to compare a word with another word's fields or phrase."""


class PatternCompiler:
    """For one rule. `depth` is how many loops over words lie around the part at hand."""

    def __init__(self, expressions: Expressions, scope: Scope, pool_numbers: Iterator[int]) -> None:
        self.expressions = expressions
        self.scope = scope
        self.pool_numbers = pool_numbers
        self.steps: list[Step] = []
        """The steps of all searches, as they were made."""
        self._candidates: dict[Find, Candidates] = {}

    # Listing matches

    def listing(self, clauses: list[Clause], only_first: bool) -> Step:
        head = next(c for c in clauses if isinstance(c, Find) and c.line.relation == "head")
        rest = [clause for clause in clauses if clause is not head]
        search = self._search(rest, [head], steps.ListMatch(match_slots(clauses), only_first), 0)
        return _require(self._asked(head), search)

    def _search(self, clauses: list[Clause], above: list[Clause], then: Step, depth: int) -> Step:
        """Runs `then` for each match. `above` has the clauses before these, if `maybe` names are unbound.

        What depends on such a name is put off until all required words are chosen.
        """
        puts_off = bool(above) and any(map(waits, clauses))
        depths = [depth]
        for clause in clauses:
            depths.append(depths[-1] + bool(match_slots([clause])))
        if puts_off:
            then = _require([self.check(above + clauses, depths[-1], was_listed=False)], then)
        for nth in reversed(range(len(clauses))):
            clause = clauses[nth]
            if isinstance(clause, Branch):
                then = self._alternatives(clause, above and above + clauses[:nth], then, depths[nth])
            elif puts_off and waits(clause):
                if isinstance(clause, Find) and clause.required:
                    then = self._anywhere(clause, then)
            elif isinstance(clause, Absent):
                then = _require([self._absent(clause, depths[nth])], then)
            elif clause.required:
                then = self._loop(clause, _apart(clause, clause.apart), then, depths[nth])
            elif not clause.new:
                then = _require(self._holds(clause), then)
            self.steps.append(then)
        return then

    def _alternatives(self, branch: Branch, above: list[Clause], then: Step, depth: int) -> Step:
        matched = self.scope.new_slot()
        last = steps.Matched(matched, then)
        alternatives = [self._search(each, above, last, depth) for each in branch.alternatives]
        return steps.FirstAlternative(branch.taken, matched, match_slots([branch]), alternatives)

    def _absent(self, absent: Absent, depth: int) -> Condition:
        return steps.FindsNothing(self._search(absent.clauses, [], steps.Stop(), depth))

    def _loop(self, find: Find, apart: list[Condition], then: Step, depth: int) -> Step:
        """Tries each word that stands in the line's relation, in reading order."""
        line, asked = find.line, self._asked(find) + apart
        beside = next((place for place in line.places if place.adjacent and not place.phrase), None)
        cost = _cost(line)
        loop: Step
        if beside:
            attempt = steps.Attempt(find.slot, all_of(_related(find) + asked), then, 0)
            loop = steps.TheNeighbour(find.slots[beside.word], beside.after, attempt)
        elif line.relation == "parent":
            loop = steps.TheParent(find.base, steps.Attempt(find.slot, all_of(asked), then, 0))
        elif line.relation == "dep":
            attempt = steps.Attempt(find.slot, all_of(asked), then, cost if depth > 1 else 0)
            loop = steps.EachDependent(find.base, self._candidates_of(find) if depth else None, attempt)
        elif line.relation == "descendant":
            attempt = steps.Attempt(find.slot, all_of(asked), then, cost)
            loop = steps.EachDescendant(find.base, self._candidates_of(find), attempt)
        else:
            attempt = steps.Attempt(find.slot, all_of(asked), then, cost)
            loop = steps.EachWord(self._candidates_of(find), attempt)
        return _require(_bound(find), loop)

    def _anywhere(self, find: Find, then: Step) -> Step:
        """Tries each word that could be the line's, whatever the `maybe` names turn out to be."""
        asked = [*self._own_tests(find), conditions.DiffersFrom(find.slot, find.apart)]
        attempt = steps.Attempt(find.slot, all_of(asked), then, _cost(find.line))
        return steps.EachWord(self._candidates_of(find), attempt)

    def _candidates_of(self, find: Find) -> Candidates | None:
        if find not in self._candidates and (tests := self._own_tests(find)):
            self._candidates[find] = Candidates(next(self.pool_numbers), find.slot, all_of(tests))
        return self._candidates.get(find)

    # The conditions of one line

    def _own_tests(self, find: Find) -> list[Condition]:
        """Those that look at no other word."""
        brackets = [[test for test in bracket if test.is_local()] for bracket in find.line.brackets]
        return self.expressions.brackets(brackets, find.slot, {}) if all(brackets) else []

    def _asked(self, find: Find) -> list[Condition]:
        """What the line asks of its word, apart from its relation."""
        places = [
            conditions.Stands(find.slot, find.slots[place.word], place.after, place.phrase, place.adjacent)
            for place in find.line.places
        ]
        return [*self.expressions.brackets(find.line.brackets, find.slot, find.slots), *places]

    def _holds(self, find: Find) -> list[Condition]:
        """All that the line asks of a word that is already chosen."""
        return [*_bound(find), *(_related(find) or [conditions.IsAlive(find.slot)]), *self._asked(find)]

    # Checking a match whose required words are chosen

    def check(self, clauses: list[Clause], depth: int, was_listed: bool, can_spoil: bool = True) -> Condition:
        """Binds `maybe` and `every`, and checks the conditions.

        If the match `was_listed`, those that the listing has checked are checked again only after an edit,
        and only if an edit `can_spoil` them.
        """
        required = [HEAD_SLOT, *required_slots(clauses)]
        optional: list[Find] = []

        def in_order(clauses: list[Clause]) -> list[Condition]:
            found: list[Condition] = []
            for clause in clauses:
                if isinstance(clause, Branch):
                    each = [all_of(in_order(alternative)) for alternative in clause.alternatives]
                    found.append(conditions.InTakenAlternative(clause.taken, each))
                    found += [steps.BindWhicheverIsBound(*merge) for merge in clause.merged.items()]
                elif isinstance(clause, Find) and clause.line.prefix:
                    found.append(self._bind(clause, required, optional, depth))
                    optional.append(clause)
                elif waits(clause) or not was_listed:
                    found.append(self._condition(clause, depth))
                elif can_spoil:
                    found.append(conditions.StillHolds(self._condition(clause, depth)))
            return found

        checks = in_order(clauses)
        slots = [find.slot for find in optional] + [slot for b in branches(clauses) for slot in b.merged]
        groups = [find.slot for find in optional if find.line.prefix == "every"]
        return all_of([steps.Unbind(slots, groups), *checks] if slots else checks)

    def _condition(self, clause: Find | Absent, depth: int) -> Condition:
        return self._absent(clause, depth) if isinstance(clause, Absent) else all_of(self._holds(clause))

    def _bind(self, find: Find, required: list[int], optional: list[Find], depth: int) -> Condition:
        """`optional` has the `maybe` and `every` lines above this one, whose words are taken."""
        others = [other for other in optional if other.slot != find.slot]
        apart = _apart(find, required + [other.slot for other in others if other.line.prefix == "maybe"])
        for other in others:
            if other.line.prefix == "every":
                apart.append(conditions.IsOutsideGroup(find.slot, other.slot))
        then = steps.JoinGroup(find.slot) if find.line.prefix == "every" else steps.Stop()
        return steps.Bind(find.slot, self._loop(find, apart, then, depth))

    # Named groups

    def captures(self, clauses: list[Clause], wanted: set[str]) -> list[Condition]:
        """Conditions that always hold, and that keep these groups of the pattern's regular expressions."""
        found: list[Condition] = []
        for clause in clauses:
            match clause:
                case Branch():
                    each = [all_of(self.captures(alternative, wanted)) for alternative in clause.alternatives]
                    found.append(conditions.InTakenAlternative(clause.taken, each))
                case Find():
                    for bracket in clause.line.brackets if clause.line.prefix != "every" else ():
                        if captures := _captures(bracket, clause.slot, wanted):
                            tests = self.expressions.brackets([bracket], clause.slot, clause.slots)
                            fails = conditions.Not(all_of([conditions.IsBound(clause.slot), *tests]))
                            found.append(any_of([fails, all_of(captures)]))
                case Absent():
                    pass
                case _:
                    assert_never(clause)
        return found


def _captures(bracket: tuple[ast.Test, ...], slot: int, wanted: set[str]) -> list[Condition]:
    found: list[Condition] = []
    for test in bracket:
        for operand in test.operands:
            if isinstance(operand, ast.Regex) and not test.negated:
                regex = Regex(operand.pattern)
                place = (None, str(test.field.name)) if test.field.kind == "comment" else address(test.field)
                found += [Capture(name, regex, slot, *place) for name in operand.groups if name in wanted]
    return found


def _require(asked: list[Condition], then: Step) -> Step:
    return steps.Require(all_of(asked), then) if asked else then


def _bound(find: Find) -> list[Condition]:
    return [conditions.IsBound(slot) for slot in find.unsure]


def _related(find: Find) -> list[Condition]:
    """The condition, if there is one, that the line's word stands in its relation."""
    match find.line.relation:
        case "dep":
            return [conditions.DependsOn(find.slot, find.base)]
        case "parent":
            return [conditions.DependsOn(find.base, find.slot)]
        case "descendant":
            return [conditions.IsBelow(find.slot, find.base)]
        case "head" | "word" | "sentence":
            return []
        case _:
            assert_never(find.line.relation)


def _apart(find: Find, others: list[int]) -> list[Condition]:
    """Different names are different words. A word differs from the one that it is related to anyway."""
    related = find.base if find.line.relation != "word" else None
    others = [other for other in others if other not in (related, find.slot)]
    return [conditions.DiffersFrom(find.slot, others)] if others else []


def _cost(line: ast.Line) -> int:
    slow = any(place.phrase for place in line.places) or not all(test.is_local() for test in line.tests())
    return _SLOW_TEST if slow else 1
