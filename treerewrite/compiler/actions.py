"""Compiling a rule's actions."""

from typing import assert_never

from treerewrite.compiler.expressions import Expressions, address
from treerewrite.compiler.names import Scope
from treerewrite.language import syntax as ast
from treerewrite.language.checker import value_kind
from treerewrite.language.effects import ADD_DEFAULTS, FORM, LEMMA
from treerewrite.matcher import actions, values
from treerewrite.trees.fields import with_feature, writable
from treerewrite.trees.layout import DEPREL, MISC


def compile_action(action: ast.Action, scope: Scope, expressions: Expressions) -> actions.Action:
    """An ADD gives its word a slot in `scope`."""
    slots = scope.slots
    mentioned = list(dict.fromkeys(slots[name] for name in ast.mentions(action)))
    adds = None
    edit: actions.Edit
    match action:
        case ast.Change():
            settings = [_setting(setting, scope, expressions) for setting in action.settings]
            edit = actions.Change(settings, slots[action.head] if action.head else None)
        case ast.Add():
            adds = str(action.word or "")
            slots[adds] = scope.new_slot()
            head = slots[action.head or action.above or ""]
            place = _place(action.place, scope) if action.place else actions.Place(head, False, False)
            cells, rest = _known_cells(action)
            change = actions.Change([_setting(setting, scope, expressions) for setting in rest], None)
            edit = actions.Add(slots[adds], head, bool(action.above), place, cells, change)
        case ast.Delete():
            edit = actions.Delete(action.phrase)
        case ast.Promote():
            edit = actions.Promote()
        case ast.Move():
            edit = actions.Move(action.phrase, _place(action.place, scope))
        case _:
            assert_never(action)
    slot = slots[action.word or ""]
    return actions.Action(edit, slot, slot in scope.groups, mentioned, adds, action.at)


def _known_cells(add: ast.Add) -> tuple[list[tuple[int, str]], list[ast.Setting]]:
    """The cells of a new word as far as they are known without a match, and the settings that are left."""
    cells: dict[int, str] = {}
    rest = []
    for setting in (*ADD_DEFAULTS, *add.settings):
        column, key = address(setting.field)
        # Spacing, and a relation that the word may not be able to have, need the sentence's own care.
        if not isinstance(setting.value, ast.Literal) or column == MISC or (column == DEPREL and add.above):
            rest.append(setting)
            continue
        text = str(writable(value_kind(setting.field), setting.value.text))
        cells[column] = with_feature(cells.get(column, "_"), key, text) if key else text
    return list(cells.items()), rest


def _place(place: ast.Place, scope: Scope) -> actions.Place:
    return actions.Place(scope.slots[place.word], place.phrase, place.after)


def _setting(setting: ast.Setting, scope: Scope, expressions: Expressions) -> actions.Setting:
    field, value = setting.field, setting.value
    if value is None:
        return actions.Setting(*address(field), values.Constant(None), True)
    if isinstance(value, ast.Literal):
        text = str(writable(value_kind(field), value.text))
        return actions.Setting(*address(field), values.Constant(text), False)
    compiled = expressions.value(value, scope.slots)
    # Whatever the data has as a form is good enough for a lemma, and the other way round.
    if not (isinstance(value, ast.Copy) and {field, value.field} <= {FORM, LEMMA}):
        compiled = values.Writable(value_kind(field), compiled)
    removes = isinstance(value, ast.Copy) and field.kind != "column"
    return actions.Setting(*address(field), compiled, removes)
