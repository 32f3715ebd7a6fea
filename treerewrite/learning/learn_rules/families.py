"""A family is one edit on words of given kinds. Its rules differ only in what else they ask."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import Condition, Fact, having
from treerewrite.learning.drafts import ABOVE, Draft, Role, name_of, setting
from treerewrite.learning.learn_rules.proposals import NewWord
from treerewrite.learning.learn_rules.safety import guards

HEAD, DEP, SIBLING = 1, 2, 3
"""The roles. A site has a word for each, or 0."""
Edit = Literal["move", "move head", "relabel", "add", "delete", "promote", "lift", "lower"]
RESHAPINGS = ("move", "move head", "lift", "lower", "promote")
"""Edits that shift whole phrases, so that one wrong match can lose more than many right ones gain."""
Anchor = Literal["", "head", "phrase", "dep", "sibling"]


class Family(NamedTuple):
    """Empty parts are not asked for. Relations are without subtypes."""

    edit: Edit
    relation: str = ""
    """Of the dependent."""
    follows: bool | None = None
    """Whether the dependent is after the head now or, if there is a sibling, after that."""
    anchor: Anchor = ""
    """What a word is put beside."""
    after: bool = False
    sibling: str = ""
    tag: str = ""
    head_tag: str = ""
    label: str = ""
    """The new relation: of the dependent or, in a promotion, of the old head."""
    new: NewWord | None = None
    leaders: tuple[str, ...] = ()
    """The relations of dependents that stay in front of an added word."""
    gathers: bool = False
    """A promoted word takes over the other dependents."""
    head_relation: str = ""
    marker: str = ""
    """What becomes of a relabelled word's adposition: "drop", "mark" (it is relabelled so) or "add"."""

    def drafts(self, conditions: Sequence[Condition], subtyped: Container[str]) -> Iterator[Draft]:
        """The rule with these further conditions, in each way that it could treat several matches."""

        def relation(name: str) -> Fact:
            return "deprel", f"{name}:*" if name in subtyped else name

        roles = [ABOVE, Role(0), *[Role(HEAD)] * (bool(self.relation) + bool(self.sibling))]
        exact = {
            c.role for c in conditions if c.scope == "is" and c.facts[0][0] == "deprel" and not c.negated
        }
        asked = [
            having(role, *relation(name))
            for role, name in ((DEP, self.relation), (SIBLING, self.sibling))
            if name and role not in exact
        ]
        asked += [having(role, "upos", tag) for role, tag in ((HEAD, self.head_tag), (DEP, self.tag)) if tag]
        if self.head_relation:
            asked += [] if HEAD in exact else [having(HEAD, *relation(self.head_relation))]
        if self.follows is not None and self.sibling:
            asked.append(Condition(SIBLING, "before" if self.follows else "after", other=DEP))
        elif self.follows is not None:
            asked.append(Condition(DEP, "after" if self.follows else "before", other=HEAD))
        if self.edit == "add" and self.new and self.new.upos != "PUNCT":
            asked.append(Condition(HEAD, "dep", (relation(self.new.deprel.partition(":")[0]),), negated=True))
        if self.edit == "delete":
            asked += guards(DEP, self.relation, self.tag)
        if self.leaders:
            asked.append(Condition(DEP, "is", tuple(map(relation, self.leaders))))
            asked.append(Condition(DEP, "before", other=HEAD))
        if self.gathers or self.leaders:
            roles.append(Role(HEAD, every=True))
        if self.marker in ("drop", "mark"):
            roles.append(Role(DEP))
            asked.append(having(SIBLING, *relation("case")))
            asked += guards(SIBLING, "case") if self.marker == "drop" else []
        elif self.marker:
            asked.append(Condition(DEP, "dep", (relation("case"),), negated=True))
        if self.edit == "lower":
            asked.append(Condition(SIBLING, "after" if self.after else "before", other=HEAD))
        once = self.edit in ("promote", "lower") or (self.edit == "add" and bool(self.relation))
        draft = Draft(tuple(roles), (), tuple(self._actions()), once).given([*asked, *conditions])
        yield draft
        plain = all(c.scope != "dep" for c in conditions if c.role == DEP)
        if self.edit == "move" and not self.sibling and plain:
            yield replace(draft, roles=(*roles[:-1], Role(HEAD, every=True)))

    def _actions(self) -> Iterator[ast.Action]:
        head, dep = name_of(HEAD), name_of(DEP)
        beside = {"dep": dep, "sibling": name_of(SIBLING)}.get(self.anchor, head)
        place = ast.Place(self.after, beside, phrase=self.anchor != "head")
        if self.edit == "delete":
            yield ast.Delete(dep)
        elif self.edit == "move head":
            yield ast.Move(head, place)
        elif self.edit in ("lift", "lower"):
            yield ast.Change(dep, head=name_of(0 if self.edit == "lift" else SIBLING))
        elif self.edit == "add" and self.new:
            settings = tuple(map(setting, self.new._fields, self.new, strict=True))
            yield ast.Add("new", settings, head, place=place)
            if self.leaders:
                yield ast.Move(dep, ast.Place(False, "new"), phrase=True)
        elif self.edit == "promote":
            yield ast.Promote(dep)
            yield ast.Change(head, (setting("deprel", self.label),))
            if self.gathers:
                yield ast.Change(name_of(SIBLING), head=dep)
        else:
            if self.label:
                yield ast.Change(dep, (setting("deprel", self.label),))
            if self.anchor:
                yield ast.Move(dep, place, phrase=True)
            if self.marker == "drop":
                yield ast.Delete(name_of(SIBLING))
            elif self.marker == "mark":
                yield ast.Change(name_of(SIBLING), (setting("deprel", "mark"),))
            elif self.new:
                settings = tuple(map(setting, self.new._fields, self.new, strict=True))
                yield ast.Add("new", settings, dep, place=ast.Place(False, dep, phrase=True))
