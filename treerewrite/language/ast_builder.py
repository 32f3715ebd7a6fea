"""From Lark's parse tree to the syntax tree. Mistakes of form that the grammar lets by are reported here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lark import Token, Tree

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language import values
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.keywords import RELATIONS, RESERVED, terminals
from treerewrite.language.spelling import check_value_after_comma
from treerewrite.trees.fields import nfc

Parsed = Tree[Token]

_WALS = re.compile(r"([0-9]{1,3}[A-Za-z]|[A-Za-z][\w-]*)\s+(\S.*?)(?:\s*(?:->|→)\s*(\S.*))?")
_IS_EMPTY = ast.Setting(ast.EMPTY, ast.Literal(""))
_QUOTED = r'"(?:\\.|[^"\\])*"'
_EXAMPLE_WORD = re.compile(
    rf'(?P<form>{_QUOTED}|[^"]+)/(?P<upos>{_QUOTED}|[^/"]+)/(?P<head>[0-9]{{1,6}}|_)'
    rf'/(?P<deprel>{_QUOTED}|[^/"]+?)[,;]?'
)


def build(tree: Parsed, file: str, remarks: Remarks) -> list[ast.Statement]:
    return _Builder(file, remarks).all(tree)


def _tokens(tree: Parsed, *types: str) -> list[Token]:
    return [child for child in tree.children if isinstance(child, Token) and child.type in types]


def _trees(tree: Parsed, *names: str) -> Iterator[Parsed]:
    return (
        child for child in tree.children if isinstance(child, Tree) and (not names or child.data in names)
    )


def _amendment(tree: Parsed) -> str:
    return "".join(_tokens(tree, "AMENDMENT"))


def _with_subtypes(field: ast.Field, operand: ast.Operand) -> ast.Operand:
    """No relation ends in ":*", so `"subj:*"` can only mean `"subj":*`."""
    if isinstance(operand, ast.Literal) and str(field) in ("deprel", "edge") and operand.text.endswith(":*"):
        return replace(operand, text=operand.text.removesuffix(":*"), subtypes=True)
    return operand


class _Builder:
    """Has one method for each rule of the grammar that gives a node."""

    def __init__(self, file: str, remarks: Remarks) -> None:
        self.file = file
        self.remarks = remarks
        self.subject = ""
        """Whose comments the fields of the bracket at hand are: "sentence", "document" or nobody's."""

    def all(self, tree: Parsed, *names: str) -> list[Any]:
        nodes = (getattr(self, child.data)(child) for child in _trees(tree, *names))
        return [node for node in nodes if node is not None]

    def at(self, where: Parsed | Token) -> Position:
        while isinstance(where, Tree):
            where = next(child for child in where.children if child is not None)
        return Position(self.file, where.line or 0, where.column or 0)

    def name(self, token: Token) -> ast.Name:
        return values.name_at(token, self.at(token), self.remarks)

    def named(self, tree: Parsed) -> ast.Name:
        return self.name(_tokens(tree, "WORD")[0])

    def word_name(self, tree: Parsed) -> ast.Name | None:
        """The name that a line gives to its word, if it gives one."""
        name = self.named(tree) if _tokens(tree, "WORD") else None
        if name and name.lower() in RESERVED:
            self.remarks.error(
                name.at, f"'{name}' is part of the language, so it cannot be the name of a word"
            )
        return name

    def entry(self, token: Token) -> ast.Literal:
        if token.type == "WORD":
            return ast.Literal(str(self.name(token)), at=self.at(token))
        literal = values.string(token, self.at(token), self.remarks, parts=False)
        assert isinstance(literal, ast.Literal)
        return literal

    def quoted(self, tree: Parsed) -> str | None:
        return next((self.entry(token).text for token in _tokens(tree, "STRING")), None)

    def path(self, tree: Parsed) -> ast.Name:
        """A file's name, as typed: on Windows it may have single backslashes."""
        token = _tokens(tree, "STRING")[0]
        path = ast.Name(re.sub(r"\\\\?", "/", token[1:-1].replace('\\"', '"')))
        path.at = self.at(token)
        return path

    # Files

    def import_file(self, tree: Parsed) -> ast.Import:
        return ast.Import(self.path(tree), at=self.at(tree))

    def word_list(self, tree: Parsed) -> ast.WordList:
        entries = [*map(self.entry, _tokens(tree, "WORD", "STRING")[1:]), *self.all(tree)]
        return ast.WordList(self.named(tree), tuple(entries), None, _amendment(tree), at=self.at(tree))

    def word_file(self, tree: Parsed) -> ast.WordList:
        return ast.WordList(self.named(tree), (), self.path(tree), _amendment(tree), at=self.at(tree))

    def table(self, tree: Parsed) -> ast.Table:
        cells = [self.entry(token) for token in _tokens(tree, "WORD", "STRING")[1:]]
        return ast.Table(
            self.named(tree),
            tuple(zip(cells[::2], cells[1::2], strict=True)),
            None,
            _amendment(tree),
            at=self.at(tree),
        )

    def table_file(self, tree: Parsed) -> ast.Table:
        key = tuple(self.entry(token).text for by in _trees(tree) for token in _tokens(by, "WORD", "STRING"))
        return ast.Table(self.named(tree), (), self.path(tree), _amendment(tree), key, at=self.at(tree))

    def skip(self, tree: Parsed) -> ast.Skip:
        patterns = [ast.Name(nfc(token)) for token in _tokens(tree, "RULE_NAMES")]
        for pattern, token in zip(patterns, _tokens(tree, "RULE_NAMES"), strict=True):
            pattern.at = self.at(token)
        return ast.Skip(tuple(patterns), at=self.at(tree))

    def replacement(self, tree: Parsed) -> ast.Replacement:
        return ast.Replacement(self.all(tree)[0], at=self.at(tree))

    def repeat(self, tree: Parsed) -> ast.Repeat:
        return ast.Repeat(tuple(self.all(tree)), at=self.at(tree))

    def template(self, tree: Parsed) -> ast.Template:
        rule = self.rule(tree)
        for action in rule.actions:
            self.remarks.error(action.at, "a template has no actions. Put them in a rule that matches it")
        return ast.Template(replace(rule, actions=()), at=rule.at)

    def rule(self, tree: Parsed) -> ast.Rule:
        items = self.all(tree)

        def of(kind: Any) -> tuple[Any, ...]:
            return tuple(item for item in items if isinstance(item, kind))

        pattern, actions = of(ast.Line | ast.No | ast.Either | ast.Match), of(ast.Action)
        for line in pattern:
            if actions and line.at > actions[0].at:
                self.remarks.error(line.at, "the pattern comes before the actions. Move this line above them")
        return ast.Rule(
            self.named(tree),
            pattern,
            actions,
            once=bool(_tokens(tree, "ONCE")),
            description=" ".join(literal.text for literal in of(ast.Literal)) or None,
            wals=of(ast.Wals),
            yields=of(ast.Name),
            promises=of(ast.Promise),
            examples=of(ast.Example),
            turn=next(iter(of(ast.Place)), None),
            end=self.at(_tokens(tree, "RBRACE")[0]),
            at=self.at(tree),
        )

    def turn(self, tree: Parsed) -> ast.Place:
        return ast.Place(bool(_tokens(tree, "AFTER")), self.named(tree), at=self.at(tree))

    def description(self, tree: Parsed) -> ast.Literal:
        return self.entry(_tokens(tree, "STRING")[0])

    def yields(self, tree: Parsed) -> ast.Name:
        return self.named(tree)

    def wals(self, tree: Parsed) -> ast.Wals | None:
        parts = _WALS.fullmatch(" ".join(_tokens(tree, "PHRASING")[0].split()))
        if not parts:
            self.remarks.error(
                self.at(tree), "this line reads: wals 117A Have, or wals 117A Locational -> Have"
            )
            return None
        feature = parts[1].upper() if parts[1][0].isdigit() else parts[1]
        return ast.Wals(feature, parts[2], parts[3], self.quoted(tree), at=self.at(tree))

    def promise(self, tree: Parsed) -> ast.Promise:
        token = _tokens(tree, "PHRASING")[0]
        text = " ".join(token.lower().split())
        if text not in ast.PROMISES:
            hint = did_you_mean(text, ast.PROMISES) or f" The promises are: {', '.join(ast.PROMISES)}"
            self.remarks.error(self.at(token), f"there is no promise '{text}'.{hint}")
        return ast.Promise(text, at=self.at(tree))

    # Patterns

    def word_line(self, tree: Parsed) -> ast.Line | ast.No:
        prefix: Any = "".join(_tokens(tree, "NO", "MAYBE", "EVERY")).lower()
        line = self.sought(tree)
        return ast.No((line,), at=line.at) if prefix == "no" else replace(line, prefix=prefix)

    def count_line(self, tree: Parsed) -> ast.Count:
        line, comparison = self.sought(tree), str(_tokens(tree, "COMPARISON")[0])
        return ast.Count((line,), comparison, self.whole_number(tree, least=0), at=line.at)

    def sought(self, tree: Parsed) -> ast.Line:
        relation: Any = _tokens(tree, *terminals(RELATIONS))[0].lower()
        of, places = self.clauses(tree, "of")
        if of and relation in ("head", "word"):
            self.remarks.error(of.at, "'of' goes with dep, parent or descendant")
        brackets = [self.bracket(each) for group in _trees(tree, "brackets") for each in _trees(group)]
        extremes = tuple(self.all(next(_trees(tree, "clauses")), "extreme"))
        name, nearest = self.word_name(tree), bool(_tokens(tree, "NEAREST"))
        return ast.Line(relation, name, tuple(brackets), of, places, "", extremes, nearest, at=self.at(tree))

    def sentence_line(self, tree: Parsed) -> ast.Line | ast.No:
        relation: Any = _tokens(tree, "SENTENCE", "DOCUMENT")[0].lower()
        with self.about(relation):
            line = ast.Line(relation, None, tuple(self.all(next(_trees(tree)))), at=self.at(tree))
        return ast.No((line,), at=line.at) if _tokens(tree, "NO") else line

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        self.subject = subject
        yield
        self.subject = ""

    def chance_line(self, tree: Parsed) -> ast.Line:
        number = _tokens(tree, "NUMBER")[0]
        if float(number) > 1:
            self.remarks.error(self.at(number), "a chance lies between 0 and 1: for 30%, write 0.3")
        return ast.Line("chance", share=float(number), at=self.at(tree))

    def whole_number(self, tree: Parsed, least: int) -> int:
        number = _tokens(tree, "NUMBER")[0]
        if number.isdigit() and len(number) < 7 and int(number) >= least:
            return int(number)
        self.remarks.error(self.at(number), f"this must be a whole number from {least} to 999999")
        return least

    def no_block(self, tree: Parsed) -> ast.No:
        return ast.No(self.all(tree)[0], at=self.at(tree))

    def either(self, tree: Parsed) -> ast.Either:
        return ast.Either(tuple(self.all(tree)), at=self.at(tree))

    def lines(self, tree: Parsed) -> ast.Pattern:
        return tuple(self.all(tree))

    def match(self, tree: Parsed) -> ast.Match:
        return ast.Match(self.named(tree), at=self.at(tree))

    def clauses(self, tree: Parsed, allowed: str) -> tuple[ast.Name | None, tuple[ast.Place, ...]]:
        """The name after `of` or `above`, whichever is allowed, and the positions."""
        clauses = next(_trees(tree, "clauses"))
        name = None
        for clause in _trees(clauses, "of", "above"):
            if clause.data != allowed:
                advice = "write head=NAME in the bracket" if clause.data == "of" else "write a 'parent' line"
                self.remarks.error(self.at(clause), f"'{clause.data}' cannot stand here: {advice}")
            elif name:
                self.remarks.error(self.at(clause), f"a line has only one '{allowed}'")
            else:
                name = self.named(clause)
        return name, tuple(self.all(clauses, "place"))

    def place(self, tree: Parsed) -> ast.Place:
        after, phrase, right = (bool(_tokens(tree, kind)) for kind in ("AFTER", "PHRASE", "RIGHT"))
        within = self.whole_number(tree, least=1) if _tokens(tree, "WITHIN") else 0
        return ast.Place(after, self.named(tree), phrase, right, within, at=self.at(tree))

    def extreme(self, tree: Parsed) -> ast.Extreme:
        word = self.named(tree) if _tokens(tree, "WORD") else None
        return ast.Extreme(bool(_tokens(tree, "LAST")), word, at=self.at(tree))

    def bracket(self, tree: Parsed) -> tuple[ast.Test, ...]:
        tests: list[ast.Test] = []
        for item in _trees(tree):
            if not (tests and item.data == "present" and self.is_further_value(tests[-1], item)):
                tests.append(self.present(item))
        return tuple(tests)

    def is_further_value(self, before: ast.Test, item: Parsed) -> bool:
        """Catch `upos=NOUN,PROPN`, which would ask for a feature called PROPN and so match nothing."""
        words = _tokens(next(_trees(item)), "WORD")
        last = before.operands[-1] if before.operands else None
        if len(words) != 1 or not isinstance(last, ast.Literal) or self.subject:
            return False
        name, at = nfc(words[0]), self.at(item)
        is_joined = at == last.at._replace(column=last.at.column + len(last.text) + 2 * last.quoted + 1)
        return check_value_after_comma(before.field, last.text, name, is_joined, at, self.remarks)

    def present(self, tree: Parsed) -> ast.Test:
        written, *operands = _trees(tree)
        operator = "".join(_tokens(tree, "OPERATOR", "BANG"))
        if operator in ("+=", "-="):
            self.remarks.error(self.at(tree), f"'{operator}' stands only in an action. A test has '='")
        field = self.own_field(written)
        return ast.Test(
            field,
            tuple(_with_subtypes(field, getattr(self, operand.data)(operand)) for operand in operands),
            negated="!" in operator,
            loose="~" in operator,
            at=self.at(tree),
        )

    absent = test = present

    def dotted(self, field: Parsed) -> str:
        names = (self.entry(token).text for token in _tokens(field, "WORD", "STRING"))
        return ".".join(names) + "".join(_tokens(field, "LAYER"))

    def own_field(self, tree: Parsed) -> ast.Field:
        """A field of the word, sentence or document that the bracket is about."""
        if self.subject:
            return values.comment_field(self.subject, self.dotted(tree), self.at(tree))
        return values.word_field(self.dotted(tree), self.at(tree), self.remarks)

    def literal(self, tree: Parsed) -> ast.Literal:
        return self.entry(_tokens(tree, "WORD", "STRING")[0])

    def subtypes(self, tree: Parsed) -> ast.Literal:
        return replace(self.literal(tree), subtypes=True)

    def string(self, tree: Parsed) -> ast.Literal | ast.Text:
        return values.string(_tokens(tree, "STRING")[0], self.at(tree), self.remarks, parts=True)

    def list_name(self, tree: Parsed) -> ast.ListName:
        return ast.ListName(self.named(tree), at=self.at(tree))

    def copy(self, tree: Parsed) -> ast.Copy | ast.CommentValue | ast.Literal:
        word, path = self.named(tree), self.dotted(next(_trees(tree)))
        if path[:1].isdigit() or (len(path) == 1 and path.islower()):
            self.remarks.error(word.at, f'a value with a full stop goes in quotes: "{word}.{path}"')
            return ast.Literal("X", quoted=True, at=word.at)
        return values.copy(word, path, self.at(next(_trees(tree))), self.remarks)

    def call(self, tree: Parsed) -> ast.Call:
        first, *more = self.all(tree, "literal", "string", "copy", "call")
        column = next(map(self.dotted, _trees(tree, "field")), None)
        return ast.Call(self.named(tree), first, tuple(more), column, at=self.at(tree))

    def regex(self, tree: Parsed) -> ast.Regex:
        pattern = nfc(_tokens(tree, "REGEX")[0][1:-1])
        import regex

        try:
            regex.compile(pattern)
        except (regex.error, OverflowError, RecursionError, ValueError, KeyError) as error:
            at = self.at(tree)
            at = at._replace(column=at.column + 1 + (getattr(error, "pos", 0) or 0))
            message = f"this regular expression is faulty: {getattr(error, 'msg', error)}"
            if "nothing to repeat" in message:
                message += (
                    ". Here *, + and ? repeat what stands before them. "
                    r"For any letters write .* as in /.*ing/, and for the sign itself write \*, \+ or \?"
                )
            self.remarks.error(at, message)
            self.remarks.unread(re.sub("[<>]", " ", pattern))
            pattern = "."
        return ast.Regex(pattern, at=self.at(tree))

    # Actions

    def settings(self, tree: Parsed) -> tuple[tuple[ast.Setting, ...], ast.Name | None]:
        """What a bracket sets, and the name after `head=`."""
        settings: list[ast.Setting] = []
        head = None
        in_example = tree.data == "example_word"
        for item in (item for bracket in _trees(tree, "bracket", "spelt") for item in _trees(bracket)):
            field, *operands = _trees(item)
            path, operator = self.dotted(field), "".join(_tokens(item, "OPERATOR"))
            problem = ""
            if item.data == "present" and not (self.subject or path in ("empty", "token")):
                problem = f"'{path}' needs a value here. To remove it, put '!' before it"
                problem += '. A feature with several values takes quotes: PronType="Int,Rel"' * bool(settings)
            elif operands and operator != "=" and (in_example or operator not in ("+=", "-=")):
                problem = "only '=' sets a field. To remove one, write it as !Case"
            elif len(operands) > 1:
                problem = "a field is set to one value, so '|' cannot stand here"
            elif operands and operands[0].data in ("regex", "list_name", "subtypes"):
                problem = "a field is set to one value, not to a word list, a regular expression or ':*'"
            elif path == "head" and not in_example:
                if head or not operands or operands[0].data != "literal" or self.named(operands[0]) == "0":
                    problem = "head= takes the name of one word. To make a word the root, PROMOTE it"
                head = self.named(operands[0]) if not problem else head
            else:
                setting = self.setting(item, in_example)
                is_twice = any(earlier.field == setting.field for earlier in settings)
                if is_twice and setting.operator == "=" and setting.field.name != "unknown":
                    problem = f"'{setting.field}' is set twice in this bracket"
                settings.append(setting)
            if problem:
                self.remarks.error(self.at(item), problem)
        return tuple(settings), head

    def setting(self, item: Parsed, in_example: bool) -> ast.Setting:
        written, *operands = _trees(item)
        path, at = self.dotted(written), self.at(item)
        is_for_examples = in_example and not self.subject and path in ast.EXAMPLE_FIELDS
        field = ast.Field("derived", path, at=at) if is_for_examples else self.own_field(written)
        if item.data == "absent":
            return ast.Setting(field, None, at=at)
        value = getattr(self, operands[0].data)(operands[0]) if operands else ast.Literal("", at=at)
        operator: Any = "".join(_tokens(item, "OPERATOR")) or "="
        return ast.Setting(field, value, operator, at=at)

    def headless_settings(self, tree: Parsed) -> tuple[ast.Setting, ...]:
        settings, head = self.settings(tree)
        if head:
            self.remarks.error(head.at, "head= cannot stand in this action's bracket")
        return settings

    def on_sentence(self, verb: Any, tree: Parsed) -> ast.SentenceAction:
        subject = self.named(tree)
        with self.about(subject if verb == "change" else ""):
            settings, head = self.settings(tree)
        return ast.SentenceAction(verb, settings, subject, head, at=self.at(tree))

    def change(self, tree: Parsed) -> ast.Change | ast.SentenceAction:
        if self.named(tree) in values.SUBJECTS:
            return self.on_sentence("change", tree)
        return ast.Change(self.named(tree), *self.settings(tree), at=self.at(tree))

    def add(self, tree: Parsed) -> ast.Add:
        above, places = self.clauses(tree, "above")
        for extra in [*places[1:], *self.all(next(_trees(tree, "clauses")), "extreme")]:
            self.remarks.error(extra.at, "a new word goes in one place, before or after a word or a phrase")
        place = places[0] if places else None
        written, head = self.settings(tree)
        settings = tuple(setting for setting in written if setting != _IS_EMPTY)
        empty = len(settings) < len(written)
        return ast.Add(self.word_name(tree), settings, head, above, place, empty, at=self.at(tree))

    def split(self, tree: Parsed) -> ast.Add | ast.SplitOff | None:
        if not _tokens(tree, "PHRASE"):
            return replace(self.add(tree), split=True)
        if not _tokens(tree, "WORD") or any(_trees(next(_trees(tree, "clauses")))):
            self.remarks.error(self.at(tree), "this line reads: SPLIT phrase x")
            return None
        with self.about("sentence"):
            return ast.SplitOff(self.named(tree), self.headless_settings(tree), at=self.at(tree))

    def delete(self, tree: Parsed) -> ast.Delete | ast.SentenceAction:
        if self.named(tree) in values.SUBJECTS and not _tokens(tree, "PHRASE"):
            return self.on_sentence("delete", tree)
        return ast.Delete(self.named(tree), bool(_tokens(tree, "PHRASE")), at=self.at(tree))

    def link(self, tree: Parsed) -> ast.Link | ast.SentenceAction:
        if self.named(tree) == "sentence" and not any(_trees(tree)):
            return self.on_sentence("link", tree)
        return ast.Link(self.named(tree), *self.settings(tree), at=self.at(tree))

    def unlink(self, tree: Parsed) -> ast.Unlink | ast.SentenceAction:
        of = next(map(self.named, _trees(tree)), None)
        if self.named(tree) == "sentence" and not of:
            return self.on_sentence("unlink", tree)
        return ast.Unlink(self.named(tree), of, at=self.at(tree))

    def make_token(self, tree: Parsed) -> ast.MakeToken:
        first, *others = map(self.name, _tokens(tree, "WORD"))
        return ast.MakeToken(first, tuple(others), self.headless_settings(tree), at=self.at(tree))

    def join(self, tree: Parsed) -> ast.Join | ast.SentenceAction:
        first, *others = map(self.name, _tokens(tree, "WORD"))
        if first == "sentence" and not others:
            return self.on_sentence("join", tree)
        return ast.Join(first, tuple(others), self.headless_settings(tree), at=self.at(tree))

    def promote(self, tree: Parsed) -> ast.Promote:
        return ast.Promote(self.named(tree), at=self.at(tree))

    def move(self, tree: Parsed) -> ast.Move:
        return ast.Move(self.named(tree), self.all(tree)[0], bool(_tokens(tree, "PHRASE")), at=self.at(tree))

    # Examples

    def example(self, tree: Parsed) -> ast.Example | None:
        trees = [self.example_tree(each) for each in _trees(tree)]
        built = [words for words in trees if words is not None]
        if len(built) < len(trees):
            return None
        texts = [self.entry(token).text for token in _tokens(tree, "STRING")]
        becomes = built[1] if len(built) > 1 else "\n".join(texts) if texts else None
        return ast.Example(built[0], becomes, bool(_tokens(tree, "COUNTEREXAMPLE")), at=self.at(tree))

    def example_tree(self, tree: Parsed) -> tuple[ast.ExampleWord, ...] | None:
        comments: list[ast.Setting] = []
        found = []
        for item in _trees(tree):
            start = _tokens(item, "EXAMPLE_WORD")[0]
            if start.lower() in values.SUBJECTS and any(_trees(item)):
                with self.about(start.lower()):
                    comments += self.settings(item)[0]
            elif start not in (",", ";"):
                found.append(self.example_word(item))
        words = [word for word in found if word is not None]
        if words and comments:
            words[0] = replace(words[0], settings=(*comments, *words[0].settings))
        return tuple(words) if len(words) == len(found) else None

    def example_word(self, tree: Parsed) -> ast.ExampleWord | None:
        token, at = _tokens(tree, "EXAMPLE_WORD")[0], self.at(tree)
        parts = _EXAMPLE_WORD.fullmatch(token)
        if not parts:
            self.remarks.error(at, f"'{token}' should read form/UPOS/head/deprel, as in cat/NOUN/2/nsubj")
            return None
        form, upos, deprel = (
            self.entry(token.update("STRING", text)).text if text[0] == '"' else nfc(text)
            for text in parts.group("form", "upos", "deprel")
        )
        head = None if parts["head"] == "_" else int(parts["head"])
        quoted = tuple(name for name in ("upos", "deprel") if parts[name][0] == '"')
        return ast.ExampleWord(form, upos, head, deprel, self.settings(tree)[0], quoted, at=at)
