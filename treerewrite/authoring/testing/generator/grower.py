"""Putting a pattern's words into random context."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from treerewrite.authoring.probes import matches, queries
from treerewrite.authoring.testing.generator.domains import Domains
from treerewrite.authoring.testing.generator.sketch import Sketch, Slot, Slots, one_in
from treerewrite.authoring.testing.generator.word_fields import Filler, is_root
from treerewrite.authoring.testing.generator.word_order import free_order, projective_order
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL
from treerewrite.language.examples import extra_columns, needs_graph
from treerewrite.ruleset import RuleSet
from treerewrite.trees.layout import COLUMNS, Layout
from treerewrite.trees.sentence import Sentence

ATTEMPTS = 12
"""How often a tree is made afresh, with less context each time, while the pattern does not match it."""

_FEATURES = [ast.Field("feature", name) for name in ("Number", "Case", "Definite")]


class _Plan:
    """What is worth knowing of one rule."""

    def __init__(self, domains: Domains, rule: ast.Rule) -> None:
        self.file = domains.file
        self.pattern = rule.pattern
        lines = list(ast.all_lines(rule.pattern))
        self.lines = [line for line in lines if line.names_a_node and line.relation != "token"]
        settings = [setting for action in rule.actions for setting in ast.settings_of(action)]
        self.read = [s.value for s in settings if s.value and not isinstance(s.value, ast.Literal)]
        named = [test.field for line in self.lines for test in line.tests()] + [s.field for s in settings]
        self.extras = [
            domains.free(field)
            for field in dict.fromkeys(named + _FEATURES)
            if field.kind in ("feature", "misc", "extra")
        ]
        fields = [test.field for line in lines for test in line.tests()]
        fields += [value.field for value in ast.values_of(rule) if isinstance(value, ast.Copy)]
        self.columns = [field.name for field in fields if field.kind == "extra"] + extra_columns([rule])
        self.minds_graph = any(line.follows_an_edge for line in lines) or any(map(_edits_graph, rule.actions))
        self.minds_tokens = any(x.relation == "token" for x in lines) or any(map(_edits_tokens, rule.actions))

    @cached_property
    def query(self) -> RuleSet:
        return queries(replace(self.file, seed=None), [self.pattern])  # `chance` always holds.


def _edits_graph(action: ast.Action) -> bool:
    if isinstance(action, ast.SentenceAction):
        return action.verb in ("link", "unlink")
    return isinstance(action, ast.Unlink | ast.SplitOff)


def _edits_tokens(action: ast.Action) -> bool:
    return isinstance(action, ast.MakeToken | ast.Join) or (isinstance(action, ast.Add) and action.split)


class Grower:
    """Makes trees in which one of these rules matches. With no rules, it makes any trees.

    All chance comes from the `Random` that is passed in, and smaller draws give plainer trees.
    """

    def __init__(self, file: ast.RuleFile, rules: Sequence[ast.Rule], domains: Domains | None = None) -> None:
        self.domains = domains or Domains(file)
        self.plans = [_Plan(self.domains, rule) for rule in rules or [ast.Rule("any", (ast.Line("head"),))]]
        # Any rule of the file may run on the trees, and cannot add to a column or graph that they lack.
        columns = [*(column for plan in self.plans for column in plan.columns), *extra_columns(file.rules)]
        self.needs_graph = needs_graph(rules) or needs_graph(file.rules)
        self.layout = Layout(COLUMNS + tuple(dict.fromkeys(c for c in columns if c not in COLUMNS)))

    def tree(self, random: Random, context: int = 8, projective: bool = False) -> Sentence:
        """A tree with up to `context` words that no pattern asks for. At worst, the pattern misses it."""
        plan = random.choice(self.plans)
        size = random.randrange(context + 1)
        for attempt in range(ATTEMPTS):
            sentence = self._attempt(plan, random, max(0, size - attempt), projective)
            if matches(plan.query, sentence, 1):
                break
        return sentence

    def fits(self, sentence: Sentence) -> bool:
        """Whether one of the patterns matches."""
        return any(matches(plan.query, sentence, 1) for plan in self.plans)

    def _attempt(self, plan: _Plan, random: Random, size: int, projective: bool) -> Sentence:
        sketch = Sketch(random)
        filler = Filler(self.domains, sketch)
        head = sketch.add()
        names = self._follow(plan, sketch, head, filler)
        if size > 2 and one_in(random, 3 if len(self.plans) > 1 else 6):
            # A second match, which may share a word with the first.
            other, count = random.choice(self.plans), len(sketch.slots)
            self._follow(other, sketch, self._shared(other, sketch) or sketch.add(), filler)
            size -= len(sketch.slots) - count
        sketch.make_room()
        root = self._root(sketch, filler, size)
        for _ in range(size):
            self._context(plan, sketch, head, names)
        if self.needs_graph or (plan.minds_graph and random.randrange(3)):
            sketch.has_graph = True
        if plan.minds_tokens and size > 0 and one_in(random, 3):
            sketch.tokens[Slot()] = [random.choice(sketch.words())]
        order = None if not projective and one_in(random, 8) else projective_order(sketch, root)
        if not order and not projective:
            order = free_order(sketch)
        if not order:
            sketch.places, sketch.extremes = [], []
            order = projective_order(sketch, root) or []
        return filler.sentence(order, plan.extras, self.layout)

    def _follow(self, plan: _Plan, sketch: Sketch, head: Slot, filler: Filler) -> Slots:
        names: Slots = {}
        sketch.follow(plan.pattern, head, names)
        for value in plan.read:
            if sketch.random.randrange(4):
                filler.supply(value, names)
        return names

    def _shared(self, plan: _Plan, sketch: Sketch) -> Slot | None:
        """A word that is there already, if it could be the head of this pattern too."""
        slot = sketch.random.choice(sketch.words())
        domains = self.domains.of([*slot.brackets, *plan.lines[0].brackets[:1]])
        return slot if all(domain.values for domain in domains.values()) else None

    def _root(self, sketch: Sketch, filler: Filler, size: int) -> Slot:
        """Make the sketch one tree, under a new word if its top cannot be the root."""
        random = sketch.random
        tops = [slot for slot in sketch.words() if not slot.parent]
        bound = [top for top in tops if top.is_root or all(map(is_root, filler.domain(top, DEPREL).values))]
        top = random.choice(bound or tops)
        sketch.join(top)
        lift = not filler.domain(top, DEPREL).allows("root") or (size > 0 and one_in(random, 2))
        while lift and not bound:
            top.parent = sketch.add()
            top, lift = top.parent, size > 0 and one_in(random, 4)
        return top

    def _context(self, plan: _Plan, sketch: Sketch, head: Slot, names: Slots) -> None:
        """Add any word, or one like a word of the pattern: look-alikes bring out most faults."""
        random = sketch.random
        slot = sketch.add(random.choice(sketch.words()))
        line = random.choice(plan.lines) if one_in(random, 3) else None
        if line and line.brackets:
            slot.brackets.append(random.choice(line.brackets))
            base = names.get(line.of or "", head)
            if line.relation == "dep" and random.randrange(3) and not base.is_empty:
                slot.parent = base
            elif line.follows_an_edge:
                sketch.link(*((base, slot) if line.relation == "edep" else (slot, base)), slot.brackets[0])
