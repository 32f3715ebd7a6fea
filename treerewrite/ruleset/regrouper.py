"""Writing a file in which rules delete, split or join sentences."""

from dataclasses import dataclass

from treerewrite.errors import SentenceError
from treerewrite.matcher.tracing import Tracer
from treerewrite.ruleset.chunk_loop import Visitor
from treerewrite.trees import paragraphs
from treerewrite.trees.comments import opening_lines, with_opening_lines, without_opening_lines
from treerewrite.trees.layout import Layout
from treerewrite.trees.reader import Reader
from treerewrite.trees.regrouping import joined, results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence


@dataclass
class _Piece:
    block: bytes
    given: bytes
    """The input that it stands for."""
    joins_as: str = ""
    deleted_after: bytes = b""
    """The last of the deleted sentences that followed it."""


class Regrouper(Visitor):
    """Takes what became of each sentence of one file. It holds the last back, as the next may join it.

    With `keep`, a sentence that fails is copied as it is.
    """

    def __init__(self, layout: Layout, tracer: Tracer | None, keep: bool) -> None:
        self.layout = layout
        self.watcher = self._tracer = tracer
        self._keep = keep
        self._errors: list[SentenceError] = []
        self._pieces: list[_Piece] = []
        self._opening = ""
        """The comments that deleted sentences pass on."""
        self._mentions = b""
        """The lines that mention entities, of the deleted sentences at the start of a document."""

    def unmatched(self, sentence: Sentence) -> None:
        self._add(_Piece(sentence.block, sentence.block))

    def failed(self, error: SentenceError, block: bytes) -> None:
        if not self._keep:
            raise error
        if self._tracer is not None:
            self._tracer.forget()
        self._errors.append(error)
        self._add(_Piece(block, block))

    def matched(self, sentence: Sentence, fired: dict[int, int]) -> bool:
        if self._tracer is not None:
            self._tracer.mark(sentence)
        parts = results(sentence)
        moves_opening = not parts or parts[0] is not sentence
        if moves_opening:
            self._opening = opening_lines(with_opening_lines(sentence.comments, self._opening))
        for part in parts:
            if part is sentence and moves_opening:
                part.set_comments(without_opening_lines(part.comments))
            joins_as = "" if part.regrouping is None else part.regrouping.joins_as
            self._add(_Piece(write_sentence(part), sentence.block, joins_as))
        if not parts:
            self._note_deleted(sentence.block)
        return sentence.regrouping is not None or write_sentence(sentence) != sentence.block

    def _note_deleted(self, block: bytes) -> None:
        """The passage around it needs to know how it ended, and which entities it mentioned."""
        if self._pieces:
            self._pieces[-1].deleted_after = block
        if self.layout.entity_attributes:
            mentions = b"".join(line + b"\n" for line in block.split(b"\n") if b"Entity=" in line) + b"\n"
            if self._pieces and "newdoc" not in self._opening:
                self._pieces[-1].given = mentions + self._pieces[-1].given
            else:
                self._mentions = mentions if paragraphs.starts_document(block) else self._mentions + mentions

    def _add(self, piece: _Piece) -> None:
        if not paragraphs.starts_document(piece.block):
            piece.given = self._mentions + piece.given
        self._mentions = b""
        if self._opening and (tree := self._tree(piece)):
            comments = with_opening_lines(tree.comments, self._opening)
            piece.block, self._opening = comments.encode() + tree.block[tree.comments_end :], ""
        last = self._pieces[-1] if self._pieces else None
        if last and last.joins_as and not paragraphs.starts_document(piece.block):
            first, second = self._tree(last), self._tree(piece)
            if first and second:
                block = write_sentence(joined(first, second, last.joins_as))
                piece = _Piece(block, self._pieces.pop().given + b"\n\n" + piece.given, piece.joins_as)
        self._pieces.append(piece)

    def _tree(self, piece: _Piece) -> Sentence | None:
        """None for comments by themselves, and for a bad sentence that is copied."""
        reader = Reader(piece.block + b"\n\n", self.layout)
        reader.lenient = True
        return next(iter(reader.trees()), None)

    def take(self, everything: bool) -> tuple[list[bytes], dict[int, bytes]]:
        """The sentences that are ready, and by their places the input of those that differ from it."""
        count = len(self._pieces) if everything else max(len(self._pieces) - 1, 0)
        ready, self._pieces = self._pieces[:count], self._pieces[count:]
        givens = [b"\n\n".join(filter(None, [piece.given, piece.deleted_after])) for piece in ready]
        replaced = {nth: given for nth, given in enumerate(givens) if given != ready[nth].block}
        return [piece.block for piece in ready], replaced

    def take_errors(self) -> list[SentenceError]:
        errors, self._errors = self._errors, []
        return errors
