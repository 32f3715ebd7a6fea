"""Which word of a sentence is which word of its corrected tree."""

from collections import Counter, defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher

from treerewrite.trees.fields import fold, nfc
from treerewrite.trees.sentence import Sentence

Image = dict[int, int]
"""For each word that is kept, its number in the corrected tree. 0, the root's head, is its own image."""
_LABELS = ("deprel", "upos", "xpos", "feats")


def correspond(a: Sentence, b: Sentence) -> Image:
    """Pair words by form, telling repeated ones apart by their place in the tree; then those respelt."""
    forms_a, forms_b = list(map(nfc, a.form)), list(map(nfc, b.form))
    if forms_a[1:] == forms_b[1:]:
        return {word: word for word in range(a.size + 1)}
    counts_a = Counter(forms_a[1:])
    by_form = defaultdict(list)
    for word in b.order:
        by_form[forms_b[word]].append(word)
    image = {0: 0}
    doubtful = []
    for word in a.order:
        fellows = by_form[forms_a[word]]
        if len(fellows) == 1 == counts_a[forms_a[word]]:
            image[word] = fellows[0]
        else:
            doubtful += [(word, fellow) for fellow in fellows]
    blocks = SequenceMatcher(None, forms_a[1:], forms_b[1:], autojunk=False).get_matching_blocks()
    in_line = {(x + n, y + n) for x, y, size in blocks for n in range(1, size + 1)}

    def in_tree(x: int, y: int) -> float:
        kids = sum(b.head[image[kid]] == y for kid in a.kids[x] if kid in image)
        return 4 * (image.get(a.head[x]) == b.head[y]) + 4 * kids

    def beside(x: int, y: int) -> int:
        last = x == a.size and y == b.size
        return (image.get(x - 1) == y - 1) + (last or image.get(x + 1) == y + 1)

    def alike(x: int, y: int) -> float:
        return sum(getattr(a, name)[x] == getattr(b, name)[y] for name in _LABELS)

    def as_same(x: int, y: int) -> float:
        above = forms_a[a.head[x]] == forms_b[b.head[y]] and a.head[x] not in image
        evidence = in_tree(x, y) + 2 * above + beside(x, y) / 4 + ((x, y) in in_line) / 4
        return evidence and evidence + alike(x, y)

    def as_respelt(x: int, y: int) -> float:
        same_word = fold(a.form[x]) == fold(b.form[y]) or a.lemma[x] == b.lemma[y] != "_"
        same_job = a.deprel[x] == b.deprel[y] and bool(in_tree(x, y))
        return 2 * same_word + 2 * same_job + beside(x, y) + (alike(x, y) == len(_LABELS)) - 2.5

    _settle(doubtful, as_same, image)
    spare = set(b.order).difference(image.values())
    _settle([(x, y) for x in a.order if x not in image for y in sorted(spare)], as_respelt, image)
    # What is left with the same form has moved far, unless it is a word that comes and goes.
    taken = set(image.values())
    left = [(x, y) for x, y in doubtful if x not in image and y not in taken]
    _settle(left, lambda x, y: bool(a.kids[x] and b.kids[y]), image)
    return image


def _settle(pairs: list[tuple[int, int]], score: Callable[[int, int], float], image: Image) -> None:
    """Take the likeliest pair, again and again, since each is evidence for its neighbours."""
    while pairs:
        best, _, x, y = max((score(x, y), -abs(x - y), x, y) for x, y in pairs)
        if best <= 0:
            return
        image[x] = y
        pairs = [pair for pair in pairs if pair[0] != x and pair[1] != y]
