"""What `check` and `test` find, placed in the editor's text."""

import os
from collections.abc import Sequence

from treerewrite.authoring.lint import check, survey
from treerewrite.authoring.testing.examples import as_example, run_examples
from treerewrite.corpus.chunks import Chunk
from treerewrite.playground.building import Built
from treerewrite.playground.places import Json
from treerewrite.resources import cache_folder

TREES = 100


def warm_up() -> None:
    # Hypothesis would otherwise leave a folder beside the user's files.
    folder = os.path.join(cache_folder() or os.devnull, "hypothesis")
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", folder)


def lint(built: Built, chunks: Sequence[Chunk] | None) -> Json:
    seen = survey(built.rules, chunks, jobs=1) if chunks else None
    return {"problems": built.places.problems(check(built.rules, seen))}


def examples(built: Built) -> Json:
    """The examples that are written in this file."""
    places, tests, problems = built.places, dict[str | None, Json](), []
    for result in run_examples(built.rules):
        if result.at.file == built.path:
            test = tests.setdefault(result.rule, {"name": result.rule, "examples": 0, "failed": 0})
            test["examples"] += 1
            if not result.passed:
                test["failed"] += 1
                problems.append(places.problem(result.at, f"{result.outcome}: {result.message}"))
    return {"tests": list(tests.values()), "problems": problems}


def properties(built: Built, rule: str) -> Json:
    """One rule on trees made for it."""
    from treerewrite.authoring.testing.suite import run_suite

    [result] = run_suite(built.rules.select(only=rule), trees=TREES, whole_file=False).results
    problems = [
        built.places.problem(found.at, f"{found.message}. The smallest tree found:")
        | {"example": as_example(found.before)}
        for found in result.trial.violations
    ]
    if result.silent:
        problems.append(built.places.problem(result.at, f"no tree could be made that '{rule}' matches"))
    return {
        "tests": [{"name": rule, "trees": result.trial.trees, "broken": bool(problems)}],
        "problems": problems,
    }
