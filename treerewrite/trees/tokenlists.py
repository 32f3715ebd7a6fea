"""Between sentences and `conllu.TokenList`, the sentence type of the Python API."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.models import Metadata
from conllu.parser import DEFAULT_FIELD_PARSERS
from conllu.serializer import serialize_field
from librt.strings import BytesWriter
from mypy_extensions import i64

from treerewrite.errors import DataError, TreerewriteError
from treerewrite.trees import references
from treerewrite.trees.comments import comment_value
from treerewrite.trees.layout import COLUMNS, PLAIN, Layout
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.scanning import BAR, COLON, EQUALS, NEWLINE, TAB, UNDERSCORE, find, write_number
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.spans.links import without_orphaned_links
from treerewrite.trees.writer import write_sentence, written_nodes

_KEYS: Final = [name.lower() for name in COLUMNS]
_STRUCTURED: Final = ["feats", "deps", "misc"]
_ALIASES: Final = {"upostag": "upos", "xpostag": "xpos"}
_PARSED_KEYS: Final = frozenset(DEFAULT_FIELD_PARSERS)


def _is_plain(tokens: list[Any]) -> bool:
    """Whether every token has the ten standard keys, in order, and no other."""
    return all(list(token) == _KEYS for token in tokens)


def _with_standard_keys(tokens: list[Any]) -> tuple[list[str], list[Any]]:
    """The ten standard keys and then any others that a token has, and tokens that all have just those."""
    if _is_plain(tokens):
        return _KEYS, tokens
    renamed = [{_ALIASES.get(key, key): value for key, value in token.items()} for token in tokens]
    keys = list(dict.fromkeys([*_KEYS, *[key for token in renamed for key in token]]))
    return keys, [{key: token.get(key) for key in keys} for token in renamed]


def from_token_list(source: Any) -> Sentence:
    return _read(source)[0]


def _read(source: Any) -> tuple[Sentence, list[str], list[Any]]:
    if not isinstance(source, TokenList):
        raise TreerewriteError(f"expected one conllu.TokenList or CoNLL-U text, not {type(source).__name__}")
    keys, tokens = _with_standard_keys(list(source))
    out = BytesWriter()
    try:
        for key, value in source.metadata.items():
            out.write((f"# {key} = {value}\n" if value or value == 0 else f"# {key}\n").encode())
        for token in tokens:
            for value in token.values():
                _write_field(out, value)
                out.append(TAB)
            out[len(out) - 1] = NEWLINE
    except (ParseException, TypeError, UnicodeError) as error:
        raise DataError(str(error), sent_id=source.metadata.get("sent_id")) from None
    layout = PLAIN if keys == _KEYS else Layout(tuple([key.upper() for key in keys]))
    return parse_sentence(out.getvalue()[:-1] or b"#", layout), keys, tokens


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


def rewritten(source: TokenList, rewrite: Callable[[Sentence], object]) -> TokenList:
    """A new TokenList for what a function makes of a sentence. The two share nothing that can be changed."""
    sentence, keys, given = _read(source)
    rewrite(sentence)
    metadata = Metadata(source.metadata)
    if not sentence.edits:
        return _with_keys_of(source, [_unshared(token, keys) for token in given], metadata, keys)
    # The tokens are in the order of the input's lines.
    cells = sentence.cells
    token_of = dict(zip(sorted(range(1, cells.given_rows), key=cells.line_start), given, strict=True))
    written = write_sentence(sentence)
    if references.has_any(sentence):
        written = without_orphaned_links(sentence.block, written, sentence.layout)
    lines, nodes = written.split(b"\n"), written_nodes(sentence)
    comments = lines[: len(lines) - len(nodes)]
    tokens = []
    for line, node in zip(lines[len(comments) :], nodes, strict=True):
        if node < cells.given_rows:
            token = _unshared(token_of[node], keys)
            old = cells.block[cells.line_start(node) : cells.line_end(node) - 1]
        else:
            token, old = Token(dict.fromkeys(keys)), b"\t" * (len(keys) - 1)
        if line != old:
            _update(token, keys, old, line)
        tokens.append(token)
    if "text" in metadata:
        metadata["text"] = comment_value(b"\n".join(comments).decode(), "text")
    return _with_keys_of(source, tokens, metadata, keys)


def _unshared(token: Any, keys: list[str]) -> Any:
    twin = Token(token)
    for key in _STRUCTURED if keys is _KEYS else keys:
        value = token[key]
        if isinstance(value, (dict, list)):
            twin[key] = value.copy()
    return twin


def _update(token: Any, keys: list[str], old: bytes, new: bytes) -> None:
    """Set the fields in which two lines differ."""
    old_start = start = i64(0)
    for key in keys:
        old_end, end = find(old, TAB, old_start, len(old)), find(new, TAB, start, len(new))
        if new[start:end] != old[old_start:old_end]:
            value: Any = new[start:end].decode()
            if key in _PARSED_KEYS:
                value = None if value == "_" else _parsed(key, value)
            token[key] = value.copy() if isinstance(value, (dict, list)) else value
        old_start, start = old_end + 1, end + 1


def _with_keys_of(source: TokenList, tokens: list[Any], metadata: Any, keys: list[str]) -> TokenList:
    """Give all tokens the columns that the source was parsed with, if any, and others that they need."""
    declared = [] if source.default_fields is None else list(source.default_fields)
    if declared and declared != keys:
        own = [_ALIASES.get(key, key) for key in declared]
        needed = [key for key in keys if key not in own and any(_is_needed(token, key) for token in tokens)]
        tokens = [
            Token(zip(declared + needed, [token.get(key) for key in own + needed], strict=True))
            for token in tokens
        ]
        declared += needed
    return TokenList(tokens, metadata, declared or None)


def _is_needed(token: Any, key: str) -> bool:
    """An added word's lemma is its form by default, which is no reason for a column."""
    return token[key] not in (None, "_") and not (key == "lemma" and token[key] == token["form"])


@lru_cache(1 << 13)
def _parsed(key: str, cell: str) -> Any:
    return DEFAULT_FIELD_PARSERS[key]([cell], 0)
