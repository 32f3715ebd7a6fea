"""Which fields an action can set, and to what."""

from treerewrite.errors import EditError
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, FEATS, FORM
from treerewrite.language.spelling import Spelling
from treerewrite.trees.fields import writable

_TYPO = ast.Field("feature", "Typo")


def value_kind(field: ast.Field) -> str:
    """The kind of value, for `writable`, that a field takes."""
    if field == ast.UDEPREL:
        return "deprel"
    if field.kind in ("column", "derived") or str(field) == "misc.SpaceAfter":
        return field.name
    if field.kind == "feature" and not ast.is_feature_name(field.name):
        return "misc"
    return "comment" if field.is_comment else field.kind


def check_written(field: ast.Field, literal: ast.Literal, spelling: Spelling, remarks: Remarks) -> None:
    if spelling.check(field, literal, remarks) and not (field.is_comment and not literal.text):
        try:
            writable(value_kind(field), literal.text)
        except EditError as error:
            remarks.error(literal.at, str(error))


def check_setting(
    setting: ast.Setting, action: ast.Action, on_token: bool, spelling: Spelling, remarks: Remarks
) -> None:
    if problem := _misplaced(setting, action, on_token) or _ill_formed(setting):
        remarks.error(setting.at, problem)
    elif isinstance(setting.value, ast.Literal):
        check_written(setting.field, setting.value, spelling, remarks)


def _misplaced(setting: ast.Setting, action: ast.Action, on_token: bool) -> str | None:
    field = setting.field
    is_empty_node = isinstance(action, ast.Add) and action.empty
    if isinstance(action, ast.Link):
        return None if field == ast.EDGE else "LINK sets only head= and edge="
    if isinstance(action, ast.SentenceAction) and action.verb == "join":
        return None if field == DEPREL else "JOIN sentence sets only the deprel of the next sentence's root"
    if on_token or isinstance(action, ast.MakeToken):
        is_allowed = field in (FORM, _TYPO) or field.kind in ("misc", "extra")
        return None if is_allowed else f"a token's line has a form, MISC and Typo, but no {field}"
    if field == ast.EDGE and not (is_empty_node or isinstance(action, ast.Change)):
        return "a new word's edge follows its deprel. For another edge, use LINK"
    if field in (DEPREL, ast.UDEPREL) and is_empty_node:
        return "an empty node has no basic relation. Write edge="
    if field == ast.UDEPREL and not isinstance(action, ast.Change):
        return "udeprel= changes a relation and keeps its subtype. Here, write deprel="
    if field in (ast.EMPTY, ast.NONPROJECTIVE):
        return f"'{field}' cannot be set. " + "ADD x [empty, …] makes an empty node" * (field == ast.EMPTY)
    return None


def _ill_formed(setting: ast.Setting) -> str | None:
    field, value = setting.field, setting.value
    if value is None and field in (FORM, DEPREL, ast.UDEPREL, ast.EDGE):
        advice = ". To remove an edge, use UNLINK" * (field == ast.EDGE)
        return f"every word has a {field}, so it cannot be removed{advice}"
    is_list = field.kind in ("feature", "misc") and not field.name.startswith("Space")
    if setting.operator != "=" and not (is_list or (field == FEATS and setting.operator == "+=")):
        return f"'{setting.operator}' goes with a feature or a MISC key, and '+=' also with feats"
    if field.is_comment and ("=" in field.name or not field.name.strip() or field.name == "global.columns"):
        return f"a rule cannot set the comment '{field.name}'"
    if field == ast.Field("comment", "text") and value not in (None, ast.Literal("")):
        return "'# text' follows the words by itself. To add a missing one, write [text]"
    return None
