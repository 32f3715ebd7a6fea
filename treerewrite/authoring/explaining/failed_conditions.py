"""One condition that some words fail, put into plain words."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import takewhile

from treerewrite.authoring.explaining import facts
from treerewrite.authoring.probes import Probe, Relations, matches, queries, read
from treerewrite.compiler.names import OWN_EDGE
from treerewrite.errors import Position
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FORM, LEMMA
from treerewrite.matcher.places import stands
from treerewrite.matcher.watchers import Names
from treerewrite.ruleset import RuleSet
from treerewrite.trees import vocabulary
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE

_KIN = [{"NOUN", "PROPN", "PRON"}, {"VERB", "AUX"}, {"obl", "nmod"}, {"obj", "iobj"}, {"ADP", "SCONJ"}]
_MOST_COUNTED = 1 << 16


@dataclass(frozen=True)
class Obstacle:
    """The test or line `at` failed on `word`, which had the value `found`. The test `fix` would hold."""

    at: Position
    message: str
    word: int = 0
    found: str | None = None
    fix: str | None = None
    distance: float = 1.0
    """From 0, for a slip of spelling, up."""


def widened(test: ast.Test) -> ast.Test:
    """The test with subtypes let in, or with `~` for `=`: the two things that authors most often forget."""
    if test.negated or not test.operands or any(isinstance(o, ast.Regex) for o in test.operands):
        return test
    if test.field in (DEPREL, ast.EDGE):
        operands = (replace(o, subtypes=True) if isinstance(o, ast.Literal) else o for o in test.operands)
        return replace(test, operands=tuple(operands))
    return replace(test, loose=True) if test.field in (FORM, LEMMA) else test


def _fixes(test: ast.Test, found: str | None) -> Iterable[ast.Test]:
    yield widened(test)
    if test.negated or not test.operands:
        return
    renamed = [vocabulary.V2_NAMES.get(o.text) for o in test.operands if isinstance(o, ast.Literal)]
    if found and found in renamed:
        yield replace(test, operands=(ast.Literal(found),))
    if isinstance(regex := test.operands[0], ast.Regex):
        if not re.match(r"\(\?[a-z]+\)", regex.pattern):
            inner = f"(?:{regex.pattern})" if "|" in regex.pattern else regex.pattern
            for shape in ("{}.*", ".*{}"):
                yield replace(test, operands=(ast.Regex(shape.format(inner)),))
    elif test.field in (FORM, LEMMA):
        yield replace(test, field=LEMMA if test.field == FORM else FORM)


def _distance(test: ast.Test, found: str | None) -> float:
    wanted = [operand.text for operand in test.operands if isinstance(operand, ast.Literal)]
    if found is None or test.negated or test.field.kind not in ("column", "derived"):
        return 0.6
    if any({found, text} <= kin for text in wanted for kin in _KIN):
        return 0.5
    likeness = max((SequenceMatcher(None, found, text).ratio() for text in wanted[:20]), default=0)
    # Quite another word is further off than the right word in the wrong place.
    return 1 - likeness if likeness > 0.75 else 1.5 if test.field in (FORM, LEMMA) else 1.0


class Inspector:
    def __init__(self, file: ast.RuleFile) -> None:
        self.file = file
        self.probe = Probe(file)
        self._queries: dict[ast.Pattern, RuleSet] = {}

    def failed(
        self,
        line: ast.Line,
        tests: Iterable[ast.Test],
        s: Sentence,
        names: dict[str, int],
        lines: ast.Pattern,
    ) -> list[Obstacle]:
        """The tests that the line's word does not pass. `lines` is the pattern that the line is in."""
        word, tests = names.get(line.name or "", 0), list(tests)
        relations: dict[str, str] = {}
        for above in takewhile(lambda each: each is not line, lines):
            if isinstance(above, ast.Line) and above.follows_an_edge and above.name in names:
                relations[ast.edge_name(above.name)] = self._relation(above, s, names, relations)
        if line.follows_an_edge:
            own = self._relation(line, s, names, relations)
            relations |= {OWN_EDGE: own, ast.edge_name(line.name or ""): own}
        failed = [test for test in tests if not self.probe.holds(test, s, word, names, relations)]
        return [self._failed(test, line, s, names, relations) for test in failed]

    def _relation(self, line: ast.Line, s: Sentence, names: dict[str, int], relations: Relations) -> str:
        """Of the edges between two nodes, the one that fits best. A match does not say which it took."""
        word = names[line.name or ""]
        tests = [test for test in line.tests() if test.field == ast.EDGE]
        tests = [test for test in tests if all(copy.word in names for copy in test.copies())]

        def misfit(relation: str) -> tuple[int, float]:
            own = {**relations, OWN_EDGE: relation}
            failed = [test for test in tests if not self.probe.holds(test, s, word, names, own)]
            return len(failed), sum(_distance(test, relation) for test in failed)

        edges = facts.edges_at(s, _base(line, names), line.relation == "edep")
        return min((relation for end, relation in edges if end == word), key=misfit, default="")

    def _failed(
        self, test: ast.Test, line: ast.Line, s: Sentence, names: dict[str, int], relations: Relations
    ) -> Obstacle:
        word = names.get(line.name or "", 0)
        found: str | None
        if test.field == ast.EDGE:
            found, ends = relations[OWN_EDGE], [s.quote(_base(line, names)), s.quote(word)]
            ends = ends if line.relation == "edep" else ends[::-1]
            said = [f"the edge from {ends[0]} to {ends[1]} is {printing.word(found)}"]
        else:
            found = read(s, word, test.field)
            said = [facts.has(s, word, test.field, is_there=test.negated and not test.operands)]
        for part in (part for operand in test.operands for part in ast.parts_of(operand)):
            if isinstance(part, ast.Call) and part.table in self.file.tables:
                value = self.probe.value(part, s, names, relations)
                said.append(
                    f"{printing.operand(part)} " + (f"is {printing.word(value)}" if value else "has no entry")
                )
            elif isinstance(part, ast.Copy) and part.field == ast.EDGE:
                relation = relations.get(ast.edge_name(part.word), "")
                said.append(f"{printing.operand(part)} is {printing.word(relation)}")
            elif isinstance(part, ast.Copy):
                said.append(facts.has(s, names[part.word], part.field))
            elif isinstance(part, ast.CommentValue):
                said.append(facts.has(s, 0, part.field))
        fixes = (fix for fix in _fixes(test, found) if self.probe.holds(fix, s, word, names, relations))
        fix = next(map(printing.test, fixes), None)
        message = f"{printing.test(test)} fails, as {' and '.join(said)}" + (
            f". {fix} would match" if fix else ""
        )
        return Obstacle(test.at, message, word, found, fix, 0 if fix else _distance(test, found))

    def misplaced(
        self, line: ast.Line, place: ast.Place, s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        word, other = names[line.name or ""], names[place.word]
        if stands(s, word, other, place.after, place.phrase, place.reach):
            return []
        if stands(s, word, other, place.after, place.phrase, 0):
            where = "is not next to" if place.reach == 1 else f"is more than {place.reach} words away from"
        elif place.phrase and stands(s, word, other, place.after, False, 0):
            where = "is inside"
        else:
            where = "comes before" if place.after else "comes after"
        target = "the phrase of " * (place.phrase and "comes" not in where) + s.quote(other)
        message = f"'{printing.place(place)}' fails, as {s.quote(word)} {where} {target}"
        return [Obstacle(place.at, message, word, distance=0.4)]

    def not_at_end(
        self, line: ast.Line, end: ast.Extreme, s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        word, top = names[line.name or ""], names.get(end.word or "", 0)
        if s.tree.heads[top] == GONE and top:
            reason = f"{s.quote(top)} has no phrase"
        elif (extreme := (s.phrase(top) if top else s.order)[-1 if end.last else 0]) != word:
            reason = f"that is {s.quote(extreme)}, and not {s.quote(word)}"
        else:
            return []
        return [Obstacle(end.at, f"'{printing.extreme(end)}' fails, as {reason}", word, distance=0.4)]

    def not_nearest(
        self, line: ast.Line, above: ast.Pattern, s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        """A word that would do, if `nearest` did not take another. `above` has the lines before this one."""
        name = line.name or ""
        nearest = (self._again(above, (line,), s, names) or {}).get(name)
        if not isinstance(nearest, int) or nearest in (0, names[name]):
            return []
        message = (
            f"'nearest' takes {s.quote(nearest)}, which the later lines do not fit. "
            f"They fit {s.quote(names[name])}, but have no say in the choice"
        )
        return [Obstacle(line.at, message, nearest, distance=0.2)]

    def missing(self, line: ast.Line, s: Sentence, names: dict[str, int]) -> Obstacle:
        """A line for which there is no word at all."""
        shown = printing.line(replace(line, name=None) if "#" in (line.name or "") else line)
        unbound = [name for name in line.mentions() if name not in names and name != line.name]
        base = _base(line, names)
        reason = f"'{unbound[0]}' names no word here" if unbound else facts.why_none(line, s, base)
        # A word that passes some of the line's tests is nearer than none, and one that passes none is not.
        distance = 1.6 if len(line.tests()) > 1 or line.relation == "token" or line.follows_an_edge else 0.9
        return Obstacle(line.at, f"'{shown}' fails, as {reason}", base, distance=distance)

    def forbidden(self, no: ast.No, above: ast.Pattern, s: Sentence, names: dict[str, int]) -> Obstacle:
        """A `no` that fails, with the words that it found. `above` has the lines before it."""
        outer = {line.name for line in ast.all_lines(above)}
        found = self._again(above, no.lines, s, names) or {}
        words = [w for name, w in found.items() if name not in outer and w and isinstance(w, int)]
        lines = list(ast.all_lines(no.lines))
        if words:
            reason = f"there is {' with '.join(map(s.quote, words))}"
        elif all(line.relation == "chance" for line in lines):
            reason = "the draw holds here" if self.file.seed is not None else "'chance' always holds in tests"
        elif len(lines) == 1 and not lines[0].names_a_node and (held := self._held(lines[0], s, names)):
            reason = " and ".join(facts.has(s, 0, t.field, not t.negated) for t in held)
        else:
            reason = "what it forbids is so here"
        return Obstacle(
            no.at, f"'{_on_one_line(no)}' fails, as {reason}", words[0] if words else 0, distance=0.3
        )

    def _held(self, line: ast.Line, s: Sentence, names: dict[str, int]) -> tuple[ast.Test, ...]:
        """A bracket of tests on comments that holds, if none of them needs a word."""
        plain = (bracket for bracket in line.brackets if not any(test.copies() for test in bracket))
        return next((b for b in plain if all(self.probe.holds(test, s, 0, names) for test in b)), ())

    def miscounted(
        self, count: ast.Count, above: ast.Pattern, s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        def is_at_most(number: int) -> bool:
            return self._again(above, (replace(count, comparison="<=", number=number),), s, names) is not None

        most = 2
        while most < _MOST_COUNTED and not is_at_most(most):
            most *= 4
        found = bisect_left(range(most + 1), True, key=is_at_most)
        if found <= most and count.allows(found):
            return []
        reason = f"the count is {found}" if found <= most else "the count is another"
        if not found and any(x.follows_an_edge for x in ast.all_lines(count.lines)) and not s.graph().exists:
            reason = facts.NO_GRAPH
        message = f"'{_on_one_line(count)}' fails, as {reason}"
        return [Obstacle(count.at, message, found=str(found), distance=0.3 + abs(found - count.number) / 100)]

    def _again(
        self, above: ast.Pattern, more: ast.Pattern, s: Sentence, names: dict[str, int]
    ) -> Names | None:
        """A match of these lines and some more, in which the lines above have the words that they had."""
        if not any(line.relation == "head" for line in ast.all_lines(above)):
            return None
        if above + more not in self._queries:
            self._queries[above + more] = queries(self.file, [above + more])
        outer = {line.name for line in ast.all_lines(above)}

        def is_same(match: Names) -> bool:
            return all(match[name] == names.get(name, 0) for name in match if name in outer)

        return next(iter(matches(self._queries[above + more], s, 1, is_same)), None)


def _base(line: ast.Line, names: dict[str, int]) -> int:
    """The word that a line is relative to. `names` starts with the head."""
    return names.get(line.of or "") or next(iter(names.values()))


def _on_one_line(no: ast.No) -> str:
    return " ".join(printing.line(no).replace("{\n", "{").replace("\n}", " }").replace("\n", ";").split())
