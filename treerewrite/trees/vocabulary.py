"""The features, values and subtypes of UD (universaldependencies.org/u/feat and /ext-dep-index.html).

Treebanks may define more, so these lists serve to suggest and to make up words, never to refuse data.
"""

from treerewrite.trees import inventory


def _table(text: str) -> dict[str, tuple[str, ...]]:
    rows = (row.split() for row in text.split(";"))
    return {row[0]: tuple(row[1:]) for row in rows if row}


FEATURES = _table(
    f"""
    Abbr Yes; Animacy Anim Inan Hum Nhum; Aspect Imp Perf Prog Hab Iter Prosp Dur Inch Compl Cont;
    Case Nom Acc Gen Dat Abs Erg Voc Ins Par Dis Ess Tra Com Abe Cau Ben Cns Cmp Equ Loc Lat Ter Ine Ill Ela
        Add Ade All Abl Sup Spl Del Sub Sbl Sbe Per Tem Egr Prl Prp;
    Clusivity In Ex; Definite Def Ind Cons Spec Com Red; Degree Pos Cmp Sup Abs Equ Dim Aug;
    Deixis Prox Remt Med Nvis Abv Even Bel Dist; DeixisRef 1 2; Evident Fh Nfh; Foreign Yes;
    ExtPos {" ".join(sorted(inventory.TAGS))}; Gender Masc Fem Neut Com;
    Mood Ind Imp Sub Cnd Pot Jus Prp Qot Opt Des Nec Int Irr Adm Prh;
    NounClass {" ".join([*(f"Bantu{n}" for n in range(1, 24)), *(f"Wol{n}" for n in range(1, 13))])};
    Number Sing Plur Dual Tri Pauc Grpa Grpl Inv Count Ptan Coll;
    NumType Card Ord Mult Frac Sets Dist Range; Person 3 1 2 0 4; Polarity Neg Pos;
    Polite Infm Form Elev Humb; Poss Yes; PronType Prs Art Dem Rel Int Ind Neg Tot Rcp Emp Exc; Reflex Yes;
    Tense Pres Past Fut Imp Pqp Aor; Typo Yes; VerbForm Fin Inf Part Ger Conv Gdv Sup Vnoun;
    Voice Act Pass Mid Rcp Antip Lfoc Bfoc Dir Inv Cau Rfl Appl
    """
)
"""The universal features, each with its commonest values first."""

OTHER_FEATURES = _table(
    """
    AdpType Prep Post Circ Voc; AdvType Man Loc Tim Deg Cau Mod; Clitic Yes; Compound Yes;
    ConjType Comp Oper; Connegative Yes; Derivation; Echo Rdp Ech; Emph Yes; Form Ecl Len Emp; HebBinyan;
    HebExistential Yes; Hyph Yes; InfForm 1 2 3; InflClass; NameType Geo Prs Giv Sur; Negative Neg Pos;
    NounType Clf; NumForm Word Digit Roman; NumValue 1 2 3; PartForm Past Pres; PartType Inf Int Neg;
    Prefix Yes; PrepCase Npr Pre; PunctSide Ini Fin; PunctType Peri Comm Qest; Style Arch Coll Form;
    Shared Yes No; Subcat Intr Tran; Variant Short Long; VerbType Aux Cop Mod
    """
)
"""Features that many treebanks define for themselves, with some of their values."""

SUBTYPES = tuple(
    f"{relation}:{subtype}"
    for relation, subtypes in _table(
        """
        acl relcl; advcl relcl cmp pred; advmod emph lmod neg tmod; aux pass caus q; case gen acc loc;
        cc preconj; compound prt lvc svc redup nn; csubj pass outer cop; det poss predet numgov nummod;
        expl pv pass impers subj comp; flat name foreign; iobj agent; mark prt rel adv;
        nmod poss tmod lmod npmod unmarked gobj gsubj desc; nsubj pass outer cop caus; nummod gov;
        obj lvc agent; obl agent arg tmod lmod npmod unmarked mod; xcomp pred ds
        """
    ).items()
    for subtype in subtypes
)

V2_NAMES = {
    "dobj": "obj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass",
    "mwe": "fixed", "name": "flat", "foreign": "flat:foreign", "neg": "advmod", "remnant": "orphan",
    "CONJ": "CCONJ", "Negative": "Polarity",
}  # fmt: skip
"""What UD v2 has for the labels of v1."""

V1_VALUES = _table("Aspect Pro Freq; Foreign Foreign Fscript Tscript; NumType Gen; Tense Nar; VerbForm Trans")
"""Feature values that only UD v1 has."""

TAGS_OF = _table(
    """
    root VERB NOUN ADJ; nsubj NOUN PRON PROPN; obj NOUN PRON; iobj PRON NOUN; obl NOUN PROPN PRON;
    nmod NOUN PROPN PRON; amod ADJ; det DET; case ADP; advmod ADV PART; aux AUX; cop AUX; mark SCONJ PART;
    cc CCONJ; conj NOUN VERB ADJ; punct PUNCT; nummod NUM; acl VERB; advcl VERB; ccomp VERB; xcomp VERB ADJ;
    csubj VERB; compound NOUN; flat PROPN; appos NOUN PROPN; fixed ADP; expl PRON; parataxis VERB;
    discourse INTJ; dep X SYM
    """
)
"""The usual tags of a word with each relation."""

FORMS_OF = _table(
    """
    NOUN cat dog book house; VERB sees gives sleeps; ADJ red old; PRON she it; PROPN Paris Nile; DET the a;
    ADP in of; ADV often here; AUX is has; CCONJ and; SCONJ that; PART not; NUM two; PUNCT , .; INTJ oh;
    SYM %; X word
    """
)
"""Forms for made-up words."""


def values_of(feature: str) -> tuple[str, ...]:
    """The known values of a feature, which may have a layer: `Number[psor]`."""
    name = feature.partition("[")[0]
    return FEATURES.get(name) or OTHER_FEATURES.get(name, ())
