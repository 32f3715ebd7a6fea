"""Spaces, multiword tokens and `# text` after words have been added, deleted, moved or respelt."""

import re
from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import spaced_like
from treerewrite.trees.layout import FORM, MISC, UPOS
from treerewrite.trees.nodes import Token
from treerewrite.trees.scanning import BAR, EQUALS, NEWLINE, SPACE, TAB, find, stands_at
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tokens import is_whole, token_form

_TIGHT: Final = "SpaceAfter=No"
_TIGHT_BYTES: Final = b"SpaceAfter=No"
_NONE: Final = 0
_JUST_TIGHT: Final = 1
_OTHER: Final = 2
"""The kinds of spacing in a MISC. Nearly all have one of the first two, which need no closer look."""
_SPACES: Final = re.compile(r"\s*")


@final
class Spacing:
    """The spacing of a sentence as it would be written now. The sentence itself is left as it is."""

    def __init__(self, s: Sentence) -> None:
        count = len(s.tree.heads)
        self.cells: Final = s.cells.copy()
        """The sentence's cells, with the spacing in MISC and the forms of tokens mended."""
        self.tokens: list[Token] = []
        """The multiword tokens that are still whole."""
        self._s: Final = s
        self._token_of = vec[i64]([0] * count)
        """For each word of a whole token, that token's node."""
        self._holders = vec[i64]([0] * (s.size + 1))
        """For each word of the input, the node whose MISC had its spacing; 0 inside a token."""
        self._was_tight = vec[u8]([0] * count)
        """The words that had no space after them. A token's last word stands for the token."""
        self._given = vec[u8]([_NONE] * count)
        """What kind of spacing the MISC of each node had."""
        self._is_tight = vec[u8]()
        self._respaced = vec[u8]([0] * count)
        self._read_input()
        self._keep_or_dissolve_tokens()
        self._space_new_neighbours()

    def _read_input(self) -> None:
        s = self._s
        for word in range(1, s.size + 1):
            self._holders[word] = word
        for token in s.tokens:
            for word in range(token.first, token.last):
                self._holders[word] = 0
            self._holders[token.last] = token.node
            for word in range(token.first, token.last + 1):
                self._given[word] = _given_spacing(s.cells, word)
        for word in range(1, s.size + 1):
            holder = self._holders[word]
            if holder:
                self._given[holder] = given = _given_spacing(s.cells, holder)
                if given == _JUST_TIGHT or (given == _OTHER and _is_tight(s.cells.given(holder, MISC))):
                    self._was_tight[word] = 1
        self._is_tight = self._was_tight[:]

    def _keep_or_dissolve_tokens(self) -> None:
        s = self._s
        for token in s.tokens:
            if is_whole(s, token):
                self.tokens.append(token)
                if s.respelt:
                    self.cells.set(token.node, FORM, token_form(s, token))
                for word in range(token.first, token.last + 1):
                    self._token_of[word] = token.node
            elif token.last not in s.spaced:
                self._copy_spacing(token.last, s.cells.given(token.node, MISC))

    def _space_new_neighbours(self) -> None:
        s = self._s
        unspaced = self._is_unspaced()
        for left in s.tree.order():
            right = s.tree.following[left]
            if s.spaced and left in s.spaced:
                self._respace(left, s.cells.text(left, MISC))
            elif not right:
                if left != s.size:
                    self._respace(left, s.cells.given(self._holders[s.size], MISC))
            elif right != left + 1 or right > s.size:
                tight = unspaced or self._clings(left, 1) or self._clings(right, -1)
                self._respace(left, _TIGHT if tight else "_")

    def _respace(self, word: i64, model: str) -> None:
        """Give a word the spacing that a MISC has. In a whole token, it goes on the token's line."""
        self._is_tight[word] = 1 if _is_tight(model) else 0
        self._respaced[word] = 1
        token = self._token_of[word]
        if not token:
            self._copy_spacing(word, model)
            return
        if self._holders[word]:
            self._copy_spacing(token, model)
        if word in self._s.spaced:
            self._copy_spacing(word, "_")

    def _copy_spacing(self, node: i64, model: str) -> None:
        given = _OTHER if self.cells.is_set(node, MISC) else self._given[node]
        if (given == _NONE and model == "_") or (given == _JUST_TIGHT and model == _TIGHT):
            return
        misc = self.cells.peek(node, MISC)
        if given == _NONE and model == _TIGHT:
            misc = _TIGHT if misc in ("_", "") else misc + "|" + _TIGHT
        elif given == _JUST_TIGHT and model == "_":
            misc = "|".join([item for item in misc.split("|") if item != _TIGHT]) or "_"
        else:
            misc = spaced_like(misc, model)
        self.cells.set(node, MISC, misc)

    def _clings(self, mark: i64, side: i64) -> bool:
        """Whether a word is a punctuation mark that had no space on this side (1 is after it, -1 before).

        In `big", he` the quote has no space after it, but only because the comma clings to the same word.
        So a run of marks that touches a word on one side alone clings to that side alone.
        """
        if not self._touches(mark, side) or self._s.cells.text(mark, UPOS) != "PUNCT":
            return False
        return self._reaches_word(mark, side) or not self._reaches_word(mark, -side)

    def _touches(self, word: i64, side: i64) -> bool:
        """Whether the input had a neighbour on this side of a word, and no space between."""
        return max(word, word + side) <= self._s.size and self._was_tight[min(word, word + side)] != 0

    def _reaches_word(self, word: i64, side: i64) -> bool:
        while self._touches(word, side):
            word += side
            if not self._s.cells.was(word, UPOS, b"PUNCT"):
                return True
        return False

    def _is_unspaced(self) -> bool:
        """Whether the sentence is written without spaces. `Hello!` has none, but is not."""
        cells, size = self._s.cells, self._s.size
        tight: i64 = 0
        for word in range(1, size + 1):
            tight += i64(self._was_tight[word])
        if 2 * tight < size - 1:
            return False
        forms = BytesWriter()
        joints = tight_joints = i64(0)
        """Those between two words that are not punctuation."""
        follows_word = False
        for word in range(1, size + 1):
            cells.write_given(forms, word, FORM)
            is_word = not cells.was(word, UPOS, b"PUNCT")
            if is_word and follows_word:
                joints += 1
                tight_joints += i64(self._was_tight[word - 1])
            follows_word = is_word
        if any(_is_in_unspaced_script(ord(letter)) for letter in forms.getvalue().decode()):
            return 2 * tight_joints >= joints
        return joints > 2 and tight - i64(self._was_tight[size]) == size - 1

    # The text

    def text(self) -> str:
        """The words as they are written: multiword tokens whole, and no space where MISC says so."""
        out = BytesWriter()
        self._write_text(out, {})
        return out.getvalue().decode()

    def write_comments(self, out: BytesWriter) -> None:
        """Write the sentence's comments, with `# text` made anew."""
        comments = self._s.comment_bytes()
        start = _text_start(comments)
        if not start:
            out.write(comments)
            return
        end = find(comments, NEWLINE, start, len(comments))
        old = comments[start:end].decode()
        out.write(comments[:start])
        self._write_text(out, self._unusual_gaps(old) if "  " in old or not old.isprintable() else {})
        out.write(comments[end:])

    def _write_text(self, out: BytesWriter, gaps: dict[int, str]) -> None:
        following = self._s.tree.following
        word = following[0]
        while word:
            token = self._token_of[word]
            self.cells.write(out, token or word, FORM)
            while token and self._token_of[following[word]] == token:
                word = following[word]
            if following[word] and not self._is_tight[word]:
                if gaps and word in gaps and not self._respaced[word]:
                    out.write(gaps[word].encode())
                else:
                    out.append(SPACE)
            word = following[word]

    def _unusual_gaps(self, text: str) -> dict[int, str]:
        """What follows each word in the text, where that is not one plain space: a no-break space, say."""
        gaps: dict[int, str] = {}
        at = 0
        for word in range(1, self._s.size):
            if not self._holders[word]:
                continue
            form = self._s.cells.given(self._holders[word], FORM)
            gap = _SPACES.match(text, at + len(form))
            if gap is None or not text.startswith(form, at):
                break
            if gap[0] not in ("", " ") and "\t" not in gap[0]:
                gaps[word] = gap[0]
            at = gap.end()
        return gaps


def _is_in_unspaced_script(code: i64) -> bool:
    is_thai_to_myanmar, is_khmer = 0x0E00 <= code <= 0x109F, 0x1780 <= code <= 0x17FF
    is_kana, is_han = 0x3040 <= code <= 0x30FF, 0x3400 <= code <= 0x9FFF or 0x20000 <= code <= 0x3FFFF
    return is_thai_to_myanmar or is_khmer or is_kana or is_han


def _is_tight(misc: str) -> bool:
    return misc == _TIGHT or (misc != "_" and _TIGHT in misc.split("|"))


def _given_spacing(cells: Cells, node: i64) -> u8:
    if not cells.is_given(node, MISC):
        return _NONE
    block, at, end = cells.block, cells.start(node, MISC), cells.end(node, MISC)
    kind: u8 = _NONE
    while at < end:
        item_end = find(block, BAR, at, end)
        if stands_at(block, at, item_end, b"Space"):
            is_tight = item_end - at == len(_TIGHT_BYTES) and stands_at(block, at, item_end, _TIGHT_BYTES)
            kind = _JUST_TIGHT if is_tight and kind == _NONE else _OTHER
        at = item_end + 1
    return kind


def _text_start(comments: bytes) -> i64:
    """Where the value of `# text = ` starts, or 0 if there is none."""
    end: i64 = len(comments)
    line: i64 = 0
    while line < end:
        at = _after_blanks(comments, line + 1)
        if stands_at(comments, at, end, b"text"):
            at = _after_blanks(comments, at + 4)
            if comments[at] == EQUALS:
                return at + 1 + _blank_length(comments, at + 1)
        line = find(comments, NEWLINE, at, end) + 1
    return 0


def _after_blanks(comments: bytes, at: i64) -> i64:
    while _blank_length(comments, at):
        at += _blank_length(comments, at)
    return at


def _blank_length(comments: bytes, at: i64) -> i64:
    """The bytes of a space, tab or no-break space at this place, or 0. Word processors type the last."""
    if comments[at] == SPACE or comments[at] == TAB:
        return 1
    return 2 if comments[at] == 0xC2 and comments[at + 1] == 0xA0 else 0
