"""One pass over a corpus, for all that `check` wants to know of it."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from treerewrite.authoring.explaining.failed_conditions import widened
from treerewrite.authoring.probes import queries
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.parallel import map_in_order
from treerewrite.errors import ActionError, Position, TreerewriteError
from treerewrite.language import syntax as ast
from treerewrite.language.effects import FEATS
from treerewrite.ruleset import RuleSet
from treerewrite.trees import fields
from treerewrite.trees.layout import DEPS
from treerewrite.trees.sentence import Sentence

SAMPLE = 1000
"""How many sentences, from the start, are kept to look for nearest misses in."""


@dataclass
class Witness:
    """In how many sentences something happened, and the first of them."""

    first: Sentence
    sentences: int = 0


@dataclass
class Survey:
    """Rules are known by index. `matched` is about the input as it came; `widened` too, with looser tests."""

    sentences: int = 0
    sample: list[Sentence] = field(default_factory=list)
    values: dict[ast.Field, set[str]] = field(default_factory=dict)
    fired: Counter[int] = field(default_factory=Counter)
    matched: dict[int, Witness] = field(default_factory=dict)
    widened: dict[int, Witness] = field(default_factory=dict)
    failures: dict[Position, tuple[ActionError, int]] = field(default_factory=dict)
    """For each action that fails, the first error and in how many sentences it does."""

    def add(self, other: Survey) -> None:
        self.sentences += other.sentences
        self.fired += other.fired
        for key, values in other.values.items():
            self.values.setdefault(key, set()).update(values)
        for ours, theirs in ((self.matched, other.matched), (self.widened, other.widened)):
            for index, witness in theirs.items():
                ours.setdefault(index, Witness(witness.first)).sentences += witness.sentences
        for at, (error, count) in other.failures.items():
            self.fail(at, error, count)

    def fail(self, at: Position, error: ActionError, count: int) -> None:
        first, earlier = self.failures.get(at, (error, 0))
        self.failures[at] = first, earlier + count


def _widen(pattern: ast.Pattern) -> ast.Pattern:
    def wider(line: ast.Line | ast.No | ast.Either | ast.Match) -> ast.Line | ast.No | ast.Either | ast.Match:
        if isinstance(line, ast.Either):
            return replace(line, alternatives=tuple(map(_widen, line.alternatives)))
        if isinstance(line, ast.Line):
            return replace(line, brackets=tuple(tuple(map(widened, bracket)) for bracket in line.brackets))
        return line

    return tuple(map(wider, pattern))


class _Surveyor:
    """`doubted` are the rules that have not fired so far. Only they are looked into."""

    def __init__(self, rules: RuleSet, doubted: list[int]) -> None:
        self.rules = rules
        self.doubted = doubted

    @cached_property
    def query(self) -> RuleSet:
        rules = self.rules.file.rules
        patterns = [rules[index].pattern for index in self.doubted]
        return queries(self.rules.file, patterns + list(map(_widen, patterns)))

    @cached_property
    def minds_edges(self) -> bool:
        """DEPS seldom repeat, so they are slow to collect."""
        rules = self.rules.file.rules
        lines = (line for rule in rules for line in ast.all_lines(rule.pattern))
        written = (s.field for rule in rules for action in rule.actions for s in ast.settings_of(action))
        return any(line.follows_an_edge for line in lines) or ast.EDGE in written

    def __call__(self, chunk: Chunk) -> Survey:
        seen = Survey()
        columns: dict[str, set[str]] = {name: set() for name in (*ast.COLUMN_FIELDS, "feats", "misc")}
        deps: set[str] = set()
        extras: dict[str, set[str]] = {}
        for sentence in chunk.sentences():
            seen.sentences += 1
            for name, values in columns.items():
                values.update(getattr(sentence, name))
            if self.minds_edges and "DEPS" in sentence.layout.names:
                deps.update(sentence.cells.peek(node, DEPS) for node in sentence.numbering().nodes)
            for name in sentence.layout.extras:
                extras.setdefault(name, set()).update(sentence.in_order(sentence.layout.extra_column(name)))
            with suppress(ActionError):
                for nth in self.query.run(sentence):
                    wide, place = divmod(nth, len(self.doubted))
                    witnesses, index = seen.widened if wide else seen.matched, self.doubted[place]
                    if index not in witnesses:
                        witnesses[index] = Witness(sentence.copy())
                    witnesses[index].sentences += 1
            try:
                seen.fired.update(self.rules.run(sentence).keys())
            except ActionError as error:
                seen.fail(error.at, error.with_traceback(None), 1)
        seen.values = {ast.Field("column", name): columns[name] - {""} for name in ast.COLUMN_FIELDS}
        seen.values |= {ast.Field("extra", name): values for name, values in extras.items()}
        seen.values[FEATS] = columns["feats"] - {""}
        seen.values[ast.UDEPREL] = set(map(fields.universal, columns["deprel"])) - {""}
        seen.values[ast.EDGE] = {edge.partition(":")[2] for cell in deps for edge in fields.items(cell)}
        for kind, cells in (("feature", columns["feats"]), ("misc", columns["misc"])):
            found: dict[str, set[str]] = {}
            for item in {item for cell in cells for item in fields.items(cell)}:
                key, _, value = item.partition("=")
                found.setdefault(key, set()).add(value)
            seen.values |= {ast.Field(kind, key): values for key, values in found.items()}  # type: ignore[arg-type]
        return seen


def survey(rules: RuleSet, chunks: Iterable[Chunk], jobs: int | None = 1) -> Survey:
    total, chunks = Survey(), iter(chunks)
    surveyor = _Surveyor(rules, list(range(len(rules.names))))
    for chunk in chunks:
        total.add(surveyor(chunk))
        total.sample += chunk.sentences()
        if len(total.sample) >= SAMPLE:
            break
    if not total.sample:
        raise TreerewriteError("the corpus has no sentences")
    del total.sample[SAMPLE:]
    surveyor = _Surveyor(rules, [index for index in surveyor.doubted if not total.fired[index]])
    with closing(map_in_order(surveyor, chunks, jobs)) as results:
        for seen in results:
            total.add(seen)
    return total
