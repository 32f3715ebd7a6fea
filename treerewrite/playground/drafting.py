"""Writing into the editor's text: examples from sentences, and rules from words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from textwrap import indent

from treerewrite.authoring.diffing.changes import Changes
from treerewrite.authoring.diffing.dry_run import Difference, difference, rule_number
from treerewrite.authoring.explaining.traces import trace
from treerewrite.authoring.probes import alone, matches, queries, without_chance
from treerewrite.errors import ActionError, Position, TreerewriteError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import DEPREL, LEMMA, UPOS
from treerewrite.language.examples import extra_columns, from_sentence, needs_graph, to_sentence
from treerewrite.language.formatter import format_rules
from treerewrite.language.keywords import RESERVED
from treerewrite.language.parser import parse
from treerewrite.language.spelling import literal_for
from treerewrite.playground.building import Built
from treerewrite.playground.corpus import Stored
from treerewrite.playground.jobs import stop_if_cut_off
from treerewrite.playground.places import Json
from treerewrite.ruleset import RuleSet
from treerewrite.trees import fields
from treerewrite.trees.layout import FORM
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.views.spelt_fields import fields_used

_NAMES = {
    "nsubj": "subject", "obj": "object", "obl": "oblique", "amod": "adjective", "advmod": "adverb",
    "det": "determiner", "case": "marker", "cop": "copula", "ADJ": "adjective", "ADV": "adverb",
    "PRON": "pronoun", "PROPN": "name",
}  # fmt: skip


def tidy(text: str, path: str) -> Json:
    return {"text": format_rules(text, path)}


def keep(built: Built, stored: Stored, name: str | None, counter: bool) -> Json:
    """Add a sentence to a rule, as that rule meets it. If no one rule is meant, add it to the whole file."""
    rules, sentence = built.rules, stored.sentence()
    run = trace(rules, sentence)
    stop_if_cut_off(run.error)
    fired = difference(rules, sentence).counts
    meant = [rule_number(rules, each) for each in ([name] if name else fired or rules.names)]
    rule = rules.file.rules[meant[0]] if len(meant) == 1 else None
    if rule is None or rule.at.file != built.path:
        return _appended(built.text, printing.example(_example(rules, sentence, counter)))
    met = [sentence, *(firing.after for firing in run.firings if firing.index < meant[0])][-1]
    if met.regrouping:
        met = _part_met(rules, meant[0], sentence)
    example = printing.example(_example(alone(rules.file, rule), met, counter))
    text, end = built.text, built.places.offset(rule.end)
    margin = re.match(r"[ \t]*", built.places.lines[rule.at.line - 1])[0]  # type: ignore[index]
    above = text[:end].rstrip() + "\n" * (1 if rule.examples else 2)
    return {
        "text": f"{above}{indent(example, margin + '  ')}\n{margin}{text[end:]}",
        "line": above.count("\n"),
    }


def _part_met(rules: RuleSet, index: int, sentence: Sentence) -> Sentence:
    """Of the sentences that earlier rules make of one, the first that a rule matches, or else the first."""
    work, query = sentence.copy(), queries(rules.file, [rules.file.rules[index].pattern])
    with suppress(ActionError):
        rules.select(only=rules.names[:index]).run(work)
    parts = results(work)
    if not parts:
        raise TreerewriteError(
            f"an earlier rule deletes this sentence, so '{rules.names[index]}' never meets it"
        )
    return next((part for part in parts if matches(query, part, 1)), parts[0])


def _example(rules: RuleSet, sentence: Sentence, counter: bool) -> ast.Example:
    """It spells out only the fields that the rules look at or write."""
    words = from_sentence(sentence, fields_used(rules.file.rules, sentence))
    as_tested = to_sentence(words, extra_columns(rules.file.rules), needs_graph(rules.file.rules))
    found = difference(without_chance(rules), as_tested)
    stop_if_cut_off(found.error)
    # An example has no next sentence to join.
    changes = found.changes._replace(joins_as="")
    if counter or found.error or not changes:
        return ast.Example(words, counter=counter)
    if changes.sentence_deleted or changes.parts:
        return ast.Example(words, "\n".join(" ".join(each.in_order(FORM)) for each in results(found.after)))
    return ast.Example(words, _result(rules, found, changes))


def _result(rules: RuleSet, found: Difference, changes: Changes) -> tuple[ast.ExampleWord, ...]:
    """The tree after `becomes`. It says which of the fields that it spells out are gone."""
    either_side = {field for s in (found.before, found.after) for field in fields_used(rules.file.rules, s)}
    used = sorted((field for field in either_side if field.kind != "document"), key=str)
    words: list[ast.ExampleWord] = []
    for node, word in zip(found.after.numbering().nodes, from_sentence(found.after, used), strict=True):
        gone = {edit.field for edit in changes.edits.get(node, ()) if edit.new is None}
        removed = [field for field in used if not field.is_comment and str(field) in gone]
        if not words:
            removed += [ast.Field("comment", key) for key, _, new in changes.comments if new is None]
        words.append(replace(word, settings=(*word.settings, *(ast.Setting(f, None) for f in removed))))
    return tuple(words)


def start(built: Built, stored: Stored, name: str | None, words: Sequence[int], after: bool) -> Json:
    """Add a rule that matches some words, at a place in the file where the tree is as it was drawn."""
    rules = built.rules
    found = difference(rules, stored.sentence(), name)
    stop_if_cut_off(found.error)
    s = found.after if after else found.before
    if not words or not set(words) <= set(s.order):
        raise TreerewriteError("those words are not in the sentence")
    pattern = _pattern(s, words)
    title = _unused("_with_".join(line.name or "" for line in pattern[:2]), rules.names)
    written = format_rules(printing.statement(ast.Rule(title, pattern))).rstrip()
    place = _place(built, name, after) if found.counts else None
    place = min(filter(None, [place, _first_join(built)]), default=None)
    added = _inserted(built, place, written) if place else _appended(built.text, written)
    return {**added, "line": added["line"] + len(pattern), "rule": title}


def _pattern(s: Sentence, words: Sequence[int]) -> tuple[ast.Line, ...]:
    lines: list[ast.Line] = []
    names: dict[int, str] = {}
    ordered = [word for word in s.tree.walk() if word in words]
    for word in ordered:
        label = fields.universal(s.deprel[word]) if names else s.upos[word]
        name = _NAMES.get(label, label.lower())
        names[word] = _unused(name if re.fullmatch("[a-z]+", name) else "item", [*names.values(), *RESERVED])
        cells = [(DEPREL, s.deprel[word])] * bool(lines) + [(UPOS, s.upos[word])]
        cells += [(LEMMA, s.lemma[word])] * (s.upos[word] in ("ADP", "AUX", "PART", "SCONJ"))
        tests = tuple(ast.Test(field, (literal_for(field, fields.nfc(v)),)) for field, v in cells if v != "_")
        line = ast.Line("head", names[word], (tests,) if tests else ())
        if s.head[word] in names:
            line = replace(
                line, relation="dep", of=None if s.head[word] == ordered[0] else names[s.head[word]]
            )
        elif lines:
            line = replace(line, relation="descendant" if s.tree.is_below(word, ordered[0]) else "word")
        lines.append(line)
    return tuple(lines)


def _unused(name: str, taken: Sequence[str]) -> str:
    return next(new for n in count(1) if (new := name + str(n) * (n > 1)) not in taken)


def _place(built: Built, name: str | None, after: bool) -> Position | None:
    """The step that a new rule goes above; None for the end of the file."""
    steps = [each.at for each in parse(built.text, built.path, Remarks()) if isinstance(each, ast.Step)]
    rule = built.rules.file.rules[rule_number(built.rules, name)] if name else None
    if rule and rule.at.file == built.path:
        later = [at for at in steps if at > rule.at]
        return next(iter(later), None) if after else max(at for at in steps if at <= rule.at)
    return None if after else next(iter(steps), None)


def _first_join(built: Built) -> Position | None:
    """The step of this file's first rule that joins sentences, as no other rule can come after that."""
    for rule in built.rules.file.rules:
        joins = any(isinstance(each, ast.SentenceAction) and each.verb == "join" for each in rule.actions)
        if joins and rule.at.file == built.path:
            return _place(built, rule.name, after=False)
    return None


def _inserted(built: Built, at: Position, block: str) -> Json:
    """Comments that stand right above a step stay with it."""
    text = built.text
    lines = text[: built.places.offset(at)].split("\n")
    if not lines[-1].strip():
        lines.pop()
        while lines and lines[-1].lstrip().startswith("#"):
            lines.pop()
        lines.append("")
    above = "\n".join(lines)
    return {"text": f"{above}{block}\n\n{text[len(above) :]}", "line": above.count("\n")}


def _appended(text: str, block: str) -> Json:
    above = text.rstrip() + "\n\n" * bool(text.strip())
    return {"text": f"{above}{block}\n", "line": above.count("\n")}
