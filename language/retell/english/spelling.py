"""Chat spelling made standard, with the contractions that hide a verb written out."""

import re

from language.retell.english.verbs import AUXILIARIES, can_be, forms, is_adverb
from language.words import EN

WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"

_SPELLINGS: dict[str, str] = EN.table("spellings")
_STARTS = EN.words("subordinators", "conjunctions", "reporting")
_DETERMINERS = EN.words("determiners")
_PREPOSITIONS = EN.words("prepositions")
_OBJECTS = frozenset({"a", "an", "the", "my", "your", "his", "her", "me", "you", "him", "us", "them", "it"})
_AMBIGUOUS = frozenset({"ill", "id", "ur", "your", "its", "were"})
_BEFORE_ILL = {"feel", "felt", "fell", "got", "very", "so", "been"}
_WORD = re.compile(rf"(?<![\w/.@#]){WORD}(?![\w/@]|\.\w)")
_CONTRACTED = re.compile(r"(i|you|we|he|she|it|they|that|there|who|what|when|where|how|here)'(d|s)")


def standard(text: str) -> str:
    text = text.replace("’", "'")
    if text.isupper() and " " in text:
        text = text.lower()
    words = list(_WORD.finditer(text))
    written, position = [], 0
    for number, word in enumerate(words):
        before = words[number - 1][0].lower() if number and text[words[number - 1].end() : word.start()] == " " else ""
        after = [following[0].lower() for following in words[number + 1 : number + 4]]
        written += [text[position : word.start()], _respelled(word[0], before, after)]
        position = word.end()
    return "".join(written) + text[position:]


def _respelled(word: str, before: str, after: list[str]) -> str:
    plain = word.lower()
    # "ID" and "IM" are not "I'd" and "I'm", but a shouted "YOU" is "you".
    if word.isupper() and len(word) <= 2 and plain != "i":
        return word
    suggests = plain == "lets" and after and (after[0] == "not" or "VB" in forms(after[0]))
    if plain == "lets" and not (suggests and (before in _STARTS or not can_be(before, "NOUN"))):
        return word
    plain = _SPELLINGS.get(plain, plain)
    if plain not in _AMBIGUOUS and "'" not in plain:
        return "I" if plain == "i" else word if plain == word.lower() else plain
    verb = next((following for following in after if not is_adverb(following)), "")
    opens = not before or before in _STARTS
    if plain in ("ill", "id") and (opens or before not in _DETERMINERS | AUXILIARIES | _BEFORE_ILL):
        if "VB" in forms(verb) or after[:1] == ["rather"] or (plain == "id" and "VBN" in forms(verb)):
            plain = "I will" if plain == "ill" else "i'd"
    elif plain == "ur" or (plain == "your" and after[:1] in (["a"], ["an"], ["the"], ["so"], ["not"], ["such"])):
        plain = "you are" if _starts_predicate(after) else "your"
    elif (
        plain == "its"
        and after[:1] != ["own"]
        and ((opens and not (before and _is_only_noun(verb))) or _starts_predicate(after))
    ):
        plain = "it's"
    elif plain == "were" and not before and after and after[0] not in ("i", "you", "they", "we", "there", "the"):
        plain = "we are"
    if contracted := _CONTRACTED.fullmatch(plain):
        subject = "I" if contracted[1] == "i" else contracted[1]
        if contracted[2] == "s":
            return f"{subject} {'has' if _is_perfect(verb, after) else 'is'}"
        return f"{subject} {'had' if verb == 'better' or forms(verb) & {'VB', 'VBN'} == {'VBN'} else 'would'}"
    if plain.endswith("'s") and after[:1] == ["been"]:
        return f"{word[:-2]} has"
    return word if plain == word.lower() else plain


def _is_perfect(verb: str, after: list[str]) -> bool:
    """A passive has no object: "she's taken the boat", but "she's taken"."""
    if verb in ("been", "got", "had", "gotten", "become"):
        return True
    following = after[after.index(verb) + 1 :][:1] if verb else []
    is_participle = "VBN" in forms(verb) and "VB" not in forms(verb) and verb not in ("called", "named", "considered")
    return is_participle and not _OBJECTS.isdisjoint(following)


def _is_only_noun(word: str) -> bool:
    return can_be(word, "NOUN") and not (can_be(word, "ADJ") or word.endswith("ing") or word in ("time", "like"))


def _starts_predicate(words: list[str]) -> bool:
    if not words:
        return False
    first = words[0]
    is_last_adjective = len(words) == 1 and can_be(first, "ADJ")
    is_going = first in ("going", "gonna")
    return first in _DETERMINERS or first in _PREPOSITIONS or is_adverb(first) or is_last_adjective or is_going
