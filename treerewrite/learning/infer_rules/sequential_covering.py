"""Rule after rule, commonest edit first, until the sentences are their goals or nothing more helps."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from treerewrite.learning.infer_rules.rule_growth import grow
from treerewrite.learning.infer_rules.seed_rules import sprout
from treerewrite.learning.infer_rules.workbench import Outcome, Seed, Workbench

RIVALS = 6
"""How many ways to say one edit, or edits beside it, are tried before a rule is chosen."""
_LOOKED_AT = 50


def cover(bench: Workbench, min_support: int) -> Iterator[Outcome]:
    """Each rule, before it is applied to the bench."""
    reached: dict[Seed, int] = {}  # How many places a seed's last rule had, if it was not taken.
    tried: dict[Seed, Outcome | None] = {}
    progress = False

    def promise(seed: Seed) -> int:
        return min(len(bench.sites[seed]), reached.get(seed, len(bench.sites[seed])))

    def rank(seed: Seed) -> tuple[int, float]:
        return -promise(seed), fmean(bench.sites[seed].values())

    while True:
        most = max(map(promise, bench.sites), default=0)
        if most < min_support:
            if not progress or not bench.sites:
                return
            # What failed may work now that other rules have run.
            reached.clear()
            progress = False
            continue
        lead = min((seed for seed in bench.sites if promise(seed) == most), key=rank)
        if lead not in tried:
            tried[lead] = sprout(bench, lead)
        if (got := _support(tried[lead])) < most:
            reached[lead] = got
            continue
        sites = sorted(bench.sites[lead])[:_LOOKED_AT]
        near = Counter(seed for site in sites for seed in bench.seeds_near(site))
        rivals = [
            s for s in bench.sites if 3 * near[s] >= len(sites) and 4 * promise(s) >= most and s != lead
        ]
        outcomes = []
        for seed in [lead, *sorted(rivals, key=rank)[: RIVALS - 1]]:
            outcome = tried[seed] if seed in tried else sprout(bench, seed)
            reached[seed] = _support(outcome)
            if outcome and reached[seed] >= min_support:
                outcomes.append(grow(bench, outcome))
                reached.pop(seed)
                if not any(result.faults for result in outcomes[-1].results.values()) and _is_plain(
                    outcomes[-1]
                ):
                    break
        best = max(outcomes, key=lambda outcome: round(outcome.mended / (4 + _cost(outcome)), 6))
        yield best
        bench.update(best.results)
        tried.clear()
        progress = True


def _support(outcome: Outcome | None) -> int:
    return outcome.support if outcome else 0


def _cost(outcome: Outcome) -> int:
    """Differences too small to matter are rounded away, so that the less odd seed wins."""
    return round(sum(max(0.0, c.cost - 1.3) for c in outcome.draft.conditions) / 2)


def _is_plain(outcome: Outcome) -> bool:
    return len(outcome.draft.actions) == 1 and not _cost(outcome)
