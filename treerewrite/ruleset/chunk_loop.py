"""The one loop over a chunk: read each sentence, run the rules, count, and hand over what went wrong."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from treerewrite.errors import DataError, SentenceError
from treerewrite.matcher.program import Program
from treerewrite.matcher.tracing import Tracer
from treerewrite.matcher.watchers import Watcher
from treerewrite.ruleset.report import Report
from treerewrite.trees.reader import Reader
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import whole_tokens
from treerewrite.trees.writer import write_sentence


@mypyc_attr(allow_interpreted_subclasses=True)
class Visitor:
    """What a command does with the sentences of a chunk. This one does nothing, and stops at an error."""

    def __init__(self) -> None:
        self.watcher: Watcher | None = None

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        """Rules have matched this sentence, and have run. Say whether it counts as changed."""
        return False

    def unmatched(self, sentence: Sentence) -> None:
        """No rule has matched, or these are comments by themselves."""

    def failed(self, error: SentenceError, block: bytes) -> None:
        """These lines could not be read or rewritten. Unless this raises, the loop goes on."""
        raise error


def run_chunk(reader: Reader, program: Program, visitor: Visitor) -> Report:
    report = Report(program.names)
    matches, matched = vec[i64]([0] * len(program.names)), vec[i64]([0] * len(program.names))
    sentences = words = changed = failed = unfinished = dissolved = 0
    while True:
        try:
            sentence = reader.read()
        except DataError as error:
            failed += 1
            visitor.failed(error.with_traceback(None), reader.bad_block)
            continue
        if sentence is None:
            break
        try:
            fired = program.run(sentence, visitor.watcher)
            if not fired:
                visitor.unmatched(sentence)
            elif visitor.matched(sentence, fired):
                changed += 1
        except SentenceError as error:
            failed += 1
            visitor.failed(error.with_traceback(None), sentence.block)
            continue
        if sentence.size:
            sentences += 1
            words += sentence.size
        if sentence.tree.unattached:
            unfinished += 1
        if sentence.edits and sentence.tokens:
            dissolved += len(sentence.tokens) - len(whole_tokens(sentence))
        for rule, count in fired.items():
            matches[rule] += count
            matched[rule] += 1
    report.sentences, report.words, report.changed, report.kept = sentences + failed, words, changed, failed
    report.unfinished, report.dissolved = unfinished, dissolved
    report.matches = dict(zip(program.names, matches, strict=True))
    report.sentences_matched = dict(zip(program.names, matched, strict=True))
    return report


@final
class Writing(Visitor):
    """Writes each sentence. With `keep`, one that fails is copied as it is."""

    def __init__(self, tracer: Tracer | None, keep: bool) -> None:
        self.watcher = tracer
        self.blocks: list[bytes] = []
        self.replaced: dict[int, bytes] = {}
        """The input of each block that differs from it, by its index."""
        self.errors: list[SentenceError] = []
        self._tracer = tracer
        self._keep = keep

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        if self._tracer is not None:
            self._tracer.mark(sentence)
        written = write_sentence(sentence)
        changed = written != sentence.block
        if changed:
            self.replaced[len(self.blocks)] = sentence.block
        self.blocks.append(written)
        return changed

    def unmatched(self, sentence: Sentence) -> None:
        self.blocks.append(sentence.block)

    def failed(self, error: SentenceError, block: bytes) -> None:
        if not self._keep:
            raise error
        if self._tracer is not None:
            self._tracer.forget()
        self.errors.append(error)
        self.blocks.append(block)
