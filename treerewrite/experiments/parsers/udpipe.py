"""UDPipe's parser without words, as a yardstick for the other two."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from treerewrite.experiments.parsers.trees import Tree
from treerewrite.formats.parsing import Parser
from treerewrite.formats.training import NONE, Recipe, train_model
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.word import Word


class UdpipeParser:
    """Trained as it is made. UDPipe has a seed of its own."""

    def __init__(self, trees: Sequence[Tree], options: str) -> None:
        recipe = Recipe(NONE, NONE, "embedding_form=0").overlaid(Recipe(parser=options))
        with TemporaryDirectory() as folder:
            model = Path(folder, "model.udpipe")
            model.write_bytes(train_model(list(map(_sentence, trees)), recipe))
            self.parser = Parser(model)

    def parse(self, trees: Sequence[Tree]) -> list[Tree]:
        return [Tree.of(self.parser.reparse(_sentence(tree))) for tree in trees]


def _sentence(tree: Tree) -> Sentence:
    words = zip(*tree, strict=True)
    return build_sentence(
        Word("_", "_", upos, "_", feats, head, deprel) for upos, feats, head, deprel in words
    )
