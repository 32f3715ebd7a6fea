"""Edits that go together belong in one rule: each may destroy the evidence for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import Condition, all_facts
from treerewrite.learning.drafts import Draft, Role, name_of, renamed
from treerewrite.learning.infer_rules.condition_search import Instance, common, separate
from treerewrite.learning.infer_rules.edits import NEW, Edit, edits_of
from treerewrite.learning.infer_rules.seed_rules import SAMPLE, holds
from treerewrite.learning.infer_rules.workbench import MAX_ROLES, Outcome, Workbench
from treerewrite.matcher.watchers import Names
from treerewrite.trees.sentence import Sentence

TOGETHER = 0.8
"""The share of an edit's occurrences that must lie at a rule's matches for it to join that rule."""
_TRIES = 6
_FRESH = "?"


class _Extension(NamedTuple):
    """More actions. They may name one more word, `_FRESH`: a dependent of the word in the role `of`."""

    actions: tuple[ast.Action, ...]
    of: int | None


class _Evidence(NamedTuple):
    place: int
    match: int
    fresh: int
    edit: Edit


def grow(bench: Workbench, outcome: Outcome) -> Outcome:
    """Add actions, and words for them, while that mends more and breaks nothing."""
    while True:
        trials = (bench.attempt(draft, outcome.matches) for draft in _extended(bench, outcome))
        better = next((t for t in trials if not t.broken and t.mended > outcome.mended), None)
        if better is None:
            return _trimmed(bench, outcome)
        outcome = better


def _trimmed(bench: Workbench, outcome: Outcome) -> Outcome:
    """Drop the conditions that the words added since have made needless."""
    if len(outcome.draft.actions) == 1:
        return outcome
    for condition in sorted(outcome.draft.conditions, key=lambda condition: -condition.cost):
        if condition.cost > 1.1 and not condition.negated and condition.scope not in ("before", "after"):
            draft = outcome.draft
            draft = replace(draft, conditions=tuple(c for c in draft.conditions if c != condition))
            places = dict.fromkeys(site.sentence for site in bench.find(draft))
            if len(places) <= 2 * len(outcome.matches):
                trial = bench.attempt(draft, places)
                outcome = trial if not trial.broken and trial.mended >= outcome.mended else outcome
    return outcome


def _extended(bench: Workbench, outcome: Outcome) -> Iterator[Draft]:
    found: dict[_Extension, list[_Evidence]] = defaultdict(list)
    for place, matches in outcome.matches.items():
        result, s = outcome.results[place], bench.corrections[place].sentence
        if not result.faults:
            continue
        # An edit that reads a deleted word shows only in the sentence as it was.
        waiting = {fault.word for fault in result.faults}
        earlier = [e for e in bench.edits[place] if e.oddness < 0 and e.words[0] in waiting]
        edits = edits_of(result) + earlier
        for nth, names in enumerate(matches):
            bound = _bound(outcome.draft, s, names)
            for edit in edits:
                if seen := _extension(outcome.draft, s, bound, edit):
                    found[seen[0]].append(_Evidence(place, nth, seen[1], edit))
    ranked = sorted(found.items(), key=lambda item: (-len(item[1]), min(e.edit.oddness for e in item[1])))
    # A common edit is beside most others by chance, so one to a sibling must never occur apart.
    outside = outcome.draft.top - 1
    together = [
        (extension, evidence)
        for extension, evidence in ranked[: 4 * _TRIES]
        if _go_together(bench, evidence, 1.0 if extension.of == outside else TOGETHER)
    ]
    for extension, evidence in together[:_TRIES]:
        if extension.of is None:
            yield _with_actions(outcome.draft, extension.actions)
        else:
            yield from _with_role(bench, outcome, extension.actions, extension.of, evidence)


def _bound(draft: Draft, s: Sentence, names: Names) -> dict[int, str]:
    """The name of each word that a match has by itself."""
    roles = {word: name_of(role) for role, word in enumerate(draft.words(s, names)) if word}
    added = (action.word for action in draft.actions if isinstance(action, ast.Add))
    return roles | {word: name for name in added if name and isinstance(word := names.get(name), int)}


def _extension(draft: Draft, s: Sentence, bound: dict[int, str], edit: Edit) -> tuple[_Extension, int] | None:
    free = [word for word in edit.words if word not in bound]
    of = None
    if free:
        heads = {name_of(role): role for role in range(len(draft.roles))}
        if len(free) > 1 or free[0] >= len(s.head) or len(draft.roles) > MAX_ROLES:
            return None
        if (of := heads.get(bound.get(s.head[free[0]], ""))) is None:
            return None
    names = {str(nth): bound.get(word, _FRESH) for nth, word in enumerate(edit.words)}
    names[NEW] = f"{NEW}{len(draft.actions)}"
    return _Extension(tuple(renamed(action, names.__getitem__) for action in edit.actions), of), sum(free)


def _go_together(bench: Workbench, evidence: list[_Evidence], share: float) -> bool:
    """Whether this share of such edits, to words with these relations, are at the rule's matches."""

    def relation(place: int, edit: Edit) -> str:
        relations = bench.corrections[place].sentence.deprel
        return relations[edit.words[0]] if edit.words[0] < len(relations) else ""

    actions = evidence[0].edit.actions
    relations = {relation(e.place, e.edit) for e in evidence}
    subjects = {
        (site.sentence, site.words[seed.filled[0]])
        for seed, sites in bench.sites.items()
        if seed.actions == actions
        for site in sites
    }
    everywhere = sum(bench.corrections[place].sentence.deprel[word] in relations for place, word in subjects)
    return len({(e.place, e.edit.words[0]) for e in evidence}) >= share * everywhere


def _with_actions(draft: Draft, more: tuple[ast.Action, ...]) -> Draft:
    """Deletions stay last, and changes to one word share a bracket."""
    actions = list(draft.actions)
    for action in more:
        at = next((n for n, old in enumerate(actions) if isinstance(old, ast.Delete)), len(actions))
        last = actions[at - 1] if at else None
        if isinstance(action, ast.Change) and isinstance(last, ast.Change) and last.word == action.word:
            settings = {item.field: item for item in last.settings + action.settings}
            actions[at - 1] = ast.Change(action.word, tuple(settings.values()), action.head or last.head)
        else:
            actions.insert(len(actions) if isinstance(action, ast.Delete) else at, action)
    return replace(draft, actions=tuple(actions))


def _with_role(
    bench: Workbench, outcome: Outcome, actions: tuple[ast.Action, ...], of: int, evidence: list[_Evidence]
) -> Iterator[Draft]:
    """Drafts that name the new word: as one that must be there, or as `every` such word."""
    draft, role = outcome.draft, len(outcome.draft.roles)
    chosen = {(e.place, e.fresh) for e in evidence}
    wanted: list[Instance] = []
    unwanted: list[Instance] = []
    for place, matches in outcome.matches.items():
        s = bench.corrections[place].sentence
        for names in matches:
            words = draft.words(s, names)
            taken = {w for value in names.values() for w in (value if isinstance(value, list) else [value])}
            for kid in s.kids[words[of]] if words[of] else ():
                if (place, kid) in chosen or (kid not in taken and len(unwanted) < SAMPLE):
                    (wanted if (place, kid) in chosen else unwanted).append(_local(s, kid, role, of))
    relation = [c for c in common(wanted) if c.facts[:1] and c.facts[0][0] == "deprel"]
    conditions = separate(wanted, [n for n in unwanted if n.issuperset(relation[:1])])
    if conditions is None:
        return
    names_now = {_FRESH: name_of(role)}
    actions = tuple(renamed(action, lambda name: names_now.get(name, name)) for action in actions)
    # The new word may be one that the rule was already looking at.
    seen = [c for c in draft.conditions if c.role == of and c.scope == "dep" and not c.negated and c.facts]
    seen = [c for c in seen if all(holds(Condition(role, "is", (f,)), w) for f in c.facts for w in wanted)]
    conditions += [Condition(role, "is", (fact,)) for c in seen for fact in c.facts]
    base = _with_actions(draft, actions).given(relation[:1] + conditions)
    required = replace(
        base, roles=(*draft.roles, Role(of)), conditions=tuple(c for c in base.conditions if c not in seen)
    )
    if any(name_of(role) in ast.mentions(action) for action in actions):
        yield required
        return
    every = replace(base, roles=(*draft.roles, Role(of, every=True)))
    counts = Counter((e.place, e.match) for e in evidence)
    one_each = len(counts) == outcome.support and max(counts.values()) == 1
    optional = isinstance(actions[0], ast.Delete) or (isinstance(actions[0], ast.Change) and actions[0].head)
    yield from (required, every) if seen or (one_each and not optional) else (every, required)


def _local(s: Sentence, word: int, role: int, of: int) -> Instance:
    side = Condition(role, "after" if s.rank[word] > s.rank[s.head[word]] else "before", other=of)
    return frozenset([side, *(Condition(role, "is", (fact,)) for fact in all_facts(s, word))])
