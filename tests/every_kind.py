"""Small sentences with a graph, an empty node, a token and a document, for the views and the playground."""

from support import conllu, table

GAPPED = table("""
    # newdoc id = first
    # genre = bio
    # sent_id = gapped
    # text = I had tea Jo milk
    1   I    I    PRON  _ _          2 nsubj  2:nsubj   _
    2   had  have VERB  _ Tense=Past 0 root   0:root    _
    3   tea  tea  NOUN  _ _          2 obj    2:obj     _
    4   Jo   Jo   PROPN _ _          2 conj   4.1:nsubj _
    4.1 had  have VERB  _ Tense=Past _ _      2:conj    _
    5   milk milk NOUN  _ _          4 orphan 4.1:obj   _
""")
SHARED = table("""
    # sent_id = shared
    # text = Kim sat on mats left
    1 Kim  Kim   PROPN _ _ 2 nsubj 2:nsubj|5:nsubj _
    2 sat  sit   VERB  _ _ 0 root  0:root          _
    3 on   on    ADP   _ _ 4 case  4:case          _
    4 mats mat   NOUN  _ _ 2 obl   2:obl:on        _
    5 left leave VERB  _ _ 2 conj  2:conj          _
""")
FUSED = table("""
    # newdoc id = second
    # genre = news
    # sent_id = fused
    # text = geh zum Haus
    1   geh  gehen VERB _ _        0 root _ _
    2-3 zum  _     _    _ _        _ _    _ _
    2   zu   zu    ADP  _ _        4 case _ _
    3   dem  der   DET  _ Case=Dat 4 det  _ _
    4   Haus Haus  NOUN _ Case=Dat 1 obl  _ _
""")
CLAUSES = conllu("we/PRON/2/nsubj came/VERB/0/root we/PRON/4/nsubj saw/VERB/2/parataxis", "clauses")
CORPUS = GAPPED + SHARED + FUSED + CLAUSES

RULES = {
    "link": "head v; dep o [deprel=obl]; dep c [deprel=conj]; LINK o [head=c, edge=obl]",
    "unlink": "head [lemma=leave]; edep s [edge=nsubj]; UNLINK s",
    "relabel": "head v; edep o [edge=obl:on]; CHANGE o [edge=obl:upon]",
    "start": "sentence [sent_id=fused]; LINK sentence",
    "strip": "head; edep [empty]; UNLINK sentence",
    "add_empty": "head v [lemma=leave]; ADD e [empty, form=home, head=v, edge=obj] after v",
    "change_empty": "head; edep e [empty]; CHANGE e [form=drank, !Tense]",
    "move_empty": "head v; edep e [empty]; MOVE e after v",
    "delete_empty": "head; edep e [empty]; DELETE e",
    "make_token": "head v [form=came]; dep s right before v; TOKEN s, v",
    "change_token": "head [upos=ADP]; token t; CHANGE t [form=zom]",
    "delete_token": "head [upos=ADP]; token t; DELETE t",
    "join_words": "head v [form=came]; dep s right before v; JOIN v, s",
    "split_word": "head n [form=mats]; SPLIT s [form=s] after n",
    "comments": 'sentence [sent_id=fused]; CHANGE sentence [s_type=imp, !genre, "newdoc id"=x]',
    "document": "head v [form=saw]; document [genre=news]; CHANGE v [misc.Genre=document.genre]",
    "feats": "head n [upos=NOUN]; dep d [deprel=det]; CHANGE n [!feats]; CHANGE d [feats+=n.feats]",
    "delete": "document [genre=bio]; sentence [!genre]; DELETE sentence",
    "split": "head v; dep c [deprel=parataxis]; SPLIT phrase c",
    "join": "sentence [sent_id=gapped]; JOIN sentence",
}
"""One of each kind. Each changes exactly one sentence."""


def rule(name):
    return f"rule {name} {{ {RULES[name]} }}\n"
