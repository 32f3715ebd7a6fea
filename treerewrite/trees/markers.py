"""Which adpositions, conjunctions and cases have changed, and what that means for the suffixes in DEPS."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from treerewrite.trees.case_suffixes import (
    is_marker,
    names,
    spelling,
    with_case_replaced,
    with_marker_added,
    with_marker_replaced,
)
from treerewrite.trees.cells import Cells
from treerewrite.trees.fields import item_value, universal
from treerewrite.trees.layout import DEPREL, FEATS, FORM, LEMMA
from treerewrite.trees.tree import GONE

_UNRELATED: Final = 3


@final
class Snapshot:
    """The words at one moment. With no `heads`, that is the input."""

    def __init__(self, cells: Cells, heads: vec[i64]) -> None:
        self.cells: Final = cells
        self.heads: Final = heads

    def __reduce__(self) -> tuple[object, ...]:
        return Snapshot, (self.cells, self.heads)

    def count(self) -> i64:
        return len(self.heads) or self.cells.given_rows

    def text(self, word: i64, column: i64) -> str:
        if word >= len(self.heads):
            return self.cells.given_label(word, column)
        return self.cells.text(word, column)

    def head(self, word: i64) -> i64:
        if not 0 < word < self.count():
            return GONE
        return self.heads[word] if len(self.heads) else self.cells.given_head(word)

    def case(self, word: i64) -> str:
        return spelling(item_value(self.text(word, FEATS), "Case") or "")

    def leader(self, word: i64) -> i64:
        """The word itself or, for a `fixed` one, the word that it is part of."""
        return self.head(word) if universal(self.text(word, DEPREL)) == "fixed" else word

    def host(self, word: i64) -> i64:
        """The word that this one marks, or GONE if it is no marker."""
        leader = self.leader(word)
        return self.head(leader) if leader > 0 and is_marker(self.text(leader, DEPREL)) else GONE


@final
class _Marker:
    """One marker, then and now. A suffix has its lemma or, in some treebanks, its form."""

    def __init__(self, word: i64, old: Snapshot, new: Snapshot) -> None:
        self.word: Final = word
        self.host: Final = old.host(word)
        self.new_host = new.host(word)
        self.lemma: Final = spelling(old.text(word, LEMMA))
        self.form: Final = spelling(old.text(word, FORM))
        self.new_lemma: Final = (
            spelling(new.text(word, LEMMA)) if new.cells.is_set(word, LEMMA) else self.lemma
        )
        self.new_form: Final = spelling(new.text(word, FORM)) if new.cells.is_set(word, FORM) else self.form

    def respelt(self, text: str) -> str:
        follows_lemma = text == self.lemma or (self.new_lemma not in (self.lemma, ""))
        return self.new_lemma if follows_lemma else self.new_form


def may_alter_suffixes(words: vec[i64], old: Snapshot, new: Snapshot) -> bool:
    """A quick look at the words that were revised or deleted."""
    for word in words:
        if is_marker(old.text(word, DEPREL)):
            return True
        if (
            new.cells.is_set(word, FEATS)
            and "Case=" in old.text(word, FEATS)
            and old.case(word) != new.case(word)
        ):
            return True
    return False


@final
class SuffixChanges:
    """From one snapshot to the next. `successors` has, for each old head, the word promoted over it."""

    def __init__(self, old: Snapshot, new: Snapshot, successors: dict[int, int]) -> None:
        self._old: Final = old
        self._new: Final = new
        self._markers: Final[list[_Marker]] = []
        self._changed: Final[list[_Marker]] = []
        self.carried: Final[dict[int, dict[int, str]]] = {}
        """For each word that markers have gone over to, those that a suffix named, with their texts."""
        for word in range(1, old.count()):
            if not is_marker(old.text(word, DEPREL)) or old.host(word) <= 0:
                continue
            marker = _Marker(word, old, new)
            if successors.get(marker.host) == marker.new_host:
                marker.new_host = marker.host
            self._markers.append(marker)
            is_respelt = marker.lemma != marker.new_lemma or marker.form != marker.new_form
            if is_respelt or marker.new_host != marker.host:
                self._changed.append(marker)

    def mended(self, node: i64, head: i64, relation: str) -> str:
        """The relation of the edge from `head` to `node`, both as they were in the old snapshot."""
        for marker in self._changed:
            text = marker.lemma if names(relation, marker.lemma) else marker.form
            if not names(relation, text) or self._owner(node, head, text) is not marker:
                continue
            stays = marker.new_host == marker.host
            relation = with_marker_replaced(relation, text, marker.respelt(text) if stays else "")
            if not stays and marker.new_host > 0:
                self.carried.setdefault(marker.new_host, {})[marker.word] = marker.respelt(text)
        if self._new.cells.is_set(node, FEATS):
            basic = self._old.text(node, DEPREL)
            relation = with_case_replaced(relation, basic, self._old.case(node), self._new.case(node))
        return relation

    def marked(self, host: i64, relation: str) -> str:
        """The relation of an edge to a word that is in `carried`."""
        texts, new = self.carried[host], self._new
        words = sorted(texts)
        marker = "_".join([texts[word] for word in words if texts[word]])
        marker_deprel = new.text(new.leader(words[0]), DEPREL)
        return with_marker_added(relation, new.text(host, DEPREL), marker, marker_deprel, new.case(host))

    def _owner(self, node: i64, head: i64, text: str) -> _Marker | None:
        """Of the markers that are spelt so, the one that an edge's suffix stands for."""
        best: _Marker | None = None
        least = (_UNRELATED, 0)
        for marker in self._markers:
            if text in (marker.lemma, marker.form):
                remoteness = (self._kinship(marker.host, node, head), abs(int(marker.word) - int(node)))
                if remoteness < least:
                    best, least = marker, remoteness
        return best

    def _kinship(self, host: i64, node: i64, head: i64) -> int:
        """A word has its own marker, or its first conjunct's, or that of a sister: *B* in "A, B and C"."""
        old = self._old
        if host == node:
            return 0
        if host == old.head(node) and universal(old.text(node, DEPREL)) == "conj":
            return 1
        return 2 if old.head(host) == head else _UNRELATED
