"""A rule in the making: roles, conditions and actions. The compiler alone says what it matches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import Condition, can_spell, field_named, literal
from treerewrite.matcher.watchers import Names
from treerewrite.ruleset import RuleSet
from treerewrite.trees.sentence import Sentence


class Role(NamedTuple):
    """A word that depends on the one in the earlier role `of`."""

    of: int
    every: bool = False


ABOVE = Role(-1)
"""Role 0, the head of role 1. A rule names it only if it has something to say about it."""


def name_of(role: int) -> str:
    """What a draft's actions call the word in a role."""
    return f"w{role}"


def setting(name: str, value: str | ast.Value | None) -> ast.Setting:
    field = field_named(name)
    assert field and (not isinstance(value, str) or can_spell(name, value))
    return ast.Setting(field, literal(field, value) if isinstance(value, str) else value)


def renamed(action: ast.Action, name: Callable[[str], str]) -> ast.Action:
    """The action with other names for its words."""

    def value(old: ast.Value) -> ast.Value:
        if isinstance(old, ast.Call):
            return replace(old, argument=value(old.argument))
        if isinstance(old, ast.Text):
            parts = (replace(p, word=name(p.word)) if isinstance(p, ast.Copy) else p for p in old.parts)
            return ast.Text(tuple(parts))
        return replace(old, word=name(old.word)) if isinstance(old, ast.Copy) else old

    assert not isinstance(action, ast.SentenceAction), "learned rules edit words"
    action = replace(action, word=name(action.word or ""))
    if isinstance(action, ast.Change | ast.Add):
        settings = tuple(replace(s, value=s.value and value(s.value)) for s in action.settings)
        action = replace(action, settings=settings, head=action.head and name(action.head))
    if isinstance(action, ast.Add) and action.above:
        action = replace(action, above=name(action.above))
    if isinstance(action, ast.Add | ast.Move) and action.place:
        action = replace(action, place=replace(action.place, word=name(action.place.word)))
    return action


@dataclass(frozen=True)
class Draft:
    roles: tuple[Role, ...]
    conditions: tuple[Condition, ...]
    actions: tuple[ast.Action, ...]
    once: bool = False

    def given(self, conditions: Iterable[Condition]) -> Draft:
        """The draft with these conditions too."""
        return replace(self, conditions=tuple(dict.fromkeys([*self.conditions, *conditions])))

    def values(self, role: int, field: str) -> list[str]:
        """The values, one of which the role's word must have in a field."""
        own = (c for c in self.conditions if c.role == role and c.scope == "is" and not c.negated)
        return next(([value for _, value in c.facts] for c in own if c.facts[0][0] == field), [])

    @property
    def top(self) -> int:
        """The role of the `head` line."""
        mentioned = {name for action in self.actions for name in (action.word, *ast.mentions(action))}
        asked = any(c.role == 0 or (c.scope in ("before", "after") and not c.other) for c in self.conditions)
        return 0 if (
            asked
            or name_of(0) in mentioned
            or any(role.of == 0 for role in self.roles[2:])
            or self.roles[1].every
            or (not self.values(1, "deprel") and _fails_on_root(self.actions))
        ) else 1  # fmt: skip

    def rule(self, name: str = "draft", names: Callable[[str], str] = str) -> ast.Rule:
        """`names` turns those of `name_of`, and of added words, into the ones to print."""
        top = self.top
        required: list[ast.Line] = []
        groups: list[ast.Line] = []
        absent, present = [], []
        for number, role in list(enumerate(self.roles))[top:]:
            own = [c for c in self.conditions if c.role == number]
            word = names(name_of(number))
            tests = sorted((test for c in own if c.scope == "is" for test in c.tests()), key=_test_order)
            line = ast.Line(
                "head" if number == top else "dep",
                word,
                (tuple(tests),) if tests else (),
                names(name_of(role.of)) if role.of > top else None,
                tuple(
                    ast.Place(c.scope == "after", names(name_of(c.other)))
                    for c in own
                    if c.scope in ("before", "after")
                ),
                "every" if role.every else "",
            )
            (groups if role.every else required).append(line)
            for condition in own:
                seen = _witness(condition, word, number == top)
                if seen and condition.negated:
                    absent.append(ast.No((seen,)))
                elif seen:
                    present.append(seen)
        actions = tuple(renamed(action, names) for action in self.actions)
        return ast.Rule(name, (*required, *absent, *present, *groups), actions, self.once)

    def compiled(self, query: bool = False) -> RuleSet:
        rule = self.rule()
        return RuleSet(ast.RuleFile("<draft>", (replace(rule, actions=()) if query else rule,)))

    def words(self, sentence: Sentence, names: Names) -> tuple[int, ...]:
        """The word in each role at a match, or 0 where a role has no one word."""
        found = [names.get(name_of(role), 0) for role in range(len(self.roles))]
        words = [word if isinstance(word, int) else 0 for word in found]
        return (words[0] or sentence.head[words[1]], *words[1:])


def _fails_on_root(actions: Iterable[ast.Action]) -> bool:
    """Whether the word in role 1 must have a head."""
    for action in actions:
        relabels = any(str(s.field) == "deprel" for s in ast.settings_of(action))
        if action.word == name_of(1) and (relabels or isinstance(action, ast.Delete | ast.Promote)):
            return True
        if isinstance(action, ast.Promote) or (isinstance(action, ast.Add) and action.above):
            break
    return False


def _test_order(test: ast.Test) -> tuple[bool, int]:
    columns = ("deprel", "upos", "xpos", "lemma", "form")
    return test.negated, columns.index(test.field.name) if test.field.kind == "column" else len(columns)


def _witness(condition: Condition, word: str, at_head: bool) -> ast.Line | None:
    """The line for a word that the rule only looks at."""
    if condition.scope not in ("dep", "previous", "next"):
        return None
    brackets = (condition.tests(),) if condition.facts else ()
    if condition.scope == "dep":
        return ast.Line("dep", None, brackets, None if at_head else word)
    return ast.Line("word", None, brackets, places=(ast.Place(condition.scope == "next", word, False, True),))
