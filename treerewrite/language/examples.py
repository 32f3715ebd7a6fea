"""Between sentences and the notation of examples."""

from collections.abc import Iterable, Sequence

from treerewrite.language import syntax as ast
from treerewrite.language.checker import value_kind
from treerewrite.language.effects import DEPREL, UPOS
from treerewrite.language.spelling import literal_for
from treerewrite.language.values import is_field
from treerewrite.trees import fields
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.word import Word


def to_sentence(words: Sequence[ast.ExampleWord]) -> Sentence:
    draft = build_sentence(Word(w.form, w.form, w.upos, head=w.head, deprel=w.deprel) for w in words)
    for number, word in enumerate(words, 1):
        for setting in word.settings:
            field, value = setting.field, setting.value
            text = fields.writable(value_kind(field), value.text) if isinstance(value, ast.Literal) else None
            draft.set(number, str(field), text)
    return build_sentence(draft.words()) if draft.edits else draft


def from_sentence(sentence: Sentence, keep: Iterable[ast.Field] | None = None) -> tuple[ast.ExampleWord, ...]:
    """The sentence as it now is. It spells out the fields in `keep`, or else the lemma and the features."""
    wanted = None if keep is None else set(keep)
    words = sentence.words()
    for place in [place for place, word in enumerate(words) if word.head == 0][1:]:
        words[place] = words[place]._replace(head=None)  # An example has at most one root.
    return tuple(_example_word(word, wanted) for word in words)


def _example_word(word: Word, wanted: set[ast.Field] | None) -> ast.ExampleWord:
    found = [(ast.Field("column", "lemma"), word.lemma)] * (word.lemma != word.form)
    found += [(ast.Field("column", "xpos"), word.xpos)] * (word.xpos != "_")
    for item in fields.items(word.feats):
        found.append((ast.Field("feature", item.partition("=")[0]), item.partition("=")[2]))
    for item in fields.items(word.misc):
        found.append((ast.Field("misc", item.partition("=")[0]), item.partition("=")[2]))
    settings = {
        field: ast.Setting(field, literal_for(field, text))
        for field, text in found
        if (field in wanted if wanted is not None else field.kind == "feature" or str(field) == "lemma")
        and fields.is_writable(value_kind(field), text)
        and is_field(field)
    }
    upos, deprel = word.upos or "_", word.deprel or "_"
    quoted = tuple(
        field.name for field, text in ((UPOS, upos), (DEPREL, deprel)) if literal_for(field, text).quoted
    )
    return ast.ExampleWord(fields.nfc(word.form), upos, word.head, deprel, tuple(settings.values()), quoted)
