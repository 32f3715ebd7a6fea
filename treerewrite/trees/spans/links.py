"""`Bridge` and `SplitAnte`, which name entities of other sentences. This works on lines that are written."""

import re
from collections import Counter
from functools import partial

from treerewrite.trees.fields import item_value, with_item
from treerewrite.trees.layout import LACKING, MISC, Layout
from treerewrite.trees.spans.brackets import name_position

BRIDGE = "Bridge"
SPLIT_ANTECEDENT = "SplitAnte"

# A pattern that starts with a literal is found far sooner than one that starts with a look behind.
_BRACKETS = re.compile(rb"Entity=(?<=[\t|]Entity=)([^\t\n|]*)")
_LINKS = [re.compile(rb"%b=(?<=[\t|]%b=)([^\t\n|]*)" % (key, key)) for key in (b"Bridge", b"SplitAnte")]
_LINE_WITH_LINKS = re.compile(rb"^[^#\n].*(?:Bridge|SplitAnte)=.*", re.MULTILINE)


def ends_of(link: str) -> tuple[str, str]:
    """The antecedent of `e1<e2:part`, and the entity that has the link."""
    antecedent, _, rest = link.partition("<")
    return antecedent, rest.partition(":")[0]


def mentioned(lines: bytes, layout: Layout) -> set[str]:
    """The entities that have a mention in these lines."""
    brackets = b"\n".join(_BRACKETS.findall(lines)).decode(errors="surrogateescape")
    before_name = r"[^-()\n]*-" * name_position(layout.entity_attributes)
    return set(re.findall(rf"\({before_name}([^-()\[\n]+)", brackets))


def antecedents(lines: bytes) -> set[str]:
    """The entities that links in these lines point to."""
    listed = [found.decode(errors="surrogateescape") for links in _LINKS for found in links.findall(lines)]
    return {ends_of(link)[0] for links in listed for link in links.split(",")}


def without_links_to(gone: set[str], lines: bytes, layout: Layout) -> bytes:
    if not gone or layout.positions[MISC] == LACKING:
        return lines
    return _LINE_WITH_LINKS.sub(partial(_mended_line, gone, layout), lines)


def without_orphaned_links(given: bytes, written: bytes, layout: Layout) -> bytes:
    """For lines that are all there is of their document: drop the links to entities that they have lost."""
    linked = antecedents(written)
    if not linked:
        return written
    return without_links_to((linked & mentioned(given, layout)) - mentioned(written, layout), written, layout)


def _mended_line(gone: set[str], layout: Layout, line: re.Match[bytes]) -> bytes:
    cells = line[0].decode(errors="surrogateescape").split("\t")
    if len(cells) != layout.width:
        return line[0]
    position = layout.positions[MISC]
    for key in (BRIDGE, SPLIT_ANTECEDENT):
        links = (item_value(cells[position], key) or "").split(",")
        kept = [link for link in links if ends_of(link)[0] not in gone]
        if kept == links:
            continue
        if key == SPLIT_ANTECEDENT:  # One antecedent is not a split one.
            count = Counter([ends_of(link)[1] for link in kept])
            kept = [link for link in kept if count[ends_of(link)[1]] > 1]
        cells[position] = with_item(cells[position], key, ",".join(kept) or None)
    return "\t".join(cells).encode(errors="surrogateescape")
