"""Between sentences and `conllu.TokenList`, the sentence type of the Python API."""

from copy import deepcopy
from typing import Any

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.models import Metadata
from conllu.parser import DEFAULT_FIELD_PARSERS, parse_comment_line
from conllu.serializer import serialize_field

from treerewrite.errors import DataError
from treerewrite.trees.layout import COLUMNS, PLAIN, Layout
from treerewrite.trees.reading import parse_sentence
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writing import write_sentence

_KEYS = tuple(name.lower() for name in COLUMNS)


def _keys(tokens: TokenList) -> tuple[str, ...]:
    """The ten standard keys, then any others that the tokens have."""
    return _KEYS + tuple(key for key in (tokens[0] if tokens else ()) if key not in _KEYS)


def _cell(value: Any) -> str:
    return value if type(value) is str else "_" if value is None else serialize_field(value)


def from_token_list(tokens: TokenList) -> Sentence:
    keys = _keys(tokens)
    lines = [f"# {key} = {value}" if value else f"# {key}" for key, value in tokens.metadata.items()]
    try:
        lines += ["\t".join([_cell(token.get(key)) for key in keys]) for token in tokens]
    except ParseException as error:
        raise DataError(str(error), sent_id=tokens.metadata.get("sent_id")) from None
    layout = PLAIN if keys == _KEYS else Layout(tuple(key.upper() for key in keys))
    return parse_sentence(("\n".join(lines) or "#").encode(), layout)


def to_token_list(sentence: Sentence, source: TokenList) -> TokenList:
    """A new TokenList for a sentence that came from `source`. The two share nothing that can be changed."""
    if not sentence.edits:
        return TokenList([_copy(token) for token in source], Metadata(source.metadata), source.default_fields)
    keys = _keys(source)
    parsers = [
        (n, key, DEFAULT_FIELD_PARSERS[key]) for n, key in enumerate(keys) if key in DEFAULT_FIELD_PARSERS
    ]
    tokens, metadata = [], Metadata(source.metadata)
    for line in write_sentence(sentence).decode().split("\n"):
        if line.startswith("#"):
            metadata.update(pair for pair in parse_comment_line(line) if pair[0] == "text")
            continue
        cells = line.split("\t")
        token = Token(zip(keys, cells, strict=True))
        for nth, key, parser in parsers:
            token[key] = None if cells[nth] == "_" else parser(cells, nth)
        tokens.append(token)
    return TokenList(tokens, metadata, source.default_fields)


def _copy(token: Token) -> Token:
    twin = Token(token)
    for key, value in token.items():
        if type(value) is dict:
            twin[key] = value.copy()
        elif isinstance(value, list | dict):
            twin[key] = deepcopy(value)
    return twin
