"""Which modules make up the engine, and whether they run compiled.

Installing compiles them with mypyc into extensions beside their source, and records a checksum of that
source. An extension would hide any later edit to its module. So if the checksum no longer fits, or if
TREEREWRITE_PURE is set, the source is run instead.
"""

import os
import sys
import zlib
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader

MODULES = (
    "trees.layout", "trees.scanning", "trees.symbols", "trees.cells", "trees.nodes", "trees.phrase_index",
    "trees.tree", "trees.numbering", "trees.enhanced", "trees.sentence", "trees.reader", "trees.spacing",
    "trees.tokens", "trees.markers",
    "trees.references", "trees.writer", "trees.projectivity", "trees.tokenlists", "trees.paragraphs",
    "trees.spans.draft", "trees.spans.pointers", "trees.spans.tags", "trees.spans.expressions",
    "trees.spans.boundaries", "trees.spans.markup", "trees.spans.brackets", "trees.spans.entities",
    "trees.spans.conll2009",
    "matcher.parts", "matcher.state", "matcher.values", "matcher.text_tests", "matcher.conditions",
    "matcher.candidates", "matcher.word_index", "matcher.steps", "matcher.actions", "matcher.program",
    "ruleset.chunk_loop",
    "measures.arc_counts", "measures.edit_distance.postorder", "measures.edit_distance.kernel",
    "measures.scoring.parses", "measures.scoring.chains", "measures.scoring.judging",
    "formats.escapes", "formats.projective", "formats.tree_lines",
)  # fmt: skip
STAMP = "_engine.checksum"
"""The file in which a build records what it compiled."""

_PACKAGE = os.path.dirname(__file__)


def source_of(module: str) -> str:
    return os.path.join(_PACKAGE, *module.split(".")) + ".py"


def checksum() -> str:
    total = 0
    for module in MODULES:
        with open(source_of(module), "rb") as source:
            total = zlib.crc32(source.read(), total)
    return f"{total:08x}"


class _SourceFinder:
    """Finds the source of any of our modules before Python finds its extension."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != "treerewrite" or not os.path.isfile(source_of(module)):
            return None
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, loader=SourceFileLoader(name, source_of(module)))


def choose() -> None:
    """Call before any module of the engine is imported."""
    try:
        with open(os.path.join(_PACKAGE, STAMP), encoding="ascii") as stamp:
            built_from = stamp.read()
    except FileNotFoundError:
        built_from = None
    if os.environ.get("TREEREWRITE_PURE") or built_from is None:
        sys.meta_path.insert(0, _SourceFinder())
    elif built_from != checksum():
        import warnings

        sys.meta_path.insert(0, _SourceFinder())
        warnings.warn(
            "treerewrite's engine has been edited since it was compiled, so its source runs, which is slow. "
            "Install it again to compile it.",
            stacklevel=2,
        )


def is_compiled() -> bool:
    from importlib.util import find_spec

    found = find_spec(f"treerewrite.{MODULES[0]}")
    return found is not None and not isinstance(found.loader, SourceFileLoader)
