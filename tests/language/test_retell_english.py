"""English lines that are easy to garble. Marit tells them to Wren on Wednesday 12 March 2025."""

import lemminflect
import pytest

from language.retell.english.dictionary import conjugation, lemmas


@pytest.mark.parametrize("word", ["be", "lay", "leaves", "dreamt", "can", "better", "all", "burn", "zorble"])
def test_the_tables_say_what_lemminflect_would(word):
    assert lemmas(word) == lemminflect.getAllLemmas(word)
    assert conjugation(word) == lemminflect.getAllInflections(word, "VERB")
