"""The codes by which treebanks know their languages, in the released WALS."""

import pytest

from treerewrite.errors import TreerewriteError
from treerewrite.typology import library
from treerewrite.typology.atlas import find_language

MEANT = {
    "hr": "Serbian-Croatian", "sr": "Serbian-Croatian", "sq": "Albanian", "az": "Azerbaijani", "uz": "Uzbek",
    "zh": "Mandarin", "el": "Greek (Modern)", "azj": "Azerbaijani", "uzn": "Uzbek (Northern)",
}  # fmt: skip


@pytest.mark.parametrize("code", MEANT)
def test_a_code_names_the_language_that_treebanks_mean(data, code):
    assert find_language(data / "wals", code).name == MEANT[code]


def test_every_two_letter_code_names_one_language(data):
    codes = library.bundled("languages/codes.rules").tables["ISO_639_3"]
    unknown = {}
    for code in codes:
        try:
            find_language(data / "wals", code)
        except TreerewriteError as error:
            unknown[code] = str(error)
    assert unknown == {}
