"""Relations, features and values that neither UD nor the corpus has."""

import re
from collections.abc import Iterable, Iterator, Mapping

from treerewrite.errors import Position, did_you_mean
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, UPOS
from treerewrite.language.spelling import Spelling
from treerewrite.trees import inventory, vocabulary
from treerewrite.trees.fields import universal

Attested = Mapping[ast.Field, set[str]]
"""The values that each field has in a corpus."""

_ALIASES = {
    "subj": "nsubj", "subject": "nsubj", "object": "obj", "prep": "case", "pobj": "obl", "poss": "nmod:poss",
    "relcl": "acl:relcl", "rcmod": "acl:relcl", "prt": "compound:prt", "nn": "compound", "num": "nummod",
    "agent": "obl:agent", "tmod": "obl:tmod", "adj": "amod", "adv": "advmod", "copula": "cop", "ROOT": "root",
    "Num": "Number", "Definiteness": "Definite", "Pers": "Person",
}  # fmt: skip
_VALUE_ALIASES = {"True": "Yes", "First": "1", "Second": "2", "Third": "3", "Comparative": "Cmp"}
_V1_NAMES = {new: old for old, new in vocabulary.V2_NAMES.items() if new not in ("advmod", "flat:foreign")}
_ENHANCED = ("ref", "nsubj:xsubj", "nsubj:relsubj", "obj:relobj")
_SUFFIXED = ("obl", "nmod", "acl", "advcl", "conj")
"""In the enhanced graph, any lemma can follow these."""
_QUOTE = " If you mean it, put it in quotes"


def own_templates(file: ast.RuleFile) -> list[ast.Rule]:
    """The file's templates, less any that needs a word list from whoever imports it."""
    return [t for t in file.templates.values() if t.at.file == file.name and _lists(t) <= file.lists.keys()]


def _lists(rule: ast.Rule) -> set[str]:
    tests = (test for line in ast.all_lines(rule.pattern) for test in line.tests())
    return {operand.name for test in tests for operand in test.operands if isinstance(operand, ast.ListName)}


def check_labels(file: ast.RuleFile, attested: Attested | None, remarks: Remarks) -> None:
    labels = _Labels(attested, Spelling(file), remarks)
    converters = {rule.at.file for rule in file.rules if _converts(rule)}
    settings = [s for rule in file.rules for action in rule.actions for s in ast.settings_of(action)]
    for setting in settings:
        labels.check(setting.field, setting.value, _Use(written=True))
        if isinstance(setting.value, ast.Literal):
            labels.written.add((setting.field, setting.value.text))
    for rule in file.rules + own_templates(file):
        for line in ast.all_lines(rule.pattern):
            for test in line.tests():
                fellows = {operand.text for operand in test.operands if isinstance(operand, ast.Literal)}
                for operand in test.operands or [None]:
                    labels.check(test.field, operand, _Use(False, rule.at.file in converters, fellows))
    examples = [e for rule in [*file.rules, *own_templates(file)] for e in rule.examples] + list(
        file.examples
    )
    for field, value in _spelt(examples):
        labels.check(field, value, _Use(converted=True))


def _converts(rule: ast.Rule) -> bool:
    """Whether the rule replaces a label of UD v1 by its new name, so that its file is about v1."""
    tests = (test for line in ast.all_lines(rule.pattern) for test in line.tests())
    new = {vocabulary.V2_NAMES.get(o.text) for t in tests for o in t.operands if isinstance(o, ast.Literal)}
    written = (setting.value for action in rule.actions for setting in ast.settings_of(action))
    return any(isinstance(value, ast.Literal) and value.text in new for value in written)


def _spelt(examples: Iterable[ast.Example]) -> Iterator[tuple[ast.Field, ast.Value | None]]:
    for example in examples:
        for word in example.words + (example.becomes if isinstance(example.becomes, tuple) else ()):
            if universal(word.deprel) not in inventory.RELATIONS | inventory.SUD_RELATIONS:
                yield DEPREL, ast.Literal(word.deprel, quoted="deprel" in word.quoted, at=word.at)
            yield from ((setting.field, setting.value) for setting in word.settings)


class _Use:
    """How a value is used: `converted` if UD v1 is in place there, and with which `fellows` in a test."""

    def __init__(self, written: bool = False, converted: bool = False, fellows: Iterable[str] = ()) -> None:
        self.written = written
        self.converted = converted
        self.fellows = set(fellows)


class _Labels:
    def __init__(self, attested: Attested | None, spelling: Spelling, remarks: Remarks) -> None:
        self.attested = attested
        self.spelling = spelling
        self.remarks = remarks
        self.written: set[tuple[ast.Field, str]] = set()
        self.nowhere = "UD has no" if attested is None else "neither UD nor the corpus has the"

    def seen(self, field: ast.Field) -> set[str]:
        return (self.attested or {}).get(field, set())

    def report(self, at: Position, message: str, meant: str, advice: str = "") -> None:
        """With a likely meaning it is a slip; without, it may be a label of the author's own."""
        (self.remarks.error if meant else self.remarks.warning)(at, f"{message}.{meant}{advice}")

    def check(self, field: ast.Field, value: ast.Operand | None, use: _Use) -> None:
        for part in ast.parts_of(value):
            if isinstance(part, ast.Copy):
                self.name(part.field, _Use())
        self.name(field, use)
        if not isinstance(value, ast.Literal) or value.quoted or value.text == "_":
            return
        if self.attested is None and self.spelling.is_meant(field, value):
            return
        if value.text in self.seen(field) or (field, value.text) in self.written:
            return
        if field in (ast.EDGE, ast.UDEPREL):
            self.derived_relation(field, value, use)
            return
        if field in (DEPREL, UPOS) and self.version(field, value, use):
            return
        if field == DEPREL:
            self.relation(value)
        elif field.kind == "feature" and not (
            use.converted and value.text in vocabulary.V1_VALUES.get(field.name, ())
        ):
            self.value(field, value)

    def derived_relation(self, field: ast.Field, value: ast.Literal, use: _Use) -> None:
        text, stem = value.text, universal(value.text)
        if field == ast.UDEPREL and stem != text:
            message = (
                f"udeprel is a relation without its subtype. Did you mean deprel={text}, or udeprel={stem}?"
            )
            self.remarks.error(value.at, message)
        elif field == ast.EDGE and (text in _ENHANCED or (DEPREL, text) in self.written):
            pass
        elif field == ast.EDGE and stem in _SUFFIXED and stem != text:
            # `nmod:post` is as near to `nmod:poss` as many a slip is, so only the nearest are questioned.
            siblings = [name for name in (*self.seen(field), *vocabulary.SUBTYPES) if universal(name) == stem]
            near = did_you_mean(text[len(stem) :], [name[len(stem) :] for name in siblings], 0.88)
            if near and text not in siblings and not value.subtypes:
                meant = near.replace("'", f"'{stem}", 1)
                self.remarks.warning(value.at, f"{self.nowhere} usual edge '{text}'.{meant}{_QUOTE}")
        elif field == ast.EDGE and stem not in inventory.RELATIONS and did_you_mean(text, ["ref"], 0.85):
            self.report(value.at, f"{self.nowhere} relation '{text}'", " Did you mean 'ref'?", _QUOTE)
        else:
            self.check(DEPREL, value, use)

    def name(self, field: ast.Field, use: _Use) -> None:
        if self.seen(field) or any(field == written for written, _ in self.written):
            return
        known = [other.name for other in self.attested or () if other.kind == field.kind]
        if field.kind == "misc" and not use.written and (meant := did_you_mean(field.name, known, 0.8)):
            self.remarks.warning(field.at, f"the corpus has no MISC key '{field.name}'.{meant}")
        if field.kind == "extra" and self.attested is not None:
            message = f"the corpus has no column '{field.name}'.{did_you_mean(field.name, known)}"
            self.remarks.warning(field.at, message)
        if not ast.is_feature_name(field.name) and self.attested is None:
            return  # `feats.case` says that the data has another scheme.
        name = field.name.partition("[")[0]
        known += [*vocabulary.FEATURES, *vocabulary.OTHER_FEATURES]
        if field.kind == "feature" and name not in known:
            meant = _alias(name, _ALIASES) or did_you_mean(name, known, 0.75)
            advice = " If your data has it, check with --corpus" * (self.attested is None)
            self.report(field.at, f"{self.nowhere} feature '{name}'", meant, advice)

    def version(self, field: ast.Field, value: ast.Literal, use: _Use) -> bool:
        """Deal with a label that differs between UD v1 and v2, and say whether this is one."""
        text, new, old = value.text, vocabulary.V2_NAMES.get(value.text), _V1_NAMES.get(value.text)
        if new and new not in use.fellows and not use.converted:
            if self.attested is None:
                self.remarks.warning(value.at, f"'{text}' is from UD v1. Since v2 it is '{new}'.{_QUOTE}")
            elif not self.seen(field) & {*vocabulary.V2_NAMES}:
                self.remarks.error(
                    value.at, f"'{text}' is from UD v1, but the corpus is v2. Did you mean '{new}'?"
                )
        elif old in self.seen(field) and old not in use.fellows and not (use.written or use.converted):
            message = (
                f"the corpus is UD v1, which has '{old}' for '{text}'. Convert it first with ud1to2.rules"
            )
            self.remarks.warning(value.at, message)
        return bool(new)

    def relation(self, value: ast.Literal) -> None:
        text, seen = value.text, self.seen(DEPREL)
        stem = universal(text)
        stems = inventory.RELATIONS | set(map(universal, seen))
        if stem in inventory.SUD_RELATIONS - {"subj"} and self.attested is None:
            self.remarks.warning(value.at, f"'{text}' is a relation of SUD, not of UD.{_QUOTE}")
        elif stem not in stems | inventory.V1_RELATIONS:
            meant = _alias(text, _ALIASES) or did_you_mean(text, [*stems, *seen, *vocabulary.SUBTYPES], 0.7)
            if text in inventory.TAGS:
                meant = f" That is a tag: did you mean upos={text}?"
            self.report(value.at, f"{self.nowhere} relation '{text}'", meant, _QUOTE)
        elif stem != text and text not in vocabulary.SUBTYPES and not value.subtypes:
            # Subtypes are open to every treebank, so only a near miss is worth a word.
            siblings = [name for name in (*seen, *vocabulary.SUBTYPES) if universal(name) == stem != name]
            near = did_you_mean(text[len(stem) + 1 :], [name[len(stem) + 1 :] for name in siblings], 0.72)
            if near:
                meant = near.replace("'", f"'{stem}:", 1)
                self.report(value.at, f"{self.nowhere} usual subtype '{text}'", meant, _QUOTE)

    def value(self, field: ast.Field, value: ast.Literal) -> None:
        name = field.name.partition("[")[0]
        usual = vocabulary.values_of(name)
        known = [*usual, *sorted({part for text in self.seen(field) for part in text.split(",")} - {*usual})]
        text = value.text
        if text in known or not (name in vocabulary.FEATURES or self.seen(field)):
            return
        owners = [other for other, values in vocabulary.FEATURES.items() if text in values]
        # "Plural" starts with "Plur", and "Sg" has the letters of "Sing".
        short = re.compile(".*".join(map(re.escape, text)), re.IGNORECASE)
        alike = [k for k in known if (len(k) > 2 and text.lower().startswith(k.lower())) or short.match(k)]
        if _VALUE_ALIASES.get(text) in known:
            meant = _alias(text, _VALUE_ALIASES)
        elif alike:
            meant = f" Did you mean '{alike[0]}'?"
        elif len(owners) == 1 and name in vocabulary.FEATURES:
            meant = f" Did you mean {owners[0]}={text}?"
        elif text in ("No", "False", "None"):
            meant = f" Did you mean !{field}, for a word without it?"
        else:
            meant = did_you_mean(text, known, 0.65)
        advice = (
            _QUOTE if meant else f" Its values are {', '.join(known[:12])}{' and more' * (len(known) > 12)}"
        )
        self.report(value.at, f"{self.nowhere} value {field}={text}", meant, advice)


def _alias(text: str, aliases: dict[str, str]) -> str:
    return f" Did you mean '{aliases[text]}'?" if text in aliases else ""
