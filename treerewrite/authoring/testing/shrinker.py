"""Making a tree as small and plain as it can be while something stays true of it."""

from collections.abc import Callable, Iterator

from treerewrite.authoring.testing.violations import Judge, Violation
from treerewrite.errors import EditError
from treerewrite.trees import fields, vocabulary
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.word import Word

_MAX_WORDS_TRIED = 300_000
"""Shrinking stops when the trees that it tried have this many words together."""


def smallest(judge: Judge, violation: Violation) -> Violation:
    """The same violation on a tree from which nothing more can be taken."""

    def still(sentence: Sentence) -> bool:
        found = judge.judge(sentence, explain=False).violation
        return found is not None and found.kind == violation.kind

    return judge.judge(shrink(violation.before, still)).violation or violation


def shrink(sentence: Sentence, still: Callable[[Sentence], bool]) -> Sentence:
    """Take words, comments and fields away until any further step would make `still` false."""
    best = build_sentence(sentence.words(), sentence.comments)
    if not still(best):
        return sentence
    left = _MAX_WORDS_TRIED
    candidates = _smaller(best)
    while left > 0 and (smaller := next(candidates, None)):
        left -= best.size
        if still(smaller):
            best, candidates = smaller, _smaller(smaller)
    return best


def _smaller(s: Sentence) -> Iterator[Sentence]:
    comments = s.comments.splitlines(keepends=True)
    words = s.words()
    for nth in range(len(comments)):
        yield build_sentence(words, "".join(comments[:nth] + comments[nth + 1 :]))
    for fewer in _fewer_words(s):
        yield build_sentence(fewer, s.comments)
    for nth, word in enumerate(words):
        for plainer in _plainer(word):
            if plainer != word:
                yield build_sentence([*words[:nth], plainer, *words[nth + 1 :]], s.comments)


def _fewer_words(s: Sentence) -> Iterator[list[Word]]:
    """The biggest steps first: one phrase alone, a phrase less, and a word less."""
    words, walk = s.words(), s.tree.walk()
    dependents = [word for word in walk if s.head[word]]
    for top in dependents:
        kept = sorted(s.phrase(top))
        number = {word: n for n, word in enumerate(kept, 1)}
        yield [
            words[w - 1]._replace(head=number.get(s.head[w], 0), deprel="root" if w == top else s.deprel[w])
            for w in kept
        ]
    for delete in (Sentence.delete_phrase, Sentence.delete):
        for word in walk:
            copy = s.copy()
            try:
                delete(copy, word)
            except EditError:
                continue
            yield copy.words()
    for word in dependents:
        # The word takes over from its head.
        copy, head = s.copy(), s.head[word]
        copy.promote(word)
        copy.delete(head)
        yield copy.words()


def _plainer(word: Word) -> Iterator[Word]:
    yield word._replace(lemma=word.form, xpos="_", feats="_", misc="_")
    yield word._replace(lemma=word.form)
    yield word._replace(xpos="_")
    for item in fields.items(word.feats):
        yield word._replace(feats=fields.with_item(word.feats, item.partition("=")[0], None))
    for item in fields.items(word.misc):
        yield word._replace(misc=fields.with_item(word.misc, item.partition("=")[0], None))
    usual = vocabulary.TAGS_OF.get(fields.universal(word.deprel), (word.upos,))
    if word.upos not in usual:
        form = vocabulary.FORMS_OF[usual[0]][0]
        yield word._replace(form=form, lemma=form, upos=usual[0])
