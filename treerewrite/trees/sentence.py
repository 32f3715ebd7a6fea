"""A sentence: all that its CoNLL-U lines hold, and the edits that keep it a tree."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from treerewrite.errors import ActionError, DataError, EditError
from treerewrite.trees.cells import Cells
from treerewrite.trees.comments import comment_value
from treerewrite.trees.enhanced import Graph
from treerewrite.trees.fields import (
    WHOLE_COLUMNS,
    address,
    item_value,
    named_items,
    nfc,
    universal,
    with_universal,
    with_value,
)
from treerewrite.trees.layout import DEPREL, FEATS, FIRST_EXTRA, FORM, LEMMA, MISC, UPOS, XPOS, Layout
from treerewrite.trees.nodes import EmptyNode, Sides, Token
from treerewrite.trees.numbering import Numbering
from treerewrite.trees.pickling import state_without
from treerewrite.trees.tree import GONE, Tree
from treerewrite.trees.word import Word

MAX_ADDED: Final = 10_000
"""How many words rules may add to one sentence, beyond ten for each word that it came with."""
NEW_RELATION: Final = "dep"
"""The relation of a word that is added, or demoted, until a rule gives it another."""


@final
class _Views:
    """The lists that Python code has asked for since the last edit."""

    def __init__(self) -> None:
        self.columns: dict[int, list[str]] = {}
        self.head: list[int] | None = None
        self.rank: list[int] | None = None
        self.order: list[int] | None = None
        self.kids: list[list[int]] | None = None


@final
class Regrouping:
    """What rules have done to a sentence as a whole."""

    def __init__(self, is_deleted: bool, joins_as: str, parts: list[tuple[bool, int, Sentence]]) -> None:
        self.is_deleted = is_deleted
        self.joins_as = joins_as
        """If the next sentence is to be joined on, the relation of its root."""
        self.parts = parts
        """The sentences that were split off: whether each comes first, and the old rank of its first word."""

    def __reduce__(self) -> tuple[object, ...]:
        return Regrouping, (self.is_deleted, self.joins_as, self.parts)

    def copy(self) -> Regrouping:
        return Regrouping(self.is_deleted, self.joins_as, [(a, b, part.copy()) for a, b, part in self.parts])


@final
class Sentence:
    """One sentence, ready to read and to edit. docs/python.md is its reference.

    Every line is a *node*, with a number that no edit changes. The words of the input are 1 to `size`. Its
    multiword tokens and empty nodes come next, and then the words that are added. IDs are worked out on
    writing.

    The engine works on `cells` and `tree`. Other code reads the same through lists that are indexed by
    word, as in `sentence.upos[word]`.
    """

    def __init__(self, cells: Cells, tree: Tree, tokens: list[Token], empty_nodes: list[EmptyNode]) -> None:
        self.cells: Final = cells
        self.tree: Final = tree
        self.tokens: Final = tokens
        """The multiword tokens of the input."""
        self.current_tokens = tokens
        """Those that no rule has deleted, and those that rules have made. Edits may have broken some."""
        self.empty_nodes = empty_nodes
        self._given_empty_nodes: Final = empty_nodes
        self.size: Final[i64] = cells.given_rows - 1 - len(tokens) - len(empty_nodes)
        self.comments_end: i64 = 0
        """Where in `block` the comments end."""
        self.document = b""
        """The comments of the last sentence of the input that had `# newdoc`."""
        self.file = ""
        self.line: i64 = 1
        self.edits: i64 = 0
        """How many edits have altered something."""
        self.revised = vec[i64]()
        """A log of the words that were added, or whose fields or head were set."""
        self.promotions = vec[i64]()
        """A log of the words that were promoted, each followed by the head that it had."""
        self.fault: DataError | None = None
        """Why these lines are no sentence, if a lenient reader has handed them on as they are."""
        self.respelt = False
        """Whether a form or a token has been changed."""
        self.sides: Sides | None = None
        self.regrouping: Regrouping | None = None
        self.spaced: set[int] = set()
        """The words whose spacing a rule has set."""
        self.relinked = False
        """Whether heads have been set that no other column is to follow."""
        self._comments: str | None = None
        self._graph: Graph | None = None
        self._views: _Views | None = None

    def copy(self) -> Sentence:
        """A sentence that can be edited apart from this one, with the same word numbers."""
        twin = Sentence(self.cells.copy(), self.tree.copy(), self.tokens, self._given_empty_nodes)
        twin.current_tokens, twin.empty_nodes, twin.document = (
            self.current_tokens,
            self.empty_nodes,
            self.document,
        )
        twin.sides = None if self.sides is None else self.sides.copy()
        twin.regrouping = None if self.regrouping is None else self.regrouping.copy()
        twin.comments_end, twin.file, twin.line = self.comments_end, self.file, self.line
        twin.edits, twin.revised, twin.respelt = self.edits, self.revised[:], self.respelt
        twin.spaced, twin._comments = self.spaced.copy(), self._comments
        twin.promotions = self.promotions[:]
        twin.relinked = self.relinked
        if self._graph is not None:
            twin._graph = self._graph.copy(twin.cells, twin.tree)
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        twin = self.copy()
        state = state_without(twin, "cells", "tree", "tokens", "_given_empty_nodes", "size")
        return Sentence, (twin.cells, twin.tree, twin.tokens, twin._given_empty_nodes), state

    def __repr__(self) -> str:
        return f"<Sentence: {' '.join(self.in_order(FORM))}>"

    @property
    def block(self) -> bytes:
        """The lines of the input, without the last line break."""
        return self.cells.block

    @property
    def layout(self) -> Layout:
        return self.cells.layout

    def failure(self, cause: str) -> ActionError:
        """An error that says where this sentence is."""
        return ActionError(cause, self.line, self.sent_id, self.file)

    def require_tree(self) -> None:
        """For work that needs every word to have its head."""
        if not self.tree.unattached:
            return
        word = min(self.tree.unattached)
        if len(self.tree.unattached) == self.tree.length:
            cause = "the sentence is unparsed: HEAD is '_' for every word"
        else:
            cause = f"{self.quote(word)} has no head yet: its HEAD is '_'"
        lines_above = self.block.count(b"\n", 0, self.cells.line_start(word)) if word <= self.size else 0
        raise DataError(
            f"{cause}. This job needs whole trees", self.line + lines_above, self.sent_id, self.file
        )

    def quote(self, word: i64) -> str:
        """A word as messages name it."""
        if word <= self.size:
            place = f"word {word}"
        elif any(empty.node == word for empty in self.empty_nodes):
            place = "an empty node"
        else:
            place = "a token" if any(token.node == word for token in self.current_tokens) else "an added word"
        return f"'{self.cells.text(word, FORM)}' ({place})"

    # Comments

    @property
    def comments(self) -> str:
        """The comment lines, each with its line break."""
        return self.comment_bytes().decode() if self._comments is None else self._comments

    def comment_bytes(self) -> bytes:
        return self.cells.block[: self.comments_end] if self._comments is None else self._comments.encode()

    def comment(self, key: str) -> str | None:
        return comment_value(self.comments, key)

    @property
    def sent_id(self) -> str | None:
        return self.comment("sent_id")

    def set_comments(self, comments: str) -> None:
        if comments != self.comments:
            self._comments = comments
            self.count_edit()

    def document_comment(self, key: str) -> str | None:
        return comment_value(self.document.decode(errors="replace"), key)

    def respell_text(self) -> None:
        """Have `# text` made anew on writing."""
        self.respelt = True
        self.count_edit()

    def regrouped(self) -> Regrouping:
        if self.regrouping is None:
            self.regrouping = Regrouping(False, "", [])
        return self.regrouping

    def is_deleted(self) -> bool:
        return self.regrouping is not None and self.regrouping.is_deleted

    # The enhanced graph

    def graph(self) -> Graph:
        """The edges of DEPS, as they would be written now."""
        graph = self.graph_under_edit()
        if graph.may_be_cut:
            graph.connect()
        return graph

    def graph_under_edit(self) -> Graph:
        """In step with the tree, but between two edits it need not be connected."""
        if self._graph is None:
            self._graph = Graph(self.cells, self.tree, self.size, self._given_empty_nodes)
        self._graph.empty_nodes = self.empty_nodes
        if not self.relinked:
            self._graph.catch_up(self.revised, self.promotions)
        return self._graph

    def numbering(self) -> Numbering:
        numbering = Numbering(self.tree, self.size, self.empty_nodes)
        if len(self.empty_nodes) != len(self._given_empty_nodes):
            numbering.reshaped = True
        return numbering

    def side(self, word: i64, right: bool) -> i64:
        """The word of the input whose left or right side a word has, or 0."""
        own = word if word <= self.size else 0
        return own if self.sides is None else (self.sides.right if right else self.sides.left).get(word, own)

    # Fields

    def value(self, word: i64, column: i64, key: str) -> str | None:
        """A cell or, with a key, one item of it, as rules see it: in NFC, and None if it is absent."""
        if column == FIRST_EXTRA:
            if key not in self.layout.extras:
                return None
            column, key = FIRST_EXTRA + self.layout.extras.index(key), ""
        cell = self.cells.text(word, column)
        if key and column != DEPREL:
            found = item_value(cell, key)
            return None if found is None else nfc(found)
        if not cell or (cell == "_" and column != FORM):
            return None
        return nfc(universal(cell) if key else cell)

    def set_value(self, word: i64, column: i64, key: str, value: str | None) -> None:
        """Set a cell or one item of it. None removes it. Nothing here checks the value."""
        if not key:
            cell = value or "_"
        elif column == FIRST_EXTRA:
            if key not in self.layout.extras:
                raise EditError(
                    f"the rules write to {key}, but global.columns gives this file no such column"
                )
            column, cell = FIRST_EXTRA + self.layout.extras.index(key), value or "_"
        elif column == DEPREL:
            cell = with_universal(self.cells.text(word, DEPREL), value or "_")
        else:
            cell = with_value(self.cells.text(word, column), column, key, value)
            if column == MISC and key in ("SpaceAfter", "SpacesAfter") and self.tree.heads[word] != GONE:
                self._note_spacing(word, value)
        if self.cells.set(word, column, cell):
            self.respelt = self.respelt or column == FORM
            self._revise(word)

    def get(self, word: i64, field: str) -> str | None:
        """A field that is named as in rules: "lemma", "Case" or "misc.Gloss"."""
        column, key = address(field)
        return self.value(word, column, key)

    def fields_of(self, word: i64) -> dict[str, str]:
        """All the fields of a word as they are written, by the names that rules give them."""
        named = {name: self.cells.text(word, column) for name, column in WHOLE_COLUMNS.items()}
        named.update(named_items(self.cells.text(word, FEATS), ""))
        named.update(named_items(self.cells.text(word, MISC), "misc."))
        for nth, name in enumerate(self.layout.extras):
            named[f"column.{name}"] = self.cells.text(word, FIRST_EXTRA + nth)
        return named

    def set(self, word: i64, field: str, value: str | None) -> None:
        column, key = address(field)
        self.set_value(word, column, key, value)

    def overwrite(self, node: i64, column: i64, text: str) -> None:
        """Set a cell of any line, and leave the tokens and `# text` as they are."""
        if self.cells.set(node, column, text):
            self.count_edit()

    def _note_spacing(self, word: i64, value: str | None) -> None:
        self.spaced.add(word)
        if value is None and not self.edits:
            # A multiword token holds the spacing of its last word, so there may be some to remove.
            for token in self.current_tokens:
                if token.last == word:
                    self.count_edit()

    # Edits of the tree

    def require_word(self, node: i64) -> None:
        if self.tree.heads[node] == GONE:
            raise EditError(f"{self.quote(node)} has no place in the basic tree")

    def link(self, word: i64, head: i64, deprel: str) -> None:
        """Give a word a head and a relation. Either may be the one that it has."""
        tree = self.tree
        self.require_word(word)
        if head:
            self.require_word(head)
        moves = head != tree.heads[word]
        if not moves and deprel == self.cells.text(word, DEPREL) and not self._becomes_root(word, deprel):
            return
        if moves and (head == word or (tree.first_kids[word] and tree.is_below(head, word))):
            raise EditError(
                f"attaching {self.quote(word)} to {self.quote(head)} makes a cycle, "
                "as that word is in its phrase. PROMOTE that word first"
            )
        is_root_label = deprel.startswith("root") and universal(deprel) == "root"
        if is_root_label and head:
            raise EditError(f"{self.quote(word)} has a head, so it cannot be 'root'")
        if not head:
            self._relabel_headless(word, deprel)
        if moves:
            tree.attach(word, head)
        self.cells.set(word, DEPREL, NEW_RELATION if moves and deprel == "_" else deprel)
        self._revise(word)

    def _becomes_root(self, word: i64, deprel: str) -> bool:
        return self.tree.is_unattached(word) and universal(deprel).lower() == "root"

    def _relabel_headless(self, word: i64, deprel: str) -> None:
        """UD's root stays the root, but other schemes call it what they like. `root` attaches a word to 0."""
        if self._becomes_root(word, deprel):
            root = self.tree.root()
            if root:
                raise EditError(f"{self.quote(word)} cannot be the root, as {self.quote(root)} is")
            self.tree.attach(word, 0)
            return
        is_ud_root = not self.tree.is_unattached(word) and universal(self.cells.text(word, DEPREL)) == "root"
        if is_ud_root and universal(deprel).lower() != "root":
            raise EditError(f"{self.quote(word)} is the root, not '{deprel}'")

    def add(self, head: i64, beside: i64, after: bool) -> i64:
        """A new dependent of `head`, right before or after the word `beside`. It has no fields yet."""
        self.require_word(head)
        self.require_word(beside)
        self._check_growth()
        word = self.tree.add(head, beside, after)
        self.cells.add_row()
        self.cells.set(word, DEPREL, NEW_RELATION)
        self._revise(word)
        return word

    def add_row(self) -> i64:
        """A line that is no word: for a token or an empty node."""
        self._check_growth()
        self.cells.add_row()
        self.count_edit()
        return self.tree.add_node()

    def remove_row(self, node: i64, heir: i64) -> None:
        self.tree.heirs[node] = heir
        self.count_edit()

    def _check_growth(self) -> None:
        most = 10 * self.size + MAX_ADDED
        if len(self.tree.heads) - self.cells.given_rows >= most:
            raise EditError(f"the sentence has grown by more than {most:,} words")

    def promote(self, word: i64) -> None:
        """The word takes its head's place and relation, and the old head becomes its `dep`."""
        self.require_word(word)
        old = self.tree.heads[word]
        if self.tree.is_unattached(word):
            raise EditError(f"{self.quote(word)} has no head yet. To make it the root, give it deprel=root")
        if not old:
            raise EditError(f"{self.quote(word)} is the root already, so it cannot be promoted")
        self.promotions = append(append(self.promotions, word), old)
        self._attach_like(word, old)
        self._attach(old, word)
        self.cells.set(word, DEPREL, self.cells.text(old, DEPREL))
        self.cells.set(old, DEPREL, NEW_RELATION)

    def delete(self, word: i64) -> None:
        """Remove a word. Its dependents go to its head."""
        head = self.tree.heads[word]
        heir = head
        orphans = self.tree.kids(word)
        if not head:
            if len(orphans) > 1 and not self.tree.is_unattached(word):
                raise EditError(
                    f"deleting the root {self.quote(word)} would leave {len(orphans)} roots. "
                    "PROMOTE one of its dependents first"
                )
            if self.tree.length == 1:
                raise EditError(f"deleting {self.quote(word)} would leave no word")
            if len(orphans) == 1:
                heir = orphans[0]
                if not self.tree.is_unattached(word):
                    self.cells.set(heir, DEPREL, self.cells.text(word, DEPREL))
        for orphan in orphans:
            self._attach_like(orphan, word)
        self._remove(word, heir)

    def merge(self, word: i64, survivor: i64) -> None:
        """Remove a word. Another takes its dependents and, if that was below it, its place."""
        if self.tree.is_below(survivor, word):
            self._attach(survivor, word)
            self.promote(survivor)
        for orphan in self.tree.kids(word):
            self._attach(orphan, survivor)
        self._remove(word, survivor)

    def _remove(self, top: i64, heir: i64) -> None:
        """An empty node that followed one of these words now follows the nearest one left before it."""
        if self.empty_nodes:
            gone, moved = set(self.tree.phrase(top)), []
            for empty in sorted(self.empty_nodes, key=lambda empty: self.tree.ranks[empty.after]):
                after = empty.after
                while after in gone:
                    after = self.tree.preceding[after]
                moved.append(EmptyNode(empty.node, after, empty.given_id))
            self.empty_nodes = moved
        self.tree.remove(top, heir)
        self.count_edit()

    def delete_phrase(self, word: i64) -> None:
        """Remove a word with all that depends on it."""
        if len(self.tree.phrase(word)) == self.tree.length:
            raise EditError(f"deleting the phrase of the root {self.quote(word)} would leave no word")
        self._remove(word, self.tree.heads[word])

    def move(self, words: vec[i64], phrases: bool, anchor: i64, whole_anchor: bool, after: bool) -> None:
        """Put words, or their phrases, right before or after a word or its phrase. They keep their order."""
        self.require_word(anchor)
        if self.tree.move(words, phrases, anchor, whole_anchor, after):
            self.count_edit()

    def relink(self, word: i64, head: i64, deprel: str) -> None:
        """Give a word a head and a relation, unchecked, and leave DEPS as they are."""
        self.graph()  # It follows the edits so far.
        self.relinked = True
        self.cells.set(word, DEPREL, deprel)
        self._attach(word, head)

    def _attach(self, word: i64, head: i64) -> None:
        self.tree.attach(word, head)
        self._revise(word)

    def _attach_like(self, word: i64, model: i64) -> None:
        self.tree.attach_like(word, model)
        self._revise(word)

    def _revise(self, word: i64) -> None:
        self.revised = append(self.revised, word)
        self.count_edit()

    def count_edit(self) -> None:
        self.edits += 1
        self._views = None

    # Lists that are indexed by word. Each shows the sentence as it is when asked, and is only for reading.

    @property
    def form(self) -> list[str]:
        return self.column(FORM)

    @property
    def lemma(self) -> list[str]:
        return self.column(LEMMA)

    @property
    def upos(self) -> list[str]:
        return self.column(UPOS)

    @property
    def xpos(self) -> list[str]:
        return self.column(XPOS)

    @property
    def feats(self) -> list[str]:
        return self.column(FEATS)

    @property
    def deprel(self) -> list[str]:
        return self.column(DEPREL)

    @property
    def misc(self) -> list[str]:
        return self.column(MISC)

    def column(self, column: i64) -> list[str]:
        columns = self._current_views().columns
        if column not in columns:
            columns[column] = [self.cells.text(word, column) for word in range(self._last_word() + 1)]
        return columns[column]

    @property
    def head(self) -> list[int]:
        views = self._current_views()
        if views.head is None:
            views.head = list(self.tree.heads[: self._last_word() + 1])
        return views.head

    @property
    def rank(self) -> list[int]:
        """For each word, a number that grows in reading order."""
        views = self._current_views()
        if views.rank is None:
            views.rank = list(self.tree.ranks[: self._last_word() + 1])
        return views.rank

    @property
    def kids(self) -> list[list[int]]:
        """Each word's dependents in reading order. `kids[0]` holds the root."""
        views = self._current_views()
        if views.kids is None:
            views.kids = [list(self.tree.kids(word)) for word in range(self._last_word() + 1)]
        return views.kids

    @property
    def order(self) -> list[int]:
        """The words that are left, in reading order."""
        views = self._current_views()
        if views.order is None:
            views.order = list(self.tree.order())
        return views.order

    def _current_views(self) -> _Views:
        if self._views is None:
            self._views = _Views()
        return self._views

    def _last_word(self) -> i64:
        last = len(self.tree.heads) - 1
        return last if last >= self.cells.given_rows else self.size

    def phrase(self, word: i64) -> list[int]:
        """The word and all that depends on it, in reading order."""
        return list(self.tree.in_reading_order(self.tree.phrase(word)))

    # Lists with an item for each word that is left, in reading order

    def in_order(self, column: i64) -> list[str]:
        if column in (FORM, LEMMA, MISC):  # These seldom repeat enough for interning to pay.
            return [self.cells.peek(word, column) for word in self.tree.order()]
        return [self.cells.text(word, column) for word in self.tree.order()]

    def heads_in_order(self) -> list[int]:
        """The HEAD column as it would be written, with 0 for "_"."""
        numbers = self.tree.numbers()
        return [numbers[self.tree.heads[word]] for word in self.tree.order()]

    def words(self) -> list[Word]:
        """The words, with heads numbered from 1. DEPS are left out."""
        numbers, cells = self.tree.numbers(), self.cells
        return [
            Word(
                cells.text(word, FORM),
                cells.text(word, LEMMA),
                cells.text(word, UPOS),
                cells.text(word, XPOS),
                cells.text(word, FEATS),
                None if self.tree.is_unattached(word) else numbers[self.tree.heads[word]],
                cells.text(word, DEPREL),
                "_",
                cells.text(word, MISC),
            )
            for word in self.tree.order()
        ]
