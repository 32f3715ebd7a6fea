"""A rule language and compiler for Universal Dependencies trees.

>>> import treerewrite
>>> rules = treerewrite.load("ar2nl.rules")
>>> report = rules.apply_file("in.conllu", "out.conllu")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from treerewrite.errors import ActionError, DataError, RuleError, TreerewriteError

if TYPE_CHECKING:
    from treerewrite.ruleset import Report, RuleSet, compile, load

__version__ = "0.1.0"
__all__ = [
    "ActionError",
    "DataError",
    "Report",
    "RuleError",
    "RuleSet",
    "TreerewriteError",
    "compile",
    "load",
]


def __getattr__(name: str) -> object:
    """Import the API when it is first used, so that each command and worker loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'treerewrite' has no attribute {name!r}")
    from treerewrite import ruleset

    return getattr(ruleset, name)
