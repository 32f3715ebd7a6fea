"""What rules did to one sentence, step by step, and why one of them did nothing."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from treerewrite.authoring.explaining.near_misses import Miss, nearest_misses
from treerewrite.authoring.probes import involves, matches, queries
from treerewrite.errors import ActionError, TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.subjects import is_about_sentence
from treerewrite.matcher.watchers import Names
from treerewrite.ruleset import RuleSet
from treerewrite.trees.fields import nfc
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence

_MAX_WORDS = 2_000_000
"""How many words the copies of one sentence may have together."""


@dataclass(frozen=True)
class Step:
    """One action of one match. If it did not run, `after` is `before`."""

    action: ast.Action
    outcome: Literal["changed", "no change", "skipped", "failed"]
    before: Sentence
    after: Sentence


@dataclass
class Firing:
    """One match. `names` includes the words that it added."""

    rule: ast.Rule
    index: int
    names: Names
    before: Sentence
    steps: list[Step] = field(default_factory=list)

    @property
    def after(self) -> Sentence:
        return self.steps[-1].after if self.steps else self.before

    def involves(self, word: int | None) -> bool:
        return is_about_sentence(self.rule) or involves(self.names, word)


@dataclass
class Trace:
    """A word has the same number in all these sentences. After an `error`, no more rules ran."""

    before: Sentence
    firings: list[Firing] = field(default_factory=list)
    error: ActionError | None = None
    results: list[Sentence] = field(default_factory=list)
    """What the sentence has become: none if it is deleted, and several if it is split."""
    in_parts: dict[str, int] = field(default_factory=dict)
    """How often each rule fired in the sentences that were split off. Those have no `firings`."""

    @property
    def after(self) -> Sentence:
        return self.firings[-1].after if self.firings else self.before


@dataclass(frozen=True)
class WhyNot:
    """`culprit` is another rule's match, which took this one's match or sentence, or made one too late."""

    rule: ast.Rule
    reason: Literal["fired", "missed", "taken", "too early", "passed over", "not reached"]
    message: str
    misses: tuple[Miss, ...] = ()
    culprit: Firing | None = None


class _Recorder:
    def __init__(self, rules: list[ast.Rule], trace: Trace) -> None:
        self.rules = rules
        self.trace = trace
        self.words = 0

    def matched(self, rule: int, sentence: Sentence, words: Names) -> None:
        self.skip_to(None)
        self.trace.firings.append(Firing(self.rules[rule], rule, words, self.trace.after))

    def acted(self, rule: int, action: int, sentence: Sentence, words: list[int]) -> None:
        self.skip_to(action)
        firing = self.trace.firings[-1]
        done, before = firing.rule.actions[action], firing.after
        if sentence.edits == before.edits:
            firing.steps.append(Step(done, "no change", before, before))
            return
        self.words += len(sentence.head)
        if self.words > _MAX_WORDS:
            raise TreerewriteError(
                "this sentence takes too many steps to show. Choose fewer rules with --only"
            )
        firing.steps.append(Step(done, "changed", before, sentence.copy()))

    def skip_to(self, action: int | None) -> None:
        """Note the actions of the last match that were passed over, up to this one or the end."""
        for firing in self.trace.firings[-1:]:
            skipped = firing.rule.actions[len(firing.steps) : action]
            firing.steps += [Step(each, "skipped", firing.after, firing.after) for each in skipped]


def trace(rules: RuleSet, sentence: Sentence) -> Trace:
    """Run the rules on a copy of the sentence, and keep the tree after each action."""
    found = Trace(sentence)
    recorder = _Recorder(rules.file.rules, found)
    after = sentence.copy()
    try:
        fired = rules.run(after, recorder)
    except ActionError as error:
        found.error = error
        for firing in found.firings[-1:]:
            for nth, action in enumerate(firing.rule.actions):
                if action.at == error.at and nth >= len(firing.steps):
                    recorder.skip_to(nth)
                    firing.steps.append(Step(action, "failed", firing.after, firing.after))
    else:
        recorder.skip_to(None)
        unseen = Counter(fired) - Counter(firing.index for firing in found.firings)
        found.results = results(after)
        found.in_parts = {rules.names[index]: count for index, count in sorted(unseen.items())}
    return found


def why_not(rules: RuleSet, name: str, sentence: Sentence, word: int | None = None) -> WhyNot:
    """Why a rule did not fire on a sentence, or on one `word` of it, when the whole file ran."""
    if nfc(name) not in rules.names:
        hint = did_you_mean(name, rules.names) or f" Its rules are: {', '.join(rules.names)}"
        raise TreerewriteError(f"{rules.file.name} has no rule '{name}'.{hint}")
    index = rules.names.index(nfc(name))
    rule, run = rules.file.rules[index], trace(rules, sentence)
    word = None if is_about_sentence(rule) else word
    if any(firing.index == index and firing.involves(word) for firing in run.firings):
        return WhyNot(rule, "fired", f"rule '{name}' fired")
    if rule.name in run.in_parts and not word:
        return WhyNot(rule, "fired", f"rule '{name}' fired, but only in a sentence that was split off")
    turn = next((n for n, firing in enumerate(run.firings) if firing.index >= index), len(run.firings))
    if run.error and run.error.rule in rules.names[:index] and turn == len(run.firings):
        return WhyNot(
            rule, "not reached", f"rule '{name}' did not run, as '{run.error.rule}' failed before it"
        )
    if turn and run.firings[turn - 1].after.is_deleted():
        culprit = run.firings[turn - 1]
        message = f"rule '{name}' did not run, as the earlier rule '{culprit.rule.name}' deleted the sentence"
        return WhyNot(rule, "not reached", message, (), culprit)

    query = queries(rules.file, [rule.pattern])
    states = [run.before, *(firing.after for firing in run.firings)]
    matched = [bool(matches(query, state, 1, lambda names: involves(names, word))) for state in states]
    there = f" for {sentence.quote(word)}" if word else ""
    # With `word`, the rule may have fired elsewhere in the sentence, or failed there.
    own = [n for n, firing in enumerate(run.firings) if firing.index == index]
    if lost := [n for n in own if matched[n] and not matched[n + 1]]:
        message = f"rule '{name}' had a match{there}, but another of its own matches took it away"
        return WhyNot(rule, "taken", message, (), run.firings[lost[-1]])
    if own and run.error and matched[-1] and own[-1] == len(run.firings) - 1:
        return WhyNot(rule, "not reached", f"rule '{name}' failed before it came to its match{there}")
    if any(matched[n] or matched[n + 1] for n in own):
        message = f"rule '{name}' has a match{there}, but "
        if rule.once and matched[turn]:
            return WhyNot(rule, "passed over", message + "'once' applies only the first at each head")
        return WhyNot(rule, "passed over", message + "its own actions made it, too late for its one walk")
    parts = [] if word else [part for part in results(states[turn]) if part is not states[turn]]
    unmatched = [states[turn], *(part for part in parts if not matches(query, part, 1))]
    misses = tuple(nearest_misses(rules.file, rule.pattern, unmatched, word=word))
    # A tree in the middle of another rule's walk is one that this rule could never have seen.
    indexes = [None, *(firing.index for firing in run.firings), None]
    seen = [n for n in range(len(states)) if matched[n] and indexes[n] != indexes[n + 1]]
    if any(n < turn for n in seen):
        culprit = run.firings[max(n for n in range(turn) if matched[n])]
        message = f"rule '{name}' had a match{there}, but the earlier rule '{culprit.rule.name}' took it away"
        return WhyNot(rule, "taken", message, misses[:1], culprit)
    if later := [n for n in seen if n > turn]:
        culprit = run.firings[max(n for n in range(later[0]) if not matched[n])]
        later_rule = f"the later rule '{culprit.rule.name}'"
        message = f"rule '{name}' would match{there} only after {later_rule}. Move it below that"
        return WhyNot(rule, "too early", message, misses[:1], culprit)
    verdict = f"has no match{there}" if word else "does not match"
    return WhyNot(rule, "missed", f"rule '{name}' {verdict}", misses)
