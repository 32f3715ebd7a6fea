"""Trees of any shape, as heads and relations."""

from itertools import combinations

from hypothesis import strategies as st


@st.composite
def trees(draw, labels=("obj", "nmod"), several_roots=False):
    order = draw(st.permutations(range(1, draw(st.integers(1, 12)) + 1)))
    heads = [0] * len(order)
    for nth, word in enumerate(order[1:], 1):
        heads[word - 1] = draw(st.sampled_from([*order[:nth], *[0] * several_roots]))
    return heads, [draw(st.sampled_from(labels)) if head else "root" for head in heads]


def heads_above(heads, word):
    """Its head, that one's head, and so on up to 0."""
    above = []
    while word:
        word = heads[word - 1]
        above.append(word)
    return above


def crossing(heads):
    arcs = sorted(sorted(arc) for arc in enumerate(heads, 1))
    return any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))
