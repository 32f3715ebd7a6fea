"""Running the rules on sentences, for counts, diagrams and explanations."""

from collections.abc import Sequence
from typing import NamedTuple

from treerewrite.authoring.diffing.dry_run import difference
from treerewrite.authoring.explaining import traces
from treerewrite.corpus.chunks import Chunk
from treerewrite.corpus.passages import Passage
from treerewrite.errors import ActionError, SentenceError
from treerewrite.language import printing
from treerewrite.measures.edit_distance.forest import Forest, prepare
from treerewrite.playground.building import Built, build
from treerewrite.playground.corpus import Part, Stored, text_of
from treerewrite.playground.places import Json
from treerewrite.playground.worker_pool import Overtime
from treerewrite.ruleset import Report
from treerewrite.ruleset.chunk_loop import Visitor, run_chunk
from treerewrite.ruleset.rewriting import Rewriter
from treerewrite.trees.sentence import Sentence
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
    measured: list[int]
    trees: Forest | None
    """The changed sentences, if they are to be measured. One that is deleted, split or joined cannot be."""


def stop_if_cut_off(error: ActionError | None) -> None:
    if error and isinstance(error.__cause__, Overtime):
        raise error


class _Scanner(Visitor):
    """Notes the numbers of the sentences that match, change or fail."""

    def __init__(self, built: Built, measured: bool) -> None:
        super().__init__()
        self.built = built
        self.number = 0
        """That of the next sentence."""
        self.by_rule: list[list[int]] = [[] for _ in built.rules.names]
        self.found = Scanned({}, [], [], [], None, [], None)
        self.trees: list[Sentence] | None = [] if measured else None

    def unmatched(self, sentence: Sentence) -> None:
        if sentence.size:
            self.number += 1

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        self.found.matched.append(self.number)
        for rule in fired:
            self.by_rule[rule].append(self.number)
        if sentence.edits:
            self.found.changed.append(self.number)
            if self.trees is not None and sentence.regrouping is None:
                self.found.measured.append(self.number)
                self.trees.append(sentence)
        self.number += 1
        return sentence.edits > 0

    def failed(self, error: SentenceError, block: bytes) -> None:
        assert isinstance(error, ActionError), "the corpus was read whole at the start"
        stop_if_cut_off(error)
        if not self.found.failed:
            self.found = self.found._replace(failure=blamed(self.built, error, self.number))
        self.found.failed.append(self.number)
        self.number += 1


def scan(built: Built, parts: Sequence[Part], measured: bool) -> Scanned:
    scanner, report = _Scanner(built, measured), Report(built.rules.names)
    for first, chunk in parts:
        scanner.number = first
        report.add(run_chunk(chunk.reader(), built.rules.program, scanner))
    rules = {
        name: (count, numbers)
        for (name, count), numbers in zip(report.matches.items(), scanner.by_rule, strict=True)
        if count
    }
    return scanner.found._replace(
        rules=rules, trees=None if scanner.trees is None else prepare(scanner.trees)
    )


def blamed(built: Built, error: ActionError, number: int | None = None) -> Json:
    sentence = error.sent_id or (number is not None and number + 1)
    cause = error.cause.replace(f" ({error.at.file}:{error.at.line})", "")
    return built.places.problem(error.at, f"in sentence {sentence}, " * bool(sentence) + cause)


def cards(built: Built, sentences: Sequence[Stored], rule: str | None) -> tuple[list[Json], Forest]:
    """What the page shows of each sentence, and the trees before and after for measuring."""
    shown, trees = [], []
    for stored in sentences:
        sentence = stored.sentence()
        found = difference(built.rules, sentence, rule)
        stop_if_cut_off(found.error)
        trees += [found.before, found.before if found.after.regrouping else found.after]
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
    return shown, prepare(trees)


def step(built: Built, stored: Stored, wanted: int) -> Json:
    """One action of one match or, for a rule without actions, the match."""
    trace = traces.trace(built.rules, stored.sentence())
    stop_if_cut_off(trace.error)
    steps = [(firing, each) for firing in trace.firings for each in firing.steps or (None,)]
    fired = {firing.rule.name for firing in trace.firings}
    if trace.after.regrouping:  # Rules may have matched in a sentence that was split off.
        fired.update(difference(built.rules, stored.sentence()).counts)
    told: Json = {"steps": len(steps), "idle": [name for name in built.rules.names if name not in fired]}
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


def rewritten(built: Built, chunks: Sequence[Chunk]) -> list[Passage]:
    rewriter = Rewriter(built.rules.program)
    done = rewriter.in_turn(chunks) if built.regroups else map(rewriter, chunks)
    return [passage for each in done for passage in each.passages]
