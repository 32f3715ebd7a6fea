"""A rule language and compiler for Universal Dependencies trees.

>>> import treerewrite
>>> rules = treerewrite.load("ar2nl.rules")
>>> report = rules.apply_file("in.conllu", "out.conllu")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from treerewrite import engine
from treerewrite.errors import ActionError, DataError, RuleError, TreerewriteError
from treerewrite.exports import on_first_use

if TYPE_CHECKING:
    from treerewrite.authoring.searching import query
    from treerewrite.corpus.chunks import parse_text, read_sentences
    from treerewrite.corpus.reading_options import reading
    from treerewrite.formats.export import export
    from treerewrite.learning import infer, learn
    from treerewrite.measures import distance, jaccard, score, stats
    from treerewrite.ruleset import Report, RuleSet, compile, load
    from treerewrite.trees.sentence import Sentence
    from treerewrite.trees.word import Word

engine.choose()

__version__ = "0.1.0"
__all__ = [
    "ActionError", "DataError", "Report", "RuleError", "RuleSet", "Sentence", "TreerewriteError", "Word",
    "compile", "distance", "export", "infer", "jaccard", "learn", "load", "parse_text", "query",
    "read_sentences", "reading", "score", "stats",
]  # fmt: skip
__getattr__ = on_first_use(
    __name__,
    {
        "authoring.searching": "query",
        "corpus.chunks": "parse_text read_sentences",
        "corpus.reading_options": "reading",
        "formats.export": "export",
        "learning": "infer learn",
        "measures": "distance jaccard score stats",
        "ruleset": "Report RuleSet compile load",
        "trees.sentence": "Sentence",
        "trees.word": "Word",
    },
)
