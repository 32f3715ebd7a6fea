"""What a found rule may ask of the words that it names, and what each question costs in plainness."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from treerewrite.authoring.lint.labels import check_labels
from treerewrite.errors import Position, RuleError
from treerewrite.language import syntax as ast
from treerewrite.language.checker import value_kind
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.files import clean
from treerewrite.language.spelling import literal_for
from treerewrite.language.values import word_field
from treerewrite.trees import fields, references
from treerewrite.trees.sentence import Sentence

Fact = tuple[str, str]
"""A field and its value. An empty value means only that the field is there, and `form~` compares loosely."""
Scope = Literal["is", "dep", "previous", "next", "before", "after"]

CLOSED_TAGS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"})
KEPT_BY_ENGINE = frozenset({"SpaceAfter", "SpacesAfter", "SpacesBefore", *references.KEYS})
"""MISC keys that change by themselves when words do."""

_FIELD_COSTS = {"deprel": 1.0, "upos": 1.0, "xpos": 2.6, "lemma": 2.4, "form": 3.0}
_SCOPE_COSTS = {"is": 0.0, "dep": 0.3, "before": 1.7, "after": 1.7, "previous": 3.0, "next": 3.0}


class Condition(NamedTuple):
    """One question about the word in a role.

    "is": it has one of the facts, which share a field. "dep", "previous", "next": such a word, apart from
    those in roles, has all the facts. "before", "after": it stands so to that of the earlier role `other`.
    """

    role: int
    scope: Scope
    facts: tuple[Fact, ...] = ()
    negated: bool = False
    other: int = 0

    @property
    def cost(self) -> float:
        """Tags and relations are cheapest, then features, then particular words."""
        costs = [_fact_cost(fact) for fact in self.facts] or [0.0]
        return max(costs) + 0.4 * (len(costs) - 1) + _SCOPE_COSTS[self.scope] + 0.6 * self.negated

    def opposite(self) -> Condition:
        return self._replace(negated=not self.negated)

    def tests(self) -> tuple[ast.Test, ...]:
        if self.scope == "is":
            return (_test(self.facts, self.negated),)
        return tuple(_test((fact,), False) for fact in self.facts)


def having(role: int, field: str, *values: str, negated: bool = False) -> Condition:
    return Condition(role, "is", tuple((field, value) for value in values or [""]), negated)


def _fact_cost(fact: Fact) -> float:
    field, value = fact
    plain = _FIELD_COSTS.get(field, 4.0 if field.startswith("misc.") else 1.5)
    return plain + (0.2 if not value else 0.1 if value.endswith(":*") else 0.0)


@lru_cache(1 << 10)
def field_named(name: str) -> ast.Field | None:
    """The field, unless the data spells its name in a way that a rule cannot."""
    remarks = Remarks()
    field = word_field(name, Position(), remarks)
    try:
        remarks.finish()
    except RuleError:
        return None
    return field


@lru_cache(1 << 16)
def can_spell(name: str, text: str) -> bool:
    """Whether a rule file can hold this value of this field."""
    field = field_named(name)
    return field is not None and clean(text) == text and fields.is_writable(value_kind(field), text)


@lru_cache(1 << 16)
def literal(field: ast.Field, text: str) -> ast.Literal:
    """A value from the data, in quotes if `check` would take it for a slip without them."""
    value, remarks = literal_for(field, text), Remarks()
    probe = ast.Rule("probe", (ast.Line("head", None, ((ast.Test(field, (value,)),),)),), ())
    check_labels(ast.RuleFile("<probe>", (probe,)), None, remarks)
    try:
        doubted = bool(remarks.finish())
    except RuleError:
        doubted = True
    return replace(value, quoted=True) if doubted else value


def _test(facts: Sequence[Fact], negated: bool) -> ast.Test:
    name = facts[0][0]
    field = field_named(name.removesuffix("~"))
    assert field
    operands = tuple(
        replace(literal(field, value[:-2]), subtypes=True)
        if name == "deprel" and value.endswith(":*")
        else literal(field, value)
        for _, value in facts
        if value
    )
    return ast.Test(field, operands, negated, loose=name.endswith("~"))


@lru_cache(1 << 14)
def _grammar(deprel: str, upos: str, feats: str) -> tuple[Fact, ...]:
    found = [("deprel", deprel), ("deprel", fields.universal(deprel) + ":*"), ("upos", upos)]
    found += [(name, value) for name, _, value in (f.partition("=") for f in sorted(fields.facts(feats)))]
    return tuple(
        (name, value)
        for name, value in found
        if value != "_" and "," not in value and can_spell(name, value or "X")
    )


@lru_cache(1 << 15)
def _texts(*named: Fact) -> tuple[Fact, ...]:
    return tuple((name, fields.nfc(text)) for name, text in named if text != "_" and can_spell(name, text))


def grammar_facts(s: Sentence, word: int) -> tuple[Fact, ...]:
    """The word's relation, tag and features and its lemma or else its form."""
    found = _grammar(s.deprel[word], s.upos[word], s.feats[word])
    return found + _which_word(s, word)


def all_facts(s: Sentence, word: int) -> tuple[Fact, ...]:
    texts = [("xpos", s.xpos[word]), ("lemma", s.lemma[word]), ("form", s.form[word])]
    items = (item.partition("=") for item in fields.items(s.misc[word]))
    texts += [(f"misc.{key}", value) for key, _, value in items if key not in KEPT_BY_ENGINE]
    return _grammar(s.deprel[word], s.upos[word], s.feats[word]) + _texts(*texts)


def _which_word(s: Sentence, word: int) -> tuple[Fact, ...]:
    return _texts(("lemma", s.lemma[word])) or _texts(("form", s.form[word]))


def dependent_facts(s: Sentence, word: int) -> list[tuple[Fact, ...]]:
    """The ways to describe a dependent that a rule only looks at."""
    relation = _grammar(s.deprel[word], "_", "_")
    ways: list[tuple[Fact, ...]] = [(fact,) for fact in relation]
    if s.upos[word] in CLOSED_TAGS:
        ways += [(*relation[:1], fact) for fact in _which_word(s, word)]
    return ways


def true_of(s: Sentence, words: Sequence[int]) -> Iterator[Condition]:
    """Every plain condition that holds when these words fill the roles. A word of 0 is the root's head."""
    for role, word in enumerate(words):
        if not word:
            continue
        for fact in all_facts(s, word):
            yield Condition(role, "is", (fact,))
        for kid in s.kids[word]:
            if kid not in words:
                relation, *others = _grammar(s.deprel[kid], s.upos[kid], s.feats[kid]) or [("deprel", "")]
                yield Condition(role, "dep")
                for facts in dependent_facts(s, kid):
                    yield Condition(role, "dep", facts)
                for fact in others[1:]:
                    if fact[1]:
                        yield Condition(role, "dep", (relation, fact))
        for other, earlier in enumerate(words[:role]):
            if earlier:
                yield Condition(role, "after" if s.rank[word] > s.rank[earlier] else "before", other=other)
        if role:
            yield from _neighbours(s, words, role)


def _neighbours(s: Sentence, words: Sequence[int], role: int) -> Iterator[Condition]:
    place = s.order.index(words[role])
    sides: tuple[tuple[Scope, int], ...] = (("previous", place - 1), ("next", place + 1))
    for scope, at in sides:
        if 0 <= at < len(s.order) and (word := s.order[at]) not in words:
            for fact in _texts(("upos", s.upos[word]), ("form", s.form[word])):
                yield Condition(role, scope, (fact,))
