import pytest

from treerewrite.corpus.chunks import read_sentences
from treerewrite.formats.training import Recipe, train_model
from treerewrite.resources import EXAMPLES


@pytest.fixture(scope="module")
def parsers(tmp_path_factory):
    """A working folder with one very poor model under each name that the bundled settings ask for."""
    folder = tmp_path_factory.mktemp("parsers")
    sentences = list(read_sentences(EXAMPLES / "playground" / "en.conllu"))
    recipe = Recipe("epochs=3;dimension=16", "iterations=1", "iterations=1;hidden_layer=5")
    model = train_model(sentences * 3, recipe)
    for language in ("ar", "id", "en"):
        (folder / f"{language}.udpipe").write_bytes(model)
    return folder


@pytest.fixture(autouse=True)
def _one_thread():
    """These models are so small that more threads only wait for each other."""
    import torch

    torch.set_num_threads(1)
