"""Which fields an example must spell out to stand for a sentence."""

from collections.abc import Iterator, Sequence

from treerewrite.language import syntax as ast
from treerewrite.language.effects import FEATS
from treerewrite.language.examples import DEPS, TOKEN
from treerewrite.trees import fields, layout
from treerewrite.trees.sentence import Sentence

_SPACING = ast.Field("misc", "SpaceAfter")


def features_of(s: Sentence) -> list[ast.Field]:
    """Every feature that one of its words or empty nodes has."""
    cells = (s.cells.text(node, layout.FEATS) for node in s.numbering().nodes)
    names = dict.fromkeys(name for cell in cells for name, _ in fields.named_items(cell, ""))
    return [ast.Field("feature", name) for name in names]


def fields_used(rules: Sequence[ast.Rule], s: Sentence) -> list[ast.Field]:
    """Those that the rules look at or write. The graph, the tokens and comments count as fields."""
    found = dict.fromkeys(field for rule in rules for field in _fields(rule))
    return list(found | dict.fromkeys(features_of(s) if FEATS in found else ()))


def _fields(rule: ast.Rule) -> Iterator[ast.Field]:
    for line in ast.all_lines(rule.pattern):
        yield from (test.field for test in line.tests())
        yield from [DEPS] * line.follows_an_edge + [TOKEN] * (line.relation == "token")
    yield from (part.field for part in ast.values_of(rule) if isinstance(part, ast.Copy | ast.CommentValue))
    for action in rule.actions:
        yield from (setting.field for setting in ast.settings_of(action))
        match action:
            case ast.Link() | ast.Unlink() | ast.Add(empty=True) | ast.SentenceAction(verb="link" | "unlink"):
                yield DEPS
            case ast.Add(split=True):
                yield TOKEN
            case ast.MakeToken() | ast.Join():
                yield from (TOKEN, _SPACING)  # Words are joined as they stand in the text.
