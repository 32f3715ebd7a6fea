"""Which of the aligned words have the right tags, lemma, arc and enhanced edges. `udeval` defines each."""

from collections.abc import Sequence
from typing import Final, final

from librt.strings import read_i64_le
from librt.vecs import append, vec
from mypy_extensions import i64, u8

from treerewrite.measures.scoring.parses import ANNOTATED, Parse
from treerewrite.trees.fields import universal
from treerewrite.trees.layout import DEPREL, DEPS, FEATS, LEMMA, UPOS, XPOS
from treerewrite.trees.scanning import BAR, COLON, NOT_A_NUMBER, TAB, UNDERSCORE, find, read_number
from treerewrite.trees.symbols import SymbolTable

CONTENT_RELATIONS: Final = frozenset([
    "acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "dep", "discourse",
    "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "nmod", "nsubj", "nummod", "obj",
    "obl", "orphan", "parataxis", "reparandum", "root", "vocative", "xcomp",
])  # fmt: skip
FUNCTION_RELATIONS: Final = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])
SCORED_FEATURES: Final = frozenset([
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood",
    "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense", "VerbForm",
    "Voice",
])  # fmt: skip
"""The features that were universal at the time of the CoNLL 2018 shared task."""

_UNALIGNED: Final = -1
_OTHER: Final = 0
_CONTENT: Final = 1
_FUNCTION: Final = 2


@final
class _Labels:
    """A number for each relation and bundle of features. Its *core* numbers the part that is scored."""

    def __init__(self) -> None:
        self._cores: Final = SymbolTable()
        self._relations: Final = SymbolTable()
        self._bundles: Final = SymbolTable()
        self._bundle_cores = vec[i64]()
        self.relation_cores = vec[i64]()
        self.relation_kinds = vec[i64]()

    def relation(self, data: bytes, start: i64, end: i64) -> i64:
        symbol = self._relations.of_bytes(data, start, end)
        while len(self.relation_cores) <= symbol:
            # An edge that stands for a path through empty nodes has several steps: `conj:and>nsubj`.
            steps = self._relations.texts[len(self.relation_cores)].split(">")
            core = ">".join([universal(step) for step in steps])
            kind = (
                _CONTENT if core in CONTENT_RELATIONS else _FUNCTION if core in FUNCTION_RELATIONS else _OTHER
            )
            self.relation_cores = append(self.relation_cores, self._cores.of_text(core))
            self.relation_kinds = append(self.relation_kinds, kind)
        return symbol

    def bundle_core(self, data: bytes, start: i64, end: i64) -> i64:
        symbol = self._bundles.of_bytes(data, start, end)
        while len(self._bundle_cores) <= symbol:
            items = self._bundles.texts[len(self._bundle_cores)].split("|")
            scored = sorted([item for item in items if item.partition("=")[0] in SCORED_FEATURES])
            self._bundle_cores = append(self._bundle_cores, self._cores.of_text("|".join(scored)))
        return self._bundle_cores[symbol]


@final
class _Side:
    """The words of some sentences, numbered from 1 through them all. 0 is above each root."""

    def __init__(self, parses: list[Parse], labels: _Labels) -> None:
        size: i64 = 0
        self.tokens: i64 = 0
        for parse in parses:
            size += len(parse.heads)
            self.tokens += parse.token_count()
        self.size: Final = size
        self.sentences: Final[i64] = len(parses)
        self.data: Final = b"".join([parse.annotation for parse in parses])
        self.starts: Final = _cell_starts(self.data, size * ANNOTATED)
        """Where each cell starts in `data`. `_cell` gives the index."""
        self.heads: Final = vec[i64]([0] * (size + 1))
        self.relations: Final = vec[i64]([0] * (size + 1))
        self.function_words: Final = vec[i64]([0] * (size + 1))
        """How many depend on each word."""
        self.content_words: i64 = 0
        self.edge_ends: Final = vec[i64]([0] * (size + 1))
        """A word's enhanced edges stand in the next two lists from where the last word's end up to here."""
        self.edge_heads = vec[i64]()
        self.edge_relations = vec[i64]()
        words_before: i64 = 0
        for parse in parses:
            self._read_arcs(parse.heads, words_before, labels)
            self._read_edges(len(parse.heads), words_before, labels)
            words_before += len(parse.heads)

    def bundle_core(self, word: i64, labels: _Labels) -> i64:
        cell = _cell(word, FEATS)
        return labels.bundle_core(self.data, self.starts[cell], self.starts[cell + 1] - 1)

    def _read_arcs(self, heads: vec[i64], words_before: i64, labels: _Labels) -> None:
        data, starts, word = self.data, self.starts, words_before
        for number in heads:
            word += 1
            head, cell = words_before + number if number else 0, _cell(word, DEPREL)
            relation = labels.relation(data, starts[cell], starts[cell + 1] - 1)
            self.heads[word], self.relations[word] = head, relation
            kind = labels.relation_kinds[relation]
            self.content_words += kind == _CONTENT
            self.function_words[head] += kind == _FUNCTION

    def _read_edges(self, size: i64, words_before: i64, labels: _Labels) -> None:
        """An edge from an empty node, such as `8.1:obj`, has no word to align, and does not count."""
        data, starts = self.data, self.starts
        for word in range(words_before + 1, words_before + size + 1):
            cell = _cell(word, DEPS)
            at, end = starts[cell], starts[cell + 1] - 1
            while at + 1 < end:
                item_end = find(data, BAR, at, end)
                colon = find(data, COLON, at, item_end)
                head = read_number(data, at, colon)
                if head != NOT_A_NUMBER and colon < item_end and head <= size:
                    relation = labels.relation(data, colon + 1, item_end)
                    self.edge_heads = append(self.edge_heads, words_before + head if head else 0)
                    self.edge_relations = append(self.edge_relations, relation)
                at = item_end + 1
            self.edge_ends[word] = len(self.edge_heads)


def _cell(word: i64, column: i64) -> i64:
    return (word - 1) * ANNOTATED + column - LEMMA


def _cell_starts(data: bytes, cells: i64) -> vec[i64]:
    starts = vec[i64]([0] * (cells + 1))
    cell: i64 = 1
    at: i64 = 0
    # Cells are short and uneven, so writing at every byte is quicker than a branch at each tab.
    for byte in vec[u8](data):
        at += 1  # noqa: SIM113
        starts[cell] = at
        cell += byte == TAB
    return starts


def _same_cells(gold: _Side, g: i64, system: _Side, s: i64, first: i64, last: i64) -> bool:
    """Whether two words have the same in all columns from `first` to `last`."""
    at, end = gold.starts[_cell(g, first)], gold.starts[_cell(g, last + 1)]
    other, other_end = system.starts[_cell(s, first)], system.starts[_cell(s, last + 1)]
    if end - at != other_end - other:
        return False
    data, other_data = gold.data, system.data
    while at + 8 <= end and read_i64_le(data, at) == read_i64_le(other_data, other):
        at, other = at + 8, other + 8
    while at < end and data[at] == other_data[other]:
        at, other = at + 1, other + 1
    return at == end


def _has_no_lemma(side: _Side, word: i64) -> bool:
    start = side.starts[_cell(word, LEMMA)]
    return side.data[start] == UNDERSCORE and side.data[start + 1] == TAB


@final
class _Sizes:
    """How many items of each kind the gold standard has, or the system."""

    def __init__(self) -> None:
        self.sentences: i64 = 0
        self.tokens: i64 = 0
        self.words: i64 = 0
        self.content_words: i64 = 0
        self.edges: i64 = 0

    def add(self, side: _Side) -> None:
        self.sentences += side.sentences
        self.tokens += side.tokens
        self.words += side.size
        self.content_words += side.content_words
        self.edges += len(side.edge_heads)


@final
class Judge:
    """Counts what is right, over all the stretches of text that it is given."""

    def __init__(self) -> None:
        self._labels: Final = _Labels()
        self._gold: Final = _Sizes()
        self._system: Final = _Sizes()
        self._tokens: i64 = 0
        self._sentences: i64 = 0
        self._words: i64 = 0
        self._upos: i64 = 0
        self._xpos: i64 = 0
        self._ufeats: i64 = 0
        self._alltags: i64 = 0
        self._lemmas: i64 = 0
        self._uas: i64 = 0
        self._las: i64 = 0
        self._las_subtypes: i64 = 0
        self._clas: i64 = 0
        self._mlas: i64 = 0
        self._blex: i64 = 0
        self._elas: i64 = 0
        self._eulas: i64 = 0

    def counts(self) -> dict[str, tuple[int, int, int]]:
        """For each metric: the right items, those of the gold standard, and those of the system."""
        gold, system = self._gold, self._system
        words = gold.words, system.words
        content = gold.content_words, system.content_words
        edges = gold.edges, system.edges
        return {
            "tokens": (self._tokens, gold.tokens, system.tokens),
            "sentences": (self._sentences, gold.sentences, system.sentences),
            "words": (self._words, *words),
            "upos": (self._upos, *words),
            "xpos": (self._xpos, *words),
            "ufeats": (self._ufeats, *words),
            "alltags": (self._alltags, *words),
            "lemmas": (self._lemmas, *words),
            "uas": (self._uas, *words),
            "las": (self._las, *words),
            "las_subtypes": (self._las_subtypes, *words),
            "clas": (self._clas, *content),
            "mlas": (self._mlas, *content),
            "blex": (self._blex, *content),
            "elas": (self._elas, *edges),
            "eulas": (self._eulas, *edges),
        }

    def add_same_words(self, gold: Parse, system: Parse) -> None:
        """Two analyses of one sentence that have the same tokens and words."""
        gold_side = system_side = _Side([gold], self._labels)
        if gold.annotation != system.annotation or not gold.has_heads_of(system):
            system_side = _Side([system], self._labels)
        to_gold = vec[i64]([0] * (gold_side.size + 1))
        for word in range(len(to_gold)):
            to_gold[word] = word
        self._tokens += gold_side.tokens
        self._sentences += 1
        self._judge(gold_side, system_side, to_gold)

    def add(
        self,
        gold: Sequence[Parse],
        system: Sequence[Parse],
        pairs: list[tuple[int, int]],
        shared_tokens: int,
        shared_sentences: int,
    ) -> None:
        """Two analyses of one text. `pairs` are the gold and system words that align, from 0."""
        gold_side, system_side = _Side(list(gold), self._labels), _Side(list(system), self._labels)
        to_gold = vec[i64]([_UNALIGNED] * (system_side.size + 1))
        to_gold[0] = 0
        for in_gold, in_system in pairs:
            to_gold[in_system + 1] = in_gold + 1
        self._tokens += shared_tokens
        self._sentences += shared_sentences
        self._judge(gold_side, system_side, to_gold)

    def _judge(self, gold: _Side, system: _Side, to_gold: vec[i64]) -> None:
        self._gold.add(gold)
        self._system.add(system)
        self._judge_words(gold, system, to_gold)
        if len(gold.edge_heads):
            self._judge_edges(gold, system, to_gold)

    def _judge_words(self, gold: _Side, system: _Side, to_gold: vec[i64]) -> None:
        labels = self._labels
        # MLAS wants a content word and all its function words right, and some of those come after it.
        right_content = vec[i64](capacity=system.size)
        right_function_words = vec[i64]([0] * (gold.size + 1))
        for s in range(1, system.size + 1):
            g = to_gold[s]
            if g == _UNALIGNED:
                continue
            upos = xpos = feats = lemma = True
            if gold is not system and not _same_cells(gold, g, system, s, LEMMA, FEATS):
                upos = _same_cells(gold, g, system, s, UPOS, UPOS)
                xpos = _same_cells(gold, g, system, s, XPOS, XPOS)
                feats = gold.bundle_core(g, labels) == system.bundle_core(s, labels)
                lemma = _same_cells(gold, g, system, s, LEMMA, LEMMA) or _has_no_lemma(gold, g)
            self._words += 1
            self._upos += upos
            self._xpos += xpos
            self._ufeats += feats
            self._alltags += upos and xpos and feats
            self._lemmas += lemma
            if to_gold[system.heads[s]] != gold.heads[g]:
                continue
            self._uas += 1
            relation, other = gold.relations[g], system.relations[s]
            if labels.relation_cores[relation] != labels.relation_cores[other]:
                continue
            self._las += 1
            self._las_subtypes += relation == other
            kind = labels.relation_kinds[relation]
            if kind == _CONTENT:
                self._clas += 1
                self._blex += lemma
                if upos and feats:
                    right_content = append(right_content, s)
            elif kind == _FUNCTION and upos and feats:
                right_function_words[gold.heads[g]] += 1
        for s in right_content:
            g = to_gold[s]
            self._mlas += right_function_words[g] == gold.function_words[g] == system.function_words[s]

    def _judge_edges(self, gold: _Side, system: _Side, to_gold: vec[i64]) -> None:
        """Each pair of like edges counts, as in `udeval`, even where one edge is in two pairs."""
        cores = self._labels.relation_cores
        for s in range(1, system.size + 1):
            g = to_gold[s]
            if g == _UNALIGNED:
                continue
            for edge in range(system.edge_ends[s - 1], system.edge_ends[s]):
                head, relation = to_gold[system.edge_heads[edge]], system.edge_relations[edge]
                for gold_edge in range(gold.edge_ends[g - 1], gold.edge_ends[g]):
                    if gold.edge_heads[gold_edge] == head:
                        self._elas += gold.edge_relations[gold_edge] == relation
                        self._eulas += cores[gold.edge_relations[gold_edge]] == cores[relation]
