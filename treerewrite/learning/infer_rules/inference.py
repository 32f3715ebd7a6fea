"""`infer`: the rules that turn trees into their corrected versions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from treerewrite.corpus.treebank import Source, Treebank, treebank
from treerewrite.errors import ActionError, TreerewriteError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.learning import wording
from treerewrite.learning.drafts import Draft
from treerewrite.learning.illustrating import examples, fields_of
from treerewrite.learning.infer_rules.corrections import Correction
from treerewrite.learning.infer_rules.sequential_covering import cover
from treerewrite.learning.infer_rules.workbench import Outcome, Workbench
from treerewrite.learning.reading import label, trees
from treerewrite.measures.in_step import in_step
from treerewrite.measures.pairing import PairingError, pair
from treerewrite.ruleset import RuleSet, compile
from treerewrite.trees.sentence import Sentence

MAX_RULES = 100
EXAMPLES = 5


class InferredRule(NamedTuple):
    name: str
    description: str
    matches: int
    sentences: int


@dataclass(frozen=True)
class Inference:
    """`text` is the rule file. Sentences are named by `sent_id`, or else by their place from 1."""

    text: str = field(repr=False)
    rules: RuleSet
    found: list[InferredRule]
    pairs: int
    changed: list[str]
    unexplained: list[str]
    """The changed sentences that the rules do not turn into their corrected trees."""
    unpaired: list[str]
    """The sentences that only one of the versions has."""
    sources: frozenset[tuple[str, ...]] = field(repr=False)
    """The FORM column of each changed sentence, to know it again in a corpus."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "changed": len(self.changed),
            "reproduced": len(self.changed) - len(self.unexplained),
            "unexplained": self.unexplained,
            "unpaired": self.unpaired,
            "rules": [rule._asdict() for rule in self.found],
            "text": self.text,
        }


def infer(
    before: Source,
    after: Source,
    *,
    max_rules: int = MAX_RULES,
    min_support: int = 1,
    by_position: bool = False,
    progress: Callable[[InferredRule], None] | None = None,
) -> Inference:
    """General rules that make the edits between two versions of some sentences, and make no other.

    A rule needs `min_support` matches. `progress` is called with each rule as it is found.
    """
    for name, value in (("max_rules", max_rules), ("min_support", min_support)):
        if value < 1:
            raise TreerewriteError(f"{name} must be 1 or more, not {value}")
    old, new = in_step([treebank(before), treebank(after)], by_position).treebanks
    start, labels, unpaired = _corrections(old, new, by_position)
    bench = Workbench(start)
    changed = [place for place, correction in enumerate(start) if correction.faults]
    rules: list[ast.Rule] = []
    found: list[InferredRule] = []
    for outcome in islice(cover(bench, min_support), max_rules):
        rules.append(_finished(bench, outcome, {rule.name for rule in rules}))
        found.append(
            InferredRule(rules[-1].name, rules[-1].description or "", outcome.support, len(outcome.matches))
        )
        if progress:
            progress(found[-1])

    # What is reported is what the printed file does.
    text = printing.statements(rules) if rules else ""
    run = compile(text).run
    results = {place: _rewritten(start[place], run) for place in changed}
    unexplained = [labels[place] for place, (_, result) in results.items() if result is None]
    joint = [(start[place].sentence, s) for place, (fired, s) in results.items() if s and fired > 1]
    whole = list(islice(examples(joint, fields_of(rules)), EXAMPLES))
    text = (
        f"# Inferred by `treerewrite infer` from {wording.counted(len(start), 'sentence')}. The rules "
        f"reproduce {len(changed) - len(unexplained):,} of the {len(changed):,} that changed.\n"
    ) + ("\n" + printing.statements([*rules, *whole]) if rules else "")
    names = [labels[place] for place in changed]
    sources = frozenset(tuple(start[place].sentence.form) for place in changed)
    return Inference(text, compile(text), found, len(start), names, unexplained, unpaired, sources)


def _rewritten(c: Correction, run: Callable[[Sentence], dict[int, int]]) -> tuple[int, Sentence | None]:
    """How many rules fire, and the result if it is the goal."""
    s = c.sentence.copy()
    try:
        fired = run(s)
    except ActionError:
        return 0, None
    return len(fired), None if c.after(s).faults else s


def _corrections(
    before: Treebank, after: Treebank, by_position: bool
) -> tuple[list[Correction], list[str], list[str]]:
    old, new = trees(before), trees(after)
    ids_old, ids_new = [s.sent_id for s in old], [s.sent_id for s in new]
    unpaired: list[str] = []
    try:
        pairs = list(enumerate(pair(ids_old, ids_new, before.name, after.name, by_position).fellows))
    except PairingError:
        # A version may have gained or lost sentences, or hold only those that were corrected.
        place = {sent_id: at for at, sent_id in enumerate(ids_new)}
        pairs = [(at, place[sent_id]) for at, sent_id in enumerate(ids_old) if sent_id in place]
        if by_position or not pairs or not (_are_unique(ids_old) and _are_unique(ids_new)):
            raise
        shared = place.keys() & ids_old
        unpaired = [sent_id for sent_id in ids_old + ids_new if sent_id and sent_id not in shared]
    corrections = [Correction(old[a], new[b]) for a, b in pairs]
    same = sum(len(set(c.sentence.form[1:]).intersection(c.goal.form[1:])) for c in corrections)
    words = sum(min(len(set(c.sentence.form[1:])), len(set(c.goal.form[1:]))) for c in corrections)
    if words > 10 and same < 0.3 * words and any(c.sentence.head != c.goal.head for c in corrections):
        raise TreerewriteError(
            f"{before.name} and {after.name} have few words in common, so they are not two versions of the "
            "same sentences. For translations, use `treerewrite learn`"
        )
    return corrections, [label(old[a], a) for a, _ in pairs], unpaired


def _are_unique(ids: Sequence[str | None]) -> bool:
    return all(ids) and len(set(ids)) == len(ids)


def _finished(bench: Workbench, outcome: Outcome, taken: set[str]) -> ast.Rule:
    rule, does = wording.worded(outcome.draft, taken)
    keep = fields_of([rule])
    pairs = [
        (bench.corrections[place].sentence, result.sentence) for place, result in outcome.results.items()
    ]
    shown = list(islice(examples(pairs, keep), EXAMPLES))
    shown += islice(examples([(s, None) for s in _near_misses(bench, outcome.draft)], keep), 1)
    support = f"{wording.counted(outcome.support, 'match')} in {wording.counted(len(pairs), 'sentence')}"
    return replace(rule, description=f"{does} From {support}.", examples=tuple(shown))


def _near_misses(bench: Workbench, draft: Draft) -> list[Sentence]:
    """Sentences that the rule leaves alone, and would match but for its least obvious condition."""
    if len(draft.conditions) < 2:
        return []
    dearest = max(draft.conditions, key=lambda condition: condition.cost)
    wider = replace(draft, conditions=tuple(c for c in draft.conditions if c != dearest))
    near = list(dict.fromkeys(site.sentence for site in islice(bench.find(wider), 2000)))
    matched = {site.sentence for site in bench.find(draft, near)}
    return [bench.corrections[place].sentence for place in near if place not in matched]
