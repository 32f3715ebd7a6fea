"""A documented function of one sentence takes a `conllu.TokenList` as it takes a `Sentence`."""

import conllu as library
import pytest
from support import conllu

from treerewrite import TreerewriteError, measures, parse_text
from treerewrite.formats.factors import factor_columns
from treerewrite.formats.writers import Writer
from treerewrite.views import svg, terminal, tikz

CAT = conllu("the/DET/2/det cat/NOUN/3/nsubj/Number=Sing sleeps/VERB/0/root", "s1")
(OTHER,) = parse_text(conllu("cats/NOUN/2/nsubj sleep/VERB/0/root"))
CALLS = {
    "svg": lambda sentence: svg.diagram(sentence, features=True).svg(),
    "tikz": tikz.tikz,
    "terminal": lambda sentence: terminal.tree(sentence).plain,
    "writer": Writer("brackets"),
    "factors": lambda sentence: factor_columns(sentence, ["form", "Number"]),
    "distance": lambda sentence: measures.tree_distance(sentence, OTHER),
    "mapping": lambda sentence: measures.tree_mapping(sentence, OTHER),
    "zss": lambda sentence: measures.zss_distance(OTHER, sentence),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_token_list_gives_the_same(name):
    assert CALLS[name](library.parse(CAT)[0]) == CALLS[name](parse_text(CAT)[0])


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    ("given", "message"), [(parse_text(CAT), "not list"), (CAT, "not str"), (library.TokenList(), "no words")]
)
def test_anything_else_is_named(name, given, message):
    with pytest.raises(TreerewriteError, match=message):
        CALLS[name](given)
