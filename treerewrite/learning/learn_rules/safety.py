"""Which words a learned rule may delete or add: function words, and never one that negates."""

from collections import Counter
from collections.abc import Sequence

from treerewrite.learning.conditions import Condition, can_spell, having
from treerewrite.trees.fields import facts, fold, universal
from treerewrite.trees.sentence import Sentence

# The tags that a function word has in each relation.
_FUNCTION_WORDS = {
    "aux": "AUX PART", "case": "ADP PART SCONJ", "cc": "CCONJ", "clf": "PART", "compound": "PART",
    "cop": "AUX", "det": "DET", "discourse": "PART", "expl": "PRON", "fixed": "ADP PART SCONJ",
    "mark": "ADP PART SCONJ", "punct": "PUNCT",
}  # fmt: skip
_MEANINGFUL = (("Polarity", "Neg"), ("PronType", "Neg"), ("Poss", "Yes"))
# Treebanks often leave these without a feature: 'not', 'no', 'nor', 'without' and 'unless'.
_NEGATORS = """
    not n't n’t no nor neither never none without unless cannot nicht kein keine
    keinen keinem keiner keines weder noch ohne niet geen zonder inte ej icke
    ingen inget inga varken utan ikke intet uden uten ne n' n’ pas non ni aucun
    aucune nul nulle sans ningún ninguna ninguno sin né nessun nessuno nessuna
    senza não nem nenhum nenhuma sem nu nici fără ani bez beze žádný žádná žádné
    není nejsou nie żaden żadna żadne не ни нет без безо никакой ei en et emme
    ette eivät eikä älä ilman değil yok nélkül δεν μην ούτε χωρίς لا لم لن ما
    ليس ليست غير دون بدون بلا عدم ألا לא אין בלי ללא नहीं न ना मत बिना बगैर
    tidak tak bukan belum jangan tanpa không chưa chẳng 不 沒 没 沒有 没有 未 無 无 非 別 别
    不是 不能 不會 不会 ない ぬ ず ん 안 못 않 아니 없 ไม่
"""
_KNOWN = frozenset(map(fold, _NEGATORS.split()))
_ONLY_SOMETIMES = frozenset({"en", "et", "no"})
"""Common function words of other languages, which do not negate as an adposition or a conjunction."""


def _negates(s: Sentence, word: int) -> bool:
    relation, known = universal(s.deprel[word]), facts(s.feats[word])
    if "Polarity=Neg" in known or "PronType=Neg" in known or "neg" in s.deprel[word].split(":"):
        return True
    listed = _KNOWN.intersection(map(fold, (s.form[word], s.lemma[word])))
    return bool(listed - _ONLY_SOMETIMES if relation in ("case", "cc", "mark") else listed)


def _is_function_word(s: Sentence, word: int) -> bool:
    return s.upos[word] in _FUNCTION_WORDS.get(universal(s.deprel[word]), "").split()


def can_add(target: Sentence, word: int) -> bool:
    """Whether a rule may supply this word of a translation. A subject pronoun counts as a function word."""
    pronoun = target.upos[word] == "PRON" and universal(target.deprel[word]) == "nsubj"
    free = _is_function_word(target, word) and target.deprel[word] != "fixed"
    return (pronoun or free) and not (target.kids[word] or _negates(target, word))


class Deletable:
    """A deleting rule lists its words, so it cannot meet an unknown negator in new text."""

    def __init__(self, sources: Sequence[Sentence], targets: Sequence[Sentence]) -> None:
        seen: Counter[str] = Counter()
        negated: Counter[str] = Counter()
        self._negators = set()
        for s, target in zip(sources, targets, strict=True):
            own = {fold(s.form[word]) for word in s.order if _negates(s, word)}
            self._negators |= own
            # A word whose translations are mostly negated, by nothing else in sight, is taken for a negator.
            if not own:
                forms = {fold(s.form[word]) for word in s.order}
                seen.update(forms)
                if any(_negates(target, word) for word in target.order):
                    negated.update(forms)
        self._negators |= {form for form, times in negated.items() if 2 * times >= seen[form]}

    def allows(self, s: Sentence, word: int) -> bool:
        form = fold(s.form[word])
        return (
            not s.kids[word]
            and _is_function_word(s, word)
            and form not in self._negators
            and can_spell("form", form)
            and facts(s.feats[word]).isdisjoint(map("=".join, _MEANINGFUL))
        )


def guards(role: int, relation: str, tag: str = "") -> list[Condition]:
    """What every deleting rule asks: a function word's tag, no dependents, no negation and no possessive."""
    return [
        having(role, "upos", *(tag or _FUNCTION_WORDS[relation]).split()),
        Condition(role, "dep", negated=True),
        *(having(role, *fact, negated=True) for fact in _MEANINGFUL),
    ]
