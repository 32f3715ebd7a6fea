"""Compiling a rule's actions."""

from collections.abc import Iterable
from typing import assert_never

from treerewrite.compiler.expressions import Expressions, address
from treerewrite.compiler.names import Scope
from treerewrite.language import syntax as ast
from treerewrite.language.effects import ADD_DEFAULTS, FEATS, FORM, LEMMA
from treerewrite.language.settings import value_kind
from treerewrite.matcher import actions, edges, sentences, tokens, values
from treerewrite.trees.fields import with_value
from treerewrite.trees.layout import DEPREL, FIRST_EXTRA, MISC

_AMENDS = {"=": 0, "+=": 1, "-=": -1}
_JOINED_AS = values.Constant("parataxis")


class ActionCompiler:
    """For one rule. An ADD gives its word a slot in `scope`. `tokens` has the names of multiword tokens."""

    def __init__(self, scope: Scope, expressions: Expressions, tokens: set[str | None]) -> None:
        self.scope = scope
        self.slots = scope.slots
        self.expressions = expressions
        self.tokens = tokens

    def action(self, action: ast.Action) -> actions.Action:
        mentioned = list(dict.fromkeys(self.slots[name] for name in ast.mentions(action)))
        if isinstance(action, ast.SentenceAction):
            return actions.Action(
                self._on_sentence(action), actions.NO_WORD, False, mentioned, None, action.at
            )
        adds = str(action.word or "") if isinstance(action, ast.Add) else None
        if adds is not None:
            self.slots[adds] = self.scope.new_slot()
        slot = self.slots[action.word or ""]
        return actions.Action(
            self._edit(action, slot), slot, slot in self.scope.groups, mentioned, adds, action.at
        )

    def _edit(self, action: ast.Action, slot: int) -> actions.Edit:
        slots, is_group = self.slots, slot in self.scope.groups
        edge = slots.get(ast.edge_name(action.word or ""), 0)
        match action:
            case ast.Change():
                change = self._change(action.settings, action.head)
                if action.word in self.tokens:
                    return tokens.ChangeToken(change)
                relation = self._relation(action.settings)
                return change if relation is None else edges.Relabel(edge, is_group, relation, change)
            case ast.Add():
                return self._add(action, slot)
            case ast.Delete():
                return tokens.DeleteToken() if action.word in self.tokens else actions.Delete(action.phrase)
            case ast.Promote():
                return actions.Promote()
            case ast.Move():
                return actions.Move(action.phrase, self._place(action.place))
            case ast.Link():
                return edges.Link(slots[action.head or ""], self._setting(action.settings[0]).value)
            case ast.Unlink():
                return edges.Unlink(slots[action.of]) if action.of else edges.UnlinkFound(edge, is_group)
            case ast.MakeToken():
                return tokens.MakeToken(
                    [slot, *(slots[name] for name in action.others)], self._change(action.settings)
                )
            case ast.Join():
                return tokens.Join([slots[name] for name in action.others], self._change(action.settings))
            case ast.SplitOff():
                return sentences.SplitOff(list(map(self._setting, action.settings)))
            case ast.SentenceAction():
                raise AssertionError("it acts on no word")
            case _:
                assert_never(action)

    def _on_sentence(self, action: ast.SentenceAction) -> actions.Edit:
        settings = list(map(self._setting, action.settings))
        match action.verb:
            case "change":
                return sentences.ChangeSentence(settings)
            case "delete":
                return sentences.DeleteSentence()
            case "link":
                return edges.StartGraph()
            case "unlink":
                return edges.RemoveGraph()
            case "join":
                return sentences.JoinSentence(settings[0].value if settings else _JOINED_AS)
            case _:
                assert_never(action.verb)

    def _add(self, add: ast.Add, slot: int) -> actions.Edit:
        head = self.slots[add.head or add.above or (add.place.word if add.place else "")]
        place = self._place(add.place) if add.place else actions.Place(head, False, False)
        if relation := self._relation(add.settings):
            return edges.AddEmptyNode(
                slot, head, place, relation, self._change((*ADD_DEFAULTS, *add.settings))
            )
        cells, rest = _known_cells(add)
        edit = actions.Add(slot, head, bool(add.above), place, cells, self._change(rest))
        return tokens.Split(edit) if add.split else edit

    def _place(self, place: ast.Place) -> actions.Place:
        return actions.Place(self.slots[place.word], place.phrase, place.after)

    def _change(self, settings: Iterable[ast.Setting], head: str | None = None) -> actions.Change:
        compiled = [self._setting(setting) for setting in settings if setting.field != ast.EDGE]
        return actions.Change(compiled, self.slots[head] if head else None)

    def _relation(self, settings: Iterable[ast.Setting]) -> values.Value | None:
        return next((self._setting(setting).value for setting in settings if setting.field == ast.EDGE), None)

    def _setting(self, setting: ast.Setting) -> actions.Setting:
        field, value = setting.field, setting.value
        compiled: values.Value
        if value is None:
            compiled = values.Constant(None)
        elif isinstance(value, ast.Literal):
            compiled = values.Constant(value.text and str(values.fit_for(value_kind(field), value.text)))
        else:
            compiled = self.expressions.value(value, self.slots)
            if not _is_as_good_as_the_data(field, value):
                compiled = values.Writable(value_kind(field), compiled)
        can_be_absent = field.kind in ("feature", "misc", "extra", "comment") or field == FEATS
        is_copy = isinstance(value, ast.Copy | ast.CommentValue) and setting.operator == "="
        removes = value is None or (is_copy and can_be_absent)
        return actions.Setting(*address(field), compiled, removes, _AMENDS[setting.operator])


def _is_as_good_as_the_data(field: ast.Field, value: ast.Value) -> bool:
    """Whatever the data has as a form will do as a lemma, and the other way round. Any FEATS will do too."""
    return isinstance(value, ast.Copy) and {field, value.field} in ({FORM}, {LEMMA}, {FORM, LEMMA}, {FEATS})


def _known_cells(add: ast.Add) -> tuple[list[tuple[int, str]], list[ast.Setting]]:
    """The cells of a new word as far as they are known without a match, and the settings that are left."""
    cells: dict[int, str] = {}
    rest: list[ast.Setting] = []
    for setting in (*ADD_DEFAULTS, *add.settings):
        column, key = address(setting.field)
        # Spacing, and a relation that the word may not be able to have, need the sentence's own care.
        needs_care = (
            column in (MISC, FIRST_EXTRA) or (column == DEPREL and add.above) or setting.operator != "="
        )
        must_wait = any(earlier.field == FEATS for earlier in rest) or setting.field == FEATS
        if not isinstance(setting.value, ast.Literal) or needs_care or must_wait:
            rest.append(setting)
        else:
            text = str(values.fit_for(value_kind(setting.field), setting.value.text))
            cells[column] = with_value(cells.get(column, "_"), column, key, text)
    return list(cells.items()), rest
