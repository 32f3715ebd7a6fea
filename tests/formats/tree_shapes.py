"""Trees of any shape, as heads and relations."""

from itertools import combinations

from hypothesis import strategies as st


@st.composite
def trees(draw, labels=("obj", "nmod")):
    order = draw(st.permutations(range(1, draw(st.integers(1, 12)) + 1)))
    heads = [0] * len(order)
    for nth, word in enumerate(order[1:], 1):
        heads[word - 1] = order[draw(st.integers(0, nth - 1))]
    return heads, [draw(st.sampled_from(labels)) if head else "root" for head in heads]


def crossing(heads):
    arcs = sorted(sorted(arc) for arc in enumerate(heads, 1))
    return any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))
