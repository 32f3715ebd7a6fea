"""From a sketch in order to a sentence: giving each word its fields."""

import re
from collections.abc import Sequence
from itertools import islice

from treerewrite.authoring.testing.generator.domains import Domain, Domains, home_of
from treerewrite.authoring.testing.generator.draft import Draft
from treerewrite.authoring.testing.generator.sketch import Edge, Sketch, Slot, Slots, one_in
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FEATS
from treerewrite.trees import inventory, vocabulary
from treerewrite.trees.fields import address, universal
from treerewrite.trees.layout import Layout
from treerewrite.trees.sentence import Sentence

_RELATIONS = [
    *["nsubj", "obj", "obl", "nmod", "amod", "det", "case", "advmod", "punct", "conj", "aux"] * 2,
    *["nsubj:pass", "aux:pass", "acl:relcl", "nmod:poss"],
    *(relation for relation in vocabulary.TAGS_OF if relation != "root"),
]
_RELATIONS_OF = {
    tag: [relation for relation in _RELATIONS if tag in vocabulary.TAGS_OF[universal(relation)]]
    for tag in vocabulary.FORMS_OF
}
_TAGS = list(vocabulary.FORMS_OF)
_ALWAYS_THERE = ("form", "lemma", "upos", "deprel", "edge")
_KEYS_TRIED = 200

_Spelling = list[tuple[Slot, str, str]]
"""Slots, each with the name of a field and a value for it."""


def is_root(deprel: str | None) -> bool:
    return universal(deprel or "") == "root"


class Filler:
    def __init__(self, domains: Domains, sketch: Sketch) -> None:
        self.domains = domains
        self.sketch = sketch
        self.random = sketch.random

    def domain(self, slot: Slot, field: ast.Field) -> Domain:
        if isinstance(slot, Edge):
            return self.domains.of_edge(slot.brackets[0])
        field = home_of(field)
        return self.domains.of(slot.brackets).get(str(field)) or self.domains.free(field)

    def _owner(self, part: ast.Copy | ast.CommentValue, names: Slots) -> Slot | None:
        if isinstance(part, ast.CommentValue):
            return self.sketch.document if part.field.kind == "document" else self.sketch.comments
        return names.get(ast.edge_name(part.word) if part.field == ast.EDGE else part.word)

    def supply(self, value: ast.Operand | None, names: Slots, target: Domain | None = None) -> None:
        """Give words the fields that a value reads, so that it is there and its lookup finds an entry."""
        spelling = None
        if isinstance(value, ast.Call) and self.domains.file.tables.get(value.table):
            spelling = self._key(value, names, target)
        elif isinstance(value, ast.Copy | ast.CommentValue) and target and target.closed and target.values:
            spelling = self._spell(value, self.random.choice(target.values) or "", names)
        for owner, name, text in spelling or ():
            owner.values.setdefault(name, text)
        for part in ast.parts_of(value):
            if isinstance(part, ast.Copy | ast.CommentValue) and (slot := self._owner(part, names)):
                domain = self.domain(slot, part.field)
                if domain.name not in slot.values and domain.name not in _ALWAYS_THERE:
                    usable = [v for v in domain.values if v and (not target or target.allows(v))]
                    if usable:
                        slot.values[domain.name] = self.random.choice(usable)

    def _key(self, call: ast.Call, names: Slots, target: Domain | None) -> _Spelling | None:
        """Fields by which a lookup finds an entry: one that the target allows, if there is any."""
        table, arguments = self.domains.file.tables[call.table], (call.argument, *call.more)
        keys = list(islice(table, _KEYS_TRIED))
        keys = [key for key in keys if not target or target.allows(table[key])] or keys
        start = self.random.randrange(len(keys))
        for key in keys[start:] + keys[:start]:
            pieces = zip(arguments, key.split(ast.KEY_SEPARATOR), strict=False)
            each = [self._spell(argument, piece, names) for argument, piece in pieces]
            if None not in each:
                return [field for spelling in each for field in spelling or ()]
        return None

    def _spell(self, value: ast.Value, text: str, names: Slots) -> _Spelling | None:
        """Fields by which a value comes to this text, or None if their tests do not let it."""
        if isinstance(value, ast.Call):
            return self._spell(value.argument, text, names)
        parts = value.parts if isinstance(value, ast.Text) else (value,)
        shape = "".join(re.escape(p.text) if isinstance(p, ast.Literal) else "(.+?)" for p in parts)
        found = re.fullmatch(shape, text)
        if not found:
            return None
        spelling = []
        read = [part for part in parts if not isinstance(part, ast.Literal)]
        for part, piece in zip(read, found.groups(), strict=True):
            if not isinstance(part, ast.Group) and (slot := self._owner(part, names)):
                domain = self.domain(slot, part.field)
                if not domain.allows(piece):
                    return None
                spelling.append((slot, domain.name, piece))
        return spelling

    def sentence(self, order: list[Slot], extras: Sequence[Domain], layout: Layout) -> Sentence:
        """`extras` are fields that some words get though nothing asks for them."""
        sketch, copies = self.sketch, []
        for slot, test, names in sketch.compared:
            value = self.random.choice([o for o in test.operands if isinstance(o, ast.Value)])
            self.supply(value, names, None if test.negated else self.domain(slot, test.field))
            if not test.negated:
                copies.append((slot, test.field, value, names))
        for edge in sketch.edges:
            self._label(edge)
        for slot in order:
            self._word(slot, extras)
        for slot in (*sketch.tokens, sketch.comments, sketch.document):
            self._choose(slot, self.domains.of(slot.brackets))
        draft = Draft(sketch, order, layout)
        for copy in copies:
            self._copy(draft, *copy)
        return draft.sentence()

    def _copy(self, draft: Draft, slot: Slot, field: ast.Field, value: ast.Value, names: Slots) -> None:
        """Make a field what a test compares it with."""
        if field == FEATS and isinstance(value, ast.Copy) and value.field == FEATS and value.word in names:
            # The features that are asked of this word must be the other's too.
            tested = self.domains.of(slot.brackets).values()
            names[value.word].values |= {
                d.name: slot.values.get(d.name) for d in tested if d.field.kind == "feature"
            }
        sentence = draft.sentence()
        nodes = draft.nodes(sentence)
        words = {name: nodes.get(each, 0) for name, each in names.items()}
        relations = {
            name: each.values["edge"] or "" for name, each in names.items() if isinstance(each, Edge)
        }
        text, name = self.domains.probe.value(value, sentence, words, relations), str(home_of(field))
        if not text or (name == DEPREL.name and is_root(text) != (not slot.parent)):
            return
        if field == FEATS:
            slot.values = {
                key: each for key, each in slot.values.items() if address(key)[0] != address(name)[0]
            }
        slot.values[name] = text

    def _choose(self, slot: Slot, tested: dict[str, Domain]) -> None:
        """A value for each field that is tested, unless any ordinary one may do."""
        for name, domain in tested.items():
            if name not in slot.values and (domain.closed or name not in _ALWAYS_THERE):
                choices = domain.values
                if name == "deprel":
                    fitting = [value for value in choices if is_root(value) == (not slot.parent)]
                    choices = choices if slot.is_root and not fitting else fitting
                if choices:
                    slot.values[name] = self.random.choice(choices)

    def _label(self, edge: Edge) -> None:
        """An edge that runs along the basic tree has the basic relation, where the tests let it."""
        domain, word = self.domain(edge, ast.EDGE), edge.dependent
        basic = self.domain(word, DEPREL) if word.parent is edge.head else None
        if domain.closed:
            usual = [value for value in domain.values if value]
        else:
            usual = [value for value in basic.values if value] if basic and basic.closed else _RELATIONS
        relation = edge.values.setdefault("edge", self._usual(domain, usual)) or ""
        mirror = relation if relation in vocabulary.SUBTYPES else universal(relation)
        if basic and universal(mirror) in inventory.RELATIONS and basic.allows(mirror):
            word.values.setdefault("deprel", mirror)

    def _usual(self, domain: Domain | None, usual: Sequence[str]) -> str:
        """One of the usual values or, if the tests allow none of those, any other."""
        if domain:
            usual = list(filter(domain.allows, usual)) or [v or "_" for v in domain.values if not is_root(v)]
        return self.random.choice(usual) if usual else "dep"

    def _word(self, slot: Slot, extras: Sequence[Domain]) -> None:
        random, values = self.random, slot.values
        tested = self.domains.of(slot.brackets)
        self._choose(slot, tested)
        if extras and "feats" not in tested and one_in(random, 2):
            extra = random.choice(extras)
            values.setdefault(extra.name, random.choice(extra.values))
        upos, deprel = values.get("upos"), values.get("deprel")
        if not deprel or (is_root(deprel) == bool(slot.parent) and not slot.is_root):
            relations = not one_in(random, 5) and _RELATIONS_OF.get(upos or "")
            deprel = self._usual(tested.get("deprel"), relations or _RELATIONS) if slot.parent else "root"
        if not upos:
            tags = not one_in(random, 8) and vocabulary.TAGS_OF.get(universal(deprel))
            upos = self._usual(tested.get("upos"), tags or _TAGS)
        form, lemma = values.get("form"), values.get("lemma")
        named = [lemma] if lemma and lemma != "_" else vocabulary.FORMS_OF.get(upos, ["word"])
        form = form or self._usual(tested.get("form"), named)
        lemma = lemma or (self._usual(tested["lemma"], [form]) if "lemma" in tested else form)
        values.update(form=form, lemma=lemma, upos=upos, deprel=deprel)
