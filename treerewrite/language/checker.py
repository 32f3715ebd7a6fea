"""All that can be seen to be wrong with a rule without data: names, values, and actions that cannot work."""

from treerewrite.errors import EditError, Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import FORM, effects_of
from treerewrite.language.spelling import Spelling, example_labels
from treerewrite.trees.faults import find_cycle
from treerewrite.trees.fields import universal, writable

Names = dict[str, str]
"""For each name that can be used, its prefix: "", "maybe" or "every"."""


def value_kind(field: ast.Field) -> str:
    """The kind of value, for `writable`, that a field takes."""
    return field.name if field.kind == "column" or str(field) == "misc.SpaceAfter" else field.kind


def check_rule(rule: ast.Rule, file: ast.RuleFile, spelling: Spelling, remarks: Remarks) -> None:
    checker = _Checker(rule, file, spelling, remarks)
    names: Names = {}
    checker.pattern(rule.pattern, names, top=True, negated=False)
    if not checker.has_head and not checker.unsure:
        remarks.undefined("head", rule.at, f"'{rule.name}' has no 'head' line. A pattern starts with one")
    for action in rule.actions:
        checker.action(action, names)
    for name in rule.yields:
        if name not in file.templates:
            hint = did_you_mean(name, file.templates)
            remarks.undefined(name, ast.position(name, rule), f"there is no template '{name}'.{hint}")
    for example in rule.examples:
        check_example(example, spelling, remarks)


def check_example(example: ast.Example, spelling: Spelling, remarks: Remarks) -> None:
    if example.counter and example.becomes is not None:
        remarks.error(example.at, "a counterexample must not match, so it cannot have 'becomes'")
    for words in (example.words, example.becomes):
        if not isinstance(words, tuple):
            continue
        for word in words:
            _check_written(FORM, ast.Literal(word.form, at=word.at), spelling, remarks)
            for field, label in example_labels(word):
                if label.text != "_":
                    _check_written(field, label, spelling, remarks)
            for setting in word.settings:
                if isinstance(setting.value, ast.Literal):
                    _check_written(setting.field, setting.value, spelling, remarks)
                elif setting.value:
                    remarks.error(setting.at, "an example has only plain values")
        beyond = [word for word in words if (word.head or 0) > len(words)]
        heads = [0, *(word.head or 0 for word in words)]
        roots, is_whole = sum(word.head == 0 for word in words), all(word.head is not None for word in words)
        if beyond:
            remarks.error(
                beyond[0].at, f"the head {beyond[0].head} is out of range: there are {len(words)} words"
            )
        elif roots > 1 or (is_whole and not roots):
            remarks.error(example.at, f"a tree has one word with head 0, but this has {roots}")
        elif cycle := find_cycle(heads):
            remarks.error(words[cycle[0] - 1].at, "the heads of this example form a cycle")


def _check_written(field: ast.Field, literal: ast.Literal, spelling: Spelling, remarks: Remarks) -> None:
    if spelling.check(field, literal, remarks):
        try:
            writable(value_kind(field), literal.text)
        except EditError as error:
            remarks.error(literal.at, str(error))


class _Checker:
    def __init__(self, rule: ast.Rule, file: ast.RuleFile, spelling: Spelling, remarks: Remarks) -> None:
        self.rule = rule
        self.spelling = spelling
        self.file = file
        self.remarks = remarks
        self.has_head = False
        self.unsure = False
        """A template is missing, and with it its names."""
        self.head = ""
        self.groups: set[str] = set()
        self.deleted: dict[str, Position] = {}
        # What the pattern says of the tree, until an action changes its shape.
        self.above: dict[str, str] = {}
        self.roots: set[str] = set()

    def pattern(self, pattern: ast.Pattern, names: Names, top: bool, negated: bool) -> None:
        for line in pattern:
            match line:
                case ast.Line():
                    self._line(line, names, top, negated)
                case ast.No():
                    if not line.lines:
                        self.remarks.undefined("head", line.at, "this 'no' block is empty")
                    self._need_head(line)
                    self.pattern(line.lines, dict(names), False, True)
                case ast.Either():
                    self._need_head(line)
                    self._either(line, names, negated)
                case ast.Match():
                    self.unsure = True

    def _need_head(self, line: ast.Node) -> None:
        about_sentence = isinstance(line, ast.No) and all(
            x.relation == "sentence" for x in ast.all_lines(line.lines)
        )
        if not self.has_head and not self.unsure and not about_sentence:
            self.remarks.undefined(
                "head", line.at, "a pattern starts with its 'head' line, as in: head x [upos=VERB]"
            )
            self.unsure = True

    def _either(self, either: ast.Either, names: Names, negated: bool) -> None:
        before = dict(names)
        for alternative in either.alternatives:
            inner = dict(before)
            self.pattern(alternative, inner, False, negated)
            for name, prefix in inner.items():
                if names.setdefault(name, prefix) != prefix and "every" in (prefix, names[name]):
                    self.remarks.error(
                        either.at, f"'{name}' has 'every' in one alternative, but not in another"
                    )

    def _line(self, line: ast.Line, names: Names, top: bool, negated: bool) -> None:
        name, error = line.name, self.remarks.error
        if line.relation == "head":
            if line.prefix or not (top or self.has_head or self.unsure):
                error(line.at, "the 'head' line comes first, with no prefix and outside any block")
            elif self.has_head and name and name != self.head and (self.head or name in names or not top):
                error(
                    line.at,
                    "a pattern has exactly one head. Name other words with dep, parent, descendant or word",
                )
            self.has_head, self.head = True, self.head or name or ""
        elif line.relation != "sentence":
            self._need_head(line)
        if line.prefix and negated:
            error(line.at, f"'{line.prefix}' means nothing inside 'no'")
        elif line.prefix and not name and line.relation != "head":
            error(line.at, f"'{line.prefix}' needs a name, for an action to use")
        elif line.prefix and name in names:
            error(line.at, f"'{name}' already names a word, so '{line.prefix}' needs another name")
        elif name in names:
            self._use(name, line, names)
        for place in [line.of, *(place.word for place in line.places)]:
            if place is not None and self._use(place, line, names) and place == name:
                error(ast.position(place, line), f"'{place}' is this line's own word")
        if name and name not in names:
            names[name] = line.prefix
            if top and line.relation in ("dep", "descendant"):
                self.above[name] = line.of or self.head
            elif top and line.relation == "parent":
                self.above.setdefault(line.of or self.head, name)
        for test in line.tests():
            self._test(test, line, names, negated)
        if top and name and len(line.brackets) == 1 and _IS_ROOT in line.brackets[0]:
            self.roots.add(name)

    def _test(self, test: ast.Test, line: ast.Line, names: Names, negated: bool) -> None:
        for operand in test.operands:
            if isinstance(operand, ast.Literal) and not test.loose:
                self.spelling.check(test.field, operand, self.remarks)
            elif isinstance(operand, ast.ListName) and operand.name not in self.file.lists:
                hint = did_you_mean(operand.name, self.file.lists)
                self.remarks.undefined(
                    operand.name, operand.at, f"there is no word list '{operand.name}'.{hint}"
                )
            elif isinstance(operand, ast.Regex):
                if test.loose:
                    self.remarks.error(operand.at, "a regular expression goes with '=' or '!=', not with '~'")
                if not (negated or test.negated or line.prefix == "every"):
                    self.groups.update(operand.groups)
            self._value(operand, names, groups=set())

    def _value(self, value: ast.Operand | None, names: Names, groups: set[str]) -> None:
        for part in ast.parts_of(value):
            if isinstance(part, ast.Copy):
                self._use(part.word, part, names)
            elif isinstance(part, ast.Group) and part.name not in groups:
                hint = (
                    f" Did you mean '{{{part.name}.form}}'?"
                    if part.name in names
                    else did_you_mean(part.name, groups)
                )
                message = f"no regular expression gives a group '{part.name}' here.{hint}"
                self.remarks.undefined(part.name, part.at, message)
            elif isinstance(part, ast.Call) and not self._can_call(part.name):
                hint = did_you_mean(part.name, [*self.file.tables, *ast.RECASINGS])
                hint = " That is a word list, with no values." if part.name in self.file.lists else hint
                self.remarks.undefined(part.name, part.at, f"there is no table '{part.name}'.{hint}")

    def _can_call(self, name: str) -> bool:
        return name in self.file.tables or name.lower() in ast.RECASINGS

    def _use(self, name: str, node: ast.Node, names: Names, acted_on: bool = False) -> bool:
        """Check one use of a name, and say whether it is sound."""
        at = ast.position(name, node)
        if name not in names:
            if any(line.name == name for line in ast.all_lines(self.rule.pattern)):
                hint = " A name counts from its own line on, and one inside 'no' only there."
            else:
                hint = did_you_mean(name, names) or (
                    f" The names here are: {', '.join(names)}" if names else ""
                )
            if not self.unsure:
                self.remarks.undefined(name, at, f"no earlier line names a word '{name}'.{hint}")
        elif name in self.deleted:
            self.remarks.error(at, f"'{name}' was deleted on line {self.deleted[name].line}. Delete it last")
        elif names[name] == "every" and not acted_on:
            self.remarks.error(
                at,
                f"'{name}' comes from 'every', so it can only be what an action acts on. "
                "Leave out 'every', and the rule matches each such word in turn; or use a second rule",
            )
        else:
            return True
        return False

    def action(self, action: ast.Action, names: Names) -> None:
        for setting in ast.settings_of(action):
            self._value(setting.value, names, self.groups)
            if (
                isinstance(value := setting.value, ast.Literal)
                and value.text in self.groups
                and not value.quoted
            ):
                self.remarks.warning(
                    value.at, f'this writes the word "{value.text}". For the group, write "{{{value.text}}}"'
                )
            if isinstance(setting.value, ast.Literal):
                _check_written(setting.field, setting.value, self.spelling, self.remarks)
            elif setting.value is None and str(setting.field) in ("form", "deprel"):
                self.remarks.error(setting.at, f"every word has a {setting.field}, so it cannot be removed")
        for name in ast.mentions(action):
            self._use(name, action, names)
        if not isinstance(action, ast.Add):
            self._use(action.word, action, names, acted_on=True)
        elif action.word in names:
            self.remarks.error(ast.position(action.word, action), f"'{action.word}' already names a word")
        elif action.word:
            names[action.word] = ""
        if problem := self._impossible(action):
            self.remarks.error(action.at, problem)
        if isinstance(action, ast.Delete):
            self.deleted[action.word] = action.at
        if effects_of(action).reshapes:
            self.above, self.roots = {}, set()

    def _impossible(self, action: ast.Action) -> str | None:
        """Why the action could never leave a tree."""
        word = action.word
        is_root = word in self.roots and word not in self.above
        relation = next((s.value for s in ast.settings_of(action) if str(s.field) == "deprel"), None)
        label = universal(relation.text) if isinstance(relation, ast.Literal) else ""
        match action:
            case ast.Add(head=None, above=None):
                return "a new word needs a head: write head=NAME in its bracket, or 'above NAME'"
            case ast.Add(head=str(), above=str()):
                return "'above' gives the new word its head, so it cannot have head= too"
            case ast.Add(head=head) | ast.Change(head=head) if label == "root" and (
                head or word in self.above
            ):
                return "a word that has a head cannot be 'root'. To make it the root, PROMOTE it"
            case ast.Change(head=None) if is_root and label and label.lower() != "root":
                return f"'{word}' is the root, so its relation stays 'root'"
            case ast.Change(head=str(head)) if word in self._line_of_heads(head):
                return (
                    f"'{head}' is in the phrase of '{word}', so this makes a cycle. PROMOTE '{head}' instead"
                )
            case ast.Promote() if is_root:
                return f"'{word}' is the root already, so it cannot be promoted"
            case ast.Delete(phrase=True) if is_root:
                return f"'{word}' is the root, so deleting its phrase would leave no word"
        return None

    def _line_of_heads(self, name: str) -> list[str]:
        """The name, and those that the pattern puts above it."""
        found = [name]
        while found[-1] in self.above and len(found) <= len(self.above):
            found.append(self.above[found[-1]])
        return found


_IS_ROOT = ast.Test(ast.Field("column", "deprel"), (ast.Literal("root"),))
