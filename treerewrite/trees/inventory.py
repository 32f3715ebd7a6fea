"""The universal tags and relations (universaldependencies.org/u/pos and /u/dep)."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TAGS = _names("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
V1_TAGS = _names("CONJ")
RELATIONS = _names(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis "
    "punct reparandum root vocative xcomp"
)
V1_RELATIONS = _names("auxpass csubjpass dobj foreign mwe name neg nsubjpass remnant")
SUD_RELATIONS = _names("comp mod subj udep unk")
