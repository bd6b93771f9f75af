"""What form a clause has, and its subject put back where chat has dropped it."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from language.labels import Act, Deed, Slot
from language.retell.english.spelling import WORD
from language.retell.english.verbs import AUXILIARIES, MODALS, can_be, forms, is_adverb
from language.retell.parts import DATE, QUOTE, Piece, Voice
from language.words import EN

_TOKEN = re.compile(rf"{WORD}|\d[\w.:]*|[{QUOTE}]|,")
LEAD = re.compile(rf"(?:(?:{EN.pattern('conjunctions')}\b|[{DATE}](?! (?:is|was|has|had|will)\b)),? ?)*", re.IGNORECASE)
_SUBJECTS = frozenset({"i", "you", "we", "he", "she", "it", "they", "there", "that", "this"})
_QUESTION_WORDS = EN.words("question_words")
_DETERMINERS = EN.words("determiners")
_PREPOSITIONS = EN.words("prepositions")
_OBJECTS = _DETERMINERS | {"me", "you", "him", "her", "it", "us", "them", "up", "out", "off", "down"}
_STATES = EN.words("states")
_NOT_ORDERS = EN.words("not_orders")
_LINKS = EN.words("subordinators", "conjunctions", "question_words") | _SUBJECTS | {",", "to"}
_OPENS_CLAUSE = EN.words("subordinators", "question_words") | {"i", "we", "he", "she", "they", "but", "so"}
_EFFECTS = EN.words("effects")
_BEFORE_NO_FINITE_VERB = AUXILIARIES | {"to", "not", "a", "the", "my", "some"}
_COMMON_VERBS = EN.words("common_verbs")
_NOUNS_IN_ING = EN.words("nouns_in_ing")
_AFTER_NOUNS_IN_ING = EN.words("after_nouns_in_ing")
_NOT_PASSIVE = EN.words("not_passive")
_WEATHER = EN.words("weather")


class Form(Enum):
    # The speaker is its subject.
    OWN = auto()
    OTHER = auto()
    FRAGMENT = auto()
    ORDER = auto()
    QUESTION = auto()


@dataclass(frozen=True)
class Clause:
    text: str
    form: Form
    # Its subject is not the speaker's own word.
    restored: bool = False


def words_of(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def clause_of(piece: Piece, voice: Voice, *, opens: bool = True) -> Clause:
    lead = LEAD.match(piece.text)
    assert lead
    rest = piece.text[lead.end() :]
    words = words_of(rest)
    if not words or not rest[0].isalpha():
        return Clause(piece.text, Form.OTHER if has_verb(["", *words]) else Form.FRAGMENT)
    if words[0] in ("i", "we"):
        return Clause(piece.text, Form.OWN)
    if _is_question(words, piece.asks):
        return Clause(piece.text, Form.QUESTION)
    core = next((words[at:] for at, word in enumerate(words) if not is_adverb(word)), words)
    if core[0] in ("i", "we"):
        return Clause(piece.text, Form.OWN)
    if _is_order(core, voice):
        return Clause(piece.text, Form.QUESTION if piece.asks and core[0] == "remember" else Form.ORDER)
    subject = _dropped(core, voice, negated="not" in words[: len(words) - len(core)])
    # "It is late, so go home."
    if lead[0].startswith("so") and not (opens or voice.lasting) and core[0] in _COMMON_VERBS - _NOT_ORDERS:
        return Clause(piece.text, Form.FRAGMENT)
    # A question that drops its subject is seldom about the speaker: "want some?"
    if piece.asks and subject == "I" and "VBD" not in forms(core[0]):
        return Clause(piece.text, Form.QUESTION)
    # After another clause, "starting in May" or "at my age" belongs to that clause.
    if subject and (opens or (subject not in ("I am", "I was") and core[0] != "like") or core[0] in _STATES):
        form = Form.OWN if subject.startswith("I") else Form.OTHER
        return Clause(f"{lead[0]}{subject} {rest[0].lower()}{rest[1:]}", form, restored=True)
    return Clause(piece.text, Form.OTHER if has_verb(words) else Form.FRAGMENT)


def has_verb(words: list[str]) -> bool:
    """Whether a word after the first is plainly the verb of a clause."""
    if len(words) > 1 and words[0] in _SUBJECTS - _DETERMINERS:
        return True
    for at, word in enumerate(words[1:], 1):
        before, after = words[at - 1], words[at + 1] if at + 1 < len(words) else ""
        if before == "to":
            continue
        if word in AUXILIARIES or (word.endswith("'s") and (after in _OBJECTS or after in ("been", "got", "not"))):
            return True
        if before in _DETERMINERS - _SUBJECTS or before in _PREPOSITIONS or before == ",":
            continue
        tags = forms(word)
        if "VBD" in tags and (not can_be(word, "NOUN") or after in _OBJECTS or words[0] in _DETERMINERS):
            return True
        if "VB" in tags and word != "like" and before.endswith("s") and can_be(before, "NOUN") and after:
            return True
        if (
            tags & {"VB", "VBZ"}
            and word != "like"
            and (before in _SUBJECTS or after in _OBJECTS or not can_be(word, "NOUN"))
        ):
            return True
        if "VBZ" in tags and after and ((after in _PREPOSITIONS and after != "of") or words[0] in _DETERMINERS):
            return True
    return False


def may_be_order(text: str) -> bool:
    words = words_of(text)
    return len(words) > 1 and words[0] in _COMMON_VERBS and words[1] in _OBJECTS


def _is_question(words: list[str], marked: bool) -> bool:
    first, second = words[0], words[1] if len(words) > 1 else ""
    if first in _QUESTION_WORDS:
        return marked or second in AUXILIARIES
    if first in ("do", "don't", "have", "had") and second in ("it", "that", "this"):
        return False
    return first in AUXILIARIES and (second in _SUBJECTS or (marked and first not in ("can't", "don't")))


def _is_order(words: list[str], voice: Voice) -> bool:
    first = words[0]
    if first in ("let", "let's"):
        return True
    addressed = voice.deed or voice.act in (Act.ADVICE, Act.CHAT, Act.PROMISE, Act.FORGET)
    if first == "don't":
        after = words[1] if len(words) > 1 else ""
        return after in ("worry", "be", "tell", "ask", "forget", "you") or (
            bool(addressed) and after not in _NOT_ORDERS
        )
    if (first == "shut" and voice.deed) or (first == "stop" and words[1:] and words[1].endswith("ing")):
        return True
    if first in _NOT_ORDERS or "VB" not in (tags := forms(first)) or "VBD" in tags or first in MODALS:
        return False
    if _is_subject(words):
        return False
    takes_object = len(words) > 1 and words[1] in _OBJECTS
    if len(words) > 1 and words[1] in ("me", "us"):
        return True
    return bool(addressed) and (takes_object or not can_be(first, "NOUN") or first in _COMMON_VERBS) and first != "have"


def _is_subject(words: list[str]) -> bool:
    """Whether the first word, which could be a verb, rather begins the subject of one: "work was hell"."""
    if len(words) < 2 or (words[1] in _OBJECTS and not words[0].endswith("ing")):
        return False
    if words[0].endswith("ing") and _has_spare_verb(words):
        return True
    if words[1] not in AUXILIARIES and forms(words[1]) & {"VBD", "VBZ"} and (can_be(words[0], "NOUN")):
        return has_verb(words[:3]) and words[0] not in _COMMON_VERBS and "VBD" not in forms(words[0])
    reach = next((at for at, word in enumerate(words[:6]) if word in _LINKS and (at, word) != (1, "you")), 6)
    return not words[0].endswith("ing") and any(word in AUXILIARIES for word in words[1:reach])


def _has_spare_verb(words: list[str]) -> bool:
    """Whether a verb is left over once each inner clause has had its own: "seeing how it is made was fun"."""
    waiting = False
    for at, (before, word) in enumerate(pairwise(words), 1):
        if word == "," and "and" not in words[at + 1 : at + 4]:
            return False
        is_link = (word, before) == ("it", "and") or (word == "that" and before not in _PREPOSITIONS | {words[0]})
        if is_link or word in _OPENS_CLAUSE:
            waiting = True
        elif before not in _BEFORE_NO_FINITE_VERB and _is_finite(word, before, words[at + 1 : at + 2]):
            if not waiting:
                return True
            waiting = False
    return False


def _is_finite(word: str, before: str, after: list[str]) -> bool:
    if word in AUXILIARIES or word in _EFFECTS:
        return True
    is_placed = after in (["me"], ["us"], ["you"]) or (is_adverb(before) and not _DETERMINERS.isdisjoint(after))
    return is_placed and before not in ("and", "then") and bool(forms(word) & {"VBD", "VBZ"})


def _dropped(words: list[str], voice: Voice, *, negated: bool) -> str:
    """The words that are missing from the start, or ""."""
    first, second = words[0], words[1] if len(words) > 1 else ""
    if first in _WEATHER:
        return "it is"
    if second in _WEATHER:
        return "it" if "VBD" in forms(first) else ""
    if second == "me" and "VBD" in forms(first):
        return "it" if first in ("took", "cost", "made", "scared", "reminded") else ""
    if first in ("would", "could", "might", "must") and second == "be" and words[2:]:
        return "I" if words[2] in _STATES or words[2].endswith("ing") else "it"
    if first in AUXILIARIES:
        return "" if first in ("is", "isn't", "are", "has", "does", "doesn't", "were") else "I"
    if first in ("been", "seen", "done", "gotten"):
        return "I have"
    if first == "born" or (first in ("raised", "diagnosed") and second in ("by", "in", "on", "with")):
        return "I was"
    if _is_subject(words):
        return ""
    if first in _STATES and (not second or second in _LINKS | _PREPOSITIONS - {"up"} or is_adverb(second)):
        return "I am"
    if first in _PREPOSITIONS:
        is_whereabouts = first in ("at", "in", "on", "from", "off", "out", "back") or (negated and first == "with")
        return (
            "I am"
            if is_whereabouts and not has_verb(words) and not (voice.deed or voice.promises) and "," not in words
            else ""
        )
    tags = forms(first)
    if "VBG" in tags and "VB" not in tags:
        is_noun = first in _NOUNS_IN_ING or second in _AFTER_NOUNS_IN_ING or has_verb(words[:3])
        return "" if is_noun else "I am"
    if "VBD" in tags:
        return "I was" if second in ("by", "of") and first not in _NOT_PASSIVE else "I"
    if "VB" in tags and second not in ("", "of") and not negated:
        is_only_verb = not (can_be(first, "NOUN") or can_be(first, "ADJ"))
        is_verb = first in _COMMON_VERBS or first in _NOT_ORDERS or second in _OBJECTS or is_only_verb
        about_self = (voice.act is not Act.EVENT or first in _NOT_ORDERS) and (
            first != "like" or (second not in ("i", "a") and (voice.lasting or voice.deed is Deed.LOVE))
        )
        return "I" if is_verb and about_self and voice.slot not in (Slot.NAME, Slot.NICKNAME) else ""
    return ""
