"""An experiment's settings: a TOML file read into frozen dataclasses, whose fields are the keys."""

import tomllib
from collections.abc import Iterable
from dataclasses import MISSING, field, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from treerewrite.errors import TreerewriteError, did_you_mean
from treerewrite.resources import EXAMPLES

BUNDLED = EXAMPLES / "experiments"
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


def within[T](default: T, least: float, below: float = float("inf")) -> T:
    """A dataclass field for a number that has limits."""
    return field(default=default, metadata={"limits": (least, below)})


def find_settings(name: str) -> Path:
    """A settings file by its path or, failing that, among the bundled ones."""
    for path in (Path(name), BUNDLED / name, BUNDLED / f"{name}.toml"):
        if path.is_file():
            return path
    bundled = sorted(path.stem for path in BUNDLED.glob("*.toml"))
    raise TreerewriteError(f"there is no settings file {name!r}. The bundled ones are {', '.join(bundled)}")


def load_settings[T](kind: type[T], path: Path, changes: Iterable[str] = ()) -> T:
    """Read and check a file. Each change is a line of TOML, such as `network.epochs=3`, that overrides it.

    A file may start from another, with `extends = "NAME"`.
    """
    table = _read(path, ())
    for change in changes:
        key, sign, text = change.partition("=")
        try:
            _merge(table, _line(key, text) if sign else tomllib.loads(change))
        except tomllib.TOMLDecodeError:
            raise TreerewriteError(f"cannot read the setting '{change}': write KEY=VALUE") from None
    try:
        settings: T = _convert(kind, table, "")
    except TreerewriteError as error:
        raise TreerewriteError(f"{path}: {error}") from None
    return settings


def _line(key: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(f"{key}={text}")
    except tomllib.TOMLDecodeError:  # The shell has taken the quotes.
        return tomllib.loads(f"{key}='{text}'")


def _read(path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in extending:
        raise TreerewriteError(f"{path} extends itself")
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise TreerewriteError(f"{path} is not UTF-8, which TOML must be") from None
    except tomllib.TOMLDecodeError as error:
        raise TreerewriteError(f"{path} is not valid TOML: {error}") from None
    if "extends" not in table:
        return table
    name = str(table.pop("extends"))
    beside = path.parent / name
    base = _read(beside if beside.is_file() else find_settings(name), (*extending, path.resolve()))
    _merge(base, table)
    return base


def _merge(table: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _merge(table[key], value)
        else:
            table[key] = value


def _convert(kind: Any, value: Any, key: str) -> Any:
    origin = get_origin(kind)
    if origin is list and isinstance(value, list):
        return [_convert(get_args(kind)[0], item, f"{key}[{nth}]") for nth, item in enumerate(value, 1)]
    if origin is dict and isinstance(value, dict):
        return {name: _convert(get_args(kind)[1], item, f"{key}.{name}") for name, item in value.items()}
    if is_dataclass(kind) and isinstance(value, dict):
        return _instance(kind, value, f"{key}." if key else "")
    if type(value) is kind or (kind is float and type(value) is int):
        return kind(value)
    wanted = _KINDS.get(kind, "a list in [ ]" if origin is list else "a table")
    raise TreerewriteError(f"{key} must be {wanted}, not {value!r}")


def _instance(kind: Any, table: dict[str, Any], prefix: str) -> Any:
    hints = get_type_hints(kind)
    for name in table:
        if name not in hints:
            hint = did_you_mean(name, hints) or f" The settings here are {', '.join(hints)}."
            raise TreerewriteError(f"there is no setting '{prefix}{name}'.{hint}")
    values = {name: _convert(hints[name], value, prefix + name) for name, value in table.items()}
    for entry in fields(kind):
        if entry.name not in values:
            if entry.default is MISSING and entry.default_factory is MISSING:
                raise TreerewriteError(f"the setting '{prefix}{entry.name}' is missing")
        elif "limits" in entry.metadata:
            least, below = entry.metadata["limits"]
            if not least <= values[entry.name] < below:
                limit = f" and below {below:g}" if below < float("inf") else ""
                raise TreerewriteError(f"{prefix}{entry.name} must be at least {least:g}{limit}")
    return kind(**values)
