"""The two types that the Python API takes for one sentence."""

from typing import TYPE_CHECKING

from treerewrite.errors import TreerewriteError
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from conllu import TokenList

type AnySentence = Sentence | TokenList


def as_sentence(given: AnySentence) -> Sentence:
    """A `Sentence` that has words: the one given, or one made from a `conllu.TokenList`."""
    if isinstance(given, Sentence):
        sentence = given
    else:
        # Importing conllu takes as long as a short command, so only those who use it pay.
        from conllu import TokenList

        from treerewrite.trees.tokenlists import from_token_list

        if not isinstance(given, TokenList):
            raise TreerewriteError(f"expected one Sentence or conllu.TokenList, not {type(given).__name__}")
        sentence = from_token_list(given)
    if not sentence.size:
        raise TreerewriteError("the sentence has no words")
    return sentence
