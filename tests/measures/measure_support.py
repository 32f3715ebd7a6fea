"""Small files and rules that the tests of the measures share."""

from support import conllu

CAR_RED = "car/NOUN/0/root/Number=Sing red/ADJ/1/amod"
THE_RED_CAR = "the/DET/3/det/Definite=Def red/ADJ/3/amod car/NOUN/0/root/Number=Sing"
RULES = """
rule adjective_first {
  head noun [upos=NOUN]
  dep adjective [deprel=amod], after noun
  MOVE adjective before noun
}
rule article {
  head noun [upos=NOUN]
  no dep [deprel=det]
  ADD the [form=the, upos=DET, head=noun, deprel=det, Definite=Def] before phrase noun
}
"""


def write(path, *sentences, ids=None):
    """A CoNLL-U file of sentences in the short form."""
    path.parent.mkdir(parents=True, exist_ok=True)
    ids = ids or [None] * len(sentences)
    path.write_text("".join(map(conllu, sentences, ids, strict=False)), encoding="utf-8")
    return path


def write_rules(folder, text=RULES):
    (folder / "x.rules").write_text(text, encoding="utf-8")
    return folder / "x.rules"


def pud(data, language):
    return data / "ud" / "pud" / f"{language}.conllu.xz"
