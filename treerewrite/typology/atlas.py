"""The World Atlas of Language Structures, read from its CLDF tables."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from treerewrite.corpus.archives import ENDINGS
from treerewrite.corpus.sources import PathLike, read_pieces
from treerewrite.errors import DataError, TreerewriteError, did_you_mean
from treerewrite.typology import library

EXACT = "wals:"
"""Before a WALS code, this tells it from an ISO code with the same letters."""


class Language(NamedTuple):
    code: str
    name: str
    iso: str
    glottocode: str

    def __str__(self) -> str:
        return f"{self.name} ({EXACT}{self.code})"


def find_language(folder: PathLike, query: str) -> Language:
    """The one language with this name, Glottocode, ISO 639 code or WALS code. A near relative never does."""
    rows = list(_table(folder, "languages", "ID", "Name", "ISO639P3code", "Glottocode", optional="ISO_codes"))
    languages = [Language(*row[:4]) for row in rows]
    # The released table also has rows for families and genera, with longer codes.
    languages = [language for language in languages if re.fullmatch("[a-z0-9]{1,3}", language.code)]
    key = query.casefold()
    key = library.bundled("languages/codes.rules").tables["ISO_639_3"].get(key, key)
    if key != query.casefold() and not key.startswith(EXACT):
        found = [language for language in languages if language.iso == key]
    else:
        found = [one for one in languages if key and key in (*map(str.casefold, one), EXACT + one.code)]
    if all(key == one.code != one.iso for one in found):
        # A language that ISO divides has no code of its own in WALS, only the list of its parts.
        wholes = {row[0] for row in rows if key in row[4].split()}
        found = [one for one in languages if one.code in wholes] or found
    # "German" and "German (Berlin)" share their ISO code, which is the code of the first.
    found = [one for one in found if not any(one.name.startswith(f"{other.name} (") for other in found)]
    if len(found) == 1 and key == found[0].code not in (found[0].iso, found[0].name.casefold()):
        # To most users "ara" is Arabic. To WALS it is Lokono.
        raise TreerewriteError(f"'{query}' is no ISO code in WALS. For {found[0].name}, write {EXACT}{key}")
    if len(found) == 1:
        return found[0]
    if found:
        raise TreerewriteError(f"'{query}' fits several languages in WALS. Name one of: {_listed(found)}")
    varieties = [one for one in languages if one.name.casefold().startswith(f"{key} (")]
    if varieties:
        raise TreerewriteError(f"WALS has only varieties of '{query}'. Name one of: {_listed(varieties)}")
    raise TreerewriteError(
        f"WALS has no language '{query}'.{did_you_mean(query, [one.name for one in languages], 0.75)}"
    )


def strategies(folder: PathLike, language: Language) -> dict[str, str]:
    """The language's strategy for each of the library's features that WALS records for it."""
    features = library.features()
    rows = _table(folder, "values", "Language_ID", "Parameter_ID", "Value")
    values = {feature.upper(): value for code, feature, value in rows if code.lower() == language.code}
    if not values:
        raise TreerewriteError(f"the values in {folder} have no row for {language}")
    for name, value in values.items():
        if name in features and value not in features[name].strategies:
            last = len(features[name].strategies)
            raise TreerewriteError(f"{folder}: {name} of {language} is '{value}', not one of 1 to {last}")
    return {name: features[name].strategies[value] for name, value in values.items() if name in features}


def _listed(languages: list[Language]) -> str:
    return ", ".join(map(str, languages))


def _table(folder: PathLike, name: str, *columns: str, optional: str = "") -> Iterator[list[str]]:
    """These columns of a table that is in the folder or its `cldf` folder, packed or not.

    The `optional` column comes last, and is empty if the table lacks it.
    """
    paths = (Path(folder, sub, f"{name}.csv{end}") for sub in ("", "cldf") for end in ("", *ENDINGS))
    path = next((path for path in paths if path.is_file()), None)
    if path is None:
        raise TreerewriteError(f"{folder} is not a folder of WALS in CLDF: it has no {name}.csv")
    try:
        rows = csv.reader(
            io.StringIO(b"".join(read_pieces(str(path))).decode("utf-8-sig"), newline=""), strict=True
        )
        header = [cell.strip().lower() for cell in next(rows, [])]
        if missing := [column for column in columns if column.lower() not in header]:
            raise DataError(f"it has no column {missing[0]} in a comma-separated first line")
        places = [header.index(column.lower()) for column in columns]
        for row in filter(lambda row: "".join(row).strip(), rows):
            if len(row) != len(header):
                raise DataError(f"line {rows.line_num} has {len(row)} cells, not {len(header)}")
            cells = [row[place].strip() for place in places]
            if optional:
                cells.append(row[header.index(optional.lower())] if optional.lower() in header else "")
            yield cells
    except UnicodeDecodeError:
        raise TreerewriteError(f"cannot read {path}: it is not in UTF-8") from None
    except (csv.Error, DataError) as error:
        raise TreerewriteError(f"cannot read {path}: {error}") from None
