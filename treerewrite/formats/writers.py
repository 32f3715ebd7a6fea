"""One sentence in each of the formats of `export`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.formats import factors, tree_lines
from treerewrite.formats.columns import column, is_empty_line, origins, running_text
from treerewrite.formats.escapes import WHITE_SPACE
from treerewrite.formats.subwords import Subwords
from treerewrite.measures.scoring.chains import LONGEST
from treerewrite.trees.any_sentence import AnySentence, as_sentence
from treerewrite.trees.fields import universal
from treerewrite.trees.layout import DEPREL
from treerewrite.trees.sentence import Sentence

_OPTIONS = {
    "permutation": ("text",),
    "detokenised": ("text",),
    "factors": ("factors", "marian", "chains"),
    "subwords": ("text", "factors", "marian"),
    "chain_length": ("chains",),
    "no_subtypes": ("factors", "marian", "brackets", "actions", "chains", "jsonl", "delexicalised"),
}
"""The formats that each option is for."""
_DEFAULT_FACTORS = {"factors": factors.NEMATUS, "marian": factors.MARIAN}
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Writer:
    """A format and its options. Call it with a sentence, edited or not, to get that sentence's line."""

    to: str
    factors: Sequence[str] | None = None
    subwords: Subwords | None = None
    permutation: bool = False
    detokenised: bool = False
    chain_length: int | None = None
    no_subtypes: bool = False

    def __post_init__(self) -> None:
        if self.to not in FORMATS:
            raise TreerewriteError(f"there is no format '{self.to}'.{did_you_mean(self.to, FORMATS)}")
        for option, formats in _OPTIONS.items():
            if getattr(self, option) not in (None, False) and self.to not in formats:
                raise TreerewriteError(f"--{option.replace('_', '-')} is only for --to {', '.join(formats)}")
        if self.detokenised and (self.permutation or self.subwords):
            raise TreerewriteError("--detokenised text has no tokens for --permutation or --subwords")
        if self.chain_length is not None and self.chain_length < 1:
            raise TreerewriteError("a chain has one word or more")
        factors.check_factors(self.names)

    @property
    def names(self) -> Sequence[str]:
        return _DEFAULT_FACTORS.get(self.to, ("form",)) if self.factors is None else self.factors

    def __call__(self, sentence: AnySentence) -> str:
        sentence = as_sentence(sentence)
        if is_empty_line(sentence) and self.to not in ("jsonl", "delexicalised"):
            return "\t" if self.permutation else ""
        if self.no_subtypes:
            sentence = sentence.copy()
            for word in sentence.order:
                sentence.set(word, "deprel", universal(sentence.cells.text(word, DEPREL)))
        return FORMATS[self.to](self, sentence)


def _text(writer: Writer, sentence: Sentence) -> str:
    if writer.detokenised:
        return running_text(sentence)
    tokens = column(sentence, "form")
    places = origins(sentence) if writer.permutation else []
    if writer.subwords:
        cut = list(map(writer.subwords.pieces, tokens))
        tokens = [piece for pieces in cut for piece in pieces]
        places = [place for place, pieces in zip(places, cut, strict=False) for _ in pieces]
    text = WHITE_SPACE.line([tokens], [""])
    return f"{text}\t{' '.join(map(str, places))}" if writer.permutation else text


def _nematus(writer: Writer, sentence: Sentence) -> str:
    return factors.write_nematus(factors.factor_columns(sentence, writer.names, writer.subwords))


def _marian(writer: Writer, sentence: Sentence) -> str:
    return factors.write_marian(factors.factor_columns(sentence, writer.names, writer.subwords), writer.names)


def _brackets(_: Writer, s: Sentence) -> str:
    return tree_lines.write_brackets(
        column(s, "form"), column(s, "upos"), s.heads_in_order(), column(s, "deprel")
    )


def _actions(_: Writer, s: Sentence) -> str:
    return tree_lines.write_actions(column(s, "form"), s.heads_in_order(), column(s, "deprel"))


def _chains(writer: Writer, sentence: Sentence) -> str:
    labels = factors.write_nematus(factors.factor_columns(sentence, writer.names)).split(" ")
    return tree_lines.write_chains(labels, sentence.heads_in_order(), writer.chain_length or LONGEST)


def _jsonl(_: Writer, sentence: Sentence) -> str:
    record: dict[str, object] = {name: column(sentence, name) for name in factors.FIELDS}
    record.update(head=sentence.heads_in_order(), origin=origins(sentence))
    if is_empty_line(sentence):
        record = dict.fromkeys(record, ())
    return _to_json({"sent_id": sentence.sent_id, **record})


def _delexicalised(_: Writer, sentence: Sentence) -> str:
    tags, feats, deprels = (column(sentence, name) for name in ("upos", "feats", "deprel"))
    rows = zip(range(1, len(tags) + 1), tags, feats, sentence.heads_in_order(), deprels, strict=True)
    lines = [
        f"{n}\t_\t_\t{upos}\t_\t{bundle}\t{head}\t{deprel}\t_\t_\n" for n, upos, bundle, head, deprel in rows
    ]
    sent_id = sentence.sent_id
    return (f"# sent_id = {sent_id}\n" if sent_id else "") + f"# text ={' _' * len(tags)}\n" + "".join(lines)


FORMATS: dict[str, Callable[[Writer, Sentence], str]] = {
    "text": _text,
    "factors": _nematus,
    "marian": _marian,
    "brackets": _brackets,
    "actions": _actions,
    "chains": _chains,
    "jsonl": _jsonl,
    "delexicalised": _delexicalised,
}
