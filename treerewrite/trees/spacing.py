"""Spaces, multiword tokens and `# text` after words have been added, deleted, moved or respelt."""

import re
from functools import lru_cache

from treerewrite.trees.fields import value, with_item
from treerewrite.trees.layout import FORM, MISC, UPOS
from treerewrite.trees.sentence import GONE, Range, Sentence

_TEXT = re.compile(r"^#[ \t]*text[ \t]*=[ \t]?(.*)", re.MULTILINE)
_SPACES = re.compile(r"\s*")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED_SCRIPTS = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
_KEYS = ("SpaceAfter", "SpacesAfter")


def respace(s: Sentence, misc: list[str]) -> tuple[str, list[Range]]:
    """Mend the spacing in `misc`. Give the comments with the new text, and the tokens that survive."""
    size, order = s.size, s.order
    before = ["" if "SpaceAfter=No" in field and _tight(field) else " " for field in s.original(MISC)]
    text = _TEXT.search(s.comments)
    surviving = []
    for token in s.ranges:
        before[token.first : token.last + 1] = " " * (token.last - token.first + 1)
        if _tight(token.cells[MISC]):
            before[token.last] = ""
        # While spacing is worked out, the last word holds that of its token.
        if token.last not in s.spaced and token.cells[MISC] != "_":
            misc[token.last] = _spaced_like(misc[token.last], token.cells[MISC])
        if _survives(s, token):
            surviving.append(token)
    if text and ("  " in text[1] or not text[1].isprintable()):
        _copy_gaps(s, text[1], before)

    gaps = before + [" "] * (len(s.head) - len(before))
    unspaced = before.count("") * 2 >= size - 1 and _is_unspaced(s, before)
    left = order[0]
    for right in order[1:]:
        if right != left + 1 or right > size:
            tight = unspaced or _clings(s, left, 1, before) or _clings(s, right, -1, before)
            gaps[left] = "" if tight else " "
            if left not in s.spaced:
                misc[left] = _spaced_like(misc[left], "SpaceAfter=No" if tight else "_")
        left = right
    if left != size and left not in s.spaced:
        ending = (
            s.ranges[-1].cells if s.ranges and s.ranges[-1].last == size else s.cells[-s.layout.stride + 1 :]
        )
        misc[left] = _spaced_like(misc[left], ending[MISC])
    for word in s.spaced:
        gaps[word] = "" if _tight(misc[word]) else gaps[word] or " "

    forms = s.form.copy()
    ranges = []
    for token in surviving:
        first, last, cells = token
        forms[first : last + 1] = [cells[FORM]] + [""] * (last - first)
        gaps[first:last] = [""] * (last - first)
        if misc[last] != "_" or cells[MISC] != "_":
            cells = [*cells[:MISC], _spaced_like(cells[MISC], misc[last]), *cells[MISC + 1 :]]
        for word in range(first, last + 1):
            misc[word] = _spaced_like(misc[word], "_") if word in s.spaced else s.misc[word]
        ranges.append(Range(first, last, cells))
    if not text:
        return s.comments, ranges
    gaps[left] = ""
    rebuilt = "".join([forms[word] + gaps[word] for word in order])
    return s.comments[: text.start(1)] + rebuilt + s.comments[text.end(1) :], ranges


def _tight(misc: str) -> bool:
    return misc == "SpaceAfter=No" or "SpaceAfter=No" in misc.split("|")


@lru_cache(1 << 10)
def _spaced_like(misc: str, model: str) -> str:
    """MISC with the spacing items of another."""
    for key in _KEYS:
        if key in misc or key in model:
            misc = with_item(misc, key, value(model, key))
    return misc


def _survives(s: Sentence, token: Range) -> bool:
    first, end, stride = token.first, token.last + 1, s.layout.stride
    if s.head[first] == GONE or s.form[first:end] != s.cells[first * stride + FORM : end * stride : stride]:
        return False
    start = s.place(first)
    return s.order[start : start + end - first] == list(range(first, end))


def _clings(s: Sentence, word: int, side: int, gaps: list[str]) -> bool:
    """Whether the word is punctuation that had no space on this side (1 is after it, -1 before).

    In `big", he` the quote has no space after it, but only because the comma clings to the same word.
    So a run of marks that touches a word on one side alone clings to that side alone.
    """
    if s.upos[word] != "PUNCT" or word > s.size or not 0 < word + side <= s.size or gaps[word - (side < 0)]:
        return False
    return _touches_word(s, word, side, gaps) or not _touches_word(s, word, -side, gaps)


def _touches_word(s: Sentence, word: int, side: int, gaps: list[str]) -> bool:
    while 0 < word + side <= s.size and not gaps[word - (side < 0)]:
        word += side
        if s.cells[word * s.layout.stride + UPOS] != "PUNCT":
            return True
    return False


def _is_unspaced(s: Sentence, gaps: list[str]) -> bool:
    """Whether the sentence is written without spaces. `Hello!` has none, but is not."""
    tags = s.original(UPOS)
    between = [gaps[word] for word in range(1, s.size) if "PUNCT" not in (tags[word], tags[word + 1])]
    spaces = len(between) - between.count("")
    if re.search(_UNSPACED_SCRIPTS, "".join(s.original(FORM))):
        return spaces * 2 <= len(between)
    return len(between) > 2 and not any(gaps[1 : s.size])


def _copy_gaps(s: Sentence, text: str, gaps: list[str]) -> None:
    """Put the text's own white space, such as a no-break space, into `gaps`, as far as it fits the forms."""
    tokens = {token.first: token for token in s.ranges}
    forms = s.original(FORM)
    word, at = 1, 0
    while word < s.size:
        form = forms[word]
        if word in tokens:
            form, word = tokens[word].cells[FORM], tokens[word].last
        if not text.startswith(form, at):
            return
        gap = _SPACES.match(text, at + len(form))
        assert gap
        if gaps[word] and gap[0]:
            gaps[word] = gap[0]
        word, at = word + 1, gap.end()
