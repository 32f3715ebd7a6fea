"""The report of `treerewrite explain`, for a terminal and as JSON."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from treerewrite.authoring.diffing.changes import compare
from treerewrite.authoring.explaining.near_misses import Miss
from treerewrite.authoring.explaining.traces import Firing, Step, Trace, WhyNot
from treerewrite.authoring.testing.violations import reason_of
from treerewrite.errors import ActionError
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.subjects import is_about_sentence
from treerewrite.matcher.watchers import Names
from treerewrite.trees.layout import FORM
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence
from treerewrite.views import terminal
from treerewrite.views.diagnostics import counted, indented, place_json, remark
from treerewrite.views.marks import visible


def explanation_text(
    run: Trace, why: WhyNot | None, file: ast.RuleFile, features: bool = False, word: int | None = None
) -> Text:
    sentence = run.before
    parts = [terminal.heading(sentence.sent_id or "sentence", sentence.comment("text") or "")]
    if why and why.reason != "fired":
        parts += _why_not(why, file, features)
    else:
        firings = _chosen(run, why, word)
        parts[0] += Text("\n") + indented(terminal.tree(sentence, features=features))
        parts += [_firing(firing, features) for firing in firings]
        if in_parts := _in_parts(run, why, word):
            listed = ", ".join(f"{visible(name)} ({counted(n, 'match')})" for name, n in in_parts.items())
            parts.append(Text(f"In the sentences that were split off, these rules fired: {listed}."))
        if not (firings or in_parts):
            there = f" on {visible(sentence.quote(word))}" if word else ""
            parts.append(Text(f"No rule fired{there}. To ask why one did not, add --rule NAME."))
        elif not (why or word or run.error):
            rules = counted(len({firing.index for firing in firings}), "rule")
            result = Text(" | ").join(map(terminal.highlighted, run.results)) or Text("no sentence")
            parts.append(
                Text.assemble((f"Result of {counted(len(firings), 'match')} of {rules}: ", "bold"), result)
            )
    if run.error:
        parts.append(remark(file, run.error.at, "error", _cause(run.error)))
    return Text("\n\n").join(parts)


def _chosen(run: Trace, why: WhyNot | None, word: int | None) -> list[Firing]:
    firings = (firing for firing in run.firings if firing.involves(word))
    return [firing for firing in firings if not why or firing.rule.name == why.rule.name]


def _in_parts(run: Trace, why: WhyNot | None, word: int | None) -> dict[str, int]:
    return {name: n for name, n in run.in_parts.items() if not word and (not why or name == why.rule.name)}


def _cause(error: ActionError) -> str:
    return f"rule '{error.rule}': " * bool(error.rule) + reason_of(error)


def _firing(firing: Firing, features: bool) -> Text:
    rule = firing.rule
    about = f"  {rule.at.file}:{rule.at.line}" + f"\n  {visible(rule.description or '')}" * bool(
        rule.description
    )
    lines = [Text.assemble((f"rule {visible(rule.name)}", "bold"), (about, "dim"))]
    matched = {name: words for name, words in _names(firing).items() if _existed(words, firing.before)}
    for name, words in matched.items():
        shown = ", ".join(visible(firing.before.quote(word)) for word in _listed(words)) or "nothing"
        lines.append(Text.assemble("  ", (visible(name), terminal.NAME_STYLE), f" = {shown}"))
    for step in firing.steps:
        note = {"changed": "", "skipped": f": skipped, as {_unbound(step, firing)}"}.get(
            step.outcome, f": {step.outcome}"
        )
        line = Text.assemble("  ", (visible(printing.action(step.action)), "cyan"), note)
        lines.append(line)
        if step.outcome == "changed":
            said, trees = _effect(step, firing, features)
            line.append(visible(said and f": {said}"))
            lines += map(indented, trees)
    return Text("\n").join(lines)


def _effect(step: Step, firing: Firing, features: bool) -> tuple[str, list[Text]]:
    """What an action did that no tree shows, and the trees that show the rest."""
    before, after = step.before, step.after
    if after.is_deleted():
        return "the sentence is left out, and no further rule runs on it", []
    if isinstance(step.action, ast.SentenceAction) and step.action.verb == "join":
        return "the next sentence will be joined on, unless it starts a document", []
    if isinstance(step.action, ast.SplitOff):
        parts = results(after)
        return f"there are now {len(parts)} sentences", [terminal.tree(s, features=features) for s in parts]
    changes = compare(before, after)
    gone = ", ".join(before.quote(word) for word in sorted(changes.deleted))
    verb = "took in" if isinstance(step.action, ast.Join) else "deleted"
    names = {name: words for name, words in _names(firing).items() if _existed(words, after)}
    return gone and f"{verb} {gone}", [terminal.tree(after, names, changes=changes, features=features)]


def _names(firing: Firing) -> Names:
    return {} if is_about_sentence(firing.rule) else firing.names


def _listed(words: int | list[int]) -> list[int]:
    return [word for word in ([words] if isinstance(words, int) else words) if word]


def _existed(words: int | list[int], sentence: Sentence) -> bool:
    return all(word < len(sentence.tree.heads) for word in _listed(words))


def _unbound(step: Step, firing: Firing) -> str:
    own = [] if isinstance(step.action, ast.Add | ast.SentenceAction) else [step.action.word]
    names = (name for name in (*own, *ast.mentions(step.action)) if not firing.names.get(name))
    return visible(f"'{next(names, '')}' names no word")


def _why_not(why: WhyNot, file: ast.RuleFile, features: bool) -> Iterator[Text]:
    yield Text(visible(why.message[0].upper() + why.message[1:] + "."), "bold")
    if why.culprit:
        yield _firing(why.culprit, features)
    for nth, miss in enumerate(why.misses):
        label = "as near" if nth else "nearest miss"
        lines = [
            remark(file, obstacle.at, "also" if later else label, obstacle.message)
            for later, obstacle in enumerate(miss.obstacles)
        ]
        if not nth:
            lines.append(indented(terminal.tree(miss.sentence, miss.names, features=features)))
        yield Text("\n").join(lines)


def explanation_json(run: Trace, why: WhyNot | None, word: int | None = None) -> dict[str, object]:
    """A word's `number` is its ID in the input. Added words count on from the last of those."""
    report: dict[str, object] = {
        "sent_id": run.before.sent_id,
        "fired": list(map(_firing_json, _chosen(run, why, word))),
        "result": None if run.error else "".join(map(_conllu, run.results)),
        "fired_in_parts": _in_parts(run, why, word),
        "error": place_json(run.error.at) | {"message": _cause(run.error)} if run.error else None,
    }
    if why:
        report["why_not"] = {
            "rule": why.rule.name,
            "reason": why.reason,
            "message": why.message,
            "culprit": why.culprit and _firing_json(why.culprit),
            "misses": list(map(_miss_json, why.misses)),
        }
    return report


def _conllu(sentence: Sentence) -> str:
    return write_sentence(sentence).decode() + "\n\n"


def _names_json(names: Mapping[str, int | list[int]], sentence: Sentence) -> dict[str, object]:
    return {
        name: [{"number": word, "form": sentence.cells.text(word, FORM)} for word in _listed(words)]
        for name, words in names.items()
        if _existed(words, sentence)
    }


def _firing_json(firing: Firing) -> dict[str, object]:
    actions = [
        place_json(step.action.at)
        | {
            "action": printing.action(step.action),
            "outcome": step.outcome,
            "tree": "".join(map(_conllu, results(step.after))),
        }
        for step in firing.steps
    ]
    names = _names_json(_names(firing), firing.before)
    return {"rule": firing.rule.name} | place_json(firing.rule.at) | {"names": names, "actions": actions}


def _miss_json(miss: Miss) -> dict[str, object]:
    failed = [
        place_json(each.at)
        | {"message": each.message, "word": each.word, "found": each.found, "fix": each.fix}
        for each in miss.obstacles
    ]
    return {"names": _names_json(miss.names, miss.sentence), "failed": failed}
