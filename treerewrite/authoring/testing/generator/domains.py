"""The values that one field can have, given some tests on it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

from treerewrite.authoring.probes import Probe, put
from treerewrite.authoring.testing.generator.regexes import samples
from treerewrite.compiler.names import OWN_EDGE
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS
from treerewrite.language.settings import value_kind
from treerewrite.trees import inventory, vocabulary
from treerewrite.trees.fields import is_writable, nfc
from treerewrite.trees.layout import COLUMNS, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence

_ENOUGH = 60
_FORMS = [form for forms in vocabulary.FORMS_OF.values() for form in forms]


def usual_values(field: ast.Field) -> list[str]:
    """Values that the field has in ordinary data."""
    if field == UPOS:
        return sorted(inventory.TAGS)
    if field == FEATS:
        return ["Number=Sing", "Case=Nom|Number=Plur", "Person=3|Tense=Past"]
    if field in (DEPREL, ast.EDGE):
        return [*sorted(inventory.RELATIONS), *vocabulary.SUBTYPES]
    if field in (FORM, LEMMA):
        return _FORMS
    if field.kind == "feature":
        return list(vocabulary.values_of(field.name)[:5]) or ["Yes", "No"]
    return ["No"] if str(field) == "misc.SpaceAfter" else ["a", "b", "1"]


def home_of(field: ast.Field) -> ast.Field:
    """The field whose value decides a test on this one."""
    return DEPREL if field == ast.UDEPREL else field


def takes_subtypes(test: ast.Test, operand: ast.Operand) -> bool:
    return test.field == ast.UDEPREL or (isinstance(operand, ast.Literal) and operand.subtypes)


class Domain:
    """`closed` says that a test names the values, rather than only ruling some out. None is "absent"."""

    def __init__(self, field: ast.Field, tests: list[ast.Test], owner: Domains) -> None:
        self.field = field
        self.name = str(field)
        self.tests = tests
        self.closed = any(test.operands and not test.negated for test in tests)
        self._owner = owner
        self._verdicts: dict[str | None, bool] = {}

    def allows(self, value: str | None) -> bool:
        if value not in self._verdicts:
            self._verdicts[value] = self._fits(value) and self._owner.passes(self.field, value, self.tests)
        return self._verdicts[value]

    @cached_property
    def values(self) -> list[str | None]:
        """Some values that pass, the plainest first."""
        if not self.closed:
            unusual = [None] * (self.field.kind != "column" or self.field in (XPOS, FEATS))
            return self._passing([*unusual, *usual_values(self.field)]) or self._passing([None, "Other"])
        named = [list(self._named(test)) for test in self.tests if test.operands and not test.negated]
        found = self._passing(value for values in named for value in values)
        if not found and self.field.kind == "feature":
            several = product(*(values[:3] for values in named[:4]))
            return self._passing(",".join(sorted(set(values))) for values in several)
        return found

    def _passing(self, values: Iterable[str | None]) -> list[str | None]:
        found: dict[str | None, None] = {}
        for value in values:
            if self.allows(value):
                found[value] = None
                if len(found) == _ENOUGH:
                    break
        return list(found)

    def _fits(self, value: str | None) -> bool:
        if value is None:
            return self.field not in (FORM, DEPREL, ast.EDGE)
        # Data may have features, and spacing, that no rule could write.
        lenient = {"feature": "upos", "misc": "misc"}
        return is_writable(lenient.get(self.field.kind) or value_kind(self.field), value)

    def _named(self, test: ast.Test) -> Iterator[str]:
        for operand in test.operands:
            if isinstance(operand, ast.Literal):
                yield operand.text
                if takes_subtypes(test, operand):
                    known = (name for name in vocabulary.SUBTYPES if name.startswith(f"{operand.text}:"))
                    yield from [*known, f"{operand.text}:other"][: 2 if len(self.tests) == 1 else None]
                elif test.loose and len(self.tests) > 1:
                    yield from (operand.text.capitalize(), operand.text.lower())
            elif isinstance(operand, ast.ListName):
                entries = sorted(self._owner.file.lists[operand.name])
                step = len(entries) // _ENOUGH + 1
                yield from (entry for start in range(step) for entry in entries[start::step])
            elif isinstance(operand, ast.Regex):
                labelled = self.field in (UPOS, DEPREL, ast.EDGE) or self.field.kind == "feature"
                usual = list(filter(self.allows, usual_values(self.field))) if labelled else []
                yield from usual or map(nfc, samples(operand.pattern))


class Domains:
    """Works out domains for the tests of one rule file, and remembers them."""

    def __init__(self, file: ast.RuleFile) -> None:
        self.file = file
        self.probe = Probe(file)
        self._blanks: dict[tuple[str, ...], Sentence] = {}
        self._edges: dict[tuple[ast.Test, ...], Domain] = {}
        self._known: dict[tuple[int, ...], tuple[object, dict[str, Domain]]] = {}
        self._free: dict[ast.Field, Domain] = {}

    def of(self, brackets: list[tuple[ast.Test, ...]]) -> dict[str, Domain]:
        """By name, the domain of each field that these brackets test together. Copies are left aside."""
        key = tuple(map(id, brackets))
        if key not in self._known:
            tests: dict[ast.Field, list[ast.Test]] = {}
            for test in filter(ast.Test.is_local, (test for bracket in brackets for test in bracket)):
                tests.setdefault(home_of(test.field), []).append(test)
            # The brackets are kept, so that their ids are not used again.
            self._known[key] = tuple(brackets), {str(f): Domain(f, each, self) for f, each in tests.items()}
        return self._known[key][1]

    def of_edge(self, bracket: tuple[ast.Test, ...]) -> Domain:
        """The relations that the edge of a line with this bracket can have."""
        if bracket not in self._edges:
            tests = [test for test in bracket if test.field == ast.EDGE and test.is_fixed()]
            self._edges[bracket] = Domain(ast.EDGE, tests, self)
        return self._edges[bracket]

    def free(self, field: ast.Field) -> Domain:
        if field not in self._free:
            self._free[field] = Domain(field, [], self)
        return self._free[field]

    def passes(self, field: ast.Field, value: str | None, tests: Iterable[ast.Test]) -> bool:
        extras = (field.name,) if field.kind == "extra" else ()
        if extras not in self._blanks:
            line = b"1\tword\t_\t_\t_\t_\t0\t_\t_\t_" + b"\t_" * len(extras)
            self._blanks[extras] = parse_sentence(line, Layout(COLUMNS + extras))
        blank, relations = self._blanks[extras], {}
        if field == ast.EDGE:
            relations[OWN_EDGE] = value or ""
        else:
            put(blank, 1, home_of(field), value)
        return all(self.probe.holds(test, blank, 1, {}, relations) for test in tests)
