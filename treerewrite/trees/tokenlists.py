"""Between sentences and `conllu.TokenList`, the sentence type of the Python API."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.models import Metadata
from conllu.parser import DEFAULT_FIELD_PARSERS
from conllu.serializer import serialize_field

from treerewrite.errors import DataError, TreerewriteError
from treerewrite.trees.layout import COLUMNS, PLAIN, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.sentence import Sentence, comment_value
from treerewrite.trees.writer import write_sentence

_KEYS = tuple(name.lower() for name in COLUMNS)


def _keys(tokens: TokenList) -> tuple[str, ...]:
    """The ten standard keys, then any others that the tokens have."""
    return _KEYS + tuple(key for key in (tokens[0] if tokens else ()) if key not in _KEYS)


def _cells(values: Iterable[Any]) -> list[str]:
    return [
        value if type(value) is str else "_" if value is None else str(value) if type(value) is int
        else serialize_field(value)
        for value in values
    ]  # fmt: skip


def from_token_list(tokens: TokenList) -> Sentence:
    if not isinstance(tokens, TokenList):
        raise TreerewriteError(f"expected one conllu.TokenList or CoNLL-U text, not {type(tokens).__name__}")
    keys = _keys(tokens)
    lines = [f"# {key} = {value}" if value else f"# {key}" for key, value in tokens.metadata.items()]
    try:
        # Token's own `get` is written in Python.
        columns = [_cells(map(dict.get, tokens, repeat(key))) for key in keys]
        block = "\n".join([*lines, *map("\t".join, zip(*columns, strict=True))]).encode()
    except (ParseException, TypeError, UnicodeError) as error:
        raise DataError(str(error), sent_id=tokens.metadata.get("sent_id")) from None
    if block.count(b"\t") - "".join(lines).count("\t") != len(tokens) * (len(keys) - 1):
        raise DataError("a field of a token holds a tab", sent_id=tokens.metadata.get("sent_id"))
    layout = PLAIN if keys == _KEYS else Layout(tuple(key.upper() for key in keys))
    return parse_sentence(block or b"#", layout)


def to_token_list(sentence: Sentence, source: TokenList) -> TokenList:
    """A new TokenList for a sentence that came from `source`. The two share nothing that can be changed."""
    keys, metadata = _keys(source), Metadata(source.metadata)
    written = write_sentence(sentence)
    given = dict(zip(reversed(sentence.block.split(b"\n")), reversed(source), strict=False))
    tokens = []
    for line in written.split(b"\n"):
        if line in given:
            tokens.append(Token(given[line]))
        elif not line.startswith(b"#"):
            token = Token(zip(keys, line.decode().split("\t"), strict=True))
            for key in DEFAULT_FIELD_PARSERS:
                token[key] = _parsed(key, token[key])
            tokens.append(token)
        elif (
            written is not sentence.block
            and b"text" in line
            and (text := comment_value(line.decode(), "text"))
        ):
            metadata["text"] = text
    for key in ("feats", "deps", "misc", *keys[len(_KEYS) :]):
        for token, value in zip(tokens, map(dict.get, tokens, repeat(key)), strict=True):
            if isinstance(value, (dict, list)):
                token[key] = value.copy()
    return TokenList(tokens, metadata, source.default_fields)


@lru_cache(1 << 13)
def _parsed(key: str, cell: str) -> Any:
    return None if cell == "_" else DEFAULT_FIELD_PARSERS[key]([cell], 0)
