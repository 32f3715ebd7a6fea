"""Writing a pair file from two profiles."""

import os
import textwrap
from pathlib import Path

from treerewrite.corpus.output import write_text
from treerewrite.corpus.sources import PathLike
from treerewrite.errors import TreerewriteError
from treerewrite.language import printing
from treerewrite.resources import RULES
from treerewrite.typology import library
from treerewrite.typology.comparing import compare, fitting
from treerewrite.typology.drafting import to_fill_in
from treerewrite.typology.library import LANGUAGE, Construction
from treerewrite.typology.profiles import Profile, one_line, read_profile


def compose(source: Profile, target: Profile, *, paper: bool = False, folder: PathLike = "") -> str:
    """The text of a rule file, to be kept in `folder`. With `paper`, it has only the paper's features.

    A source that has no profile file gets its empty word lists in the text itself.
    """
    if source.code == target.code:
        raise TreerewriteError(f"the source and the target are both {source.name}")
    chosen = [c for c in fitting(source, target) if c.in_paper or not paper]
    usable = [c for c in chosen if c.usable(source.lists)]
    scope = ", for the features of Ponti et al. (2018) alone" * paper
    lines = [f"# {one_line(source.name)} trees with the constructions of {one_line(target.name)}{scope}.", ""]
    if source.path:
        lines += [_import(source.path, folder), ""]
    width = max((len(c.path) for c in chosen), default=0) + len('import ""')
    lines += [f"{_import(RULES / c.path, folder):{width}}  # {_reason(c, source, target)}" for c in usable]
    if waiting := [c for c in chosen if c not in usable]:
        lines += ["", "# These fit too, once the profile has a word list that they need."]
        lines += [
            f"# {_import(RULES / c.path, folder)}  # {' or '.join(c.lacks(source.lists))}" for c in waiting
        ]
    rows = [row for row in compare(source, target) if row.feature.in_paper or not paper]
    if left := [row for row in rows if row.status in ("no rule", "held back")]:
        lines += ["", "# Differences that no rule of their own bridges:"]
        lines += [f"#   {r.feature.name} {r.source} -> {r.target} ({r.feature.title})" for r in left]
    if unknown := [row.feature.name for row in rows if row.status == "unknown"]:
        gaps = f"Not known for both languages: {' '.join(unknown)}"
        lines += ["", *(f"# {line}" for line in textwrap.wrap(gaps, 108))]
    if not source.path:
        lines += ["", to_fill_in(source, source, target, paper).rstrip()]
    return "\n".join(lines) + "\n"


def compose_file(
    source: Profile, target: Profile, path: PathLike, *, paper: bool = False, force: bool = False
) -> dict[str, bool]:
    """Write a pair file and, beside it, a profile to fill in for each language that came from WALS.

    One that is already there is used, never replaced. Gives each profile's path, and whether it is new.
    """
    if os.path.isfile(path) and not force:
        raise TreerewriteError(f"{os.fspath(path)} exists already. Give --force to replace it")
    folder = os.path.dirname(path)
    beside: dict[str, bool] = {}
    pair = []
    for language in (source, target):
        if not language.path:
            file = os.path.join(folder, f"{language.code}.rules")
            beside[file] = not os.path.exists(file)
            if beside[file]:
                language = Profile(language.name, language.strategies, language.notes, path=file)
            elif (found := read_profile(library.read(file))).code == language.code:
                language = found
            else:
                raise TreerewriteError(
                    f"{file} is in the way: it is a profile of {found.name}, not {language.name}"
                )
        if os.path.realpath(language.path or "") == os.path.realpath(path):
            raise TreerewriteError(
                f"{os.fspath(path)} is the profile of {language.name}. Choose another name"
            )
        pair.append(language)
    text = compose(*pair, paper=paper, folder=folder)
    for language in pair:
        if beside.get(language.path or ""):
            write_text(language.path, to_fill_in(language, pair[0], pair[1], paper))
    write_text(path, text)
    return beside


def _import(path: PathLike, folder: PathLike) -> str:
    full = Path(path).absolute()
    name = (
        full.relative_to(RULES) if full.is_relative_to(RULES) else Path(os.path.relpath(full, folder or "."))
    )
    return f"import {printing.quoted(name.as_posix())}"


def _reason(construction: Construction, source: Profile, target: Profile) -> str:
    old, new = source.strategies, target.strategies
    changes = [c.feature for c in construction.conditions if c.is_change and c.holds(old, new)]
    reasons = [f"{name} {old[name]} -> {new[name]}" for name in changes if name != LANGUAGE]
    return reasons[0] if reasons else f"particular to {one_line(source.name)}"
