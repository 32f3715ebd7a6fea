"""Between sentences and `conllu.TokenList`, the sentence type of the Python API."""

from functools import lru_cache
from typing import Any, Final

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.models import Metadata
from conllu.parser import DEFAULT_FIELD_PARSERS
from conllu.serializer import serialize_field
from librt.strings import BytesWriter

from treerewrite.errors import DataError, TreerewriteError
from treerewrite.trees.comments import comment_value
from treerewrite.trees.layout import COLUMNS, PLAIN, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.scanning import BAR, COLON, EQUALS, NEWLINE, TAB, UNDERSCORE, write_number
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence

_KEYS: Final = [name.lower() for name in COLUMNS]
_KEY_SET: Final = frozenset(_KEYS)
_PARSED_KEYS: Final = frozenset(DEFAULT_FIELD_PARSERS)
_dict_items: Final[Any] = dict.items
_dict_get: Final[Any] = dict.get
"""Token's own `get` is written in Python."""


def _keys(tokens: list[Any]) -> list[str]:
    """The ten standard keys, then any others that the tokens have."""
    if not tokens or _KEY_SET.issuperset(tokens[0]):
        return _KEYS
    return _KEYS + [key for key in tokens[0] if key not in _KEY_SET]


def from_token_list(source: Any) -> Sentence:
    if not isinstance(source, TokenList):
        raise TreerewriteError(f"expected one conllu.TokenList or CoNLL-U text, not {type(source).__name__}")
    tokens = list(source)
    keys = _keys(tokens)
    out = BytesWriter()
    try:
        for key, value in source.metadata.items():
            out.write((f"# {key} = {value}\n" if value else f"# {key}\n").encode())
        for token in tokens:
            for key in keys:
                _write_field(out, _dict_get(token, key))
                out.append(TAB)
            out[len(out) - 1] = NEWLINE
    except (ParseException, TypeError, UnicodeError) as error:
        raise DataError(str(error), sent_id=source.metadata.get("sent_id")) from None
    layout = PLAIN if keys is _KEYS else Layout(tuple([key.upper() for key in keys]))
    return parse_sentence(out.getvalue()[:-1] or b"#", layout)


def _write_field(out: BytesWriter, value: object) -> None:
    """As `serialize_field` does, which is left the unusual values."""
    if value is None:
        out.append(UNDERSCORE)
    elif isinstance(value, str):
        _write_text(out, value)
    elif isinstance(value, int) and 0 <= value < 1_000_000:
        write_number(out, value)
    elif isinstance(value, dict) and value and all(isinstance(item, str) and item for item in value.values()):
        for key, item in value.items():
            _write_text(out, key)
            out.append(EQUALS)
            _write_text(out, item)
            out.append(BAR)
        out.truncate(len(out) - 1)
    elif isinstance(value, list) and value and all(isinstance(edge, tuple) for edge in value):
        for relation, head in value:
            _write_field(out, head)
            out.append(COLON)
            _write_text(out, relation)
            out.append(BAR)
        out.truncate(len(out) - 1)
    else:
        _write_text(out, serialize_field(value))


def _write_text(out: BytesWriter, text: str) -> None:
    data = text.encode()
    if TAB in data:
        raise TypeError("a field of a token holds a tab")
    out.write(data)


def to_token_list(sentence: Sentence, source: TokenList) -> TokenList:
    """A new TokenList for a sentence that came from `source`. The two share nothing that can be changed."""
    given = list(source)
    keys, metadata = _keys(given), Metadata(source.metadata)
    if not sentence.edits:
        return TokenList([_unshared(token) for token in given], metadata, source.default_fields)
    old_lines = sentence.block.split(b"\n")
    token_of_line = dict(zip(old_lines[len(old_lines) - len(given) :], given, strict=True))
    tokens = []
    for line in write_sentence(sentence).split(b"\n"):
        if line in token_of_line:
            tokens.append(_unshared(token_of_line[line]))
        elif not line.startswith(b"#"):
            tokens.append(_token(keys, line.decode().split("\t")))
        elif b"text" in line and (text := comment_value(line.decode(), "text")):
            metadata["text"] = text
    return TokenList(tokens, metadata, source.default_fields)


def _unshared(token: Any) -> Any:
    twin = Token(token)
    for key, value in _dict_items(token):
        if isinstance(value, (dict, list)):
            twin[key] = value.copy()
    return twin


def _token(keys: list[str], cells: list[str]) -> Any:
    token = Token()
    for key, cell in zip(keys, cells, strict=True):
        value: Any = cell
        if key in _PARSED_KEYS:
            value = None if cell == "_" else _parsed(key, cell)
        token[key] = value.copy() if isinstance(value, (dict, list)) else value
    return token


@lru_cache(1 << 13)
def _parsed(key: str, cell: str) -> Any:
    return DEFAULT_FIELD_PARSERS[key]([cell], 0)
