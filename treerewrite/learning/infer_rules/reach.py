"""Where else inferred rules would fire."""

from dataclasses import dataclass
from typing import Any

from treerewrite.authoring.diffing.dry_run import Change, DryRun
from treerewrite.corpus.chunks import read_chunks
from treerewrite.corpus.sources import Inputs, Progress
from treerewrite.errors import ActionError
from treerewrite.learning.infer_rules.inference import Inference
from treerewrite.ruleset import Report

SHOWN = 5


@dataclass(frozen=True)
class Reach:
    """`report` counts the whole corpus. `changes` has the first few new sentences of each rule."""

    report: Report
    changes: dict[str, list[Change]]
    failures: list[ActionError]

    def as_dict(self) -> dict[str, Any]:
        places = {name: [change.as_json() for change in found] for name, found in self.changes.items()}
        return {**self.report.as_json(), "places": places, "failures": list(map(str, self.failures))}


def elsewhere(
    inference: Inference,
    corpus: Inputs,
    *,
    limit: int = SHOWN,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Reach:
    """A dry run over files or folders. The sentences that the rules came from are counted, but not listed."""
    names = inference.rules.names
    run = DryRun(inference.rules, names, limit + len(inference.changed))
    changes: dict[str, list[Change]] = {name: [] for name in names}
    for change in run.changes(read_chunks(corpus, encoding, progress), jobs):
        listed = changes[change.rule or ""]
        if len(listed) < limit and tuple(change.difference.before.form) not in inference.sources:
            listed.append(change)
    return Reach(run.report, changes, run.failures)
