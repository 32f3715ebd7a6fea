"""The single edits that would bring a sentence nearer its goal, in each way that a rule could say them."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import permutations, product
from typing import NamedTuple

from treerewrite.language import syntax as ast
from treerewrite.learning.conditions import can_spell, field_named
from treerewrite.learning.drafts import setting
from treerewrite.learning.infer_rules.corrections import COLUMNS, Correction, Fault, values_of
from treerewrite.matcher.values import recased
from treerewrite.trees.fields import universal

SUBJECT, OTHER, NEW = "0", "1", "new"
"""What an edit's actions call its words, by their index, and the word that they add."""


class Edit(NamedTuple):
    """Of edits that do equally well, the one with the lowest `oddness` is what a person would write."""

    actions: tuple[ast.Action, ...]
    words: tuple[int, ...]
    oddness: int = 0


def edits_of(c: Correction) -> list[Edit]:
    found: list[Edit] = []
    for fault in sorted(
        (f for f in c.faults if f.kind != "order"), key=lambda fault: (fault.word, fault.kind)
    ):
        if fault.kind == "extra":
            found += _deletions(c, fault.word)
        elif fault.kind == "missing":
            found += _additions(c, fault.word)
        elif fault.kind == "head":
            found += _attachments(c, fault.word)
        else:
            found += _changes(c, fault)
    if any(fault.kind == "order" for fault in c.faults):
        found += list(_moves(c)) or _stray_words(c)
    return found


def _relabelling(name: str, relation: str) -> tuple[ast.Action, ...]:
    possible = universal(relation) != "root" and can_spell("deprel", relation)
    return (ast.Change(name, (setting("deprel", relation),)),) if possible else ()


def _changes(c: Correction, fault: Fault) -> Iterator[Edit]:
    s, word, name = c.sentence, fault.word, fault.kind
    due, field = values_of(c.goal, c.image[word]).get(name), field_named(name)
    if field is None or (due is not None and not can_spell(name, due)):
        return
    if name == "deprel":
        if due and s.head[word] and (actions := _relabelling(SUBJECT, due)):
            yield Edit(actions, (word,))
        return

    def change(value: str | ast.Value | None) -> tuple[ast.Action, ...]:
        return (ast.Change(SUBJECT, (setting(name, value),)),)

    yield Edit(change(due), (word,))
    if due is None:
        return
    if name in ("form", "lemma"):
        for source in ("form", "lemma"):
            copy, text = ast.Copy(SUBJECT, ast.Field("column", source)), values_of(s, word).get(source)
            ways: list[tuple[ast.Value, str | None]] = [(copy, text)]
            ways += [(ast.Call(how, copy), recased(how, text)) for how in ast.RECASINGS]
            yield from (Edit(change(way), (word,), 1 + n) for n, (way, got) in enumerate(ways) if got == due)
        yield from _joinings(c, word, field, due)
    if name not in COLUMNS:
        for other in (s.head[word], *s.kids[word]):
            if other and values_of(s, other).get(name) == due:
                # A value that a deleted word hands on is more likely copied than made up.
                yield Edit(change(ast.Copy(OTHER, field)), (word, other), 1 if other in c.image else -1)


def _joinings(c: Correction, word: int, field: ast.Field, due: str) -> Iterator[Edit]:
    """A form or lemma that takes in that of a deleted dependent."""
    s = c.sentence
    for other in (kid for kid in s.kids[word] if kid not in c.image):
        texts = {SUBJECT: values_of(s, word).get(field.name), OTHER: values_of(s, other).get(field.name)}
        for (first, second), link in product(permutations(texts), ("", "_", "-", " ")):
            if f"{texts[first]}{link}{texts[second]}" == due:
                left, right = ast.Copy(first, field), ast.Copy(second, field)
                text = ast.Text((left, ast.Literal(link), right) if link else (left, right))
                yield Edit((ast.Change(SUBJECT, (ast.Setting(field, text),)),), (word, other), -1)


def _deletions(c: Correction, word: int) -> Iterator[Edit]:
    s = c.sentence
    if s.head[word] and not any(below in c.image for below in s.phrase(s.head[word])):
        return
    if s.head[word] or len(s.kids[word]) == 1:
        yield Edit((ast.Delete(SUBJECT),), (word,), 2 * bool(s.kids[word]))
    if not any(below in c.image for below in s.phrase(word)):
        yield Edit((ast.Delete(SUBJECT, phrase=True),), (word,), 1)


def _attachments(c: Correction, word: int) -> Iterator[Edit]:
    s, goal = c.sentence, c.goal
    old, fellow = s.head[word], c.image[word]
    new = c.origin.get(goal.head[fellow])
    if old in c.image:
        rises = goal.tree.is_below(c.image[old], fellow)
    else:
        rises = new == s.head[old] and (not new or s.deprel[old] == goal.deprel[fellow])
    if old and rises:
        actions: tuple[ast.Action, ...] = (ast.Promote(SUBJECT),)
        if s.head[old] and s.deprel[old] != goal.deprel[fellow]:
            actions += _relabelling(SUBJECT, goal.deprel[fellow])
        if old in c.image:
            actions += _relabelling(OTHER, goal.deprel[c.image[old]])
        yield Edit(actions, (word, old))
    if old and new and not s.tree.is_below(new, word):
        yield Edit((ast.Change(SUBJECT, head=OTHER),), (word, new), 3)


def _additions(c: Correction, new: int) -> Iterator[Edit]:
    s, goal = c.sentence, c.goal
    values = values_of(goal, new)
    values = {"form": values["form"], "lemma": "_"} | values
    if values["lemma"] == values["form"]:
        del values["lemma"]
    head = c.origin.get(goal.head[new])
    if head is None or not all(can_spell(name, text) for name, text in values.items()):
        return
    settings = tuple(setting(name, None if text == "_" else text) for name, text in values.items())
    below = [w for w in s.kids[head] if w in c.image and goal.tree.is_below(c.image[w], new)]
    for word in below:
        inherited = not head or s.deprel[word] == goal.deprel[new]
        own = tuple(item for item in settings if not (inherited and str(item.field) == "deprel"))
        relabel = _relabelling(SUBJECT, goal.deprel[c.image[word]])
        for place, words, oddness in _places(c, new, word):
            yield Edit((ast.Add(NEW, own, above=SUBJECT, place=place), *relabel), words, oddness)
    if head:
        for place, words, oddness in _places(c, new, head):
            yield Edit((ast.Add(NEW, settings, SUBJECT, place=place),), words, oddness + 10 * bool(below))


def _places(c: Correction, new: int, head: int) -> Iterator[tuple[ast.Place, tuple[int, ...], int]]:
    """The ways to say where a new word goes: by its head, by a dependent of that, or else by a neighbour."""
    s = c.sentence
    known = sorted(fellow for fellow in c.origin if fellow)
    sides = {
        True: next((c.origin[y] for y in reversed(known) if y < new), 0),
        False: next((c.origin[y] for y in known if y > new), 0),
    }
    found = False
    for anchor in (head, *s.kids[head]):
        name, words = (SUBJECT, (head,)) if anchor == head else (OTHER, (head, anchor))
        for after in (False, True):
            for phrase in (True, False) if anchor == head else (True,):
                staying = [word for word in s.phrase(anchor) if word in c.image] if phrase else [anchor]
                if staying and staying[-1 if after else 0] == sides[after]:
                    found = True
                    yield (
                        ast.Place(after, name, phrase),
                        words,
                        4 * (anchor != head) + 2 * after + (not phrase),
                    )
    for after, neighbour in sides.items():
        if neighbour and not found:
            yield ast.Place(after, OTHER), (head, neighbour), 8


def _moves(c: Correction) -> Iterator[Edit]:
    s, image = c.sentence, c.image
    for head in s.order:
        kids = [kid for kid in s.kids[head] if kid in image and c.goal.head[image[kid]] == image.get(head)]
        if not kids:
            continue
        now = sorted([head, *kids], key=s.tree.rank)
        due = sorted(now, key=image.__getitem__)
        if now != due:
            yield from _moves_in_family(head, now, due)


def _moves_in_family(head: int, now: list[int], due: list[int]) -> Iterator[Edit]:
    def move(word: int, anchor: int, after: bool, phrase: bool, oddness: int) -> Edit:
        action = ast.Move(SUBJECT, ast.Place(after, OTHER, phrase), phrase=word != head)
        return Edit((action,), (word, anchor), oddness)

    def crosses(word: int) -> bool:
        return (now.index(word) > now.index(head)) != (due.index(word) > due.index(head))

    for word in now:
        passed = [w for w in now if (now.index(w) < now.index(word)) != (due.index(w) < due.index(word))]
        if not passed:
            continue
        at = due.index(word)
        if word != head:
            after = at > due.index(head)
            low, high = sorted((at, due.index(head)))
            inner, outer = due[low + 1 : high], due[at + 1 :] if after else due[:at]
            if all(map(crosses, inner)):
                yield move(word, head, after, False, 0 if crosses(word) else 2)
            if all(map(crosses, outer)):
                yield move(word, head, after, True, 1 if crosses(word) else 3)
        for after, beside in ((False, at + 1), (True, at - 1)):
            if 0 <= beside < len(due) and due[beside] != head:
                yield move(word, due[beside], after, True, 4 if due[beside] in passed else 6)


def _stray_words(c: Correction) -> Iterator[Edit]:
    """Where every head has its dependents in order, what is left is to open or close a gap in a phrase."""
    s = c.sentence
    now: Sequence[int] = [word for word in s.order if word in c.image]
    due = sorted(now, key=c.image.__getitem__)
    blocks = SequenceMatcher(None, now, due, autojunk=False).get_matching_blocks()
    stray = set(now).difference(now[at + n] for at, _, size in blocks for n in range(size))
    for word in sorted(stray):
        whole = stray.issuperset(s.phrase(word))
        if whole and stray.issuperset(s.phrase(s.head[word])):
            continue
        places = [due.index(w) for w in (s.phrase(word) if whole else [word])]
        for after, beside in ((False, max(places) + 1), (True, min(places) - 1)):
            if 0 <= beside < len(due):
                yield Edit((ast.Move(SUBJECT, ast.Place(after, OTHER), whole),), (word, due[beside]), 8)
