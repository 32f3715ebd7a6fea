"""Code for a rule's actions."""

from contextlib import ExitStack

from treerewrite.compiler.code import Code
from treerewrite.compiler.expressions import Expressions
from treerewrite.compiler.names import Scope
from treerewrite.language import syntax as ast
from treerewrite.language.checker import value_kind
from treerewrite.trees.fields import with_feature, writable

_TEXT_FIELDS = ("form", "lemma")


def write_actions(actions: tuple[ast.Action, ...], rule: int, scope: Scope, expressions: Expressions) -> None:
    code = expressions.code
    acting = _Acting(code, scope, expressions)
    phrase_deleted = False
    for nth, action in enumerate(actions):
        code.at = action.at
        used = [scope.words[name] for name in ast.mentions(action)]
        if isinstance(action, ast.Add):
            word = code.fresh("w")
        else:
            used.append(word := scope.words[action.word])
        used = list(dict.fromkeys(used))
        guards = [variable for variable in used if variable in scope.unsure | scope.groups]
        if isinstance(action, ast.Add):
            scope.words[action.word or word] = word
            if guards:
                scope.unsure.add(word)
                code.line(f"{word} = 0")
        words = word if word in scope.groups else f"[{word}]"
        with code.only_if(guards):
            if phrase_deleted:
                code.line(f"used_after_deletion(s, {', '.join('*' * (v in scope.groups) + v for v in used)})")
            acting.write(action, word, words)
            code.line(f"if watcher is not None: watcher.acted({rule}, {nth}, s, {words})")
        phrase_deleted |= isinstance(action, ast.Delete) and action.phrase


class _Acting:
    def __init__(self, code: Code, scope: Scope, expressions: Expressions) -> None:
        self.code = code
        self.scope = scope
        self.expressions = expressions

    def write(self, action: ast.Action, word: str, words: str) -> None:
        code = self.code
        if isinstance(action, ast.Move):
            place = action.place
            anchor = self.scope.words[place.word]
            code.line(f"s.move({words}, {action.phrase}, {anchor}, {place.phrase}, {place.after})")
            return
        values = {setting.field: self._read(setting) for setting in ast.settings_of(action)}
        with ExitStack() as stack:
            if word in self.scope.groups:
                stack.enter_context(code.block(f"for w in {word}"))
                word = "w"
            match action:
                case ast.Change():
                    self._set(word, values, self.scope.words[action.head] if action.head else None)
                case ast.Add():
                    self._add(action, word, values)
                case ast.Promote():
                    code.line(f"s.promote({word})")
                case ast.Delete(phrase=False):
                    code.line(f"s.delete({word})")
                case ast.Delete():
                    code.line(f"if head[{word}] >= 0: s.delete_phrase({word})")

    def _read(self, setting: ast.Setting) -> tuple[str, bool]:
        """Work out a value before any is written. Give its variable, and whether None means "leave it"."""
        field, value = setting.field, setting.value
        if value is None:
            return "'_'" if field.kind == "column" else "None", False
        kind = value_kind(field)
        if isinstance(value, ast.Literal):
            return self.code.constant(writable(kind, value.text)), False
        expression = self.expressions.value(value, self.scope.words)
        copied = isinstance(value, ast.Copy)
        # Whatever the data has as a form is good enough for a lemma, and the other way round.
        if not (isinstance(value, ast.Copy) and kind in _TEXT_FIELDS and str(value.field) in _TEXT_FIELDS):
            expression = f"checked({kind!r}, {expression})"
        variable = self.code.fresh("value")
        self.code.line(f"{variable} = {expression}")
        return variable, field.kind == "column" or not copied

    def _set(self, word: str, values: dict[ast.Field, tuple[str, bool]], head: str | None) -> None:
        code = self.code
        relation, _ = values.pop(ast.Field("column", "deprel"), (None, False))
        if head or relation:
            code.line(f"s.link({word}, {head}, {relation})")
        for field, (value, optional) in values.items():
            call = f"set_column({field.name}, {word}"
            if field.kind != "column":
                call = f"set_{field.kind}({word}, {code.constant(field.name)}"
            code.line(f"if {value} is not None: " * optional + f"s.{call}, {value})")

    def _add(self, action: ast.Add, word: str, values: dict[ast.Field, tuple[str, bool]]) -> None:
        def column(name: str, default: str) -> str:
            value, optional = values.pop(ast.Field("column", name), (default, False))
            return f"({value} or {default})" if optional else value

        form = column("form", "'DUMMY'")
        head = self.scope.words[action.head or action.above or ""]
        beside, after = head, False
        if place := action.place:
            beside, after = self.scope.words[place.word], place.after
            beside = f"s.edge({beside}, {after})" if place.phrase else beside
        arguments = ", ".join([form, column("lemma", form), column("upos", "'X'"), head, beside, str(after)])
        if action.above:
            self.code.line(f"{word} = add_above(s, {arguments})")
        else:
            # What is known now goes straight into the new word.
            deprel, feats = "dep", "_"
            for setting in action.settings:
                field, value = setting.field, setting.value
                if isinstance(value, ast.Literal) and field.kind == "feature":
                    feats = with_feature(feats, field.name, writable("feature", value.text))
                    del values[field]
                elif isinstance(value, ast.Literal) and str(field) == "deprel":
                    deprel = value.text
                    del values[field]
            self.code.line(
                f"{word} = s.add({arguments}, {self.code.constant(deprel)}, {self.code.constant(feats)})"
            )
        self._set(word, values, None)
