"""Running the rules on sentences, for counts, diagrams and explanations."""

from collections.abc import Sequence
from typing import NamedTuple

from treerewrite.authoring.diffing.dry_run import difference
from treerewrite.authoring.explaining import traces
from treerewrite.authoring.searching.search import sift
from treerewrite.corpus.chunks import Chunk
from treerewrite.errors import ActionError
from treerewrite.language import printing
from treerewrite.measures.shapes import Flat, flatten
from treerewrite.playground.building import Built, build
from treerewrite.playground.corpus import Part, Stored, text_of
from treerewrite.playground.places import Json
from treerewrite.playground.worker_pool import Overtime
from treerewrite.ruleset.rewriting import Rewriter, rewrite
from treerewrite.trees.reader import parse_sentence
from treerewrite.views import page, svg


def warm_up() -> None:
    build("rule first { head word }", "")


class Scanned(NamedTuple):
    """Sentences by number. `rules` has the matches and sentences of each rule that had any."""

    rules: dict[str, tuple[int, list[int]]]
    matched: list[int]
    changed: list[int]
    failed: list[int]
    failure: Json | None
    trees: Flat | None
    """The changed sentences, if they are to be measured."""


def stop_if_cut_off(error: ActionError | None) -> None:
    if error and isinstance(error.__context__, Overtime):
        raise error


def scan(built: Built, parts: Sequence[Part], measured: bool) -> Scanned:
    names, run = built.rules.names, built.rules.program.run
    counts, sentences = [0] * len(names), [list[int]() for _ in names]
    matched, changed, failed, trees, failure = [], [], [], [], None
    for part in parts:
        blocks = list(enumerate(part.blocks, part.first))
        if built.needs:
            # A rule can be fed only if some other matches the sentence as it came.
            blocks = sorted({block for needs in built.needs for block in sift(blocks, needs)})
        for number, block in blocks:
            sentence = parse_sentence(block, part.layout)
            try:
                fired = run(sentence)
            except ActionError as error:
                stop_if_cut_off(error)
                failed.append(number)
                failure = failure or blamed(built, error, number)
                continue
            if fired:
                matched.append(number)
                for rule, count in fired.items():
                    counts[rule] += count
                    sentences[rule].append(number)
                if sentence.edits:
                    changed.append(number)
                    trees += [sentence] * measured
    rules = {name: (n, found) for name, n, found in zip(names, counts, sentences, strict=True) if n}
    return Scanned(rules, matched, changed, failed, failure, flatten(trees) if measured else None)


def blamed(built: Built, error: ActionError, number: int | None = None) -> Json:
    sentence = error.sent_id or (number is not None and number + 1)
    cause = error.cause.replace(f" ({error.at.file}:{error.at.line})", "")
    return built.places.problem(error.at, f"in sentence {sentence}, " * bool(sentence) + cause)


def cards(built: Built, sentences: Sequence[Stored], rule: str | None) -> tuple[list[Json], Flat]:
    """What the page shows of each sentence, and the trees before and after for measuring."""
    shown, trees = [], []
    for stored in sentences:
        sentence = stored.sentence()
        found = difference(built.rules, sentence, rule)
        stop_if_cut_off(found.error)
        trees += [found.before, found.after]
        shown.append(
            {
                "number": stored.number,
                "name": sentence.sent_id or f"sentence {stored.number + 1}",
                "text": text_of(sentence),
                "counts": found.counts,
                "error": found.error and blamed(built, found.error)["message"],
                "trees": page.trees(found),
            }
        )
    return shown, flatten(trees)


def step(built: Built, stored: Stored, wanted: int) -> Json:
    """One action of one match or, for a rule without actions, the match."""
    trace = traces.trace(built.rules, stored.sentence())
    stop_if_cut_off(trace.error)
    steps = [(firing, each) for firing in trace.firings for each in firing.steps or (None,)]
    fired = {firing.index for firing in trace.firings}
    told: Json = {"steps": len(steps), "idle": [n for i, n in enumerate(built.rules.names) if i not in fired]}
    for firing, done in steps[wanted : wanted + 1]:
        action = printing.action(done.action) if done else "matches"
        states = done or firing
        told |= {
            "rule": str(firing.rule.name),
            "at": built.places.span(done.action.at if done else firing.rule.at),
            "action": action + (f"  ({done.outcome})" if done and done.outcome != "changed" else ""),
            "trees": page.figures(svg.before_and_after(states.before, states.after, firing.names)),
        }
    return told


def why(built: Built, stored: Stored, rule: str) -> Json:
    answer, places = traces.why_not(built.rules, rule, stored.sentence()), built.places
    reasons: list[Json] = []
    if answer.reason != "missed" or not answer.misses:
        reasons.append(
            {"message": answer.message, "at": answer.culprit and places.span(answer.culprit.rule.at)}
        )
    trees = ""
    for miss in answer.misses[:1]:
        reasons += [{"message": each.message, "at": places.span(each.at)} for each in miss.obstacles]
        trees = page.figures([svg.diagram(miss.sentence, miss.names, features=True)])
    return {"reasons": reasons, "trees": trees}


def rewritten(built: Built, chunks: Sequence[Chunk]) -> bytes:
    pieces: list[bytes] = []
    rewrite(Rewriter(built.rules.program), chunks, pieces.append, jobs=1)
    return b"".join(pieces)
