"""All the corrections, the edits that they still need, and what a draft would do to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from treerewrite.errors import ActionError
from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import true_of
from treerewrite.learning.drafts import ABOVE, Draft, Role, name_of, renamed
from treerewrite.learning.infer_rules.condition_search import Instance
from treerewrite.learning.infer_rules.corrections import Correction, Fault, weight
from treerewrite.learning.infer_rules.edits import NEW, Edit, edits_of
from treerewrite.matcher.watchers import Names, Recorder
from treerewrite.trees.sentence import Sentence

MAX_ROLES = 7


class Site(NamedTuple):
    """A sentence, by its place, and the word in each role."""

    sentence: int
    words: tuple[int, ...]


class Seed(NamedTuple):
    """An edit apart from any sentence: how its words hang together, and which roles they fill."""

    actions: tuple[ast.Action, ...]
    roles: tuple[Role, ...]
    filled: tuple[int, ...]

    def draft(self) -> Draft:
        names = {NEW: NEW} | {str(nth): name_of(role) for nth, role in enumerate(self.filled)}
        return Draft(self.roles, (), tuple(renamed(action, names.__getitem__) for action in self.actions))


@dataclass
class Outcome:
    """What a draft does, by the places of the sentences that it matches."""

    draft: Draft
    results: dict[int, Correction]
    matches: dict[int, list[Names]]
    broken: dict[int, frozenset[Fault]]
    """The faults that it makes, or none where one of its actions failed."""
    mended: float

    @property
    def support(self) -> int:
        return sum(map(len, self.matches.values()))


def _seed_of(s: Sentence, edit: Edit) -> tuple[Seed, tuple[int, ...]] | None:
    """The edit's words, with those on the paths that join them."""
    paths = []
    for word in edit.words:
        path = [word]
        while s.head[path[-1]]:
            path.append(s.head[path[-1]])
        paths.append(path)
    top = next(word for word in paths[0] if all(word in path for path in paths))
    words = [s.head[top], *dict.fromkeys(word for path in paths for word in path[path.index(top) :: -1])]
    if len(words) > MAX_ROLES:
        return None
    roles = (ABOVE, *(Role(words.index(s.head[word])) for word in words[1:]))
    return Seed(edit.actions, roles, tuple(map(words.index, edit.words))), tuple(words)


class Workbench:
    def __init__(self, corrections: Sequence[Correction]) -> None:
        self.corrections = list(corrections)
        self.edits: dict[int, list[Edit]] = {}
        self.sites: dict[Seed, dict[Site, int]] = defaultdict(dict)
        """Where each seed is wanted, and how odd it is there."""
        self._seeded: dict[int, list[tuple[Seed, Site]]] = {}
        self._instances: dict[int, dict[tuple[int, ...], Instance]] = defaultdict(dict)
        self.update(dict(enumerate(corrections)))

    def update(self, results: dict[int, Correction]) -> None:
        for place, correction in results.items():
            self.corrections[place] = correction
            self._instances.pop(place, None)
            self.edits.pop(place, None)
            for seed, site in self._seeded.pop(place, ()):
                self.sites[seed].pop(site, None)
                if not self.sites[seed]:
                    del self.sites[seed]
            if correction.faults:
                self.edits[place], self._seeded[place] = edits_of(correction), []
                for edit in self.edits[place]:
                    if found := _seed_of(correction.sentence, edit):
                        self.sites[found[0]][Site(place, found[1])] = edit.oddness
                        self._seeded[place].append((found[0], Site(place, found[1])))

    def seeds_near(self, site: Site) -> set[Seed]:
        """The seeds that are wanted at or right below any of these words."""
        near = set(site.words) - {0}
        return {seed for seed, other in self._seeded[site.sentence] if not near.isdisjoint(other.words)}

    def instance(self, site: Site) -> Instance:
        known = self._instances[site.sentence]
        if site.words not in known:
            known[site.words] = frozenset(true_of(self.corrections[site.sentence].sentence, site.words))
        return known[site.words]

    def find(self, draft: Draft, places: Iterable[int] | None = None) -> Iterable[Site]:
        """Where the draft's pattern matches."""
        run, found = draft.compiled(query=True).run, Recorder()
        for place in range(len(self.corrections)) if places is None else places:
            s = self.corrections[place].sentence
            if run(s, found):
                yield from dict.fromkeys(Site(place, draft.words(s, names)) for names in found.matches)
                found.matches.clear()

    def attempt(self, draft: Draft, places: Iterable[int]) -> Outcome:
        """Run the draft on copies of these sentences, which must include all that it can match."""
        run, outcome = draft.compiled().run, Outcome(draft, {}, {}, {}, 0.0)
        for place in places:
            before = self.corrections[place]
            rewritten, found = before.sentence.copy(), Recorder()
            try:
                run(rewritten, found)
            except ActionError:
                outcome.matches[place], outcome.broken[place] = found.matches, frozenset()
                continue
            if rewritten.edits != before.sentence.edits:
                after = outcome.results[place] = before.after(rewritten)
                # An `every` line also matches where it finds no word to act on.
                acted = (n for n in found.matches if any(n.get(a.word or "") for a in draft.actions))
                outcome.matches[place] = list(acted)
                outcome.mended += weight(before.faults - after.faults)
                if broken := after.faults - before.faults:
                    outcome.broken[place] = broken
        return outcome
