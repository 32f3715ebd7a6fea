"""Why a pattern does not match: the fewest conditions that would have to go, and the values found instead.

Nothing here matches by itself. It compiles the pattern with conditions left out, and sees what matches then.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from treerewrite.authoring.explaining.failed_conditions import Inspector, Obstacle
from treerewrite.authoring.probes import matches, queries
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.matcher.watchers import Names
from treerewrite.ruleset import RuleSet
from treerewrite.trees.sentence import Sentence

_MAX_READINGS = 32
_MAX_SENTENCES = 40
"""How many sentences a relaxed pattern is followed into."""

Flat = tuple[ast.Line | ast.No, ...]


@dataclass(frozen=True)
class Miss:
    """Words that come near to matching, and what stops them. Names are of words in `sentence`."""

    sentence: Sentence
    names: dict[str, int]
    obstacles: tuple[Obstacle, ...]

    def __str__(self) -> str:
        return "; ".join(obstacle.message for obstacle in self.obstacles)


class _Condition(NamedTuple):
    """A line's word, a whole `no`, a test, a position, `nearest`, or all the brackets of a line with `or`."""

    line: int
    part: ast.Test | ast.Place | ast.Extreme | Literal["nearest"] | tuple[tuple[ast.Test, ...], ...] | None


class _Pin(NamedTuple):
    """A name that must stand for this word."""

    name: str
    word: int

    def holds(self, names: Names) -> bool:
        return names.get(self.name) == self.word


def nearest_misses(
    file: ast.RuleFile,
    pattern: ast.Pattern,
    sentences: Sequence[Sentence],
    count: int = 3,
    word: int | None = None,
) -> list[Miss]:
    """The nearest first, and no two for the same condition. The pattern must match no sentence.

    With `word`, only the misses that have that word count, and the pattern may match elsewhere.
    """
    inspector = Inspector(file)
    readings = [
        _Reading(file, flat, sentences, inspector, pin)
        for flat in islice(_flatten(pattern), _MAX_READINGS)
        for pin in ([_Pin(name, word) for name in _required(flat)] if word else [None])
    ]
    for reading in readings:
        if hits := reading.hits(frozenset()):
            return [Miss(hits[0][0], _shown(_bound(hits[0][1])), (_whole_obstacle(pattern, reading),))]
    found = [ranked for reading in readings for ranked in reading.misses_by_one()]
    found = found or [ranked for reading in readings for ranked in reading.miss_by_several()]
    found.sort(key=lambda ranked: ranked[0])
    different: dict[object, Miss] = {}
    for _, miss in found:
        if len(miss.obstacles) == len(found[0][1].obstacles):
            different.setdefault(miss.obstacles[0].at, miss)
    return list(different.values())[:count]


def _whole_obstacle(pattern: ast.Pattern, reading: _Reading) -> Obstacle:
    """What stops a pattern though words meet all the conditions of one reading."""
    for nth, line in enumerate(reading.lines):
        if _is_chance(line) and not reading.finds(reading.lines[: nth + 1] + _certain(reading.lines[nth:])):
            message = f"the words fit, but the draw of '{printing.line(line)}' is against them"
            return Obstacle(line.at, f"{message}. Another --seed draws anew")
    either = next((line for line in pattern if isinstance(line, ast.Either)), pattern[0])
    message = "only a later alternative fits the other lines, but 'either' takes the first that matches"
    return Obstacle(either.at, message)


def _is_chance(line: ast.Line | ast.No) -> bool:
    return isinstance(line, ast.Line) and line.relation == "chance"


def _certain(lines: Flat) -> Flat:
    return tuple(line for line in lines if not _is_chance(line))


def _flatten(pattern: ast.Pattern) -> Iterator[Flat]:
    """The pattern with each choice of alternatives."""
    for nth, line in enumerate(pattern):
        if isinstance(line, ast.Either):
            for alternative in line.alternatives:
                yield from _flatten((*pattern[:nth], *alternative, *pattern[nth + 1 :]))
            return
    # Each word gets a name, so that a match tells which it is. `every` can never stop a match.
    yield tuple(
        replace(line, name=f"#{nth}")
        if isinstance(line, ast.Line) and not line.name and line.names_a_node
        else line
        for nth, line in enumerate(pattern)
        if isinstance(line, ast.No) or (isinstance(line, ast.Line) and line.prefix != "every")
    )


def _required(lines: Flat) -> list[str]:
    """The names that every match binds."""
    own = [line for line in lines if isinstance(line, ast.Line)]
    optional = {line.name for line in own if line.prefix}
    return list(dict.fromkeys(line.name for line in own if line.name and line.name not in optional))


def _bound(names: Names) -> dict[str, int]:
    return {name: word for name, word in names.items() if word and isinstance(word, int)}


def _shown(names: dict[str, int]) -> dict[str, int]:
    return {name: word for name, word in names.items() if "#" not in name}


def _outer_names(line: ast.Line | ast.No) -> set[str]:
    """The names that a line uses but does not give."""
    lines = list(ast.all_lines((line,)))
    return {name for each in lines for name in each.mentions()} - {each.name for each in lines}


Ranked = tuple[tuple[float, ...], Miss]


class _Reading:
    """A pattern without alternatives, as a list of conditions."""

    def __init__(
        self,
        file: ast.RuleFile,
        lines: Flat,
        sentences: Sequence[Sentence],
        inspector: Inspector,
        pin: _Pin | None,
    ) -> None:
        self.file = file
        self.lines = lines
        self.sentences = sentences
        self.inspector = inspector
        self.pin = pin
        self.conditions: list[_Condition] = []
        self.unbound: set[_Condition] = set()
        """Lines that need a name from an alternative that is not taken."""
        named: set[str | None] = set()
        for nth, line in enumerate(lines):
            if isinstance(line, ast.No):
                self.conditions.append(_Condition(nth, None))
            elif not _outer_names(line) <= named:
                self.unbound |= set() if line.prefix else {_Condition(nth, None)}
            else:
                named.add(line.name)
                if not line.prefix:
                    tests = (
                        line.brackets[0] if len(line.brackets) == 1 else [line.brackets][: len(line.brackets)]
                    )
                    whole = [None] * (line.names_a_node and line.relation != "head")
                    parts = [*whole, *tests, *line.places, *line.extremes]
                    self.conditions += [_Condition(nth, part) for part in parts]
                    self.conditions += [_Condition(nth, "nearest")] * line.nearest

    @cached_property
    def doubted(self) -> list[_Condition]:
        """The conditions that may go: all but those without which a pinned name would name nothing."""
        pin = self.pin
        return [c for c in self.conditions if not pin or pin.name in _required(self.without(frozenset([c])))]

    def without(self, dropped: frozenset[_Condition]) -> Flat:
        """Dropping a line's word also drops the lines that need it. `chance` is left for last, so it goes."""
        kept: list[ast.Line | ast.No] = []
        named: set[str | None] = set()
        for nth, line in enumerate(self.lines):
            parts = [condition.part for condition in dropped if condition.line == nth]
            if None in parts or _is_chance(line) or not _outer_names(line) <= named:
                continue
            if isinstance(line, ast.Line):
                named.add(line.name)
                brackets = () if line.brackets in parts else line.brackets
                line = replace(
                    line,
                    brackets=tuple(tuple(t for t in bracket if t not in parts) for bracket in brackets),
                    places=tuple(place for place in line.places if place not in parts),
                    extremes=tuple(end for end in line.extremes if end not in parts),
                    # With a test less, a word that is quite wrong would be the nearest.
                    nearest=line.nearest and not parts,
                )
            kept.append(line)
        return tuple(kept)

    def hits(self, dropped: frozenset[_Condition], limit: int = 1) -> list[tuple[Sentence, Names]]:
        """The matches in the first `limit` sentences that have any."""
        if self.unbound and not dropped:
            return []
        return self.finds(self.without(dropped), limit)

    def finds(self, lines: Flat, limit: int = 1) -> list[tuple[Sentence, Names]]:
        query: RuleSet = queries(self.file, [lines])
        wanted = self.pin.holds if self.pin else None
        found = ([(s, names) for names in matches(query, s, 100, wanted)] for s in self.sentences)
        return [hit for each in islice(filter(None, found), limit) for hit in each]

    def misses_by_one(self) -> Iterator[Ranked]:
        for condition in [] if self.unbound else self.doubted:
            yield from self._best([condition])

    def miss_by_several(self) -> Iterator[Ranked]:
        """Take the conditions in written order, and keep each that still leaves a match."""
        failed = sorted(self.unbound, key=lambda condition: condition.line)
        for nth, condition in enumerate(self.doubted):
            dropped = frozenset(failed + self.doubted[nth + 1 :])
            if not self.hits(dropped):
                failed.append(condition)
        yield from self._best(failed)
        # Where a dependent fails its only test, it may say more that there is no such dependent.
        lone = {
            nth
            for nth, line in enumerate(self.lines)
            if isinstance(line, ast.Line)
            and line.relation in ("dep", "edep", "ancestor")
            and len(line.tests()) == 1
        } & {condition.line for condition in failed if isinstance(condition.part, ast.Test)}
        if lone:
            yield from self._best(
                list(dict.fromkeys(c._replace(part=None) if c.line in lone else c for c in failed))
            )

    def _best(self, dropped: list[_Condition]) -> Iterator[Ranked]:
        """The nearest of the matches that these conditions stop, if there are any."""
        hits = self.hits(frozenset(dropped), _MAX_SENTENCES)
        # Only a test has a value to come near to, so for the rest any match will do.
        graded = any(isinstance(c.part, ast.Test | tuple) for c in dropped)
        ranked: list[Ranked] = []
        for sentence, names in hits[: 300 if graded and len(dropped) == 1 else 20 if graded else 1]:
            words = _bound(names)
            obstacles = tuple(o for c in dropped for o in self._obstacles(c, dropped, sentence, words))
            if obstacles:
                distance = sum(obstacle.distance for obstacle in obstacles)
                # The rarer the words that fit the rest, the likelier it is that they were meant.
                ranked.append(
                    ((len(obstacles), distance, len(hits)), Miss(sentence, _shown(words), obstacles))
                )
        if ranked:
            yield min(ranked, key=lambda each: each[0])

    def _above(self, condition: _Condition) -> Flat:
        """The lines before a condition's own, with nothing left of them but their words."""
        later = [_Condition(nth, None) for nth in range(condition.line, len(self.lines))]
        bans = [c for c in self.conditions if isinstance(self.lines[c.line], ast.No)]
        return self.without(frozenset([*later, *bans, *(c for c in self.conditions if c.part)]))

    def _obstacles(
        self, condition: _Condition, dropped: list[_Condition], sentence: Sentence, names: dict[str, int]
    ) -> list[Obstacle]:
        line, part, inspector = self.lines[condition.line], condition.part, self.inspector
        if isinstance(line, ast.Count):
            return inspector.miscounted(line, self._above(condition), sentence, names)
        if isinstance(line, ast.No):
            return [inspector.forbidden(line, self._above(condition), sentence, names)]
        if part is None:
            return [inspector.missing(line, sentence, names)]
        if not {*[line.name] * line.names_a_node, *line.mentions()} <= names.keys():
            return []
        if isinstance(part, ast.Place):
            return inspector.misplaced(line, part, sentence, names)
        if isinstance(part, ast.Extreme):
            return inspector.not_at_end(line, part, sentence, names)
        if isinstance(part, str):
            is_alone = [other for other in dropped if other.line == condition.line] == [condition]
            return inspector.not_nearest(line, self._above(condition), sentence, names) if is_alone else []
        brackets = ((part,),) if isinstance(part, ast.Test) else part
        each = (inspector.failed(line, bracket, sentence, names, self.lines) for bracket in brackets)
        return min(each, key=lambda found: (len(found), sum(obstacle.distance for obstacle in found)))
