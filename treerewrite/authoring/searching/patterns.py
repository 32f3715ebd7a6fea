"""Patterns for `search`, from a command line or a rule file."""

import os
from dataclasses import replace

from treerewrite.authoring.searching import prefilter
from treerewrite.authoring.searching.search import Query
from treerewrite.compiler.rules import compile_file
from treerewrite.errors import Diagnostic, RuleError, TreerewriteError, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.subjects import is_about_sentence
from treerewrite.ruleset import compile, load

_FILE = "<pattern>"
_RULE = "_pattern"
_AT_THE_ROOT = (ast.Line("head"), ast.No((ast.Line("parent"),)))
"""Where a pattern about whole sentences matches, so that `--by head.upos` has a word to go by."""


def from_text(pattern: str, rules: str | None = None) -> Query:
    """The lines of a pattern. They may use the word lists and templates of the rule file `rules`."""
    if pattern.lstrip().startswith("["):
        pattern = f"head {pattern.lstrip()}"
    imported = "" if rules is None else f'import "{os.path.abspath(load(rules).file.name)}"; '
    try:
        compiled = compile(f"{imported}rule {_RULE} {{\n{pattern}\n}}", name=_FILE)
    except RuleError as error:
        raise RuleError(_as_typed(found, pattern) for found in error.diagnostics) from None
    rule = next(rule for rule in compiled.file.rules if rule.name == _RULE)
    if rule.actions:
        raise TreerewriteError("a search has no actions. To see what they do, use 'treerewrite diff'")
    if is_about_sentence(rule):
        rule = replace(rule, pattern=(*_AT_THE_ROOT, *rule.pattern[1:]))
    return _query(compiled.file, rule, [_as_typed(found, pattern) for found in compiled.warnings])


def from_file(path: str, name: str | None = None) -> Query:
    """The pattern of a rule or template, tried on the sentences as they are read. No action runs."""
    compiled = load(path)
    file = compiled.file
    known = {**file.templates, **{rule.name: rule for rule in file.rules}}
    own = [key for key, rule in known.items() if rule.at.file == file.name] or list(known)
    if name is None and len(own) != 1:
        choice = f"Choose one, as in {path}:{own[0]}. It has: {', '.join(own)}" if own else "It has none"
        raise TreerewriteError(f"a search needs one rule or template of {path}. {choice}")
    name = name or own[0]
    if name not in known:
        raise TreerewriteError(f"{path} has no rule or template '{name}'.{did_you_mean(name, known)}")
    if known[name] is file.templates.get(name):
        # An imported template is checked only where it is used.
        return from_text(f"match {name}", path)
    return _query(file, known[name], compiled.warnings)


def _query(file: ast.RuleFile, rule: ast.Rule, warnings: list[Diagnostic]) -> Query:
    program = compile_file(replace(file, steps=(replace(rule, actions=()),)), names_edges=True)
    nameless = not any(line.name for line in ast.all_lines(rule.pattern) if line.relation == "head")
    lines = _naming_lines(rule.pattern)
    return Query(
        program,
        tuple(dict.fromkeys(str(line.name) for line in lines)),
        prefilter.needs(rule.pattern, file.lists),
        warnings,
        nameless_head=nameless and not is_about_sentence(rule),
        found_by_edge=frozenset(str(line.name) for line in lines if line.follows_an_edge),
    )


def _naming_lines(pattern: ast.Pattern) -> list[ast.Line]:
    """Those whose names a match has."""
    lines: list[ast.Line] = []
    for line in pattern:
        if isinstance(line, ast.Line) and line.name:
            lines.append(line)
        elif isinstance(line, ast.Either):
            lines += [inner for each in line.alternatives for inner in _naming_lines(each)]
    return lines


def _as_typed(found: Diagnostic, pattern: str) -> Diagnostic:
    """A remark placed in the pattern itself, without the rule that was put around it."""
    if found.at.file != _FILE:
        return found
    lines = pattern.split("\n")
    line = min(max(found.at.line - 1, 1), len(lines))
    column = found.at.column if line == found.at.line - 1 else 1
    message = found.message.replace(f"rule '{_RULE}'", "the pattern").replace(f"'{_RULE}'", "the pattern")
    return Diagnostic(found.at._replace(line=line, column=column), message, lines[line - 1], found.severity)
