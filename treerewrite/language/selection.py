"""Choosing some of a file's rules."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.trees.fields import nfc


def select(file: ast.RuleFile, only: Sequence[str], skip: Sequence[str]) -> ast.RuleFile:
    """The file with the rules that `only` names (all, if it is empty), less those that `skip` names."""
    names = [rule.name for rule in file.rules]

    def named(patterns: Sequence[str]) -> set[str]:
        found: set[str] = set()
        for pattern in patterns:
            hits = [name for name in names if fnmatchcase(name, nfc(pattern))]
            if not hits:
                hint = did_you_mean(pattern, names) or f" Its rules are: {', '.join(names)}"
                raise TreerewriteError(f"{file.name} has no rule '{pattern}'.{hint}")
            found.update(hits)
        return found

    chosen = (named(only) if only else set(names)) - named(skip)

    def kept(steps: tuple[ast.Step, ...]) -> tuple[ast.Step, ...]:
        return tuple(
            replace(step, steps=kept(step.steps)) if isinstance(step, ast.Repeat) else step
            for step in steps
            if not isinstance(step, ast.Rule) or step.name in chosen
        )

    return replace(file, steps=kept(file.steps))
