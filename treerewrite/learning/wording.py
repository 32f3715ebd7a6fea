"""Plain names for a found rule and its words, and a sentence that says what it does."""

import re
from collections.abc import Container

from treerewrite.language import syntax as ast
from treerewrite.language.keywords import RESERVED
from treerewrite.learning.drafts import Draft, name_of
from treerewrite.trees.fields import universal

_RELATIONS = {
    "acl": "clause", "acl:relcl": "relative_clause", "advcl": "adverbial_clause", "advmod": "adverb",
    "amod": "adjective", "appos": "apposition", "aux": "auxiliary", "case": "adposition", "cc": "conjunction",
    "ccomp": "complement_clause", "clf": "classifier", "conj": "conjunct", "cop": "copula",
    "csubj": "subject_clause", "dep": "dependent", "det": "determiner", "expl": "expletive",
    "iobj": "indirect_object", "mark": "subordinator", "nmod": "modifier", "nmod:poss": "possessor",
    "nsubj": "subject", "nsubj:pass": "passive_subject", "nummod": "numeral", "obj": "object",
    "obl": "oblique", "obl:agent": "agent", "punct": "punctuation", "xcomp": "open_complement",
    "compound:prt": "particle", "fixed": "fixed_part", "flat": "name_part", "discourse": "discourse_word",
}  # fmt: skip
_TAGS = {
    "ADJ": "adjective", "ADP": "adposition", "ADV": "adverb", "AUX": "auxiliary", "CCONJ": "conjunction",
    "DET": "determiner", "INTJ": "interjection", "NOUN": "noun", "NUM": "numeral", "PART": "particle",
    "PRON": "pronoun", "PROPN": "name", "PUNCT": "punctuation", "SCONJ": "subordinator", "SYM": "symbol",
    "VERB": "verb",
}  # fmt: skip


def _slug(text: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", text.lower()))


def unique(name: str, taken: Container[str]) -> str:
    free, number = name, 1
    while free in taken or free in RESERVED:
        number += 1
        free = f"{name}_{number}"
    return free


def _another(name: str, taken: Container[str]) -> str:
    return unique(f"other_{name}" if name in taken else name, taken)


def _plain(relations: list[str], tags: list[str], prefer_tag: bool) -> str | None:
    by_relation = by_tag = None
    if len(relations) == 1:
        relation = relations[0].removesuffix(":*")
        by_relation = (
            _RELATIONS.get(relation) or _RELATIONS.get(universal(relation)) or _slug(universal(relation))
        )
    if len(tags) == 1:
        by_tag = _TAGS.get(tags[0])
    return (by_tag or by_relation) if prefer_tag else (by_relation or by_tag)


def _literals(action: ast.Action, field: str) -> list[str]:
    values = (s.value for s in ast.settings_of(action) if str(s.field) == field)
    return [value.text for value in values if isinstance(value, ast.Literal)]


def word_names(draft: Draft) -> dict[str, str]:
    """For each name that the draft uses, one that a linguist would."""
    names: dict[str, str] = {}
    heads = {role.of for role in draft.roles}
    kept = {action.word for action in draft.actions if not isinstance(action, ast.Delete)}
    for role in range(draft.top, len(draft.roles)):
        governs = role in heads and role == draft.top
        by_tag = governs or name_of(role) not in kept
        plain = _plain(draft.values(role, "deprel"), draft.values(role, "upos"), by_tag)
        fallback = "governor" if governs else "token" if role == draft.top else "dependent"
        names[name_of(role)] = _another(plain or fallback + "s" * draft.roles[role].every, names.values())
    for action in draft.actions:
        if isinstance(action, ast.Add) and action.word:
            plain = _plain(_literals(action, "deprel"), _literals(action, "upos"), bool(action.above))
            names[action.word] = _another(plain or "added", names.values())
    return names


def _said(action: ast.Action) -> tuple[str, str]:
    """An action, with its words' plain names, as a rule's name and as a clause."""
    word = action.word
    match action:
        case ast.Move(place=place):
            side = "after" if place.after else "before"
            where = f"{side} the {place.word}'s phrase" if place.phrase else f"right {side} the {place.word}"
            return f"{word}_{side}_{place.word}", f"moves the {word} {where}"
        case ast.Delete():
            return f"delete_{word}", f"deletes the {word}" + " with its phrase" * action.phrase
        case ast.Promote():
            return f"promote_{word}", f"puts the {word} in its head's place"
        case ast.Add():
            link, other = ("above", action.above) if action.above else ("to", action.head)
            article = "an" if str(word)[0] in "aeiou" else "" if word == "punctuation" else "a"
            return f"add_{word}_{link}_{other}", " ".join(f"adds {article} {word} {link} the {other}".split())
        case ast.Change(head=str(head)):
            return f"attach_{word}_to_{head}", f"attaches the {word} to the {head}"
        case ast.Change():
            for relation in _literals(action, "deprel"):
                return f"{word}_to_{_slug(relation)}", f"relabels the {word} as {relation}"
            fields = " and ".join(str(s.field) for s in action.settings)
            verb = "set" if any(s.value for s in action.settings) else "remove"
            return f"{verb}_{_slug(fields)}_of_{word}", f"{verb}s the {word}'s {fields}"
        case _:
            raise AssertionError("learned rules edit only the basic tree")


def worded(draft: Draft, taken: Container[str]) -> tuple[ast.Rule, str]:
    """The rule with plain names, its own not among those taken, and a sentence about it."""
    names = word_names(draft)
    said = [_said(action) for action in draft.rule(names=names.__getitem__).actions]
    *first, last = (re.sub("_(?![0-9])", " ", clause) for _, clause in said)
    text = f"{', '.join(first)} and {last}" if first else last
    name = unique(_slug(re.sub("_[0-9]+", "", said[0][0])), taken)
    return draft.rule(name, names.__getitem__), f"{text[0].upper()}{text[1:]}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")
