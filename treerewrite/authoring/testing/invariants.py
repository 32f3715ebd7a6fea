"""What must hold of a rewritten tree. Each invariant says what is wrong, or gives None.

`before` is the input, and `after` a copy of it that rules have run on, so a word has one number in both.
"""

from collections.abc import Callable
from itertools import pairwise

from treerewrite.errors import SentenceError
from treerewrite.ruleset import RuleSet
from treerewrite.trees.fields import universal
from treerewrite.trees.layout import FORM
from treerewrite.trees.projectivity import non_projective
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.tree import GONE
from treerewrite.trees.writer import write_sentence

CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})


def one_valid_tree(before: Sentence, after: Sentence) -> str | None:
    """There is one root, only it has the relation `root`, and the written sentence reads back the same."""
    problems = (_fault(before, result) for result in results(after) if after.edits)
    return next(filter(None, problems), None)


def _fault(before: Sentence, result: Sentence) -> str | None:
    try:
        read = parse_sentence(write_sentence(result), result.layout)
    except SentenceError as error:
        return f"the result cannot be written and read again: {error.cause}"
    # Writing repairs the spacing and the word numbers in MISC.
    for word, again in zip(result.words(), read.words(), strict=True):
        if word[:8] != again[:8]:
            return f"'{word.form}' is not the same when the result is written and read again"
    return None if _root_fault(before) else _root_fault(result)


def _root_fault(s: Sentence) -> str | None:
    roots = s.kids[0]
    if len(roots) != 1 or s.tree.unattached:
        return f"the result has {len(roots)} roots"
    wrong = (w for w in s.order if (universal(s.deprel[w]).lower() == "root") != (w == roots[0]))
    return next((f"only the root has the relation 'root', but {s.quote(w)} breaks that" for w in wrong), None)


def keeps_content_words(before: Sentence, after: Sentence) -> str | None:
    """No noun, name, verb, adjective, adverb or numeral is deleted."""
    parts = [part for part in results(after) if part is not after]
    moved = {form for part in parts for form in part.in_order(FORM)}
    gone = (w for w in before.order if after.is_deleted() or after.head[w] == GONE)
    lost = (w for w in gone if before.upos[w] in CONTENT_TAGS and after.form[w] not in moved)
    return next((f"the {before.upos[w]} {before.quote(w)} is deleted" for w in lost), None)


def keeps_order(before: Sentence, after: Sentence) -> str | None:
    """The words that remain are in the order that they had."""
    kept = [word for word in before.order if after.head[word] != GONE]
    swapped = ((a, b) for a, b in pairwise(kept) if after.rank[a] > after.rank[b])
    return next((f"{before.quote(b)} now comes before {before.quote(a)}" for a, b in swapped), None)


def keeps_projectivity(before: Sentence, after: Sentence) -> str | None:
    """If no arcs crossed, none do now."""
    crossing = non_projective(after.heads_in_order())
    if not crossing or non_projective(before.heads_in_order()):
        return None
    return f"the arc to {after.quote(after.order[crossing[0] - 1])} now crosses another"


def at_most_one_subject(before: Sentence, after: Sentence) -> str | None:
    """If no word had two subjects, none has now. `nsubj:outer` and `csubj:outer` do not count."""
    return _at_most_one("subjects", {"nsubj", "csubj", "nsubjpass", "csubjpass"}, before, after)


def at_most_one_object(before: Sentence, after: Sentence) -> str | None:
    """If no word had two direct objects, none has now."""
    return _at_most_one("objects", {"obj", "dobj"}, before, after)


def _at_most_one(what: str, relations: set[str], before: Sentence, after: Sentence) -> str | None:
    def doubled(s: Sentence) -> str | None:
        seen: dict[int, int] = {}
        for word in s.order:
            if universal(s.deprel[word]) in relations and not s.deprel[word].endswith(":outer"):
                first = seen.setdefault(s.head[word], word)
                if first != word:
                    return f"{s.quote(s.head[word])} has two {what}, {s.quote(first)} and {s.quote(word)}"
        return None

    problem = doubled(after)
    return problem if problem and not doubled(before) else None


def idempotent(rules: RuleSet, after: Sentence) -> str | None:
    """Running the rules on their own result changes nothing."""
    again = after.copy()
    try:
        rules.run(again)
    except SentenceError as error:
        return f"a second run fails: {error.cause}"
    if after.is_deleted() or again.edits == after.edits or _written(again) == _written(after):
        return None
    if again.words() == after.words():
        return "a second run changes the result again, though not its words"
    return f'a second run changes the result again, to "{" ".join(word.form for word in again.words())}"'


def _written(sentence: Sentence) -> list[bytes]:
    return list(map(write_sentence, results(sentence)))


PROMISED: dict[str, Callable[[Sentence, Sentence], str | None]] = {
    "keeps content words": keeps_content_words,
    "keeps order": keeps_order,
    "keeps projectivity": keeps_projectivity,
    "at most one subject": at_most_one_subject,
    "at most one object": at_most_one_object,
}
"""The invariant behind each promise but `idempotent`, which needs the rules."""
