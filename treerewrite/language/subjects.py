"""The names `sentence` and `document`, and rules that are about nothing else."""

from dataclasses import fields, replace
from typing import Any

from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.values import SUBJECTS, word_field


def with_subjects_settled(rule: ast.Rule, remarks: Remarks) -> ast.Rule:
    """Only when its templates are read in is it known which names a rule gives to words."""
    lines = list(ast.all_lines(rule.pattern))
    named = {line.name for line in lines} | {a.word for a in rule.actions if isinstance(a, ast.Add)}
    if taken := named.intersection(SUBJECTS):
        pattern, actions = _as_words((rule.pattern, rule.actions), taken, remarks)
        return replace(rule, pattern=pattern, actions=actions)
    has_template = any(isinstance(line, ast.Match) for line in rule.pattern)
    acts_on_no_word = all(isinstance(action, ast.SentenceAction) for action in rule.actions)
    if (
        (lines or rule.actions)
        and acts_on_no_word
        and not (has_template or any(x.names_a_node for x in lines))
    ):
        return replace(rule, pattern=(_once(rule), *rule.pattern))
    return rule


def _once(rule: ast.Rule) -> ast.Line:
    return ast.Line("head", extremes=(ast.Extreme(last=False, at=rule.at),), at=rule.at)


def is_about_sentence(rule: ast.Rule) -> bool:
    """Whether its only word is the head that it was given, so that it runs once on each sentence."""
    words = [line for line in ast.all_lines(rule.pattern) if line.names_a_node]
    return words == [_once(rule)] and words[0].at == rule.at


def _as_words(node: Any, names: set[str | None], remarks: Remarks) -> Any:
    if isinstance(node, tuple):
        return tuple(_as_words(each, names, remarks) for each in node)
    if not isinstance(node, ast.Node):
        return node
    parts = {f.name: _as_words(getattr(node, f.name), names, remarks) for f in fields(node) if f.compare}
    node = replace(node, **parts)
    if isinstance(node, ast.CommentValue) and node.subject in names:
        return ast.Copy(node.subject, word_field(node.field.name, node.field.at, remarks), at=node.at)
    if not isinstance(node, ast.SentenceAction) or node.subject not in names:
        return node
    if node.verb == "change":
        settings = (replace(s, field=word_field(s.field.name, s.at, remarks)) for s in node.settings)
        return ast.Change(node.subject, tuple(settings), node.head, at=node.at)
    if node.verb == "delete":
        return ast.Delete(node.subject, at=node.at)
    return ast.Unlink(node.subject, at=node.at) if node.verb == "unlink" else node
