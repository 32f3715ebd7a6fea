"""What the editor can suggest: keywords, and the fields, comments and values of the corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from treerewrite.language import keywords
from treerewrite.language.syntax import COLUMN_FIELDS, DERIVED_FIELDS, PROMISES
from treerewrite.trees import fields, inventory
from treerewrite.trees.layout import DEPS, FIRST_EXTRA
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.vocabulary import FEATURES, values_of

_MOST_VALUES = 20_000
_MOST_FREE_VALUES = 200
"""Of a MISC key, an extra column or a comment, where each word or sentence may have another."""
_MOST_COMMENT_KEYS = 100
_KEYWORDS = {
    "inFile": [*keywords.STATEMENTS, *keywords.NOTES],
    "inRule": [*map(keywords.as_written, keywords.RULE_LINES), "TOKEN", "rule", "becomes", "or"],
    "prefixes": keywords.PREFIXES,
    "relations": keywords.RELATIONS,
    "clauses": [*keywords.CLAUSES, *keywords.SOFT_CLAUSES, "or"],
    "reserved": sorted(keywords.RESERVED),
    "beforeName": [word for word in keywords.ACTIONS + keywords.CLAUSES if word not in ("add", "right")],
    "beforeSentence": ["change", "delete", "link", "unlink", "join"],
    "replaceable": ["rule", "template", "words", "table"],
}
"""What to suggest where."""


class Vocabulary:
    def __init__(self) -> None:
        self._cells = defaultdict[str, Counter[str]](Counter)
        self._comments = Counter[str]()
        self._document_comments = Counter[str]()

    def add(self, sentences: Sequence[Sentence]) -> None:
        """Count these sentences, which have one layout."""
        for column in (*COLUMN_FIELDS, "feats", "misc"):
            self._cells[column].update([cell for s in sentences for cell in getattr(s, column)[1:]])
        for nth, name in enumerate(sentences[0].layout.extras if sentences else ()):
            cells = [cell for s in sentences for cell in s.in_order(FIRST_EXTRA + nth)]
            self._cells[f"column.{name}"].update(cells)
        with_graph = [s for s in sentences if s.graph().exists]
        self._cells["deps"].update(
            [s.cells.given(node, DEPS) for s in with_graph for node in s.graph().nodes()]
        )
        self._comments.update([line for s in sentences for line in s.comments.splitlines()])
        for document, count in Counter([s.document for s in sentences]).items():
            self._document_comments.update(dict.fromkeys(document.decode().splitlines(), count))

    def as_json(self) -> dict[str, object]:
        """For each field, the corpus's values with their counts, commonest first, and then those of UD."""
        seen, relations = self._values_seen(), sorted(inventory.RELATIONS)
        known: dict[str, Iterable[str]] = dict.fromkeys(("deprel", "udeprel", "edge"), relations)
        known["upos"] = sorted(inventory.TAGS)
        values = {}
        for field in dict.fromkeys(["upos", "deprel", "lemma", *seen, *DERIVED_FIELDS, "feats", *FEATURES]):
            own = seen[field].most_common(_MOST_FREE_VALUES if "." in field else _MOST_VALUES)
            others = [(value, 0) for value in known.get(field, values_of(field)) if value not in seen[field]]
            values[field] = [pair for pair in own if pair[0] not in ("", "_")] + others
        comments = {"sentence": _by_key(self._comments), "document": _by_key(self._document_comments)}
        return {"values": values, "comments": comments, "promises": PROMISES, "keywords": _KEYWORDS}

    def _values_seen(self) -> defaultdict[str, Counter[str]]:
        whole = [*COLUMN_FIELDS, *(name for name in self._cells if name.startswith("column."))]
        seen = defaultdict(Counter[str], {column: self._cells[column].copy() for column in whole})
        for column, prefix in (("feats", ""), ("misc", "misc.")):
            for cell, count in self._cells[column].items():
                for key, _, listed in (item.partition("=") for item in fields.items(cell)):
                    for value in listed.split(",") if column == "feats" else [listed]:
                        seen[prefix + key][value] += count
        for relation, count in self._cells["deprel"].items():
            seen["udeprel"][fields.universal(relation)] += count
        for cell, count in self._cells["deps"].items():
            for edge in fields.items(cell):
                seen["edge"][edge.partition(":")[2]] += count
        return seen


def _by_key(lines: Counter[str]) -> dict[str, list[tuple[str, int]]]:
    """The commonest keys of comment lines, each with its commonest values."""
    seen = defaultdict[str, Counter[str]](Counter)
    for line, count in lines.items():
        key, _, value = line.lstrip("#").partition("=")
        seen[key.strip()][value.strip()] += count
    keys = sorted(filter(None, seen), key=lambda key: -seen[key].total())[:_MOST_COMMENT_KEYS]
    return {key: [pair for pair in seen[key].most_common(_MOST_FREE_VALUES) if pair[0]] for key in keys}
