"""Real sentences as the examples of found rules."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from treerewrite.errors import RuleError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.examples import from_sentence
from treerewrite.language.loader import load_file
from treerewrite.learning.conditions import literal
from treerewrite.trees.sentence import Sentence


def fields_of(rules: Iterable[ast.Rule]) -> set[ast.Field]:
    """What an example must spell out: every field that the rules read or write."""
    found: set[ast.Field] = set()
    for rule in rules:
        settings = [setting for action in rule.actions for setting in ast.settings_of(action)]
        found.update(test.field for line in ast.all_lines(rule.pattern) for test in line.tests())
        found.update(setting.field for setting in settings)
        found.update(p.field for s in settings for p in ast.parts_of(s.value) if isinstance(p, ast.Copy))
    return found


def examples(
    pairs: Iterable[tuple[Sentence, Sentence | None]], keep: set[ast.Field]
) -> Iterator[ast.Example]:
    """An example for each sentence and its result, shortest first, or a counterexample for one with none.

    It passes over sentences that a rule file cannot hold as they are.
    """
    for before, after in sorted(pairs, key=lambda pair: len(pair[0].order)):
        words = _words(before, keep)
        example = ast.Example(words, _result(before, after, keep) if after else None, counter=after is None)
        try:
            if load_file(printing.example(example) + "\n", "<example>")[0].examples == (example,):
                yield example
        except RuleError:
            continue


def _words(sentence: Sentence, keep: set[ast.Field]) -> tuple[ast.ExampleWord, ...]:
    def spelt(s: ast.Setting) -> ast.Setting:
        return replace(s, value=literal(s.field, s.value.text)) if isinstance(s.value, ast.Literal) else s

    return tuple(replace(w, settings=tuple(map(spelt, w.settings))) for w in from_sentence(sentence, keep))


def _result(before: Sentence, after: Sentence, keep: set[ast.Field]) -> tuple[ast.ExampleWord, ...]:
    """The result, which also says `!Case` where a word has lost its Case."""
    had = dict(zip(before.order, from_sentence(before, keep), strict=True))
    words = []
    for number, word in zip(after.order, _words(after, keep), strict=True):
        left = {setting.field for setting in word.settings}
        lost = [s.field for s in had.get(number, word).settings if s.field not in left]
        gone = tuple(ast.Setting(field, None) for field in lost if field.kind != "column")
        words.append(replace(word, settings=word.settings + gone))
    return tuple(words)
