"""Ways to write small sentences, and to judge output, that share no code with the product."""

import io
import re
from collections import Counter
from functools import cache

from udtools import Validator

_validator = cache(Validator)


def conllu(words, sent_id=None):
    """CoNLL-U from `form/UPOS/head/deprel[/FEATS[/MISC]]`. With a `sent_id`, it has comments too."""
    lines, text = [], ""
    for number, word in enumerate(words.split(), 1):
        form, upos, head, deprel, feats, misc = [*word.split("/"), "_", "_"][:6]
        lines.append(f"{number}\t{form}\t{form}\t{upos}\t_\t{feats}\t{head}\t{deprel}\t_\t{misc}\n")
        text += form + ("" if "SpaceAfter=No" in misc else " ")
    comments = f"# sent_id = {sent_id}\n# text = {text.rstrip()}\n" if sent_id else ""
    return comments + "".join(lines) + "\n"


def table(text):
    """CoNLL-U from lines whose columns are lined up with spaces."""
    lines = [line.strip() for line in text.strip().split("\n")]
    return "\n".join(line if line.startswith("#") else re.sub(" +", "\t", line) for line in lines) + "\n\n"


def rows(text):
    """The cells of each word line."""
    return [line.split("\t") for line in text.split("\n") if line.partition("\t")[0].isdigit()]


def brief(text):
    """The inverse of `conllu`, without FEATS and MISC."""
    return " ".join(f"{row[1]}/{row[3]}/{row[6]}/{row[7]}" for row in rows(text))


def validator_errors(text, level=2, coref=False, lang="ud"):
    """How often the official validator reports each error in each sentence: {(sent_id, test): count}."""
    state = _validator(lang=lang, level=level, check_coref=coref, output=None).validate_file_handle(
        io.StringIO(text)
    )
    return Counter((found.sentid, found.testid) for found in state.error_tracker if found.is_error())
