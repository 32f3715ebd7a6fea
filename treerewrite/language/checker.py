"""All that can be seen to be wrong with a rule without data: names, values, and actions that cannot work."""

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, FORM, effects_of
from treerewrite.language.example_checker import check_example
from treerewrite.language.settings import check_setting
from treerewrite.language.spelling import Spelling
from treerewrite.trees.fields import universal

Names = dict[str, str]
"""For each name that can be used, its prefix: "", "maybe" or "every".

The edge by which a word was found is among them, under `ast.edge_name`.
"""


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


def check_joins(steps: tuple[ast.Step, ...], remarks: Remarks) -> None:
    """Sentences are joined when all rules have run, so a later rule would not see what it seems to."""
    joiner = None
    for rule in ast.rules_of(steps):
        if any(isinstance(action, ast.SentenceAction) and action.verb == "join" for action in rule.actions):
            joiner = joiner or rule
        elif joiner:
            remarks.error(
                rule.at,
                f"'{joiner.name}' joins sentences, so it must come after all other rules. "
                f"Move '{rule.name}' above it, or into a file that you apply afterwards",
            )
            return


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
        self.tokens: set[str | None] = set()
        """The names of multiword tokens."""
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
            not x.names_a_node for x in ast.all_lines(line.lines)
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
        elif line.names_a_node:
            self._need_head(line)
        if problem := self._misshapen(line, names):
            error(line.at, problem)
        if line.prefix and negated:
            error(line.at, f"'{line.prefix}' means nothing inside 'no'")
        elif line.prefix and not name and line.relation != "head":
            error(line.at, f"'{line.prefix}' needs a name, for an action to use")
        elif line.prefix and name in names:
            error(line.at, f"'{name}' already names a word, so '{line.prefix}' needs another name")
        elif name in names:
            self._use(name, line, names, may_be_token=line.relation == "token")
        for place in [line.of, *(place.word for place in line.places)]:
            if place is not None and self._use(place, line, names) and place == name:
                error(ast.position(place, line), f"'{place}' is this line's own word")
        for end in line.extremes:
            if end.word is not None and end.word != name:
                self._use(end.word, line, names)
        if name and line.follows_an_edge:
            names[ast.edge_name(name)] = line.prefix
        if name and name not in names:
            names[name] = line.prefix
            if line.relation == "token":
                self.tokens.add(name)
            if top and line.relation in ("dep", "descendant"):
                self.above[name] = line.of or self.head
            elif top and line.relation == "parent":
                self.above.setdefault(line.of or self.head, name)
        for test in line.tests():
            self._test(test, line, names, negated)
        if top and name and len(line.brackets) == 1 and _IS_ROOT in line.brackets[0]:
            self.roots.add(name)

    def _misshapen(self, line: ast.Line, names: Names) -> str | None:
        if line.nearest and (line.relation in ("head", "token") or line.follows_an_edge):
            return f"'nearest' cannot go with '{line.relation}'"
        if line.nearest and (line.prefix == "every" or line.name in names):
            return "'nearest' chooses one new word, so it needs a new name and cannot go with 'every'"
        if line.relation == "token" and (line.places or line.extremes):
            return "a token has no position of its own. Ask where one of its words stands"
        if line.relation == "token" and line.name in names and line.name not in self.tokens:
            return f"'{line.name}' names a word. For the token that it is in, write: token t of {line.name}"
        return None

    def _test(self, test: ast.Test, line: ast.Line, names: Names, negated: bool) -> None:
        if test.field == ast.EDGE and not line.follows_an_edge:
            self.remarks.error(
                test.at, "'edge' is tested on an 'edep' or 'eparent' line. Did you mean deprel?"
            )
        elif test.field == DEPREL and line.relation == "token":
            self.remarks.error(test.at, "a token has no relation. Test that on one of its words")
        elif test.field in (ast.EMPTY, ast.NONPROJECTIVE) and test.operands:
            self.remarks.error(test.at, f"this takes no value: write [{test.field}] or [!{test.field}]")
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
                if part.field in (ast.EMPTY, ast.NONPROJECTIVE):
                    self.remarks.error(part.at, f"'{part.field}' can be tested, but has no value to copy")
                if self._use(part.word, part, names, may_be_token=True) and part.field == ast.EDGE:
                    self._need_edge(part.word, part, names)
            elif isinstance(part, ast.Group) and part.name not in groups:
                hint = (
                    f" Did you mean '{{{part.name}.form}}'?"
                    if part.name in names
                    else did_you_mean(part.name, groups)
                )
                message = f"no regular expression gives a group '{part.name}' here.{hint}"
                self.remarks.undefined(part.name, part.at, message)
            elif isinstance(part, ast.Call) and not self._can_call(part):
                hint = did_you_mean(part.name, [*self.file.tables, *ast.RECASINGS])
                hint = " That is a word list, with no values." if part.name in self.file.lists else hint
                self.remarks.undefined(part.name, part.at, f"there is no table '{part.name}'.{hint}")

    def _can_call(self, call: ast.Call) -> bool:
        return call.table in self.file.tables or (call.table.lower() in ast.RECASINGS and not call.more)

    def _need_edge(self, name: str, node: ast.Node, names: Names) -> None:
        if name in names and ast.edge_name(name) not in names:
            message = f"'{name}' was not found by an 'edep' or 'eparent' line, so it has no 'edge'"
            self.remarks.error(ast.position(name, node), message)

    def _use(
        self, name: str, node: ast.Node, names: Names, acted_on: bool = False, may_be_token: bool = False
    ) -> bool:
        """Check one use of a name, and say whether it is sound."""
        at = ast.position(name, node)
        if name not in names:
            if any(line.name == name for line in ast.all_lines(self.rule.pattern)):
                hint = " A name counts from its own line on, and one inside 'no' only there."
            else:
                words = [known for known in names if not known.endswith(ast.edge_name(""))]
                hint = did_you_mean(name, words) or f" The names here are: {', '.join(words)}" * bool(words)
            if not self.unsure:
                self.remarks.undefined(name, at, f"no earlier line names a word '{name}'.{hint}")
        elif name in self.deleted:
            self.remarks.error(at, f"'{name}' was deleted on line {self.deleted[name].line}. Delete it last")
        elif name in self.tokens and not may_be_token:
            self.remarks.error(at, f"'{name}' is a token, which can only be tested, read, changed or deleted")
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
            check_setting(setting, action, action.word in self.tokens, self.spelling, self.remarks)
        parts = (part for setting in ast.settings_of(action) for part in ast.parts_of(setting.value))
        copied = [part.word for part in parts if isinstance(part, ast.Copy)]
        for name in ast.mentions(action)[len(copied) :]:
            self._use(name, action, names)
        if isinstance(action, ast.SentenceAction):
            pass
        elif not isinstance(action, ast.Add):
            self._acted_on(action.word, action, names)
        elif action.word in names:
            self.remarks.error(ast.position(action.word, action), f"'{action.word}' already names a word")
        elif action.word:
            names[action.word] = ""
        if problem := self._impossible(action):
            self.remarks.error(action.at, problem)
        if isinstance(action, ast.Delete):
            self.deleted[action.word] = action.at
        elif isinstance(action, ast.SplitOff | ast.Join):
            gone = action.others if isinstance(action, ast.Join) else [action.word]
            self.deleted |= dict.fromkeys(gone, action.at)
        if effects_of(action).reshapes:
            self.above, self.roots = {}, set()

    def _acted_on(self, name: str, action: ast.Action, names: Names) -> None:
        takes_several = not isinstance(action, ast.MakeToken | ast.Join)
        is_plain_delete = isinstance(action, ast.Delete) and not action.phrase
        self._use(name, action, names, takes_several, is_plain_delete or isinstance(action, ast.Change))
        relabels = isinstance(action, ast.Change) and any(s.field == ast.EDGE for s in action.settings)
        if relabels or (isinstance(action, ast.Unlink) and not action.of):
            self._need_edge(name, action, names)

    def _impossible(self, action: ast.Action) -> str | None:
        """Why the action could never leave a tree."""
        word = action.word
        is_root = word in self.roots and word not in self.above
        relation = next((s.value for s in ast.settings_of(action) if str(s.field) == "deprel"), None)
        label = universal(relation.text) if isinstance(relation, ast.Literal) else ""
        has_edge = any(setting.field == ast.EDGE for setting in ast.settings_of(action))
        match action:
            case ast.Add(place=ast.Place(within=within)) | ast.Move(place=ast.Place(within=within)) if within:
                return "an action puts a word right before or after another, so 'within' cannot stand here"
            case ast.Add(split=True):
                return _faulty_split(action)
            case ast.Add(empty=True) if action.above or not (action.head and has_edge):
                return "an empty node hangs by an edge: write head=NAME and edge=… in its bracket"
            case ast.Link() if not (action.head and has_edge):
                return "this line reads: LINK x [head=y, edge=nsubj]"
            case ast.Link() if action.head == word:
                return "an edge cannot lead from a word to itself"
            case ast.Join(others=()):
                return "this line reads: JOIN x, y"
            case ast.Join() | ast.MakeToken() if len({word, *action.others}) <= len(action.others):
                return "a word is named twice here"
            case ast.Change(head=str()) if word in self.tokens:
                return "a token has no head. Attach its words"
            case ast.SentenceAction(subject="document"):
                return "a document can only be tested. Its comments are those of its first sentence"
            case ast.SentenceAction(head=str()):
                return "a sentence has no head"
            case ast.SplitOff() if is_root:
                return f"'{word}' is the root, so its phrase is a sentence already"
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


def _faulty_split(split: ast.Add) -> str | None:
    has_form = any(setting.field == FORM for setting in split.settings)
    if split.above or split.empty or not (has_form and split.place) or split.place.phrase:
        return """this line reads: SPLIT y [form="n't"] after x, which cuts that form off the end of x"""
    return None


_IS_ROOT = ast.Test(ast.Field("column", "deprel"), (ast.Literal("root"),))
