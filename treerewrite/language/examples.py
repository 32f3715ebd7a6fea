"""Between sentences and the notation of examples."""

from collections.abc import Iterable

from treerewrite.language import syntax as ast
from treerewrite.language.checker import literal_for, value_kind
from treerewrite.trees import fields
from treerewrite.trees.reader import build_sentence
from treerewrite.trees.sentence import Sentence, Word


def to_sentence(words: Iterable[ast.ExampleWord]) -> Sentence:
    return build_sentence(map(to_word, words))


def to_word(example: ast.ExampleWord) -> Word:
    word = Word(example.form, example.form, example.upos, head=example.head, deprel=example.deprel)
    for setting in example.settings:
        field, value = setting.field, setting.value
        text = fields.writable(value_kind(field), value.text) if isinstance(value, ast.Literal) else None
        if field.kind == "feature":
            word = word._replace(feats=fields.with_feature(word.feats, field.name, text))
        elif field.kind == "misc":
            word = word._replace(misc=fields.with_item(word.misc, field.name, text))
        else:
            word = word._replace(**{field.name: text or "_"})  # type: ignore[arg-type]
    return word


def from_sentence(sentence: Sentence, keep: Iterable[ast.Field] | None = None) -> tuple[ast.ExampleWord, ...]:
    """The sentence as it now is. It spells out the fields in `keep`, or else the lemma and the features."""
    wanted = None if keep is None else set(keep)
    return tuple(_example_word(word, wanted) for word in sentence.words())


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
    }
    return ast.ExampleWord(fields.nfc(word.form), word.upos, word.head, word.deprel, tuple(settings.values()))
