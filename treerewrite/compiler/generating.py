"""The generated module: a function for each rule, and `run`, which calls them in order."""

import re
from collections import Counter
from contextlib import ExitStack

from treerewrite.compiler import optimiser
from treerewrite.compiler.acting import write_actions
from treerewrite.compiler.code import Code, all_of
from treerewrite.compiler.expressions import JOINED, Expressions
from treerewrite.compiler.matching import Matching, as_tuple
from treerewrite.compiler.names import HEAD, Find, Scope, Step, finds, head_lines, match_variables, resolve
from treerewrite.compiler.program import Program
from treerewrite.compiler.runtime import MAX_MATCHES
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks

_COLUMNS = re.compile(r"\b(form|lemma|upos|xpos|feats|head|deprel|misc)[\[,).]")
_WORTH_A_SET = 4
"""From this many rules that look for values in a column, it pays to make a set of the column first."""


def generate(file: ast.RuleFile) -> Program:
    """Compile a checked file."""
    code = Code()
    expressions = Expressions(code, file)
    rules = file.rules
    wanted = [_RuleWriter(rule, nth, expressions).write() for nth, rule in enumerate(rules)]
    _Driver(expressions, wanted).write(file.steps)
    source = "\n".join(code.lines) + "\n"
    try:
        return Program(tuple(str(rule.name) for rule in rules), source, code.constants, code.origins)
    except SyntaxError as error:
        if "too many" not in error.msg:
            raise
        name, at = code.origins[(error.lineno or 1) - 1]
        remarks = Remarks(file.texts)
        remarks.error(
            at, f"the pattern of '{name}' names too many words: the limit is about 16. Split the rule"
        )
        remarks.finish()
        raise


class _RuleWriter:
    def __init__(self, rule: ast.Rule, number: int, expressions: Expressions) -> None:
        self.rule = rule
        self.number = number
        self.code = expressions.code
        self.expressions = expressions
        self.matching = Matching(self.code, expressions)
        self.scope = Scope()
        self.steps = resolve(rule.pattern, self.scope, self.code)

    def write(self) -> optimiser.Needs:
        code = self.code
        code.rule, code.at = str(self.rule.name), self.rule.at
        with code.block(f"def rule{self.number}(s, watcher)"):
            start = len(code.lines)
            code.line("")
            anchor = optimiser.choose_anchor(self.steps, self.expressions)
            self._find_heads(anchor)
            code.line("kids = s.kids if s.indexed else s.index(); rank = s.rank; applied = tried = 0")
            self._walk(anchor.find)
            code.line("return applied")
        columns = sorted(set(_COLUMNS.findall("\n".join(code.lines[start:]))))
        code.lines[start] += "; ".join(f"{column} = s.{column}" for column in columns)
        return optimiser.needs(self.steps, self.expressions)

    def _find_heads(self, anchor: optimiser.Anchor) -> None:
        """Scan one column for the words that could be the head, and leave at once if there are none."""
        code, matching = self.code, self.matching
        find, choice = anchor
        conditions = [test for line in head_lines(self.steps) for test in matching.local_tests(line, HEAD)]
        word = find.word
        if word == HEAD:
            conditions.append(f"head[{HEAD}] >= 0")
        else:
            conditions[:0] = [*matching.local_tests(find, word), f"({HEAD} := head[{word}]) > 0"]
        code.line("heads = []")
        with ExitStack() as stack:
            if choice and not choice.view and len(choice.values) == 1:
                # The list's own search is several times faster than a loop.
                value = code.constant(min(choice.values))
                code.line(f"{word} = -1")
                stack.enter_context(code.block(f"for _ in range({choice.column}.count({value}))"))
                code.line(f"{word} = {choice.column}.index({value}, {word} + 1)")
            elif choice:
                cells = f"map({choice.view}, {choice.column})" if choice.view else f"{choice.column}"
                stack.enter_context(code.block(f"for {word}, cell in enumerate({cells})"))
                conditions.insert(0, self.expressions.among("cell", choice.values))
            else:
                stack.enter_context(code.block(f"for {word} in range(1, len(head))"))
            if choice:
                known = self.expressions.among(choice.seen(f"{choice.column}[{word}]"), choice.values)
                conditions = [condition for condition in conditions if condition != known]
            code.line(f"if {all_of(conditions)}: heads.append({HEAD})")
        code.line("if not heads: return 0")

    def _walk(self, anchor: Find) -> None:
        code, rule = self.code, self.rule
        if optimiser.can_feed_itself(rule, self.steps, self.scope, anchor, self.expressions):
            code.line("heads = set(heads)")
            walk, conditions = "s.phrase(0)", [f"(applied or {HEAD} in heads)"]
        else:
            # Nobody can tell in which order a query's matches are counted.
            in_order = (
                "s.top_down(heads)"
                if rule.actions
                else "set(heads) if watcher is None else s.top_down(heads)"
            )
            walk, conditions = f"(heads if len(heads) == 1 else {in_order})", []
            if not optimiser.can_alter_heads(rule, self.steps, self.scope):
                self.matching.scanned = set(map(id, head_lines(self.steps)))
        if any(isinstance(action, ast.Delete) for action in rule.actions):
            conditions.append(f"head[{HEAD}] >= 0")
        with code.block(f"for {HEAD} in {walk}"):
            code.skip_unless(conditions)
            self._at_head()

    def _at_head(self) -> None:
        code, matching, steps = self.code, self.matching, self.steps
        variables = match_variables(steps)
        if not variables:
            matching.verify(steps, None)
            self._apply()
            return
        lead = next(
            n for n, step in enumerate(steps) if isinstance(step, Find) and step.line.relation == "head"
        )
        head = steps[lead]
        assert isinstance(head, Find)
        code.skip_unless(matching.holds(head, there=True))
        rest: list[Step] = steps[:lead] + steps[lead + 1 :]
        matching.narrow(rest)
        code.line("found = []")
        matching.collect(rest, [head], "found", variables, first=self.rule.once)
        code.line("edits = s.edits")
        with code.block(f"for {as_tuple(variables)} in found"):
            matching.loops, matching.scanned = 1, set()
            matching.verify(
                steps, "s.edits != edits" if self.rule.actions and not self.rule.once else "False"
            )
            self._apply()
            if len(variables) > 1 or any(
                find.line.relation in ("word", "descendant") for find in finds(steps)
            ):
                code.at = self.rule.at
                code.line(f"if applied > {MAX_MATCHES}: too_many_matches()")

    def _apply(self) -> None:
        code, actions = self.code, self.rule.actions
        parts = (
            part for action in actions for s in ast.settings_of(action) for part in ast.parts_of(s.value)
        )
        self.matching.capture(self.steps, {part.name for part in parts if isinstance(part, ast.Group)})
        labels = {word: str(name) for name, word in self.scope.words.items()}
        for nth, find in enumerate(finds(self.steps), 1):
            if find.new or find.line.relation == "head":
                labels.setdefault(find.word, f"{find.line.relation}#{nth}")
        named = ", ".join(f"{code.constant(label)}: {word}" for word, label in labels.items())
        code.line("applied += 1")
        code.line(f"if watcher is not None: watcher.matched({self.number}, s, {{{named}}})")
        write_actions(actions, self.number, self.scope, self.expressions)


class _Driver:
    """Writes `run`. With many rules, it keeps sets of the columns' values, and calls few of the rules."""

    def __init__(self, expressions: Expressions, wanted: list[optimiser.Needs]) -> None:
        self.code = expressions.code
        self.expressions = expressions
        self.wanted = wanted
        self.number = 0
        uses = Counter(
            view for needs in wanted for view in sorted({c[:2] for c in optimiser.choices_in(needs)})
        )
        self.sets = {
            view: f"{view[0]}_{view[1]}_set" for view, count in uses.items() if count >= _WORTH_A_SET
        }

    def write(self, steps: tuple[ast.Step, ...]) -> None:
        with self.code.block("def run(s, watcher)"):
            self.code.line("fired = {}")
            for (column, view), name in self.sets.items():
                self.code.line(f"{name} = {_summary(column, view)}")
            self._steps(steps, repeated=False)
            self.code.line("return fired")

    def _steps(self, steps: tuple[ast.Step, ...], repeated: bool) -> None:
        code = self.code
        for step in steps:
            if isinstance(step, ast.Rule):
                self._call(step, repeated)
            elif isinstance(step, ast.Repeat):
                rounds, names = (
                    code.fresh("rounds"),
                    tuple(str(rule.name) for rule in ast.rules_of(step.steps)),
                )
                code.line(f"{rounds} = Rounds(s, {code.constant(names)})")
                with code.block("while True"):
                    self._steps(step.steps, repeated=True)
                    code.rule, code.at = "", step.at
                    code.line(f"if not {rounds}.again(): break")

    def _call(self, rule: ast.Rule, repeated: bool) -> None:
        code, number = self.code, self.number
        self.number += 1
        conditions = optimiser.gate(self.wanted[number], self.sets, self.expressions)
        with code.block(f"if {all_of([*conditions, f'(applied := rule{number}(s, watcher))'])}"):
            code.line(f"fired[{number}] = applied" + f" + fired.get({number}, 0)" * repeated)
            for (column, view), name in self.sets.items():
                new = optimiser.new_values(rule, column, view)
                if new is None:
                    code.line(f"{name} = {_summary(column, view)}")
                elif new:
                    code.line(f"{name} |= {code.constant(new)}")


def _summary(column: str, view: str) -> str:
    if view == JOINED:
        return f"''.join(s.{column})"
    return f"set(map({view}, s.{column}))" if view else f"set(s.{column})"
