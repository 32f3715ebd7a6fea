"""What the strategies of the library's own features mean. WALS explains those of the numbered ones."""

MEANINGS = {
    "passive": {"Affix": '"it built-PASS"', "Auxiliary": '"it was built"'},
    "support": {"Do": '"she does not come", "does she come?"', "None": '"she comes not", "comes she?"'},
    "negative_copula": {"Fused": "one word means 'is not'", "Separate": "a copula and a negator"},
    "existential": {
        "Adverb": '"there a horse", with no verb',
        "Verb": '"exists a horse", with the horse as subject',
        "Expletive": '"there is a horse", with a dummy word',
        "Impersonal": '"has a horse", with the horse as object',
    },
    "genitive": {
        "Juxtaposed": '"house king", with nothing between the two',
        "Adposition": '"house of king"',
        "Case": '"house the-GEN king-GEN", where case alone shows the owner',
    },
    "compounds": {"HeadLast": '"credit card"', "Genitive": '"card (of) credit"'},
    "possessive": {
        "After": '"house his"',
        "Before": '"his house", with a pronoun (nmod:poss)',
        "Determiner": '"his house", with a determiner (det)',
        "WithArticle": '"the his house"',
    },
    "attribute": {"Relative": '"a house that big"', "Plain": '"a big house" or "a house big"'},
    "perfect": {
        "Auxiliary": '"she has come"',
        "Particle": '"she already come", with a word that does not inflect',
        "Inflection": '"she come-PERF"',
    },
    "modals": {"Auxiliary": '"she can come"', "Verb": '"she is-able that come", with the modal as main verb'},
    "particles": {
        "Present": '"and indeed she came", with words that only open or stress a clause',
        "Absent": '"she came"',
    },
    "verb_second": {"Present": '"now has Ada it read"', "Absent": '"now Ada has read it"'},
    "prefixes": {
        "Separable": "a prefix that leaves its verb, as in German ankommen and kam an",
        "Particle": '"she took it over"',
        "None": "a verb is always one word",
    },
    "reflexives": {
        "Present": '"she hurries herself", where the pronoun means nothing',
        "Absent": '"she hurries"',
    },
    "infinitive": {"VerbalNoun": '"a plan for building-of the house"', "Infinitive": '"a plan to build it"'},
    "hyphens": {"Present": '"rugby-club", with the hyphen as a token', "Absent": '"rugby club"'},
    "lists": {"Repeated": '"cod and sole and plaice"', "Final": '"cod, sole and plaice"'},
    "adverbs": {"After": '"she came also"', "Before": '"she also came"'},
    "names": {"WithArticle": '"in the Brazil"', "Bare": '"in Brazil"'},
    "dates": {"Genitive": '"30 of April of 1955"', "Juxtaposed": '"30 April 1955"'},
    "ordinals": {"After": '"goal first"', "Before": '"first goal"'},
    "name_owner": {"Before": '"Ada\'s plan"', "After": '"plan (of) Ada"'},
    "commas": {"Always": '"she said, that he came"', "Free": '"she said that he came"'},
}
