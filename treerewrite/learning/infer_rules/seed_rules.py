"""From one kind of edit to a rule that makes it where it is wanted and nowhere else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import Condition, having
from treerewrite.learning.drafts import Draft, Role
from treerewrite.learning.infer_rules.condition_search import Instance, common, separate
from treerewrite.learning.infer_rules.corrections import values_of
from treerewrite.learning.infer_rules.workbench import Outcome, Seed, Site, Workbench
from treerewrite.matcher.values import joined, recased
from treerewrite.trees.sentence import Sentence

SAMPLE = 600
"""How many wanted places are studied, and how many more unwanted ones each time that a draft finds some."""
_TRIES = 8
_MARKERS = ("case", "mark")


def sprout(bench: Workbench, seed: Seed) -> Outcome | None:
    """A rule that mends something and breaks nothing, if there is one."""
    wanted = set(bench.sites[seed])
    unwanted: list[Site] = []
    for _ in range(3):
        found = _conditions(bench, seed, wanted, unwanted)
        if found is None:
            return None
        draft, sites = found
        places = list(dict.fromkeys(site.sentence for site in sites))
        outcomes: list[Outcome] = []
        for variant in _variants(draft, seed):
            outcomes.append(bench.attempt(variant, places))
            if not outcomes[-1].broken:
                return outcomes[-1] if outcomes[-1].mended else None
        # The edit looked right at these places, and is not.
        broken = min(outcomes, key=lambda outcome: len(outcome.broken)).broken
        for place, faults in broken.items():
            here = [site for site in sites if site.sentence == place]
            touched = {word for fault in faults for word in (fault.word, fault.detail)}
            unwanted += [site for site in here if site.words[seed.filled[0]] in touched] or here
        wanted.difference_update(unwanted)
    return None


def _conditions(
    bench: Workbench, seed: Seed, wanted: set[Site], unwanted: list[Site]
) -> tuple[Draft, list[Site]] | None:
    """Narrow a draft by the places where it wrongly matches, which join `unwanted`, until there are none."""
    if not wanted:
        return None
    studied = Random(0).sample(sorted(wanted), min(len(wanted), SAMPLE))
    positives = list(map(bench.instance, studied))
    framed = seed.draft().given(_frame(seed, positives))
    for _ in range(_TRIES):
        negatives = [n for n in map(bench.instance, unwanted) if _all_hold(framed.conditions, n)]
        conditions = separate(positives, negatives)
        if conditions is None:
            return None
        draft = framed.given(conditions)
        draft = draft.given(_frame(seed, [p for p in positives if _all_hold(draft.conditions, p)]))
        sites: list[Site] = []
        known = set(unwanted)

        def wrong(draft: Draft = draft, sites: list[Site] = sites) -> Iterator[Site]:
            for site in bench.find(draft):
                sites.append(site)
                if site not in wanted and not _is_idle(bench, seed, site):
                    yield site

        fresh = [site for site in islice(wrong(), SAMPLE) if site not in known]
        if not fresh:
            return draft, sites
        unwanted += fresh
    return None


def holds(condition: Condition, instance: Instance) -> bool:
    plain = condition._replace(negated=False)
    ways = [plain._replace(facts=(fact,)) for fact in plain.facts] if plain.scope == "is" else [plain]
    return instance.isdisjoint(ways) == condition.negated


def _all_hold(conditions: Sequence[Condition], instance: Instance) -> bool:
    return all(holds(condition, instance) for condition in conditions)


def _frame(seed: Seed, positives: Sequence[Instance]) -> Iterator[Condition]:
    """What a rule of this kind always says, if all its places agree, though no sentence shows the need.

    A few sentences seldom hold every case that a rule must leave alone. So a rule names the relations of its
    words and the value that it replaces, a rule of order or an addition names the head's tag, and a
    relabelling names the adposition or subordinator that marks the word.
    """
    shared = common(positives)
    action, subject = seed.actions[0], seed.filled[0]

    def value(role: int, *names: str) -> list[Condition]:
        own = [c for c in shared if c.role == role and c.scope == "is" and c.facts[0][1]]
        found = (c for name in names for c in own if c.facts[0][0] == name)
        return list(islice(found, 1))

    def nowhere(condition: Condition) -> list[Condition]:
        return [] if any(condition in instance for instance in positives) else [condition.opposite()]

    for role in range(2, len(seed.roles)):
        yield from value(role, "deprel")
    match action:
        case ast.Move():
            first, last = sorted(seed.filled)
            yield from value(1, "upos")
            yield from (
                c for c in shared if c.scope in ("before", "after") and (c.other, c.role) == (first, last)
            )
        case ast.Add():
            yield from value(subject, "upos")
            for item in action.settings:
                if str(item.field) == "deprel" and isinstance(item.value, ast.Literal) and action.head:
                    yield from nowhere(Condition(subject, "dep", (("deprel", item.value.text),)))
        case ast.Change(settings=(item,)) if str(item.field) != "deprel":
            name = str(item.field)
            yield from value(subject, name, "form") if name == "lemma" else value(subject, name)
            if item.field.kind == "feature" and item.value:
                yield from nowhere(having(subject, name))
            if name not in ("form", "lemma"):
                yield from value(subject, "deprel" if name == "upos" else "upos")
        case _:
            yield from value(subject, "deprel")
            if isinstance(action, ast.Change) and action.settings:
                markers = [Condition(subject, "dep", (("deprel", name),)) for name in _MARKERS]
                yield from (marker for marker in markers if marker in shared)


def _is_idle(bench: Workbench, seed: Seed, site: Site) -> bool:
    """Whether the edit would only set a field to the value that it has, or put a word where it is."""
    action, s = seed.actions[0], bench.corrections[site.sentence].sentence
    if isinstance(action, ast.Move):
        moved, (word, anchor) = s.copy(), (site.words[role] for role in seed.filled)
        moved.move(vec[i64]([word]), action.phrase, anchor, action.place.phrase, action.place.after)
        return moved.edits == s.edits
    if not isinstance(action, ast.Change) or action.head:
        return False
    (item,) = action.settings
    has = values_of(s, site.words[seed.filled[0]]).get(str(item.field))
    return has == _value(item.value, s, [site.words[role] for role in seed.filled])


def _value(value: ast.Value | None, s: Sentence, words: Sequence[int]) -> str | None:
    match value:
        case ast.Literal():
            return value.text
        case ast.Copy():
            return values_of(s, words[int(value.word)]).get(str(value.field))
        case ast.Text():
            return joined([_value(part, s, words) for part in value.parts])
        case ast.Call():
            return recased(value.name, _value(value.argument, s, words))
    return None


def _variants(draft: Draft, seed: Seed) -> Iterator[Draft]:
    """Ways for a rule to treat several matches at one word."""
    yield draft
    action, subject = seed.actions[0], seed.filled[0]
    plain = all(c.scope in ("is", "before", "after") for c in draft.conditions if c.role == subject)
    if isinstance(action, ast.Move) and subject == len(draft.roles) - 1 == 2 and plain:
        yield replace(draft, roles=(*draft.roles[:-1], Role(1, every=True)))
    if len(draft.roles) > 2 or any(c.scope == "dep" and not c.negated for c in draft.conditions):
        yield replace(draft, once=True)
