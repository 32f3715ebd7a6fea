"""Spaces, multiword tokens and `# text` after words have been added, deleted, moved or respelt."""

import re
from functools import lru_cache

from treerewrite.trees.fields import value, with_item
from treerewrite.trees.layout import FORM, MISC, UPOS
from treerewrite.trees.sentence import GONE, Range, Sentence

_TEXT = re.compile(r"(#(?<![^\n]#)[ \t]*text[ \t]*=[ \t]?)(.*)")
_SPACES = re.compile(r"\s*")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED_SCRIPTS = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
_TIGHT = "SpaceAfter=No"
_NO_GAP = "\t"
"""Marks a form that the next one follows directly. No form can hold it."""


def respace(s: Sentence, misc: list[str], comments: list[bytes], stale: set[int]) -> list[Range]:
    """Mend the spacing in `misc` and the text in `comments`, and give the multiword tokens that survive."""
    size, order, spaced = s.size, s.order, s.spaced
    given = s.cells[MISC :: s.layout.stride]
    # The words that had no space after them. A token's last word stands for the token.
    before = {word for word, field in enumerate(given) if _TIGHT in field and _is_tight(field)}
    surviving: dict[int, Range] = {}
    for token in s.ranges:
        first, last, cells = token
        given[last] = cells[MISC]
        before.difference_update(range(first, last + 1))
        if _is_tight(cells[MISC]):
            before.add(last)
        if _survives(s, token):
            surviving[last] = token
        elif last not in spaced:
            misc[last] = _spaced_like(misc[last], cells[MISC])
            stale.add(last)

    # For each word with a new neighbour after it, a MISC to take its spacing from.
    models = {}
    unspaced = len(before) * 2 >= size - 1 and _is_unspaced(s, before)
    upos, left = s.upos, order[0]
    for right in order[1:]:
        if right != left + 1 or right > size:
            tight = (
                unspaced
                or (upos[left] == "PUNCT" and _clings(s, left, 1, before))
                or (upos[right] == "PUNCT" and _clings(s, right, -1, before))
            )
            models[left] = _TIGHT if tight else "_"
        left = right
    if left != size:
        models[left] = given[size]
    for word in spaced:
        models[word] = misc[word]

    text = _TEXT.search(s.comments)
    gaps = _unusual_gaps(s, text[2]) if text and ("  " in text[2] or not text[2].isprintable()) else {}
    after = before.copy()
    for word, model in models.items():
        if model != "_" and _is_tight(model):
            after.add(word)
        else:
            after.discard(word)
        gaps.pop(word, None)
        if word in surviving:
            first, _, cells = surviving[word]
            surviving[word] = Range(
                first, word, [*cells[:MISC], _spaced_like(cells[MISC], model), *cells[MISC + 1 :]]
            )
        elif model != "_" or "Space" in misc[word]:
            misc[word] = _spaced_like(misc[word], model)
            stale.add(word)

    forms = s.form.copy()
    for first, last, cells in surviving.values():
        forms[first : last + 1] = [cells[FORM]] + [""] * (last - first)
        after.update(range(first, last))
        for word in spaced.intersection(range(first, last + 1)):
            misc[word] = _spaced_like(misc[word], "_")
            stale.add(word)
    if text:
        for word, gap in gaps.items():
            forms[word] += gap + _NO_GAP if word not in after and word != left else ""
        for word in after:
            forms[word] += _NO_GAP
        rebuilt = " ".join([forms[word] for word in order]).replace(_NO_GAP + " ", "").removesuffix(_NO_GAP)
        comments[s.comments.count("\n", 0, text.start())] = (text[1] + rebuilt).encode()
    return list(surviving.values())


def _is_tight(misc: str) -> bool:
    return misc == _TIGHT or _TIGHT in misc.split("|")


@lru_cache(1 << 10)
def _spaced_like(misc: str, model: str) -> str:
    """MISC with the spacing items of another."""
    for key in ("SpaceAfter", "SpacesAfter"):
        if key in misc or key in model:
            misc = with_item(misc, key, value(model, key))
    return misc


def _survives(s: Sentence, token: Range) -> bool:
    first, end, stride = token.first, token.last + 1, s.layout.stride
    if s.head[first] == GONE:
        return False
    if s.respelt and s.form[first:end] != s.cells[first * stride + FORM : end * stride : stride]:
        return False
    start = s.place(first)
    return s.order[start : start + end - first] == list(range(first, end))


def _clings(s: Sentence, mark: int, side: int, tight: set[int]) -> bool:
    """Whether a punctuation mark had no space on this side (1 is after it, -1 before).

    In `big", he` the quote has no space after it, but only because the comma clings to the same word.
    So a run of marks that touches a word on one side alone clings to that side alone.
    """
    if mark > s.size or mark + side > s.size or mark - (side < 0) not in tight:
        return False
    return _touches_word(s, mark, side, tight) or not _touches_word(s, mark, -side, tight)


def _touches_word(s: Sentence, word: int, side: int, tight: set[int]) -> bool:
    while word + side <= s.size and word - (side < 0) in tight:
        word += side
        if s.cells[word * s.layout.stride + UPOS] != "PUNCT":
            return True
    return False


def _is_unspaced(s: Sentence, tight: set[int]) -> bool:
    """Whether the sentence is written without spaces. `Hello!` has none, but is not."""
    tags = s.original(UPOS)
    between = [word in tight for word in range(1, s.size) if "PUNCT" not in (tags[word], tags[word + 1])]
    if re.search(_UNSPACED_SCRIPTS, "".join(s.original(FORM))):
        return sum(between) * 2 >= len(between)
    return len(between) > 2 and tight.issuperset(range(1, s.size))


def _unusual_gaps(s: Sentence, text: str) -> dict[int, str]:
    """What follows each word in the text, where that is not one plain space: a no-break space, say."""
    tokens = {token.first: token for token in s.ranges}
    forms = s.original(FORM)
    gaps = {}
    word, at = 1, 0
    while word < s.size:
        form = forms[word]
        if word in tokens:
            form, word = tokens[word].cells[FORM], tokens[word].last
        gap = text.startswith(form, at) and _SPACES.match(text, at + len(form))
        if not gap:
            break
        if gap[0] not in ("", " ") and _NO_GAP not in gap[0]:
            gaps[word] = gap[0]
        word, at = word + 1, gap.end()
    return gaps
