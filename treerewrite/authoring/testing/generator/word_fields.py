"""From a sketch in order to a sentence: giving each word its fields."""

import re
from collections.abc import Sequence
from random import Random

from treerewrite.authoring.probes import put
from treerewrite.authoring.testing.generator.domains import Domain, Domains
from treerewrite.authoring.testing.generator.sketch import Sketch, Slot, Slots, one_in
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL
from treerewrite.trees import vocabulary
from treerewrite.trees.fields import universal, with_feature, with_item
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.word import Word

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
_ALWAYS_THERE = ("form", "lemma", "upos", "deprel")


def is_root(deprel: str | None) -> bool:
    return universal(deprel or "") == "root"


class Filler:
    def __init__(self, domains: Domains, random: Random) -> None:
        self.domains = domains
        self.random = random

    def domain(self, slot: Slot, field: ast.Field) -> Domain:
        return self.domains.of(slot.brackets).get(str(field)) or self.domains.free(field)

    def supply(self, value: ast.Operand | None, names: Slots, target: Domain | None = None) -> None:
        """Give words the fields that a value reads, so that it is there and its lookup finds an entry."""
        tables = self.domains.file.tables
        if isinstance(value, ast.Call) and tables.get(value.name):
            keys = list(tables[value.name])[:200]
            fitting = [key for key in keys if not target or target.allows(tables[value.name][key])]
            self._spell(value.argument, self.random.choice(fitting or keys), names)
        elif isinstance(value, ast.Copy) and target and target.closed and target.values:
            self._spell(value, self.random.choice(target.values) or "", names)
        for part in ast.parts_of(value):
            if isinstance(part, ast.Copy) and (slot := names.get(part.word)):
                domain = self.domain(slot, part.field)
                if domain.name not in slot.values and domain.name not in _ALWAYS_THERE:
                    usable = [v for v in domain.values if v and (not target or target.allows(v))]
                    if usable:
                        slot.values[domain.name] = self.random.choice(usable)

    def _spell(self, value: ast.Value, text: str, names: Slots) -> None:
        """Set the fields that a value reads so that it comes to this text, where their tests let us."""
        if isinstance(value, ast.Call):
            return self._spell(value.argument, text, names)
        parts = value.parts if isinstance(value, ast.Text) else (value,)
        shape = "".join(re.escape(p.text) if isinstance(p, ast.Literal) else "(.+?)" for p in parts)
        if found := re.fullmatch(shape, text):
            read = [part for part in parts if not isinstance(part, ast.Literal)]
            for part, piece in zip(read, found.groups(), strict=True):
                slot = names.get(part.word) if isinstance(part, ast.Copy) else None
                if slot and isinstance(part, ast.Copy) and self.domain(slot, part.field).allows(piece):
                    slot.values.setdefault(str(part.field), piece)

    def sentence(self, sketch: Sketch, order: list[Slot], extras: Sequence[Domain]) -> Sentence:
        """`extras` are fields that some words get though nothing asks for them."""
        copies = []
        for slot, test, names in sketch.compared:
            value = self.random.choice([o for o in test.operands if isinstance(o, ast.Value)])
            self.supply(value, names, None if test.negated else self.domain(slot, test.field))
            if not test.negated:
                copies.append((slot, test.field, value, names))
        number: dict[Slot | None, int] = {slot: n for n, slot in enumerate([None, *order])}
        words = [self._word(slot, number[slot.parent], extras) for slot in order]
        comments = self._chosen(sketch.comments, self.domains.of(sketch.comments.brackets))
        if copies:
            draft = build_sentence(words)
            for slot, field, value, names in copies:
                text = self.domains.probe.value(value, draft, {n: number[s] for n, s in names.items()})
                if slot is sketch.comments:
                    comments[field.name] = text
                elif text and (field != DEPREL or is_root(text) == (not slot.parent)):
                    put(draft, number[slot], field, text)
            words = draft.words()
        lines = (f"# {name} = {text}\n" for name, text in comments.items() if text is not None)
        return build_sentence(words, "".join(lines))

    def _chosen(self, slot: Slot, tested: dict[str, Domain]) -> dict[str, str | None]:
        """A value for each field that is tested, unless any ordinary one may do."""
        values = dict(slot.values)
        for name, domain in tested.items():
            if name not in values and (domain.closed or name not in _ALWAYS_THERE):
                choices = domain.values
                if name == "deprel":
                    choices = [value for value in choices if is_root(value) == (not slot.parent)]
                if choices:
                    values[name] = self.random.choice(choices)
        return values

    def _usual(self, domain: Domain | None, usual: Sequence[str]) -> str:
        """One of the usual values or, if the tests allow none of those, any other."""
        if domain:
            usual = list(filter(domain.allows, usual)) or [v or "_" for v in domain.values if not is_root(v)]
        return self.random.choice(usual) if usual else "dep"

    def _word(self, slot: Slot, head: int, extras: Sequence[Domain]) -> Word:
        random = self.random
        tested = self.domains.of(slot.brackets)
        values = self._chosen(slot, tested)
        if extras and one_in(random, 2):
            extra = random.choice(extras)
            values.setdefault(extra.name, random.choice(extra.values))
        upos, deprel = values.pop("upos", None), values.pop("deprel", None)
        if not deprel or is_root(deprel) == bool(head):
            relations = not one_in(random, 5) and _RELATIONS_OF.get(upos or "")
            deprel = self._usual(tested.get("deprel"), relations or _RELATIONS) if head else "root"
        if not upos:
            tags = not one_in(random, 8) and vocabulary.TAGS_OF.get(universal(deprel))
            upos = self._usual(tested.get("upos"), tags or _TAGS)
        form, lemma = values.pop("form", None), values.pop("lemma", None)
        named = [lemma] if lemma and lemma != "_" else vocabulary.FORMS_OF.get(upos, ["word"])
        form = form or self._usual(tested.get("form"), named)
        lemma = lemma or (self._usual(tested["lemma"], [form]) if "lemma" in tested else form)
        xpos, feats, misc = values.pop("xpos", None) or "_", "_", "_"
        for name, value in values.items():
            if name.startswith("misc."):
                misc = with_item(misc, name.removeprefix("misc."), value)
            else:
                feats = with_feature(feats, name, value)
        return Word(form, lemma, upos, xpos, feats, head, deprel, "_", misc)
