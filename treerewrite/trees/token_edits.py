"""Making and dissolving multiword tokens, and joining and splitting words. The text stays as it was."""

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.errors import EditError
from treerewrite.trees.fields import item_value, nfc
from treerewrite.trees.layout import FORM, MISC
from treerewrite.trees.nodes import Sides, Token
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spacing import Spacing
from treerewrite.trees.tokens import forms_of, token_form, token_of


def make_token(s: Sentence, words: vec[i64], form: str) -> i64:
    """One token for these words, in place of any that they were in. Give its node."""
    _require_neighbours(s, words)
    old = token_of(s, words[0])
    if old is not None and list(old.words()) == list(words):
        set_token_form(s, old.node, form)
        return old.node
    for token in s.current_tokens:
        if any(token.has(word) for word in words):
            dissolve(s, token.node)
    node = s.add_row()
    s.current_tokens = [*s.current_tokens, Token(node, words[0], words[-1], list(words))]
    set_token_form(s, node, form)
    _take_outer_sides(s, words, words[0], words[-1])
    return node


def is_token(s: Sentence, node: i64) -> bool:
    return any(token.node == node for token in s.current_tokens)


def dissolve(s: Sentence, node: i64) -> None:
    s.current_tokens = [token for token in s.current_tokens if token.node != node]
    s.remove_row(node, 0)
    s.respelt = True


def set_token_form(s: Sentence, node: i64, form: str) -> None:
    if len(form.split()) != 1:
        raise EditError(f"'{form}' cannot be the form of a multiword token, which has no spaces")
    for token in s.current_tokens:
        if token.node == node:
            if form != token_form(s, token):
                s.respelt = True
                s.count_edit()
            _rebuild(s, token, list(token.words()), form)


def catch_up_form(s: Sentence, token: Token) -> None:
    """Let a token's cell show the form that would be written, so that tests can read it."""
    if s.respelt:
        form = token_form(s, token)
        if form != s.cells.text(token.node, FORM):
            _rebuild(s, token, list(token.words()), form)


def _rebuild(s: Sentence, token: Token, words: list[int], form: str) -> None:
    new = Token(token.node, words[0], words[-1], words)
    new.forms = forms_of(s, new)
    s.cells.set(token.node, FORM, form)
    s.current_tokens = [new if each is token else each for each in s.current_tokens]


def join_words(s: Sentence, survivor: i64, others: vec[i64]) -> None:
    """Neighbours become one word, which has the dependents of all and the place of the highest."""
    words = s.tree.in_reading_order(append(others[:], survivor))
    _require_neighbours(s, words)
    token = token_of(s, survivor)
    for word in others:
        if token_of(s, word) is not token:
            raise EditError(
                f"{s.quote(survivor)} and {s.quote(word)} are not in the same multiword token. "
                "DELETE the token first"
            )
    whole_form = "" if token is None else token_form(s, token)
    is_all_of_token = token is not None and len(token.words()) == len(words)
    form = whole_form if is_all_of_token else _as_written(s, words, token is not None)
    _pass_spacing(s, words[-1], survivor)
    _take_outer_sides(s, words, survivor, survivor)
    for word in others:
        s.merge(word, survivor)
    s.set_value(survivor, FORM, "", form)
    if token is not None and is_all_of_token:
        dissolve(s, token.node)
    elif token is not None:
        _rebuild(s, token, [word for word in token.words() if word not in others], whole_form)


def _as_written(s: Sentence, words: vec[i64], in_token: bool) -> str:
    spacing, form = Spacing(s), s.cells.text(words[0], FORM)
    for nth in range(1, len(words)):
        gap = "" if in_token or spacing.is_tight(words[nth - 1]) else " "
        form += gap + s.cells.text(words[nth], FORM)
    return form


def cut_off(s: Sentence, word: i64, new: i64, after: bool, token: Token | None) -> None:
    """A new word has been put beside a word, which was in `token`. Take its form off that word's."""
    whole, part = nfc(s.cells.text(word, FORM)), s.cells.text(new, FORM)
    rest = whole.removesuffix(part) if after else whole.removeprefix(part)
    if rest == whole or not rest.strip():
        raise EditError(
            f"'{part}' cannot be cut off {s.quote(word)}, which must {'end' if after else 'start'} "
            "with it and have more"
        )
    whole_form = "" if token is None else token_form(s, token)
    left, right = (word, new) if after else (new, word)
    _pass_spacing(s, word, right)
    _take_outer_sides(s, vec[i64]([word]), left, right)
    if rest == rest.strip():
        _sides(s).glued.add((left, right))
    s.set_value(word, FORM, "", rest.strip())
    if token is not None:
        members = list(token.words())
        members.insert(members.index(word) + int(after), new)
        _rebuild(s, token, members, whole_form)


def _require_neighbours(s: Sentence, words: vec[i64]) -> None:
    for word in words:
        s.require_word(word)
    for nth in range(1, len(words)):
        if s.tree.following[words[nth - 1]] != words[nth]:
            raise EditError(f"{s.quote(words[nth])} does not stand right after {s.quote(words[nth - 1])}")


def _sides(s: Sentence) -> Sides:
    if s.sides is None:
        s.sides = Sides({}, {}, set())
    return s.sides


def _take_outer_sides(s: Sentence, words: vec[i64], first: i64, last: i64) -> None:
    """`first` and `last` now stand where the words began and ended, so they have the spacing there."""
    lefts, rights = [s.side(word, False) for word in words], [s.side(word, True) for word in words]
    sides = _sides(s)
    for word in words:
        sides.left[word] = sides.right[word] = 0
    sides.left[first] = next((side for side in lefts if side), 0)
    sides.right[last] = next((side for side in reversed(rights) if side), 0)
    sides.glued = {
        (last if left == words[-1] else left, first if right == words[0] else right)
        for left, right in sides.glued
    }


def _pass_spacing(s: Sentence, giver: i64, taker: i64) -> None:
    """The spacing that a rule has set after one word is now that after another."""
    if giver == taker:
        return
    s.spaced.discard(taker)
    if giver in s.spaced:
        s.spaced.discard(giver)
        for key in ("SpaceAfter", "SpacesAfter"):
            s.set_value(taker, MISC, key, item_value(s.cells.text(giver, MISC), key))
