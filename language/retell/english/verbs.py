"""What English words can be, by the dictionary."""

import re

from language.retell.english.dictionary import conjugation, lemmas
from language.words import EN

MODALS = EN.words("modals")
AUXILIARIES = MODALS | EN.words("auxiliaries")
_ADVERBS = EN.words("adverbs")
_NEVER_VERBS = EN.words("prepositions", "determiners", "never_verbs") | _ADVERBS
_PRESENT_IN_HABITS = EN.words("present_in_habits")
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "aren't": "isn't"}
_SINGULAR |= {"weren't": "wasn't", "haven't": "hasn't", "don't": "doesn't"}
_PLURAL = {"am": "are", "was": "were", "wasn't": "weren't"}


def is_known(word: str) -> bool:
    return bool(lemmas(word))


def can_be(word: str, part_of_speech: str) -> bool:
    return part_of_speech in lemmas(word)


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and lemmas(word).keys() <= {"ADV", "ADJ"} and is_known(word))


def forms(word: str) -> set[str]:
    """The Penn tags of the verb forms that it can be: VB, VBZ, VBD, VBN and VBG."""
    found: set[str] = set()
    for lemma in () if word in _NEVER_VERBS else lemmas(word).get("VERB", ()):
        table = conjugation(lemma)
        found.update(tag for tag, spellings in table.items() if word in spellings)
        if "VBN" not in table and word in table.get("VBD", ()):
            found.add("VBN")
    if not found and not is_known(word) and re.fullmatch(r"[a-z-]{3,}[^e]ed", word):
        return {"VBD", "VBN"}
    return found


def inflect(word: str, tag: str) -> str:
    """Another form of a verb. One that the dictionary lacks is taken to be regular."""
    verbs = lemmas(word).get("VERB", ())
    lemma = word if word.lower() in verbs and not word.endswith("ing") else verbs[0] if verbs else word
    if spellings := conjugation(lemma).get(tag):
        return spellings[0].lower()
    if tag == "VB":
        return word.removesuffix("ing")
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", word)
    if tag == "VBZ":
        return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return stem.removesuffix("s").removesuffix("e") + "ed"


def agreeing(word: str, *, singular: bool, habitual: bool) -> str:
    """The form that follows a name, or "they", for one that followed "I" or "you"."""
    plain = word.lower()
    if not singular:
        return _PLURAL.get(plain, word)
    if plain in AUXILIARIES:
        return _SINGULAR.get(plain, word)
    tags = forms(plain)
    if "VBD" in tags:
        # "I read" and "I cut" are present only in a habit.
        return inflect(plain, "VBZ") if habitual and plain in _PRESENT_IN_HABITS else word
    is_new_verb = plain.isalpha() and not tags and not plain.endswith(("ing", "s", "ed")) and plain not in _NEVER_VERBS
    return inflect(plain, "VBZ") if "VB" in tags or (is_new_verb and not can_be(plain, "ADJ")) else word
