"""Property tests: Hypothesis draws trees from a pattern, and a judge looks at what the rules make of each."""

from dataclasses import dataclass, field
from random import Random

import hypothesis
from hypothesis import strategies

from treerewrite.authoring.testing.generator import Grower
from treerewrite.authoring.testing.shrinker import smallest
from treerewrite.authoring.testing.violations import Judge, Violation

_BATCH = 25
"""Trees for each Hypothesis example. An example costs Hypothesis more than a tree costs us."""


@dataclass
class Trial:
    """How many trees were tried, in how many a rule matched, and one violation of each kind, shrunk."""

    trees: int = 0
    fired: int = 0
    violations: list[Violation] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.fired / self.trees if self.trees else 0.0


def property_test(judge: Judge, grower: Grower, trees: int, seed: int) -> Trial:
    """The same seed gives the same trees."""
    trial = Trial()
    found: dict[object, Violation] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=trees // _BATCH + 1,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.binary(min_size=15, max_size=15))
    def batch(drawn: bytes) -> None:
        # Hypothesis starts from zeros whatever its seed.
        random = Random(b"%d %b" % (seed, drawn))
        for _ in range(min(_BATCH, trees - trial.trees)):
            fired, _after, violation = judge.judge(grower.tree(random), explain=False)
            trial.trees += 1
            trial.fired += bool(fired or violation)
            if violation:
                found.setdefault(violation.kind, violation)

    batch()
    trial.violations = [smallest(judge, violation) for violation in found.values()]
    return trial
