"""One condition that some words fail, put into plain words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from treerewrite.authoring.probes import Probe, matches, queries, read
from treerewrite.errors import Position
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FORM, LEMMA
from treerewrite.ruleset import RuleSet
from treerewrite.trees import vocabulary
from treerewrite.trees.sentence import Sentence

_KIN = [{"NOUN", "PROPN", "PRON"}, {"VERB", "AUX"}, {"obl", "nmod"}, {"obj", "iobj"}, {"ADP", "SCONJ"}]
_THOSE = {"dep": "its dependents have", "parent": "its parent has"}
_NOUNS = {"dep": "dependent", "parent": "parent", "descendant": "descendant"}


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
    if test.field == DEPREL:
        operands = (replace(o, subtypes=True) if isinstance(o, ast.Literal) else o for o in test.operands)
        return replace(test, operands=tuple(operands))
    return replace(test, loose=True) if test.field in (FORM, LEMMA) else test


def _fixes(test: ast.Test, found: str | None) -> Iterable[ast.Test]:
    yield widened(test)
    if test.negated or not test.operands:
        return
    if any(isinstance(o, ast.Literal) and vocabulary.V2_NAMES.get(o.text) == found for o in test.operands):
        yield replace(test, operands=(ast.Literal(found or "_"),))
    if isinstance(regex := test.operands[0], ast.Regex):
        if not re.match(r"\(\?[a-z]+\)", regex.pattern):
            inner = f"(?:{regex.pattern})" if "|" in regex.pattern else regex.pattern
            for shape in ("{}.*", ".*{}"):
                yield replace(test, operands=(ast.Regex(shape.format(inner)),))
    elif test.field in (FORM, LEMMA):
        yield replace(test, field=LEMMA if test.field == FORM else FORM)


def _distance(test: ast.Test, found: str | None) -> float:
    wanted = [operand.text for operand in test.operands if isinstance(operand, ast.Literal)]
    if found is None or test.negated or test.field.kind != "column":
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
        self, line: ast.Line, tests: Iterable[ast.Test], s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        """The tests that the line's word does not pass."""
        word = names.get(line.name or "", 0)
        failed = [test for test in tests if not self.probe.holds(test, s, word, names)]
        return [self._failed(test, s, word, names) for test in failed]

    def _failed(self, test: ast.Test, s: Sentence, word: int, names: dict[str, int]) -> Obstacle:
        found = read(s, word, test.field)
        has = _has(s, word, test.field, found)
        for part in (part for operand in test.operands for part in ast.parts_of(operand)):
            if isinstance(part, ast.Copy):
                other = names[part.word]
                has += f" and {_has(s, other, part.field, read(s, other, part.field))}"
        fixed = next((fix for fix in _fixes(test, found) if self.probe.holds(fix, s, word, names)), None)
        fix = printing.test(fixed) if fixed else None
        message = f"{printing.test(test)} fails, as {has}" + (f". {fix} would match" if fix else "")
        return Obstacle(test.at, message, word, found, fix, 0 if fix else _distance(test, found))

    def misplaced(
        self, line: ast.Line, place: ast.Place, s: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        word, other = names[line.name or ""], names[place.word]
        if s.tree.stands(word, other, place.after, place.phrase, place.adjacent):
            return []
        if s.tree.stands(word, other, place.after, place.phrase, False):
            where = "is not next to"
        elif place.phrase and s.tree.stands(word, other, place.after, False, False):
            where = "is inside"
        else:
            where = "comes before" if place.after else "comes after"
        target = "the phrase of " * (place.phrase and "comes" not in where) + s.quote(other)
        message = f"'{printing.place(place)}' fails, as {s.quote(word)} {where} {target}"
        return [Obstacle(place.at, message, word, distance=0.4)]

    def missing(self, line: ast.Line, s: Sentence, names: dict[str, int]) -> Obstacle:
        """A line for which there is no word at all. `names` starts with the head."""
        shown = printing.line(replace(line, name=None) if "#" in (line.name or "") else line)
        unbound = [name for name in line.mentions() if name not in names and name != line.name]
        base = names.get(line.of or "") or next(iter(names.values()))
        tests = line.tests()
        if unbound:
            reason = f"'{unbound[0]}' names no word here"
        elif line.relation == "word":
            reason = "the sentence has no such word"
        elif line.relation == "parent" and not s.head[base]:
            reason = f"{s.quote(base)} is the root"
        else:
            reason = f"{s.quote(base)} has no such {_NOUNS[line.relation]}"
            related = s.kids[base] if line.relation == "dep" else [s.head[base]] * (line.relation == "parent")
            if tests and related:
                values = dict.fromkeys(read(s, word, tests[0].field) for word in related)
                if found := "|".join(printing.word(value) for value in values if value):
                    reason += f" ({_THOSE[line.relation]} {tests[0].field}={found})"
        # A word that passes some of the line's tests is nearer than none, and one that passes none is not.
        return Obstacle(
            line.at, f"'{shown}' fails, as {reason}", base, distance=1.6 if len(tests) > 1 else 0.9
        )

    def forbidden(self, no: ast.No, above: ast.Pattern, s: Sentence, names: dict[str, int]) -> Obstacle:
        """A `no` that fails, with the words that it found. `above` has the lines before it."""
        pattern = above + no.lines
        has_head = any(line.relation == "head" for line in ast.all_lines(above))
        if has_head and pattern not in self._queries:
            self._queries[pattern] = queries(self.file, [pattern])
        found = matches(self._queries[pattern], s, 5000) if has_head else []
        outer = {line.name for line in ast.all_lines(above)}
        same = (m for m in found if all(m[name] == names.get(name, 0) for name in m if name in outer))
        words = [w for name, w in next(same, {}).items() if name not in outer and w and isinstance(w, int)]
        shown = " ".join(
            printing.line(no).replace("{\n", "{").replace("\n}", " }").replace("\n", ";").split()
        )
        reason = f"there is {' with '.join(map(s.quote, words))}" if words else "what it forbids is so here"
        return Obstacle(no.at, f"'{shown}' fails, as {reason}", words[0] if words else 0, distance=0.3)


def _has(s: Sentence, word: int, field: ast.Field, value: str | None) -> str:
    owner = "the sentence" if field.kind == "comment" else s.quote(word)
    return f"{owner} has " + (f"no {field}" if value is None else f"{field}={printing.word(value)}")
