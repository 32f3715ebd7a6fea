"""The profile that `compose` writes for a language from WALS, for its user to fill in."""

from collections.abc import Iterator

from treerewrite.language import printing
from treerewrite.typology import library
from treerewrite.typology.library import LANGUAGE
from treerewrite.typology.meanings import MEANINGS
from treerewrite.typology.profiles import CREDIT, Profile, one_line


def to_fill_in(language: Profile, source: Profile, target: Profile, paper: bool = False) -> str:
    """The profile of one of a pair: what is known, a comment for each gap, and every word list empty."""
    lines = [
        f"# {one_line(language.name)}. Fill in what you know, then compose again for more rules.",
        "#",
        f'# "WALS" marks a value from the {CREDIT}.',
        "# For a gap, remove the # before `wals` and keep one strategy.",
        "",
        f"wals {LANGUAGE} {language.code} {printing.quoted(one_line(language.name))}",
        "",
        *_strategies(language),
        "",
        "# In word lists, entries are word forms with spaces between, unless the list says lemmas.",
    ]
    if language.code == source.code:
        groups = _by_use(source, target, paper)
    else:
        title = f"These are read only when {one_line(language.name)} is the source."
        groups = {title: dict.fromkeys(library.word_lists(), "")}
    for title, lists in groups.items():
        lines += ["", f"# ---- {title}"] * bool(lists)
        for name, note in lists.items():
            lines += [
                "",
                f"# {library.word_lists()[name]}",
                f"words {name} {{}}" + f"  # {note}" * bool(note),
            ]
    return "\n".join(lines) + "\n"


def _strategies(language: Profile) -> Iterator[str]:
    for name, feature in library.features().items():
        known, meanings = language.strategies.get(name), MEANINGS.get(name, {})
        line = f'wals {name} {known} "WALS"' if known else f"# wals {name} {'|'.join(feature.choices)}"
        yield from [""] * bool(meanings)
        yield f"{line}  # {feature.title}"
        yield from (f"#   {strategy}: {meaning}" for strategy, meaning in meanings.items())


def _by_use(source: Profile, target: Profile, paper: bool) -> dict[str, dict[str, str]]:
    """The word lists under three titles, the most useful first. Some have a note on the gaps that decide."""
    pair = source.strategies, target.strategies
    possible = [c for c in library.constructions() if (c.in_paper or not paper) and c.could_fit(*pair)]
    known = source.strategies.keys() & target.strategies.keys()
    read, perhaps, unread = {}, {}, {}
    for name in library.word_lists():
        readers = [c for c in possible if name in c.reads]
        if any(c.fits(*pair) for c in readers):
            read[name] = ""
        elif readers:
            gaps = {condition.feature for c in readers for condition in c.conditions} - known
            perhaps[name] = f"depends on {', '.join(sorted(gaps))}"
        else:
            unread[name] = ""
    rules = f"rules towards {one_line(target.name)}"
    return {
        f"Fill in these first: the {rules} read them.": read,
        f"The {rules} may read these, once the gaps are filled.": perhaps,
        f"With the strategies above, no {rules} read these.": unread,
    }
