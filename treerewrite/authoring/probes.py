"""Small questions, put to the compiler: where does this pattern match, and does this test hold here?"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from treerewrite.compiler.expressions import Expressions
from treerewrite.compiler.names import OWN_EDGE
from treerewrite.errors import ActionError
from treerewrite.language import syntax as ast
from treerewrite.matcher.conditions import Condition
from treerewrite.matcher.edges import packed
from treerewrite.matcher.state import Match
from treerewrite.matcher.watchers import Names, Recorder
from treerewrite.matcher.word_index import WordIndex
from treerewrite.ruleset import RuleSet
from treerewrite.trees.sentence import Sentence


def alone(file: ast.RuleFile, rule: ast.Rule) -> RuleSet:
    """One rule or template by itself, without the file's own examples and promises."""
    return RuleSet(replace(file, steps=(rule,), examples=(), promises=()))


def without_chance(rules: RuleSet) -> RuleSet:
    """For tests, in which `chance` always holds."""
    owners = [*rules.file.rules, *rules.file.templates.values()]
    lines = (line for rule in owners for line in ast.all_lines(rule.pattern))
    if rules.file.seed is None or not any(line.relation == "chance" for line in lines):
        return rules
    return RuleSet(replace(rules.file, seed=None), rules.warnings)


def queries(file: ast.RuleFile, patterns: Iterable[ast.Pattern]) -> RuleSet:
    """Rules that only look for these patterns. Running them changes nothing."""
    return RuleSet(replace(file, steps=tuple(ast.Rule("query", pattern) for pattern in patterns)))


def involves(names: Names, word: int | None) -> bool:
    """Whether a match has this word, under any name. Every match has None."""
    return word is None or any(word in (w if isinstance(w, list) else [w]) for w in names.values())


class _Enough(Exception):
    pass


class _FirstMatches(Recorder):
    def __init__(self, limit: int, wanted: Callable[[Names], bool] | None) -> None:
        super().__init__()
        self.limit = limit
        self.wanted = wanted

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        if self.wanted is None or self.wanted(words):
            super().matched(rule, sentence, words)
        if len(self.matches) == self.limit:
            raise _Enough


def matches(
    query: RuleSet, sentence: Sentence, limit: int = 500, wanted: Callable[[Names], bool] | None = None
) -> list[Names]:
    """The first matches of a query. One that runs into the engine's limits gives what it had by then."""
    recorder = _FirstMatches(limit, wanted)
    with suppress(_Enough, ActionError):
        query.run(sentence, recorder)
    return recorder.matches


def read(sentence: Sentence, word: int, field: ast.Field) -> str | None:
    """A field of a word, or a comment, as rules see it."""
    if field.kind == "comment":
        return sentence.comment(field.name) or None
    if field.kind == "document":
        return sentence.document_comment(field.name) or None
    return sentence.get(word, str(field))


def put(sentence: Sentence, word: int, field: ast.Field, value: str | None) -> None:
    """Set or remove any field, unchecked. A comment takes the place of all others."""
    comment = "" if value is None else f"# {field.name} = {value}\n"
    if field.kind == "comment":
        sentence.set_comments(comment)
    elif field.kind == "document":
        sentence.document = comment.encode()
    else:
        sentence.set(word, str(field), value)


Relations = Mapping[str, str]
"""The relation of each edge, under `ast.edge_name`. That of the line at hand is under OWN_EDGE."""


class Probe:
    """Compiles and runs a single test or value. Slot 0 has the word that is tested."""

    def __init__(self, file: ast.RuleFile) -> None:
        self._expressions = Expressions(file)
        self._conditions: dict[ast.Test, tuple[Condition, dict[str, int]]] = {}

    def holds(
        self,
        test: ast.Test,
        sentence: Sentence,
        word: int,
        names: Mapping[str, int] = {},
        relations: Mapping[str, str] = {},
    ) -> bool:
        if test not in self._conditions:
            slots = _slots(test.copies())
            self._conditions[test] = self._expressions.test(test, 0, slots), slots
        condition, slots = self._conditions[test]
        return condition.holds(_match(sentence, word, slots, names, relations))

    def value(
        self,
        value: ast.Value,
        sentence: Sentence,
        names: Mapping[str, int],
        relations: Mapping[str, str] = {},
    ) -> str | None:
        slots = _slots(part for part in ast.parts_of(value) if isinstance(part, ast.Copy))
        return self._expressions.value(value, slots).read(_match(sentence, 0, slots, names, relations))


def _slots(copies: Iterable[ast.Copy]) -> dict[str, int]:
    names = [OWN_EDGE, *(name for copy in copies for name in (copy.word, ast.edge_name(copy.word)))]
    return {name: slot for slot, name in enumerate(dict.fromkeys(names), 1)}


def _match(
    sentence: Sentence, word: int, slots: dict[str, int], names: Mapping[str, int], relations: Relations
) -> Match:
    match = Match(sentence, len(slots) + 1, WordIndex(sentence, []))
    match.words[0] = word
    for name, slot in slots.items():
        if name in relations:  # Tests and values read only an edge's relation, so any ends will do.
            match.words[slot] = packed(match, 1, 1, relations[name])
        elif not name.endswith(OWN_EDGE):
            match.words[slot] = names[name]
    return match
