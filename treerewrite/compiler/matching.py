"""Code that lists a pattern's matches at one word, and that checks one again at its turn."""

import re
from collections.abc import Callable
from contextlib import ExitStack

from treerewrite.compiler.code import Code, all_of
from treerewrite.compiler.expressions import Expressions, is_local
from treerewrite.compiler.names import (
    HEAD,
    Absent,
    Branch,
    Find,
    Step,
    finds,
    match_variables,
    required_words,
    waits,
)
from treerewrite.compiler.runtime import MAX_MATCHES, MAX_TRIED
from treerewrite.language import syntax as ast

_MANY = 16
_SLOW_TEST = 10
"""How many tries it counts as to compare a word with another word's fields or phrase."""


def as_tuple(variables: list[str]) -> str:
    return variables[0] if len(variables) == 1 else f"({', '.join(variables)})"


def _related(find: Find) -> list[str]:
    """The condition, if there is one, that the line's word stands in its relation."""
    word, base = find.word, find.base
    return {
        "dep": [f"head[{word}] == {base}"],
        "parent": [f"head[{base}] == {word}"],
        "descendant": [f"s.is_below({word}, {base})"],
    }.get(find.line.relation, [])


class Matching:
    """Everything is written inside a loop, and a condition that fails is a `continue`."""

    def __init__(self, code: Code, expressions: Expressions) -> None:
        self.code = code
        self.expressions = expressions
        self.pools: dict[int, str] = {}
        self.loops = 0
        self.scanned: set[int] = set()
        """The lines, by identity, whose local tests are known to hold."""

    def local_tests(self, find: Find, word: str) -> list[str]:
        """The line's conditions that look at no other word."""
        line = find.line
        if len(line.brackets) == 1:
            return self.expressions.tests(list(filter(is_local, line.brackets[0])), word, {})
        return self.expressions.brackets(line, word, {}) if all(map(is_local, line.tests())) else []

    def conditions(self, find: Find) -> list[str]:
        """What the line asks of its word, apart from its relation."""
        word = find.word
        found = self.expressions.brackets(find.line, word, find.words)
        if id(find) in self.scanned:
            found = [test for test in found if test not in self.local_tests(find, word)]
        for place in find.line.places:
            other = find.words[place.word]
            if place.phrase or place.adjacent:
                found.append(f"stands(s, {word}, {other}, {place.after}, {place.phrase}, {place.adjacent})")
            else:
                found.append(f"rank[{word}] {'>' if place.after else '<'} rank[{other}]")
        return found

    def holds(self, find: Find, there: bool) -> list[str]:
        """All that the line asks of a word that is already chosen, and perhaps known not to be deleted."""
        alive = [] if there else [f"head[{find.word}] >= 0"]
        return [*find.unsure, *(_related(find) or alive), *self.conditions(find)]

    def _apart(self, find: Find, others: list[str]) -> list[str]:
        related = find.base if find.line.relation != "word" else None
        return [f"{find.word} != {other}" for other in others if other not in (related, find.word)]

    def _open_loop(self, find: Find, stack: ExitStack, anywhere: bool = False) -> None:
        """Start a loop over the words that stand in the line's relation, in reading order."""
        line, base, code = find.line, find.base, self.code
        relation = "word" if anywhere else line.relation
        code.at = line.at
        source = self.pools.get(id(find)) or {
            "dep": f"kids[{base}]",
            "parent": f"((head[{base}],) if head[{base}] else ())",
            "descendant": f"s.descendants({base})",
            "word": "s.order",
        }[relation]  # fmt: skip
        beside = next((place for place in line.places if place.adjacent and not place.phrase), None)
        if beside and not anywhere:
            source = f"neighbour(s, {find.words[beside.word]}, {beside.after})"
        elif relation != "parent" and (self.loops > 1 or relation != "dep"):
            slow = any(place.phrase for place in line.places) or not all(map(is_local, line.tests()))
            code.line(f"tried += len(pool := {source})" + f" * {_SLOW_TEST}" * slow)
            code.line(f"if tried > {MAX_TRIED}: too_many_tried()")
            source = "pool"
        stack.enter_context(code.block(f"for {find.word} in {source}"))
        if source.startswith("neighbour"):
            code.skip_unless(_related(find))
        self.loops += 1
        stack.callback(self._close_loop)

    def _close_loop(self) -> None:
        self.loops -= 1

    def narrow(self, steps: list[Step]) -> None:
        """If the head has many dependents, sift them once for each line that would do so for every match."""
        first = next((n for n, step in enumerate(steps) if match_variables([step])), len(steps))
        for step in steps[first + 1 :]:
            find = step.steps[0] if isinstance(step, Absent) else step
            if isinstance(find, Find) and find.required and find.line.relation == "dep" and find.base == HEAD:
                pool = self.pools[id(find)] = self.code.fresh("pool")
                with self.code.block(f"if len({pool} := kids[{HEAD}]) > {_MANY}"):
                    self.code.line(f"{pool} = []")
                    with self.code.block(f"for w in kids[{HEAD}]"):
                        self.code.line(f"if {all_of(self.local_tests(find, 'w'))}: {pool}.append(w)")

    def collect(
        self, steps: list[Step], above: list[Step], into: str, variables: list[str], first: bool
    ) -> None:
        """Append each match to the list `into`, or only the first."""

        def keep() -> None:
            self.code.line(f"{into}.append({as_tuple(variables)})")
            if self.loops > 1:
                self.code.line(f"if len({into}) > {MAX_MATCHES}: too_many_matches()")

        self._search(steps, above, keep, into if first else None)

    def _search(
        self, steps: list[Step], above: list[Step], found: Callable[[], None], stop: str | None
    ) -> None:
        """Run `found` for each match, until the variable `stop` is true. Nothing here leaves a loop outside.

        `above` has the steps before these, if `maybe` names are still unbound.
        """
        code = self.code
        with ExitStack() as stack:
            loops = 0

            def looping() -> None:
                """Call before opening a loop."""
                nonlocal loops
                if loops and stop:
                    stack.callback(code.line, f"if {stop}: break")
                loops += 1

            def skip_unless(conditions: list[str]) -> None:
                if loops:
                    code.skip_unless(conditions)
                else:
                    stack.enter_context(code.only_if(conditions))

            later = bool(above) and any(map(waits, steps))
            for nth, step in enumerate(steps):
                if isinstance(step, Branch):
                    taken = self._alternatives(step, above and above + steps[:nth])
                    looping()
                    stack.enter_context(code.block(f"for {as_tuple(match_variables([step]))} in {taken}"))
                    self.loops += 1
                    stack.callback(self._close_loop)
                elif isinstance(step, Absent):
                    if not (later and waits(step)):
                        skip_unless([f"not {self._exists(step)}"])
                elif step.required:
                    vague = later and step.waits
                    skip_unless([] if vague else step.unsure)
                    looping()
                    self._open_loop(step, stack, anywhere=vague)
                    tests = self.local_tests(step, step.word) if vague else self.conditions(step)
                    apart = (
                        [f"{step.word} != {other}" for other in step.apart]
                        if vague
                        else self._apart(step, step.apart)
                    )
                    code.skip_unless(tests + apart)
                elif not step.new and not (later and step.waits):
                    skip_unless(self.holds(step, there=True))
            if later:
                if not loops:
                    looping()
                    stack.enter_context(code.block("for _ in (0,)"))
                self.verify(above + steps, None)
            found()
            if stop and loops:
                code.line("break")

    def _alternatives(self, branch: Branch, above: list[Step]) -> str:
        """List the matches of the first alternative that has any, and give the list's name."""
        into, variables = self.code.fresh("found"), match_variables([branch])
        self.code.line(f"{into} = []")
        for nth, steps in enumerate(branch.alternatives, 1):
            with self.code.only_if([f"not {into}"] * (nth > 1)):
                self.code.line(f"{' = '.join(variables)} = 0")
                self.code.line(f"{branch.taken} = {nth}")
                self.collect(steps, above, into, variables, first=False)
        return into

    def _exists(self, absent: Absent) -> str:
        hit = self.code.fresh("hit")
        self.code.line(f"{hit} = False")
        self._search(absent.steps, [], lambda: self.code.line(f"{hit} = True"), hit)
        return hit

    def verify(self, steps: list[Step], stale: str | None) -> None:
        """With the required words chosen, bind `maybe` and `every` and check the conditions.

        Those that listing has checked are checked again only if the condition `stale` holds.
        """
        self.pools, pools = {}, self.pools
        required = [HEAD, *required_words(steps)]
        for find in finds(steps):
            if find.new and find.line.prefix:
                self.code.line(f"{find.word} = {'[]' if find.line.prefix == 'every' else 0}")
        self._verify(steps, stale, required, [])
        self.pools = pools

    def _verify(self, steps: list[Step], stale: str | None, required: list[str], bound: list[Find]) -> None:
        code = self.code
        for step in steps:
            if isinstance(step, Branch):
                for nth, alternative in enumerate(step.alternatives, 1):
                    with code.block(f"if {step.taken} == {nth}"):
                        self._verify(alternative, stale, required, bound)
            elif isinstance(step, Find) and step.line.prefix:
                self._bind(step, required, bound)
                bound.append(step)
            elif stale != "False" or waits(step):
                with code.only_if([stale] if stale and not waits(step) else []):
                    code.skip_unless(
                        [f"not {self._exists(step)}"]
                        if isinstance(step, Absent)
                        else self.holds(step, there=not stale)
                    )

    def _bind(self, find: Find, required: list[str], bound: list[Find]) -> None:
        code, word, every = self.code, find.word, find.line.prefix == "every"
        others = [other for other in bound if other.word != word]
        apart = self._apart(find, required + [other.word for other in others if other.line.prefix == "maybe"])
        apart += [f"{word} not in {other.word}" for other in others if other.line.prefix == "every"]
        code.line(f"chosen = {'[]' if every else 0}")
        with code.only_if(find.unsure), ExitStack() as stack:
            self._open_loop(find, stack)
            take = f"chosen.append({word})" if every else f"chosen = {word}; break"
            code.line(f"if {all_of(self.conditions(find) + apart)}: {take}")
        code.line(f"{word} = chosen")

    def capture(self, steps: list[Step], wanted: set[str]) -> None:
        """Put these named groups of the pattern's regular expressions into variables."""
        groups = self.expressions.groups = {name: self.code.fresh("group") for name in sorted(wanted)}
        if groups:
            self.code.line(f"{' = '.join(groups.values())} = None")
            self._capture(steps)

    def _capture(self, steps: list[Step]) -> None:
        code, expressions = self.code, self.expressions
        for step in steps:
            if isinstance(step, Branch):
                for nth, alternative in enumerate(step.alternatives, 1):
                    with code.block(f"if {step.taken} == {nth}"):
                        self._capture(alternative)
            if not isinstance(step, Find) or step.line.prefix == "every":
                continue
            for bracket in step.line.brackets:
                holds = [step.word, *expressions.tests(list(bracket), step.word, step.words)]
                regexes = [
                    (t, o) for t in bracket if not t.negated for o in t.operands if isinstance(o, ast.Regex)
                ]
                for test, regex in regexes:
                    pattern, cells = re.compile(regex.pattern), expressions.cells(test.field, step.word)
                    for name in sorted(expressions.groups.keys() & pattern.groupindex.keys()):
                        group = expressions.groups[name]
                        value = f"captured({code.constant(pattern)}, {code.constant(str(name))}, {cells})"
                        code.line(f"if {group} is None and {all_of(holds)}: {group} = {value}")
